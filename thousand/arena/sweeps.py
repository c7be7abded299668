"""`sweep`, and the family of strategies that one function gives as its parameters vary."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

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
_EXACT_COLUMNS = ("first", "second", "overall", "exact")

Point = dict[str, Any]  # A point has a value for each parameter, by name.
Opponents = list[tuple[Bot, MoveTable | None]]


class Family:
    """A function that can be played, with any parameters, against the same opponents."""

    def __init__(
        self,
        function: StrategyLike,
        shared: Point,
        against: Sequence[StrategyLike],
        settings: MatchSettings,
        executor: Executor | None,
    ) -> None:
        self._function, self._shared, self._settings = function, shared, settings
        self._against = [strategy(source) for source in against]
        self._executor = work.as_executor(executor)
        cached = work.once_per_worker if executor else functools.cache
        self._has_played = False
        self._opponents = cached(functools.partial(_with_tables, self._against, settings))

    def at(self, point: Point) -> Bot:
        """The member of the family that has these parameters."""
        return strategy(self._function, **self._shared | point)

    def matches(self, points: Sequence[Point]) -> Iterator[list[Match]]:
        """For each point, a match against each opponent."""
        players, settings = [self.at(point) for point in points], self._settings
        # The members are played one after another, so the first stands for all in this check.
        check_room([*players[:1], *self._against], settings.rules, exact=settings.try_exact)
        return work.results(map(self._task_for, players), self._executor, 1)

    def _task_for(self, player: Bot) -> work.Task[list[Match]]:
        """Only the first member of the family is audited in full, since that takes a while."""
        brief_audit, self._has_played = self._has_played, True
        return functools.partial(
            _play_opponents, player, self._opponents, self._settings, brief_audit
        )


def _with_tables(players: list[Bot], settings: MatchSettings) -> Opponents:
    return [(player, table_for(player, settings)) for player in players]


def _play_opponents(
    player: Bot, opponents: work.Task[Opponents], settings: MatchSettings, brief_audit: bool
) -> list[Match]:
    others, own = opponents(), table_for(player, settings, brief_audit)
    return [
        play_match(Lineup([player, other.twin()], settings, [own, table]))
        for other, table in others
    ]


def check_parameter(name: str) -> None:
    if name in (*_EXACT_COLUMNS, "ci95", "seed"):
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

    settings, points, rows = read_settings(rules, games, seed), _points(grid), []
    shared = {"keeps": keeps, "vectorized": vectorized, **(fixed or {})}
    family = Family(function, shared, [against], settings, executor)
    with progress("Sweeping") as report:
        for (found,) in family.matches(points):
            row = {key: getattr(found, key) for key in _EXACT_COLUMNS}
            rows.append(row if found.exact else row | {"ci95": found.ci95, "seed": found.seed})
            report(len(rows) / len(points))
    return pd.concat([pd.DataFrame(points), pd.DataFrame(rows)], axis="columns")


def _points(grid: Mapping[str, Iterable[Any]]) -> list[Point]:
    if not isinstance(grid, Mapping) or not grid:
        raise InvalidInputError(
            f"a grid is like {{'limit': range(20, 50, 5)}}, not {short_repr(grid)}"
        )
    axes = {}
    for name, values in grid.items():
        check_parameter(name)
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        # Reading stops just past the limit, in case the values never end.
        axes[name] = list(itertools.islice(values, MAX_GRID + 1)) if listed else []
        if not axes[name]:
            raise InvalidInputError(f"the grid needs a list of values for {short_repr(name)}")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise LimitError(f"the grid has more points than the limit of {MAX_GRID:,}")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
