"""`tournament`, which plays every pairing of a field of strategies.

It loads the entrants, asks each for its table, evaluates the pairings that can be exact, and
samples the rest. A *place* is an entrant's number in the field, and indexes the lists and matrices.
"""

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator
from concurrent.futures import Executor

import numpy as np

from solvers.model import Floats, Outcomes, Progress
from thousand.arena.admission import LoadedField, read_timeout
from thousand.arena.crosstable import Sample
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
from thousand.arena.results import Tournament
from thousand.arena.runner import Played, play_on_worker, sample, warn_if_unfinished
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, true_or_false
from thousand.roster.entrants import Field, entrants_of
from thousand.strategies.base import Bot, MoveTable
from thousand.strategies.simple import break_even
from thousand.system import work
from thousand.system.progress import progress
from thousand.system.threads import worker_count


def default_field(rules: Rules) -> list[str]:
    """Return the main built-in strategies, and three thresholds that suit these rules."""
    # The thresholds are multiples of the steps in hand from which rolling one die no longer pays.
    lowest_steps = break_even(rules)[0] / rules.step
    thresholds = sorted({math.ceil(lowest_steps * times) * rules.step for times in (1, 1.5, 2.5)})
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
    keep_going, timeout = true_or_false(keep_going, "keep_going"), read_timeout(timeout)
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

    # Those who remain get new places, with no gaps where others were dropped.
    remaining = field.remaining()
    new_place = {place: new for new, place in enumerate(remaining)}
    cells = np.ix_(remaining, remaining)
    samples = [
        each._replace(row=new_place[each.row], column=new_place[each.column])
        for each in samples
        if each.row in new_place and each.column in new_place
    ]
    warn_if_unfinished(sum(each.unfinished for each in samples))
    # An entrant's *source* says where it came from. Release 1.0 cannot open a results file that has
    # sources, so they are recorded only for a call that uses one of these features.
    needs_sources = (
        is_guarded
        or rules.to_dict()["version"] > 1  # The rules have a switch that 1.0 lacks.
        or any(entrant.has_name_prefix for entrant in entrants)  # One is given as NAME=strategy.
        or any(player.origin for player in field.players.values())  # One comes from a file.
    )
    names = field.names
    return Tournament(
        rules,
        [names[place] for place in remaining],
        win[cells],
        first[cells],
        samples,
        settings.seed if samples else None,
        sources={names[n]: field.sources[n] for n in remaining} if needs_sources else {},
        dropped=[{"name": names[n], "reason": field.dropped[n]} for n in sorted(field.dropped)],
    )


def _play(
    field: LoadedField, settings: MatchSettings, executor: Executor | None, workers: int
) -> tuple[Floats, Floats, list[Sample]]:
    """Play every pairing. Return the row player's chances overall and going first, and samples."""
    remaining, rules = field.remaining(), settings.rules
    check_room([field.players[place] for place in remaining], rules, workers, settings.try_exact)
    outcomes, tables = _tabulate_all(field, settings, executor, workers)
    first = exact_pairings(rules, field.players, outcomes, executor, workers)
    # `first[a, b]` is the chance of a going first against b. Going second, it is `1 - first[b, a]`.
    win = (first + 1 - first.T) / 2
    np.fill_diagonal(win, 0.5)

    # A pairing that could not be evaluated exactly is still NaN.
    pairs = [(a, b) for a, b in itertools.combinations(remaining, 2) if np.isnan(win[a, b])]
    samples = []
    with progress("Sampling games") as report:
        if executor:
            results = _sample_on_executor(field, pairs, settings, executor, report)
        else:
            results = _sample_here(field, pairs, settings, tables, workers, report)
        for (a, b), played in zip(pairs, results, strict=True):
            if played:  # It is None if one of the two was dropped.
                win[a, b] = played.share(player=0)  # In these games, a is player 0 and b player 1.
                win[b, a] = 1 - win[a, b]
                first[a, b] = played.share(player=0, began=0)
                first[b, a] = 1 - played.share(player=0, began=1)
                low, high = played.interval(player=0)
                samples.append(Sample(a, b, played.games, played.unfinished, low, high))
    return win, first, samples


def _sample_here(
    field: LoadedField,
    pairs: list[tuple[int, int]],
    settings: MatchSettings,
    tables: list[MoveTable | None],
    workers: int,
    report: Progress,
) -> Iterator[Played | None]:
    for done, (a, b) in enumerate(pairs):
        waiting = functools.partial(report, done / len(pairs))
        waiting()  # This shows the progress, and is called again while a child process plays.
        lineup = Lineup([field.players[a], field.players[b]], settings, [tables[a], tables[b]])
        # Without both tables, the games run the players' own code, which may belong in the child.
        if not lineup.is_compiled and field.any_is_remote(a, b):
            yield field.play_isolated(a, b, waiting)
        else:
            yield sample(lineup, workers)


def _sample_on_executor(
    field: LoadedField,
    pairs: list[tuple[int, int]],
    settings: MatchSettings,
    executor: Executor,
    report: Progress,
) -> Iterator[Played | None]:
    """Give each pairing to a worker, which lines the players up for itself."""
    players = field.players
    lineups = [functools.partial(line_up, [players[a], players[b]], settings) for a, b in pairs]
    # A worker returns None for a strategy that remembers earlier games. That pairing is then played
    # here, by copies, so that it cannot change the players that are still being sent to workers.
    copies = {place: player.twin() for place, player in players.items()}
    results = work.run_each(play_on_worker, lineups, executor, report=report)
    for (a, b), played in zip(pairs, results, strict=True):
        yield played or sample(Lineup([copies[a], copies[b]], settings))


def _tabulate_all(
    field: LoadedField, settings: MatchSettings, executor: Executor | None, workers: int
) -> tuple[list[Outcomes | None], list[MoveTable | None]]:
    """Return two lists by place: outcomes for exact pairings, and tables for games played here."""
    outcomes: list[Outcomes | None] = [None] * len(field.names)
    tables: list[MoveTable | None] = [None] * len(field.names)
    # Tables are large, so they are kept only if the simulator may need them in this process. An
    # executor's workers make their own, and players who can all meet exactly need no simulator.
    keep_tables = not executor and not settings.allows_exact(*field.players.values())
    ask = functools.partial(_tabulate, settings=settings, keep_table=keep_tables)
    # Users' code stays on this thread: it holds the GIL, and may not be safe on others.
    for is_built_in in (False, True):
        threads = workers if is_built_in else 1
        places = [n for n, player in field.players.items() if player.is_built_in == is_built_in]
        players = [field.players[place] for place in places]
        with progress("Asking the strategies") as report:
            answers = list(work.run_each(ask, players, executor, threads, report))
        for place, answer in zip(places, answers, strict=True):
            outcomes[place], tables[place] = answer
    return outcomes, tables


def _tabulate(
    player: Bot, settings: MatchSettings, keep_table: bool
) -> tuple[Outcomes | None, MoveTable | None]:
    """Return a player's outcomes if it plays exactly, and its table if that is to be kept."""
    if not (settings.try_exact or keep_table):
        return None, None
    table = table_for(player, settings)
    outcomes = table.outcomes if table and settings.allows_exact(player) else None
    return outcomes, table if keep_table else None
