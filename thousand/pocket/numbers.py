"""What a card's numbers mean: the policy that they describe."""

from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, Counts, Flags, Ints, Model, Policy
from solvers.native.jit import helper, kernel
from solvers.policy.table import Book, Builder, decode, encode, enter
from solvers.turn.backward import banks, wins

MAX_NUMBERS = 30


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
def _move(model: Model, card: Numbers, score: int, held: int, kind: int) -> int:
    need = model.target - held
    bonus = card.close_bonus if need <= card.close else card.bonus
    pick, best = -1, 0
    full = np.int64(model.first_keep[kind])
    for keep in range(full, np.int64(model.first_keep[kind + 1])):
        left = need - model.points[keep]
        if wins(model, keep, held + model.points[keep]):
            return encode(model, kind, keep, True)
        if left > 0:
            rating = model.points[keep] + bonus[model.dice_left[keep] - 1]
            rating += card.leaving[left - 1] if left <= len(card.leaving) else 0
            if pick < 0 or rating > best:
                pick, best = keep, rating
    if pick < 0:
        return NO_MOVE
    total = held + model.points[full]
    left = model.target - total
    may = left > card.awkward and model.target - score > card.finish
    may &= not card.shun_from <= total <= card.shun_to
    enough = left <= card.handy or total - score >= card.bank_from[model.dice_left[pick] - 1]
    if may and enough and banks(model, int(full), score, total):
        return encode(model, kind, int(full), True)
    return encode(model, kind, pick, False)


@kernel
def _write(model: Model, card: Numbers, reached: Flags, book: Book, row_of: Counts) -> None:
    for score in range(model.target):
        reached[score, model.dice] = True
        for held in range(score, model.target):
            row, used = book.rows[book.filled[0]], False
            for dice in range(1, model.dice + 1):
                if not reached[held, dice]:
                    continue
                reached[held, dice], used = False, True
                for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[kind] = move = _move(model, card, score, held, kind)
                    if move != NO_MOVE:
                        keep, bank = decode(model, kind, move)
                        if not bank:
                            reached[held + model.points[keep], model.dice_left[keep]] = True
            if used:
                row_of[score, 0, held - score] = enter(book)


def _ignoring_opponent(model: Model, card: Numbers) -> Policy:
    size, builder = model.target, Builder(model, 1)
    reached = np.zeros((size, model.dice + 1), np.bool_)
    _write(model, card, reached, builder.book(size * (size + 1) // 2), builder.row_of)
    return builder.finish()


def policy_of(model: Model, card: Numbers) -> Policy:
    usual = _ignoring_opponent(model, card)
    if not (card.threat and card.dare):
        return usual
    daring = _ignoring_opponent(model, card._replace(bank_from=card.bank_from + card.dare))
    need = model.target - np.arange(model.target)
    dares = (need[:, None] > card.behind) & (need <= card.threat)
    row_of = np.where(dares[:, :, None], daring.row_of + len(usual.rows), usual.row_of)
    return Policy(model, row_of, np.concatenate([usual.rows, daring.rows]))
