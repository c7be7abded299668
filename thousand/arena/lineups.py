"""The one place that decides how strategies meet: exactly, in compiled games, or in Python.

Strategies that all have a table of moves are evaluated exactly, if the settings allow it, and
otherwise play compiled games. If one of them has no table, they all play through `Game`. Among
three or more, `optimal` has no table, but the simulator can work its moves out turn by turn.
"""

import threading
from collections.abc import Mapping, Sequence, Sized
from typing import NamedTuple

import numpy as np

from solvers.game import bundles, evaluate
from solvers.game.matchup import Matchup, lay_out
from thousand.core.compiled import compile_rules
from thousand.core.dice import seed_or_new
from thousand.core.positions import Position, checked
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score, Standings
from thousand.errors import InvalidInputError, short_repr, switch, whole_number
from thousand.solving.values import Values
from thousand.strategies.base import Bot, MoveTable
from thousand.strategies.seat import separate_copies
from thousand.strategies.simple import Random
from thousand.strategies.solved import Solved, values_for
from thousand.strategies.tabulating import (
    exact_table,
    table_bytes,
    table_entries,
    table_of,
)
from thousand.system import memory
from thousand.system.threads import holding

MAX_GAMES = 10**12
MAX_TURNS = 10_000

# These are the numbers of games that are sampled by default.
PYTHON_GAMES = 1_000
COMPILED_GAMES = 100_000
GAMES_IN_PLACE_OF_EXACT = 1_000_000

# Making this many entries of a table takes about as long as one game in Python. A table that costs
# no more than `_CHEAP_GAMES` such games is always made, since making it also checks the strategy.
_ENTRIES_PER_GAME = 100_000
_CHEAP_GAMES = 500
_PAIRING_BYTES = 1_500  # A sampled pairing's result and its place in a file take this much.


class MatchSettings(NamedTuple):
    """How the games of one piece of work are measured. `start` has a standing for each player."""

    rules: Rules
    seed: int
    start: Standings
    games: int | None = None
    compiled_games: int = COMPILED_GAMES  # This is the default for `games` in compiled play.
    try_exact: bool = False
    require_exact: bool = False
    max_turns: int = MAX_TURNS
    per_game: bool = False


def is_small(rules: Rules) -> bool:
    """Whether matches under these rules are exact by default."""
    return evaluate.is_quick(compile_rules(rules).board)


def turn_limit(max_turns: int) -> int:
    return whole_number(max_turns, "max_turns", 1, 10**9)


def read_settings(
    rules: Rules | None,
    games: int | None,
    seed: int | None,
    start: Sequence[Score] | None = None,
    *,
    exact: bool = False,
    always_sample: bool = False,
    seats: int = 2,
) -> MatchSettings:
    """Check a user's arguments. The first five are those of `match`."""
    rules = as_rules(rules)
    games = None if games is None else whole_number(games, "games", 1, MAX_GAMES)
    start = (0,) * seats if start is None else start
    if isinstance(start, str) or not isinstance(start, Sized) or len(start) != seats:
        raise InvalidInputError(
            f"start has a score for each of the {seats} strategies, not {short_repr(start)}"
        )
    position = checked(rules, Position(scores=start))
    settings = MatchSettings(rules, seed_or_new(seed), position.standings, games)
    if always_sample:
        return settings
    if switch(exact, "exact") or is_small(rules):
        return settings._replace(try_exact=True, require_exact=bool(exact))
    return settings._replace(compiled_games=GAMES_IN_PLACE_OF_EXACT)


class Lineup:
    """The players of some games, in their order round the table, and the way in which they play.

    Without a table for every player, the games are played in Python. `estimating` maps a seat to
    the solver's values from which the simulator estimates that player's moves among three or more.
    Such a seat's table is only a placeholder that allows every move.
    """

    def __init__(
        self,
        players: Sequence[Bot],
        settings: MatchSettings,
        tables: Sequence[MoveTable | None] = (),
        estimating: Mapping[int, Values] | None = None,
    ) -> None:
        self.players, self.settings = separate_copies(players), settings
        self.tables, self.estimating = [table for table in tables if table], estimating or {}
        self.is_compiled = len(self.tables) == len(players)
        allows_exact = settings.try_exact and all(player.is_exact for player in players)
        self.is_exact = self.is_compiled and allows_exact
        usual_games = settings.compiled_games if self.is_compiled else PYTHON_GAMES
        self.games = settings.games or usual_games
        self._matchup: Matchup | None = None
        self._laying_out = threading.Lock()

    @property
    def is_race(self) -> bool:
        """Whether no score can fall and nobody looks at the others, so that each plays alone."""
        if not (self.is_compiled and compile_rules(self.settings.rules).board.rising):
            return False
        # `plan_at` has a column for each opponent, so equal columns mean that they are ignored.
        plans = (table.policy.plan_at for table in self.tables)
        are_deterministic = all(player.is_exact for player in self.players) and not self.estimating
        return are_deterministic and all((plan_at == plan_at[:, :1]).all() for plan_at in plans)

    @property
    def matchup(self) -> Matchup:
        """The tables in the simulator's form. They are large, so all threads share one copy."""
        with holding(self._laying_out):
            if self._matchup is None:
                policies = [table.policy for table in self.tables]
                rolls = [table.classes.ordered_rolls() for table in self.tables]
                self._matchup = lay_out(compile_rules(self.settings.rules).model, policies, rolls)
            return self._matchup


