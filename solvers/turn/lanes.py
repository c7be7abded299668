"""The sweep of `backward`, tuned to value `LANES` turns at once, with no branch on the rules.

A *gain* is a chance to win, less the worth of a lost turn. The array `gains` has a *row* for each
number of steps in hand. The turns in the lanes may differ in their need, so they are lined up at
the goal. Every goal is at row N, the greatest need of any turn. A turn begins at row N - need, and
each step in hand moves it a row on.

With D dice in the game, a row has 2 * D *cells*, each a vector. Cell d - 1 holds the gain of
rolling on with d dice, and cell D + d - 1 the better of that and banking. A keep that scores p
steps and leaves d dice is valued by one of those two cells, p rows on: the second if the keep can
ever be banked, and else the first. So each keep's cell lies at a fixed offset from the current row.

A keep that passes the goal reads a row after row N. Those rows are filled so that it needs no test:

- Past an exact goal they hold 0, the gain of a lost turn. That never beats a legal move: such a
  goal is a win, so even a player who never banks short of it gains at least 0.
- Past any other goal they hold the goal's gain, even for a keep that may not be banked. This does
  no harm: the full keep of the same roll passes the goal too, and may be banked.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from solvers.model import Counts, Flags, Floats, Ints, Model, Scoreboard
from solvers.native.jit import helper, kernel
from solvers.native.rows import Code, compile_row, run_row
from solvers.native.vectors import (
    LANES,
    aligned,
    load,
    maximum,
    multiply,
    multiply_add,
    splat,
    store,
    subtract,
)
from solvers.scoreboard import fill_worths

# A keep's points are capped to save rows, since all keeps that pass every goal are alike. The cap
# is at least this many steps, so that games with small targets share their compiled code.
_SMALLEST_CAP = 256


class Layout(NamedTuple):
    """The shape of `Lanes.gains`, and the code for one row, which only this process can run."""

    goal: int  # N, the row of every turn's goal
    dice: int
    rows: int
    may_bank: Flags  # (D + 1,) by the dice left to roll, whether to allow a bank short of the goal
    past_goal: Counts  # the cells that keeps read at or past the goal, in floats from row N
    code: Code
    # The next three are the `Model`'s arrays of the same names.
    first_class: Counts
    chance: Floats
    first_keep: Counts
    offsets: Counts  # by keep, how many floats its cell lies from the start of the current row


class Lanes(NamedTuple):
    """The inputs and the results of one sweep. Each thread has its own."""

    worths: Floats  # (N + 1, LANES) by row; -inf where a bank is forbidden
    lost: Floats  # (LANES,) the worth of a lost turn
    may_pass: Floats  # (LANES,) 1 if the goal may be passed, or else 0
    begin: Ints  # (LANES,) the row of each turn's first roll
    gains: Floats  # (rows, 2 * D, LANES); [row, d - 1] is the gain of rolling d dice


def layout_for(model: Model, board: Scoreboard) -> Layout:
    """Work out the cell that each keep reads, and compile the code for a row."""
    points = np.minimum(model.points, max(board.longest + 1, _SMALLEST_CAP))
    cells_per_row = 2 * model.dice
    # `may_finish` marks the keeps that can ever be banked. Where hot dice may be banked only at the
    # goal, `Layout.may_bank` tells `sweep` to leave banking out of their cell in the earlier rows.
    cell_in_row = model.may_finish * model.dice + model.dice_left - 1
    cells = points * cells_per_row + cell_in_row
    cell_of_keep = cells.tolist()
    cells_by_class = (
        tuple(cell_of_keep[first:end]) for first, end in itertools.pairwise(model.first_keep)
    )
    classes = tuple(zip(model.chance.tolist(), cells_by_class, strict=True))
    classes_by_dice = (
        classes[first:end] for first, end in itertools.pairwise(model.first_class[1:])
    )
    # Rows past the goal begin as zeros, so `sweep` need fill them only if some goal may be passed.
    past_goal: set[int] = set()
    if not board.exact.all():
        # A keep taken k rows before row N reads the cell `cell - k * cells_per_row`, counted from
        # row N. Collect that cell for every k from 1 up, as long as the keep reaches the goal.
        for cell in set(cell_of_keep):
            past_goal.update(range(cell - cells_per_row, -1, -cells_per_row))
    return Layout(
        goal=board.longest,
        dice=model.dice,
        rows=board.longest + int(points.max()),
        may_bank=np.isin(np.arange(model.dice + 1), model.dice_left[model.may_bank]),
        past_goal=np.array(sorted(past_goal), np.uint32) * np.uint32(LANES),
        code=compile_row(tuple(classes_by_dice)),
        first_class=model.first_class,
        chance=model.chance,
        first_keep=model.first_keep,
        offsets=(cells * LANES).astype(np.uint32),
    )


def lanes_for(layout: Layout) -> Lanes:
    """Allocate the arrays for one thread's sweeps."""
    return Lanes(
        worths=aligned(layout.goal + 1),
        lost=aligned(),
        may_pass=aligned(),
        begin=np.zeros(LANES, np.int64),
        gains=aligned(layout.rows, 2 * layout.dice),
    )


