"""The best move for each roll, at `LANES` positions at once.

`value_turns` sweeps one turn in each lane, and `choose` then reads the best moves from that sweep.
A *gain* is a move's value over that of a lost turn, and `roll` is the index of a class of rolls.

The arrays of `Lanes` have a row for each step in hand, and line all turns up at their goal, in the
row `board.longest`. So a turn starts `need` rows before that, in the row `begin`. `load` and
`store` take a flat offset, so an array's vector number n is at `n * LANES`.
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

    A strategy that was solved for some rules may play under others. So the turns are valued in the
    `Valuation`'s game, but the moves are chosen in the game being played.
    """

    layout: Layout  # the shape of the sweep's arrays
    lanes: Lanes  # the sweep's arrays
    scale: int  # how many of the valuation's steps make one step of the game being played
    bank_gains: Floats  # [steps, lane] the gain of each bank, allowed or not
    tie: Floats  # [0, lane] gains that differ by less than this are equal
    moves: Floats  # [class, lane] the moves that `choose` finds, as floats to fit a vector
    worths: Floats  # scratch space for the worths of one turn's ends
    scalar_gains: Floats  # [steps in hand, dice] scratch space for the scalar sweep of one turn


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
        bank_gains=aligned(longest + 1),
        tie=aligned(1),
        moves=aligned(len(played.chance) + 2),  # `greedy._store_rows` needs two spare rows.
        worths=np.zeros(longest + 1),
        scalar_gains=np.zeros((longest, layout.dice + 1)),
    )


@kernel
def value_turns(valuation: Valuation, turns: Turns, positions: Ints, first: int) -> int:
    """Value the turns of `positions` from `first` on, one in each lane, and return how many.

    A position is a row (mover, other). All the movers must have the same `StepLimits`.
    """
    board, lanes = valuation.board, turns.lanes
    worths, scalar_gains = turns.worths, turns.scalar_gains
    count = min(LANES, len(positions) - first)
    first_mover = positions[first, 0]
    need = board.need[first_mover]
    begin = board.longest - need
    for lane in range(count):
        mover, other = positions[first + lane, 0], positions[first + lane, 1]
        if valuation.by_points:
            # A bank is worth its points, even past the goal. `sweep` cannot value that, so make
            # the scalar sweep, and copy its gains into the lane.
            value_turn(valuation, mover, other, worths, scalar_gains)
            for in_hand in range(need):
                for dice in range(1, turns.layout.dice + 1):
                    lanes.gains[begin + in_hand, dice - 1, lane] = scalar_gains[in_hand, dice]
        else:
            value_ends(valuation, mover, other, worths)
        lane_worths = lanes.worths[begin:, lane]
        for steps in range(len(lane_worths)):
            lane_worths[steps] = worths[steps]
    # Note the gain of every bank now, because `set_limits` overwrites the forbidden ones' worths.
    lost = load(lanes.worths, begin * LANES)  # A turn's first worth is that of losing it.
    for steps in range(need + 1):
        gain = subtract(load(lanes.worths, (begin + steps) * LANES), lost)
        store(turns.bank_gains, steps * LANES, splat(float(steps)) if valuation.by_points else gain)
    for lane in range(count):
        set_limits(lanes, lane, board, first_mover)
    # Prefetch the next call's worths, unless `after` has one row, which all opponents share.
    if len(valuation.after) > 1:
        for mover, other in positions[first + LANES : first + 2 * LANES]:
            fetch_worths(valuation.after, side_of(board, mover), other)
    if not valuation.by_points:
        sweep(turns.layout, lanes, first=0, end=count)
    for lane in range(count):
        turns.tie[0, lane] = tie_for(turn_gain(turns.layout, lanes, lane))
    return count


@helper
def gains_of(valuation: Valuation, turns: Turns, points: int, dice: int, bank: bool) -> object:
    """Return each lane's gain of banking these points if `bank`, or else of rolling `dice` dice."""
    steps = points * turns.scale
    begin = turns.lanes.begin[0]  # The movers have the same need, so their turns begin in one row.
    if not bank:
        # A row's cells are vectors: the gains of rolling 1, 2, ... dice, then as many for `sweep`.
        cells_per_row = 2 * turns.layout.dice
        cell = (begin + steps) * cells_per_row + dice - 1
        return load(turns.lanes.gains, cell * LANES)
    if valuation.by_points:
        return splat(float(steps))
    need = turns.layout.goal - begin
    return load(turns.bank_gains, min(steps, need) * LANES)


@helper
def choose(
    model: Model, limits: StepLimits, valuation: Valuation, turns: Turns, in_hand: int, roll: int
) -> None:
    """Set `turns.moves[roll]` to each lane's best move for this class of roll.

    A win is always taken. Of equal moves, a bank comes before rolling on, and then the first keep.
    """
    tie = load(turns.tie, 0)
    roll_move = bank_move = splat(float(NO_MOVE))
    roll_to_beat = bank_to_beat = splat(-math.inf)  # the best gain so far, plus `tie`
    for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
        points = in_hand + model.points[keep]
        if may_roll(limits, points):
            move = splat(float(move_of(model, roll, keep, bank=False)))
            gain = gains_of(valuation, turns, points, model.dice_left[keep], bank=False)
            roll_move = if_greater(gain, roll_to_beat, move, roll_move)
            roll_to_beat = if_greater(gain, roll_to_beat, add(gain, tie), roll_to_beat)
        if may_bank(model, limits, keep, points):
            move = splat(float(move_of(model, roll, keep, bank=True)))
            if limits.wins and points >= limits.need:
                store(turns.moves, roll * LANES, move)
                return
            gain = gains_of(valuation, turns, points, dice=0, bank=True)
            bank_move = if_greater(gain, bank_to_beat, move, bank_move)
            bank_to_beat = if_greater(gain, bank_to_beat, add(gain, tie), bank_to_beat)
    # Rolling on must beat banking by more than `tie`. The `tie` in `roll_to_beat` cancels the one
    # in `bank_to_beat`, so add another.
    bank_to_beat = add(bank_to_beat, tie)
    store(turns.moves, roll * LANES, if_greater(roll_to_beat, bank_to_beat, roll_move, bank_move))