def line_up(players: Sequence[Bot], settings: MatchSettings) -> Lineup:
    """Make the tables that are worth making, and so decide how these players meet."""
    for player in players:
        player.check(settings.rules)
    estimating = _estimating(players, settings.rules)
    # A seat that estimates gets the table of `random`, which allows every move.
    tabled = [Random() if seat in estimating else player for seat, player in enumerate(players)]
    if settings.try_exact:
        check_room(players, settings.rules)
    elif not (_tables_are_worthwhile(tabled, settings) and _can_compile(settings, estimating)):
        return Lineup(players, settings)
    # Users' strategies come first. If one of them has no table, the games are played in Python, so
    # the built-in tables are skipped. Users' tables are still made, as that checks them.
    tables: dict[int, MoveTable | None] = {}
    for seat in sorted(range(len(players)), key=lambda seat: players[seat].is_built_in):
        if all(tables.values()) or not players[seat].is_built_in:
            tables[seat] = table_for(tabled[seat], settings)
    return Lineup(players, settings, [tables[seat] for seat in sorted(tables)], estimating)


def table_for(player: Bot, settings: MatchSettings, brief_audit: bool = False) -> MoveTable | None:
    """A player's table, or None if it must be asked move by move."""
    if settings.require_exact:
        return exact_table(player, settings.rules)
    return table_of(
        player,
        settings.rules,
        with_outcomes=settings.try_exact and player.is_exact,
        seats=len(settings.start),
        brief_audit=brief_audit,
    )


def _estimating(players: Sequence[Bot], rules: Rules) -> dict[int, Values]:
    """By seat, the values of the solved players who weigh two or more opponents."""
    return {
        seat: values_for(player, rules)
        for seat, player in enumerate(players)
        if len(players) > 2
        and isinstance(player, Solved)
        and player.view(rules).opponent != "nothing"
    }


def _can_compile(settings: MatchSettings, estimating: Mapping[int, Values]) -> bool:
    """Whether the simulator can play these games.

    All the seats that estimate must share one table of chances, solved for these rules. Among three
    or more, the simulator also cannot detect a draw if there are dead ends and scores can fall.
    """
    compiled, values = compile_rules(settings.rules), list(estimating.values())
    if len(settings.start) > 2 and compiled.has_dead_ends and not compiled.board.rising:
        return False
    return all(
        own.rules == settings.rules
        and np.array_equal(own.valuation.after, values[0].valuation.after)
        for own in values
    )


def _tables_are_worthwhile(players: Sequence[Bot], settings: MatchSettings) -> bool:
    """Whether the tables fit in memory, and are quicker to make than the games are in Python."""
    rules, games = settings.rules, settings.games or MAX_GAMES
    # Each table counts twice, since the simulator lays out a copy of its own.
    if not memory.fits(sum(2 * table_bytes(player, rules)[0] for player in players)):
        return False
    entries = max(table_entries(player, rules) for player in players)
    # `random` draws different moves in Python than in compiled games. It always gets a table, so
    # that a seed gives the same games however many are played.
    plays_at_random = not all(player.is_exact for player in players)
    return plays_at_random or entries <= _ENTRIES_PER_GAME * max(games, _CHEAP_GAMES)


def check_room(players: Sequence[Bot], rules: Rules, at_once: int = 2, exact: bool = True) -> None:
    """Refuse players who cannot play these rules, or whose tables would not fit in memory.

    `at_once` is the number of tables that are made, or of pairings that are played, at one time.
    """
    for player in players:
        player.check(rules)
    board, is_field = compile_rules(rules).board, len(players) > 2
    bytes_to_make, bytes_to_keep = zip(
        *(table_bytes(player, rules) for player in players), strict=True
    )
    size = sum(sorted(bytes_to_make)[-at_once:]) + _PAIRING_BYTES * len(players) ** 2 // 2
    if exact:
        size += sum(bytes_to_keep) + evaluate.memory(board) * (at_once if is_field else 1)
    if is_field and board.rising:
        size += at_once * bundles.memory(board.longest)
    if not (exact and all(player.is_exact for player in players)):
        size += sum(bytes_to_keep)  # Sampled games need the tables themselves to be kept.
    memory.require(size, f"a field of {len(players):,}" if is_field else "this work")
