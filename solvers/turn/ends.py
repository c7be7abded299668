"""Turns whose moves are fixed: `mean_worth` values one, and `spread_forwards` follows its ends.

Such a turn is given by its outcomes: `chances[offset + k]` is the chance that it banks k steps, and
`chances[offset]` the chance that it banks at all.

`after[other, mover]` is the worth of an end that leaves the players on these standings. Its last
column stands for a win. An *ordinary* bank stops short of both the barrel and the goal. The worths
of ordinary banks lie side by side in two rows of `after`, and are read in place. One row is for the
banks that leave the other player alone, and the other row for those that overtake.

The rules here are those of `scoreboard.after_bank`, tuned to take a few nanoseconds a position.
"""

from typing import NamedTuple

import numpy as np

from solvers.model import Floats, Scoreboard
from solvers.native.jit import helper
from solvers.native.vectors import add_multiple, add_products, prefetch, splat, total


class Side(NamedTuple):
    """The `Scoreboard`'s entries for one player's standing. Banks are counted in steps."""

    standing: int
    score: int
    overtakes_from: int  # the lowest score that a bank of this player's can overtake
    least_bank: int
    ordinary_end: int  # one past the last ordinary bank
    need: int  # the bank that reaches the goal
    column: int  # an ordinary bank of k steps leads to the standing `column + k`
    truck_bank: int  # the bank that lands on the dump truck, or 0 if there is none
    base: int  # the standing on score 0 with the bolts and falls that a bank leaves
    at_barrel: int  # the standing after a bank in `range(ordinary_end, need)`, with `barrel_jump`
    at_goal: int  # the standing after reaching the goal
    lost: int  # the standing after a lost turn
    overtaken: int  # the standing after the other player passes this score
    pushed: int  # the standing after the other player lands on this score; only the barrel pushes


@helper
def _index(number: int) -> int:
    """Tell the compiler that a number is not negative, which spares a check wherever it indexes."""
    return int(np.int64(np.uint32(number)))


@helper
def side_of(board: Scoreboard, standing: int) -> Side:
    index = _index(standing)
    score = _index(board.score[index])
    need = _index(board.need[index])
    base = _index(board.base[index])
    least_bank = max(_index(board.least[index]), 1)
    barrel_or_target = len(board.landing)  # `landing` has an entry for each score below this one.
    ordinary_end = max(min(need, barrel_or_target - score), least_bank)
    # `redirected_totals` holds the dump truck's score, or is empty if there is no truck.
    to_truck = board.redirected_totals[0] - score if len(board.redirected_totals) else 0
    return Side(
        standing=index,
        score=score,
        overtakes_from=score if board.from_level else score + 1,
        least_bank=least_bank,
        ordinary_end=ordinary_end,
        need=need,
        column=base + score,
        truck_bank=_index(to_truck if least_bank <= to_truck < ordinary_end else 0),
        base=base,
        at_barrel=_index(board.at_barrel[index]),
        at_goal=_index(board.at_goal[index]),
        lost=_index(board.lost[index]),
        overtaken=_index(board.overtaken[index]),
        pushed=_index(board.pushed[index]),
    )


@helper
def _overtaking(mover: Side, other: Side) -> tuple[int, int]:
    """Return the least bank that overtakes, and the standing to which it knocks the other player.

    If no ordinary bank overtakes, the least is `mover.ordinary_end`. Callers also take the returned
    standing as the other's after the mover reaches the barrel. So if the other cannot be overtaken,
    it is `other.pushed`, which can differ from their standing only if they sit on the barrel.
    """
    if other.score < mover.overtakes_from or other.overtaken == other.standing:
        return mover.ordinary_end, other.pushed
    steps_to_pass = other.score - mover.score + 1
    return min(max(steps_to_pass, mover.least_bank), mover.ordinary_end), other.overtaken


@helper
def _sum(chances: Floats, first: int, end: int) -> float:
    summed = 0.0
    for chance in chances[first:end]:
        summed += chance
    return summed


@helper
def fetch_worths(after: Floats, mover: Side, other: int) -> None:
    """Start to load the worths of a turn that will soon be valued."""
    start = other * after.shape[1] + mover.column
    prefetch(after, start, start + mover.ordinary_end)


@helper
def mean_worth(chances: Floats, offset: int, after: Floats, mover: Side, other: Side) -> float:
    """Return the sum of chance times worth over a turn's banks. The lost turn is not included."""
    overtake_from, knocked_to = _overtaking(mover, other)
    width = after.shape[1]
    end = mover.ordinary_end
    # `add_products` adds `chances[offset + k] * after.flat[start + k]` for a range of banks k. The
    # smallest come last, since the pass has just written their worths and a read would wait.
    sums = splat(0.0)
    start = other.standing * width + mover.column
    if overtake_from < end:
        knocked_start = knocked_to * width + mover.column
        sums = add_products(sums, chances, offset, after, knocked_start, overtake_from, end)
    sums = add_products(sums, chances, offset, after, start, mover.least_bank, overtake_from)
    # Add the goal. If it is the barrel, the other ends on `knocked_to`. If it is a win, any row
    # will do, since a win is worth the same in all.
    worth = chances[offset + mover.need] * after[knocked_to, mover.at_goal]
    if mover.truck_bank:  # The sums above counted the truck as an ordinary bank, so correct that.
        counted_row = other.standing if mover.truck_bank < overtake_from else knocked_to
        counted = after[counted_row, mover.column + mover.truck_bank]
        worth += chances[offset + mover.truck_bank] * (after[other.standing, mover.base] - counted)
    if end < mover.need:  # With `barrel_jump`, these banks all stop on the barrel.
        barrel_chance = _sum(chances, offset + end, offset + mover.need)
        worth += barrel_chance * after[knocked_to, mover.at_barrel]
    return float(worth + total(sums))


@helper
def spread_forwards(
    chances: Floats, offset: int, weight: float, onward: Floats, mover: Side, other: Side
) -> None:
    """Add `weight` times the chance of each end to `onward`, at the standings that the end leaves.

    `onward` is indexed like `after`. For a player who plays alone, it has a single row.
    """
    overtake_from, knocked_to = _overtaking(mover, other)
    is_alone = len(onward) == 1
    row = onward[0 if is_alone else other.standing]
    knocked_row = onward[0 if is_alone else knocked_to]
    add_multiple(weight, chances, offset, row, mover.column, mover.least_bank, overtake_from)
    if overtake_from < mover.ordinary_end:
        add_multiple(
            weight, chances, offset, knocked_row, mover.column, overtake_from, mover.ordinary_end
        )
    if mover.truck_bank:  # The truck was counted as an ordinary bank, so move its chance to `base`.
        on_truck = mover.column + mover.truck_bank
        # No turn really ends on the truck's score, so clearing it erases only this miscount.
        row[on_truck] = knocked_row[on_truck] = 0.0
        row[mover.base] += weight * chances[offset + mover.truck_bank]
    if mover.ordinary_end < mover.need:
        barrel_chance = _sum(chances, offset + mover.ordinary_end, offset + mover.need)
        knocked_row[mover.at_barrel] += weight * barrel_chance
    goal_wins = mover.at_goal == len(row) - 1
    goal_row = row if goal_wins else knocked_row  # Reaching the barrel can knock the other back.
    goal_row[mover.at_goal] += weight * chances[offset + mover.need]
    lost_chance = 1.0 - chances[offset]
    row[mover.lost] += weight * lost_chance
