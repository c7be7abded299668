"""The best reply to a fixed policy.

With the reply on i and to move, and the policy on j, let x be the reply's chance. Losing the turn
leaves it q + (1 - b) x, in the terms of `evaluate`. So x = lost + G(lost), which is solved with the
vector sweep and the root search of `equilibrium`.
"""

import functools

import numpy as np

from solvers.game import roots
from solvers.game.equilibrium import first_guess
from solvers.game.evaluate import expected
from solvers.model import Floats, Model, Progress, silent
from solvers.native import wavefront
from solvers.native.jit import kernel
from solvers.native.vectors import LANES
from solvers.turn.backward import best_end
from solvers.turn.forward import Ends, ends_at
from solvers.turn.lanes import Plan, Sheet, plan_for, set_banks, sheet_for, sweep


def solve(
    model: Model, other: Ends, workers: int = 1, progress: Progress = silent
) -> tuple[Floats, Floats]:
    """The reply's chances: `win[i, j]` with it to move, `after[j, i]` with the other."""
    size, plan = model.target, plan_for(model)
    win, after = np.zeros((size, size + 1)), np.ones((size, size + 1))
    searches, residuals = np.full((size, roots.FIELDS), 0.75), np.zeros(size)

    def settler() -> wavefront.Settle:
        sheet, moved = sheet_for(plan), np.zeros((LANES, 2))
        return functools.partial(
            _settle, model, plan, other, sheet, moved, win, after, searches, residuals
        )

    wavefront.run(size, settler, triangle=False, workers=workers, progress=progress)
    roots.accept(residuals)
    return win, after


@kernel
def _settle(
    model: Model,
    plan: Plan,
    other: Ends,
    sheet: Sheet,
    moved: Floats,
    win: Floats,
    after: Floats,
    searches: Floats,
    residuals: Floats,
    start: int,
    top: int,
    bottom: int,
) -> None:
    for diagonal in range(top, bottom - 1, -1):
        first = max(start, diagonal - model.target + 1)
        last = min(start + LANES - 1, diagonal, model.target - 1)
        for i in range(first, last + 1):
            j, lane, search = diagonal - i, i - start, searches[i]
            theirs = ends_at(other, j, i)
            moved[lane, 0], moved[lane, 1] = expected(theirs, win[i, j:]), theirs[0]
            set_banks(sheet, lane, first, model.floor[i], after[j])
            roots.begin(search, first_guess(win, i, j), search[roots.SLOPE])
            if theirs[0] == 0.0:  # with all the time in the world: the best turn, or a draw
                roots.pin(search, max(0.5, best_end(model, i, after[j])))

        settled = False
        while not settled:
            for i in range(first, last + 1):
                q, b = moved[i - start]
                sheet.lost[0, i - start] = q + (1.0 - b) * searches[i, roots.X]
            sweep(plan, sheet, first)
            settled = True
            for i in range(first, last + 1):
                q, b = moved[i - start]
                x = searches[i, roots.X]
                error = sheet.table[i, model.dice - 1, i - start] + (q - b * x)
                if roots.advance(searches[i], error):
                    win[i, diagonal - i], after[diagonal - i, i] = x, sheet.lost[0, i - start]
                    residuals[i] = max(residuals[i], abs(error) if error == error else np.inf)
                else:
                    settled = False
