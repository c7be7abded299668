"""The built-in strategies that need no solver."""

import functools
from collections.abc import Sequence

import numpy as np

from solvers.model import Flags
from solvers.policy import table
from solvers.policy.groups import View
from solvers.turn import open_turn
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable
from thousand.strategies.stop_rules import Questions, StopRule


@functools.lru_cache(maxsize=8)
def break_even(rules: Rules) -> tuple[int, ...]:
    """For 1 die left, 2 and so on: the points from which another roll no longer pays."""
    compiled = compile_rules(rules)
    return tuple(
        steps * rules.step for steps in open_turn.break_even(compiled.model, compiled.steps)
    )


class Threshold(StopRule):
    is_built_in = True

    def __init__(self, points: int) -> None:
        super().__init__(f"threshold:{points}")
        self.points = points

    def stops(self, rules: Rules, questions: Questions) -> Flags:
        return questions.turn >= self.points


class ByDice(StopRule):
    """A threshold for each number of dice left: those given, or `greed` times the break-even ones.

    Fines make timid play good, so `folk_greed` takes its place where scores can fall.

    With `chase`, a player who is behind raises them. The rise is `chase` times the opponent's
    lead over what the opponent still needs: so by 10% at `chase=0.1` if the two are equal.
    """

    is_built_in = True

    def __init__(
        self,
        name: str,
        points: Sequence[int] = (),
        *,
        keeps: str = "threshold",
        greed: float = 1.0,
        folk_greed: float = 1.0,
        chase: float = 0.0,
    ) -> None:
        super().__init__(name, keeps)
        self._points, self._greed, self._chase = points, greed, chase
        self._folk_greed = folk_greed

    def check(self, rules: Rules) -> None:
        if self._points and len(self._points) != rules.dice:
            raise InvalidInputError(
                f"{self.name!r} has {len(self._points)} thresholds, and the game {rules.dice} dice"
            )

    def looks_at(self) -> View:
        return View("score", "score" if self._chase else "nothing")

    def stops(self, rules: Rules, questions: Questions) -> Flags:
        self.check(rules)
        me, opponent, turn, dice_left = questions[:4]
        usual = np.array(self._points or break_even(rules))[dice_left - 1]
        behind = np.maximum(opponent - me, 0) / (rules.target - opponent)
        rise = np.floor(usual * self._chase * behind / rules.step) * rules.step
        greed = self._greed if compile_rules(rules).board.rising else self._folk_greed
        stops: Flags = turn >= usual * greed + rise
        return stops


class Random(Bot):
    name = "random"
    is_built_in = True
    is_exact = False

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        moves = game.legal_moves()
        return moves[rng.integers(len(moves))]

    def tabulate(self, rules: Rules) -> MoveTable:
        classes = compile_rules(rules).classes("effects")
        return MoveTable(table.at_random(classes.model, compile_rules(rules).board), classes)
