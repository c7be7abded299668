"""The best move for each roll, at `LANES` positions at once.

`value_turns` sweeps one turn in each lane (see `turn.lanes`), and `choose` then reads the best
moves from that sweep. A move's *gain* is its value less that of a lost turn. In arrays' shapes, C
is the number of classes of rolls.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Floats, Ints, Model, StepLimits
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, add, aligned, if_greater, load, splat, store, subtract
from solvers.policy.table import move_of
from solvers.turn.backward import Valuation, tie_for, value_ends, value_turn
from solvers.turn.ends import fetch_worths, side_of
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_limits, sweep, turn_gain


class Turns(NamedTuple):
    """The values of the turns in the lanes, and the room to work them out.

    The turns are valued in the `Valuation`'s game, whose rules may differ from those being played.
    """

    layout: Layout
    lanes: Lanes
    scale: int  # how many of the valuation's steps make one step of the game being played
    bank: Floats  # (N + 1, LANES) the gain of each bank, allowed or not
    tie: Floats  # (1, LANES) gains that differ by less than this are equal
    moves: Floats  # (C + 2, LANES) each class's best move; `greedy._store_rows` needs two more
    worths: Floats  # scratch space for one turn, as in `turn.backward`
    gain: Floats  # more scratch space for that turn


def pairs_of(movers: Ints | list[int], others: Ints) -> Ints:
    """Return a row (mover, other) for each of these movers against each of these others."""
    return np.column_stack([np.repeat(movers, len(others)), np.tile(others, len(movers))])


def turns_for(valuation: Valuation, played: Model, scale: int = 1) -> Turns:
    """Allocate one thread's `Turns`, for choosing moves in the game whose dice are `played`."""
    layout, longest = layout_for(valuation.model, valuation.board), valuation.board.longest
    return Turns(
        layout,
        lanes_for(layout),
        scale,
        aligned(longest + 1),
        aligned(1),
        aligned(len(played.chance) + 2),
        np.zeros(longest + 1),
        np.zeros((longest, layout.dice + 1)),
    )


@kernel
def value_turns(valuation: Valuation, turns: Turns, positions: Ints, first: int) -> int:
    """Value the turns of `positions` from `first` on, one in each lane, and return how many.

    A position is a row of two standings. All the movers must have the same limits.
    """
    board, lanes, worths = valuation.board, turns.lanes, turns.worths
    count, need = min(LANES, len(positions) - first), board.need[positions[first, 0]]
    begin = board.longest - need  # The lanes are laid out so that all turns end together.
    for lane in range(count):
        mover, other = positions[first + lane, 0], positions[first + lane, 1]
        if valuation.by_points:  # Only the scalar sweep can value the points past the goal.
            value_turn(valuation, mover, other, worths, turns.gain)
            for in_hand in range(need):
                for dice in range(turns.layout.dice):
                    lanes.gains[begin + in_hand, dice, lane] = turns.gain[in_hand, dice + 1]
        else:
            value_ends(valuation, mover, other, worths)
        column = lanes.worths[begin:, lane]
        for steps in range(len(column)):
            column[steps] = worths[steps]
    # Note the gain of every bank now, because `set_limits` overwrites the forbidden ones' worths.
    lost = load(lanes.worths, begin * LANES)
    for steps in range(need + 1):
        gain = subtract(load(lanes.worths, (begin + steps) * LANES), lost)
        store(turns.bank, steps * LANES, splat(float(steps)) if valuation.by_points else gain)
    for lane in range(count):
        set_limits(lanes, lane, board, positions[first, 0])
    # Start to load the worths that the next call will read.
    if len(valuation.after) > 1:
        for mover, other in positions[first + LANES : first + 2 * LANES]:
            fetch_worths(valuation.after, side_of(board, mover), other)
    if not valuation.by_points:
        sweep(turns.layout, lanes, 0, count)
    for lane in range(count):
        turns.tie[0, lane] = tie_for(turn_gain(turns.layout, lanes, lane))
    return count


@helper
def gains_of(valuation: Valuation, turns: Turns, points: int, dice: int, bank: bool) -> object:
    """Return each lane's gain of banking these points if `bank`, or else of rolling `dice` dice."""
    steps, begin = points * turns.scale, turns.lanes.begin[0]
    if not bank:
        cells_per_row = 2 * turns.layout.dice
        cell = (begin + steps) * cells_per_row + dice - 1
        return load(turns.lanes.gains, cell * LANES)
    if valuation.by_points:
        return splat(float(steps))
    return load(turns.bank, min(steps, turns.layout.goal - begin) * LANES)


@helper
def choose(
    model: Model, limits: StepLimits, valuation: Valuation, turns: Turns, in_hand: int, roll: int
) -> None:
    """Set `turns.moves[roll]` to a win, or else the best move. Ties go to banks and early keeps."""
    tie = load(turns.tie, 0)
    roll_move = bank_move = splat(float(NO_MOVE))
    roll_to_beat = bank_to_beat = splat(-math.inf)  # The next move must gain more to be better.
    for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
        points = in_hand + model.points[keep]
        if may_roll(limits, points):
            move = splat(float(move_of(model, roll, keep, False)))
            gain = gains_of(valuation, turns, points, model.dice_left[keep], False)
            roll_move = if_greater(gain, roll_to_beat, move, roll_move)
            roll_to_beat = if_greater(gain, roll_to_beat, add(gain, tie), roll_to_beat)
        if may_bank(model, limits, keep, points):
            move = splat(float(move_of(model, roll, keep, True)))
            if limits.wins and points >= limits.need:
                store(turns.moves, roll * LANES, move)
                return
            gain = gains_of(valuation, turns, points, 0, True)
            bank_move = if_greater(gain, bank_to_beat, move, bank_move)
            bank_to_beat = if_greater(gain, bank_to_beat, add(gain, tie), bank_to_beat)
    # Both `_to_beat` values include one `tie`. The bank's gets a second, so that it wins near ties.
    bank_to_beat = add(bank_to_beat, tie)
    store(turns.moves, roll * LANES, if_greater(roll_to_beat, bank_to_beat, roll_move, bank_move))
