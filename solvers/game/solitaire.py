"""Playing alone for the fewest turns to the target."""

import numpy as np

from solvers.game.alone import mean_turns
from solvers.model import ConvergenceError, Floats, Model, Progress, Scoreboard, StepLimits, silent
from solvers.policy import greedy
from solvers.turn.backward import Valuation
from solvers.turn.forward import outcomes_of
from solvers.turn.open_turn import fill_gains

# This stands for infinitely many turns in sums where inf - inf could come up.
NEVER = 1e280
_MOST_ROUNDS = 200


def memory(board: Scoreboard) -> int:
    return 0 if board.rising else 16 * len(board.score) ** 2


def fewest_turns(model: Model, board: Scoreboard, progress: Progress = silent) -> Floats:
    """The lowest mean number of turns to finish from each standing, and 0 for a win: (S + 1,).

    It is `NEVER` where finishing is not certain.
    """
    method = _by_backward_induction if board.rising else _by_policy_iteration
    return method(model, board, progress)


def _by_backward_induction(model: Model, board: Scoreboard, progress: Progress) -> Floats:
    size = len(board.score)
    after = np.append(np.full(size, -NEVER), 0.0)
    gain = np.zeros((size, model.dice + 1))
    longest = 0.0
    for score in reversed(range(size)):
        if board.dead_end[score] < 0:
            limits = StepLimits(
                size - score, int(board.least[score]), bool(board.exact[score]), True
            )
            after[score] = -_turns_from(model, limits, after[score:], gain, longest + 1.0)
            longest = max(longest, -after[score])
        progress((1 - score / size) ** 2)
    return -after


def _turns_from(
    model: Model, limits: StepLimits, worths: Floats, gain: Floats, guess: float
) -> float:
    """The mean T from one score, given minus the means of the higher ones as `worths`.

    A turn costs one turn, so it must gain one: G(lost = -T) = 1. G is convex and rises with T, so
    secant steps from above come down to the root without passing it.
    """

    def gained(turns: float) -> float:
        worths[0] = -turns
        return fill_gains(model, limits, worths, False, 0, limits.need, gain)

    turns, here = guess, gained(guess)
    if here < 1.0:  # G(0) = 0, so by convexity this lands above the root.
        turns /= max(here, 1 / NEVER)
        here = gained(turns)
    last_turns, last = 1.01 * turns, gained(1.01 * turns)
    for _ in range(_MOST_ROUNDS):
        if here - 1.0 <= 1e-14 or last <= here:
            return turns
        step = (here - 1.0) * (last_turns - turns) / (last - here)
        last_turns, last = turns, here
        turns -= step
        here = gained(turns)
    raise ConvergenceError(here - 1.0)


def _by_policy_iteration(model: Model, board: Scoreboard, progress: Progress) -> Floats:
    """Improve a policy until its mean turns stop changing.

    A first policy may never finish, so at first every turn has a tiny chance to end the game.
    """
    left = board.longest + board.need.max(where=board.at_goal == len(board.score), initial=0)
    turns = np.append(np.where(board.dead_end < 0, left - board.score, NEVER), 0.0)
    rounds = 0
    for leak, tolerance in ((1e-9, 1e-6), (0.0, 1e-12)):
        change = np.inf
        while change > tolerance:
            rounds += 1
            if rounds > _MOST_ROUNDS:
                raise ConvergenceError(change)
            policy = greedy.tabulate(model, board, Valuation(model, board, -turns[None, :]))
            means = mean_turns(board, outcomes_of(policy), 0, leak=leak, never=NEVER)
            change, turns[:-1] = np.abs(turns[:-1] / means - 1).max(), means
            progress(1 - 0.8**rounds)
    return np.where(turns < 1e200, turns, NEVER)
