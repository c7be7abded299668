"""Packing the policies of all seats into the flat arrays that the simulator reads.

The simulator finds a move, and its *effect* on the game, by this chain of look-ups:

    plan = plan_at[mover_at[seat, mover] + leader_at[seat, leader]]
    row = row_at[plan + in_hand]
    move = moves[row + roll_class]
    effect = effects[move, roll_class]

`mover` and `leader` are standings; the *leader* is the opponent with the highest score. `class_of`
gives the class of an *ordered roll*, which is one of the 6**d ways in which d dice can fall.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import ANY_MOVE, Bytes, Counts, Ints, Model, Policy, Scoreboard
from solvers.policy.table import encode

Words = NDArray[np.uint64]

# `rolls[dice - 1][ordered roll]` is that roll's class in one policy. A bust counts as one more
# class, after the last.
Rolls = Sequence[Sequence[int]]

# An effect is a 64-bit word with the move's points lowest. Its other fields start at these bits:
#   ROLLS_AT  where the next roll's entries start in `class_of`
#   WAYS_AT   how many ordered rolls the next roll has
#   ENDS_AT   one bit, set if the turn ends
#   LOST_AT   one bit, set if the turn is lost
ROLLS_AT, WAYS_AT, ENDS_AT, LOST_AT = 20, 40, 60, 61
FIELD = (1 << 20) - 1  # This masks one of the three wide fields.

# Standings with equal plans normally share one copy. If no policy looks at the opponent, each gets
# its own, so that the simulator can compute where a plan starts and skip the first look-up. That is
# done only if `row_at` would have at most this many entries.
_MOST_UNSHARED = 1 << 22


class Matchup(NamedTuple):
    """The policies of all seats. Each array holds the seats' parts one after another.

    `ANY_MOVE` in a policy is an *open* move, which the simulator chooses during the game.
    """

    model: Model  # for choosing open moves; the policies that have any must use its classes
    board: Scoreboard
    has_open_moves: bool  # whether any policy has `ANY_MOVE`
    reads_leader: bool  # whether any policy depends on the opponent
    # The seats' classes are numbered in one sequence, in which each seat's begin at `first_class`.
    class_of: NDArray[np.uint16]  # by seat, number of dice and ordered roll
    mover_at: Counts  # by seat and standing
    leader_at: Counts  # by seat and standing
    plan_at: Counts  # where a plan starts in `row_at`; empty if every standing has its own
    row_at: Counts  # where a row starts in `moves`, less its seat's `first_class`
    moves: Bytes  # the rows of all the policies
    effects: Words  # by move and then class, which keeps the common moves' effects together
    first_roll: Words  # by seat, the `ROLLS_AT` and `WAYS_AT` fields for a turn's first roll
    first_class: Counts  # by seat


def lay_out(model: Model, policies: Sequence[Policy], rolls: Sequence[Rolls]) -> Matchup:
    """Join the seats' policies, given in the order of play. Each has its own entry of `rolls`."""
    seats = len(policies)
    board = policies[0].board
    # `class_of` has a part for each seat and number of dice, with an entry for each ordered roll.
    ways = np.array([len(classes) for classes in rolls[0]] * seats)
    # `next_roll[seat][dice - 1]` holds that part's start and length, as the fields of an effect.
    next_roll = ((_starts(ways) << ROLLS_AT) | (ways << WAYS_AT)).reshape(seats, -1).tolist()
    first_roll = [by_dice[-1] for by_dice in next_roll]  # A turn begins with all the dice.
    effects = [
        _effects(policy.model, next_roll[seat], first_roll[(seat + 1) % seats])
        for seat, policy in enumerate(policies)
    ]
    first_class = _starts([len(by_class) for by_class in effects])
    class_of = [np.concatenate(own) + first for own, first in zip(rolls, first_class, strict=True)]

    reads_leader = any(policy.plan_at.shape[1] > 1 for policy in policies)
    shares_plans = reads_leader or seats * len(board.score) * board.longest > _MOST_UNSHARED
    plans = [policy.plans if shares_plans else _unshared(policy) for policy in policies]
    first_plan = _starts([len(own) for own in plans])
    first_move = _starts([policy.rows.size for policy in policies])
    row_at = np.empty(sum(map(len, plans)), np.uint32)
    plan_at = [np.zeros(0, np.uint32)]  # `np.concatenate` needs a part even if no seat adds one.
    mover_at, leader_at = np.zeros((2, seats, len(board.score)), np.uint32)
    for seat, policy in enumerate(policies):
        # Fill the seat's part of `row_at` in place, turning row numbers into indices of `moves`.
        row_starts = row_at[first_plan[seat] :][: len(plans[seat])]
        np.multiply(plans[seat], policy.rows.shape[1], out=row_starts)
        # The simulator will add a `class_of`, which includes `first_class`, so that is taken off.
        row_starts += np.uint32(first_move[seat] - first_class[seat])
        if shares_plans:
            # Drop the repeated rows (movers) and columns (leaders) of the policy's `plan_at`, so
            # that more of it fits in the processor's cache. The result is by leader, then mover.
            distinct_movers, mover_numbers = _distinct_rows(policy.plan_at)
            distinct, leader_numbers = _distinct_rows(distinct_movers.T)
            seat_start = sum(map(len, plan_at))
            mover_at[seat] = seat_start + mover_numbers
            leader_at[seat] = len(distinct_movers) * leader_numbers
            plan_at.append(distinct.ravel() + np.uint32(first_plan[seat]))
    return Matchup(
        model,
        board,
        # A policy that has open moves keeps them in its last row.
        has_open_moves=any(policy.rows[-1, 0] == ANY_MOVE for policy in policies),
        reads_leader=reads_leader,
        class_of=np.concatenate(class_of).astype(np.uint16),
        mover_at=mover_at,
        leader_at=leader_at,
        plan_at=np.concatenate(plan_at),
        row_at=row_at,
        moves=np.concatenate([policy.rows.ravel() for policy in policies]),
        effects=np.concatenate(effects).T.copy(),
        first_roll=np.array(first_roll, np.uint64),
        first_class=first_class.astype(np.uint32),
    )


