"""`tournament`, which plays every pairing of a field of strategies."""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from solvers.model import Floats
from solvers.turn.forward import Outcomes
from thousand.arena.admission import LoadedField, read_timeout
from thousand.arena.exact_pairings import exact_pairings
from thousand.arena.isolation import Isolated
from thousand.arena.lineups import (
    Lineup,
    MatchSettings,
    check_room,
    line_up,
    read_settings,
    table_for,
)
from thousand.arena.results import Sample, Tournament
from thousand.arena.runner import Played, play_on_worker, sample, warn_if_unfinished
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, switch
from thousand.roster.entrants import Field, entrants_of
from thousand.strategies.base import Bot, MoveTable
from thousand.strategies.simple import break_even
from thousand.system import work
from thousand.system.progress import progress
from thousand.system.threads import worker_count


def default_field(rules: Rules) -> list[str]:
    """The main built-in strategies, and three thresholds that suit the scale of these rules."""
    lowest = break_even(rules)[0] / rules.step
    thresholds = sorted({math.ceil(lowest * times) * rules.step for times in (1, 1.5, 2.5)})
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

    With `keep_going`, an entrant that fails is dropped. Each entrant has `timeout` seconds to load
    and give its moves, and the same time again in each pairing that is played in Python. If
    `keep_going` or `timeout` is given, users' code runs in another process.
    """
    settings, workers = read_settings(rules, games, seed, exact=exact), worker_count(workers)
    keep_going, timeout = switch(keep_going, "keep_going"), read_timeout(timeout)
    is_guarded = keep_going or timeout is not None
    if is_guarded and executor is not None:
        raise InvalidInputError(
            "keeping going and timeouts need a process of our own, so they go with no executor "
            "or scheduler"
        )
    rules, executor = settings.rules, work.as_executor(executor)
    entrants = entrants_of(default_field(rules) if strategies is None else strategies, rules)
    with Isolated(timeout) if is_guarded else contextlib.nullcontext() as process:
        field = LoadedField(entrants, settings, process, keep_going)
        win, first, samples = _play(field, settings, executor, workers)

    remaining = field.remaining()
    if field.dropped:  # Those who are left get new places, with no gaps.
        new_place, cells = (
            {place: n for n, place in enumerate(remaining)},
            np.ix_(remaining, remaining),
        )
        win, first = win[cells], first[cells]
        kept = (s for s in samples if s.row in new_place and s.column in new_place)
        samples = [s._replace(row=new_place[s.row], column=new_place[s.column]) for s in kept]
    warn_if_unfinished(sum(each.unfinished for each in samples))
    # Recording where each entrant came from needs version 2 of the results file, which release 1.0
    # cannot open. So sources are recorded only where they say something, or 1.0 is ruled out.
    needs_sources = (
        is_guarded
        or rules.to_dict()["version"] > 1
        or any(entrant.is_spelt_out for entrant in entrants)
        or any(player.origin for player in field.players.values())
    )
    return Tournament(
        rules,
        [field.names[place] for place in remaining],
        win,
        first,
        samples,
        settings.seed if samples else None,
        sources={field.names[n]: field.sources[n] for n in remaining} if needs_sources else {},
        dropped=[
            {"name": field.names[n], "reason": field.dropped[n]} for n in sorted(field.dropped)
        ],
    )


def _play(
    field: LoadedField, settings: MatchSettings, executor: Executor | None, workers: int
) -> tuple[Floats, Floats, list[Sample]]:
    """Play every pairing. Return the chances overall, those going first, and the samples.

    Both matrices are indexed by place in the field, and hold the row player's chance.
    """
    remaining, players, rules = field.remaining(), field.players, settings.rules
    check_room([players[place] for place in remaining], rules, workers, settings.try_exact)
    outcomes, tables = _tabulate_all(field, settings, executor, workers)
    first = exact_pairings(settings, players, outcomes, executor, workers)
    win = (first + 1 - first.T) / 2
    np.fill_diagonal(win, 0.5)

    pairs = [(a, b) for a, b in itertools.combinations(remaining, 2) if np.isnan(win[a, b])]
    samples: list[Sample] = []
    with progress("Sampling games") as report:

        def waiting() -> None:
            report(len(samples) / len(pairs))

        from_workers: Iterator[Played | None] = itertools.repeat(None)
        if executor:
            player_pairs = ([field.players[a], field.players[b]] for a, b in pairs)
            lineups = (functools.partial(line_up, pair, settings) for pair in player_pairs)
            tasks = (functools.partial(play_on_worker, lineup) for lineup in lineups)
            from_workers = work.results(tasks, executor, 1, waiting)
            # A worker returns None if more than the seed decides the games, as when a strategy
            # remembers earlier ones. That pairing is then played here, by copies, so that it
            # cannot change the players that are still being sent to workers.
            players = {place: player.twin() for place, player in players.items()}
        for (a, b), played in zip(pairs, from_workers, strict=False):
            lineup = Lineup([players[a], players[b]], settings, [tables[a], tables[b]])
            if not lineup.is_compiled and field.any_is_remote(a, b):
                played = field.play_isolated(a, b, waiting)
            elif played is None:
                played = sample(lineup, workers)
            if played:
                win[a, b], win[b, a] = played.share(0), 1 - played.share(0)
                first[a, b], first[b, a] = played.share(0, began=0), 1 - played.share(0, began=1)
                samples.append(Sample(a, b, played.games, played.unfinished, *played.interval(0)))
            waiting()
    return win, first, samples


def _tabulate_all(
    field: LoadedField, settings: MatchSettings, executor: Executor | None, workers: int
) -> tuple[list[Outcomes | None], list[MoveTable | None]]:
    """Return two lists by place: outcomes for exact pairings, and tables for games played here."""
    players, done = field.players, 0
    all_exact = settings.try_exact and all(player.is_exact for player in players.values())
    outcomes: list[Outcomes | None] = [None] * len(field.names)
    tables: list[MoveTable | None] = [None] * len(field.names)
    ask = functools.partial(_tabulate, settings=settings, keep_table=not (executor or all_exact))
    with progress("Asking the strategies") as report:

        def waiting() -> None:
            report(done / len(players))

        # Users' code stays on this thread: it holds the GIL, and may not be safe on others.
        for built_in, threads in ((False, 1), (True, workers)):
            places = [n for n, player in players.items() if player.is_built_in == built_in]
            tasks = (functools.partial(ask, players[place]) for place in places)
            answers = work.results(tasks, executor, threads, waiting)
            for place, answer in zip(places, answers, strict=True):
                outcomes[place], tables[place] = answer
                done += 1
                waiting()
    return outcomes, tables


def _tabulate(
    player: Bot, settings: MatchSettings, keep_table: bool
) -> tuple[Outcomes | None, MoveTable | None]:
    is_exact = settings.try_exact and player.is_exact
    table = table_for(player, settings) if settings.try_exact or keep_table else None
    return table.outcomes if table and is_exact else None, table if keep_table else None
