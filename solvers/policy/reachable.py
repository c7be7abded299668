"""Finding the states of a turn that a policy can reach, since it needs moves only there.

A *state* is the steps in hand and the dice left, and a *mark* is a bit that says that a state can
be reached. `marks` is indexed by mover, steps in hand, dice left and *lane*. Here a lane is one of
any number of the mover's turns that are followed together, such as one against each opponent.

Code that builds a policy goes through the steps in hand in rising order. For each number, it writes
a row of moves for the states marked `ROLLS`. `follow_row` then marks where those moves lead.
"""

from collections.abc import Iterator

import numpy as np

from solvers.model import NO_MOVE, Bytes, Counts, Model
from solvers.native.jit import helper, kernel
from solvers.policy.table import keep_of

ROLLS = 1  # Some move reaches the state, and rolls on.
BANKS = 2  # Some move reaches the state, and banks.


def first_marks(model: Model, movers: int, longest: int, lanes: int = 1) -> Bytes:
    """Return new marks for this many movers, in which only the first roll has been reached.

    `longest` is the most steps that any turn needs.
    """
    marks = np.zeros((movers, longest, model.dice + 1, lanes), np.uint8)
    marks[:, 0, model.dice] = ROLLS
    return marks


@helper
def has_mark(state_marks: Bytes, mark: int) -> bool:
    """Say whether a state has the mark in any of its lanes."""
    seen = np.uint8(0)
    for lane in range(len(state_marks)):
        seen |= state_marks[lane]
    return bool(seen & mark)


@helper
def follow_row(model: Model, row: Bytes, in_hand: int, mover_marks: Bytes) -> None:
    """Mark where a row's moves lead. `mover_marks` is one mover's part of `marks`."""
    for dice in range(1, model.dice + 1):
        source = mover_marks[in_hand, dice]
        if not has_mark(source, ROLLS):
            continue
        for roll_class in range(model.first_class[dice], model.first_class[dice + 1]):
            if row[roll_class] == NO_MOVE:
                continue
            keep, bank = keep_of(model, roll_class, row[roll_class])
            points = in_hand + model.points[keep]
            if points < len(mover_marks):  # Any more would end the turn, and need no mark.
                destination = mover_marks[points, model.dice_left[keep]]
                mark = BANKS if bank else ROLLS
                for lane in range(len(source)):
                    destination[lane] |= mark if source[lane] & ROLLS else 0


@kernel
def follow_rows(model: Model, rows: Bytes, row_of: Counts, in_hand: int, marks: Bytes) -> None:
    """Follow each mover's and lane's row. `row_of[mover, lane, in_hand]` is an index into `rows`.

    Adjacent lanes that have the same row are followed in one call.
    """
    for mover in range(len(marks)):
        row_by_lane = row_of[mover, :, in_hand]
        first = 0  # The lanes from `first` to `end - 1` have the same row.
        for end in range(1, len(row_by_lane) + 1):
            if end == len(row_by_lane) or row_by_lane[end] != row_by_lane[first]:
                follow_row(model, rows[row_by_lane[first]], in_hand, marks[mover, :, :, first:end])
                first = end


def marked_steps(marks: Bytes) -> Iterator[int]:
    """Yield, in rising order, each number of steps in hand that has a mark.

    The caller adds marks between yields, and those are found too.
    """
    in_hand = _next_marked(marks, 0)
    while in_hand < marks.shape[1]:
        yield in_hand
        in_hand = _next_marked(marks, in_hand + 1)


@kernel
def _next_marked(marks: Bytes, first: int) -> int:
    """Return the fewest steps in hand, from `first` up, that have a mark, or one past the last."""
    for in_hand in range(first, marks.shape[1]):
        for mover in range(len(marks)):
            for dice in range(marks.shape[2]):
                if has_mark(marks[mover, in_hand, dice], ROLLS | BANKS):
                    return in_hand
    return int(marks.shape[1])
