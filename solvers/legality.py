"""Which moves are legal, said once: `Game` calls these functions, and the kernels compile them.

`points` is the turn's points with the keep, `need` what reaches the goal, and `least` the least
that may be banked short of it. Each function gives `LEGAL`, or the reason why the move is not.
"""

LEGAL, OVERSHOOT, AT_GOAL, NOT_FULL, TOO_FEW, HOT_DICE = range(6)


def judge_roll(points: int, need: int, exact: bool) -> int:
    if points < need:
        return LEGAL
    return OVERSHOOT if exact and points > need else AT_GOAL


def judge_bank(
    points: int, need: int, exact: bool, least: int, may_finish: bool, may_bank: bool
) -> int:
    """The keep `may_finish` if it can be banked at the goal, and `may_bank` if short of it too."""
    if exact and points > need:
        return OVERSHOOT
    if not may_finish:
        return NOT_FULL
    if points >= need:
        return LEGAL
    if points < least:
        return TOO_FEW
    return LEGAL if may_bank else HOT_DICE