def _starts(lengths: Sequence[int] | Ints) -> Ints:
    """Return where each part starts, when parts of these lengths are joined in one array."""
    return np.cumsum([0, *lengths[:-1]], dtype=np.int64)


def _distinct_rows(array: Counts) -> tuple[Counts, Ints]:
    """Return the distinct rows of an array, and the index of each original row among them."""
    array = np.ascontiguousarray(array)
    seen = dict[bytes, int]()
    places = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in array])
    _, first_of_each = np.unique(places, return_index=True)
    return array[first_of_each], places


def _effects(model: Model, next_roll: list[int], next_turn: int) -> Words:
    """Return one seat's effects, by class and move. The last class is a bust.

    `next_roll[dice - 1]` has the fields that describe a roll by this seat, and `next_turn` has
    those of the next seat's first roll. A move that names no keep of its class loses the turn.
    """
    ends_turn = next_turn | (1 << ENDS_AT)
    loses_turn = ends_turn | (1 << LOST_AT)
    effects = np.full((len(model.chance) + 1, ANY_MOVE + 1), loses_turn, np.uint64)
    for roll in range(len(model.chance)):
        for place, keep in enumerate(range(model.first_keep[roll], model.first_keep[roll + 1])):
            points = int(model.points[keep])
            effects[roll, encode(place, bank=False)] = points | next_roll[model.dice_left[keep] - 1]
            effects[roll, encode(place, bank=True)] = points | ends_turn
    return effects


def _unshared(policy: Policy) -> Counts:
    """Return a separate plan for each standing, all of one length, joined in one array.

    A shorter plan is padded with whatever follows it, which is never read.
    """
    length = policy.board.longest
    padded = np.concatenate([policy.plans, np.zeros(length, np.uint32)])
    plan_starting_at = np.lib.stride_tricks.sliding_window_view(padded, length)
    return plan_starting_at[policy.plan_at].ravel()
