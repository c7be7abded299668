"""A safeguarded secant search for the root in [0, 1] of a falling function with slope above -1.

The caller evaluates the function, so that many searches can share one vector sweep. A search is a
row of floats.
"""

import math

import numpy as np

from solvers.model import ConvergenceError, Floats
from solvers.native.jit import helper

# These are the fields of a search: the point to try, the bracket around the root, the last point
# and the function's value there, the estimated fall per unit, the rounds made, whether the search
# has ended, and the slope below which a secant is not trusted.
X, LOW, HIGH, LAST_X, LAST_ERROR, SLOPE, ROUNDS, DONE, _FLAT = range(9)
_FIELDS = 9

TOLERANCE = 2e-13
MAX_RESIDUAL = 1e-12
_BISECT_AFTER = 12  # rounds
_USUAL_SLOPE, _NEARLY_FLAT = 0.75, 1e-5
_MAX_ROUNDS = 200
_FLAT_SPEEDUP = 16  # Where no slope can be measured, the next step is this many times as long.


def searches(*shape: int, may_be_flat: bool = True) -> Floats:
    """Make new searches. If the function `may_be_flat` in places, they take more steps to end."""
    found = np.zeros((*shape, _FIELDS))
    found[..., SLOPE], found[..., _FLAT] = _USUAL_SLOPE, _NEARLY_FLAT if may_be_flat else 0.0
    return found


@helper
def begin(search: Floats, guess: float, slope: float) -> None:
    """Start at `guess`, where the function is thought to fall by `slope`."""
    search[X] = min(max(guess, 0.0), 1.0)
    search[LOW], search[HIGH] = -1.0, 2.0  # This lets 0 and 1 themselves be tried.
    search[SLOPE] = slope
    search[ROUNDS] = search[DONE] = 0.0


@helper
def pin(search: Floats, answer: float) -> None:
    """End a search whose answer is known."""
    search[X], search[DONE] = answer, 1.0


@helper
def advance(search: Floats, error: float, least_slope: float) -> bool:
    """Take the function's value at `search[X]`. Return True if that is the end, or else move X.

    Near X, the function falls by about `least_slope` or more.
    """
    if search[DONE]:
        return True
    x, measured = search[X], False
    if search[ROUNDS]:
        slope = (search[LAST_ERROR] - error) / (x - search[LAST_X])
        measured = slope > 0.0
        search[SLOPE] = min(slope, 1.0) if measured else search[SLOPE] / _FLAT_SPEEDUP
    search[LOW if error > 0.0 else HIGH] = search[LAST_X] = x
    search[LAST_ERROR] = error
    search[ROUNDS] += 1
    low, high = max(search[LOW], 0.0), min(search[HIGH], 1.0)

    # The search ends on a small step, since the error is tiny everywhere if turns seldom bank.
    step = error / search[SLOPE]
    # Where the function is nearly flat, a secant's step proves nothing, and only a bracket does.
    trusted = measured and least_slope >= search[_FLAT]
    close = error == 0.0 or high - low <= TOLERANCE or (trusted and abs(step) <= TOLERANCE)
    if close or search[ROUNDS] == _MAX_ROUNDS:
        search[DONE] = 1.0
        return True
    # Lengthen a tiny step, so that it can cross the root and close the bracket.
    if abs(step) < TOLERANCE / 2:
        step = TOLERANCE / 2 if error > 0.0 else -TOLERANCE / 2
    x = min(max(x + step, 0.0), 1.0)
    # A slow search bisects in every second round, which makes sure that the bracket shrinks.
    must_bisect = search[ROUNDS] > _BISECT_AFTER and int(search[ROUNDS]) % 2 == 1
    search[X] = x if search[LOW] < x < search[HIGH] and not must_bisect else (low + high) / 2
    return False


@helper
def size_of(error: float) -> float:
    """Return an error's absolute value, or infinity for a NaN, which `max` could drop."""
    return abs(error) if error == error else math.inf


def accept(residuals: Floats) -> float:
    """Return the largest Bellman error. Raise if it is too large to call the answer exact."""
    residual = float(residuals.max())
    if not residual <= MAX_RESIDUAL:  # Unlike `>`, this also catches a NaN.
        raise ConvergenceError(residual)
    return residual
