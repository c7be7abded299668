"""A solution as tables for pandas. Under folk rules, each player's counters are further columns."""

from typing import Any

import numpy as np
import pandas as pd

from solvers.model import Floats, Ints
from thousand.core.standings import counter_ranges, has_folk_rules
from thousand.core.tables import Tables
from thousand.solving.values import Values
from thousand.system import memory
from thousand.system.progress import progress


def _real(tables: Tables) -> Ints:
    """The standings that can come up, by score and then by counters."""
    numbers = np.flatnonzero(tables.real).tolist()
    return np.array(sorted(numbers, key=tables.standings.__getitem__))


def _positions(tables: Tables, movers: Ints, others: Ints) -> dict[str, Any]:
    rules, fields = tables.rules, np.array(tables.standings)
    # Folk games have millions of rows.
    scores = fields[:, 0].astype(np.int32 if has_folk_rules(rules) else np.int64)
    columns = {"me": scores[movers], "opponent": scores[others]}
    used = ["opened"] if rules.opening and has_folk_rules(rules) else []
    used += [name for name, values in counter_ranges(rules).items() if len(values) > 1]
    for prefix, standings in (("", movers), ("opponent_", others)):
        for name in used:
            column = fields[:, tables.standings[0]._fields.index(name)]
            columns[prefix + name] = column.astype(bool if name == "opened" else np.int8)[standings]
    return columns


def chances(tables: Tables, win: Floats) -> pd.DataFrame:
    real = _real(tables)
    movers, others = np.repeat(real, len(real)), np.tile(real, len(real))
    return pd.DataFrame(_positions(tables, movers, others) | {"win": win[movers, others]})


def stops(values: Values) -> pd.DataFrame:
    from solvers.policy.stop_ranges import StopRanges

    tables, rules, real = values.tables, values.rules, _real(values.tables)
    memory.require(len(real) ** 2 * rules.dice * 2 * 60, "the stop table")
    may_bank = np.array([tables.may_bank_with(dice) for dice in range(rules.dice + 1)])
    ranges, parts = StopRanges(values.valuation, real, may_bank), []
    with progress("Listing stops") as report:
        for mover in real.tolist():
            parts.append(ranges.of(mover))
            report(len(parts) / len(real))
    real = real.astype(np.int32)
    movers = np.repeat(real, [len(part) for part in parts])
    others, dice, low, high = np.concatenate(parts).T
    columns = _positions(tables, movers, real[others])
    integers = columns["me"].dtype
    columns["dice_left"] = dice.astype(integers)
    columns |= {
        "low": low.astype(integers) * rules.step,
        "high": high.astype(integers) * rules.step,
    }
    return pd.DataFrame(columns, copy=False)
