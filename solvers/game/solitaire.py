"""Playing alone for the fewest turns to the target.

The usual sweep picks the moves. It maximises, so each standing's worth is the negative of the mean
number of turns that are needed to finish from there.
"""

import numpy as np

from solvers.game.alone import mean_turns
from solvers.game.iteration import NEVER_FINISHES
from solvers.model import ConvergenceError, Floats, Model, Progress, Scoreboard, StepLimits, silent
from solvers.policy import greedy
from solvers.turn.backward import Valuation
from solvers.turn.forward import outcomes_of
from solvers.turn.open_turn import fill_gains

# This stands for infinitely many turns in sums where inf - inf could come up. A player who is only
# sometimes stuck has a share of it as their mean, so any mean from `NEVER_FINISHES` up is infinite.
NEVER = 1e280
_MOST_ROUNDS = 200
_SUDDEN_END = 1e-9  # the chance that a turn ends the game, in `rough_turns`
# The two stages of policy iteration stop once no mean changes by more than these shares.
_NEAR_TOLERANCE, _EXACT_TOLERANCE = 1e-6, 1e-12
_ROUNDING = 1e-14  # `_turns_from` solves its equation G(T) = 1 to within this.


def memory(board: Scoreboard) -> int:
    """Return the bytes that `fewest_turns` takes: two square arrays of doubles, if scores fall."""
    return 0 if board.rising else 2 * 8 * len(board.score) ** 2


def fewest_turns(model: Model, board: Scoreboard, progress: Progress = silent) -> Floats:
    """Return the lowest mean number of turns to finish from each standing.

    It is `NEVER` where finishing is not certain. One more entry follows, a 0 for having won.
    """
    method = _by_backward_induction if board.rising else _by_policy_iteration
    return method(model, board, progress)


def _by_backward_induction(model: Model, board: Scoreboard, progress: Progress) -> Floats:
    """Solve each score from the higher ones, where scores only rise."""
    size = len(board.score)
    worths = np.append(np.full(size, -NEVER), 0.0)  # each score's worth, and then that of a win
    scratch = np.zeros((size, model.dice + 1))  # Each sweep writes its gains here.
    most_turns = 0.0
    for score in reversed(range(size)):
        if board.dead_end[score] < 0:  # The score is not a dead end.
            least = int(board.least[score])
            exact = bool(board.exact[score])
            limits = StepLimits(need=size - score, least=least, exact=exact, wins=True)
            # The first guess is one turn more than the slowest of the higher scores needs.
            worths[score] = -_turns_from(model, limits, worths[score:], scratch, most_turns + 1.0)
            most_turns = max(most_turns, -worths[score])
        progress((1 - score / size) ** 2)
    return -worths


def _turns_from(
    model: Model, limits: StepLimits, worths: Floats, scratch: Floats, guess: float
) -> float:
    """Return the mean number of turns T to finish from a score.

    `worths[k]` is the worth of banking k steps. `worths[0]`, that of a lost turn, is set to -T for
    each T that is tried. Let G(T) be what the best turn then gains over a lost turn. After that
    turn T - G(T) turns remain on average, so T = 1 + T - G(T), or G(T) = 1. G is convex and rises
    with T, so secant steps from above come down to that root without passing it.
    """
    end = limits.need

    def gain_at(turns: float) -> float:
        """Return G(turns), by sweeping the whole turn."""
        worths[0] = -turns
        return fill_gains(model, limits, worths, by_points=False, lowest=0, end=end, gain=scratch)

    turns = guess
    gained = gain_at(guess)
    if gained < 1.0:  # G is convex and G(0) = 0, so T / G(T) is at or above the root.
        turns /= max(gained, 1 / NEVER)
        gained = gain_at(turns)
    earlier_turns = 1.01 * turns  # A secant needs a second point.
    earlier_gain = gain_at(earlier_turns)
    for _ in range(_MOST_ROUNDS):
        if gained - 1.0 <= _ROUNDING or earlier_gain <= gained:  # No step can get closer.
            return turns
        step = (gained - 1.0) * (earlier_turns - turns) / (earlier_gain - gained)
        earlier_turns, earlier_gain = turns, gained
        turns -= step
        gained = gain_at(turns)
    raise ConvergenceError(gained - 1.0)


def _by_policy_iteration(model: Model, board: Scoreboard, progress: Progress) -> Floats:
    """Solve a game whose scores can fall, by improving a policy until its means stand still.

    The exact stage must start from a policy that finishes, so `rough_turns` finds one first.
    """
    turns = rough_turns(model, board, _NEAR_TOLERANCE, lambda done: progress(0.8 * done))
    _improve(model, board, turns, 0.0, _EXACT_TOLERANCE, lambda done: progress(0.8 + 0.2 * done))
    return np.where(turns < NEVER_FINISHES, turns, NEVER)


def rough_turns(
    model: Model, board: Scoreboard, tolerance: float = 0.2, progress: Progress = silent
) -> Floats:
    """Estimate `fewest_turns` quickly, until no mean changes by a share above `tolerance`.

    An early policy may never finish, and its infinite means would show no way to improve. So here
    every turn has a tiny chance to end the game at once.
    """
    # The first guess is high: at least one turn for each step that remains to the target. The board
    # lacks the target, so bound it by the need from 0 to the first goal plus the most a win needs.
    goal_wins = board.at_goal == len(board.score)
    target_bound = board.longest + board.need.max(where=goal_wins, initial=0)
    steps_to_go = target_bound - board.score
    turns = np.append(np.where(board.dead_end < 0, steps_to_go, NEVER), 0.0)
    _improve(model, board, turns, _SUDDEN_END, tolerance, progress)
    return turns


def _improve(
    model: Model,
    board: Scoreboard,
    turns: Floats,
    sudden_end: float,
    tolerance: float,
    progress: Progress,
) -> None:
    """Take the best moves for `turns`, replace `turns` by those moves' means, and repeat."""
    for rounds in range(1, _MOST_ROUNDS + 1):
        worths = -turns[None, :]  # A single row ignores the opponent, so any `other` will do.
        policy = greedy.tabulate(model, board, Valuation(model, board, worths))
        means = mean_turns(board, outcomes_of(policy), other=0, sudden_end=sudden_end, never=NEVER)
        change = np.abs(turns[:-1] / means - 1).max()
        turns[:-1] = means
        # The number of rounds is unknown, so each fills a fifth of what remains of the bar.
        progress(1 - 0.8**rounds)
        if change <= tolerance:
            return
    raise ConvergenceError(change)
