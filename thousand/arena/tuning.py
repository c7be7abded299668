"""`tune`, which searches a function's parameters for the strongest strategy.

A strategy's chance is a step function of its parameters, so it has no gradient to follow. Compass
search needs none: it tries a stride each way along one parameter after another, goes on while that
helps, and halves the stride when it does not.

- A parameter's `_Axis` numbers the values that it may take, and a *tick* is one such number.
- An axis's *grain* is its smallest move, in ticks. A *stride* is a number of grains. Under the
  plain rules, the bounds (20, 50) give the ticks 0 to 30, and a grain of 5, the scoring step.
- A *candidate* has a tick for each parameter, and its *point* has their values by name.
- A *trial* has the `Family` make a candidate's strategy, and play it against the opponents.
"""

import dataclasses
import math
import numbers
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import numpy as np

from solvers.model import Progress
from thousand.arena.lineups import read_settings, table_for
from thousand.arena.matches import Match
from thousand.arena.sweeps import Family, Point, check_parameter
from thousand.core.rules import Rules
from thousand.errors import (
    InvalidInputError,
    LimitError,
    is_whole,
    short_repr,
    unknown,
    warn,
    whole_number,
)
from thousand.roster.loading import StrategyLike
from thousand.strategies.base import Strategy
from thousand.system.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MAX_PARAMETERS = 50
_MAX_TRIALS = 10**9
_TICKS = 128  # The range of a fractional parameter is cut into this many parts.
_TIE = 1e-12  # Chances that differ by no more than this count as equal.
_NO_RESULT = -1.0  # A trial in which no game finished gets this chance, so that it ranks last.

Candidate = tuple[int, ...]


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tuning:
    """The `best` parameters found, their `overall` chance and `strategy`, and all the `trials`."""

    best: dict[str, Any]
    overall: float
    strategy: Strategy
    trials: "pd.DataFrame"

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value:g}" for name, value in self.best.items())
        how = "exact" if self.trials.exact.all() else "sampled, and flattered by being the best"
        result = "no game finished" if math.isnan(self.overall) else f"{self.overall:.2%} ({how})"
        return f"The best of {len(self.trials):,} trials is {values}: {result}"


def tune(
    function: Callable[..., Any],
    bounds: Mapping[str, tuple[float, float]],
    rules: Rules | None = None,
    *,
    against: StrategyLike | Iterable[StrategyLike] = "optimal",
    keeps: str | Callable[..., Any] | None = None,
    vectorized: bool | None = None,
    fixed: Mapping[str, Any] | None = None,
    guess: Mapping[str, float] | None = None,
    max_trials: int | None = None,
    games: int | None = None,
    seed: int | None = None,
    executor: Executor | None = None,
) -> Tuning:
    """Search for the parameters that win most against one strategy, or on average against a list.

    Whole-number bounds give whole numbers. The result is a local best. The search begins at `guess`
    if there is one, with any parameter that it leaves out in the middle of its bounds. After
    `max_trials` or Ctrl-C, it gives the best so far. The other arguments are those of `sweep`.
    """
    import pandas as pd

    settings = read_settings(rules, games, 0 if seed is None else seed)
    if not isinstance(bounds, Mapping) or not bounds:
        raise InvalidInputError(f"bounds are like {{'limit': (20, 50)}}, not {short_repr(bounds)}")
    if len(bounds) > MAX_PARAMETERS:
        raise LimitError(f"there are more parameters than the limit of {MAX_PARAMETERS}")
    for name in fixed or ():
        if name in bounds:
            raise InvalidInputError(f"{short_repr(name)} has bounds, and is fixed too")
    axes = {name: _Axis(name, ends, settings.rules.step) for name, ends in bounds.items()}
    start = None if guess is None else _read_guess(guess, axes)
    trial_limit = _MAX_TRIALS if max_trials is None else max_trials
    trial_limit = whole_number(trial_limit, "max_trials", 1, _MAX_TRIALS)
    is_list = isinstance(against, Iterable) and not isinstance(against, str)
    opponents: list[Any] = list(against) if is_list else [against]  # type: ignore[arg-type]
    if not opponents:
        raise InvalidInputError("against needs at least one strategy")
    options = {"keeps": keeps, "vectorized": vectorized, **(fixed or {})}
    family = Family(function, options, opponents, settings, executor)
    with progress("Tuning") as report:
        search = _Search(family, axes, trial_limit, report)
        starts = [start] if start else search.scattered(np.random.default_rng(settings.seed))
        try:
            search.run(starts)
            # `table_for` checks a strategy's table of moves against the function's own answers. All
            # trials but the first cut that check short, so it is repeated in full for the best.
            table_for(family.at(search.point(search.best)), settings)
        except KeyboardInterrupt:
            if not search.best:
                raise
            warn(f"the search was stopped; this is the best of its {len(search.rows):,} trials")
    best, overall = search.point(search.best), search.chances[search.best]
    overall = math.nan if overall == _NO_RESULT else overall
    trials = pd.DataFrame(search.rows)
    return Tuning(best=best, overall=overall, strategy=family.at(best), trials=trials)


