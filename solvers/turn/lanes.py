"""The backward sweep of `turn`, tuned: `LANES` turns at once, with no branch on the rules.

The table has a row for each total and 2D *cells* in a row, each a vector. For every number of dice
left, one cell holds the gain of rolling on, and one the better of that and banking. A keep is then
just the offset of a cell from the current row. Rows past the target hold a win or 0.
"""

import itertools
from typing import NamedTuple

import numpy as np

from solvers.model import Flags, Floats, Model
from solvers.native.jit import helper, kernel
from solvers.native.rows import Code, compile_row, run_row
from solvers.native.vectors import LANES, aligned, load, maximum, multiply_add, splat, store


class Plan(NamedTuple):
    """The shape of the table, and the code for a row of it. It holds in this process only."""

    target: int
    dice: int
    winning_rows: int
    rows: int
    may_bank: Flags  # (D + 1,) whether a bank can leave so many dice
    code: Code


class Sheet(NamedTuple):
    """The inputs and the table of one sweep. Each thread has its own."""

    bank: Floats  # (N, LANES) what banking each total is worth; -inf where it is forbidden
    lost: Floats  # (1, LANES)
    table: Floats  # (rows, 2D, LANES); [u, d - 1] is the gain of rolling d dice on the total u


def plan_for(model: Model) -> Plan:
    # Keeps that pass the target from any total are all alike. They are cut down to spare rows,
    # but not so far that every small target would need code of its own.
    points = np.minimum(model.points, max(model.target + 1, 256))
    cells = ((2 * points + model.may_win) * model.dice + model.dice_left - 1).tolist()
    keeps = (tuple(cells[first:end]) for first, end in itertools.pairwise(model.first_keep))
    classes = tuple(zip(model.chance.tolist(), keeps, strict=True))
    by_dice = (classes[first:end] for first, end in itertools.pairwise(model.first_class[1:]))
    reach = int(points.max())
    return Plan(
        target=model.target,
        dice=model.dice,
        winning_rows=1 if model.exact else reach,
        rows=model.target + reach,
        may_bank=np.isin(np.arange(model.dice + 1), model.dice_left[model.may_bank]),
        code=compile_row(tuple(by_dice)),
    )


def sheet_for(plan: Plan) -> Sheet:
    return Sheet(aligned(plan.target), aligned(1), aligned(plan.rows, 2 * plan.dice))


@helper
def set_banks(sheet: Sheet, lane: int, lowest: int, floor: int, after: Floats) -> None:
    """Give a lane its worth of banking each total from `lowest` up."""
    for total in range(lowest, len(sheet.bank)):
        sheet.bank[total, lane] = after[total] if total >= floor else -np.inf


@kernel
def sweep(plan: Plan, sheet: Sheet, lowest: int) -> None:
    """Fill the table from the target down to the total `lowest`. A win is worth 1."""
    table, width = sheet.table, 2 * plan.dice * LANES
    lost, minus = load(sheet.lost, 0), splat(-1.0)
    for total in range(plan.target, plan.target + plan.winning_rows):
        for cell in range(plan.dice, 2 * plan.dice):
            store(table, total * width + cell * LANES, multiply_add(minus, lost, splat(1.0)))

    for total in range(plan.target - 1, lowest - 1, -1):
        row = table[total]
        for address in plan.code.addresses:
            run_row(address, row)
        bank = multiply_add(minus, load(sheet.lost, 0), load(sheet.bank, total * LANES))
        for cell in range(plan.dice):
            mean = load(row, cell * LANES)
            best = maximum(mean, bank) if plan.may_bank[cell + 1] else mean
            store(row, (plan.dice + cell) * LANES, best)
