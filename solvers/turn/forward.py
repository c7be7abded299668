"""Following a policy's turns forwards, to find their outcomes: the chance of each way to end.

A turn's outcomes are an array, `banked`. Entry k is the chance to bank k steps, the last entry is
for the goal, and entry 0 is the chance to bank at all. `Outcomes.chances` holds such an array for
each plan, at the offset that the plan has in `Policy.plans`.
"""

import functools
from collections.abc import Iterator

import numpy as np

from solvers.model import NO_MOVE, Counts, Floats, Outcomes, Policy, Progress, Scoreboard, silent
from solvers.native import threads
from solvers.native.jit import helper, inlined, kernel, kernel_with
from solvers.policy.table import keep_of, plan_of, plan_start

_ENTRIES_PER_CALL = 20_000_000  # Ctrl-C waits for a kernel, so each call must be short.


def slices(count: int, cost: int) -> Iterator[tuple[int, int]]:
    """Cut `range(count)` into pairs (first, end) that each make a short kernel call.

    `cost` is about how many array entries the kernel visits for one item.
    """
    length = max(1, _ENTRIES_PER_CALL // cost)
    return ((first, min(first + length, count)) for first in range(0, count, length))


@inlined
def outcomes_at(board: Scoreboard, outcomes: Outcomes, mover: int, other: int) -> Floats:
    start = plan_start(outcomes, mover, other)
    return outcomes.chances[start : start + board.need[mover] + 1]


@helper
def walk(policy: Policy, plan: Counts, reach: Floats, banked: Floats) -> int:
    """Add the chance of each of a plan's banks to `banked`, leaving out entry 0.

    With k steps in hand, `plan[k]` picks the row of `policy.rows` that has a move for each class of
    roll. `reach` must hold zeros. `reach[k, d]` is set to the chance that the turn comes to roll
    d dice with k steps in hand. Return how many rows of `reach` were used.
    """
    model = policy.model
    reach[0, model.dice] = 1.0
    in_hand = 0
    most_in_hand = 0
    while in_hand <= most_in_hand:
        moves = policy.rows[plan[in_hand]]
        for dice in range(1, model.dice + 1):
            if reach[in_hand, dice] == 0.0:
                continue
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                if moves[roll] != NO_MOVE:
                    keep, bank = keep_of(model, roll, moves[roll])
                    chance = reach[in_hand, dice] * model.chance[roll]
                    points = in_hand + model.points[keep]
                    if bank:
                        banked[min(points, len(banked) - 1)] += chance
                    else:
                        reach[points, model.dice_left[keep]] += chance
                        most_in_hand = max(most_in_hand, points)
        in_hand += 1
    return in_hand


@helper
def clear(reach: Floats, rows: int) -> None:
    """Set the first `rows` rows of `reach` to zero."""
    flat = reach.flat
    for place in range(rows * reach.shape[1]):
        flat[place] = 0.0


@kernel
def one_turn(policy: Policy, mover: int, other: int, reach: Floats, banked: Floats) -> None:
    """Make a `walk` through the turn of one position, for callers in Python."""
    walk(policy, plan_of(policy, mover, other), reach, banked)


@kernel_with(reorder=True)  # The compiler may reorder the sum below, to vectorise it.
def _fill_outcomes(policy: Policy, reach: Floats, chances: Floats, first: int, end: int) -> None:
    """Fill in the `chances` of the plans whose numbers are in `range(first, end)`."""
    for number in range(first, end):
        start = policy.starts[number]
        stop = policy.starts[number + 1]
        banked = chances[start:stop]
        rows_used = walk(policy, policy.plans[start:stop], reach, banked)
        clear(reach, rows_used)
        bank_chance = 0.0
        for chance in banked[1:]:
            bank_chance += chance
        banked[0] = min(bank_chance, 1.0)


def outcomes_of(policy: Policy, progress: Progress = silent, workers: int = 1) -> Outcomes:
    """Return the outcomes of every plan of the policy."""
    chances = np.zeros(len(policy.plans))
    longest = policy.board.longest

    def make_worker() -> threads.Call:
        reach = np.zeros((longest, policy.model.dice + 1))
        return functools.partial(_fill_outcomes, policy, reach, chances)

    plan_count = len(policy.starts) - 1
    rough_cost = longest * len(policy.model.chance) // 2 + 1
    ranges = slices(plan_count, rough_cost)
    threads.run(threads.Schedule.independent(ranges), make_worker, workers, progress)
    return Outcomes(policy.plan_at, chances)
