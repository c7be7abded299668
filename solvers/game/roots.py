"""A secant search inside a bracket, which finds the chance to win in a circle (see `pairs`).

That chance is the root in [0, 1] of a falling function whose slope is above -1.
The caller evaluates the function, so that many searches can share one vector sweep. It calls
`begin`, and then gives `advance` the function's value at `search[X]` until that returns True. The
value is called the *error*, as it is 0 at the root. A search is a row of floats.
"""

import math

import numpy as np

from solvers.model import ConvergenceError, Floats
from solvers.native.jit import helper

# These are the fields of a search.
X = 0  # the point to try next, or the answer
LOW, HIGH = 1, 2  # the bracket around the root
LAST_X, LAST_ERROR = 3, 4  # the point that was tried last, and the function's value there
SLOPE = 5  # how fast the function is thought to fall, as a positive number
ROUNDS = 6  # how many points have been tried
DONE = 7  # 1 once the search has ended
_TRUSTED_SLOPE = 8  # the least slope at which a small secant step may end the search
_FIELDS = 9

TOLERANCE = 2e-13
MAX_RESIDUAL = 1e-12
_BISECT_AFTER = 12  # rounds
_USUAL_SLOPE = 0.75
_NEARLY_FLAT = 1e-5
_MAX_ROUNDS = 200
_FLAT_SPEEDUP = 16  # Where no slope can be measured, the next step is this many times as long.


def searches(*shape: int, may_be_flat: bool = True) -> Floats:
    """Make new searches. If the function `may_be_flat` in places, they take more steps to end."""
    new = np.zeros((*shape, _FIELDS))
    new[..., SLOPE] = _USUAL_SLOPE
    new[..., _TRUSTED_SLOPE] = _NEARLY_FLAT if may_be_flat else 0.0
    return new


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
    search[X] = answer
    search[DONE] = 1.0


@helper
def advance(search: Floats, error: float, least_slope: float) -> bool:
    """Take the function's value at `search[X]`. Return True if that is the end, or else move X.

    `least_slope` is the caller's rough lower bound on how fast the function falls near X.
    """
    if search[DONE]:
        return True
    x = search[X]
    has_secant = False
    if search[ROUNDS]:
        slope = (search[LAST_ERROR] - error) / (x - search[LAST_X])
        has_secant = slope > 0.0
        search[SLOPE] = min(slope, 1.0) if has_secant else search[SLOPE] / _FLAT_SPEEDUP
    search[LOW if error > 0.0 else HIGH] = x
    search[LAST_X] = x
    search[LAST_ERROR] = error
    search[ROUNDS] += 1
    low = max(search[LOW], 0.0)
    high = min(search[HIGH], 1.0)

    # The search ends on a small step, not a small error: if turns seldom bank, all errors are tiny.
    step = error / search[SLOPE]
    # Where the function is nearly flat, even a small step may be far from the root.
    trusted = has_secant and least_slope >= search[_TRUSTED_SLOPE]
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
    return math.inf if math.isnan(error) else abs(error)


def accept(residuals: Floats) -> float:
    """Return the largest Bellman error. Raise if it is too large to call the answer exact."""
    residual = float(residuals.max())
    if not residual <= MAX_RESIDUAL:  # Unlike `>`, this also catches a NaN.
        raise ConvergenceError(residual)
    return residual
