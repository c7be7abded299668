"""Best play for two, one pair of scores at a time: the readable reference and the baseline.

`win[i, j]` is the chance of the player to move, who has i against j. With G the gain of a whole
turn (see `turn`), and a lost turn handing the dice over,

    win[i, j] = 1 - win[j, i] + G(i against j, lost = 1 - win[j, i])

and likewise for `win[j, i]`. All else in G belongs to higher scores, so the pairs are taken from
the top down. Given x = win[i, j], the second equation yields win[j, i], and the first then holds
if the two players' gains are equal. Their difference falls as x grows, and its root is sought.
"""

import numpy as np

from solvers.game import roots
from solvers.model import Floats, Model
from solvers.native.jit import helper, kernel
from solvers.turn.backward import best_end, fill_gains


def solve(model: Model) -> tuple[Floats, float]:
    """The table `win` (N, N) and the largest Bellman error in it."""
    size = model.target
    win, after = np.full((size, size), 0.5), np.ones((size, size + 1))
    gain, search = np.zeros((size, model.dice + 1)), np.zeros(roots.FIELDS)
    residuals = np.zeros(size)
    for low in reversed(range(size)):
        residuals[low] = _settle_row(model, low, win, after, gain, search)
    return win, roots.accept(residuals)


@kernel
def _settle_row(
    model: Model, low: int, win: Floats, after: Floats, gain: Floats, search: Floats
) -> float:
    residual, slope = 0.0, 0.75
    for high in range(model.target - 1, low - 1, -1):
        roots.begin(search, win[low, min(high + 1, model.target - 1)], slope)
        pin_if_stuck(model, low, high, after, search)
        while True:
            x = search[roots.X]
            theirs = fill_gains(model, high, high, after[low], 1.0 - x, 0.0, gain)
            mine = fill_gains(model, low, low, after[high], x - theirs, 0.0, gain)
            if roots.advance(search, mine - theirs):
                break
        slope = search[roots.SLOPE]
        residual = max(residual, store(low, high, x, mine, theirs, win, after))
    return residual


@helper
def pin_if_stuck(model: Model, low: int, high: int, after: Floats, search: Floats) -> None:
    """If neither player gains by leaving this pair, many x will do: take the one nearest a half."""
    least = best_end(model, low, after[high])
    most = 1.0 - best_end(model, high, after[low])
    if least <= most:
        roots.pin(search, min(max(0.5, least), most))


@helper
def store(
    low: int, high: int, x: float, mine: float, theirs: float, win: Floats, after: Floats
) -> float:
    """Write down a settled pair, and return its Bellman error.

    `after[j, u]` is the chance of a player who ends a turn on u against j.
    """
    y = min(1.0 - x + theirs, 1.0)
    win[high, low], after[high, low] = y, 1.0 - y
    win[low, high], after[low, high] = x, 1.0 - x
    error = max(abs(mine - theirs), abs(y - x) if low == high else 0.0)
    return error if error == error else np.inf  # max() would drop a NaN
