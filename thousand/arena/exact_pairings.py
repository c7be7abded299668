"""Every exact pairing of a field, each by the quickest way that holds for it.

Where scores only rise, a pairing is quicker to play than to send, so it is played in this process.
Where scores can fall, it goes to the executor, whose workers make the two tables for themselves.
"""

import functools
import hashlib
import itertools
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor

import numpy as np

from solvers.game import bundles, evaluate
from solvers.model import Flags, Floats, Scoreboard
from solvers.native.vectors import LANES
from solvers.turn.forward import Outcomes
from thousand.arena.lineups import MatchSettings
from thousand.core.compiled import compile_rules
from thousand.strategies.base import Bot
from thousand.strategies.tabulating import exact_table
from thousand.system import work
from thousand.system.progress import progress

# A *racer* ignores the opponent. With fewer racers than this, ordinary matches are quicker.
_MIN_RACERS = 8


def exact_pairings(
    settings: MatchSettings,
    players: Mapping[int, Bot],
    field: list[Outcomes | None],
    executor: Executor | None,
    workers: int,
) -> Floats:
    """Return a matrix of the row player's chance going first, with NaN where it must be sampled.

    `players`, `field` and the matrix are all indexed by place in the tournament. `field` holds each
    player's turn outcomes, or None if the player has no exact table.
    """
    # Players with identical outcomes are played only once: the first stands in for the others.
    places: dict[object, int] = {}
    stand_ins = [
        places.setdefault(_digest(outcomes) if outcomes else place, place)
        for place, outcomes in enumerate(field)
    ]
    exact = {place: outcomes for place in stand_ins if (outcomes := field[place])}
    board, first = compile_rules(settings.rules).board, np.full((len(field), len(field)), np.nan)
    executor, share_done = None if board.rising else executor, 0.0
    with progress("Playing") as report:

        def waiting() -> None:
            report(share_done)

        def task(rows: list[int], b: int) -> work.Task[Floats]:
            if executor:
                return functools.partial(_on_worker, players[rows[0]], players[b], settings)
            bundle = [exact[a] for a in rows]
            return functools.partial(
                bundles.matches, board, bundle, exact[b], work.unless_abandoned
            )

        racers = [place for place, outcomes in exact.items() if outcomes.ignore_opponent]
        if board.rising and len(racers) >= _MIN_RACERS:
            tasks = (functools.partial(evaluate.race, board, exact[place]) for place in racers)
            raced = []
            for race in work.results(tasks, None, workers, waiting):
                raced.append(race)
                share_done = len(raced) / len(racers) / 2  # Races fill half of the progress bar.
            # A race is not `sure` if too many of its games were cut off. That pairing stays NaN,
            # and is played as an ordinary match below.
            chances, sure = evaluate.races(np.array(raced))
            first[np.ix_(racers, racers)] = np.where(sure, chances, np.nan)

        pairings, share_after_races = (
            list(_pairings_in_bundles(board, exact, np.isnan(first))),
            share_done,
        )
        results = work.results(itertools.starmap(task, pairings), executor, workers, waiting)
        for done, ((rows, b), chances) in enumerate(zip(pairings, results, strict=True), 1):
            # Columns 0 and 1 hold each row player's chance going first and going second.
            first[b, rows] = 1 - chances[:, 1]
            first[rows, b] = chances[:, 0]
            share_done = share_after_races + (1 - share_after_races) * done / len(pairings)
    return first[np.ix_(stand_ins, stand_ins)]


def _on_worker(a: Bot, b: Bot, settings: MatchSettings) -> Floats:
    own, other = (exact_table(player, settings.rules).outcomes for player in (a, b))
    return bundles.matches(compile_rules(settings.rules).board, [own], other)


def _digest(outcomes: Outcomes) -> bytes:
    return b"".join(hashlib.sha256(array.data).digest() for array in outcomes)


def _pairings_in_bundles(
    board: Scoreboard, exact: dict[int, Outcomes], unknown: Flags
) -> Iterator[tuple[list[int], int]]:
    """Yield each unknown pairing once, as a bundle of players and their common opponent.

    Where scores only rise, up to `LANES` players who ignore the opponent share a bundle. Any other
    player is alone in one.
    """
    # Players who ignore the opponent come first, so `blind` is always a prefix of `rows`.
    order = sorted(exact, key=lambda place: not exact[place].ignore_opponent)
    for count, b in enumerate(order, 1):
        rows = [a for a in order[:count] if unknown[a, b]]
        blind = [a for a in rows if board.rising and exact[a].ignore_opponent]
        yield from ((blind[n : n + LANES], b) for n in range(0, len(blind), LANES))
        yield from (([a], b) for a in rows[len(blind) :])
