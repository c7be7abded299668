"""Best play for two where scores only rise, in plain scalar code that checks the tuned solver.

Every pair is a circle (see `solvers.game.pairs`), and every bank leads to a pair of higher scores.
So the pairs are taken from the top down.
"""

import numpy as np

from solvers.game import roots
from solvers.game.pairs import advance, pin_if_stuck, write_pair
from solvers.model import Floats, Model, Scoreboard
from solvers.native.jit import helper, kernel
from solvers.scoreboard import fill_worths, limits_at
from solvers.turn.backward import fill_gains


def solve(model: Model, board: Scoreboard) -> tuple[Floats, float]:
    """The table `win` (S, S) and the largest Bellman error in it."""
    size = len(board.score)
    after, worths = np.ones((size, size + 1)), np.zeros((2, size + 1))
    gain, search = np.zeros((size, model.dice + 1)), roots.searches()
    residuals = np.zeros(size)
    for low in reversed(range(size)):
        residuals[low] = _settle_row(model, board, low, after, worths, gain, search)
    return 1.0 - after[:, :size], roots.accept(residuals)


@helper
def _turn_gain(
    model: Model, board: Scoreboard, score: int, worths: Floats, lost: float, gain: Floats
) -> float:
    worths[0] = lost
    return fill_gains(model, limits_at(board, score), worths, False, 0, board.need[score], gain)


@kernel
def _settle_row(
    model: Model,
    board: Scoreboard,
    low: int,
    after: Floats,
    worths: Floats,
    gain: Floats,
    search: Floats,
) -> float:
    residual, slope, x = 0.0, 0.75, 0.5
    for high in range(len(after) - 1, low - 1, -1):
        fill_worths(board, after, low, high, 1, worths[0])
        fill_worths(board, after, high, low, 1, worths[1])
        roots.begin(search, x, slope)
        pin_if_stuck(board, low, worths[0], high, worths[1], search)
        while True:
            x = search[roots.X]
            theirs = _turn_gain(model, board, high, worths[1], 1.0 - x, gain)
            mine = _turn_gain(model, board, low, worths[0], x - theirs, gain)
            if advance(search, mine, theirs):
                break
        slope = search[roots.SLOPE]
        residual = max(residual, write_pair(after, low, high, x, mine, theirs))
    return residual
