"""The ways in which a stop rule can choose its dice.

Each way gives the same choice in two forms: `pick` for one position in a game, and `policy` for
every position at once. `sees_counters` says whether the choice depends on more of the mover's
standing than the score, such as bolts.
"""

import functools
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter
from typing import Any

import numpy as np

from solvers.model import Floats, Ints, Policy
from solvers.policy.stopping import best_rated_keeps
from solvers.scoreboard import is_redirected
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, StrategyError, short_repr, unknown
from thousand.strategies.functions import Function, described
from thousand.strategies.solved import fewest_turns, greedy_table

_INPUTS = ("points", "dice_left", "me", "turn")
_Rating = int | float | numbers.Real | np.bool_


class Keeps:
    """Takes the keep that is worth most, as `threshold:N` does."""

    sees_counters = False

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        """Return a move with the keep to take, at a position where no move reaches the goal."""
        return next(move for move in moves if not move.bank)

    def policy(self, rules: Rules) -> Policy:
        """Return the keeps for every position. A move that reaches the goal is always taken."""
        return _most_points(rules)


@functools.lru_cache(maxsize=4)
def _most_points(rules: Rules) -> Policy:
    compiled = compile_rules(rules)
    points = compiled.model.points.astype(np.float64)
    return best_rated_keeps(compiled.model, compiled.board, lambda mover: points)


class FewestTurnsKeeps(Keeps):
    """Takes the keep that `fewest-turns` would take."""

    sees_counters = True

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        return fewest_turns(rules).best_move(position, moves)

    def policy(self, rules: Rules) -> Policy:
        return greedy_table(fewest_turns(rules), rules, for_stop_rule=True).policy


class RatedKeeps(Keeps):
    """Takes the keep that a user's function rates highest, and of equals the one listed first."""

    def __init__(self, function: Function) -> None:
        self.function = function

    def _rating(self, question: Mapping[str, int]) -> float:
        try:
            rating = self.function(question)
        except (Exception, SystemExit) as error:
            raise self._fault(question, f"raised {described(error)}") from error
        if not isinstance(rating, _Rating) or math.isnan(rating):
            raise self._fault(question, f"rated a keep {short_repr(rating)}")
        return float(rating)

    def _fault(self, question: Mapping[str, int], what: str) -> StrategyError:
        given = {name: question[name] for name in self.function.inputs}
        return StrategyError(f"the keeps function, at {given}, {what}")

    def _ratings(self, questions: Ints) -> Floats:
        """Rate many keeps. `questions` has a row for each of `_INPUTS`, and a column per keep."""
        count, columns = questions.shape[1], dict(zip(_INPUTS, questions.tolist(), strict=True))
        found = self.function.for_each(count, columns)
        if len(found) == count and all(issubclass(kind, _Rating) for kind in set(map(type, found))):
            ratings = np.array(found, np.float64)
            if not np.isnan(ratings).any():
                return ratings
        # Some rating failed or is invalid. Ask one by one, so that the error names the keep.
        rows = questions.T.tolist()
        return np.array([self._rating(dict(zip(_INPUTS, row, strict=True))) for row in rows])

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        def rating(move: Move) -> float:
            own = {"points": move.points, "dice_left": move.dice_left}
            return self._rating(own | {"me": position.me, "turn": position.turn})

        return max((move for move in moves if not move.bank), key=rating)

    def policy(self, rules: Rules) -> Policy:
        model, board, step = compile_rules(rules).model, compile_rules(rules).board, rules.step
        # Keeps with the same points and dice left are one kind, and each kind is rated only once.
        offered = np.array([model.points, model.dice_left], np.int64)
        (points, dice_left), kind_of = np.unique(offered, axis=1, return_inverse=True)

        def ratings(score: int, need: int) -> Floats:
            """Rate the keeps that stay short of the goal, as an array by turn points and keep."""
            turns = np.arange(need if self.function.takes("turn") else 1)
            turn, kind = np.nonzero(turns[:, None] + points < need)
            scores = np.full(len(turn), score * step)
            rated = np.zeros((len(turns), len(points)))
            rated[turn, kind] = self._ratings(
                np.array([points[kind] * step, dice_left[kind], scores, turn * step])
            )
            return np.ascontiguousarray(rated[:, kind_of.ravel()])

        if not self.function.takes("me"):
            # The ratings do not depend on the score, so the longest turn's serve every mover.
            shared = ratings(0, board.longest)
            return best_rated_keeps(model, board, lambda mover: shared)

        def ratings_of(mover: int) -> Floats:
            score = int(board.score[mover])
            # No turn begins on the dump truck, so the function is shown 0 in place of that score.
            return ratings(0 if is_redirected(board, score) else score, int(board.need[mover]))

        return best_rated_keeps(model, board, ratings_of)


def _read_arguments(name: str, parameters: list[Parameter]) -> dict[str, str]:
    """Bind a keeps function's arguments, which must have the exact names of its inputs."""
    for parameter in parameters:
        if parameter.name not in _INPUTS and parameter.default is parameter.empty:
            raise InvalidInputError(
                f"the keeps function has no value for its argument {parameter.name!r}; "
                f"it may take {', '.join(_INPUTS)}"
            )
    return {p.name: p.name for p in parameters if p.name in _INPUTS}


def read_keeps(given: str | Callable[..., Any]) -> Keeps:
    """Return the way to choose keeps that the option `keeps=` stands for."""
    if callable(given):
        return RatedKeeps(Function(given, "keeps", {}, _read_arguments))
    named = {"threshold": Keeps, "fewest-turns": FewestTurnsKeeps}
    if str(given) not in named:
        raise unknown("way to choose keeps", str(given), named)
    return named[str(given)]()
