"""One turn at a table of any size, valued from the two-player solution.

Let p(j) be the mover's chance in a game of two against seat j. The mover's *estimated chance* is

    1 / (1 + the sum over the other seats j of (1 - p(j)) / p(j))

A bank acts on each other player separately, and all of them move before the mover does again. So
the same formula gives the worth of an end, with p(j) the end's worth against seat j alone.

`worths[k]` is the worth of banking k steps, and `worths[0]` that of a lost turn. The functions
`value_ends` and `value_turn` extend those of `turn/backward.py` to several opponents.
"""

import math

from solvers.model import Floats, Ints
from solvers.native.plain import compilable
from solvers.scoreboard import fill_worths, limits_at
from solvers.turn import backward
from solvers.turn.backward import Valuation


@compilable
def odds_against(chance: float) -> float:
    return (1.0 - chance) / chance if chance > 0.0 else math.inf


@compilable
def value_ends(
    valuation: Valuation, mover: int, others: Ints, worths: Floats, spare: Floats
) -> None:
    """Fill a turn's `worths`, against the other players' standings `others`.

    `spare` is working space of the same length, which holds each end's p(j) for one seat at a time.
    """
    board, after = valuation.board, valuation.after
    # `after[other, mover]` is an end's worth in a game of two, by the standings that it leaves.
    ignores_opponents = len(after) == 1
    if len(others) == 1 or ignores_opponents:
        backward.value_ends(valuation, mover, others[0], worths)
        return
    # `worths` first sums the formula's denominator for each end, and is then inverted.
    ends = board.need[mover] + 1
    for steps in range(ends):
        worths[steps] = 1.0
        spare[steps] = 0.0  # On the barrel, `fill_worths` skips the banks that do not win.
    for other in others:
        fill_worths(board, after, mover, other, first=1, worths=spare)
        for steps in range(ends):
            worths[steps] += odds_against(spare[steps])
    for steps in range(ends):
        worths[steps] = 1.0 / worths[steps]
    if valuation.prefers_progress:
        backward.prefer_progress(board, mover, worths)


@compilable
def value_turn(
    valuation: Valuation, mover: int, others: Ints, worths: Floats, spare: Floats, gain: Floats
) -> float:
    """Fill a turn's `worths` and `gain`, and return the turn's value less that of a lost turn."""
    value_ends(valuation, mover, others, worths, spare)
    limits = limits_at(valuation.board, mover)
    return backward.fill_gains(
        valuation.model, limits, worths, valuation.by_points, lowest=0, end=limits.need, gain=gain
    )
