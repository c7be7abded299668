"""How a pocket card plays. A card is a strategy of a few numbers, which a person can follow.

`Numbers` holds a card, in which each optional piece of advice is a *line*. `choose` gives the
card's move for one roll, and `policy_of` its moves at all positions. `rough_outcomes` and
`value_outcomes` let the search for a good card rate many cards quickly.

`roll` is the index of a class of rolls, and `keep` the index of a keep in the `Model`.
"""

from typing import Any, NamedTuple

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import Bytes, Counts, Flags, Floats, Ints, Model, Policy, Scoreboard, StepLimits
from solvers.native.jit import kernel, kernel_with
from solvers.native.plain import compilable
from solvers.policy.groups import Groups, grouped
from solvers.policy.reachable import ROLLS, first_marks, follow_row
from solvers.policy.table import Builder, RowIndex, draft_of, move_of, store_draft
from solvers.scoreboard import fill_worths, limits_at

# `rough_outcomes` stops following a turn, as if it banked, once its chance is below this.
_UNLIKELY = 1e-5
_BATCH_ENTRIES = 1 << 20  # A policy is built in batches of about this many row numbers.


class Numbers(NamedTuple):
    """A card's numbers, in scoring steps. Except in `limits`, a 0 leaves a line off the card.

    A *total* is the player's score plus the points of the turn.
    """

    # These come from the rules.
    traps: Ints  # a row for each trap, with its first and its last score
    barrel: int
    truck: int

    # The limit is the turn's points at which to bank, by the dice that the chosen keep leaves.
    # A limit of 0 means "always bank", and `more` and `less` do not change it.
    limits: Ints  # for 1, 2, ... dice left
    partial_limits: Ints  # used instead if the chosen keep is worth less than the full keep

    # The chosen keep is the one that leaves the most dice, unless one of these lines applies.
    aim: int = 0  # Choose a keep that makes exactly this total.
    keep_below: int = 0  # Avoid the keeps that make at least this total, if there is another.
    keep_richest: int = 0  # Choose the keep that is worth most, if it is worth this much more.

    # These lines decide before the limit does, in this order.
    roll_on_score: int = 0  # Do not bank if that would make exactly this score.
    roll_in_trap: int = 0  # Do not bank less than this far into a trap.
    roll_if_began_on: int = 0  # Do not bank in a turn that began on at least this score.
    roll_near_goal: int = 0  # Do not bank if that would make at least this score.
    # Unless the limit is 0, do not bank while *rushing*. That is a turn that began on at least
    # `rush_from`, against an opponent who has at least `rush_against`.
    rush_from: int = 0
    rush_against: int = 0
    bank_near_goal: int = 0  # Bank if that would make at least this score.

    more: int = 0  # The limit rises by this for each of the following that holds.
    more_in_trap: int = 0  # The bank would be less than this far into a trap.
    more_near_goal: int = 0  # The bank would make at least this score.
    more_if_level: int = 0  # The player is level, or leads by less than this.
    more_if_behind: int = 0  # The opponent leads by at least this.
    more_if_threatened: int = 0  # The opponent has at least this score.

    less: int = 0  # The limit falls by this for each of the following that holds.
    less_before_trap: int = 0  # The bank would stop at most this far short of a trap.
    less_near_goal: int = 0  # The bank would make at least this score.
    less_if_ahead: int = 0  # The player leads by at least this.
    less_if_two_bolts: int = 0  # If this is 1: the player's next bolt would bring a fine.


class Situation(NamedTuple):
    """All that a card takes from the two standings. The fields may be arrays."""

    score: Any
    shift: Any  # what the `more` and `less` lines about the standings add to the limit
    is_rushing: Any  # whether both scores are as `rush_from` and `rush_against` require


def looks_at_opponent(card: Numbers) -> bool:
    lines = card.more_if_level, card.more_if_behind, card.more_if_threatened, card.less_if_ahead
    return bool(card.rush_from or any(lines))


@compilable
def _reaches(value: Any, line: int) -> Any:
    """Say whether a line is on the card, and the value is at least its number."""
    return (line > 0) & (value >= line)


