"""Entrants whose code runs only in another process, so that the tournament outlives it."""

import functools
import pickle
from collections.abc import Callable, Sequence

import numpy as np

from solvers.policy.groups import View
from thousand.arena.lineups import Lineup, MatchSettings, table_for
from thousand.arena.runner import Played, sample
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules
from thousand.errors import StrategyError
from thousand.roster.entrants import Entrant
from thousand.strategies.base import Bot, name_of
from thousand.strategies.move_table import MoveTable
from thousand.system.isolation import Isolated, running
from thousand.system.pickling import serialize


class RemoteBot(Bot):
    """What is known here of a strategy that was loaded and asked elsewhere."""

    def __init__(self, sent: bytes, player: Bot, settings: MatchSettings) -> None:
        self.sent, self.name, self.origin = sent, name_of(player), player.origin
        self.is_exact, self._view = player.is_exact, View(*player.view(settings.rules))
        self._table = table_for(player, settings)

    def needs_carrying(self) -> bool:
        return False

    def view(self, rules: Rules) -> View:
        return self._view

    def tabulate(self, rules: Rules) -> MoveTable | None:
        return self._table

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        raise StrategyError(f"{self.name!r} plays only in a process of its own")


class _Timed(Bot):
    """A strategy in a game, whose time and failures are told from its opponent's."""

    def __init__(self, player: Bot, party: int) -> None:
        self.name, self.origin = name_of(player), player.origin
        self._player, self._party = player, party

    @property
    def memory(self) -> object:
        return self._player.memory

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        with running(self._party):
            return self._player.choose(game, rng)

    def for_game(self) -> Bot:
        with running(self._party):
            return _Timed(self._player.for_game(), self._party)

    def twin(self) -> Bot:
        with running(self._party):
            return _Timed(self._player.twin(), self._party)


def load_isolated(
    process: Isolated, entrant: Entrant, settings: MatchSettings, waiting: Callable[[], None]
) -> Bot | None:
    """`entrant.load()`, with its table made."""
    return process.run(functools.partial(_load, serialize(entrant), settings), waiting)


def _load(sent: bytes, settings: MatchSettings) -> RemoteBot | None:
    with running(1):
        player = pickle.loads(sent).load()
        return player and RemoteBot(sent, player, settings)


def play_isolated(
    process: Isolated, players: Sequence[Bot], settings: MatchSettings, waiting: Callable[[], None]
) -> Played:
    """A match in Python. The party of a `PartyError` is a place in `players`, from 1."""
    sent = [player.sent if isinstance(player, RemoteBot) else player for player in players]
    return process.run(functools.partial(_play, sent, settings), waiting)


def _play(sent: list[bytes | Bot], settings: MatchSettings) -> Played:
    players: list[Bot] = []
    for party, player in enumerate(sent, 1):
        if isinstance(player, bytes):
            with running(party):
                player = _Timed(pickle.loads(player).load(), party)
        players.append(player)
    return sample(Lineup(players, settings))
