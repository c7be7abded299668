"""The legality of moves. `Game` calls these functions, and the kernels compile them.

`points` is the turn's points, counting the keep that is being judged. `need` is the points that
reach the turn's goal, and `least` is the fewest that may be banked short of it. The `judge_`
functions return `LEGAL`, or one of the other codes below, which say why the move is illegal.
"""

from solvers.model import Ints, Model, Scoreboard, StepLimits
from solvers.native.plain import compilable

LEGAL = 0
OVERSHOOT = 1  # The points pass a goal that must be hit exactly.
AT_GOAL = 2  # The points reach the goal, so the player may not roll on.
NOT_FULL = 3  # Only the full keep may be banked.
TOO_FEW = 4  # The points are below the least bank.
HOT_DICE = 5  # The keep uses up the dice, which must be rolled again.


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
    finish = model.may_finish[keep]
    bank = model.may_bank[keep]
    return judge_bank(points, limits.need, limits.exact, limits.least, finish, bank) == LEGAL


def zones_of(board: Scoreboard, standings: Ints, points: Ints) -> Ints:
    """Return a label for each of the `standings` (a row) and each of the `points` (a column).

    Wherever two labels are equal, the same moves are legal with any given keep.
    """
    need = board.need[standings, None]
    least = board.least[standings, None]
    exact = board.exact[standings, None]
    # Each comparison that the `judge_` functions make is one bit of the label.
    zones: Ints = (points < need) + 2 * (points < least) + 4 * (exact & (points > need))
    return zones
