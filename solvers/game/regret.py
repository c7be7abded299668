"""Where a policy loses its chances against best play.

Each of its moves gives up something against the best one. Weighted by how often the move comes up
in games against a best-playing opponent, these losses sum to a half minus the policy's chance.

Each standing of the mover is valued against `LANES` opponents at a time, one in each lane. The
policy's *plan* is its moves for one turn. Every move that a plan can make is compared with the best
move, at once in all the lanes that share the plan. A *tally* sums the losses for each *kind* of
mistake. A kind is the steps in hand, the class of the roll, the move played and the better move.
A move's *gain* is its value over that of a lost turn, so a mistake costs the gap between two gains.
"""

import functools
import math
from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, Counts, Floats, Ints, Policy, Progress, silent
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, load, maximum, multiply, splat, store, subtract, total
from solvers.policy.choice import Turns, choose, gains_of, pairs_of, turns_for, value_turns
from solvers.policy.table import encode, keep_of, plan_of, plan_start
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation
from solvers.turn.forward import clear, walk

_MAX_TALLY_FLOATS = 12_000_000  # Each thread has a tally, and together they must fit in this.
# A tally's entry holds how often a mistake is made, its total loss, and its greatest loss at one
# position, with that position's standings.
_FIELDS = 5
_TIMES, _LOSS, _WORST, _WORST_MOVER, _WORST_OTHER = range(_FIELDS)


class Mistake(NamedTuple):
    """One wrong move, summed over all positions. It loses most at `mover` against `other`."""

    in_hand: int  # before the roll
    roll: int  # its class in the valuation's model
    played: int  # a move's code, as in a `Policy`
    better: int
    times: float  # how often it is made in a game
    loss: float  # the chance to win that it loses in a game
    mover: int
    other: int


class Regret(NamedTuple):
    mistakes: list[Mistake]  # the greatest loss first
    times: Floats  # by the mover's standing, how many mistakes are made in a game
    loss: Floats  # by the mover's standing, the chance to win that they lose


class _Scratch(NamedTuple):
    """A thread's working space, and its sums."""

    turns: Turns  # the swept turns, one in each lane
    reach: Floats  # (N, D + 1) the chance that a turn comes to a roll, by steps in hand and dice
    shares: Floats  # by class and move, the chance that one roll leads to it
    moves: Ints  # a row of (steps in hand, class, move) for each move that a plan can make
    chances: Floats  # the chance that one turn makes each of those moves
    weights: Floats  # (LANES,) the visits to each lane's position, or 0 to leave the lane out
    costs: Floats  # (LANES,) what one move costs in each lane
    tally: Floats  # [in hand, class, move played, better move, one of the `_FIELDS`]


