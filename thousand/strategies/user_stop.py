"""Users' stop rules."""

import contextlib
import copy
import itertools
import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from solvers.model import Flags
from solvers.native import callback
from solvers.policy.groups import View
from thousand.core.game import Game
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.standings import COUNTERS, Standing
from thousand.errors import short_repr
from thousand.language.message import Message
from thousand.strategies.base import fault
from thousand.strategies.chance import CHANGED_ITS_MIND
from thousand.strategies.functions import Function
from thousand.strategies.move_table import MoveTable
from thousand.strategies.stop_rules import Questions, StopRule
from thousand.system.progress import notice, progress

_BATCH = 50_000  # questions between looks at the progress bar and Ctrl-C
_RECHECKS = 500  # of each batch
_SLOW = 2.0  # seconds


class UserStopRule(StopRule):
    """A user's stop rule. It is asked afresh for every result, as it may have changed."""

    function: Function
    vectorized = False

    def __init__(self, name: str, keeps: str, function: Function) -> None:
        super().__init__(name, keeps)
        self.function = function
        self._samples: list[tuple[Questions, Flags]] = []
        self._slow_after = 0.0

    def looks_at(self) -> View:
        mine, theirs = self.function.takes(*COUNTERS), self.function.reads_opponent
        return View("standing" if mine else "score", "score" if theirs else "nothing")

    def stops(self, rules: Rules, questions: Questions) -> Flags:
        answers = []
        for first in range(0, len(questions.me), _BATCH):
            batch = _part(questions, slice(first, first + _BATCH))
            again = np.arange(0, len(batch.me), max(len(batch.me) // _RECHECKS, 1))
            sample = _part(batch, again)  # before the call, as a rule may write to its arrays
            answers.append(self._answers(batch, rules=rules))
            self._samples.append((sample, answers[-1][again]))
        return np.concatenate(answers)

    def stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
        batch = Questions(*np.array(question)[:, None])
        ask = self._on_arrays if self.vectorized else self._one_by_one
        return bool(ask(batch, rules=game.rules, game=game, rng=rng)[0])

    def _answers(self, questions: Questions, rules: Rules) -> Flags:
        if self.vectorized:
            return self._on_arrays(questions, rules=rules)
        function = self.function
        if function.rest is not None and callback.is_compiled(function.own):
            with contextlib.suppress(Exception):  # one by one, the fault is found and named
                columns = np.stack([getattr(questions, name) for name in function.inputs], axis=1)
                answers = np.zeros(len(columns), np.bool_)
                callback.loop_over(function.own, columns.shape[1])(columns, function.rest, answers)
                return answers
        if time.monotonic() > self._slow_after:
            notice(
                "A plain stop rule is asked millions of questions. It is far quicker with "
                "@numba.njit, or written for arrays and given as strategy(f, vectorized=True)."
            )
        return self._one_by_one(questions, rules=rules)

    def _on_arrays(self, questions: Questions, **others: object) -> Flags:
        try:
            answer = self.function(**questions._asdict(), **others)
            answers = np.asarray(answer)
        except (Exception, SystemExit) as error:
            raise fault(self, _position(questions, 0), error) from error
        if answers.dtype != np.bool_ or answers.shape not in ((), questions.me.shape):
            what = f"returned {short_repr(answer)}; it must return True or False for each position"
            raise fault(self, _position(questions, 0), what)
        return np.broadcast_to(answers, questions.me.shape).copy()

    def _one_by_one(self, questions: Questions, **others: object) -> Flags:
        count, function = len(questions.me), self.function
        columns: list[Iterable[Any]] = [
            itertools.repeat(others[name], count)
            if name in others
            else getattr(questions, name).data
            for name in function.inputs
        ]
        answers: list[Any] = []
        try:  # extend() keeps the answers so far, which tells where an error came from
            calls = map(function.call, *columns) if columns else (function() for _ in range(count))
            answers.extend(calls)
            if len(answers) < count:  # map() takes a StopIteration for its own end
                raise StopIteration
        except (Exception, SystemExit) as error:
            raise fault(self, _position(questions, len(answers)), error) from error
        # bytes() is far quicker than a look at every type, and passes only small whole numbers.
        with contextlib.suppress(TypeError, ValueError):
            if set(map(type, answers[:_RECHECKS])) == {bool}:
                packed = np.frombuffer(bytes(answers), np.uint8)
                if packed.max() <= 1:
                    return packed.view(np.bool_)
        if not set(map(type, answers)) <= {bool, np.bool_}:
            place = next(n for n, a in enumerate(answers) if not isinstance(a, bool | np.bool_))
            what = f"returned {short_repr(answers[place])}; a stop rule returns True or False"
            raise fault(self, _position(questions, place), what)
        return np.array(answers, np.bool_)

    def tabulate(self, rules: Rules) -> MoveTable | None:
        if self.function.takes("game", "rng"):
            return None
        return copy.copy(self)._ask_all(rules)

    def _ask_all(self, rules: Rules) -> MoveTable | None:
        self._samples, self._slow_after = [], time.monotonic() + _SLOW
        table = super().tabulate(rules)
        with progress(Message("work.asking_again", name=self.name)) as report:
            for done, (questions, before) in enumerate(reversed(self._samples), 1):
                changed = self._answers(questions, rules) != before
                if changed.any():
                    raise fault(self, _position(questions, int(changed.argmax())), CHANGED_ITS_MIND)
                report(done / len(self._samples))
        return table


def _part(questions: Questions, places: Any) -> Questions:
    return Questions(*(column[places] for column in questions))


def _position(questions: Questions, place: int) -> Position:
    me, opponent, turn, dice_left, *counters = (int(column[place]) for column in questions)
    return Position(
        scores=(Standing(me, False, *counters), opponent), turn=turn, dice_left=dice_left
    )
