"""`Card`, a strategy of a few numbers that a person can follow from a printed card.

A variable named `card` holds those `Numbers`, by which `solvers.policy.card` chooses moves. That
module sees a roll only as its class in `classes("effects")`. Rolls share such a class if their
keeps give the same points and leave the same numbers of dice.
"""

import numpy as np

from solvers.model import Flags
from solvers.policy.card import Numbers, choose, looks_at_opponent, policy_of, situation_of
from solvers.policy.groups import View
from solvers.scoreboard import limits_at
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move
from thousand.core.positions import sides
from thousand.core.rules import Rules
from thousand.core.standings import BOLTS
from thousand.errors import InvalidInputError
from thousand.pocket import text
from thousand.strategies.base import Bot, MoveTable


def standings_with_two_bolts(rules: Rules) -> Flags:
    """Return whether each standing has two bolts, so that one more would bring a fine."""
    return np.array([standing.bolts == BOLTS - 1 for standing in compile_rules(rules).standings])


def table_for(rules: Rules, card: Numbers) -> MoveTable:
    """Return the table of all the card's moves under these rules."""
    compiled = compile_rules(rules)
    policy = policy_of(compiled.model, compiled.board, card, standings_with_two_bolts(rules))
    return MoveTable(policy, compiled.classes("effects"))


class Card(Bot):
    """A pocket card. As a strategy, it plays exactly what its `text` says.

    `numbers` is how many numbers the advice in that text has. `overall` is its chance against
    `optimal`. No games are sampled for that chance, so `exact` is always True and `games` is None.
    """

    name = "card"
    is_built_in = True
    rules: Rules
    text: str
    numbers: int
    overall: float
    exact: bool = True
    games: int | None = None

    def __init__(self, rules: Rules, card: Numbers, overall: float, lang: str = "en") -> None:
        self.rules, self.overall, self._card = rules, overall, card
        self.text, self.numbers = text.write(card, rules, lang), text.count_numbers(card, rules)

    def check(self, rules: Rules) -> None:
        """Raise if these rules differ from the card's own in a way that its numbers depend on."""

        def essentials(rules: Rules) -> tuple[object, ...]:
            return rules.dice, rules.step, text.has_choice_of_keeps(rules), rules.barrel

        if essentials(self.rules) != essentials(rules):
            raise InvalidInputError(
                "this card was made for other dice, keeps or scoring steps, or another barrel"
            )

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        self.check(game.rules)
        compiled, position = compile_rules(game.rules), game.position
        mine, theirs = sides(position)
        step, faces = compiled.step, tuple(sorted(position.roll))
        has_two_bolts = mine.bolts == BOLTS - 1
        situation = situation_of(
            self._card, mine.score // step, theirs.score // step, has_two_bolts
        )
        limits = limits_at(compiled.board, compiled.number[mine])
        roll_class = compiled.classes("effects").number[faces]
        keep, bank = choose(
            compiled.model, limits, self._card, situation, position.turn // step, roll_class
        )
        # The model numbers the keeps of all rolls together, and `offers` lists this roll's alone.
        offer_index = keep - int(compiled.model.first_keep[roll_class])
        return as_move(compiled.offers[faces][offer_index], bank)

    def view(self, rules: Rules) -> View:
        return View("standing", opponent="score" if looks_at_opponent(self._card) else "nothing")

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable:
        return table_for(rules, self._card)

    def __repr__(self) -> str:
        return self.text
