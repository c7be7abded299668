"""What a pocket card's numbers mean: its move at one position, and its whole policy."""

from typing import NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import Counts, Flags, Ints, Model, Policy, Scoreboard, StepLimits
from solvers.native.jit import helper, kernel
from solvers.native.plain import compilable
from solvers.policy.groups import Groups, grouped
from solvers.policy.table import Builder, RowIndex, enter, move_of
from solvers.scoreboard import limits_at


class Numbers(NamedTuple):
    """A card, in scoring steps. To *need* is to lack so much of the goal. A 0 drops a line."""

    bonus: Ints  # (D,) added to a keep's points, by the dice that it leaves to roll
    close_bonus: Ints  # (D,) in place of that, when the need before the roll is at most `close`
    close: int
    leaving: Ints  # added for a keep that leaves a need of exactly 1, 2, ...
    bank_from: Ints  # (D,) the turn's points at which to bank, by the dice of the best keep
    shun_from: Ints  # never bank to a score from one of these...
    shun_to: Ints  # ...to its partner here: the far side of a trap is then a long way off
    finish: int  # never bank in a turn that began with at most this need
    awkward: int  # never bank down to at most this need
    handy: int  # but always bank down to at most this one
    threat: int  # if the opponent needs at most this...
    behind: int  # ...and the turn began with a need above this...
    dare: int  # ...add this to `bank_from`
    take_all: int = 0  # pick the full keep, whatever its rating, if it is worth so much
    truck: int = 0  # never bank to this score
    wary: int = 0  # bank from so many points if one more bolt would bring a fine
    overtake: int = 0  # bank from so many if that passes the opponent


class Situation(NamedTuple):
    """All that a card takes from the two standings."""

    score: int
    wary: bool
    daring: bool
    level: int  # the turn's points that reach the opponent's score; 0 if that does not matter


@compilable
def situation_of(board: Scoreboard, card: Numbers, mover: int, other: int, wary: bool) -> Situation:
    theirs, level = board.score[other], board.score[other] - board.score[mover]
    threatened = len(board.landing) - theirs <= card.threat
    daring = bool(card.threat and threatened and board.need[mover] > card.behind)
    if not (card.overtake and 0 < level < max(card.bank_from) + card.dare):
        level = 0
    return Situation(board.score[mover], wary, daring, level)


@compilable
def choose(
    model: Model, limits: StepLimits, card: Numbers, now: Situation, turn: int, roll: int
) -> tuple[int, bool]:
    """The keep, or -1 if there is no move, and whether to bank."""
    need = limits.need - turn
    bonus = card.close_bonus if need <= card.close else card.bonus
    pick, best, full = -1, 0, int(np.int64(model.first_keep[roll]))
    for keep in range(full, np.int64(model.first_keep[roll + 1])):
        points = int(np.int64(model.points[keep]))
        if may_roll(limits, turn + points):
            rating = points + bonus[model.dice_left[keep] - 1]
            rating += card.leaving[need - points - 1] if need - points <= len(card.leaving) else 0
            if pick < 0 or rating > best:
                pick, best = keep, rating
        elif may_bank(model, limits, keep, turn + points):
            return keep, True
    points = turn + int(np.int64(model.points[full]))
    if 0 < card.take_all <= points - turn and may_roll(limits, points):
        pick = full
    if pick < 0 or not may_bank(model, limits, full, points):
        return pick, False
    left, total = limits.need - points, now.score + points
    if left <= card.awkward or limits.need <= card.finish or total == card.truck:
        return pick, False
    for zone in range(len(card.shun_from)):
        if card.shun_from[zone] <= total <= card.shun_to[zone]:
            return pick, False
    limit = card.bank_from[model.dice_left[pick] - 1] + (card.dare if now.daring else 0)
    if now.wary and card.wary:
        limit = min(limit, card.wary)
    if now.level:
        limit = min(limit, max(card.overtake, now.level + 1))
    return (full, True) if left <= card.handy or points >= limit else (pick, False)


def groups_of(board: Scoreboard, card: Numbers, wary: Flags) -> Groups:
    sees_opponent = card.overtake or (card.threat and card.dare)
    return grouped(board, wary & bool(card.wary), "score" if sees_opponent else "nothing")


def policy_of(model: Model, board: Scoreboard, card: Numbers, wary: Flags) -> Policy:
    """`wary` (S,) says where one more bolt would bring a fine."""
    builder = Builder(model, board, groups_of(board, card, wary))
    reached, others = np.zeros((board.longest, model.dice + 1), np.bool_), builder.groups.others
    # A mover's situation changes at the threat, and at each level that may be overtaken.
    plans = min(len(others), 3 + (card.bank_from.max() + card.dare if card.overtake else 0))
    for movers, row_of in builder.batches(1 << 20):
        index = builder.index(int(board.need[movers].sum() * plans))
        _write(model, board, card, wary, movers, others, reached, index, row_of)
    return builder.finish()


@kernel
def _write(
    model: Model,
    board: Scoreboard,
    card: Numbers,
    wary: Flags,
    movers: Ints,
    others: Ints,
    reached: Flags,
    index: RowIndex,
    row_of: Counts,
) -> None:
    for place, mover in enumerate(movers):
        limits, last = limits_at(board, mover), Situation(-1, False, False, 0)
        for column, other in enumerate(others):
            now, plan = situation_of(board, card, mover, other, wary[mover]), row_of[place, column]
            if now == last:
                for turn, row in enumerate(row_of[place, column - 1, : limits.need]):
                    plan[turn] = row
            else:
                _plan(model, limits, card, now, reached, index, plan)
            last = now


@helper
def _plan(
    model: Model,
    limits: StepLimits,
    card: Numbers,
    now: Situation,
    reached: Flags,
    index: RowIndex,
    plan: Counts,
) -> None:
    reached[0, model.dice] = True
    for turn in range(limits.need):
        row, used = index.rows[index.filled[0]], False
        for dice in range(1, model.dice + 1):
            if not reached[turn, dice]:
                continue
            reached[turn, dice], used = False, True
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                keep, bank = choose(model, limits, card, now, turn, roll)
                if keep >= 0:
                    row[roll] = move_of(model, roll, keep, bank)
                    if not bank:
                        reached[turn + model.points[keep], model.dice_left[keep]] = True
        if used:
            plan[turn] = enter(index)
