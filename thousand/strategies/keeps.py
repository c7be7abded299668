"""The ways in which a stop rule can choose its dice, which the option `keeps=` selects.

`Keeps` is the default way, and the base class of the other two. Each way gives the same choice in
two forms: `pick` for one position in a game, and `policy` for every position at once. A policy
banks if it can reach the goal. Otherwise it only picks the dice, and `StopRule` decides on banking.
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

_INPUTS = ("points", "dice_left", "me", "turn")  # A function that rates keeps may take these.
_RATED_AGAIN = 20  # About this many of a turn's keeps are rated a second time.
_Rating = int | float | numbers.Real | np.bool_


class Keeps:
    """Takes the keep that is worth most, as `threshold:N` does."""

    sees_counters = False  # This says if the choice depends on the mover's bolts, tries or falls.

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        """Return a move with the keep to take, at a position where no move reaches the goal."""
        return next(move for move in moves if not move.bank)  # The most points are listed first.

    def policy(self, rules: Rules) -> Policy:
        """Return the keeps for every position."""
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

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        def rating(move: Move) -> float:
            of_keep = {"points": move.points, "dice_left": move.dice_left}
            return self._rate_one(of_keep | {"me": position.me, "turn": position.turn})

        return max((move for move in moves if not move.bank), key=rating)

    def policy(self, rules: Rules) -> Policy:
        compiled = compile_rules(rules)
        model, board = compiled.model, compiled.board
        if not self.function.takes("me"):
            # The score does not matter, so the ratings for the longest turn serve every mover.
            shared = self._rate_turn(rules, score=0, need=board.longest)
            return best_rated_keeps(model, board, lambda mover: shared)

        def ratings_of(mover: int) -> Floats:
            score, need = int(board.score[mover]), int(board.need[mover])
            if is_redirected(board, score):
                score = 0  # No turn begins on the dump truck, so the function never sees its score.
            return self._rate_turn(rules, score, need)

        return best_rated_keeps(model, board, ratings_of)

    def _rate_turn(self, rules: Rules, score: int, need: int) -> Floats:
        """Return a rating for each number of steps in hand (the rows) and each keep (the columns).

        `score` and `need` are in steps. A function that does not take `turn` needs only one row.
        """
        # Keeps with the same points and dice left are of one *kind*, which is rated only once.
        points, dice_left, kind_of_keep = _kinds_of_keep(rules)
        in_hand = np.arange(need if self.function.takes("turn") else 1)
        # The function is asked only about the keeps that stay short of the goal.
        rows, kinds = np.nonzero(in_hand[:, None] + points < need)
        questions = {
            "points": (points[kinds] * rules.step).tolist(),
            "dice_left": dice_left[kinds].tolist(),
            "me": [score * rules.step] * len(rows),
            "turn": (rows * rules.step).tolist(),
        }
        by_kind = np.zeros((len(in_hand), len(points)))
        by_kind[rows, kinds] = self._rate_many(len(rows), questions)
        return by_kind.take(kind_of_keep, axis=1)

    def _rate_many(self, count: int, questions: Mapping[str, list[int]]) -> Floats:
        """Rate `count` keeps. `questions` has a list of that many values for each input."""

        def question(place: int) -> dict[str, int]:
            return {name: questions[name][place] for name in _INPUTS}

        ratings = _as_ratings(self.function.for_each(count, questions))
        if ratings is None or len(ratings) != count:
            # Some rating failed or is invalid. Ask one by one, so that the error names the keep.
            ratings = np.array([self._rate_one(question(place)) for place in range(count)])
        # Rate a sample again, to catch a function that uses chance or memory. The `audit` module
        # could miss that, since its sample games seldom have many points in hand.
        for place in reversed(range(0, count, 1 + count // _RATED_AGAIN)):
            if (again := self._rate_one(question(place))) != ratings[place]:
                raise self._fault(
                    question(place),
                    f"answered the same question differently twice: {ratings[place]} and {again}; "
                    "for chance or memory, write a full strategy that takes rng or game",
                )
        return ratings

    def _rate_one(self, question: Mapping[str, int]) -> float:
        try:
            rating = self.function(question)
        except (Exception, SystemExit) as error:
            raise self._fault(question, f"raised {described(error)}") from error
        if not _is_rating(rating):
            raise self._fault(question, f"rated a keep {short_repr(rating)}")
        return float(rating)

    def _fault(self, question: Mapping[str, int], what: str) -> StrategyError:
        given = {name: question[name] for name in self.function.inputs}
        return StrategyError(f"the keeps function, at {given}, {what}")


def _is_rating(answer: Any) -> bool:
    try:
        return isinstance(answer, _Rating) and not math.isnan(answer)
    except OverflowError:  # A whole number may be too large for a float.
        return False


def _as_ratings(answers: list[Any]) -> Floats | None:
    """Return the answers as floats, or None unless all are ratings. This is quick on long lists."""
    if not all(issubclass(answer_type, _Rating) for answer_type in set(map(type, answers))):
        return None
    try:
        ratings = np.array(answers, np.float64)
    except OverflowError:
        return None
    return None if np.isnan(ratings).any() else ratings


@functools.lru_cache(maxsize=4)
def _kinds_of_keep(rules: Rules) -> tuple[Ints, Ints, Ints]:
    """Return the points and the dice left of each kind of keep, and the kind of each keep."""
    model = compile_rules(rules).model
    offered = np.array([model.points, model.dice_left], np.int64)
    (points, dice_left), kind_of_keep = np.unique(offered, axis=1, return_inverse=True)
    return points, dice_left, kind_of_keep.ravel()


def _read_arguments(name: str, parameters: list[Parameter]) -> dict[str, str]:
    """Map a keeps function's arguments to the inputs of the same names, for `Function`."""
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
        return RatedKeeps(Function(given, name="keeps", fixed={}, read=_read_arguments))
    named = {"threshold": Keeps, "fewest-turns": FewestTurnsKeeps}
    if str(given) not in named:
        raise unknown("way to choose keeps", str(given), named)
    return named[str(given)]()