class _Axis:
    """A parameter's values, as ticks from 0 to `last`, which are searched in units of `grain`."""

    def __init__(self, name: str, bounds: Any, step: int) -> None:
        check_parameter(name)
        ends = list(bounds) if isinstance(bounds, tuple | list | np.ndarray) else []
        if len(ends) != 2 or not all(_is_finite(end) for end in ends) or ends[0] > ends[1]:
            raise InvalidInputError(
                f"the bounds of {short_repr(name)} are the lowest and the highest value, as in "
                f"(10, 40), not {short_repr(bounds)}"
            )
        self.is_whole = all(isinstance(end, numbers.Integral) for end in ends)
        self.low, self.high = map(int if self.is_whole else float, ends)
        self.last = int(self.high - self.low) if self.is_whole else _TICKS
        # Scores are multiples of the scoring `step`, so limits between two multiples mostly play
        # alike. A parameter whose bounds look like scores is therefore searched in whole steps.
        in_steps = self.is_whole and self.low % step == self.high % step == 0
        self.grain = step if in_steps and self.last >= 3 * step else 1
        self.middle = self.last // self.grain // 2 * self.grain
        self._guessed: dict[int, float] = {}  # The user's guess replaces its nearest tick's value.

    def value(self, tick: int) -> float:
        above_low = tick if self.is_whole else (self.high - self.low) * tick / _TICKS
        return self._guessed.get(tick, self.low + above_low)

    def tick_for(self, name: str, guess: Any) -> int:
        """Return the tick nearest to a guess. From now on that tick's value is the exact guess."""
        is_inside = _is_finite(guess) and self.low <= guess <= self.high
        if not is_inside or (self.is_whole and not is_whole(guess)):
            raise InvalidInputError(
                f"the guess for {short_repr(name)} must be a {'whole ' * self.is_whole}number from "
                f"{self.low} to {self.high}, not {short_repr(guess)}"
            )
        if self.is_whole:
            return int(guess - self.low)
        tick: int = round((guess - self.low) / (self.high - self.low or 1) * _TICKS)
        self._guessed[tick] = float(guess)
        return tick


def _read_guess(guess: object, axes: dict[str, _Axis]) -> Candidate:
    """Check a user's guess. A parameter that it leaves out begins in the middle."""
    if not isinstance(guess, Mapping):
        raise InvalidInputError(f"a guess is like {{'limit': 30}}, not {short_repr(guess)}")
    for name in guess:
        if name not in axes:
            raise unknown("parameter in the guess", str(name), axes)
    return tuple(
        axis.tick_for(name, guess[name]) if name in guess else axis.middle
        for name, axis in axes.items()
    )


def _is_finite(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool) and math.isfinite(value)


