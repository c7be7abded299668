"""Strategies that only decide when to bank."""

import abc
from typing import NamedTuple

import numpy as np

from solvers.model import Flags, Ints
from solvers.policy import stopping
from solvers.policy.groups import View, groups_for
from solvers.scoreboard import is_redirected
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, reaches_goal
from thousand.core.positions import sides
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.strategies.base import Bot
from thousand.strategies.keeps import Keeps, read_keeps
from thousand.strategies.move_table import MoveTable
from thousand.system.progress import progress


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
    """Takes a win or the barrel. Else it takes its keep, and `stops` says bank or roll on, if both
    are legal and the bank would not land on the truck."""

    keeps: Keeps

    def __init__(self, name: str, keeps: str = "threshold") -> None:
        self.name, self.keeps = name, read_keeps(keeps)

    @abc.abstractmethod
    def stops(self, rules: Rules, questions: Questions) -> Flags:
        """Where to bank, in arrays of positions, in points."""

    def looks_at(self) -> View:
        """What `stops` looks at."""
        return View()

    def view(self, rules: Rules) -> View:
        own = self.looks_at()
        return own._replace(me="standing") if self.keeps.sees_counters else own

    def stops_here(self, game: Game, rng: np.random.Generator, question: list[int]) -> bool:
        return bool(self.stops(game.rules, Questions(*np.array(question)[:, None]))[0])

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        now, moves, compiled = game.position, game.legal_moves(), compile_rules(game.rules)
        if reaches_goal(compiled, now, moves[0]):
            return moves[0]
        keep = self.keeps.pick(game.rules, now, moves).keep
        *bank, roll_on = (move for move in moves if move.keep == keep)
        turn = now.turn + roll_on.points
        if not bank or is_redirected(compiled.board, (now.me + turn) // compiled.step):
            return roll_on
        question = [now.me, now.opponent, turn, roll_on.dice_left, *sides(now)[0][2:]]
        return bank[0] if self.stops_here(game, rng, question) else roll_on

    def tabulate(self, rules: Rules) -> MoveTable | None:
        compiled, view = compile_rules(rules), self.view(rules)
        score, _, *counters = np.array(compiled.standings).T.copy()

        def ask(movers: Ints, others: Ints, turn: int, dice: Ints) -> Flags:
            turns = np.full(len(movers), turn * rules.step)
            own = [np.broadcast_to(0, len(movers))] * len(counters)
            if view.me == "standing":
                own = [column[movers] for column in counters]
            return self.stops(rules, Questions(score[movers], score[others], turns, dice, *own))

        groups, keeps = groups_for(compiled.board, view), self.keeps.policy(rules)
        with progress(Message("work.asking", name=self.name)) as report:
            policy = stopping.tabulate(keeps, ask, groups, report)
        return MoveTable(policy, compiled.classes("effects"))
