"""Two policies and their rolls, in the flat arrays that the simulator reads for both seats."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import ANY_MOVE, Bytes, Counts, Model, Policy, Scoreboard
from solvers.policy.moves import encode

Words = NDArray[np.uint64]

# For each number of dice from 1 up: the class of every ordered roll, with C for a bust.
Rolls = Sequence[Sequence[int]]

# The bits of a move's effect: its points; where the next roll's classes start, and how many
# ordered rolls it has; whether the turn ends; whether it is lost.
ROLLS_AT, WAYS_AT, ENDS_AT, LOST_AT = 20, 40, 60, 61
FIELD = (1 << 20) - 1
MOVES = ANY_MOVE + 1

_SMALL = 1 << 20  # row numbers

# The columns of `Matchup.seats`.
FIRST_PLACE, MOVER_STRIDE, OTHER_STRIDE, FIRST_CLASS, FULL_ROLL = range(5)


class Matchup(NamedTuple):
    model: Model  # with the classes that a player by lot has
    board: Scoreboard
    at_random: bool  # whether either player has `ANY_MOVE`
    class_of: NDArray[np.uint16]  # by seat, number of dice and ordered roll
    plan_at: Counts  # where a plan starts in `row_at`; empty if plans are not shared
    row_at: Counts  # where a row starts in `moves`, less its seat's first class
    moves: Bytes
    effects: Words  # by class and move
    seats: Words  # (2, 5)


def _unshared(policy: Policy) -> Counts:
    """A plan for each position, all of one length. What lies past a plan's need is never read."""
    length = policy.board.longest
    padded = np.concatenate([policy.plans, np.zeros(length, np.uint32)])
    return np.lib.stride_tricks.sliding_window_view(padded, length)[policy.plan_at].ravel()


def lay_out(model: Model, policies: Sequence[Policy], rolls: Sequence[Rolls]) -> Matchup:
    ways = [len(classes) for classes in rolls[0]]
    starts = np.cumsum([0, *ways, *ways])[:-1].reshape(2, -1)

    def next_roll(seat: int, size: int) -> int:
        return int(starts[seat, size - 1]) << ROLLS_AT | ways[size - 1] << WAYS_AT

    class_of, plan_at, effects, seats = [], [], [], []
    # Small tables are written out in full, which spares each move a look-up.
    length = policies[0].board.longest
    in_full = sum(policy.plan_at.size for policy in policies) * length <= _SMALL
    plans = [_unshared(policy) if in_full else policy.plans for policy in policies]
    row_at, stride = np.empty(sum(map(len, plans)), np.uint32), length if in_full else 1
    first_class = first_place = first_plan = first_move = 0
    for seat, policy in enumerate(policies):
        own, bust = policy.model, len(policy.model.chance)
        class_of.append(np.concatenate(rolls[seat]) + first_class)
        passes = next_roll(1 - seat, model.dice) | 1 << ENDS_AT
        effect = np.full((bust + 1, MOVES), passes | 1 << LOST_AT, np.uint64)
        for roll in range(bust):
            for place, keep in enumerate(range(own.first_keep[roll], own.first_keep[roll + 1])):
                points = int(own.points[keep])
                effect[roll, encode(place, False)] = points | next_roll(seat, own.dice_left[keep])
                effect[roll, encode(place, True)] = points | passes
        effects.append(effect.ravel())

        rows = row_at[first_plan : first_plan + len(plans[seat])]
        np.multiply(plans[seat], policy.rows.shape[1], out=rows)
        rows += first_move - first_class
        plan_at.append(policy.plan_at.ravel()[: 0 if in_full else None] + np.uint32(first_plan))
        others = policy.plan_at.shape[1]
        seats.append(
            [
                first_place,
                others * stride,
                stride if others > 1 else 0,
                first_class,
                starts[seat, -1],
            ]
        )
        first_class += bust + 1
        first_place += policy.plan_at.size * stride
        first_plan += len(plans[seat])
        first_move += policy.rows.size
    return Matchup(
        model,
        policies[0].board,
        any(policy.rows[-1, 0] == ANY_MOVE for policy in policies),
        np.concatenate(class_of).astype(np.uint16),
        np.concatenate(plan_at),
        row_at,
        np.concatenate([policy.rows.ravel() for policy in policies]),
        np.concatenate(effects),
        np.array(seats, np.uint64),
    )
