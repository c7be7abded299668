"""Many matches: every pairing of a field, or a grid of one rule's parameters."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import numpy as np

from thousand.arena.matches import Entrant, Match, check_room, play_match, prepare, sampled_match
from thousand.arena.pairings import exact_pairings
from thousand.arena.results import Sample, Tournament
from thousand.arena.simulation import Pairing, game_count, warn_if_unfinished
from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, LimitError, shown
from thousand.roster.loading import Field, StrategyLike, field, strategy
from thousand.strategies.base import Bot
from thousand.strategies.simple import break_even
from thousand.system import work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

MAX_GRID = 100_000
_EXACT_COLUMNS = ("first", "second", "overall", "exact")


def default_field(rules: Rules) -> list[str]:
    low = break_even(rules)[0]
    thresholds = sorted({-(-low * halves // (2 * rules.step)) * rules.step for halves in (2, 3, 5)})
    named = ["optimal", "fewest-turns", "max-points", "catch-up", "by-dice"]
    return named + [f"threshold:{points}" for points in thresholds]


def tournament(
    strategies: Field | None = None,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Tournament:
    """Every pairing from both seats: exact where both strategies allow it, and else sampled.

    `strategies` is a list, or a dict by name. `threshold:5..500` stands for the whole family.
    """
    rules, games, seed = as_rules(rules), game_count(games), seed_or_new(seed)
    workers, executor = worker_count(workers), work.as_executor(executor)
    players, names = field(default_field(rules) if strategies is None else strategies, rules)
    if len(players) < 2:
        raise InvalidInputError("a tournament needs at least two strategies")
    check_room(players, rules, workers)

    entrants = _prepare_all(players, rules, executor, workers)
    first = exact_pairings([entrant.ends for entrant in entrants], workers)
    win = (first + 1 - first.T) / 2
    np.fill_diagonal(win, 0.5)

    def task(a: int, b: int) -> work.Task[Match]:
        pair, tables = (players[a], players[b]), [entrants[a].table, entrants[b].table]
        if executor:
            return lambda: sampled_match(Pairing.of(rules, pair), games, seed, 1)
        return lambda: sampled_match(Pairing(rules, pair, tables), games, seed, workers)

    pairs = [(a, b) for a, b in np.argwhere(np.isnan(win)).tolist() if a < b]
    samples = []
    with progress("Sampling games") as report:
        found = work.results(itertools.starmap(task, pairs), executor, 1)
        for (a, b), played in zip(pairs, found, strict=True):
            win[a, b], win[b, a] = played.overall, 1 - played.overall
            first[a, b], first[b, a] = played.first, 1 - played.second
            low, high = played.ci95 or (0.0, 1.0)
            samples.append(Sample(a, b, played.games or 0, played.unfinished, low, high))
            report(len(samples) / len(pairs))
    warn_if_unfinished(sum(sample.unfinished for sample in samples))
    return Tournament(rules, names, win, first, samples, seed if samples else None)


def _prepare_all(
    players: list[Bot], rules: Rules, executor: Executor | None, workers: int
) -> list[Entrant]:
    keep_tables = executor is None and not all(player.is_exact for player in players)
    entrants: dict[int, Entrant] = {}
    with progress("Asking the strategies") as report:
        # Users' code stays on this thread: it holds the GIL, and may not be safe on others.
        for built_in, threads in ((False, 1), (True, workers)):
            places = [n for n, player in enumerate(players) if player.is_built_in == built_in]
            tasks = (functools.partial(prepare, players[n], rules, keep_tables) for n in places)
            for place, entrant in zip(places, work.results(tasks, executor, threads), strict=True):
                entrants[place] = entrant
                report(len(entrants) / len(players))
    return [entrants[place] for place in range(len(players))]


def sweep(
    function: Callable[..., Any],
    grid: Mapping[str, Iterable[Any]],
    rules: Rules | None = None,
    *,
    against: StrategyLike = "optimal",
    keeps: str | None = None,
    fixed: Mapping[str, Any] | None = None,
    games: int | None = None,
    seed: int | None = None,
) -> "pd.DataFrame":
    """A match for each point of a grid of the function's parameters: a row each, in grid order.

    `fixed` has its other parameters, and `keeps` is as in `strategy`.
    """
    import pandas as pd

    rules, games, seed = as_rules(rules), game_count(games), seed_or_new(seed)
    points = _points(grid)
    shared = {"keeps": keeps, **(fixed or {})}
    opponent, players = strategy(against), [strategy(function, **shared | p) for p in points]
    check_room([players[0], opponent], rules)
    ready, rows = prepare(opponent, rules), []
    with progress("Sweeping") as report:
        for player in players:
            found = play_match(
                (player, opponent), (prepare(player, rules), ready), rules, games, seed
            )
            row = {key: getattr(found, key) for key in _EXACT_COLUMNS}
            rows.append(row if found.exact else row | {"ci95": found.ci95, "seed": seed})
            report(len(rows) / len(players))
    return pd.concat([pd.DataFrame(points), pd.DataFrame(rows)], axis="columns")


def _points(grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    if not isinstance(grid, Mapping) or not grid:
        raise InvalidInputError(f"a grid is like {{'limit': range(20, 50, 5)}}, not {shown(grid)}")
    axes = {}
    for name, values in grid.items():
        if name in (*_EXACT_COLUMNS, "ci95", "seed"):
            raise InvalidInputError(f"{name!r} is a column of the result; rename that parameter")
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        axes[name] = list(itertools.islice(values, MAX_GRID + 1)) if listed else []
        if not axes[name]:
            raise InvalidInputError(f"the grid needs a list of values for {shown(name)}")
    if math.prod(map(len, axes.values())) > MAX_GRID:
        raise LimitError(f"the grid has more points than the limit of {MAX_GRID:,}")
    return [dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values())]