def situation_of(card: Numbers, score: Any, theirs: Any, has_two_bolts: Any) -> Situation:
    """Return what the card takes from both scores and the mover's bolts, as numbers or arrays."""
    lead = score - theirs
    reasons_for_more = [
        (lead >= 0) & (lead < card.more_if_level),
        _reaches(-lead, card.more_if_behind),
        _reaches(theirs, card.more_if_threatened),
    ]
    reasons_for_less = [_reaches(lead, card.less_if_ahead), has_two_bolts * card.less_if_two_bolts]
    shift = card.more * sum(reasons_for_more) - card.less * sum(reasons_for_less)
    is_rushing = _reaches(score, card.rush_from) & (theirs >= card.rush_against)
    return Situation(score, shift, is_rushing)


@compilable
def chosen_keep(model: Model, need: int, card: Numbers, total: int, roll: int) -> int:
    """Return the keep to roll on with, or -1 if there is none.

    `need` is the steps still missing to the goal, and `total` the score plus the turn's points
    before this roll. The model lists a roll's keeps with the most points first.
    """
    richest = most_left = -1  # the keeps so far with the most points, and with the most dice left
    for keep in range(np.int64(model.first_keep[roll]), np.int64(model.first_keep[roll + 1])):
        points = int(np.int64(model.points[keep]))
        if points >= need:
            continue
        if total + points == card.aim:
            return keep
        # A *high* keep, whose total reaches `keep_below`, is a last resort. High keeps are listed
        # first, so the search starts afresh at the first keep that is not high.
        is_first = richest < 0
        only_high_so_far = not is_first and _reaches(total + model.points[richest], card.keep_below)
        if is_first or (only_high_so_far and not _reaches(total + points, card.keep_below)):
            richest = most_left = keep
        elif model.dice_left[keep] > model.dice_left[most_left]:
            most_left = keep
    if richest == most_left or model.dice_left[most_left] == model.dice:
        return most_left  # There is no other choice to weigh, or this one is hot dice.
    extra_points = model.points[richest] - model.points[most_left]
    return richest if _reaches(extra_points, card.keep_richest) else most_left


@compilable
def _is_near_trap(card: Numbers, total: int, before: int, inside: int) -> bool:
    """Say if a total is at most `before` short of a trap, or less than `inside` into one."""
    for trap in range(len(card.traps)):
        first, last = card.traps[trap, 0], card.traps[trap, 1]
        if first - before <= total < first + inside and total <= last:
            return True
    return False


@compilable
def limit_for(
    card: Numbers, situation: Situation, total: int, dice_left: int, is_partial: bool
) -> int:
    """Return the turn's points from which to bank, with all that the scores add or subtract."""
    limit = card.limits[dice_left - 1]
    if is_partial and card.partial_limits[dice_left - 1]:
        limit = card.partial_limits[dice_left - 1]
    limit += card.more * _is_near_trap(card, total, before=0, inside=card.more_in_trap)
    limit += card.more * _reaches(total, card.more_near_goal)
    limit -= card.less * _is_near_trap(card, total, before=card.less_before_trap, inside=0)
    limit -= card.less * _reaches(total, card.less_near_goal)
    return int(limit + situation.shift)


@compilable
def _banks(
    card: Numbers, situation: Situation, points: int, dice_left: int, is_partial: bool
) -> bool:
    """Decide on a legal bank of the turn's `points`, by the first line that fits."""
    total = situation.score + points
    if _reaches(total, card.barrel):
        return True
    if total in (card.truck, card.roll_on_score):
        return False
    if _is_near_trap(card, total, before=0, inside=card.roll_in_trap):
        return False
    if _reaches(situation.score, card.roll_if_began_on) or _reaches(total, card.roll_near_goal):
        return False
    if card.limits[dice_left - 1] == 0:
        return True
    if situation.is_rushing:
        return False
    if _reaches(total, card.bank_near_goal):
        return True
    return points >= limit_for(card, situation, total, dice_left, is_partial)


