"""Every pairing of a field."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import numpy as np

from solvers.model import Floats
from thousand.arena.admission import LoadedField, read_timeout
from thousand.arena.exact_pairings import exact_pairings
from thousand.arena.matches import (
    Match,
    MatchSettings,
    Ready,
    as_match,
    check_room,
    method_for,
    prepare,
    sampled_match,
)
from thousand.arena.pairing import Pairing
from thousand.arena.result_files import Sample
from thousand.arena.results import Tournament
from thousand.arena.simulation import PYTHON_GAMES, summed_up, warn_if_unfinished
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, switch
from thousand.roster.entrants import Field, entrants_of
from thousand.strategies.base import Bot
from thousand.strategies.simple import break_even
from thousand.system import work
from thousand.system.isolation import Isolated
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
    keep_going: bool = False,
    timeout: float | None = None,
) -> Tournament:
    """Every pairing from both seats: exact where both strategies allow it, and else sampled.

    `strategies` is a list, or a dict by name. `threshold:5..500` stands for the whole family, and
    a folder for the strategy of each file in it. A large game in which scores can fall is sampled,
    unless `exact` is True.

    With `keep_going`, an entrant that fails is dropped. It may use `timeout` seconds to load and
    give its moves, and as many in each pairing that is played in Python. With either, users' code
    runs in another process.
    """
    method, workers = method_for(rules, games, seed, exact), worker_count(workers)
    keep_going, timeout = switch(keep_going, "keep_going"), read_timeout(timeout)
    is_guarded = keep_going or timeout is not None
    if is_guarded and executor is not None:
        raise InvalidInputError(
            "keeping going and timeouts need a process of our own, so they go with no executor "
            "or scheduler"
        )
    rules, executor = method.rules, work.as_executor(executor)
    entrants = entrants_of(default_field(rules) if strategies is None else strategies, rules)
    with Isolated(timeout) if is_guarded else contextlib.nullcontext() as process:
        field = LoadedField(entrants, method, process, keep_going)
        win, first, samples = _play(field, method, executor, workers)

    left = field.left()
    if field.dropped:
        new, cells = {place: n for n, place in enumerate(left)}, np.ix_(left, left)
        win, first = win[cells], first[cells]
        kept = (s for s in samples if s.row in new and s.column in new)
        samples = [s._replace(row=new[s.row], column=new[s.column]) for s in kept]
    warn_if_unfinished(sum(sample.unfinished for sample in samples))
    is_plain = not (
        is_guarded
        or rules.to_dict()["version"] > 1
        or any(entrant.is_spelt_out for entrant in entrants)
        or any(player.origin for player in field.players.values())
    )
    return Tournament(
        rules,
        [field.names[place] for place in left],
        win,
        first,
        samples,
        method.terms.seed if samples else None,
        sources={} if is_plain else {field.names[place]: field.sources[place] for place in left},
        dropped=[
            {"name": field.names[n], "reason": field.dropped[n]} for n in sorted(field.dropped)
        ],
    )


def _play(
    field: LoadedField, method: MatchSettings, executor: Executor | None, workers: int
) -> tuple[Floats, Floats, list[Sample]]:
    """The chances overall and going first, by place in the field."""
    left, board = field.left(), compile_rules(method.rules).board
    check_room([field.players[place] for place in left], method.rules, workers, method.exact)
    ready = _prepare_all(field.players, method, executor, workers)
    places = range(len(field.names))
    first = exact_pairings(
        board, [ready[n].outcomes if n in ready else None for n in places], workers
    )
    win = (first + 1 - first.T) / 2
    np.fill_diagonal(win, 0.5)

    pairs = [(a, b) for a, b in itertools.combinations(left, 2) if np.isnan(win[a, b])]
    samples: list[Sample] = []
    with progress("Sampling games") as report:

        def waiting() -> None:
            report(len(samples) / len(pairs))

        found = _sample_all(field, ready, pairs, method, executor, workers, waiting)
        for (a, b), played in zip(pairs, found, strict=True):
            if played:
                win[a, b], win[b, a] = played.overall, 1 - played.overall
                first[a, b], first[b, a] = played.first, 1 - played.second
                low, high = played.ci95 or (0.0, 1.0)
                samples.append(Sample(a, b, played.games or 0, played.unfinished, low, high))
            waiting()
    return win, first, samples


def _prepare_all(
    players: dict[int, Bot], method: MatchSettings, executor: Executor | None, workers: int
) -> dict[int, Ready]:
    all_exact = method.exact and all(player.is_exact for player in players.values())
    keep_tables, ready = executor is None and not all_exact, dict[int, Ready]()
    with progress("Asking the strategies") as report:

        def waiting() -> None:
            report(len(ready) / len(players))

        # Users' code stays on this thread: it holds the GIL, and may not be safe on others.
        for built_in, threads in ((False, 1), (True, workers)):
            places = [n for n, player in players.items() if player.is_built_in == built_in]
            tasks = (functools.partial(prepare, players[n], method, keep_tables) for n in places)
            found = work.results(tasks, executor, threads, waiting)
            for place, each in zip(places, found, strict=True):
                ready[place] = each
                waiting()
    return ready


def _sample_all(
    field: LoadedField,
    ready: dict[int, Ready],
    pairs: list[tuple[int, int]],
    method: MatchSettings,
    executor: Executor | None,
    workers: int,
    waiting: Callable[[], None],
) -> Iterator[Match | None]:
    """None for a pairing with an entrant that has been dropped."""
    players = field.players
    elsewhere: Iterator[Match | None] = itertools.repeat(None)
    if executor:
        sent = ([field.players[a], field.players[b]] for a, b in pairs)
        tasks = (functools.partial(sample_afresh, pair, method) for pair in sent)
        elsewhere = work.results(tasks, executor, 1, waiting)
        players = {place: player.twin() for place, player in players.items()}
    for (a, b), found in zip(pairs, elsewhere, strict=False):
        pair, tables = [players[a], players[b]], [ready[a].table, ready[b].table]
        if not all(tables) and field.are_isolated(a, b):
            yield field.play_isolated(a, b, waiting)
        else:
            yield found or sampled_match(Pairing(method.rules, pair, tables), method, workers)


def sample_afresh(players: list[Bot], method: MatchSettings) -> Match | None:
    """A match on a worker. None if a strategy carries something on, to pairings that come later."""
    pairing = Pairing.of(method.rules, players)
    if pairing.matchup:
        return sampled_match(pairing, method, 1)
    played = pairing.play_if_stateless(method.terms, range(method.games or PYTHON_GAMES))
    return played and as_match(summed_up(pairing, method.terms, [played]))
