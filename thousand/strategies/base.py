"""What every strategy is, and how the rest of the toolkit asks one for a move or for its table."""

import abc

import numpy as np

from solvers.model import Policy
from solvers.turn.forward import Ends, turn_ends
from thousand.core.game import Game
from thousand.core.moves import Move, Position, find_move
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.tables import Classes, tables_for
from thousand.errors import InvalidInputError, StrategyError, ThousandError, shown
from thousand.language.plain import printable
from thousand.system import memory
from thousand.system.progress import progress


class MoveTable:
    """A strategy's moves as arrays, and the classes of rolls that they are listed by."""

    def __init__(self, policy: Policy, classes: Classes) -> None:
        self.policy, self.classes = policy, classes
        self._ends: Ends | None = None

    @property
    def ends(self) -> Ends:
        """Where its turns end. Before Python 3.12, `cached_property` would make threads queue."""
        if self._ends is None:
            with progress("Following turns") as report:
                self._ends = turn_ends(self.policy, report)
        return self._ends


class Strategy(abc.ABC):
    """A player. `strategy` makes one from a name or a function.

    A subclass gives `choose`. It may remember and gamble, so its results are sampled.
    """

    name: str = ""

    @abc.abstractmethod
    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        """One of `game.legal_moves()`. Any chance must come from `rng`, or seeds will not hold."""

    def __repr__(self) -> str:
        return f"<Strategy {name_of(self)}>"


class Bot(Strategy):
    """A strategy as the toolkit holds it. No user's class has these names to collide with."""

    # Whether a table, if there is one, allows exact results; and whether making it runs no code of
    # the user's, so that any thread may.
    is_exact = True
    is_built_in = False

    def tabulate(self, rules: Rules) -> MoveTable | None:
        """Every move that it can come to make, or None if it must be asked game by game."""
        return None

    def _opponents(self, rules: Rules) -> int:
        """At most how many opponent's scores its table tells apart."""
        return 1

    def check(self, rules: Rules) -> None:
        """Raise if it cannot play under these rules."""


class UserClass(Bot):
    """An object of a user's own subclass."""

    def __init__(self, own: Strategy) -> None:
        self.name, self._own = name_of(own), own

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return self._own.choose(game, rng)


def name_of(strategy: Strategy) -> str:
    return printable(str(strategy.name or type(strategy).__name__))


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


def describe(position: Position) -> str:
    dice = (
        f"roll={write_dice(position.roll)}" if position.roll else f"dice_left={position.dice_left}"
    )
    return f"me={position.me}, opponent={position.opponent}, turn={position.turn}, {dice}"


def fault(strategy: Strategy, position: Position, what: str | BaseException) -> StrategyError:
    """The error for what a strategy did, or raised, at a position."""
    if isinstance(what, BaseException):
        what = f"raised {type(what).__name__}: {printable(str(what)[:200])}"
    return StrategyError(f"the strategy {name_of(strategy)!r}, at {describe(position)}, {what}")


def ask(strategy: Strategy, game: Game, rng: np.random.Generator) -> Move:
    """The strategy's move, checked."""
    position = game.position
    try:
        answer = strategy.choose(game, rng)
    except StrategyError:
        raise
    except (Exception, SystemExit) as error:
        raise fault(strategy, position, error) from error
    if game.position is not position:
        raise fault(strategy, position, "changed the game; it must only return a move")
    return vetted(strategy, game.rules, position, answer)


def vetted(strategy: Strategy, rules: Rules, position: Position, answer: object) -> Move:
    if not isinstance(answer, Move):
        raise fault(strategy, position, f"returned {shown(answer)}, which is not a Move")
    try:
        return find_move(tables_for(rules), position, answer)
    except ThousandError as error:
        raise fault(strategy, position, f"chose the illegal '{answer}': {error}") from None


def strategy_rng(seed: int, *place: int) -> np.random.Generator:
    """A strategy's own generator for a place in a seeded game. It says nothing about the dice."""
    return np.random.default_rng([seed, *place])
