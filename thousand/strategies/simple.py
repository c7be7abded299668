"""The built-in strategies that need no solver."""

import functools
from collections.abc import Sequence

import numpy as np

from solvers.model import Flags
from solvers.policy import table
from solvers.turn import open_turn
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError
from thousand.strategies.base import Bot, MoveTable
from thousand.strategies.stop_rules import Question, StopRule


@functools.lru_cache(maxsize=8)
def break_even(rules: Rules) -> tuple[int, ...]:
    """Return the points from which another roll no longer pays, for 1 die left, 2 and so on."""
    compiled = compile_rules(rules)
    return tuple(
        steps * rules.step for steps in open_turn.break_even(compiled.model, compiled.steps)
    )


class Threshold(StopRule):
    """Banks once the turn is worth so many points."""

    is_built_in = True

    def __init__(self, points: int) -> None:
        super().__init__(f"threshold:{points}")
        self.points = points

    def stops(self, rules: Rules, question: Question) -> Flags:
        stops: Flags = question["turn"] >= self.points
        return stops


class ByDice(StopRule):
    """Has a threshold for each number of dice left: `points`, or else the break-even points.

    The thresholds are multiplied by `greed`. Where scores can fall, `folk_greed` is used instead,
    because fines make timid play better, and the easy and medium bots would be too strong.
    `keeps` names the way in which dice are chosen (see `StopRule`).

    With `chase`, a player who is behind raises the thresholds. The share by which they rise is
    `chase` times the opponent's lead, divided by what the opponent still needs.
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
        super().__init__(name, keeps, takes=("me", "opponent") if chase else ())
        self._points, self._greed, self._chase = points, greed, chase
        self._folk_greed = folk_greed

    def check(self, rules: Rules) -> None:
        if self._points and len(self._points) != rules.dice:
            raise InvalidInputError(
                f"{self.name!r} has {len(self._points)} thresholds, and the game {rules.dice} dice"
            )

    def stops(self, rules: Rules, question: Question) -> Flags:
        self.check(rules)
        base_threshold = np.array(self._points or break_even(rules))[question["dice_left"] - 1]
        greed = self._greed if compile_rules(rules).board.rising else self._folk_greed
        threshold = base_threshold * greed
        if self._chase:
            me, opponent = question["me"], question["opponent"]
            behind = np.maximum(opponent - me, 0) / (rules.target - opponent)
            # The rise is rounded down to whole scoring steps.
            threshold += np.floor(base_threshold * self._chase * behind / rules.step) * rules.step
        stops: Flags = question["turn"] >= threshold
        return stops


class Random(Bot):
    """Takes any legal move, each with the same chance."""

    name = "random"
    is_built_in = True
    is_exact = False

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        moves = game.legal_moves()
        return moves[rng.integers(len(moves))]

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable:
        classes = compile_rules(rules).classes("effects")
        return MoveTable(table.at_random(classes.model, compile_rules(rules).board), classes)
