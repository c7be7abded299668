"""Turns whose moves are fixed: `expected` values one, and `pass_on` plays one forwards.

A fixed turn is the chance of each of its ends, so its value is a dot product with their worths.
Most of those worths lie side by side in the table, and are read in place. This is
`scoreboard.after_bank` again, tuned for passes that spend a few nanoseconds on each position.
"""

from typing import NamedTuple

import numpy as np

from solvers.model import Floats, Scoreboard
from solvers.native.jit import helper
from solvers.native.vectors import add_multiple, add_products, prefetch, splat, total


class Side(NamedTuple):
    """The `Scoreboard`'s entries for one standing. Banks are counted in steps."""

    standing: int
    score: int
    overtakes_from: int  # the lowest score that a bank of this player's can overtake
    first: int  # the least bank
    end: int  # the banks from here up to the goal land on the barrel
    need: int
    column: int  # a bank short of `end` leads to this standing plus its steps
    truck: int  # the bank that lands on the truck and leads to `base` instead, or 0
    base: int
    at_barrel: int
    at_goal: int
    lost: int
    overtaken: int
    pushed: int  # the standing after the other player lands on this score


@helper
def _index(number: int) -> int:
    """Tell the compiler that a number is not negative, which spares a check wherever it indexes."""
    return int(np.int64(np.uint32(number)))


@helper
def side_of(board: Scoreboard, standing: int) -> Side:
    at = _index(standing)
    score, need, base = _index(board.score[at]), _index(board.need[at]), _index(board.base[at])
    first = max(_index(board.least[at]), 1)
    end = max(min(need, len(board.landing) - score), first)
    truck = board.redirected_totals[0] - score if len(board.redirected_totals) else 0
    return Side(
        at,
        score,
        score if board.from_level else score + 1,
        first,
        end,
        need,
        base + score,
        _index(truck if first <= truck < end else 0),
        base,
        _index(board.at_barrel[at]),
        _index(board.at_goal[at]),
        _index(board.lost[at]),
        _index(board.overtaken[at]),
        _index(board.joined[at]),
    )


@helper
def _passing(mover: Side, other: Side) -> tuple[int, int]:
    """Return the least bank that overtakes, and the standing to which the other is knocked.

    If no ordinary bank can overtake, return `mover.end`, and the other's standing after the mover
    has reached the barrel.
    """
    if other.score < mover.overtakes_from or other.overtaken == other.standing:
        return mover.end, other.pushed
    return min(max(other.score - mover.score + 1, mover.first), mover.end), other.overtaken


@helper
def _sum(chances: Floats, first: int, end: int) -> float:
    found = 0.0
    for chance in chances[first:end]:
        found += chance
    return found


@helper
def fetch_worths(after: Floats, mover: Side, other: int) -> None:
    """Start to load the worths of a turn that will soon be valued."""
    start = other * after.shape[1] + mover.column
    prefetch(after, start, start + mover.end)


@helper
def expected(chances: Floats, plan: int, after: Floats, mover: Side, other: Side) -> float:
    """Return the sum of chance times worth over a turn's banks, whose `chances` begin at `plan`."""
    (passing, knocked), width = _passing(mover, other), after.shape[1]
    # The nearest banks come last, because a pass has only just written their worths.
    sums, not_overtaking = splat(0.0), other.standing * width + mover.column
    if passing < mover.end:
        overtaking = knocked * width + mover.column
        sums = add_products(sums, chances, plan, after, overtaking, passing, mover.end)
    sums = add_products(sums, chances, plan, after, not_overtaking, mover.first, passing)
    worth = chances[plan + mover.need] * after[knocked, mover.at_goal]
    if mover.truck:  # The sums above counted the truck as an ordinary bank, so correct that.
        counted = after[
            other.standing if mover.truck < passing else knocked, mover.column + mover.truck
        ]
        worth += chances[plan + mover.truck] * (after[other.standing, mover.base] - counted)
    if mover.end < mover.need:
        worth += (
            _sum(chances, plan + mover.end, plan + mover.need) * after[knocked, mover.at_barrel]
        )
    return float(worth + total(sums))


@helper
def pass_on(
    chances: Floats, plan: int, weight: float, onward: Floats, mover: Side, other: Side
) -> None:
    """Add `weight` times the chance of each of a turn's ends to the place where that end leads.

    `onward` is indexed like `after`. If it has a single row, the other player is not followed.
    """
    (passing, knocked), is_alone = _passing(mover, other), len(onward) == 1
    row, knocked_row = onward[0 if is_alone else other.standing], onward[0 if is_alone else knocked]
    add_multiple(weight, chances, plan, row, mover.column, mover.first, passing)
    if passing < mover.end:
        add_multiple(weight, chances, plan, knocked_row, mover.column, passing, mover.end)
    if mover.truck:  # A bank that lands on the truck leads to `base` instead.
        row[mover.column + mover.truck] = knocked_row[mover.column + mover.truck] = 0.0
        row[mover.base] += weight * chances[plan + mover.truck]
    if mover.end < mover.need:
        on_barrel = _sum(chances, plan + mover.end, plan + mover.need)
        knocked_row[mover.at_barrel] += weight * on_barrel
    # A win, which is the last column, knocks nobody back. Any other goal is the barrel.
    goal_row = row if mover.at_goal == len(row) - 1 else knocked_row
    goal_row[mover.at_goal] += weight * chances[plan + mover.need]
    # A plan's first entry is the chance that the turn banks, so the rest is a lost turn.
    row[mover.lost] += weight * (1.0 - chances[plan])
