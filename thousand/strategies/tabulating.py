"""Getting a strategy's table, if it has one and it fits in memory."""

from solvers.policy.groups import groups_for
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.strategies.base import Bot, name_of
from thousand.strategies.chance import without_chance
from thousand.strategies.move_table import MoveTable
from thousand.system import memory

_SCRATCH_ENTRIES = 1 << 24


def table_entries(strategy: Bot, rules: Rules) -> int:
    """The size of its table, if no two positions shared a plan."""
    board = compile_rules(rules).board
    return groups_for(board, strategy.view(rules)).entries(board)


def table_bytes(strategy: Bot, rules: Rules) -> tuple[int, int]:
    """At most, the memory for making its table, and for keeping its outcomes."""
    entries = table_entries(strategy, rules)
    return min(2 * entries, _SCRATCH_ENTRIES) * (8 + rules.dice) + 4 * entries, 8 * entries


def table_of(
    strategy: Bot, rules: Rules, *, with_outcomes: bool = True, however_slow: bool = False
) -> MoveTable | None:
    strategy.check(rules)
    if strategy.is_slow(rules) and not however_slow:
        return None
    making, keeping = table_bytes(strategy, rules)
    memory.require(making + keeping if with_outcomes else making, f"{name_of(strategy)!r}")
    if strategy.is_built_in:
        return strategy.tabulate(rules)
    return without_chance(strategy, strategy.function, lambda: strategy.tabulate(rules))


def exact_table(strategy: Bot, rules: Rules) -> MoveTable:
    """`table_of`, for work that cannot be done by sampling."""
    table = table_of(strategy, rules, however_slow=True) if strategy.is_exact else None
    if table is None:
        raise InvalidInputError(
            f"{name_of(strategy)!r} can only be sampled, as it uses chance or memory, or is too "
            "slow to ask about every pair of scores; simulate will measure it"
        )
    return table