class _Search:
    """One search, with the `chances` of the candidates tried, a row for each, and the `best`."""

    def __init__(
        self, family: Family, axes: dict[str, _Axis], max_trials: int, report: Progress
    ) -> None:
        self.family, self.names, self.axes = family, list(axes), list(axes.values())
        self.chances: dict[Candidate, float] = {}
        self.rows: list[Point] = []
        self.best: Candidate = ()  # It is empty until the first trial.
        self._report, self._max_trials = report, max_trials
        # For the progress bar: a parameter takes about four trials, and three for each halving.
        halvings = sum(math.log2(1 + axis.last / axis.grain) for axis in self.axes)
        self._expected = min(4 * len(axes) + 3 * halvings, max_trials)

    def point(self, candidate: Candidate) -> Point:
        parameters = zip(self.names, self.axes, candidate, strict=True)
        return {name: axis.value(tick) for name, axis, tick in parameters}

    def try_out(self, candidates: Iterable[Candidate]) -> bool:
        """Play the candidates that are new, and return whether one of them is the best so far.

        After `max_trials` nothing more is played, so nothing improves and the search ends.
        """
        best_before = self.best
        new = [each for each in dict.fromkeys(candidates) if each not in self.chances]
        allowed = new[: self._max_trials - len(self.rows)]
        results = self.family.matches([self.point(candidate) for candidate in allowed])
        for candidate, matches in zip(allowed, results, strict=True):
            self._record(candidate, matches)
        return self.best != best_before

    def _record(self, candidate: Candidate, matches: list[Match]) -> None:
        overall = sum(match.overall for match in matches) / len(matches)
        is_exact = all(match.exact for match in matches)
        self.rows.append(self.point(candidate) | {"overall": overall, "exact": is_exact})
        self.chances[candidate] = overall if math.isfinite(overall) else _NO_RESULT
        if not self.best or self.chances[candidate] > self.chances[self.best] + _TIE:
            self.best = candidate
        self._report(min(len(self.rows) / self._expected, 0.95))  # The estimate may be low.

    def moved(self, index: int, ticks: int) -> Candidate:
        """Return the best candidate with one parameter moved by some ticks, within its bounds."""
        tick = min(max(self.best[index] + ticks, 0), self.axes[index].last)
        return (*self.best[:index], tick, *self.best[index + 1 :])

    def scattered(self, rng: np.random.Generator) -> list[Candidate]:
        """Return the first candidates if there is no guess: the middle, and some at random."""
        grains = np.array([axis.grain for axis in self.axes])
        choices = [axis.last // axis.grain + 1 for axis in self.axes]
        drawn = rng.integers(choices, size=(len(self.axes) + 2, len(self.axes))) * grains
        return [tuple(axis.middle for axis in self.axes), *map(tuple, drawn.tolist())]

    def run(self, starts: list[Candidate]) -> None:
        """Search with each axis's own grain, and then tick by tick wherever that matters."""
        self.try_out(starts)
        # The first stride is a quarter of each parameter's range.
        self.descend([max(axis.last // axis.grain // 4, 1) for axis in self.axes])
        finer = [index for index in range(len(self.axes)) if self.needs_finer_grain(index)]
        for index in finer:
            self.axes[index].grain = 1
        if finer:
            # The refined parameters begin with a stride of 2, and the others stay at their finest.
            self.descend([2 if index in finer else 1 for index in range(len(self.axes))])

    def descend(self, strides: list[int]) -> None:
        """Search from a stride for each parameter, until strides of 1 find nothing better."""
        while True:
            before, is_finest = self.best, max(strides) == 1
            for index, axis in enumerate(self.axes):
                ticks = strides[index] * axis.grain
                while self.try_out([self.moved(index, ticks), self.moved(index, -ticks)]):
                    pass  # Each improvement moves `best`, so the next try goes on from there.
                strides[index] = max(strides[index] // 2, 1)
            if is_finest and self.best == before:
                return

    def needs_finer_grain(self, index: int) -> bool:
        """Return whether the ticks that a parameter's grain skips are worth searching.

        They are if half a grain from the best gives a chance unlike that of either neighbour.
        """
        axis = self.axes[index]
        if axis.grain == 1:
            return False
        direction = 1 if self.best[index] < axis.last else -1
        neighbours = self.best, self.moved(index, direction * axis.grain)
        between = self.moved(index, direction * (axis.grain // 2))
        self.try_out([*neighbours, between])
        if any(each not in self.chances for each in (*neighbours, between)):  # The trials ran out.
            return False
        return all(abs(self.chances[between] - self.chances[each]) > _TIE for each in neighbours)
