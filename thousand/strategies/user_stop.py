"""Users' stop rules."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np

from solvers.model import Flags, Ints
from thousand.core.game import Game
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.errors import shown
from thousand.strategies.base import fault
from thousand.strategies.functions import STOP, Function
from thousand.strategies.move_table import MoveTable, View
from thousand.strategies.stop_rules import CHANGED_ITS_MIND, Questions, StopRule

_BATCH = 50_000  # questions between looks at the progress bar and Ctrl-C
_RECHECKS = 500  # of each batch


class UserStopRule(StopRule):
    """A stop rule in plain Python. It is asked afresh for every result, as it may have changed."""

    def __init__(self, name: str, keeps: str, function: Function) -> None:
        super().__init__(name, keeps)
        self._function = function
        self._samples: list[tuple[Ints, Flags]] | None = None

    def view(self, rules: Rules) -> View:
        return View("score", "score" if self._function.reads_opponent else "nothing")

    def stops(self, rules: Rules, questions: Questions) -> Flags:
        columns, answers = np.array(questions), []
        for first in range(0, len(questions.me), _BATCH):
            batch = columns[:, first : first + _BATCH]
            answers.append(self._answers(batch, rules=rules))
            if self._samples is not None:
                again = np.random.default_rng(first).choice(
                    batch.shape[1], min(batch.shape[1], _RECHECKS), replace=False
                )
                self._samples.append((batch[:, again], answers[-1][again]))
        return np.concatenate(answers)

    def stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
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
    me, opponent, turn, dice_left = question[:4].tolist()
    return Position(scores=(me, opponent), turn=turn, dice_left=dice_left)
