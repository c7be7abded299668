"""Choosing the moves of `optimal` in simulated games of three or more players.

Such games have too many positions for a table of moves. So each turn is valued when it begins, from
the worths that `solvers.estimate` gives. The turns of several games are swept together, one in each
lane, and each turn's values are kept until it ends.

A move's *gain* is its value over that of a lost turn. In the arrays' shapes, G counts the games,
N is the most steps that any turn needs, and D is the number of dice.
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
    """The values of the current turn of each game, and working space. Each thread has its own."""

    valuation: Valuation
    seats: Flags  # whether each seat plays by the estimate
    layout: Layout  # the shape of the lanes' arrays, and the code that sweeps them
    lanes: Lanes  # the inputs and the results of one sweep
    game_in: Ints  # (LANES,) the game whose turn each lane holds
    others: Ints  # the other players' standings, in the order of play, for `set_turn` to read
    spare: Floats  # (N + 1,) scratch space
    worths: Floats  # (G, N + 1) by the steps banked, where 0 is a lost turn
    gain: Floats  # (G, N, D) by the steps in hand, and the dice to roll less one


def estimator_for(estimating: Mapping[int, Valuation], seats: int, games: int) -> Estimator:
    """Return an estimator for this many `games`. The seats in `estimating` share a valuation."""
    valuation = next(iter(estimating.values()))
    layout = layout_for(valuation.model, valuation.board)
    longest = valuation.board.longest
    return Estimator(
        valuation=valuation,
        seats=np.array([seat in estimating for seat in range(seats)]),
        layout=layout,
        lanes=lanes_for(layout),
        game_in=np.zeros(LANES, np.int64),
        others=np.zeros(seats - 1, np.int64),
        spare=np.zeros(longest + 1),
        worths=np.zeros((games, longest + 1)),
        gain=np.zeros((games, longest, layout.dice)),
    )


@helper
def set_turn(estimator: Estimator, lane: int, game: int, mover: int) -> None:
    """Load into a lane a game's turn from the standing `mover`, against `estimator.others`."""
    board = estimator.valuation.board
    worths = estimator.worths[game]
    estimate.value_ends(estimator.valuation, mover, estimator.others, worths, estimator.spare)
    # A lane has a row for each step. Every goal is at row N, so a shorter turn begins later.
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
        gain = estimator.gain[estimator.game_in[lane]]
        rows = lanes.gains[lanes.begin[lane] :]
        need = layout.goal - lanes.begin[lane]
        for in_hand in range(need):
            for column in range(layout.dice):
                gain[in_hand, column] = rows[in_hand, column, lane]


@helper
def _gain_of(
    estimator: Estimator, game: int, limits: StepLimits, keep: int, in_hand: int, bank: bool
) -> float:
    """Return what a move gains over a lost turn: -inf if it is illegal, and inf if it wins."""
    model = estimator.valuation.model
    points = in_hand + model.points[keep]
    if not (may_bank(model, limits, keep, points) if bank else may_roll(limits, points)):
        return -math.inf
    if not bank:
        return float(estimator.gain[game, points, model.dice_left[keep] - 1])
    if limits.wins and points >= limits.need:
        return math.inf
    return bank_gain(limits, estimator.worths[game], by_points=False, points=points)


@helper
def best_move(estimator: Estimator, game: int, limits: StepLimits, roll: int, in_hand: int) -> int:
    """Return the best move for the class `roll`. A tie goes to a bank, then to the first keep."""
    model = estimator.valuation.model
    best = -math.inf
    first = model.first_keep[roll]
    end = model.first_keep[roll + 1]
    for bank in (True, False):
        for keep in range(first, end):
            best = max(best, _gain_of(estimator, game, limits, keep, in_hand, bank))
    if best == -math.inf:
        return NO_MOVE  # No move is legal.
    whole_turn_gain = estimator.gain[game, 0, model.dice - 1]
    tie_threshold = best - tie_for(whole_turn_gain)  # Moves from this gain up tie for best.
    for bank in (True, False):
        for keep in range(first, end):
            if _gain_of(estimator, game, limits, keep, in_hand, bank) >= tie_threshold:
                return move_of(model, roll, keep, bank)
    return NO_MOVE
