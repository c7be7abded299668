"""Entrants whose code runs only in another process, so that the tournament outlives it."""

import functools
import pickle
from collections.abc import Callable, Sequence

import numpy as np

from solvers.policy.groups import View
from thousand.arena.matches import Match, MatchSettings, prepare, sampled_match
from thousand.arena.pairing import Pairing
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

    def __init__(self, sent: bytes, player: Bot, method: MatchSettings) -> None:
        self.sent, self.name, self.origin = sent, name_of(player), player.origin
        self.is_exact, self._view = player.is_exact, View(*player.view(method.rules))
        self._table = prepare(player, method._replace(exact=False)).table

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
    process: Isolated, entrant: Entrant, method: MatchSettings, waiting: Callable[[], None]
) -> Bot | None:
    """`entrant.load()`, with its table made."""
    return process.run(functools.partial(_load, serialize(entrant), method), waiting)


def _load(sent: bytes, method: MatchSettings) -> RemoteBot | None:
    with running(1):
        player = pickle.loads(sent).load()
        return player and RemoteBot(sent, player, method)


def play_isolated(
    process: Isolated, players: Sequence[Bot], method: MatchSettings, waiting: Callable[[], None]
) -> Match:
    """A match in Python. The party of a `PartyError` is a place in `players`, from 1."""
    sent = [player.sent if isinstance(player, RemoteBot) else player for player in players]
    return process.run(functools.partial(_play, sent, method), waiting)


def _play(sent: list[bytes | Bot], method: MatchSettings) -> Match:
    players: list[Bot] = []
    for party, player in enumerate(sent, 1):
        if isinstance(player, bytes):
            with running(party):
                player = _Timed(pickle.loads(player).load(), party)
        players.append(player)
    return sampled_match(Pairing(method.rules, players, []), method, 1)
