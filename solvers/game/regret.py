"""Where a policy loses its chances against best play.

Each of its moves gives up something against the best one. Weighted by how often the move comes up
in games against a best-playing opponent, these losses sum to a half minus the policy's chance.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, Counts, Floats, Ints, Policy, Progress, silent
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, load, maximum, multiply_add, splat, store, total
from solvers.policy.choice import Turns, choose, gains_of, pairs_of, turns_for, value_turns
from solvers.policy.table import encode, keep_of, plan_of
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation
from solvers.turn.forward import clear, walk

_MAX_TALLY_FLOATS = (
    12_000_000  # Threads get tallies of their own only while all fit in so many floats.
)
# A tally's entry holds how often a mistake is made, its total loss, and its greatest loss at one
# position, with that position's standings.
_FIELDS = 5
_TIMES, _LOSS, _WORST, _WORST_MOVER, _WORST_OTHER = range(_FIELDS)


class Mistake(NamedTuple):
    """One wrong move, summed over all positions. It loses most at `mover` against `other`."""

    turn: int  # the turn's points before the roll, in steps
    roll: int  # its class in the valuation's model
    played: int
    better: int
    times: float
    loss: float
    mover: int
    other: int


class Regret(NamedTuple):
    mistakes: list[Mistake]  # the greatest loss first
    times: Floats  # (S,) how often a mistake is made from each standing
    loss: Floats  # (S,) and what that loses


class _Scratch(NamedTuple):
    """A thread's working space, and its sums."""

    turns: Turns
    reach: Floats  # (N, D + 1)
    shares: Floats  # by class and move: its chance, at one roll
    moves: Ints  # the turn's points, the class and the move, for each move that a plan can make
    chances: Floats  # of each of those moves in one turn
    vectors: Floats  # (2, LANES) the weight of each lane, and the cost of a move there
    tally: Floats  # by the turn's points, the class, the move played and the better move


