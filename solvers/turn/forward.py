"""Following a policy's turns forwards, to find their outcomes: the chance of each way to end."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, Counts, Floats, Policy, Progress, Scoreboard, silent
from solvers.native import threads
from solvers.native.jit import helper, inlined, kernel, kernel_with
from solvers.policy.table import keep_of, plan_of

_ENTRIES_PER_CALL = 20_000_000  # Ctrl-C waits for a kernel, so each call must be short.


class Outcomes(NamedTuple):
    """For each of a policy's plans, the chance that the turn banks k steps; the last k is the goal.

    The place of k = 0 holds the sum of the rest, the chance that the turn *counts*, or banks at
    all. The chance of a lost turn is not stored, since it would round to 1 for a player who almost
    never banks.
    """

    plan_at: Counts  # as in the policy
    chances: Floats  # laid out as its plans are

    @property
    def ignore_opponent(self) -> bool:
        return bool(self.plan_at.shape[1] == 1)


def slices(count: int, cost: int) -> Iterator[tuple[int, int]]:
    """Cut `count` items, each of about `cost` entries, into the ranges of short kernel calls."""
    length = max(1, _ENTRIES_PER_CALL // cost)
    return ((first, min(first + length, count)) for first in range(0, count, length))


@helper
def plan_start(outcomes: Outcomes, mover: int, other: int) -> int:
    """Return the index in `outcomes.chances` at which a position's turn begins."""
    return int(np.int64(outcomes.plan_at[mover, other if outcomes.plan_at.shape[1] > 1 else 0]))


@inlined
def outcomes_at(board: Scoreboard, outcomes: Outcomes, mover: int, other: int) -> Floats:
    start = plan_start(outcomes, mover, other)
    return outcomes.chances[start : start + board.need[mover] + 1]


@helper
def walk(policy: Policy, plan: Counts, reach: Floats, banked: Floats) -> int:
    """Add one turn's chances to `banked`, whose last place takes all that is higher.

    `reach` (N, D + 1) comes as zeros, and is left with the chance of each roll, by turn's points.
    Returns how many of its rows were used.
    """
    model = policy.model
    reach[0, model.dice], turn, furthest = 1.0, 0, 0
    while turn <= furthest:
        row = policy.rows[plan[turn]]
        for dice in range(1, model.dice + 1):
            if reach[turn, dice] == 0.0:
                continue
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                if row[roll] != NO_MOVE:
                    keep, bank = keep_of(model, roll, row[roll])
                    chance = reach[turn, dice] * model.chance[roll]
                    points = turn + model.points[keep]
                    if bank:
                        banked[min(points, len(banked) - 1)] += chance
                    else:
                        reach[points, model.dice_left[keep]] += chance
                        furthest = max(furthest, points)
        turn += 1
    return turn


@helper
def clear(table: Floats, rows: int) -> None:
    """Set the first `rows` rows of the table to zero."""
    flat = table.flat
    for place in range(rows * table.shape[1]):
        flat[place] = 0.0


@kernel
def one_turn(policy: Policy, mover: int, other: int, reach: Floats, banked: Floats) -> None:
    walk(policy, plan_of(policy, mover, other), reach, banked)


@kernel_with(reorder=True)
def _fill_outcomes(policy: Policy, reach: Floats, chances: Floats, first: int, last: int) -> None:
    for number in range(first, last):
        start, end = policy.starts[number], policy.starts[number + 1]
        banked = chances[start:end]
        # The walk fills `banked`, and returns how many rows of `reach` must be cleared.
        clear(reach, walk(policy, policy.plans[start:end], reach, banked))
        bank_chance = 0.0
        for chance in banked[1:]:
            bank_chance += chance
        banked[0] = min(bank_chance, 1.0)


def outcomes_of(policy: Policy, progress: Progress = silent, workers: int = 1) -> Outcomes:
    """Return the outcomes of every plan of the policy."""
    chances, longest = np.zeros(len(policy.plans)), policy.board.longest

    def make_worker() -> threads.Call:
        reach = np.zeros((longest, policy.model.dice + 1))
        return functools.partial(_fill_outcomes, policy, reach, chances)

    # `starts` has one entry more than there are plans. A plan's cost is only a rough guess.
    ranges = slices(len(policy.starts) - 1, longest * len(policy.model.chance) // 2 + 1)
    threads.run(threads.Schedule.independent(ranges), make_worker, workers, progress)
    return Outcomes(policy.plan_at, chances)
