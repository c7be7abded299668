"""What every strategy is, and how the rest of the toolkit asks one for a move or for its table."""

import abc
import copy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solvers.policy.groups import View
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, find_move
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.errors import StrategyError, ThousandError, short_repr
from thousand.strategies.functions import Function
from thousand.system.neighbours import in_short, raised_at
from thousand.system.pickling import Portable
from thousand.system.text import printable

if TYPE_CHECKING:
    from thousand.strategies.move_table import MoveTable


class Strategy(abc.ABC):
    """A player. `strategy` makes one from a name or a function.

    A subclass gives `choose`. It may remember and gamble, so its results are sampled. Given the
    class itself, the toolkit makes a new instance for each seat of each game.
    """

    name: str = ""

    @abc.abstractmethod
    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        """One of `game.legal_moves()`. Any chance must come from `rng`, or seeds will not hold."""

    def new_game(self) -> None:  # noqa: B027
        """Called before each game: the place to forget the last one."""

    def __repr__(self) -> str:
        return f"<Strategy {name_of(self)}>"


class Origin(NamedTuple):
    """Where a strategy from a file is: as `file.py:name`, and as a file and a line."""

    source: str
    place: str


class Bot(Strategy, Portable):
    """A strategy as the toolkit holds it. No user's class has these names to collide with."""

    # Whether a table, if there is one, allows exact results; and whether making it runs no code of
    # the user's, so that any thread may.
    is_exact = True
    is_built_in = False
    function: Function | None = None  # the user's, if it is made from one
    origin: Origin | None = None

    @property
    def memory(self) -> object:
        """The object of the user's that plays game after game, or None."""
        return self.function.owner if self.function else None

    def needs_carrying(self) -> bool:
        return self.origin is not None

    def tabulate(self, rules: Rules) -> "MoveTable | None":
        """Every move that it can come to make, or None if it must be asked game by game."""
        return None

    def view(self, rules: Rules) -> View:
        """What it looks at."""
        return View()

    def is_slow(self, rules: Rules) -> bool:
        """Whether its table takes so long that it is made only for work that must be exact."""
        return False

    def check(self, rules: Rules) -> None:
        """Raise if it cannot play under these rules."""

    def for_game(self) -> "Bot":
        """What plays one seat of one new game."""
        if self.function is None or self.function.make is None:
            return self
        player = copy.copy(self)
        player.function = self.function.anew()
        return player

    def twin(self) -> "Bot":
        """The same strategy with a memory of its own, for another seat, thread or environment."""
        if self.function is None or self.memory is None:
            return self
        player = copy.copy(self)
        player.function = self.function.twin()
        return player


def name_of(strategy: Strategy) -> str:
    return printable(str(strategy.name or type(strategy).__name__))


def describe(position: Position) -> str:
    dice = (
        f"roll={write_dice(position.roll)}" if position.roll else f"dice_left={position.dice_left}"
    )
    me, opponent = (side if any(side[2:]) else side.score for side in sides(position))
    return f"me={me}, opponent={opponent}, turn={position.turn}, {dice}"


def fault(strategy: Strategy, position: Position, what: str | BaseException) -> StrategyError:
    """The error for what a strategy did, or raised, at a position."""
    origin = strategy.origin if isinstance(strategy, Bot) else None
    place = origin.place if origin else None
    if isinstance(what, BaseException):
        place, what = raised_at(what) or place, f"raised {in_short(what)}"
    who = f"{name_of(strategy)!r} ({place})" if place else repr(name_of(strategy))
    return StrategyError(f"the strategy {who}, at {describe(position)}, {what}")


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
        raise fault(strategy, position, f"returned {short_repr(answer)}, which is not a Move")
    try:
        return find_move(compile_rules(rules), position, answer)
    except ThousandError as error:
        raise fault(strategy, position, f"chose the illegal '{answer}': {error}") from None


def strategy_rng(seed: int, *place: int) -> np.random.Generator:
    """A strategy's own generator for a place in a seeded game. It is unrelated to the dice."""
    return np.random.default_rng([seed, *place])
