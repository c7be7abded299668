"""`sweep`, which plays a function over a grid of its parameters. It is not the solver's sweep."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from solvers.model import Progress, silent
from thousand.arena.lineups import Lineup, MatchSettings, check_room, read_settings, table_for
from thousand.arena.matches import Match, play_match
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, LimitError, short_repr
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import Bot, MoveTable
from thousand.system import work
from thousand.system.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MAX_GRID = 100_000
_COLUMNS = ("first", "second", "overall", "exact")
_SAMPLED_COLUMNS = ("ci95", "seed")

Point = dict[str, Any]  # A point has a value for each parameter, by name.
_Opponents = list[tuple[Bot, MoveTable | None]]


class Family:
    """The strategies that one function gives as its parameters vary, and their opponents.

    `options` are the keyword arguments of `strategy` that all members of the family share.
    """

    def __init__(
        self,
        function: StrategyLike,
        options: Point,
        against: Sequence[StrategyLike],
        settings: MatchSettings,
        executor: Executor | None,
    ) -> None:
        self._function, self._options, self._settings = function, options, settings
        self._against = opponents = [strategy(source) for source in against]
        self._executor = work.as_executor(executor)
        self._members_played = 0
        # The opponents' tables are made when first needed, and only once in each process.
        cached = work.once_per_worker if executor else functools.cache
        self._get_opponents = cached(lambda: [(bot, table_for(bot, settings)) for bot in opponents])

    def at(self, point: Point) -> Bot:
        """Return the member of the family that has these parameters."""
        return strategy(self._function, **self._options | point)

    def matches(self, points: Sequence[Point], report: Progress = silent) -> Iterator[list[Match]]:
        """Yield, for each point, a match against each opponent."""
        members, settings = [self.at(point) for point in points], self._settings
        # The members are played one after another, so there need be memory for only one.
        check_room([*members[:1], *self._against], settings.rules, exact=settings.try_exact)
        numbered = list(enumerate(members, start=self._members_played))
        self._members_played += len(members)
        play = functools.partial(_play_opponents, self._get_opponents, settings)
        return work.run_each(play, numbered, self._executor, report=report)


def _play_opponents(
    get_opponents: work.Task[_Opponents], settings: MatchSettings, numbered: tuple[int, Bot]
) -> list[Match]:
    number, member = numbered
    opponents = get_opponents()
    # Making a table audits it against the function's answers in games. That takes a while, so only
    # the family's first member gets the full audit.
    own_table = table_for(member, settings, brief_audit=number > 0)
    # Each match gets a twin of the opponent, so that no memory passes from one match to the next.
    return [
        play_match(Lineup([member, opponent.twin()], settings, [own_table, table]))
        for opponent, table in opponents
    ]


def check_parameter(name: str) -> None:
    """Refuse a parameter whose column in the result would clash with one of ours."""
    if name in _COLUMNS + _SAMPLED_COLUMNS:
        raise InvalidInputError(f"{name!r} is a column of the result; rename that parameter")


def sweep(
    function: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    rules: Rules | None = None,
    *,
    against: StrategyLike = "optimal",
    keeps: str | Callable[..., Any] | None = None,
    vectorized: bool | None = None,
    fixed: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> "pd.DataFrame":
    """Play a match for each point of a grid of the function's parameters, and give a row for each.

    `fixed` has its other parameters, and `keeps` and `vectorized` are as in `strategy`.
    """
    import pandas as pd

    settings, points = read_settings(rules, games, seed), _points(grid)
    options = {"keeps": keeps, "vectorized": vectorized, **(fixed or {})}
    family = Family(function, options, [against], settings, executor)
    rows = []
    with progress("Sweeping") as report:
        for (match,) in family.matches(points, report):
            columns = _COLUMNS if match.exact else _COLUMNS + _SAMPLED_COLUMNS
            rows.append({column: getattr(match, column) for column in columns})
    return pd.concat([pd.DataFrame(points), pd.DataFrame(rows)], axis="columns")


def _points(grid: Mapping[str, Iterable[Any]]) -> list[Point]:
    """Check a user's grid, and return every combination of its values."""
    if not isinstance(grid, Mapping) or not grid:
        raise InvalidInputError(
            f"a grid is like {{'limit': range(20, 50, 5)}}, not {short_repr(grid)}"
        )
    axes = {}
    for name, values in grid.items():
        check_parameter(name)
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        # Reading stops just past the limit, in case the values never end.
        axes[name] = list(itertools.islice(values, MAX_GRID + 1)) if is_list else []
        if not axes[name]:
            raise InvalidInputError(f"the grid needs a list of values for {short_repr(name)}")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise LimitError(f"the grid has more points than the limit of {MAX_GRID:,}")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
