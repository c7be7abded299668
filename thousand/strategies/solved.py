"""Strategies that take the move which a solver values most."""

import functools
from collections.abc import Callable

import numpy as np

from solvers.policy import greedy
from thousand.core.game import Game
from thousand.core.moves import Move, wins
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError
from thousand.solving.solution import solved, turns_to_finish
from thousand.solving.values import Outlook, best_of
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable, View
from thousand.system.progress import progress


def optimal(rules: Rules) -> Outlook:
    return solved(rules)._for_play


@functools.lru_cache(maxsize=8)
def fewest_turns(rules: Rules) -> Outlook:
    return Outlook(rules, -turns_to_finish(rules)[None, :])


@functools.lru_cache(maxsize=8)
def max_points(rules: Rules) -> Outlook:
    return Outlook(rules, np.arange(tables_for(rules).steps + 1.0)[None, :], surplus=1.0)


class Solved(Bot):
    """Plays by an outlook: one made for the rules in use, or a fixed one from other rules."""

    is_built_in = True

    def __init__(self, name: str, outlook: Outlook | Callable[[Rules], Outlook]) -> None:
        self.name, self._source = name, outlook

    def _outlook(self, rules: Rules) -> Outlook:
        return self._source if isinstance(self._source, Outlook) else self._source(rules)

    def check(self, rules: Rules) -> None:
        if not isinstance(self._source, Outlook) or (own := self._source.rules) is rules:
            return
        if (own.dice, own.target) != (rules.dice, rules.target):
            raise InvalidInputError(
                f"{self.name!r} was solved for {own.dice} dice and a target of {own.target}, "
                f"and cannot play with {rules.dice} and {rules.target}"
            )
        if rules.step % own.step:
            raise InvalidInputError(
                f"{self.name!r} knows only scores in steps of {own.step}, not of {rules.step}"
            )

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        self.check(game.rules)
        now, moves = game.position, game.legal_moves()
        if len(moves) == 1 or wins(tables_for(game.rules), now, moves[0]):
            return moves[0]
        return moves[best_of(self._outlook(game.rules).gains(now, moves, game.rules))]

    def view(self, rules: Rules) -> View:
        fixed = isinstance(self._source, Outlook) and len(self._source.after) > 1
        return View("standing", "standing" if fixed or self._source is optimal else "nothing")

    def tabulate(self, rules: Rules) -> MoveTable:
        return greedy_table(self._outlook(rules), rules, False)


@functools.lru_cache(maxsize=3)
def greedy_table(outlook: Outlook, rules: Rules, everywhere: bool) -> MoveTable:
    classes, scale = tables_for(rules).classes("effects"), rules.step // outlook.rules.step
    with progress("Listing moves") as report:
        policy = greedy.tabulate(
            classes.model, outlook.values, scale, everywhere=everywhere, progress=report
        )
    return MoveTable(policy, classes)
