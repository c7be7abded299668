"""Best play for two, tuned. It solves the equations of `reference`, a vector of pairs at a time."""

import functools

import numpy as np

from solvers.game import roots
from solvers.game.reference import pin_if_stuck, store
from solvers.model import Floats, Model, Progress, silent
from solvers.native import wavefront
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.turn.lanes import Plan, Sheet, plan_for, set_banks, sheet_for, sweep


def solve(model: Model, workers: int = 1, progress: Progress = silent) -> tuple[Floats, float]:
    """The table `win` (N, N) and the largest Bellman error in it."""
    size, plan = model.target, plan_for(model)
    win, after = np.full((size, size), 0.5), np.ones((size, size + 1))
    # One search for each lower score: a pair inherits the slope of the one before it.
    searches, residuals = np.full((size, roots.FIELDS), 0.75), np.zeros(size)

    def settler() -> wavefront.Settle:
        sheets = sheet_for(plan), sheet_for(plan)
        return functools.partial(_settle, model, plan, *sheets, win, after, searches, residuals)

    wavefront.run(size, settler, triangle=True, workers=workers, progress=progress)
    return win, roots.accept(residuals)


@helper
def first_guess(win: Floats, i: int, j: int) -> float:
    """`win[i, j]`, carried on from its three settled neighbours as a sum of log-odds."""
    last = len(win) - 1
    if i == last or j == last:
        return float(win[min(i + 1, last), min(j + 1, last)])
    a, b, c = win[i + 1, j], win[i, j + 1], win[i + 1, j + 1]
    good, bad = a * b * (1.0 - c), (1.0 - a) * (1.0 - b) * c
    return float(good / (good + bad) if good + bad > 0.0 else b)


@kernel
def _settle(
    model: Model,
    plan: Plan,
    lower: Sheet,
    higher: Sheet,
    win: Floats,
    after: Floats,
    searches: Floats,
    residuals: Floats,
    start: int,
    top: int,
    bottom: int,
) -> None:
    """Settle a strip's pairs on some diagonals. Each player's turns have a sheet of their own."""
    full_roll = model.dice - 1
    for diagonal in range(top, bottom - 1, -1):
        first = max(start, diagonal - model.target + 1)
        last = min(start + LANES - 1, diagonal // 2)
        for low in range(first, last + 1):
            high, search = diagonal - low, searches[low]
            set_banks(lower, low - start, first, model.floor[low], after[high])
            set_banks(higher, low - start, diagonal - last, model.floor[high], after[low])
            roots.begin(search, first_guess(win, low, high), search[roots.SLOPE])
            pin_if_stuck(model, low, high, after, search)

        settled = False
        while not settled:
            for low in range(first, last + 1):
                higher.lost[0, low - start] = 1.0 - searches[low, roots.X]
            sweep(plan, higher, diagonal - last)
            for low in range(first, last + 1):
                theirs = higher.table[diagonal - low, full_roll, low - start]
                lower.lost[0, low - start] = searches[low, roots.X] - theirs
            sweep(plan, lower, first)
            settled = True
            for low in range(first, last + 1):
                theirs = higher.table[diagonal - low, full_roll, low - start]
                mine = lower.table[low, full_roll, low - start]
                settled &= roots.advance(searches[low], mine - theirs)

        for low in range(first, last + 1):
            theirs = higher.table[diagonal - low, full_roll, low - start]
            mine = lower.table[low, full_roll, low - start]
            error = store(low, diagonal - low, searches[low, roots.X], mine, theirs, win, after)
            residuals[low] = max(residuals[low], error)