@compilable
def choose(
    model: Model,
    turn_limits: StepLimits,
    card: Numbers,
    situation: Situation,
    in_hand: int,
    roll: int,
) -> tuple[int, bool]:
    """Return the card's keep for a class of roll (-1 if there is no move), and whether to bank."""
    full = int(np.int64(model.first_keep[roll]))  # The full keep is first, and then points fall.
    # A keep that reaches the goal is banked at once, if the rules allow it.
    for keep in range(full, np.int64(model.first_keep[roll + 1])):
        points = in_hand + int(np.int64(model.points[keep]))
        if may_roll(turn_limits, points):
            break  # This keep and all later ones stay short of the goal.
        if may_bank(model, turn_limits, keep, points):
            return keep, True
    # A bank takes the full keep, but its limit depends on the keep that would roll on instead.
    keep = chosen_keep(model, turn_limits.need - in_hand, card, situation.score + in_hand, roll)
    points = in_hand + int(np.int64(model.points[full]))
    if keep >= 0 and may_bank(model, turn_limits, full, points):
        is_partial = model.points[keep] < model.points[full]
        if _banks(card, situation, points, int(np.int64(model.dice_left[keep])), is_partial):
            return full, True
    return keep, False


def groups_of(board: Scoreboard, card: Numbers, has_two_bolts: Flags) -> Groups:
    """Group the standings that the card treats alike. `has_two_bolts` is by standing."""
    opponent = "score" if looks_at_opponent(card) else "nothing"
    return grouped(board, labels=has_two_bolts * card.less_if_two_bolts, opponent=opponent)


def _distinct_turns(
    board: Scoreboard, card: Numbers, has_two_bolts: Flags, movers: Ints, others: Ints
) -> tuple[Ints, Ints]:
    """Find the turns that the card plays differently, so that each is worked out only once.

    Return `turns`, whose rows are (mover, score, shift, is_rushing), and `turn_of`, which has an
    index into `turns` for each of the movers against each of the others.
    """
    mover = movers[:, None]  # The arrays of pairs have a row for a mover and a column for an other.
    situation = situation_of(card, board.score[mover], board.score[others], has_two_bolts[mover])
    # `np.unique` would be slow on all the pairs. A *run* is a stretch of a row in which the
    # situation stays the same, so only the first pair of each run needs to be compared.
    begins_run = np.ones(situation.shift.shape, np.bool_)
    begins_run[:, 1:] = (np.diff(situation.shift) != 0) | np.diff(situation.is_rushing)
    run_of_pair = begins_run.cumsum().reshape(begins_run.shape) - 1
    fields_by_pair = np.broadcast_arrays(mover, *situation)
    # `runs` has a row (mover, score, shift, is_rushing) for each run.
    runs = np.column_stack([field[begins_run] for field in fields_by_pair])
    # Two movers play alike if they have the same situation and the same least bank.
    movers_of_runs, situations = runs[:, 0], runs[:, 1:]
    keys = np.column_stack([board.least[movers_of_runs], situations])
    _, run_of_turn, turn_of_run = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    return runs[run_of_turn], turn_of_run.ravel()[run_of_pair]


def policy_of(model: Model, board: Scoreboard, card: Numbers, has_two_bolts: Flags) -> Policy:
    """Return the card's moves at every position that its own play can reach."""
    builder = Builder(model, board, groups_of(board, card, has_two_bolts))
    marks = first_marks(model, movers=1, longest=board.longest)[0]
    # The builder stores each `row_of[mover, other, in_hand]` once the loop has filled it in.
    for movers, row_of in builder.batches(_BATCH_ENTRIES):
        turns, turn_of = _distinct_turns(board, card, has_two_bolts, movers, builder.groups.others)
        plans = np.zeros((len(turns), row_of.shape[2]), np.uint32)
        _fill_plans(model, board, card, turns, marks, builder.reserve(room=plans.size), plans)
        row_of[:] = plans[turn_of]
    return builder.finish()


