"""The walk over the positions that a policy can reach, so that it needs moves only there.

One mover's `marks` are indexed by the turn's points, the dice left and a *lane*. Lanes are turns
that are walked together, such as those against different opponents. A maker of policies
goes through the turn's points in rising order. At each it drafts a row for the dice that are
marked `ROLLS`, and `follow_row` marks where that row leads.
"""

from collections.abc import Iterator

import numpy as np

from solvers.model import NO_MOVE, Bytes, Counts, Model
from solvers.native.jit import helper, kernel
from solvers.policy.table import keep_of

# A move arrives here and rolls on, or a move arrives here and banks.
ROLLS, BANKS = 1, 2


def first_marks(model: Model, movers: int, longest: int, lanes: int = 1) -> Bytes:
    """The marks of so many movers, in which only the first roll has been reached."""
    marks = np.zeros((movers, longest, model.dice + 1, lanes), np.uint8)
    marks[:, 0, model.dice] = ROLLS
    return marks


@helper
def has_mark(lanes: Bytes, mark: int) -> bool:
    """Whether any of these lanes has the mark."""
    seen = np.uint8(0)
    for lane in range(len(lanes)):
        seen |= lanes[lane]
    return bool(seen & mark)


@helper
def follow_row(model: Model, row: Bytes, turn: int, marks: Bytes) -> None:
    """Mark where the moves of a row lead, from the rolls that are made with `turn` points."""
    for dice in range(1, model.dice + 1):
        here = marks[turn, dice]
        if not has_mark(here, ROLLS):
            continue
        for roll in range(model.first_class[dice], model.first_class[dice + 1]):
            if row[roll] == NO_MOVE:
                continue
            keep, bank = keep_of(model, roll, row[roll])
            if turn + model.points[keep] < len(marks):
                there = marks[turn + model.points[keep], model.dice_left[keep]]
                mark = BANKS if bank else ROLLS
                for lane in range(len(here)):
                    there[lane] |= mark if here[lane] & ROLLS else 0


@kernel
def follow_rows(model: Model, rows: Bytes, row_of: Counts, turn: int, marks: Bytes) -> None:
    """Follow the row that `row_of` gives each mover and lane. Equal neighbours go together."""
    for mover in range(len(marks)):
        numbers, first = row_of[mover, :, turn], 0
        for end in range(1, len(numbers) + 1):
            if end == len(numbers) or numbers[end] != numbers[first]:
                follow_row(model, rows[numbers[first]], turn, marks[mover, :, :, first:end])
                first = end


def marked_turns(marks: Bytes) -> Iterator[int]:
    """Yield, in rising order, the turn's points that any mover reaches as the walk goes on."""
    turn = _next_marked(marks, 0)
    while turn < marks.shape[1]:
        yield turn
        turn = _next_marked(marks, turn + 1)


@kernel
def _next_marked(marks: Bytes, first: int) -> int:
    for turn in range(first, marks.shape[1]):
        for mover in range(len(marks)):
            for dice in range(marks.shape[2]):
                if has_mark(marks[mover, turn, dice], ROLLS | BANKS):
                    return turn
    return int(marks.shape[1])
