"""The policy of a stop rule: a given choice of keeps, and the rule's own answer to "bank?".

The rule may be slow Python, so it is asked only about positions that its own play can reach. They
are found in waves, one for each number of points in the turn, over many pairs of standings at once.
"""

from collections.abc import Callable

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Bytes, Counts, Flags, Ints, Policy, Progress, StepLimits, silent
from solvers.native.jit import helper, kernel
from solvers.policy.groups import Groups
from solvers.policy.table import Builder, RowIndex, enter, keep_of, move_of, plan_of
from solvers.scoreboard import is_redirected, limits_at

# Takes the movers' and the others' standings, the turn's points and dice left; says where to bank.
Ask = Callable[[Ints, Ints, int, Ints], Flags]

# Marks on (turn's points, mover, dice left, other).
_ASKED, _ROLLS, _STOPS = 1, 2, 4


def tabulate(keeps: Policy, ask: Ask, groups: Groups, progress: Progress = silent) -> Policy:
    """`keeps` has a move everywhere and ignores the opponent. Only its keeps are used."""
    model, board = keeps.model, keeps.board
    builder, others = Builder(model, board, groups), groups.others
    differs, done = np.zeros(len(others) - 1, np.uint8), 0
    for movers, row_of in builder.batches():
        longest = row_of.shape[2] - 1
        marks = np.zeros((longest, len(movers), model.dice + 1, len(others)), np.uint8)
        marks[0, ~np.isin(board.score[movers], board.redirected_totals), model.dice] = _ROLLS
        pending, rolling = np.arange(longest) == 0, []
        questions = np.zeros((4, marks[0].size), np.int64)
        for turn in range(longest):
            if not pending[turn]:
                continue
            if count := _list_questions(marks[turn], movers, others, questions):
                places, mover, other, dice = questions[:, :count]
                stops = ask(mover, other, turn, dice)
                answers = np.where(stops, np.uint8(_STOPS), np.uint8(_ROLLS))
                marks[turn].reshape(-1)[places] |= answers
            if _spread(keeps, movers, turn, marks, pending):
                rolling.append(turn)
            progress((done + len(movers) * (1 - (1 - turn / longest) ** 2)) / len(groups.movers))
        for turn in rolling:
            index = builder.index(len(movers) * len(others))
            _write_rows(keeps, movers, turn, marks, differs, index, row_of)
        done += len(movers)
    return builder.finish()


@kernel
def _list_questions(wave: Bytes, movers: Ints, others: Ints, questions: Ints) -> int:
    """Fill in each one's place in the wave, its two standings and its dice; return how many."""
    count = 0
    for mover in range(len(movers)):
        for dice in range(1, wave.shape[1]):
            marks = wave[mover, dice]
            if not _any(marks, _ASKED):
                continue
            for other in range(len(others)):
                if marks[other] & _ASKED:
                    questions[0, count] = (mover * wave.shape[1] + dice) * len(others) + other
                    questions[1, count], questions[2, count] = movers[mover], others[other]
                    questions[3, count] = dice
                    count += 1
    return count


@helper
def _any(marks: Bytes, wanted: int) -> bool:
    seen = np.uint8(0)
    for place in range(len(marks)):
        seen |= marks[place]
    return bool(seen & wanted)


@helper
def _is_asked(keeps: Policy, mover: int, limits: StepLimits, keep: int, points: int) -> bool:
    """Short of the goal: whether the rule has a say. It never banks to a score that slips."""
    total = keeps.board.score[mover] + points
    return may_bank(keeps.model, limits, keep, points) and not is_redirected(keeps.board, total)


@kernel
def _spread(keeps: Policy, movers: Ints, turn: int, marks: Bytes, pending: Flags) -> bool:
    """Mark where the rolls of this wave lead, and say whether there are any."""
    model, rolled = keeps.model, False
    for place, mover in enumerate(movers):
        limits = limits_at(keeps.board, mover)
        for dice in range(1, model.dice + 1):
            here = marks[turn, place, dice]
            if not _any(here, _ROLLS):
                continue
            row, rolled = keeps.rows[plan_of(keeps, mover, 0)[turn]], True
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                if row[roll] == NO_MOVE:
                    continue
                keep, _ = keep_of(model, roll, row[roll])
                points = turn + model.points[keep]
                if may_roll(limits, points):
                    pending[points] = True
                    there = marks[points, place, model.dice_left[keep]]
                    mark = _ASKED if _is_asked(keeps, mover, limits, keep, points) else _ROLLS
                    for other in range(len(here)):
                        there[other] |= mark if here[other] & _ROLLS else 0
    return rolled


@helper
def _find_differences(
    keeps: Policy,
    limits: StepLimits,
    kept: Bytes,
    marks: Bytes,
    turn: int,
    place: int,
    differs: Bytes,
) -> None:
    """Note where the next opponent may need another row. Mostly it does not."""
    model = keeps.model
    for other in range(len(differs)):
        differs[other] = 0
    for dice in range(1, model.dice + 1):
        here = marks[turn, place, dice]
        if not len(differs) or not _any(here, _ROLLS):
            continue
        for other in range(len(differs)):
            differs[other] |= (here[other] ^ here[other + 1]) & _ROLLS
        for roll in range(model.first_class[dice], model.first_class[dice + 1]):
            if kept[roll] != NO_MOVE:
                keep, _ = keep_of(model, roll, kept[roll])
                if may_roll(limits, turn + model.points[keep]):
                    there = marks[turn + model.points[keep], place, model.dice_left[keep]]
                    for other in range(len(differs)):
                        stops = (there[other] ^ there[other + 1]) & _STOPS
                        differs[other] |= stops if here[other] & _ROLLS else 0


@kernel
def _write_rows(
    keeps: Policy,
    movers: Ints,
    turn: int,
    marks: Bytes,
    differs: Bytes,
    index: RowIndex,
    row_of: Counts,
) -> None:
    model = keeps.model
    for place, mover in enumerate(movers):
        limits = limits_at(keeps.board, mover)
        if turn >= limits.need:
            continue
        kept = keeps.rows[plan_of(keeps, mover, 0)[turn]]
        _find_differences(keeps, limits, kept, marks, turn, place, differs)
        for other in range(marks.shape[3]):
            if other and not differs[other - 1]:
                row_of[place, other, turn] = row_of[place, other - 1, turn]
                continue
            row, used = index.rows[index.filled[0]], False
            for dice in range(1, model.dice + 1):
                if not marks[turn, place, dice, other] & _ROLLS:
                    continue
                used = True
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    if kept[roll] == NO_MOVE:
                        continue
                    keep, _ = keep_of(model, roll, kept[roll])
                    points = turn + model.points[keep]
                    bank = not may_roll(limits, points) or (
                        _is_asked(keeps, mover, limits, keep, points)
                        and marks[points, place, model.dice_left[keep], other] & _STOPS != 0
                    )
                    row[roll] = move_of(model, roll, keep, bank)
            if used:
                row_of[place, other, turn] = enter(index)
