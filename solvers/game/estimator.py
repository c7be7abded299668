"""The moves of `optimal` in compiled games of three or more, where no table can hold them.

Each of its turns is valued as it begins, by the worths of `solvers.estimate`. The turns of several
games are swept together, one in each lane, and their values are kept until they end.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from solvers import estimate
from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Flags, Floats, Ints, StepLimits
from solvers.native.jit import helper
from solvers.native.vectors import LANES
from solvers.policy.table import move_of
from solvers.turn.backward import Valuation, bank_gain, tie_for
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_limits, sweep


class Estimator(NamedTuple):
    """The current turn of each of G games, and the room to value it. Each thread has its own."""

    valuation: Valuation
    seats: Flags  # whether each seat plays by the estimate
    layout: Layout
    lanes: Lanes
    game_in: Ints  # (LANES,) the game whose turn each lane holds
    others: Ints  # the other players' standings, in the order of play, for `set_turn` to read
    spare: Floats  # (N + 1,)
    worths: Floats  # (G, N + 1)
    gain: Floats  # (G, N, D) by the turn's points and the dice to roll, from 1


def estimator_for(estimating: Mapping[int, Valuation], seats: int, games: int) -> Estimator:
    """An estimator for so many `games` at once. The seats in `estimating` share a valuation."""
    valuation = next(iter(estimating.values()))
    layout, longest = layout_for(valuation.model, valuation.board), valuation.board.longest
    return Estimator(
        valuation,
        np.array([seat in estimating for seat in range(seats)]),
        layout,
        lanes_for(layout),
        np.zeros(LANES, np.int64),
        np.zeros(seats - 1, np.int64),
        np.zeros(longest + 1),
        np.zeros((games, longest + 1)),
        np.zeros((games, longest, layout.dice)),
    )


@helper
def set_turn(estimator: Estimator, lane: int, game: int, mover: int) -> None:
    """Give a lane the turn that begins in a game, against `estimator.others`."""
    board, worths = estimator.valuation.board, estimator.worths[game]
    estimate.value_ends(estimator.valuation, mover, estimator.others, worths, estimator.spare)
    begin = board.longest - board.need[mover]
    for steps in range(board.need[mover] + 1):
        estimator.lanes.worths[begin + steps, lane] = worths[steps]
    set_limits(estimator.lanes, lane, board, mover)
    estimator.game_in[lane] = game


@helper
def sweep_turns(estimator: Estimator, count: int) -> None:
    """Value the turns in the first `count` lanes, and keep each one's gains with its game."""
    layout, lanes = estimator.layout, estimator.lanes
    sweep(layout, lanes, 0, count)
    for lane in range(count):
        gain, rows = estimator.gain[estimator.game_in[lane]], lanes.table[lanes.begin[lane] :]
        for turn in range(layout.goal - lanes.begin[lane]):
            for dice in range(layout.dice):
                gain[turn, dice] = rows[turn, dice, lane]


@helper
def _gain_of(
    estimator: Estimator, game: int, limits: StepLimits, keep: int, turn: int, bank: bool
) -> float:
    """What a move gains over a lost turn: minus infinity if it is illegal, and plus if it wins."""
    model = estimator.valuation.model
    points = turn + model.points[keep]
    if not (may_bank(model, limits, keep, points) if bank else may_roll(limits, points)):
        return -math.inf
    if not bank:
        return float(estimator.gain[game, points, model.dice_left[keep] - 1])
    if limits.wins and points >= limits.need:
        return math.inf
    return bank_gain(limits, estimator.worths[game], False, points)


@helper
def best_move(estimator: Estimator, game: int, limits: StepLimits, roll: int, turn: int) -> int:
    """The best move for a roll. Of equally good ones it takes a bank, and then the first keep."""
    model, best = estimator.valuation.model, -math.inf
    first, end = model.first_keep[roll], model.first_keep[roll + 1]
    for bank in (True, False):
        for keep in range(first, end):
            best = max(best, _gain_of(estimator, game, limits, keep, turn, bank))
    enough = best - tie_for(estimator.gain[game, 0, model.dice - 1])
    for bank in (True, False):
        for keep in range(first, end):
            if _gain_of(estimator, game, limits, keep, turn, bank) >= enough > -math.inf:
                return move_of(model, roll, keep, bank)
    return NO_MOVE
