"""The card as a strategy."""

import re

import numpy as np

from solvers.policy.card import Numbers, policy_of
from solvers.policy.groups import View
from thousand.core.game import Game
from thousand.core.moves import Move, wins
from thousand.core.rules import Rules
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError
from thousand.pocket import text
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable


class Card(Bot):
    """A pocket card: its `text`, how many `numbers` that holds, and its exact `overall` chance
    against `optimal`. As a strategy it plays what the text says."""

    name = "card"
    rules: Rules
    text: str
    numbers: int
    overall: float

    def __init__(self, rules: Rules, numbers: Numbers, overall: float, lang: str = "en") -> None:
        self.rules, self.overall, self._numbers = rules, overall, numbers
        self.text = text.write(numbers, rules, lang)
        self.numbers = len(re.findall(r"\d+", self.text))

    def check(self, rules: Rules) -> None:
        own = self.rules
        if (own.dice, own.step, text.has_choice_of_keeps(own)) != (
            rules.dice,
            rules.step,
            text.has_choice_of_keeps(rules),
        ):
            raise InvalidInputError("this card was made for other dice, keeps or scoring steps")

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        self.check(game.rules)
        card, now, moves, step = self._numbers, game.position, game.legal_moves(), game.rules.step
        if wins(tables_for(game.rules), now, moves[0]):
            return moves[0]
        tables = tables_for(game.rules)
        began = tables.steps - now.me // step
        need = began - now.turn // step

        def rating(move: Move) -> int:
            points, bonus = (
                move.points // step,
                card.close_bonus if need <= card.close else card.bonus,
            )
            special = card.leaving[need - points - 1] if need - points <= len(card.leaving) else 0
            return int(points + bonus[move.dice_left - 1] + special)

        pick = max((move for move in moves if not move.bank), key=rating)
        full = tables.offers[tuple(sorted(now.roll))][0]
        left = need - full.points // step
        if (
            moves[0] != Move(keep=full.faces, bank=True)
            or began <= card.finish
            or left <= card.awkward
            or card.shun_from <= tables.steps - left <= card.shun_to
        ):
            return pick
        threatened = tables.steps - now.opponent // step <= card.threat and began > card.behind
        limit = card.bank_from[pick.dice_left - 1] + card.dare * threatened
        return moves[0] if left <= card.handy or began - left >= limit else pick

    def view(self, rules: Rules) -> View:
        return View("score", "score")

    def tabulate(self, rules: Rules) -> MoveTable:
        classes = tables_for(rules).classes("effects")
        return MoveTable(policy_of(classes.model, tables_for(rules).board, self._numbers), classes)

    def __repr__(self) -> str:
        return self.text
