"""The ways in which a stop rule can choose its dice."""

import contextlib
import functools
import inspect
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from solvers.model import Floats, Ints, Policy
from solvers.policy import keeps
from solvers.scoreboard import is_redirected
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, StrategyError, short_repr, unknown
from thousand.strategies.solved import fewest_turns, greedy_table
from thousand.system.neighbours import described

_INPUTS = ("points", "dice_left", "me", "turn")
_RECHECKS = 100


class Keeps:
    """The keep that is worth most, as `threshold:N` takes it."""

    sees_counters = False

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        """A move with the keep to take, where none reaches the goal."""
        return next(move for move in moves if not move.bank)

    def policy(self, rules: Rules) -> Policy:
        """The same for every position, with any goal taken."""
        return _most_points(rules)


@functools.lru_cache(maxsize=4)
def _most_points(rules: Rules) -> Policy:
    return keeps.most_points(compile_rules(rules).model, compile_rules(rules).board)


class FewestTurnsKeeps(Keeps):
    sees_counters = True

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        return fewest_turns(rules).best_move(position, moves)

    def policy(self, rules: Rules) -> Policy:
        return greedy_table(fewest_turns(rules), rules, True).policy


class RatedKeeps(Keeps):
    """The keep that a user's function rates highest; of equals, more points, then fewer dice."""

    def __init__(self, rate: Callable[..., Any]) -> None:
        try:
            parameters = inspect.signature(rate).parameters.values()
        except (TypeError, ValueError):
            raise InvalidInputError("the arguments of the keeps function cannot be read") from None
        self._rate, self._inputs = rate, [p.name for p in parameters if p.name in _INPUTS]
        self._in_order = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY][
            : len(self._inputs)
        ] == self._inputs
        strangers = [p.name for p in parameters if p.name not in _INPUTS and p.default is p.empty]
        if strangers:
            raise InvalidInputError(
                f"the keeps function has no value for its argument {strangers[0]!r}; "
                f"it may take {', '.join(_INPUTS)}"
            )

    def _rating(self, *values: int) -> float:
        given = dict(zip(_INPUTS, values, strict=True))
        given = {name: given[name] for name in self._inputs}
        try:
            rating = self._rate(**given)
        except (Exception, SystemExit) as error:
            what = f"raised {described(error)}"
            raise StrategyError(f"the keeps function, at {given}, {what}") from error
        is_number = type(rating) in (int, float) or isinstance(rating, numbers.Real | np.bool_)
        if not is_number or math.isnan(rating):
            raise StrategyError(
                f"the keeps function, at {given}, rated a keep {short_repr(rating)}"
            )
        return float(rating)

    def _ratings(self, questions: Ints) -> Floats:
        """For a column of `_INPUTS` each. One by one is slower, but names a fault."""
        if self._in_order and self._inputs:
            with contextlib.suppress(Exception, SystemExit):
                columns = (questions[_INPUTS.index(name)].tolist() for name in self._inputs)
                found = np.array(list(map(self._rate, *columns)))
                is_sound = found.dtype.kind in "biuf" and not np.isnan(found).any()
                if is_sound and found.shape == questions.shape[1:]:
                    return found.astype(np.float64)
        return np.array([self._rating(*question) for question in questions.T.tolist()])

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        return max(
            (move for move in moves if not move.bank),
            key=lambda move: self._rating(move.points, move.dice_left, position.me, position.turn),
        )

    def policy(self, rules: Rules) -> Policy:
        model, board, step = compile_rules(rules).model, compile_rules(rules).board, rules.step
        offered = np.array([model.points, model.dice_left], np.int64)
        pairs, pair_of = np.unique(offered, axis=1, return_inverse=True)

        def ratings(score: int, need: int) -> Floats:
            """Only the keeps that stay short of the goal are rated."""
            turns = np.arange(need if "turn" in self._inputs else 1)
            table = np.zeros((len(turns), pairs.shape[1]))
            turn, pair = np.nonzero(turns[:, None] + pairs[0] < need)
            scores = np.full(len(turn), score)
            questions = np.array(
                [pairs[0, pair] * step, pairs[1, pair], scores * step, turn * step]
            )
            table[turn, pair] = rated = self._ratings(questions)
            if not np.array_equal(self._ratings(questions[:, :_RECHECKS]), rated[:_RECHECKS]):
                raise StrategyError("the keeps function rated the same keep differently twice")
            return np.ascontiguousarray(table[:, pair_of.ravel()])

        if "me" not in self._inputs:
            shared = ratings(0, board.longest)
            return keeps.by_rating(model, board, lambda mover: shared)

        def own(mover: int) -> Floats:
            score, need = int(board.score[mover]), int(board.need[mover])
            return ratings(0 if is_redirected(board, score) else score, need)

        return keeps.by_rating(model, board, own)


def read_keeps(given: object) -> Keeps:
    named = {"threshold": Keeps, "fewest-turns": FewestTurnsKeeps}
    if callable(given):
        return RatedKeeps(given)
    if str(given) not in named:
        raise unknown("way to choose keeps", str(given), named)
    return named[str(given)]()
