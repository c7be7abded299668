"""The turns that a fixed policy takes to finish alone, while the opponent stands still."""

import math

import numpy as np

from solvers.model import Floats, Scoreboard
from solvers.native.jit import helper, kernel, kernel_with
from solvers.turn.ends import pass_on, side_of
from solvers.turn.forward import Outcomes, plan_start, slices

NEGLIGIBLE = 1e-17


def turns_alone(
    board: Scoreboard, outcomes: Outcomes, mover: int, other: int, limit: int
) -> tuple[Floats, Floats]:
    """The chances to finish on turn n, and to be playing still after it, for n up to `limit`."""
    where = np.zeros((2, len(board.score) + 1))
    finished, left = np.zeros(limit + 1), np.zeros(limit + 1)
    where[0, mover] = left[0] = 1.0
    for first, last in slices(limit, len(board.score) * board.longest // 8 + 1):
        if left[first] >= NEGLIGIBLE:
            turns = slice(first + 1, last + 1)
            _play(board, outcomes, other, where[0], where[1], finished[turns], left[turns])
    return finished, left


@helper
def _take_turn(
    board: Scoreboard, outcomes: Outcomes, mover: int, other: int, weight: float, onward: Floats
) -> None:
    plan = plan_start(outcomes, mover, other)
    sides = side_of(board, mover), side_of(board, other)
    pass_on(outcomes.chances, plan, weight, onward, onward, sides[0], sides[1])
    onward[board.lost[mover]] += weight * (1.0 - outcomes.chances[plan])


@kernel_with(reorder=True)
def _play(
    board: Scoreboard,
    outcomes: Outcomes,
    other: int,
    where: Floats,
    onward: Floats,
    finished: Floats,
    left: Floats,
) -> None:
    """Play `len(finished)` more turns from the chances `where` of each standing."""
    size = len(board.score)
    for turn in range(len(finished)):
        for mover in range(size):
            if where[mover] > NEGLIGIBLE**2:
                _take_turn(board, outcomes, mover, other, where[mover], onward)
        rest = 0.0
        for mover in range(size):
            where[mover], onward[mover] = onward[mover], 0.0
            rest += where[mover]
        finished[turn], left[turn], onward[size] = onward[size], rest, 0.0
        if rest < NEGLIGIBLE:
            break


def mean_turns(
    board: Scoreboard, outcomes: Outcomes, other: int, *, leak: float = 0.0, never: float = math.inf
) -> Floats:
    """The mean number of turns to finish from each standing, or `never` if it may not.

    With a `leak`, each turn has that chance to end the game at once.
    """
    size = len(board.score)
    steps = np.zeros((size, size + 1))
    _fill_steps(board, outcomes, other, steps)
    steps[:, size] += leak
    steps[board.dead_end >= 0] = 0.0
    # In the board's order few turns lead back, so there is little to eliminate.
    steps = steps[np.ix_(board.order, np.append(board.order, size))]
    turns = np.append(np.ones(size), 0.0)
    _eliminate(steps, turns, never)
    return turns[np.argsort(board.order)]


@kernel
def _fill_steps(board: Scoreboard, outcomes: Outcomes, other: int, steps: Floats) -> None:
    for mover in range(len(steps)):
        _take_turn(board, outcomes, mover, other, 1.0, steps[mover])


@kernel_with(reorder=True)
def _eliminate(steps: Floats, turns: Floats, never: float) -> None:
    """Solve turns = 1 + steps @ turns, with no subtraction, so that tiny chances are not lost."""
    for k in range(len(steps)):
        onward, leaves = steps[k, k + 1 :], 0.0
        for chance in onward:
            leaves += chance
        if leaves == 0.0:
            onward[-1], turns[k], leaves = 1.0, never, 1.0
        turns[k] = min(turns[k] / leaves, never)
        for j in range(len(onward)):
            onward[j] /= leaves
        for i in range(k + 1, len(steps)):
            back, row = steps[i, k], steps[i, k + 1 :]
            if back > 0.0:
                turns[i] += back * turns[k]
                for j in range(len(onward)):
                    row[j] += back * onward[j]
    for k in range(len(steps) - 1, -1, -1):
        for j in range(k + 1, len(steps)):
            if steps[k, j] > 0.0:
                turns[k] = min(turns[k] + steps[k, j] * turns[j], never)
