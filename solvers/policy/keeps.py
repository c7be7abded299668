"""The keeps of a stop rule: the goal if it is in reach, or else the keep that is rated highest."""

from collections.abc import Callable

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Counts, Floats, Model, Policy, Scoreboard, StepLimits
from solvers.native.jit import kernel
from solvers.policy.groups import alone
from solvers.policy.table import Builder, RowIndex, enter, move_of

# Takes a standing, and gives each keep's rating (K,), or that for each of the turn's points.
Rate = Callable[[int], Floats]


def by_rating(model: Model, board: Scoreboard, rate: Rate) -> Policy:
    """A policy with a move everywhere. Of equal ratings, the earlier keep is taken."""
    builder = Builder(model, board, alone(board))
    for movers, row_of in builder.batches():
        for mover, rows in zip(movers.tolist(), row_of, strict=True):
            limits = StepLimits(int(board.need[mover]), 0, bool(board.exact[mover]), True)
            index = builder.index(limits.need)
            _take_best(model, limits, np.atleast_2d(rate(mover)), index, rows[0])
    return builder.finish()


def most_points(model: Model, board: Scoreboard) -> Policy:
    points = model.points.astype(np.float64)
    return by_rating(model, board, lambda mover: points)


@kernel
def _take_best(
    model: Model, limits: StepLimits, rated: Floats, index: RowIndex, plan: Counts
) -> None:
    for turn in range(limits.need):
        row, ratings = index.rows[index.filled[0]], rated[min(turn, len(rated) - 1)]
        for roll in range(len(model.chance)):
            move, best = NO_MOVE, 0.0
            for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
                points = turn + model.points[keep]
                if may_roll(limits, points):
                    if move == NO_MOVE or ratings[keep] > best:
                        move, best = move_of(model, roll, keep, False), ratings[keep]
                elif may_bank(model, limits, keep, points):
                    move = move_of(model, roll, keep, True)
                    break
            row[roll] = move
        plan[turn] = enter(index)
