"""Two strategies, ready to play numbered games: compiled if both have tables, or else in Python."""

import collections
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from solvers.game import matchup, simulator
from solvers.model import Ints, Progress
from thousand.arena.python_games import memory_of, play_game, row_of
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.positions import Position, checked
from thousand.core.rules import Rules
from thousand.core.standings import Score, Standings
from thousand.errors import InvalidInputError, short_repr, warn
from thousand.strategies.base import Bot, name_of
from thousand.strategies.chance import Generators
from thousand.strategies.move_table import MoveTable
from thousand.strategies.seat import separate_copies
from thousand.strategies.tabulating import table_bytes, table_entries, table_of
from thousand.system import memory, work

MAX_TURNS = 10_000

_LARGE_TABLE = 50_000_000  # entries; a larger one takes seconds to make
_ENTRIES_A_GAME = 100_000  # that take as long to make as a game takes in Python
_REPLAYS = 100


def read_start(rules: Rules, start: Sequence[Score] | None) -> Standings:
    """A's and B's standings as a game begins."""
    if start is not None and (isinstance(start, str) or not hasattr(start, "__len__")):
        raise InvalidInputError(
            f"start is A's and B's scores, as in (340, 500), not {short_repr(start)}"
        )
    return checked(rules, Position(scores=(0, 0) if start is None else start)).standings


class GameSettings(NamedTuple):
    """How games are to be played."""

    seed: int
    start: Standings
    max_turns: int = MAX_TURNS
    per_game: bool = False  # whether each is to have a row


class Played(NamedTuple):
    tally: Ints  # the outcomes, by who began
    rows: Ints


def tables_to_play(
    players: Sequence[Bot], rules: Rules, games: int | None
) -> list[MoveTable | None]:
    """The players' tables, unless one would not fit, or would take longer than the games."""
    for player in players:
        player.check(rules)
    entries = max(table_entries(player, rules) for player in players)
    few_games = games is not None and entries > max(_LARGE_TABLE, games * _ENTRIES_A_GAME)
    if not memory.fits(sum(2 * table_bytes(player, rules)[0] for player in players)) or (
        few_games and all(player.is_exact for player in players)
    ):
        return [None, None]
    found: list[MoveTable | None] = [None, None]
    # Users' strategies come first: if one has no table, the other's is of no use.
    for seat in sorted(range(2), key=lambda seat: players[seat].is_built_in):
        found[seat] = table_of(players[seat], rules, with_outcomes=False)
        if found[seat] is None and players[1 - seat].is_built_in:
            break
    return found


class Pairing:
    def __init__(
        self, rules: Rules, players: Sequence[Bot], tables: Sequence[MoveTable | None]
    ) -> None:
        self.rules, self.players, self.matchup = rules, separate_copies(players), None
        self._latest = collections.deque[tuple[int, Game]](maxlen=_REPLAYS)
        if len(both := [table for table in tables if table]) == 2:
            policies = [table.policy for table in both]
            rolls = [table.classes.ordered_rolls() for table in both]
            self.matchup = matchup.lay_out(compile_rules(rules).model, policies, rolls)

    @classmethod
    def of(cls, rules: Rules, players: Sequence[Bot], games: int | None = None) -> "Pairing":
        return cls(rules, players, tables_to_play(players, rules, games))

    def play(
        self,
        terms: GameSettings,
        games: range,
        progress: Progress = work.unless_abandoned,
        follow: Callable[[Ints], None] | None = None,
    ) -> Played:
        """`follow` is given each turn's game and scores, in steps: see `simulator.play`."""
        rows = np.zeros((len(games) if terms.per_game else 0, 6), np.int64)
        if self.matchup is None:
            return Played(self._in_python(terms, games, rows, progress, follow), rows)
        a, b = (compile_rules(self.rules).number[standing] for standing in terms.start)
        tally = simulator.play(
            self.matchup, terms.seed, games, terms.max_turns, (a, b), rows, progress, follow
        )
        rows[:, [simulator.SCORE_0, simulator.SCORE_1]] *= self.rules.step
        return Played(tally, rows)

    def _in_python(
        self,
        terms: GameSettings,
        games: range,
        rows: Ints,
        progress: Progress,
        follow: Callable[[Ints], None] | None,
    ) -> Ints:
        tally = np.zeros((2, 4), np.int64)
        for place, number in enumerate(games):
            game = self._game(self.players, terms, number)
            row = row_of(game)
            tally[number % 2, row[simulator.OUTCOME]] += 1
            rows[place : place + 1] = row
            self._latest.append((number, game))
            if follow:
                begun = (e.before for e in game.history if e.move is None and not e.before.turn)
                turns = [[number, *(s // self.rules.step for s in at.scores)] for at in begun]
                follow(np.array(turns, np.int64).reshape(-1, 3))
            progress((place + 1) / len(games))
        return tally

    def _game(self, players: Sequence[Bot], terms: GameSettings, number: int) -> Game:
        return play_game(self.rules, players, terms.seed, number, terms.max_turns, terms.start)

    def _warn_of_memory(self, fresh: list[Bot], terms: GameSettings) -> None:
        """Play the latest games again with players who have seen no others, and compare."""
        pairs = zip(self.players, fresh, strict=True)
        if not any(
            own.memory is not None and memory_of(own) != memory_of(new) for own, new in pairs
        ):
            return
        for number, game in self._latest:
            again = self._game([player.twin() for player in fresh], terms, number)
            differs = (a for a, b in zip(game.history, again.history, strict=False) if a != b)
            if event := next(differs, None):
                warn(
                    f"the play of {name_of(self.players[event.player])!r} depends on its earlier "
                    "games, so the interval may mislead; reset its memory in new_game(), or give "
                    "the class in place of an instance"
                )
                return

    def play_if_stateless(self, terms: GameSettings, games: range) -> Played | None:
        """`play`, or None if more than the seed decides a game."""
        memories, generators = list(map(memory_of, self.players)), Generators()
        before, played = generators.states(), self.play(terms, games)
        if memories != list(map(memory_of, self.players)):
            return None
        return None if self._drew(generators, before, terms, games) else played

    def play_and_warn(
        self,
        terms: GameSettings,
        games: range,
        progress: Progress,
        follow: Callable[[Ints], None] | None = None,
    ) -> Played:
        """`play`, with a warning if more than the seed decides a game."""
        if self.matchup:
            return self.play(terms, games, progress, follow)
        fresh, generators = [player.twin() for player in self.players], Generators()
        before, played = generators.states(), self.play(terms, games, progress, follow)
        self._warn_of_memory(fresh, terms)
        if self._drew(generators, before, terms, games):
            warn(
                "a strategy draws from the global generator of random or numpy, so the seed "
                "does not fix this result; it should take the argument rng"
            )
        return played

    def _drew(
        self, generators: Generators, before: list[Any], terms: GameSettings, games: range
    ) -> bool:
        """Whether a strategy drew on global chance. Another thread would not do so on cue."""
        if generators.are_at(before):
            return False
        after = generators.states()
        for number in games[:_REPLAYS]:
            self._game([player.twin() for player in self.players], terms, number)
            if not generators.are_at(after):
                return True
        return False
