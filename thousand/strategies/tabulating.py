"""A strategy's table of moves, and the way to get it if it has one that fits in memory."""

from solvers.model import Policy
from solvers.policy.table import decode
from solvers.turn.forward import Outcomes, outcomes_of
from thousand.core.compiled import Classes, compile_rules
from thousand.core.moves import Move, as_move
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.language.message import Message
from thousand.strategies import audit
from thousand.strategies.base import Bot, name_of
from thousand.system import memory
from thousand.system.progress import progress
from thousand.system.threads import worker_count

_SCRATCH_ENTRIES = 1 << 24  # A table is filled in batches of this size.
_PLAN_BYTES, _CHANCE_BYTES = 4, 8  # for each entry
SIMULATE = "simulate will measure it"


class MoveTable:
    """A strategy's policy, and the classes of rolls that it is listed by."""

    def __init__(self, policy: Policy, classes: Classes) -> None:
        self.policy, self.classes = policy, classes
        self._outcomes: Outcomes | None = None

    # A `cached_property` would make all threads queue for one lock in Python 3.11.
    @property
    def outcomes(self) -> Outcomes:
        """The chance of each way in which its turns can end."""
        if self._outcomes is None:
            with progress(Message("work.outcomes")) as report:
                self._outcomes = outcomes_of(self.policy, report, worker_count(None))
        return self._outcomes

    def move_at(self, rules: Rules, position: Position) -> Move:
        """The move at a position that the strategy's own play reaches."""
        compiled, policy, roll = compile_rules(rules), self.policy, tuple(sorted(position.roll))
        mover, other = (compiled.number[standing] for standing in sides(position))
        plan = policy.plan_at[mover, other if policy.plan_at.shape[1] > 1 else 0]
        row = policy.rows[policy.plans[plan + position.turn // rules.step]]
        place, bank = decode(int(row[self.classes.number[roll]]))
        return as_move(compiled.offers[roll][place], bank)


def table_entries(strategy: Bot, rules: Rules) -> int:
    """The size that a strategy's table would have if no two positions shared a plan."""
    return strategy.groups(rules).entries(compile_rules(rules).board)


def table_bytes(strategy: Bot, rules: Rules) -> tuple[int, int]:
    """The most memory that is needed to make a strategy's table, and to keep its outcomes."""
    entries = table_entries(strategy, rules)
    # While it is filled, an entry has two row numbers, and a mark for each number of dice.
    scratch = min(2 * entries, _SCRATCH_ENTRIES) * (2 * _PLAN_BYTES + rules.dice)
    return scratch + _PLAN_BYTES * entries, _CHANCE_BYTES * entries


def table_of(
    strategy: Bot,
    rules: Rules,
    *,
    with_outcomes: bool = True,
    however_slow: bool = False,
    seats: int = 2,
    brief_audit: bool = False,
) -> MoveTable | None:
    """A strategy's table, or None if it must be asked game by game.

    With more than two `seats`, the table is to be read by the mover's and the leader's standings.
    A brief audit asks only the fixed part of its questions, which suits long searches.
    """
    strategy.check(rules)
    if strategy.is_slow(rules) and not however_slow:
        return None
    making, keeping = table_bytes(strategy, rules)
    memory.require(making + keeping if with_outcomes else making, f"{name_of(strategy)!r}")
    token = audit.is_brief.set(brief_audit)
    try:
        return strategy.tabulate_for(rules, seats)
    finally:
        audit.is_brief.reset(token)


def exact_table(strategy: Bot, rules: Rules, remedy: str = SIMULATE) -> MoveTable:
    """A strategy's table, for work that cannot be sampled. The `remedy` ends a refusal."""
    if strategy.is_exact and (table := table_of(strategy, rules, however_slow=True)):
        return table
    raise InvalidInputError(
        f"{name_of(strategy)!r} can only be sampled, as it uses chance or memory, or is too "
        f"slow to ask about every pair of scores; {remedy}"
    )
