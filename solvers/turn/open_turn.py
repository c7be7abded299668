"""The turn with no goal and no least bank, played for the most points.

Such a turn has no last step to work backwards from. So it is given a distant goal, the *horizon*,
which is doubled until the answer stops changing.
"""

import math
import sys

import numpy as np

from solvers.model import TIE, ConvergenceError, Floats, Model, Progress, StepLimits, silent
from solvers.native.jit import kernel
from solvers.turn import backward
from solvers.turn.forward import slices

# The sweep is compiled here, because `backward` avoids the slow import of numba.
fill_gains = kernel(backward.fill_gains)

_RELATIVE_TOLERANCE = 1e-13
# These bound the horizon, in steps.
_FIRST_HORIZON = 128
_LAST_HORIZON = 2**22
_PAST_ANY_TARGET = 2**14  # `break_even` needs to look no further than this.


def best_mean_points(model: Model, progress: Progress = silent) -> float:
    """Return the highest mean of one turn's points, in steps."""
    if not _can_bank(model):
        return 0.0
    if _never_at_risk(model):
        return math.inf
    gain, change = _settled_gains(model, _LAST_HORIZON, progress)
    if change > _RELATIVE_TOLERANCE:
        raise ConvergenceError(change)
    return float(gain[0, model.dice])


def break_even(model: Model, most: int) -> list[int]:
    """Return the steps in hand from which banking beats rolling on, for 1, 2, ... dice left.

    No result is above `most`.
    """
    if not _can_bank(model) or _never_at_risk(model):
        return [most] * model.dice
    gain, _ = _settled_gains(model, _PAST_ANY_TARGET, silent)
    # Banking k steps gains k, so the turn stops where rolling on gains no more than k.
    in_hand = np.arange(1, len(gain))
    stops = gain[1:, 1:] <= in_hand[:, None] + TIE
    first_stops = in_hand[stops.argmax(axis=0)]
    thresholds: list[int] = np.minimum(first_stops, most).tolist()
    return thresholds


def _settled_gains(model: Model, last_horizon: int, progress: Progress) -> tuple[Floats, float]:
    """Double the horizon until the turn's mean stops changing, or `last_horizon` is reached.

    Return `gain`, and the mean's last relative change. `gain[k, d]` is the mean of the steps that
    the turn banks, if it rolls d dice with k steps in hand.
    """
    horizon = max(2 * int(model.points.max()), _FIRST_HORIZON)
    previous_best = -1.0
    no_worths = np.zeros(1)  # Each bank is worth its points, so no worths are read.
    while True:
        limits = StepLimits(need=horizon, least=0, exact=True, wins=True)
        gain = np.zeros((horizon, model.dice + 1))
        # The work is done in short pieces, so that Ctrl-C is heard.
        for lowest, end in reversed(list(slices(horizon, len(model.points)))):
            fill_gains(model, limits, no_worths, by_points=True, lowest=lowest, end=end, gain=gain)
            progress(1 - lowest / horizon)
        best = float(gain[0, model.dice])
        change = abs(best - previous_best) / max(best, sys.float_info.min)
        if change <= _RELATIVE_TOLERANCE or horizon >= last_horizon:
            return gain, change
        horizon = 2 * horizon
        previous_best = best


def _keeps_of(model: Model, dice: int) -> list[slice]:
    """Return the range of keeps of each class of rolls with so many dice."""
    classes = range(model.first_class[dice], model.first_class[dice + 1])
    return [slice(model.first_keep[roll], model.first_keep[roll + 1]) for roll in classes]


def _can_bank(model: Model) -> bool:
    """Whether any sequence of rolls leads to a keep that may be banked."""
    reachable_dice = {model.dice}
    for dice in range(model.dice, 0, -1):
        if dice not in reachable_dice:
            continue
        for keeps in _keeps_of(model, dice):
            if model.may_bank[keeps].any():
                return True
            reachable_dice.update(model.dice_left[keeps].tolist())
    return False


def _never_at_risk(model: Model) -> bool:
    """Whether a player can roll on for ever, whatever the dice show."""
    # A number of dice is safe if it cannot bust, and every roll has a keep that leaves a safe one.
    safe = model.bust == 0.0
    # A keep leaves fewer dice, which the loop has already judged, or hot dice. Hot dice are assumed
    # to be safe if they cannot bust, and the loop's last iteration checks that assumption.
    for dice in range(1, model.dice + 1):
        safe[dice] &= all(safe[model.dice_left[keeps]].any() for keeps in _keeps_of(model, dice))
    return bool(safe[model.dice])