def regret(
    policy: Policy,
    merged: Ints,
    best: Valuation,
    visits: Floats,
    progress: Progress = silent,
    workers: int = 1,
) -> Regret:
    """Sum up the mistakes of a policy that begins `visits[mover, other]` turns at each position.

    `best` values moves as under best play. The policy may tell apart rolls that are one class to
    `best`, so `merged` maps each of the policy's classes to that of `best`.
    """
    model, board = best.model, best.board
    size = len(board.score)
    most_keeps = int(np.diff(model.first_keep).max())
    code_count = encode(most_keeps, bank=False)  # Every move's code is below this.
    most_moves = board.longest * len(policy.model.chance)
    totals = np.zeros((2, size))  # by `_TIMES` or `_LOSS`, and the mover's standing
    shape = board.longest, len(model.chance), code_count, code_count, _FIELDS
    workers = max(min(workers, _MAX_TALLY_FLOATS // math.prod(shape)), 1)
    scratches = [
        _Scratch(
            turns=turns_for(best, model),
            reach=np.zeros((board.longest, model.dice + 1)),
            shares=np.zeros((len(model.chance), code_count)),
            moves=np.zeros((most_moves, 3), np.int64),
            chances=np.zeros(most_moves),
            weights=np.zeros(LANES),
            costs=np.zeros(LANES),
            tally=np.zeros(shape),  # Few entries are written, so it takes little real memory.
        )
        for _ in range(workers)
    ]

    def tally_mover(mover: int) -> None:
        others = np.flatnonzero(visits[mover, :size] > 0.0)
        # If the plan depends on the opponent, sort by plan, so that its moves are listed only once.
        if policy.plan_at.shape[1] > 1:
            others = others[np.argsort(policy.plan_at[mover, others], kind="stable")]
        scratch = scratches[mover % workers]
        _tally(policy, merged, best, visits, scratch, pairs_of([mover], others), totals)

    # Movers that share a scratch space run in a fixed order, so its sums never depend on timing.
    waits_for = [[mover - workers] if mover >= workers else [] for mover in range(size)]
    tasks = threads.Schedule([(mover,) for mover in range(size)], waits_for, board.need.tolist())
    threads.run(tasks, lambda: tally_mover, workers, progress)

    # Join the threads' tallies, for each kind of mistake that any of them has seen.
    mistakes = []
    was_made = functools.reduce(
        np.logical_or, (scratch.tally[..., _WORST] > 0.0 for scratch in scratches)
    )
    for kind in np.argwhere(was_made).tolist():
        entries = np.array([scratch.tally[tuple(kind)] for scratch in scratches])
        times, loss = entries[:, [_TIMES, _LOSS]].sum(axis=0).tolist()
        mover, other = entries[entries[:, _WORST].argmax(), [_WORST_MOVER, _WORST_OTHER]]
        mistakes.append(Mistake._make([*kind, times, loss, int(mover), int(other)]))
    mistakes.sort(key=lambda mistake: -mistake.loss)
    return Regret(mistakes, totals[_TIMES], totals[_LOSS])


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
    """Add the mistakes at these positions, which are rows of (mover, other) with one mover.

    Neighbouring lanes with the same plan are given their weights, and then tallied together.
    """
    listed_plan = -1  # This is the start of the plan whose moves are in `scratch.moves`.
    move_count = 0
    for first in range(0, len(positions), LANES):
        used_lanes = value_turns(best, scratch.turns, positions, first)
        in_lanes = positions[first : first + used_lanes]
        for lane in range(len(in_lanes)):
            mover = in_lanes[lane, 0]
            other = in_lanes[lane, 1]
            scratch.weights[lane] = visits[mover, other]
            plan = plan_start(policy, mover, other)
            is_last_lane = lane + 1 == len(in_lanes)
            if not is_last_lane and plan_start(policy, mover, in_lanes[lane + 1, 1]) == plan:
                continue
            if plan != listed_plan:
                move_count = _list_moves(policy, merged, plan_of(policy, mover, other), scratch)
                listed_plan = plan
            _tally_lanes(best, scratch, move_count, in_lanes, totals)


@helper
def _list_moves(policy: Policy, merged: Ints, plan: Counts, scratch: _Scratch) -> int:
    """List the moves that a plan can make, with their chances, and return how many they are."""
    model = policy.model
    reach = scratch.reach
    shares = scratch.shares
    count = 0
    # `walk` fills `reach`. It also adds its banks to an array of any length; those go unread here.
    rows_used = walk(policy, plan, reach, scratch.costs)
    for in_hand in range(rows_used):
        row = policy.rows[plan[in_hand]]
        for dice in range(1, model.dice + 1):
            if reach[in_hand, dice] == 0.0:
                continue
            # The first loop sums the chances of the policy's classes that merge into one and get
            # the same move. The second lists each sum and zeroes it, so that it is listed once.
            for policy_roll in range(model.first_class[dice], model.first_class[dice + 1]):
                shares[merged[policy_roll], row[policy_roll]] += model.chance[policy_roll]
            for policy_roll in range(model.first_class[dice], model.first_class[dice + 1]):
                roll = merged[policy_roll]
                played = row[policy_roll]
                move = scratch.moves[count]
                share = shares[roll, played]
                shares[roll, played] = 0.0
                if share > 0.0 and played != NO_MOVE:
                    move[0] = in_hand
                    move[1] = roll
                    move[2] = played
                    scratch.chances[count] = reach[in_hand, dice] * share
                    count += 1
    clear(reach, rows_used)
    return count


@helper
def _gains(best: Valuation, turns: Turns, in_hand: int, roll: int, move: int) -> object:
    """Return the gain of one move in each lane."""
    keep, bank = keep_of(best.model, roll, move)
    points = in_hand + best.model.points[keep]
    return gains_of(best, turns, points, best.model.dice_left[keep], bank)


@helper
def _tally_lanes(
    best: Valuation, scratch: _Scratch, count: int, positions: Ints, totals: Floats
) -> None:
    """Tally the mistakes among the `count` listed moves, in the lanes that have a weight.

    The weights are then cleared, so that those lanes are not tallied again with the next plan.
    """
    turns = scratch.turns
    layout = turns.layout
    weights = load(scratch.weights, 0)
    limits = limits_at(best.board, positions[0, 0])  # All the lanes have the same mover.
    for number in range(count):
        move = scratch.moves[number]
        in_hand = move[0]
        roll = move[1]
        played = move[2]
        # First test quickly whether any lane has a better move. In the sweep's gains (see
        # `turn.lanes`), the best move with a keep lies at that keep's offset from the current row.
        current_row = turns.lanes.gains[turns.lanes.begin[0] + in_hand :]
        played_gains = _gains(best, turns, in_hand, roll, played)
        best_gains = played_gains
        for keep in range(layout.first_keep[roll], layout.first_keep[roll + 1]):
            best_gains = maximum(best_gains, load(current_row, layout.offsets[keep]))
        if total(multiply(weights, subtract(best_gains, played_gains))) == 0.0:
            continue  # Nearly all moves are right in every lane.
        choose(best.model, limits, best, turns, in_hand, roll)  # This fills `turns.moves`.
        for lane in range(len(positions)):
            times = scratch.weights[lane] * scratch.chances[number]
            better = int(turns.moves[roll, lane])
            if times == 0.0 or better == played:
                continue
            better_gains = _gains(best, turns, in_hand, roll, better)
            store(scratch.costs, 0, subtract(better_gains, played_gains))
            loss = times * scratch.costs[lane]
            if loss > 0.0:
                mover = positions[lane, 0]
                other = positions[lane, 1]
                entry = scratch.tally[in_hand, roll, played, better]
                entry[_TIMES] += times
                entry[_LOSS] += loss
                totals[_TIMES, mover] += times
                totals[_LOSS, mover] += loss
                if loss > entry[_WORST]:
                    entry[_WORST] = loss
                    entry[_WORST_MOVER] = mover
                    entry[_WORST_OTHER] = other
    store(scratch.weights, 0, splat(0.0))
