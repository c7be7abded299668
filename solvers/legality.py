"""The legality of moves. `Game` calls these functions, and the kernels compile them.

`points` is the turn's points with the keep, `need` what reaches the goal, and `least` the least
that may be banked short of it. The judges return `LEGAL`, or why the move is not.
"""

from solvers.model import Ints, Model, Scoreboard, StepLimits
from solvers.native.plain import compilable

LEGAL, OVERSHOOT, AT_GOAL, NOT_FULL, TOO_FEW, HOT_DICE = range(6)


@compilable
def judge_roll(points: int, need: int, exact: bool) -> int:
    """Judge rolling on with these points. If the goal is `exact`, passing it is an overshoot."""
    if points < need:
        return LEGAL
    return OVERSHOOT if exact and points > need else AT_GOAL


@compilable
def judge_bank(
    points: int, need: int, exact: bool, least: int, may_finish: bool, may_bank: bool
) -> int:
    """Judge banking these points.

    `may_finish` says whether the keep can be banked at the goal, and `may_bank` whether it can be
    banked short of it too.
    """
    if exact and points > need:
        return OVERSHOOT
    if not may_finish:
        return NOT_FULL
    if points >= need:
        return LEGAL
    if points < least:
        return TOO_FEW
    return LEGAL if may_bank else HOT_DICE


@compilable
def may_roll(limits: StepLimits, points: int) -> bool:
    return judge_roll(points, limits.need, limits.exact) == LEGAL


@compilable
def may_bank(model: Model, limits: StepLimits, keep: int, points: int) -> bool:
    finish, bank = model.may_finish[keep], model.may_bank[keep]
    return judge_bank(points, limits.need, limits.exact, limits.least, finish, bank) == LEGAL


def zones_of(board: Scoreboard, standings: Ints, points: Ints) -> Ints:
    """Label each standing and number of points, so that equal labels get equal verdicts."""
    need, least, exact = (a[standings, None] for a in (board.need, board.least, board.exact))
    # Each comparison that the judges make is one bit of the label.
    zones: Ints = (points < need) + 2 * (points < least) + 4 * (exact & (points > need))
    return zones
