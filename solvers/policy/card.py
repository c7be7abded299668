"""What a card's numbers mean: the policy that they describe."""

from typing import NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Board, Counts, Flags, Ints, Limits, Model, Policy
from solvers.native.jit import helper, kernel
from solvers.policy.groups import alone
from solvers.policy.table import Builder, RowIndex, either, enter, keep_of, move_of
from solvers.scoreboard import limits_at


class Numbers(NamedTuple):
    """A card, in scoring steps. To *need* is to lack so much of the target. A 0 drops a line."""

    bonus: Ints  # (D,) added to a keep's points, by the dice that it leaves to roll
    close_bonus: Ints  # (D,) in place of that, when the need before the roll is at most `close`
    close: int
    leaving: Ints  # added for a keep that leaves a need of exactly 1, 2, ...
    bank_from: Ints  # (D,) the turn's points at which to bank, by the dice of the best keep
    shun_from: int  # never bank to a score from this...
    shun_to: int  # ...to this: the far side of a trap is then a long way off
    finish: int  # never bank in a turn that began with at most this need
    awkward: int  # never bank down to at most this need
    handy: int  # but always bank down to at most this one
    threat: int  # if the opponent needs at most this...
    behind: int  # ...and the turn began with a need above this...
    dare: int  # ...add this to `bank_from`


@helper
def _move(model: Model, limits: Limits, card: Numbers, score: int, turn: int, roll: int) -> int:
    need = limits.need - turn
    bonus = card.close_bonus if need <= card.close else card.bonus
    pick, best = -1, 0
    full = np.int64(model.first_keep[roll])
    for keep in range(full, np.int64(model.first_keep[roll + 1])):
        left = need - model.points[keep]
        if may_roll(limits, turn + model.points[keep]):
            rating = model.points[keep] + bonus[model.dice_left[keep] - 1]
            rating += card.leaving[left - 1] if left <= len(card.leaving) else 0
            if pick < 0 or rating > best:
                pick, best = keep, rating
        elif may_bank(model, limits, keep, turn + model.points[keep]):
            return move_of(model, roll, keep, True)
    if pick < 0:
        return NO_MOVE
    points = turn + model.points[full]
    left = limits.need - points
    may = left > card.awkward and limits.need > card.finish
    may &= not card.shun_from <= score + points <= card.shun_to
    enough = left <= card.handy or points >= card.bank_from[model.dice_left[pick] - 1]
    if may and enough and may_bank(model, limits, int(full), points):
        return move_of(model, roll, int(full), True)
    return move_of(model, roll, pick, False)


@kernel
def _write(
    model: Model,
    board: Board,
    card: Numbers,
    movers: Ints,
    reached: Flags,
    index: RowIndex,
    row_of: Counts,
) -> None:
    for place, mover in enumerate(movers):
        limits, reached[0, model.dice] = limits_at(board, mover), True
        for turn in range(limits.need):
            row, used = index.rows[index.filled[0]], False
            for dice in range(1, model.dice + 1):
                if not reached[turn, dice]:
                    continue
                reached[turn, dice], used = False, True
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[roll] = move = _move(model, limits, card, board.score[mover], turn, roll)
                    if move != NO_MOVE:
                        keep, bank = keep_of(model, roll, move)
                        if not bank:
                            reached[turn + model.points[keep], model.dice_left[keep]] = True
            if used:
                row_of[place, 0, turn] = enter(index)


def _ignoring_opponent(model: Model, board: Board, card: Numbers) -> Policy:
    builder = Builder(model, board, alone(board))
    reached = np.zeros((board.longest, model.dice + 1), np.bool_)
    for movers, row_of in builder.batches():
        _write(
            model,
            board,
            card,
            movers,
            reached,
            builder.index(int(board.need[movers].sum())),
            row_of,
        )
    return builder.finish()


def policy_of(model: Model, board: Board, card: Numbers) -> Policy:
    usual = _ignoring_opponent(model, board, card)
    if not (card.threat and card.dare):
        return usual
    daring = _ignoring_opponent(model, board, card._replace(bank_from=card.bank_from + card.dare))
    return either((board.need[:, None] > card.behind) & (board.need <= card.threat), daring, usual)
