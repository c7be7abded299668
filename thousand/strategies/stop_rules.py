"""Strategies that only decide when to bank."""

import abc
import contextlib
import functools
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from solvers.model import Flags, Ints, Policy
from solvers.policy import stopping
from thousand.core.game import Game
from thousand.core.moves import Move, Position, wins
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import shown
from thousand.strategies.base import Bot, MoveTable, fault
from thousand.strategies.functions import STOP, Function
from thousand.strategies.solved import Solved, fewest_turns, greedy_table
from thousand.system.progress import progress

KEEPS = ("threshold", "fewest-turns")
CHANGED_ITS_MIND = (
    "answered the same question differently twice; "
    "a strategy that needs chance or memory must take the argument rng or game"
)

_BATCH = 50_000  # questions between looks at the progress bar and Ctrl-C
_RECHECKS = 500  # of each batch


class StopRule(Bot):
    """Takes a win. Else it takes its keep, and if both are legal, `stops` says bank or roll."""

    def __init__(self, name: str, keeps: str = "threshold") -> None:
        self.name, self._keeps = name, keeps

    @abc.abstractmethod
    def stops(self, rules: Rules, me: Ints, opponent: Ints, turn: Ints, dice_left: Ints) -> Flags:
        """Where to bank, in arrays of positions, in points."""

    def _stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
        return bool(self.stops(game.rules, *np.array(question)[:, None])[0])

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves = game.position, game.legal_moves()
        if wins(game.rules, now.me + now.turn + moves[0].points):
            return moves[0]
        if self._keeps == "threshold":
            keep = next(move for move in moves if not move.bank).keep
        else:
            keep = Solved(self.name, fewest_turns).choose(game, rng).keep
        *bank, roll_on = (move for move in moves if move.keep == keep)
        question = [now.me, now.opponent, now.turn + roll_on.points, roll_on.dice_left]
        return bank[0] if bank and self._stops_here(game, rng, question) else roll_on

    def tabulate(self, rules: Rules) -> MoveTable | None:
        step = rules.step

        def ask(score: Ints, opponent: Ints, turn: int, dice: Ints) -> Flags:
            turns = np.full(len(score), turn * step)
            return self.stops(rules, score * step, opponent * step, turns, dice)

        with progress(f"Asking {self.name}") as report:
            policy = stopping.tabulate(
                _keeps(rules, self._keeps), ask, self._opponents(rules), report
            )
        return MoveTable(policy, tables_for(rules).classes("effects"))


@functools.lru_cache(maxsize=4)
def _keeps(rules: Rules, style: str) -> Policy:
    if style == "threshold":
        return stopping.most_points(tables_for(rules).model)
    return greedy_table(fewest_turns(rules), rules, True).policy


class UserStopRule(StopRule):
    """A stop rule in plain Python. It is asked afresh for every result, as it may have changed."""

    def __init__(self, name: str, keeps: str, function: Function) -> None:
        super().__init__(name, keeps)
        self._function = function
        self._samples: list[tuple[Ints, Flags]] | None = None

    def _opponents(self, rules: Rules) -> int:
        return tables_for(rules).steps if self._function.reads_opponent else 1

    def stops(self, rules: Rules, me: Ints, opponent: Ints, turn: Ints, dice_left: Ints) -> Flags:
        questions, answers = np.array([me, opponent, turn, dice_left]), []
        for first in range(0, len(me), _BATCH):
            batch = questions[:, first : first + _BATCH]
            answers.append(self._answers(batch, rules=rules))
            if self._samples is not None:
                again = np.random.default_rng(first).choice(
                    batch.shape[1], min(batch.shape[1], _RECHECKS), replace=False
                )
                self._samples.append((batch[:, again], answers[-1][again]))
        return np.concatenate(answers)

    def _stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
        batch = np.array(question)[:, None]
        return bool(self._answers(batch, rules=game.rules, game=game, rng=rng)[0])

    def _answers(self, questions: Ints, **others: object) -> Flags:
        count, function = questions.shape[1], self._function
        columns: list[Iterable[Any]] = [
            questions[STOP.index(name)].data
            if name in STOP
            else itertools.repeat(others[name], count)
            for name in function.inputs
        ]
        answers: list[Any] = []
        try:  # extend() keeps the answers so far, which tells where an error came from
            calls = map(function.call, *columns) if columns else (function() for _ in range(count))
            answers.extend(calls)
            if len(answers) < count:  # map() takes a StopIteration for its own end
                raise StopIteration
        except (Exception, SystemExit) as error:
            raise fault(self, _position(questions[:, len(answers)]), error) from error
        # bytes() is far quicker than a look at every type, and passes only small whole numbers.
        with contextlib.suppress(TypeError, ValueError):
            if set(map(type, answers[:_RECHECKS])) == {bool}:
                packed = np.frombuffer(bytes(answers), np.uint8)
                if packed.max() <= 1:
                    return packed.view(np.bool_)
        if not set(map(type, answers)) <= {bool, np.bool_}:
            place = next(n for n, a in enumerate(answers) if not isinstance(a, bool | np.bool_))
            what = f"returned {shown(answers[place])}; a stop rule returns True or False"
            raise fault(self, _position(questions[:, place]), what)
        return np.array(answers, np.bool_)

    def tabulate(self, rules: Rules) -> MoveTable | None:
        if self._function.takes("game", "rng"):
            return None
        noting = UserStopRule(self.name, self._keeps, self._function)
        noting._samples = []
        table = StopRule.tabulate(noting, rules)
        for questions, before in reversed(noting._samples):
            for place in np.flatnonzero(self._answers(questions, rules=rules) != before):
                raise fault(self, _position(questions[:, place]), CHANGED_ITS_MIND)
        return table


def _position(question: Ints) -> Position:
    me, opponent, turn, dice_left = question.tolist()
    return Position(scores=(me, opponent), turn=turn, dice_left=dice_left)
