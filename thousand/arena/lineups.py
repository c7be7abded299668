"""The one place that decides how strategies meet: exactly, in compiled games, or in Python.

1. `read_settings` says whether the work tries for exact results. It does unless the game is large.
2. `table_for` gives a player a table of all its moves, unless it has none or that is too slow.
3. `Lineup` seats the players. With all their tables, they are evaluated exactly if the settings
   allow it, or else play *compiled* games in the simulator. If one has none, all play in Python.

`line_up` takes the last two steps for one match. Tournaments and searches of parameters take them
separately, because each of their tables serves many matches.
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
from thousand.errors import InvalidInputError, short_repr, true_or_false, whole_number
from thousand.solving.compute import LARGE
from thousand.solving.values import Values
from thousand.strategies.base import Bot, MoveTable
from thousand.strategies.seat import separate_copies
from thousand.strategies.simple import Random
from thousand.strategies.solved import Solved, values_for
from thousand.strategies.tabulating import exact_table, table_bytes, table_entries, table_of
from thousand.system import memory
from thousand.system.threads import holding

MAX_GAMES = 10**12
MAX_TURNS = 10_000

# By default this many games are sampled.
PYTHON_GAMES = 1_000
COMPILED_GAMES = 100_000
GAMES_IN_PLACE_OF_EXACT = 1_000_000  # This is for rules too large for an exact match.

# Making this many entries of a table takes about as long as one game in Python. A table that costs
# no more than `_CHEAP_GAMES` such games is always made, since making it also checks the strategy.
_ENTRIES_PER_GAME = 100_000
_CHEAP_GAMES = 500
_PAIRING_BYTES = 1_500  # A sampled pairing's result and its place in a file take this much.


class MatchSettings(NamedTuple):
    """How the games of one piece of work are measured."""

    rules: Rules
    seed: int
    start: Standings  # There is a standing for each player.
    games: int | None = None  # This is the number that the user asked for, if any.
    compiled_games: int = COMPILED_GAMES  # This is the default for `games` in compiled play.
    try_exact: bool = False
    require_exact: bool = False  # If true, a player that can only be sampled is an error.
    max_turns: int = MAX_TURNS
    per_game: bool = False  # If true, a row is kept for each game.

    def allows_exact(self, *players: Bot) -> bool:
        """Return whether these players are evaluated exactly, provided that they have tables."""
        return self.try_exact and not _any_moves_by_chance(players)


def _any_moves_by_chance(players: Sequence[Bot]) -> bool:
    return not all(player.is_exact for player in players)


def turn_limit(max_turns: int) -> int:
    """Check a user's `max_turns`."""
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
    """Check a user's arguments. `exact` demands exact results; `always_sample` rules them out."""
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
    if true_or_false(exact, "exact"):
        return settings._replace(try_exact=True, require_exact=True)
    if _is_large(rules, pairs=len(compile_rules(rules).standings) ** 2):
        return settings._replace(compiled_games=GAMES_IN_PLACE_OF_EXACT)
    return settings._replace(try_exact=True)


def _is_large(rules: Rules, pairs: int) -> bool:
    """Return whether work on so many pairs of standings is too slow to be done unasked."""
    return pairs > LARGE**2 and not compile_rules(rules).board.rising


def table_for(player: Bot, settings: MatchSettings, brief_audit: bool = False) -> MoveTable | None:
    """Return a player's table, or None if it must be asked move by move.

    An *audit* compares a new table with the player's answers in games. A brief one plays fewer.
    """
    rules, seats = settings.rules, len(settings.start)
    if settings.require_exact:
        return exact_table(player, rules)
    if player.is_full:  # A full strategy is asked about every roll, so its table is slow to make.
        groups = player.groups(rules)  # The standings in a group all look alike to the player.
        if _is_large(rules, pairs=len(groups.movers) * len(groups.others)):
            return None
    with_outcomes = settings.allows_exact(player)
    return table_of(
        player, rules, with_outcomes=with_outcomes, seats=seats, brief_audit=brief_audit
    )


class Lineup:
    """The players of some games, in their order round the table, and the way in which they play.

    No table can hold the moves of `optimal` against two or more opponents, so the simulator picks
    them turn by turn, by estimated chances. `estimating` maps such a player's seat to the solved
    values that the estimate uses. In `tables`, that of `random` stands in for the seat's own.
    """

    def __init__(
        self,
        players: Sequence[Bot],
        settings: MatchSettings,
        tables: Sequence[MoveTable | None] = (),
        estimating: Mapping[int, Values] | None = None,
    ) -> None:
        self.players = separate_copies(players)
        self.settings = settings
        self.tables = [table for table in tables if table]
        self.estimating = estimating or {}
        self.is_compiled = len(self.tables) == len(players)
        self.is_exact = self.is_compiled and settings.allows_exact(*players)
        default_games = settings.compiled_games if self.is_compiled else PYTHON_GAMES
        self.games = settings.games or default_games
        self._matchup: Matchup | None = None
        self._matchup_lock = threading.Lock()

    @property
    def start(self) -> list[int]:
        """The numbers that the solver gives to the players' standings at the start."""
        numbers = compile_rules(self.settings.rules).number
        return [numbers[standing] for standing in self.settings.start]

    @property
    def is_race(self) -> bool:
        """Whether no score can fall and nobody looks at the others, so that each plays alone."""
        if not (self.is_compiled and compile_rules(self.settings.rules).board.rising):
            return False
        if self.estimating or _any_moves_by_chance(self.players):
            return False
        # `plan_at` has a column for each opponent, so equal columns mean that they are ignored.
        plans = (table.policy.plan_at for table in self.tables)
        return all((plan_at == plan_at[:, :1]).all() for plan_at in plans)

    @property
    def matchup(self) -> Matchup:
        """The tables in the simulator's form. They are large, so all threads share one copy."""
        with holding(self._matchup_lock):
            if self._matchup is None:
                policies = [table.policy for table in self.tables]
                rolls = [table.classes.ordered_rolls() for table in self.tables]
                self._matchup = lay_out(compile_rules(self.settings.rules).model, policies, rolls)
            return self._matchup