def regret(
    policy: Policy,
    merged: Ints,
    best: Valuation,
    visits: Floats,
    progress: Progress = silent,
    workers: int = 1,
) -> Regret:
    """Sum up the mistakes of a policy that begins `visits[mover, other]` turns at each position.

    The policy's classes of rolls may be finer than the valuation's. `merged` maps each of the
    policy's classes to the valuation's.
    """
    model, board = best.model, best.board
    # `moves` is the code of the first move that no class has, so every move's code is below it.
    size, moves = len(board.score), encode(int(np.diff(model.first_keep).max()), False)
    most_moves, totals = board.longest * len(policy.model.chance), np.zeros((2, size))
    shape = board.longest, len(model.chance), moves, moves, _FIELDS
    workers = max(min(workers, _MAX_TALLY_FLOATS // math.prod(shape)), 1)
    scratches = [
        _Scratch(
            turns_for(best, model),
            np.zeros((board.longest, model.dice + 1)),
            np.zeros((len(model.chance), moves)),
            np.zeros((most_moves, 3), np.int64),
            np.zeros(most_moves),
            np.zeros((2, LANES)),
            np.zeros(shape),  # Few of its pages are touched.
        )
        for _ in range(workers)
    ]

    def tally_mover(mover: int) -> None:
        others = np.flatnonzero(visits[mover, :size] > 0.0)
        if policy.plan_at.shape[1] > 1:  # Opponents who meet the same plan share its walk.
            others = others[np.argsort(policy.plan_at[mover, others], kind="stable")]
        tally = functools.partial(_tally, policy, merged, best, visits, scratches[mover % workers])
        tally(pairs_of([mover], others), totals)

    # The movers that share a scratch space take turns, so its sums never depend on timing.
    waits_for = [[mover - workers] if mover >= workers else [] for mover in range(size)]
    tasks = threads.Schedule([(mover,) for mover in range(size)], waits_for, board.need.tolist())
    threads.run(tasks, lambda: tally_mover, workers, progress)

    found = []
    made = functools.reduce(
        np.logical_or, (scratch.tally[..., _WORST] > 0.0 for scratch in scratches)
    )
    for move in np.argwhere(made).tolist():
        entries = np.array([scratch.tally[tuple(move)] for scratch in scratches])
        times, loss = entries[:, [_TIMES, _LOSS]].sum(axis=0).tolist()
        *_, mover, other = entries[entries[:, _WORST].argmax()].tolist()
        found.append(Mistake._make([*move, times, loss, int(mover), int(other)]))
    return Regret(sorted(found, key=lambda mistake: -mistake.loss), *totals)


@kernel
def _tally(
    policy: Policy,
    merged: Ints,
    best: Valuation,
    visits: Floats,
    scratch: _Scratch,
    positions: Ints,
    totals: Floats,
) -> None:
    """Add the mistakes at these positions, which all have one mover."""
    listed_plan, count = -1, 0
    for first in range(0, len(positions), LANES):
        lanes = positions[first : first + value_turns(best, scratch.turns, positions, first)]
        for lane in range(len(lanes)):
            mover, other = lanes[lane, 0], lanes[lane, 1]
            scratch.vectors[0, lane] = visits[mover, other]
            plan = _start_of(policy, mover, other)
            if lane + 1 < len(lanes) and _start_of(policy, mover, lanes[lane + 1, 1]) == plan:
                continue  # Lanes with the same plan are tallied together.
            if plan != listed_plan:
                count = _list_moves(policy, merged, plan_of(policy, mover, other), scratch)
                listed_plan = plan
            _tally_lanes(best, scratch, count, lanes, totals)


@helper
def _start_of(policy: Policy, mover: int, other: int) -> int:
    """Return where the policy's plan for this position begins."""
    return int(np.int64(policy.plan_at[mover, other if policy.plan_at.shape[1] > 1 else 0]))


@helper
def _list_moves(policy: Policy, merged: Ints, plan: Counts, scratch: _Scratch) -> int:
    """List the moves that a plan can make, with their chances, and return how many they are."""
    model, reach, shares, count = policy.model, scratch.reach, scratch.shares, 0
    # Only `reach` is needed. The walk's banks are dumped in a scratch vector, and never read.
    used = walk(policy, plan, reach, scratch.vectors[1])
    for turn in range(used):
        row = policy.rows[plan[turn]]
        for dice in range(1, model.dice + 1):
            if reach[turn, dice] == 0.0:
                continue
            for policy_roll in range(model.first_class[dice], model.first_class[dice + 1]):
                shares[merged[policy_roll], row[policy_roll]] += model.chance[policy_roll]
            for policy_roll in range(model.first_class[dice], model.first_class[dice + 1]):
                roll, played, move = merged[policy_roll], row[policy_roll], scratch.moves[count]
                share, shares[roll, played] = shares[roll, played], 0.0
                if share > 0.0 and played != NO_MOVE:
                    move[0], move[1], move[2] = turn, roll, played
                    scratch.chances[count] = reach[turn, dice] * share
                    count += 1
    clear(reach, used)
    return count


@helper
def _gains(best: Valuation, turns: Turns, turn: int, roll: int, move: int) -> object:
    """Return the gain of one move in each lane."""
    keep, bank = keep_of(best.model, roll, move)
    return gains_of(best, turns, turn + best.model.points[keep], best.model.dice_left[keep], bank)


@helper
def _tally_lanes(
    best: Valuation, scratch: _Scratch, count: int, positions: Ints, totals: Floats
) -> None:
    """Add the listed moves' mistakes in the lanes that have a weight, and clear those weights."""
    turns, weights, minus = scratch.turns, load(scratch.vectors, 0), splat(-1.0)
    layout, limits = turns.layout, limits_at(best.board, positions[0, 0])
    for number in range(count):
        turn, roll, played = (
            scratch.moves[number, 0],
            scratch.moves[number, 1],
            scratch.moves[number, 2],
        )
        row = turns.lanes.table[turns.lanes.begin[0] + turn :]
        most = gains = _gains(best, turns, turn, roll, played)
        for keep in range(layout.first_keep[roll], layout.first_keep[roll + 1]):
            most = maximum(most, load(row, layout.offsets[keep]))
        if total(multiply_add(weights, multiply_add(minus, gains, most), splat(0.0))) == 0.0:
            continue  # Nearly all moves are right in every lane.
        choose(best.model, limits, best, turns, turn, roll)
        for lane in range(len(positions)):
            times, better = (
                scratch.vectors[0, lane] * scratch.chances[number],
                int(turns.moves[roll, lane]),
            )
            if times == 0.0 or better == played:
                continue
            costs = multiply_add(minus, gains, _gains(best, turns, turn, roll, better))
            store(scratch.vectors, LANES, costs)
            loss, entry = (
                times * scratch.vectors[1, lane],
                scratch.tally[turn, roll, played, better],
            )
            if loss > 0.0:
                mover, other = positions[lane, 0], positions[lane, 1]
                entry[_TIMES], entry[_LOSS] = entry[_TIMES] + times, entry[_LOSS] + loss
                totals[0, mover], totals[1, mover] = (
                    totals[0, mover] + times,
                    totals[1, mover] + loss,
                )
                if loss > entry[_WORST]:
                    entry[_WORST], entry[_WORST_MOVER], entry[_WORST_OTHER] = loss, mover, other
    store(scratch.vectors, 0, splat(0.0))
