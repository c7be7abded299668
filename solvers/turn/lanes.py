"""The sweep of `backward`, tuned: `LANES` turns at once, with no branch on the rules.

The table has a row for each step and 2D *cells* in a row, each a vector. For every number of dice
left, one cell holds the gain of rolling on, and one the better of that and banking. A keep is then
just the offset of a cell from the current row. Every turn has its goal at row N, so a lane begins
at N - need.

Past an exact goal the cells hold 0, which stands for no legal move. That never beats a legal move,
because an exact goal is a win, and then no gain is below 0. Past any other goal the cells hold the
goal's gain, even for keeps that may not be banked. This does no harm, because the full keep reaches
the goal whenever a lesser keep does.

A *lane* is one place in a vector, and holds one turn. D is the number of dice, and N is the most
steps that any turn needs.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from solvers.model import Counts, Flags, Floats, Ints, Model, Scoreboard
from solvers.native.jit import helper, kernel
from solvers.native.rows import Code, compile_row, run_row
from solvers.native.vectors import LANES, aligned, load, maximum, multiply_add, splat, store
from solvers.scoreboard import fill_worths

_LEAST_POINTS_CAP = 256  # in steps; see `layout_for`


class Layout(NamedTuple):
    """The shape of the table, and the code for one row. The code is valid only in this process."""

    goal: int  # N
    dice: int
    rows: int
    may_bank: Flags  # (D + 1,) whether a bank can leave so many dice
    past_goal: Counts  # the offsets of the cells that a turn reads if it may pass its goal
    code: Code
    # These are as in `Model`, with each keep's offset, for a loop where there is no code.
    first_class: Counts
    chance: Floats
    first_keep: Counts
    offsets: Counts


class Lanes(NamedTuple):
    """The inputs and the table of one sweep. Each thread has its own."""

    worths: Floats  # (N + 1, LANES) by row; -inf where a bank is forbidden
    lost: Floats  # (1, LANES)
    may_pass: Floats  # (1, LANES) 1 if the goal may be passed, or else 0
    begin: Ints  # (LANES,) the row of each turn's first roll
    table: Floats  # (rows, 2D, LANES); [row, d - 1] is the gain of rolling d dice


def layout_for(model: Model, board: Scoreboard) -> Layout:
    """Work out the cell that each keep reads, and compile the code for a row."""
    # Keeps that pass the goal from anywhere are all alike. Capping their points saves rows,
    # and a floor under the cap lets small targets share their compiled code.
    points = np.minimum(model.points, max(board.longest + 1, _LEAST_POINTS_CAP))
    width = 2 * model.dice
    # A keep reads the row `points` ahead. The first D cells there are for rolling on, and the next
    # D are for keeps that may also be banked. Cells count from 0, and dice from 1.
    cells = points * width + model.may_finish * model.dice + model.dice_left - 1
    listed = cells.tolist()
    keeps = (tuple(listed[first:end]) for first, end in itertools.pairwise(model.first_keep))
    classes = tuple(zip(model.chance.tolist(), keeps, strict=True))
    by_dice = (classes[first:end] for first, end in itertools.pairwise(model.first_class[1:]))
    past_goal: set[int] = set()
    if not board.exact.all():
        # From the rows below the goal, a keep reads its own cell in every row nearer than its
        # points. These are collected as offsets from the goal's row.
        for cell in set(listed):
            past_goal.update(range(cell - width, -1, -width))
    return Layout(
        goal=board.longest,
        dice=model.dice,
        rows=board.longest + int(points.max()),
        may_bank=np.isin(np.arange(model.dice + 1), model.dice_left[model.may_bank]),
        past_goal=np.array(sorted(past_goal), np.uint32) * np.uint32(LANES),
        code=compile_row(tuple(by_dice)),
        first_class=model.first_class,
        chance=model.chance,
        first_keep=model.first_keep,
        offsets=(cells * LANES).astype(np.uint32),
    )


def lanes_for(layout: Layout) -> Lanes:
    """Allocate the arrays for one thread's sweeps."""
    table, begin = aligned(layout.rows, 2 * layout.dice), np.zeros(LANES, np.int64)
    return Lanes(aligned(layout.goal + 1), aligned(1), aligned(1), begin, table)


@helper
def set_turn(
    lanes: Lanes, lane: int, board: Scoreboard, after: Floats, mover: int, other: int
) -> None:
    """Give a lane the turn of one position."""
    worths = lanes.worths[board.longest - board.need[mover] :, lane]
    fill_worths(board, after, mover, other, max(board.least[mover], 1), worths)
    set_limits(lanes, lane, board, mover)