@kernel
def _fill_plans(
    model: Model,
    board: Scoreboard,
    card: Numbers,
    turns: Ints,
    marks: Bytes,
    index: RowIndex,
    plans: Counts,
) -> None:
    """Fill in the plan of each of the `turns`, and add its rows of moves to `index`.

    Moves are chosen only for the rolls that the turn can reach, which `follow_row` notes in the
    scratch array `marks[in_hand, dice, lane]`. Turns are followed one at a time, so the lane is 0.
    """
    for number, (mover, score, shift, is_rushing) in enumerate(turns):
        turn_limits, situation = limits_at(board, mover), Situation(score, shift, is_rushing)
        marks[0, model.dice, 0] = ROLLS
        for in_hand in range(turn_limits.need):
            row = draft_of(index)  # This is a blank row, which `store_draft` adds if it is new.
            is_used = False
            for dice in range(1, model.dice + 1):
                if marks[in_hand, dice, 0] & ROLLS:
                    is_used = True
                    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                        keep, bank = choose(model, turn_limits, card, situation, in_hand, roll)
                        if keep >= 0:
                            row[roll] = move_of(model, roll, keep, bank)
            if is_used:
                follow_row(model, row, in_hand, marks[: turn_limits.need])
                plans[number, in_hand] = store_draft(index)
            marks[in_hand] = 0


def rough_outcomes(
    model: Model, board: Scoreboard, card: Numbers, has_two_bolts: Flags, groups: Groups
) -> tuple[Ints, Floats]:
    """Return the number of the turn that each pair of `groups` plays, and each turn's outcomes.

    `chances[turn, k]` is the chance to bank k steps, and column 0 the chance to bank at all. No
    policy is built, and unlikely rolls are left out, which makes the search 2 or 3 times as fast.
    """
    turns, turn_of = _distinct_turns(board, card, has_two_bolts, groups.movers, groups.others)
    chances = np.zeros((len(turns), board.longest + 1))
    reach = np.zeros((board.longest, model.dice + 1))
    _fill_chances(model, board, card, turns, reach, chances)
    chances[:, 0] = np.minimum(chances.sum(axis=1), 1.0)
    return turn_of, chances


@kernel
def _fill_chances(
    model: Model, board: Scoreboard, card: Numbers, turns: Ints, reach: Floats, chances: Floats
) -> None:
    """Fill in the chance of each bank, for each of the `turns`.

    `reach` is scratch space for the chance of making a roll, by the turn's points and the dice.
    """
    for number, (mover, score, shift, is_rushing) in enumerate(turns):
        turn_limits, situation = limits_at(board, mover), Situation(score, shift, is_rushing)
        reach[0, model.dice] = 1.0
        for in_hand in range(turn_limits.need):
            for dice in range(1, model.dice + 1):
                reached = reach[in_hand, dice]
                reach[in_hand, dice] = 0.0
                if reached < _UNLIKELY:  # Count it as banked, or as lost if it has too few points.
                    chances[number, in_hand] += reached if in_hand >= turn_limits.least else 0.0
                    continue
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    keep, bank = choose(model, turn_limits, card, situation, in_hand, roll)
                    points, chance = in_hand + model.points[keep], reached * model.chance[roll]
                    if bank:
                        chances[number, min(points, turn_limits.need)] += chance
                    elif keep >= 0:
                        reach[points, model.dice_left[keep]] += chance


@kernel_with(reorder=True)
def value_outcomes(
    board: Scoreboard,
    after: Floats,
    pairs: Ints,
    turn_of: Ints,
    chances: Floats,
    worths: Floats,
    values: Floats,
) -> None:
    """Set `values[n]` to the mover's chance to win at `pairs[n]`, with the turn `turn_of[n]`.

    `chances` is as in `rough_outcomes`. `after[other, mover]` is the mover's chance once a turn has
    left these standings. `worths` is scratch space for the worth of banking each number of steps.
    """
    for number, (mover, other) in enumerate(pairs):
        fill_worths(board, after, mover, other, first=1, worths=worths)
        row = chances[turn_of[number]]
        gain = 0.0  # over a lost turn, whose worth is `worths[0]`
        for steps in range(1, board.need[mover] + 1):
            gain += row[steps] * (worths[steps] - worths[0])
        values[number] = worths[0] + gain
