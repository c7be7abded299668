"""Finding the positions that a policy can reach, since it needs moves only there.

A *mark* is a bit that says that a point of a turn can be reached. One mover's `marks` are indexed
by the turn's points in steps (`turn`), the dice left and a *lane*. Here, lanes are turns that are
followed together, such as those against different opponents.

Code that builds a policy goes through the turn's points in rising order. At each, it writes a row
of moves for the numbers of dice that are marked `ROLLS`. `follow_row` then marks where those moves
lead.
"""

from collections.abc import Iterator

import numpy as np

from solvers.model import NO_MOVE, Bytes, Counts, Model
from solvers.native.jit import helper, kernel
from solvers.policy.table import keep_of

# These bits say that some move reaches these points and dice, and then rolls on, or banks.
ROLLS, BANKS = 1, 2


def first_marks(model: Model, movers: int, longest: int, lanes: int = 1) -> Bytes:
    """Return new marks for this many movers, in which only the first roll has been reached."""
    marks = np.zeros((movers, longest, model.dice + 1, lanes), np.uint8)
    marks[:, 0, model.dice] = ROLLS
    return marks


@helper
def has_mark(lanes: Bytes, mark: int) -> bool:
    """Say whether any of these lanes has the mark."""
    seen = np.uint8(0)
    for lane in range(len(lanes)):
        seen |= lanes[lane]
    return bool(seen & mark)


@helper
def follow_row(model: Model, row: Bytes, turn: int, marks: Bytes) -> None:
    """Mark where the moves of a row lead, from the rolls that are made with `turn` points."""
    for dice in range(1, model.dice + 1):
        source = marks[turn, dice]
        if not has_mark(source, ROLLS):
            continue
        for roll in range(model.first_class[dice], model.first_class[dice + 1]):
            if row[roll] == NO_MOVE:
                continue
            keep, bank = keep_of(model, roll, row[roll])
            if turn + model.points[keep] < len(marks):
                destination = marks[turn + model.points[keep], model.dice_left[keep]]
                mark = BANKS if bank else ROLLS
                for lane in range(len(source)):
                    destination[lane] |= mark if source[lane] & ROLLS else 0


@kernel
def follow_rows(model: Model, rows: Bytes, row_of: Counts, turn: int, marks: Bytes) -> None:
    """Follow the row that `row_of` gives each mover and lane.

    Adjacent lanes that have the same row are followed in one call.
    """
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
    """Return the first turn's points from `first` on that have a mark, or one past the last."""
    for turn in range(first, marks.shape[1]):
        for mover in range(len(marks)):
            for dice in range(marks.shape[2]):
                if has_mark(marks[mover, turn, dice], ROLLS | BANKS):
                    return turn
    return int(marks.shape[1])
