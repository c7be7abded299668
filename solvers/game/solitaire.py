"""Playing alone: the fewest turns to the target, and the most points in a turn."""

import math

import numpy as np

from solvers.model import TIE, ConvergenceError, Floats, Model, Progress, silent
from solvers.turn.backward import fill_gains, fill_rows
from solvers.turn.forward import slices

# Stands for infinitely many turns in sums where inf - inf could come up.
NEVER = 1e280


def fewest_turns(model: Model, progress: Progress = silent) -> Floats:
    """The lowest mean number of turns to finish from each score, (N + 1,); `NEVER` at dead ends.

    With -turns as the worth of a score, turns[i] = 1 + turns[i] - G(lost = -turns[i]): the turn
    must gain exactly the one turn that it costs. G is convex and rises with turns[i], so secant
    steps from above come down to the root without passing it.
    """
    size = model.target
    after = np.append(np.full(size, -NEVER), 0.0)
    gain = np.zeros((size, model.dice + 1))
    longest = 0.0
    for score in reversed(range(size)):
        if model.can_finish[score]:
            after[score] = -_turns_from(model, score, after, gain, longest + 1.0)
            longest = max(longest, -after[score])
        progress((1 - score / size) ** 2)
    return -after


def _turns_from(model: Model, score: int, after: Floats, gain: Floats, guess: float) -> float:
    def gained(turns: float) -> float:
        return fill_gains(model, score, score, after, -turns, 0.0, gain)

    turns, here = guess, gained(guess)
    if here < 1.0:  # G(0) = 0, so by convexity this lands above the root
        turns /= max(here, 1 / NEVER)
        here = gained(turns)
    last_turns, last = 1.01 * turns, gained(1.01 * turns)
    for _ in range(200):
        if here - 1.0 <= 1e-14 or last <= here:
            return turns
        step = (here - 1.0) * (last_turns - turns) / (last - here)
        last_turns, last = turns, here
        turns -= step
        here = gained(turns)
    raise ConvergenceError(f"the fewest turns from step {score} did not converge")


def best_turn(model: Model, progress: Progress = silent) -> float:
    """The highest mean of one turn's points, in steps, with no target or floor in the way."""
    if not _can_bank(model):
        return 0.0
    if _never_at_risk(model):
        return math.inf
    gain, converged = _open_turn(model, 1 << 22, progress)
    if not converged:
        raise ConvergenceError("the best mean of a turn did not converge")
    return float(gain[0, model.dice])


def break_even(model: Model) -> list[int]:
    """For 1 to D dice left: the least turn at which that player banks, or else the target."""
    if not _can_bank(model) or _never_at_risk(model):
        return [model.target] * model.dice
    gain, _ = _open_turn(model, 1 << 14, silent)  # far past any target, so it need not converge
    stops = gain[1:, 1:] <= np.arange(1, len(gain))[:, None] + TIE
    limits: list[int] = np.minimum(stops.argmax(axis=0) + 1, model.target).tolist()
    return limits


def _open_turn(model: Model, furthest: int, progress: Progress) -> tuple[Floats, bool]:
    """The gains of a turn up to a horizon, which doubles until it makes no difference; if so."""
    horizon, last = 2 * max(int(model.points.max()), 64), -1.0
    while True:
        open_ended = model._replace(target=horizon, exact=True, floor=np.zeros(1, np.int64))
        after, gain = np.arange(horizon + 1.0), np.zeros((horizon, model.dice + 1))
        for lowest, end in reversed(list(slices(horizon, len(model.points)))):
            fill_rows(open_ended, 0, lowest, end, after, 0.0, 0.0, gain)
            progress(1 - lowest / horizon)
        best = gain[0, model.dice]
        if (converged := bool(abs(best - last) <= 1e-13 * best)) or horizon >= furthest:
            return gain, converged
        horizon, last = 2 * horizon, best


def _keeps_of(model: Model, dice: int) -> list[slice]:
    """The keeps of each class of rolls with so many dice."""
    classes = range(model.first_class[dice], model.first_class[dice + 1])
    return [slice(model.first_keep[kind], model.first_keep[kind + 1]) for kind in classes]


def _can_bank(model: Model) -> bool:
    rolled = {model.dice}
    for dice in range(model.dice, 0, -1):
        for keeps in _keeps_of(model, dice) if dice in rolled else ():
            if model.may_bank[keeps].any():
                return True
            rolled.update(model.dice_left[keeps].tolist())
    return False


def _never_at_risk(model: Model) -> bool:
    """Whether a player can roll on for ever, whatever the dice show."""
    safe = model.bust == 0.0
    for dice in range(1, model.dice + 1):  # a keep leads to fewer dice, or to all of them
        safe[dice] &= all(safe[model.dice_left[keeps]].any() for keeps in _keeps_of(model, dice))
    return bool(safe[model.dice])
