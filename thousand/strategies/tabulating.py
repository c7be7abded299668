"""Getting a strategy's table, if it has one and it fits in memory."""

from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError
from thousand.strategies.base import Bot, name_of
from thousand.strategies.move_table import MoveTable
from thousand.system import memory


def table_bytes(rules: Rules, opponents: int) -> tuple[int, int]:
    """The memory for making a table, and for keeping where its turns end."""
    entries = tables_for(rules).steps ** 2 * opponents
    return entries * (12 + rules.dice), entries * 4


def table_of(strategy: Bot, rules: Rules) -> MoveTable | None:
    strategy.check(rules)
    memory.require(sum(table_bytes(rules, strategy._opponents(rules))), f"{name_of(strategy)!r}")
    return strategy.tabulate(rules)


def exact_table(strategy: Bot, rules: Rules) -> MoveTable:
    """`table_of`, for work that cannot be done by sampling."""
    table = table_of(strategy, rules) if strategy.is_exact else None
    if table is None:
        raise InvalidInputError(
            f"{name_of(strategy)!r} can only be sampled, as it uses chance or memory, or is too "
            "slow to ask about every pair of scores; match or simulate will measure it"
        )
    return table
