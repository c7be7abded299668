"""Every exact pairing of a field, each by the quickest way that holds for it.

This runs here even with an executor: a pairing takes less time than sending its tables.
"""

import functools
import hashlib
from collections.abc import Iterator

import numpy as np

from solvers.game import bundles, evaluate
from solvers.model import Flags, Floats, Scoreboard
from solvers.native.vectors import LANES
from solvers.turn.forward import Outcomes
from thousand.system import work
from thousand.system.progress import progress

# With fewer players who ignore the opponent, racing them takes longer than their matches.
_RACERS = 8


def exact_pairings(board: Scoreboard, field: list[Outcomes | None], workers: int) -> Floats:
    """The row's chance going first; NaN where it must be sampled."""
    places: dict[object, int] = {}  # players whose turns end alike are played once
    stand_ins = [
        places.setdefault(_digest(outcomes) if outcomes else place, place)
        for place, outcomes in enumerate(field)
    ]
    distinct = [
        outcomes if stand_ins[place] == place else None for place, outcomes in enumerate(field)
    ]
    return _play(board, distinct, workers)[np.ix_(stand_ins, stand_ins)]


def _digest(outcomes: Outcomes) -> bytes:
    return b"".join(hashlib.sha256(array.data).digest() for array in outcomes)


def _play(board: Scoreboard, field: list[Outcomes | None], workers: int) -> Floats:
    first = np.full((len(field), len(field)), np.nan)
    exact = {place: outcomes for place, outcomes in enumerate(field) if outcomes}
    racers = [place for place, outcomes in exact.items() if outcomes.ignore_opponent]
    share = 0.0
    with progress("Playing") as report:

        def waiting() -> None:
            report(share)

        if board.rising and len(racers) >= _RACERS:
            tasks = (functools.partial(evaluate.race, board, exact[place]) for place in racers)
            raced = []
            for race in work.results(tasks, None, workers, waiting):
                raced.append(race)
                share = len(raced) / len(racers) / 2
            chances, sure = evaluate.races(np.array(raced))
            first[np.ix_(racers, racers)] = np.where(sure, chances, np.nan)

        groups = list(_bundled(board, exact, np.isnan(first)))
        matches = (
            functools.partial(
                bundles.matches, board, [exact[a] for a in rows], exact[b], work.unless_abandoned
            )
            for rows, b in groups
        )
        for done, chances in enumerate(work.results(matches, None, workers, waiting)):
            rows, b = groups[done]
            first[b, rows] = 1 - chances[:, 1]
            first[rows, b] = chances[:, 0]
            share = (1 + done / len(groups)) / 2
    return first


def _bundled(
    board: Scoreboard, exact: dict[int, Outcomes], unknown: Flags
) -> Iterator[tuple[list[int], int]]:
    """Each unknown pairing once, with players who ignore the opponent in bundles against one."""
    order = sorted(exact, key=lambda place: not exact[place].ignore_opponent)
    for count, b in enumerate(order, 1):
        rows = [a for a in order[:count] if unknown[a, b]]
        blind = [a for a in rows if board.rising and exact[a].ignore_opponent]
        yield from ((blind[n : n + LANES], b) for n in range(0, len(blind), LANES))
        yield from (([a], b) for a in rows[len(blind) :])
