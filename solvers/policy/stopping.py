"""Building the policy of a *stop rule*, a function that decides only whether to bank.

Another policy, `keep_policy`, chooses the dice. `best_rated_keeps` makes such a policy, and
`tabulate` combines it with the rule.

The rule may be slow Python, so it is asked only where its own play can go. That is recorded in the
bits of `marks[place, in_hand, dice_left, lane]`. Movers are taken in batches, and `place` is one's
index in its batch. Each lane is one opponent. The bits are:

- `BANKS`: the turn can get here with a keep that may be banked, so the rule must be asked.
- `_STOPS`: the rule has chosen to bank here.
- `ROLLS`: the turn can roll on from here, so it needs moves.

A *row* holds a move for each class of roll. An `eager_row` takes the keeps of `keep_policy`, and
banks each one that it may, so following it sets `BANKS` wherever the rule has a choice. The
policy's own row is the eager one, with each bank that the rule declined changed to rolling on.
A `Builder` stores each distinct row once, and `row_of[place, lane, in_hand]` holds its number.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import (
    NO_MOVE,
    Bytes,
    Counts,
    Flags,
    Floats,
    Ints,
    Model,
    Policy,
    Progress,
    Scoreboard,
    StepLimits,
    silent,
)
from solvers.native.jit import helper, kernel
from solvers.policy.groups import Groups, alone
from solvers.policy.reachable import BANKS, ROLLS, first_marks, follow_row, has_mark, marked_steps
from solvers.policy.table import Builder, RowIndex, draft_of, keep_of, move_of, plan_of, store_draft
from solvers.scoreboard import is_redirected, limits_at

# An `Ask` takes the movers' standings, the opponents' standings, the turn's points and the dice
# left. It returns True for each position at which the rule banks.
Ask = Callable[[Ints, Ints, int, Ints], Flags]

_STOPS = 4  # the next bit after `ROLLS` and `BANKS`


class _Questions(NamedTuple):
    """Room to list the positions at which the rule is asked, for one amount of points."""

    cell: Ints  # the position's index in the flattened marks
    mover: Ints
    other: Ints
    dice_left: Ints


def best_rated_keeps(model: Model, board: Scoreboard, rate: Callable[[int], Floats]) -> Policy:
    """Return the policy that banks at the goal, and otherwise rolls on with the best rated keep.

    `rate` takes the mover's standing. It gives a rating for each keep, or a row of ratings for each
    number of points in the turn. Of equal ratings, the earlier keep is taken.
    """
    builder = Builder(model, board, alone(board))
    for movers, row_of in builder.batches():
        for mover, plan in zip(movers.tolist(), row_of[:, 0], strict=True):
            # This policy banks only at the goal, so `least` and `wins` make no difference.
            limits = StepLimits(
                int(board.need[mover]), least=0, exact=bool(board.exact[mover]), wins=True
            )
            index = builder.reserve(room=limits.need)
            _take_best(model, limits, np.atleast_2d(rate(mover)), index, plan)
    return builder.finish()


@kernel
def _take_best(
    model: Model, limits: StepLimits, rated: Floats, index: RowIndex, plan: Counts
) -> None:
    """Fill in one mover's `plan`, with a row for each number of points in the turn."""
    for in_hand in range(limits.need):
        row = draft_of(index)
        ratings = rated[min(in_hand, len(rated) - 1)]  # A single row of ratings serves all points.
        for roll in range(len(model.chance)):
            move, best = NO_MOVE, 0.0
            for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
                points = in_hand + model.points[keep]
                if may_roll(limits, points):
                    if move == NO_MOVE or ratings[keep] > best:
                        move, best = move_of(model, roll, keep, bank=False), ratings[keep]
                elif may_bank(model, limits, keep, points):
                    move = move_of(model, roll, keep, bank=True)
                    break  # This keep reaches the goal, so no other is considered.
            row[roll] = move
        plan[in_hand] = store_draft(index)


def tabulate(keep_policy: Policy, ask: Ask, groups: Groups, progress: Progress = silent) -> Policy:
    """Return a stop rule's policy. The rule is asked about one standing of each of the `groups`.

    `keep_policy` must ignore opponents, and have moves even where its own play never goes.
    """
    model, board = keep_policy.model, keep_policy.board
    builder = Builder(model, board, groups)
    others = groups.others
    movers_done = 0
    eager_row = np.zeros(len(model.chance), np.uint8)
    for movers, row_of in builder.batches():
        longest = row_of.shape[2] - 1  # This is the greatest need of these movers.
        marks = first_marks(model, len(movers), longest, lanes=len(others))
        # No turn begins on the dump truck's score, so such movers lose the mark of the first roll.
        marks[np.isin(board.score[movers], board.redirected_totals)] = 0
        most_questions = marks[:, 0].size  # one for each mover, number of dice and lane
        questions = _Questions(*(np.zeros(most_questions, np.int64) for _ in _Questions._fields))
        # First ask the rule, by rising points: each answer decides which later points are reached.
        # No row can be written yet, because its moves depend on the answers at those later points.
        steps_with_rolls = []
        for in_hand in marked_steps(marks):  # This also finds the marks that the loop adds.
            if count := _list_questions(marks, in_hand, movers, others, questions):
                asked = _Questions(*(column[:count] for column in questions))
                stops = ask(asked.mover, asked.other, in_hand, asked.dice_left)
                marks.reshape(-1)[asked.cell] |= np.where(stops, np.uint8(_STOPS), np.uint8(ROLLS))
            if _follow_eager_rows(keep_policy, movers, in_hand, eager_row, marks):
                steps_with_rolls.append(in_hand)
            # Most questions come early in a turn, so the share that is done rises fast at first.
            share_of_batch = 1 - (1 - in_hand / longest) ** 2
            progress((movers_done + len(movers) * share_of_batch) / len(groups.movers))
        # Now write the rows. A lane with the same marks as the previous one reuses its rows.
        next_differs = (marks[..., 1:] != marks[..., :-1]).any(axis=(1, 2))
        for in_hand in steps_with_rolls:
            index = builder.reserve(room=len(movers) * len(others))
            _write_rows(keep_policy, movers, in_hand, eager_row, marks, next_differs, index, row_of)
        movers_done += len(movers)
    return builder.finish()


