"""The exact pairings of a tournament, each computed in the quickest way that the rules allow.

A player's *place* is its number in the tournament, and so its row and column in a matrix. Its
*outcomes* are the chances of each way in which its turns can end.

Where scores only rise, a player who ignores the opponent is a *racer*. All pairings of two racers
come from one product of matrices. Against any other opponent, up to eight racers are evaluated at
once, as a *bundle*. This work is quicker to do than to send, so no executor is used for it.

Where scores can fall, there are no racers. Each pairing then goes to the executor if there is one,
and the worker makes the two tables for itself.
"""

import functools
import hashlib
import itertools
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

# A pairing is the places of a bundle, which may be a single player, and the place of its opponent.
_Pairing = tuple[list[int], int]


def exact_pairings(
    rules: Rules,
    players: Mapping[int, Bot],
    outcomes: list[Outcomes | None],
    executor: Executor | None,
    workers: int,
) -> Floats:
    """Return a matrix of the row player's chance going first, with NaN where it must be sampled.

    `outcomes` is indexed by place, and has None for a player with no exact table.
    """
    board = compile_rules(rules).board
    # Of several players who play alike, only one is evaluated, and stands in for the others.
    stand_ins = _stand_ins(outcomes)
    evaluated = {place: own for place in stand_ins if (own := outcomes[place])}
    racers = [place for place, own in evaluated.items() if board.rising and own.ignore_opponent]
    others = [place for place in evaluated if place not in racers]

    first_wins = np.full((len(outcomes), len(outcomes)), np.nan)
    if len(racers) >= _MIN_RACERS:
        racers_outcomes = [evaluated[place] for place in racers]
        first_wins[np.ix_(racers, racers)] = _race(board, racers_outcomes, workers)
    pairings = list(_pairings(racers, others, is_unknown=np.isnan(first_wins)))

    def play_here(pairing: _Pairing) -> Floats:
        bundle, opponent = pairing
        bundled = [evaluated[place] for place in bundle]
        return bundles.matches(board, bundled, evaluated[opponent], work.unless_abandoned)

    with progress("Playing") as report:
        if executor and not board.rising:  # With no racers, each bundle is of one player.
            pairs = [(players[bundle[0]], players[opponent]) for bundle, opponent in pairings]
            play_there = functools.partial(_play_on_worker, rules)
            results = work.run_each(play_there, pairs, executor, report=report)
        else:
            results = work.run_each(play_here, pairings, workers=workers, report=report)
        for (bundle, opponent), chances in zip(pairings, results, strict=True):
            going_first, going_second = chances.T  # Each has a chance for every bundled player.
            first_wins[opponent, bundle] = 1 - going_second
            first_wins[bundle, opponent] = going_first
    return first_wins[np.ix_(stand_ins, stand_ins)]  # Each player gets its stand-in's results.


def _stand_ins(outcomes: list[Outcomes | None]) -> list[int]:
    """Return, for each place, the earliest place that has the same outcomes."""
    stand_ins = list(range(len(outcomes)))
    earliest_with: dict[bytes, int] = {}
    for place, own in enumerate(outcomes):
        if own:
            digest = b"".join(hashlib.sha256(array.data).digest() for array in own)
            stand_ins[place] = earliest_with.setdefault(digest, place)
    return stand_ins


def _race(board: Scoreboard, racers: list[Outcomes], workers: int) -> Floats:
    """Return each racer's chance going first against each, or NaN if their games last too long."""
    race_alone = functools.partial(races.finishing_turns, board)
    with progress("Playing") as report:
        alone = list(work.run_each(race_alone, racers, workers=workers, report=report))
    chances, is_sure = races.pair_chances(np.array(alone))
    return np.where(is_sure, chances, np.nan)


def _pairings(racers: list[int], others: list[int], is_unknown: Flags) -> Iterator[_Pairing]:
    """Yield once each pairing whose chance is still unknown.

    A player also meets itself, because the matrix has a diagonal of chances going first.
    """
    for index, opponent in enumerate(racers + others):
        # A racer meets only the racers up to itself, so that no two meet twice. Any other opponent
        # comes after all the racers, and so meets them all.
        to_meet = [racer for racer in racers[: index + 1] if is_unknown[racer, opponent]]
        for start in range(0, len(to_meet), LANES):  # `LANES` is the size of a full bundle.
            yield to_meet[start : start + LANES], opponent
    for player, opponent in itertools.combinations_with_replacement(others, 2):
        yield [player], opponent


def _play_on_worker(rules: Rules, pair: tuple[Bot, Bot]) -> Floats:
    own, other = (exact_table(player, rules).outcomes for player in pair)
    return bundles.matches(compile_rules(rules).board, [own], other)
