"""Every pairing of a field."""

import functools
import itertools
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from thousand.arena.exact_pairings import exact_pairings
from thousand.arena.matches import (
    Match,
    Method,
    Ready,
    as_match,
    check_room,
    method_for,
    prepare,
    sampled_match,
)
from thousand.arena.pairing import Pairing
from thousand.arena.results import Sample, Tournament
from thousand.arena.simulation import PYTHON_GAMES, summed_up, warn_if_unfinished
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError
from thousand.roster.loading import Field, field
from thousand.strategies.base import Bot
from thousand.strategies.simple import break_even
from thousand.system import work
from thousand.system.progress import progress
from thousand.system.threads import worker_count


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
    exact: bool = False,
) -> Tournament:
    """Every pairing from both seats: exact where both strategies allow it, and else sampled.

    `strategies` is a list, or a dict by name. `threshold:5..500` stands for the whole family.
    A large game in which scores can fall is sampled, unless `exact` is True.
    """
    method = method_for(rules, games, seed, exact)
    rules, workers, executor = method.rules, worker_count(workers), work.as_executor(executor)
    players, names = field(default_field(rules) if strategies is None else strategies, rules)
    if len(players) < 2:
        raise InvalidInputError("a tournament needs at least two strategies")
    check_room(players, rules, workers, method.exact)

    ready = _prepare_all(players, method, executor, workers)
    first = exact_pairings(tables_for(rules).board, [each.outcomes for each in ready], workers)
    win = (first + 1 - first.T) / 2
    np.fill_diagonal(win, 0.5)

    pairs = [(a, b) for a, b in np.argwhere(np.isnan(win)).tolist() if a < b]
    samples = []
    with progress("Sampling games") as report:
        found = _sample_all(players, ready, pairs, method, executor, workers)
        for (a, b), played in zip(pairs, found, strict=True):
            win[a, b], win[b, a] = played.overall, 1 - played.overall
            first[a, b], first[b, a] = played.first, 1 - played.second
            low, high = played.ci95 or (0.0, 1.0)
            samples.append(Sample(a, b, played.games or 0, played.unfinished, low, high))
            report(len(samples) / len(pairs))
    warn_if_unfinished(sum(sample.unfinished for sample in samples))
    return Tournament(rules, names, win, first, samples, method.terms.seed if samples else None)


def _prepare_all(
    players: list[Bot], method: Method, executor: Executor | None, workers: int
) -> list[Ready]:
    all_exact = method.exact and all(player.is_exact for player in players)
    keep_tables, ready = executor is None and not all_exact, dict[int, Ready]()
    with progress("Asking the strategies") as report:
        # Users' code stays on this thread: it holds the GIL, and may not be safe on others.
        for built_in, threads in ((False, 1), (True, workers)):
            places = [n for n, player in enumerate(players) if player.is_built_in == built_in]
            tasks = (functools.partial(prepare, players[n], method, keep_tables) for n in places)
            for place, each in zip(places, work.results(tasks, executor, threads), strict=True):
                ready[place] = each
                report(len(ready) / len(players))
    return [ready[place] for place in range(len(players))]


def _sample_all(
    players: list[Bot],
    ready: list[Ready],
    pairs: list[tuple[int, int]],
    method: Method,
    executor: Executor | None,
    workers: int,
) -> Iterator[Match]:
    elsewhere: Iterator[Match | None] = itertools.repeat(None)
    if executor:
        tasks = (
            functools.partial(sample_afresh, [players[a], players[b]], method) for a, b in pairs
        )
        elsewhere, players = work.results(tasks, executor, 1), [p.twin() for p in players]
    for (a, b), found in zip(pairs, elsewhere, strict=False):
        pair, tables = [players[a], players[b]], [ready[a].table, ready[b].table]
        yield found or sampled_match(Pairing(method.rules, pair, tables), method, workers)


def sample_afresh(players: list[Bot], method: Method) -> Match | None:
    """A match on a worker. None if a strategy carries something on, to pairings that come later."""
    pairing = Pairing.of(method.rules, players)
    if pairing.matchup:
        return sampled_match(pairing, method, 1)
    played = pairing.play_if_forgetful(method.terms, range(method.games or PYTHON_GAMES))
    return played and as_match(summed_up(pairing, method.terms, [played]))