@helper
def set_turn(
    lanes: Lanes, lane: int, board: Scoreboard, after: Floats, mover: int, other: int
) -> None:
    """Give a lane one position's turn. `after` has an end's worth by the standings it leaves."""
    worths = lanes.worths[board.longest - board.need[mover] :, lane]
    fill_worths(board, after, mover, other, max(board.least[mover], 1), worths)
    set_limits(lanes, lane, board, mover)


@helper
def set_limits(lanes: Lanes, lane: int, board: Scoreboard, mover: int) -> None:
    """Finish setting up a lane whose worths are already in place."""
    lanes.begin[lane] = begin = board.longest - board.need[mover]
    lanes.lost[lane] = lanes.worths[begin, lane]  # A turn's first worth is that of losing it.
    lanes.may_pass[lane] = 0.0 if board.exact[mover] else 1.0
    # Forbid the banks that are too small.
    for row in range(begin + 1, begin + board.least[mover]):
        lanes.worths[row, lane] = -math.inf


@helper
def turn_gain(layout: Layout, lanes: Lanes, lane: int) -> float:
    """Return the gain of a lane's whole turn, once it has been swept."""
    return float(lanes.gains[lanes.begin[lane], layout.dice - 1, lane])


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
    """Fill `lanes.gains` from the goal down, far enough for the lanes in `range(first, end)`."""
    lowest_row = layout.goal
    for lane in range(first, end):
        lowest_row = min(lowest_row, lanes.begin[lane])
    gains = lanes.gains
    goal_gain = subtract(load(lanes.worths, layout.goal * LANES), load(lanes.lost, 0))
    past_goal_gain = multiply(goal_gain, load(lanes.may_pass, 0))  # It is 0 past an exact goal.
    for offset in layout.past_goal:
        store(gains[layout.goal :], offset, past_goal_gain)
    # A keep that lands on the goal and may be banked gets the goal's gain, even if that is exact.
    for cell in range(layout.dice, 2 * layout.dice):
        store(gains[layout.goal], cell * LANES, goal_gain)

    for row_number in range(layout.goal - 1, lowest_row - 1, -1):
        row = gains[row_number:]  # A keep's offset reaches into the rows that follow.
        # Fill the cells for rolling on, and then those for the better of that and banking.
        for address in layout.code.addresses:
            run_row(address, row)
        if not len(layout.code.addresses):
            _loop_over_row(layout, row)
        bank_gain = subtract(load(lanes.worths, row_number * LANES), load(lanes.lost, 0))
        for cell in range(layout.dice):
            roll_gain = load(row, cell * LANES)
            best = maximum(roll_gain, bank_gain) if layout.may_bank[cell + 1] else roll_gain
            store(row, (layout.dice + cell) * LANES, best)


@helper
def follow(
    model: Model, layout: Layout, lanes: Lanes, lane: int, reach: Floats, banked: Floats
) -> None:
    """Walk the best turn of a swept lane forwards, and set `banked` to its outcomes.

    `banked[k]` is the chance to bank k steps, and `banked[0]` the chance to bank at all. `reach` is
    scratch space for each roll's chance, by steps and dice. It must hold zeros, and is left so.
    """
    need = len(banked) - 1
    # In `gains`, this lane's cell c with k steps in hand is at `k * row_width + c * LANES + lane`.
    gains = lanes.gains[lanes.begin[lane] :].flat
    row_width = 2 * layout.dice * LANES
    may_pass = lanes.may_pass[lane] > 0.0
    for steps in range(need + 1):
        banked[steps] = 0.0
    reach[0, model.dice] = 1.0
    for in_hand in range(need):
        row_start = in_hand * row_width + lane
        for dice in range(1, model.dice + 1):
            roll_chance = reach[in_hand, dice]
            reach[in_hand, dice] = 0.0
            if roll_chance == 0.0:
                continue
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                # Find the keep whose cell is highest.
                keep = int(np.int64(model.first_keep[roll]))
                best_gain = gains[row_start + layout.offsets[keep]]
                for candidate in range(keep + 1, model.first_keep[roll + 1]):
                    if gains[row_start + layout.offsets[candidate]] > best_gain:
                        keep = candidate
                        best_gain = gains[row_start + layout.offsets[candidate]]
                points = in_hand + model.points[keep]
                dice_left = model.dice_left[keep]
                chance = roll_chance * model.chance[roll]
                if points >= need:
                    if may_pass or (points == need and model.may_finish[keep]):
                        banked[need] += chance
                elif best_gain > gains[points * row_width + (dice_left - 1) * LANES + lane]:
                    banked[points] += chance  # It beats the cell for rolling on, so it is a bank.
                else:
                    reach[points, dice_left] += chance
    for steps in range(1, need + 1):
        banked[0] += banked[steps]
