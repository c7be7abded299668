"""A solution as tables for pandas. Under folk rules, each player's counters are further columns."""

from typing import Any

import numpy as np
import pandas as pd

from solvers.model import Floats, Ints
from thousand.core.compiled import CompiledRules
from thousand.core.standings import counter_ranges, has_folk_rules
from thousand.solving.values import Values
from thousand.system import memory
from thousand.system.progress import progress

# The stop table takes this many bytes, about two rows, for each position and number of dice.
_STOP_BYTES = 120


def _reachable_standings(compiled: CompiledRules) -> Ints:
    """Return the numbers of the standings that can come up, by score and then by counters."""
    numbers = np.flatnonzero(compiled.real).tolist()
    return np.array(sorted(numbers, key=compiled.standings.__getitem__))


def _position_columns(compiled: CompiledRules, movers: Ints, others: Ints) -> dict[str, Any]:
    """Return both players' scores and counters, as columns with a row for each position."""
    rules, fields = compiled.rules, np.array(compiled.standings)
    # Folk games have millions of rows, so their columns get smaller types.
    scores = fields[:, 0].astype(np.int32 if has_folk_rules(rules) else np.int64)
    columns = {"me": scores[movers], "opponent": scores[others]}
    counters = ["opened"] if rules.opening and has_folk_rules(rules) else []
    counters += [name for name, values in counter_ranges(rules).items() if len(values) > 1]
    for prefix, standings in (("", movers), ("opponent_", others)):
        for name in counters:
            column = fields[:, compiled.standings[0]._fields.index(name)]
            columns[prefix + name] = column.astype(bool if name == "opened" else np.int8)[standings]
    return columns


def chances(compiled: CompiledRules, win: Floats) -> pd.DataFrame:
    """Return a table with a row for each position, and the mover's chance to win there."""
    real = _reachable_standings(compiled)
    movers, others = np.repeat(real, len(real)), np.tile(real, len(real))
    return pd.DataFrame(_position_columns(compiled, movers, others) | {"win": win[movers, others]})


def stops(values: Values) -> pd.DataFrame:
    """Return a table of the ranges of a turn's points to bank, by position and dice left."""
    from solvers.policy.stop_ranges import StopRanges

    compiled, rules, real = values.compiled, values.rules, _reachable_standings(values.compiled)
    memory.require(len(real) ** 2 * rules.dice * _STOP_BYTES, "the stop table")
    may_bank = np.array([compiled.may_bank_with(dice) for dice in range(rules.dice + 1)])
    ranges, parts = StopRanges(values.valuation, real, may_bank), []
    with progress("Listing stops") as report:
        for mover in real.tolist():
            parts.append(ranges.of(mover))
            report(len(parts) / len(real))
    real = real.astype(np.int32)
    movers = np.repeat(real, [len(part) for part in parts])
    others, dice, low, high = np.concatenate(parts).T
    columns = _position_columns(compiled, movers, real[others])
    integers = columns["me"].dtype
    columns["dice_left"] = dice.astype(integers)
    columns |= {
        "low": low.astype(integers) * rules.step,
        "high": high.astype(integers) * rules.step,
    }
    return pd.DataFrame(columns, copy=False)
