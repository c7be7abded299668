"""Getting a strategy's table of moves, if it has one that fits in memory.

An *entry* of a table is the number of the row of moves for one position and one amount in hand.
"""

from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.strategies import audit
from thousand.strategies.base import Bot, MoveTable, name_of
from thousand.system import memory

_SCRATCH_ENTRIES = 1 << 24  # `solvers.policy.table` fills a table in batches of this size.
_ENTRY_BYTES = 4
_CHANCE_BYTES = 8  # A table's outcomes hold one chance for each entry.
SIMULATE = "simulate will measure it"  # This is the usual advice when there is no exact table.


def table_entries(strategy: Bot, rules: Rules) -> int:
    """Return how many entries a strategy's table would have if no two positions shared a plan."""
    return strategy.groups(rules).entries(compile_rules(rules).board)


def table_bytes(strategy: Bot, rules: Rules) -> tuple[int, int]:
    """Return the most bytes needed to make a strategy's table, and those to keep its outcomes."""
    entries = table_entries(strategy, rules)
    # A batch pads every turn to the longest, which about doubles its entries. While it is filled,
    # each entry is held twice, with a byte for each number of dice to mark if play reaches it.
    scratch = min(2 * entries, _SCRATCH_ENTRIES) * (2 * _ENTRY_BYTES + rules.dice)
    return scratch + _ENTRY_BYTES * entries, _CHANCE_BYTES * entries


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
    making, keeping = table_bytes(strategy, rules)
    memory.require(making + keeping if with_outcomes else making, f"{name_of(strategy)!r}")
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
