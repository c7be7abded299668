"""A family of strategies: one function, graded at many points of its parameters."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from thousand.arena.matches import (
    Match,
    MatchSettings,
    Ready,
    check_room,
    method_for,
    play_match,
    prepare,
)
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, LimitError, short_repr
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import Bot
from thousand.system import work
from thousand.system.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MAX_GRID = 100_000
_EXACT_COLUMNS = ("first", "second", "overall", "exact")

Point = dict[str, Any]


class Family:
    """Plays the function, at any points, against the same opponents."""

    def __init__(
        self,
        function: StrategyLike,
        shared: Point,
        against: Sequence[StrategyLike],
        method: MatchSettings,
        executor: Executor | None,
    ) -> None:
        self._function, self._shared, self._executor = function, shared, work.as_executor(executor)
        self._opponents = _Opponents([strategy(source) for source in against], method)
        self._elsewhere = executor and work.once_per_worker(self._opponents.ready)

    def at(self, point: Point) -> Bot:
        return strategy(self._function, **self._shared | point)

    def matches(self, points: Sequence[Point]) -> Iterator[list[Match]]:
        """For each point, a match against each opponent."""
        players, method = [self.at(point) for point in points], self._opponents.method
        check_room([*players[:1], *self._opponents.players], method.rules, exact=method.exact)
        if not self._elsewhere:
            return map(self._opponents.meet, players)
        tasks = (functools.partial(_meet, self._elsewhere, player) for player in players)
        return work.results(tasks, self._executor, 1)


class _Opponents:
    def __init__(self, players: list[Bot], method: MatchSettings) -> None:
        self.players, self.method, self._ready = players, method, list[Ready]()

    def ready(self) -> "_Opponents":
        self._ready = self._ready or [prepare(player, self.method) for player in self.players]
        return self

    def meet(self, player: Bot) -> list[Match]:
        self.ready()
        own, others = prepare(player, self.method), zip(self.players, self._ready, strict=True)
        return [play_match([player, o.twin()], own, ready, self.method) for o, ready in others]


def _meet(opponents: work.Task[_Opponents], player: Bot) -> list[Match]:
    return opponents().meet(player)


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
    fixed: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> "pd.DataFrame":
    """A match for each point of a grid of the function's parameters: a row each, in grid order.

    `fixed` has its other parameters, and `keeps` is as in `strategy`.
    """
    import pandas as pd

    method, points, rows = method_for(rules, games, seed), _points(grid), []
    family = Family(function, {"keeps": keeps, **(fixed or {})}, [against], method, executor)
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
        axes[name] = list(itertools.islice(values, MAX_GRID + 1)) if listed else []
        if not axes[name]:
            raise InvalidInputError(f"the grid needs a list of values for {short_repr(name)}")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise LimitError(f"the grid has more points than the limit of {MAX_GRID:,}")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
