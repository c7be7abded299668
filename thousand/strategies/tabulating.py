"""Getting a strategy's table of moves, if it has one that fits in memory.

A table's size is counted in *entries*. Each turn has one for every amount of points in hand, and it
holds the number of the row of moves to use there.
"""

from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.strategies import audit
from thousand.strategies.base import Bot, MoveTable, name_of
from thousand.system import memory

_BATCH_ENTRIES = 1 << 24  # `solvers.policy.table` fills a table in batches of this size.
_ENTRY_BYTES = 4
_CHANCE_BYTES = 8  # A table's outcomes hold one chance for each entry.
SIMULATE = "simulate will measure it"  # This is the usual advice when there is no exact table.


def table_entries(strategy: Bot, rules: Rules) -> int:
    """Return the most entries that a strategy's table can have, given what it looks at."""
    return strategy.groups(rules).entries(compile_rules(rules).board)


def table_bytes(strategy: Bot, rules: Rules) -> tuple[int, int]:
    """Return two upper bounds in bytes: for making a strategy's table, and for its outcomes."""
    entries = table_entries(strategy, rules)
    # A batch pads all its turns to the length of the longest, which about doubles its entries.
    batch_entries = min(2 * entries, _BATCH_ENTRIES)
    mark_bytes = rules.dice + 1  # By the dice left, from 0, a byte marks if play reaches the entry.
    batch_bytes = batch_entries * (2 * _ENTRY_BYTES + mark_bytes)  # The entries get copied once.
    return batch_bytes + _ENTRY_BYTES * entries, _CHANCE_BYTES * entries


def table_of(
    strategy: Bot,
    rules: Rules,
    *,
    with_outcomes: bool = True,
    seats: int = 2,
    brief_audit: bool = False,
) -> MoveTable | None:
    """Return a strategy's table, or None if it must be asked game by game.

    `with_outcomes` requires memory for the table's outcomes too. The table of a user's strategy is
    *audited*: compared with its answers in sample games. `brief_audit` plays fewer of those games.
    """
    strategy.check(rules)
    for_table, for_outcomes = table_bytes(strategy, rules)
    needed = for_table + for_outcomes if with_outcomes else for_table
    memory.require(needed, f"{name_of(strategy)!r}")
    token = audit.is_brief.set(brief_audit)
    try:
        return strategy.tabulate(rules, seats)
    finally:
        audit.is_brief.reset(token)


def exact_table(strategy: Bot, rules: Rules, remedy: str = SIMULATE) -> MoveTable:
    """Return a strategy's table for exact work, or raise an error that ends with `remedy`."""
    if strategy.is_exact and (table := table_of(strategy, rules)):
        return table
    raise InvalidInputError(
        f"{name_of(strategy)!r} can only be sampled, as it uses chance or memory, or is too "
        f"slow to ask about every pair of scores; {remedy}"
    )
