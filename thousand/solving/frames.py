"""The DataFrames of a solution: every position's chance to win, and where to bank.

A row names its position by both scores. Under folk rules it also has both players' *counters*:
whether they have opened, and their bolts, tries and falls. In the code, a standing is given by its
index in `compiled.standings`.
"""

from typing import Any

import numpy as np
import pandas as pd

from solvers.model import Floats, Ints
from thousand.core.compiled import CompiledRules
from thousand.core.standings import Standing, counter_ranges, has_folk_rules
from thousand.solving.values import Values
from thousand.system import memory
from thousand.system.progress import progress

# This estimates the memory of `stops_frame` for each position and number of dice: about two rows.
_STOP_BYTES = 120


def _reachable_standings(compiled: CompiledRules) -> Ints:
    """Return all standings but those on the truck, sorted by score and then by counters."""
    indices = np.flatnonzero(compiled.real).tolist()
    return np.array(sorted(indices, key=lambda index: compiled.standings[index]))


def _position_columns(compiled: CompiledRules, movers: Ints, others: Ints) -> dict[str, Any]:
    """Return both players' scores and counters, as columns with a row for each position."""
    rules = compiled.rules
    # Each field of `Standing` becomes an array with an entry for every standing.
    fields = dict(zip(Standing._fields, np.array(compiled.standings).T, strict=True))
    # Folk games have millions of rows, so their columns get smaller types.
    scores = fields["score"].astype(np.int32 if has_folk_rules(rules) else np.int64)
    columns = {"me": scores[movers], "opponent": scores[others]}
    # Only the counters that can vary under these rules get a column.
    counters = ["opened"] if rules.opening and has_folk_rules(rules) else []
    counters += [name for name, values in counter_ranges(rules).items() if len(values) > 1]
    for prefix, standings in (("", movers), ("opponent_", others)):
        for name in counters:
            column = fields[name].astype(bool if name == "opened" else np.int8)
            columns[prefix + name] = column[standings]
    return columns


def chances_frame(compiled: CompiledRules, win: Floats) -> pd.DataFrame:
    """Return a row for each position, with the mover's chance to win there."""
    standings = _reachable_standings(compiled)
    movers, others = np.repeat(standings, len(standings)), np.tile(standings, len(standings))
    return pd.DataFrame(_position_columns(compiled, movers, others) | {"win": win[movers, others]})


def stops_frame(values: Values) -> pd.DataFrame:
    """Return a row for each range of a turn's points, `low` to `high`, in which banking is best."""
    from solvers.policy.stop_ranges import StopRanges

    compiled, rules = values.compiled, values.rules
    standings = _reachable_standings(compiled)
    memory.require(len(standings) ** 2 * rules.dice * _STOP_BYTES, "the stop table")
    may_bank = np.array([compiled.may_bank_with(dice) for dice in range(rules.dice + 1)])
    ranges = StopRanges(values.valuation, others=standings, may_bank=may_bank)
    rows_by_mover = []
    with progress("Listing stops") as report:
        for mover in standings.tolist():
            rows_by_mover.append(ranges.of(mover))
            report(len(rows_by_mover) / len(standings))
    standings = standings.astype(np.int32)  # This halves the memory of the two arrays below.
    movers = np.repeat(standings, [len(rows) for rows in rows_by_mover])
    place_of_other, dice_left, low_steps, high_steps = np.concatenate(rows_by_mover).T
    columns = _position_columns(compiled, movers, standings[place_of_other])
    integer_type = columns["me"].dtype
    columns["dice_left"] = dice_left.astype(integer_type)
    columns["low"] = low_steps.astype(integer_type) * rules.step
    columns["high"] = high_steps.astype(integer_type) * rules.step
    return pd.DataFrame(columns, copy=False)