def line_up(players: Sequence[Bot], settings: MatchSettings) -> Lineup:
    """Make the tables that are worth making for one match of these players, and seat them."""
    for player in players:
        player.check(settings.rules)
    estimating = _estimating(players, settings.rules)
    # A seat that estimates may make any legal move, and the table of `random` allows them all.
    to_tabulate = [Random() if seat in estimating else bot for seat, bot in enumerate(players)]
    if settings.try_exact:
        check_room(players, settings.rules)  # Exact work needs tables, however slow they are.
    elif not (_tables_are_worthwhile(to_tabulate, settings) and _can_compile(settings, estimating)):
        return Lineup(players, settings)  # With no tables, the games are played in Python.
    # Users' tables are made first. If one of their strategies has none, no other table is needed.
    users_tables = {
        seat: table_for(to_tabulate[seat], settings)
        for seat, player in enumerate(players)
        if not player.is_built_in
    }
    if not all(users_tables.values()):
        return Lineup(players, settings)
    tables = [
        users_tables.get(seat) or table_for(bot, settings) for seat, bot in enumerate(to_tabulate)
    ]
    return Lineup(players, settings, tables, estimating)


def _estimating(players: Sequence[Bot], rules: Rules) -> dict[int, Values]:
    """Return, by seat, the values of the solved players who weigh two or more opponents."""
    if len(players) == 2:
        return {}
    return {
        seat: values_for(player, rules)
        for seat, player in enumerate(players)
        if isinstance(player, Solved) and player.view(rules).opponent != "nothing"
    }


def _can_compile(settings: MatchSettings, estimating: Mapping[int, Values]) -> bool:
    """Return whether the simulator can play these games."""
    compiled = compile_rules(settings.rules)
    # With three or more players, dead ends and falling scores, the simulator cannot detect a draw.
    if len(settings.start) > 2 and compiled.has_dead_ends and not compiled.board.rising:
        return False
    # All the seats that estimate must share one table of chances, solved for these rules.
    values = list(estimating.values())
    return all(
        own.rules == settings.rules
        and np.array_equal(own.valuation.after, values[0].valuation.after)
        for own in values
    )


def _tables_are_worthwhile(players: Sequence[Bot], settings: MatchSettings) -> bool:
    """Return whether the tables fit in memory, and are quicker to make than games in Python."""
    sizes = [table_bytes(player, settings.rules) for player in players]
    bytes_to_make = sum(to_make for to_make, _ in sizes)
    if not memory.fits(2 * bytes_to_make):  # The simulator lays out a copy of its own.
        return False
    if settings.games is None:  # The default number of games always pays for the tables.
        return True
    # From one seed, `random` picks different moves in Python and in the simulator. So that a seed
    # gives the same games however many are played, their number must not decide between the two.
    if _any_moves_by_chance(players):
        return True
    entries = max(table_entries(player, settings.rules) for player in players)
    return entries <= _ENTRIES_PER_GAME * max(settings.games, _CHEAP_GAMES)


def check_room(players: Sequence[Bot], rules: Rules, at_once: int = 2, exact: bool = True) -> None:
    """Refuse players who cannot play these rules, or whose tables would not fit in memory.

    More than two players count as a tournament's field, in which every two meet in a *pairing*.
    `at_once` is the number of tables that are made, or of pairings that are played, at one time.
    `exact` says whether pairings are evaluated exactly where they can be, or are all sampled.
    """
    for player in players:
        player.check(rules)
    board, is_field = compile_rules(rules).board, len(players) > 2
    sizes = [table_bytes(player, rules) for player in players]
    largest_to_make = sorted(to_make for to_make, _ in sizes)[-at_once:]
    all_outcomes = sum(for_outcomes for _, for_outcomes in sizes)
    all_results = _PAIRING_BYTES * len(players) ** 2 // 2
    needed = sum(largest_to_make) + all_results
    if exact:  # Exact pairings need every player's outcomes, and room to be evaluated.
        needed += all_outcomes + evaluate.memory(board) * (at_once if is_field else 1)
    if not exact or _any_moves_by_chance(players):
        needed += all_outcomes  # Sampling keeps the tables, which are about as large as outcomes.
    if is_field and board.rising:  # Several players then meet one opponent at once, in a bundle.
        needed += at_once * bundles.memory(board.longest)
    memory.require(needed, f"a field of {len(players):,}" if is_field else "this work")
