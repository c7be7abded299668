"""Strategies that only decide when to bank."""

import abc
import functools
from typing import NamedTuple

import numpy as np

from solvers.model import Flags, Ints, Policy
from solvers.policy import stopping
from thousand.core.game import Game
from thousand.core.moves import Move, wins
from thousand.core.positions import sides
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable
from thousand.strategies.solved import Solved, fewest_turns, greedy_table
from thousand.system.progress import progress

KEEPS = ("threshold", "fewest-turns")
CHANGED_ITS_MIND = (
    "answered the same question differently twice; "
    "a strategy that needs chance or memory must take the argument rng or game"
)


class Questions(NamedTuple):
    """Positions at which to bank or roll on, as arrays, in points. `turn` includes the keep, and
    the counters are the mover's. What a rule's `view` leaves out is arbitrary."""

    me: Ints
    opponent: Ints
    turn: Ints
    dice_left: Ints
    bolts: Ints
    tries: Ints
    falls: Ints


class StopRule(Bot):
    """Takes a win. Else it takes its keep, and if both are legal, `stops` says bank or roll."""

    def __init__(self, name: str, keeps: str = "threshold") -> None:
        self.name, self._keeps = name, keeps

    @abc.abstractmethod
    def stops(self, rules: Rules, questions: Questions) -> Flags:
        """Where to bank, in arrays of positions, in points."""

    def stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
        return bool(self.stops(game.rules, Questions(*np.array(question)[:, None]))[0])

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves = game.position, game.legal_moves()
        if wins(tables_for(game.rules), now, moves[0]):
            return moves[0]
        if self._keeps == "threshold":
            keep = next(move for move in moves if not move.bank).keep
        else:
            keep = Solved(self.name, fewest_turns).choose(game, rng).keep
        *bank, roll_on = (move for move in moves if move.keep == keep)
        question = [now.me, now.opponent, now.turn + roll_on.points, roll_on.dice_left]
        question += sides(now)[0][2:]
        return bank[0] if bank and self.stops_here(game, rng, question) else roll_on

    def tabulate(self, rules: Rules) -> MoveTable | None:
        step = rules.step

        def ask(score: Ints, opponent: Ints, turn: int, dice: Ints) -> Flags:
            turns = np.full(len(score), turn * step)
            return self.stops(
                rules, Questions(score * step, opponent * step, turns, dice, *[0 * dice] * 3)
            )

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