@kernel
def _list_questions(
    marks: Bytes, in_hand: int, movers: Ints, others: Ints, questions: _Questions
) -> int:
    """Enter each possible bank of these points in `questions`, and return their number."""
    _, step_count, dice_count, lane_count = marks.shape
    count = 0
    for place, mover in enumerate(movers):
        for dice in range(1, dice_count):
            lane_marks = marks[place, in_hand, dice]
            if not has_mark(lane_marks, BANKS):
                continue
            first_cell = ((place * step_count + in_hand) * dice_count + dice) * lane_count
            for lane in range(lane_count):
                if lane_marks[lane] & BANKS:
                    questions.cell[count], questions.dice_left[count] = first_cell + lane, dice
                    questions.mover[count], questions.other[count] = mover, others[lane]
                    count += 1
    return count


@helper
def _fill_eager_row(
    keep_policy: Policy, mover: int, in_hand: int, mover_marks: Bytes, eager_row: Bytes
) -> bool:
    """Fill in `eager_row` for the numbers of dice marked `ROLLS`, and say whether there are any.

    A stop rule never banks onto the dump truck, so neither does this row.
    """
    model, board = keep_policy.model, keep_policy.board
    has_rolls = False
    for dice in range(1, model.dice + 1):
        if not has_mark(mover_marks[in_hand, dice], ROLLS):
            continue
        limits = limits_at(board, mover)
        keep_row = keep_policy.rows[plan_of(keep_policy, mover, other=0)[in_hand]]
        has_rolls = True
        for roll in range(model.first_class[dice], model.first_class[dice + 1]):
            eager_row[roll] = NO_MOVE
            if keep_row[roll] != NO_MOVE:
                keep, _ = keep_of(model, roll, keep_row[roll])
                points = in_hand + model.points[keep]
                on_truck = is_redirected(board, board.score[mover] + points)
                bank = may_bank(model, limits, keep, points) and not on_truck
                eager_row[roll] = move_of(model, roll, keep, bank)
    return has_rolls


@kernel
def _follow_eager_rows(
    keep_policy: Policy, movers: Ints, in_hand: int, eager_row: Bytes, marks: Bytes
) -> bool:
    """Mark where the rolls with these points lead, and say whether there are any."""
    has_rolls = False
    for place, mover in enumerate(movers):
        if _fill_eager_row(keep_policy, mover, in_hand, marks[place], eager_row):
            mover_marks = marks[place, : keep_policy.board.need[mover]]
            follow_row(keep_policy.model, eager_row, in_hand, mover_marks)
            has_rolls = True
    return has_rolls


@kernel
def _write_rows(
    keep_policy: Policy,
    movers: Ints,
    in_hand: int,
    eager_row: Bytes,
    marks: Bytes,
    next_differs: Flags,
    index: RowIndex,
    row_of: Counts,
) -> None:
    """Add each mover's and lane's row for these points to `index`, and its number to `row_of`.

    `next_differs[place, lane]` says whether the next lane's marks differ from this lane's.
    """
    for place, mover in enumerate(movers):
        if not _fill_eager_row(keep_policy, mover, in_hand, marks[place], eager_row):
            continue
        mover_marks = marks[place, : keep_policy.board.need[mover]]
        for lane in range(marks.shape[3]):
            if lane > 0 and not next_differs[place, lane - 1]:
                row_of[place, lane, in_hand] = row_of[place, lane - 1, in_hand]
            else:
                row = draft_of(index)
                _fill_own_row(keep_policy.model, eager_row, in_hand, mover_marks, lane, row)
                row_of[place, lane, in_hand] = store_draft(index)


@helper
def _fill_own_row(
    model: Model, eager_row: Bytes, in_hand: int, mover_marks: Bytes, lane: int, row: Bytes
) -> None:
    """Copy `eager_row` to `row`, but roll on wherever the rule declined to bank in this lane."""
    need = len(mover_marks)
    for dice in range(1, model.dice + 1):
        if not mover_marks[in_hand, dice, lane] & ROLLS:
            continue
        for roll in range(model.first_class[dice], model.first_class[dice + 1]):
            if eager_row[roll] != NO_MOVE:
                keep, bank = keep_of(model, roll, eager_row[roll])
                points = in_hand + model.points[keep]
                if bank and points < need:  # The rule decides only short of the goal.
                    bank = bool(mover_marks[points, model.dice_left[keep], lane] & _STOPS)
                row[roll] = move_of(model, roll, keep, bank)
