"""The policy that always takes the move it values most."""

import numpy as np

from solvers.model import (
    NO_MOVE,
    Counts,
    Flags,
    Ints,
    Model,
    Policy,
    Progress,
    Scoreboard,
    StepLimits,
    silent,
)
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, load, multiply_add, splat, store
from solvers.policy.choice import Turns, choose, turns_for, value_turns
from solvers.policy.groups import View, groups_for
from solvers.policy.table import Builder, RowIndex, enter, keep_of
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation


def view_of(valuation: Valuation) -> View:
    return View("standing", "standing" if len(valuation.after) > 1 else "nothing")


def tabulate(
    model: Model,
    board: Scoreboard,
    valuation: Valuation,
    own: Ints | None = None,
    scale: int = 1,
    *,
    as_keeps: bool = False,
    progress: Progress = silent,
) -> Policy:
    """The greedy policy in the game of `model` and `board`.

    If the valuation is of another game, `own` has the place there of each standing here, and
    `scale` of its steps make one here. `as_keeps` makes it fit for a stop rule: it takes every
    goal, and has moves for positions that it avoids.
    """
    own = np.arange(len(board.score)) if own is None else own
    builder = Builder(model, board, groups_for(board, view_of(valuation)))
    turns, others = turns_for(valuation, model, scale), own[builder.groups.others]
    reached = np.zeros((board.longest, model.dice + 1), np.bool_)
    done, work = 0, int(board.need.sum())
    for movers, row_of in builder.batches(1 << 20):
        for mover, rows in zip(movers.tolist(), row_of, strict=True):
            need, least, exact, wins = limits_at(board, mover)
            limits = StepLimits(int(need), int(least), bool(exact), bool(wins) or as_keeps)
            index = builder.index(rows.size)
            _plan(
                model, limits, valuation, turns, own[mover], others, as_keeps, reached, index, rows
            )
            done += limits.need
            progress(done / work)
    return builder.finish()


@kernel
def _plan(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    mover: int,
    others: Ints,
    everywhere: bool,
    reached: Flags,
    index: RowIndex,
    row_of: Counts,
) -> None:
    """Walk one mover's turns forwards, and enter rows wherever any of a vector's can get to."""
    for first in range(0, len(others), LANES):
        value_turns(valuation, turns, mover, others[first : first + LANES])
        reached[0, model.dice] = True
        for turn in range(limits.need):
            used = False
            for dice in range(1, model.dice + 1):
                reached[turn, dice] |= everywhere
                if reached[turn, dice]:
                    used = True
                    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                        choose(model, limits, valuation, turns, turn, roll)
            if used:
                _enter_rows(model, turns, turn, reached, index, row_of[first : first + LANES])


@helper
def _enter_rows(
    model: Model, turns: Turns, turn: int, reached: Flags, index: RowIndex, row_of: Counts
) -> None:
    """Neighbouring lanes mostly agree, and then share a row."""
    moves, differs, change = turns.moves, len(model.chance) + 1, splat(0.0)
    for dice in range(1, model.dice + 1):
        if reached[turn, dice]:
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                here, beside = load(moves, roll * LANES), load(moves, roll * LANES + 1)
                gap = multiply_add(splat(-1.0), here, beside)
                change = multiply_add(gap, gap, change)
    store(moves, differs * LANES, change)

    for lane in range(len(row_of)):
        if lane and moves[differs, lane - 1] == 0.0:
            row_of[lane, turn] = row_of[lane - 1, turn]
            continue
        row = index.rows[index.filled[0]]
        for dice in range(1, model.dice + 1):
            if reached[turn, dice]:
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[roll] = move = int(moves[roll, lane])
                    if move != NO_MOVE:
                        keep, bank = keep_of(model, roll, move)
                        if not bank:
                            reached[turn + model.points[keep], model.dice_left[keep]] = True
        row_of[lane, turn] = enter(index)
    for dice in range(1, model.dice + 1):
        reached[turn, dice] = False