@helper
def set_limits(lanes: Lanes, lane: int, board: Scoreboard, mover: int) -> None:
    """Finish setting up a lane whose worths are already in place."""
    lanes.begin[lane] = begin = board.longest - board.need[mover]
    lanes.lost[0, lane] = lanes.worths[begin, lane]
    lanes.may_pass[0, lane] = 0.0 if board.exact[mover] else 1.0
    # Forbid the banks below the least. The row `begin` itself holds the lost turn.
    for row in range(begin + 1, begin + board.least[mover]):
        lanes.worths[row, lane] = -math.inf


@helper
def turn_gain(layout: Layout, lanes: Lanes, lane: int) -> float:
    """The gain of a lane's whole turn, once it has been swept."""
    return float(lanes.table[lanes.begin[lane], layout.dice - 1, lane])


@helper
def _loop_over_row(layout: Layout, row: Floats) -> None:
    """Fill a row's gains of rolling on, where `compile_row` could make no code for that."""
    for dice in range(1, layout.dice + 1):
        mean = splat(0.0)
        for roll in range(layout.first_class[dice], layout.first_class[dice + 1]):
            best = splat(-math.inf)
            for keep in range(layout.first_keep[roll], layout.first_keep[roll + 1]):
                best = maximum(best, load(row, layout.offsets[keep]))
            mean = multiply_add(splat(layout.chance[roll]), best, mean)
        store(row, (dice - 1) * LANES, mean)


@kernel
def sweep(layout: Layout, lanes: Lanes, first: int, end: int) -> None:
    """Fill the table from the goal down, far enough for the lanes from `first` to before `end`."""
    lowest, minus = layout.goal, splat(-1.0)
    for lane in range(first, end):
        lowest = min(lowest, lanes.begin[lane])
    # There is no vector subtraction, so `multiply_add(minus, b, a)` stands for a - b.
    at_goal = multiply_add(minus, load(lanes.lost, 0), load(lanes.worths, layout.goal * LANES))
    beyond, rows = multiply_add(at_goal, load(lanes.may_pass, 0), splat(0.0)), lanes.table
    for offset in layout.past_goal:
        store(rows[layout.goal :], offset, beyond)
    for cell in range(layout.dice, 2 * layout.dice):
        store(rows[layout.goal], cell * LANES, at_goal)

    for number in range(layout.goal - 1, lowest - 1, -1):
        row = rows[number:]
        for address in layout.code.addresses:
            run_row(address, row)
        if not len(layout.code.addresses):
            _loop_over_row(layout, row)
        bank = multiply_add(minus, load(lanes.lost, 0), load(lanes.worths, number * LANES))
        for cell in range(layout.dice):
            mean = load(row, cell * LANES)
            best = maximum(mean, bank) if layout.may_bank[cell + 1] else mean
            store(row, (layout.dice + cell) * LANES, best)


@helper
def follow(
    model: Model, layout: Layout, lanes: Lanes, lane: int, reach: Floats, banked: Floats
) -> None:
    """Walk the best turn of a swept lane forwards, and set `banked` to its outcomes.

    `reach` (N, D + 1) is scratch space, which comes and is left as zeros.
    """
    need, cells = len(banked) - 1, lanes.table[lanes.begin[lane] :].flat
    width, may_pass = 2 * layout.dice * LANES, lanes.may_pass[0, lane] > 0.0
    for steps in range(need + 1):
        banked[steps] = 0.0
    reach[0, model.dice] = 1.0
    for turn in range(need):
        row_start = turn * width + lane
        for dice in range(1, model.dice + 1):
            weight, reach[turn, dice] = reach[turn, dice], 0.0
            if weight == 0.0:
                continue
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                keep = int(np.int64(model.first_keep[roll]))
                best = cells[row_start + layout.offsets[keep]]
                for candidate in range(keep + 1, model.first_keep[roll + 1]):
                    if cells[row_start + layout.offsets[candidate]] > best:
                        keep, best = candidate, cells[row_start + layout.offsets[candidate]]
                points, dice_left = turn + model.points[keep], model.dice_left[keep]
                chance = weight * model.chance[roll]
                if points >= need:
                    if may_pass or (points == need and model.may_finish[keep]):
                        banked[need] += chance
                elif best > cells[points * width + (dice_left - 1) * LANES + lane]:
                    banked[points] += chance  # The cell beats rolling on, so it holds a bank.
                else:
                    reach[points, dice_left] += chance
    # As in `Outcomes`, place 0 holds the chance that the turn banks at all.
    for steps in range(1, need + 1):
        banked[0] += banked[steps]
