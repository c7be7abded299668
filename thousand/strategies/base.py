"""What every strategy is, and how the rest of the toolkit asks one for a move or for its table.

Users subclass `Strategy`. The toolkit turns whatever it is given into a `Bot`, which can also list
all its moves in a `MoveTable`, for exact results and compiled games. `ask` gets one checked move
from a strategy, and `fault` words the error when a strategy goes wrong.
"""

import abc
import copy
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np

from solvers.model import Outcomes, Policy
from solvers.policy.groups import Groups, View, groups_for
from solvers.policy.table import decode, plan_start
from solvers.turn.forward import outcomes_of
from thousand.core.compiled import Classes, compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move, find_move
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.errors import StrategyError, ThousandError, short_repr
from thousand.language.message import Message
from thousand.strategies.functions import Function, in_short, raised_at
from thousand.system.progress import progress
from thousand.system.text import printable
from thousand.system.threads import worker_count


class Strategy(abc.ABC):
    """A player. `strategy` makes one from a name or a function.

    A subclass gives `choose`. It may use memory and chance, so its results are sampled. Given the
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
    """Where a strategy from a file is defined."""

    source: str  # as in `file.py:name`
    place: str  # as in `file.py, line 3`


class MoveTable:
    """All of a strategy's moves: the arrays of its `policy`, and the `classes` of rolls in them."""

    def __init__(self, policy: Policy, classes: Classes) -> None:
        self.policy, self.classes = policy, classes
        self._outcomes: Outcomes | None = None

    @property
    def outcomes(self) -> Outcomes:
        """The chance of each way in which its turns can end."""
        # This is cached by hand, as `cached_property` has one lock for all tables in Python 3.11.
        if self._outcomes is None:
            with progress(Message("work.outcomes")) as report:
                self._outcomes = outcomes_of(self.policy, report, worker_count(None))
        return self._outcomes

    def move_at(self, rules: Rules, position: Position) -> Move:
        """Return the move at a position that the strategy's own play reaches."""
        compiled, policy, roll = compile_rules(rules), self.policy, tuple(sorted(position.roll))
        mover, other = (compiled.number[standing] for standing in sides(position))
        # A turn's plan has a row for each number of steps in hand. A row has a move for each class.
        plan = policy.plans[plan_start(policy, mover, other) :]
        row = policy.rows[plan[position.turn // rules.step]]
        keep_index, bank = decode(int(row[self.classes.number[roll]]))
        return as_move(compiled.offers[roll][keep_index], bank)


class Bot(Strategy):
    """A strategy as the toolkit holds it.

    Users subclass `Strategy` and not this, so their attributes cannot collide with these.
    """

    is_exact = True  # This is false if its table holds random moves, as that of `random` does.
    is_built_in = False  # A built-in strategy runs no code of the user's, so any thread may ask it.
    is_full = False  # A full strategy is asked about every roll, so its table is slow to make.
    function: Function | None = None  # This is the user's function, if the strategy has one.
    origin: Origin | None = None  # This is set if the strategy comes from a file.

    @property
    def memory(self) -> object:
        """The user's object that could carry something from one game into the next, or None."""
        return self.function.memory if self.function else None

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        """Return a table of all its moves, or None if it must be asked game by game.

        A table covers two standings. With more than two `seats`, the leader is the opponent.
        """
        return None

    def view(self, rules: Rules) -> View:
        """Return the parts of a position that it looks at. By default that is its own score."""
        return View()

    def groups(self, rules: Rules) -> Groups:
        """Group the standings that look the same in its `view`, and so share their moves."""
        return groups_for(compile_rules(rules).board, self.view(rules))

    def check(self, rules: Rules) -> None:
        """Raise if it cannot play under these rules."""

    def for_game(self) -> "Bot":
        """Return the player for one seat of a new game. A user's class gets a new instance."""
        is_from_class = self.function is not None and self.function.make is not None
        return self._separate() if is_from_class else self

    def twin(self) -> "Bot":
        """Return the strategy with its own `memory`, for another seat, thread or environment."""
        return self if self.memory is None else self._separate()

    def _separate(self) -> "Bot":
        """Return a copy that has a new instance of the user's class, or a copy of their object."""
        player = copy.copy(self)
        player.function = self.function.separate() if self.function else None
        return player


class Wrapped(Bot):
    """A strategy that passes every call on to another `player`, inside the context `around`.

    For example, a strategy from a file must run with that file's folder on `sys.path`.
    """

    def __init__(self, player: Bot) -> None:
        self.player, self.origin = player, player.origin
        self.is_exact, self.is_full = player.is_exact, player.is_full

    @property
    def name(self) -> str:
        return self.player.name

    @name.setter
    def name(self, name: str) -> None:
        self.player.name = name

    @abc.abstractmethod
    def around(self) -> AbstractContextManager[None]:
        """Return the context in which any of the player's code runs."""

    @abc.abstractmethod
    def wrap(self, player: Bot) -> "Wrapped":
        """Wrap another player in the same context."""

    @property
    def memory(self) -> object:
        return self.player.memory

    def groups(self, rules: Rules) -> Groups:
        return self.player.groups(rules)

    def check(self, rules: Rules) -> None:
        self.player.check(rules)

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        with self.around():
            return self.player.choose(game, rng)

    def new_game(self) -> None:
        with self.around():
            self.player.new_game()

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable | None:
        with self.around():
            return self.player.tabulate(rules, seats)

    def for_game(self) -> Bot:
        with self.around():
            return self.wrap(self.player.for_game())

    def twin(self) -> Bot:
        with self.around():
            return self.wrap(self.player.twin())

    # Without these two methods, `copy` would call the slow `__reduce__` of a strategy from a file.
    def __copy__(self) -> Bot:
        return self.wrap(copy.copy(self.player))

    def __deepcopy__(self, memo: dict[int, Any]) -> Bot:
        return self.wrap(copy.deepcopy(self.player, memo))


def name_of(strategy: Strategy) -> str:
    return printable(str(strategy.name or type(strategy).__name__))


def ask(strategy: Strategy, game: Game, rng: np.random.Generator) -> Move:
    """Ask a strategy for its move, and check that the move is legal."""
    position = game.position
    try:
        answer = strategy.choose(game, rng)
    except StrategyError:
        raise
    except (Exception, SystemExit) as error:
        raise fault(strategy, position, error) from error
    # Every roll or move replaces the position, so this shows whether the strategy played one.
    if game.position is not position:
        raise fault(strategy, position, "changed the game; it must only return a move")
    return legal_answer(strategy, game.rules, position, answer)


def legal_answer(strategy: Strategy, rules: Rules, position: Position, answer: object) -> Move:
    """Return the legal move that a strategy's answer names."""
    if not isinstance(answer, Move):
        raise fault(strategy, position, f"returned {short_repr(answer)}, which is not a Move")
    try:
        return find_move(compile_rules(rules), position, answer)
    except ThousandError as error:
        raise fault(strategy, position, f"chose the illegal '{answer}': {error}") from None


def fault(strategy: Strategy, position: Position, what: str | BaseException) -> StrategyError:
    """Return the error for a strategy's wrong answer, or its exception, at a position."""
    who = repr(name_of(strategy))
    if isinstance(strategy, Bot) and strategy.origin:
        # The line that raised is more useful than the line that defines the strategy.
        raising_line = raised_at(what) if isinstance(what, BaseException) else None
        who += f" ({raising_line or strategy.origin.place})"
    if isinstance(what, BaseException):
        what = f"raised {in_short(what)}"
    # A standing is shown as a bare score unless it has bolts, tries or falls.
    me, opponent = (s if s.bolts or s.tries or s.falls else s.score for s in sides(position))
    roll = position.roll
    dice = f"roll={write_dice(roll)}" if roll else f"dice_left={position.dice_left}"
    where = f"me={me}, opponent={opponent}, turn={position.turn}, {dice}"
    return StrategyError(f"the strategy {who}, at {where}, {what}")


def strategy_rng(seed: int, *place: int) -> np.random.Generator:
    """Return a strategy's generator, which is unrelated to the dice.

    The numbers in `place`, such as the game's and the seat's, tell one seed's generators apart.
    """
    return np.random.default_rng([seed, *place])
