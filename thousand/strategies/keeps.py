"""The ways in which a stop rule can choose its dice."""

import functools
import inspect
import itertools
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from solvers.model import Floats, Policy
from solvers.policy import keeps
from solvers.scoreboard import slips
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError, StrategyError, shown, unknown
from thousand.strategies.solved import fewest_turns, greedy_table
from thousand.system.neighbours import described

_INPUTS = ("points", "dice_left", "me", "turn")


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
    return keeps.most_points(tables_for(rules).model, tables_for(rules).board)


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
            raise StrategyError(f"the keeps function, at {given}, rated a keep {shown(rating)}")
        return float(rating)

    def pick(self, rules: Rules, position: Position, moves: Sequence[Move]) -> Move:
        return max(
            (move for move in moves if not move.bank),
            key=lambda move: self._rating(move.points, move.dice_left, position.me, position.turn),
        )

    def policy(self, rules: Rules) -> Policy:
        model, board, step = tables_for(rules).model, tables_for(rules).board, rules.step
        pairs, pair_of = np.unique([model.points, model.dice_left], axis=1, return_inverse=True)
        offered: list[list[int]] = pairs.T.tolist()

        def row(score: int, turn: int, room: int) -> list[float]:
            """The ratings of the keeps that stay short of the goal, which come first."""
            short = itertools.takewhile(lambda pair: pair[0] < room, offered)
            found = [self._rating(p * step, dice, score * step, turn * step) for p, dice in short]
            return found + [0.0] * (len(offered) - len(found))

        def ratings(score: int, need: int) -> Floats:
            turns = range(need if "turn" in self._inputs else 1)
            first, again = (row(score, 0, need) for _ in range(2))
            if first != again:
                raise StrategyError("the keeps function rated the same keep differently twice")
            table = np.array([first, *(row(score, turn, need - turn) for turn in turns[1:])])
            return np.ascontiguousarray(table[:, pair_of.ravel()])

        if "me" not in self._inputs:
            shared = ratings(0, board.longest)
            return keeps.by_rating(model, board, lambda mover: shared)

        def own(mover: int) -> Floats:
            score, need = int(board.score[mover]), int(board.need[mover])
            return ratings(0 if slips(board, score) else score, need)

        return keeps.by_rating(model, board, own)


def read_keeps(given: object) -> Keeps:
    named = {"threshold": Keeps, "fewest-turns": FewestTurnsKeeps}
    if callable(given):
        return RatedKeeps(given)
    if str(given) not in named:
        raise unknown("way to choose keeps", str(given), named)
    return named[str(given)]()
