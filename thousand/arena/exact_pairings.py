"""Every exact pairing of a tournament, each by the quickest way that holds for it.

Where scores only rise, a player who ignores the opponent is a *racer*. All pairings of two racers
come from one product of matrices, and a *bundle* of racers meets any other opponent in one pass.
These pairings are quicker to play than to send, so they stay in this process.

Where scores can fall, each pairing goes to the executor if there is one, and the worker makes the
two tables for itself. Players, and the rows and columns of matrices, go by their *place* in the
tournament.
"""

import functools
import hashlib
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor

import numpy as np

from solvers.game import bundles, races
from solvers.model import Flags, Floats, Outcomes, Scoreboard
from solvers.native.vectors import LANES
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.strategies.base import Bot
from thousand.strategies.tabulating import exact_table
from thousand.system import work
from thousand.system.progress import progress

_MIN_RACERS = 8  # With fewer racers than this, ordinary matches are quicker.

_Pairing = tuple[list[int], int]  # This has the places of a bundle, and that of its opponent.


def exact_pairings(
    rules: Rules,
    players: Mapping[int, Bot],
    outcomes: list[Outcomes | None],
    executor: Executor | None,
    workers: int,
) -> Floats:
    """Return a matrix of the row player's chance going first, with NaN where it must be sampled.

    `outcomes` says how each player's turns end, and has None for one with no exact table.
    """
    board = compile_rules(rules).board
    stand_ins = _stand_ins(outcomes)
    distinct = {place: own for place in stand_ins if (own := outcomes[place])}
    first = np.full((len(outcomes), len(outcomes)), np.nan)

    racers = [place for place, own in distinct.items() if board.rising and own.ignore_opponent]
    if len(racers) >= _MIN_RACERS:
        first[np.ix_(racers, racers)] = _race(board, [distinct[a] for a in racers], workers)

    def play_here(pairing: _Pairing) -> Floats:
        bundle, b = pairing
        own = [distinct[a] for a in bundle]
        return bundles.matches(board, own, distinct[b], work.unless_abandoned)

    others = [place for place in distinct if place not in racers]
    pairings = list(_pairings(racers, others, unknown=np.isnan(first)))
    with progress("Playing") as report:
        if executor and not board.rising:  # With no racers, each bundle is of one player.
            pairs = [(players[a], players[b]) for (a,), b in pairings]
            play_there = functools.partial(_play_on_worker, rules)
            results = work.run_each(play_there, pairs, executor, report=report)
        else:
            results = work.run_each(play_here, pairings, workers=workers, report=report)
        for (bundle, b), chances in zip(pairings, results, strict=True):
            going_first, going_second = chances.T
            first[b, bundle] = 1 - going_second
            first[bundle, b] = going_first
    return first[np.ix_(stand_ins, stand_ins)]


def _stand_ins(outcomes: list[Outcomes | None]) -> list[int]:
    """Return for each place the first that has the same outcomes, and so can play for them both."""
    first_with: dict[bytes, int] = {}
    return [
        first_with.setdefault(_digest(own), place) if own else place
        for place, own in enumerate(outcomes)
    ]


def _digest(outcomes: Outcomes) -> bytes:
    return b"".join(hashlib.sha256(array.data).digest() for array in outcomes)


def _race(board: Scoreboard, racers: list[Outcomes], workers: int) -> Floats:
    """Return each racer's chance going first against each, or NaN if their games last too long."""
    race_alone = functools.partial(races.finishing_turns, board)
    with progress("Playing") as report:
        alone = list(work.run_each(race_alone, racers, workers=workers, report=report))
    chances, is_sure = races.pair_chances(np.array(alone))
    return np.where(is_sure, chances, np.nan)


def _pairings(racers: list[int], others: list[int], unknown: Flags) -> Iterator[_Pairing]:
    """Yield each `unknown` pairing once: a player meets itself, and those listed before it.

    Up to `LANES` racers share a bundle. Any other player is alone in one.
    """
    for count, b in enumerate(racers + others, 1):
        earlier_racers = [a for a in racers[:count] if unknown[a, b]]
        for start in range(0, len(earlier_racers), LANES):
            yield earlier_racers[start : start + LANES], b
    for count, b in enumerate(others, 1):
        for a in others[:count]:
            yield [a], b


def _play_on_worker(rules: Rules, pair: tuple[Bot, Bot]) -> Floats:
    own, other = (exact_table(player, rules).outcomes for player in pair)
    return bundles.matches(compile_rules(rules).board, [own], other)
