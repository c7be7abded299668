"""The best move for each roll, from one standing against `LANES` opponents at once."""

import math
from typing import NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Floats, Ints, Model, StepLimits
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, aligned, if_greater, load, multiply_add, splat, store
from solvers.policy.table import move_of
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation, bank_gain, tie_for, value_ends, value_turn
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_limits, sweep, turn_gain


class Turns(NamedTuple):
    """The values of the turns in the lanes, and the room to work them out."""

    layout: Layout
    lanes: Lanes
    scale: int  # how many of the valuation's steps make one step of the game being played
    bank: Floats  # (N + 1, LANES) the gain of each bank, allowed or not
    tie: Floats  # (1, LANES)
    moves: Floats  # (C + 2, LANES) for each class; the rest is scratch
    worths: Floats
    gain: Floats


def turns_for(valuation: Valuation, played: Model, scale: int = 1) -> Turns:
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
def value_turns(valuation: Valuation, turns: Turns, mover: int, others: Ints) -> None:
    """Put the mover's turn against each of `others` in a lane, and value it."""
    board, lanes, worths = valuation.board, turns.lanes, turns.worths
    limits = limits_at(board, mover)
    begin = board.longest - limits.need
    for lane in range(len(others)):
        if valuation.by_points:  # only the plain sweep knows what passing the goal is worth
            value_turn(valuation, mover, others[lane], worths, turns.gain)
            for turn in range(limits.need):
                for dice in range(turns.layout.dice):
                    lanes.table[begin + turn, dice, lane] = turns.gain[turn, dice + 1]
        else:
            value_ends(valuation, mover, others[lane], worths)
        for steps in range(limits.need + 1):
            lanes.worths[begin + steps, lane] = worths[steps]
            turns.bank[steps, lane] = bank_gain(limits, worths, valuation.by_points, steps)
        set_limits(lanes, lane, board, mover)
    if not valuation.by_points:
        sweep(turns.layout, lanes, 0, len(others))
    for lane in range(len(others)):
        turns.tie[0, lane] = tie_for(turn_gain(turns.layout, lanes, lane))


@helper
def gains_of(valuation: Valuation, turns: Turns, points: int, dice: int, bank: bool) -> object:
    """In each lane, the gain of banking these points, or of rolling so many dice with them."""
    steps, begin = points * turns.scale, turns.lanes.begin[0]
    if not bank:
        return load(turns.lanes.table, ((begin + steps) * 2 * turns.layout.dice + dice - 1) * LANES)
    if valuation.by_points:
        return splat(float(steps))
    return load(turns.bank, min(steps, turns.layout.goal - begin) * LANES)


@helper
def choose(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    turn: int,
    roll: int,
) -> None:
    """Set `turns.moves[roll]`: a win, or else the best; of equals, a bank, then the first keep."""
    one, tie = splat(1.0), load(turns.tie, 0)
    roll_move = bank_move = splat(float(NO_MOVE))
    roll_bar = bank_bar = splat(-math.inf)  # what the next move must gain to be better
    for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
        points = turn + model.points[keep]
        if may_roll(limits, points):
            move = splat(float(move_of(model, roll, keep, False)))
            gain = gains_of(valuation, turns, points, model.dice_left[keep], False)
            roll_move = if_greater(gain, roll_bar, move, roll_move)
            roll_bar = if_greater(gain, roll_bar, multiply_add(one, gain, tie), roll_bar)
        if may_bank(model, limits, keep, points):
            move = splat(float(move_of(model, roll, keep, True)))
            if limits.wins and points >= limits.need:
                store(turns.moves, roll * LANES, move)
                return
            gain = gains_of(valuation, turns, points, 0, True)
            bank_move = if_greater(gain, bank_bar, move, bank_move)
            bank_bar = if_greater(gain, bank_bar, multiply_add(one, gain, tie), bank_bar)
    bank_bar = multiply_add(one, bank_bar, tie)
    store(turns.moves, roll * LANES, if_greater(roll_bar, bank_bar, roll_move, bank_move))
