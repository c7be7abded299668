"""The card as a strategy."""

import re
from typing import NamedTuple

import numpy as np

from solvers.model import Flags, StepLimits
from solvers.policy import card as meaning
from solvers.policy.card import Numbers
from solvers.policy.groups import View
from thousand.core.compiled import CompiledRules, compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move
from thousand.core.positions import sides
from thousand.core.rules import Rules
from thousand.core.standings import BOLTS
from thousand.errors import InvalidInputError
from thousand.pocket import text
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable


class SearchResult(NamedTuple):
    """What a search found. `games` is 0 if `overall` is exact."""

    numbers: Numbers
    in_words: bool  # whether it says which dice to keep with no ratings
    overall: float
    games: int


def _wary(compiled: CompiledRules) -> Flags:
    return np.array([standing.bolts == BOLTS - 1 for standing in compiled.standings])


def table_for(rules: Rules, card: Numbers) -> MoveTable:
    compiled = compile_rules(rules)
    policy = meaning.policy_of(compiled.model, compiled.board, card, _wary(compiled))
    return MoveTable(policy, compiled.classes("effects"))


def count_numbers(words: str) -> int:
    return len(re.findall(r"\d+", words))


class Card(Bot):
    """A pocket card: its `text`, how many `numbers` that holds, and its `overall` chance against
    `optimal`, which is `exact` or else sampled from so many `games`. As a strategy it plays what
    the text says."""

    name = "card"
    is_built_in = True
    rules: Rules
    text: str
    numbers: int
    overall: float
    exact: bool
    games: int | None

    def __init__(self, rules: Rules, found: SearchResult, lang: str = "en") -> None:
        self.rules, self.overall, self._numbers = rules, found.overall, found.numbers
        self.exact, self.games = not found.games, found.games or None
        self.text = text.write(found.numbers, found.in_words, rules, lang)
        self.numbers = count_numbers(self.text)

    def check(self, rules: Rules) -> None:
        def made_for(rules: Rules) -> tuple[object, ...]:
            return rules.dice, rules.step, text.has_choice_of_keeps(rules), rules.barrel

        if made_for(self.rules) != made_for(rules):
            raise InvalidInputError(
                "this card was made for other dice, keeps or scoring steps, or another barrel"
            )

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        self.check(game.rules)
        compiled, now = compile_rules(game.rules), game.position
        (mine, theirs), board, faces = sides(now), compiled.board, tuple(sorted(now.roll))
        mover, roll = compiled.number[mine], compiled.classes("effects").number[faces]
        situation = meaning.situation_of(
            board, self._numbers, mover, compiled.number[theirs], mine.bolts == BOLTS - 1
        )
        limits = StepLimits(
            int(board.need[mover]), int(board.least[mover]), board.exact[mover], True
        )
        keep, bank = meaning.choose(
            compiled.model, limits, self._numbers, situation, now.turn // compiled.step, roll
        )
        return as_move(compiled.offers[faces][keep - int(compiled.model.first_keep[roll])], bank)

    def view(self, rules: Rules) -> View:
        return View("standing", "score")

    def tabulate(self, rules: Rules) -> MoveTable:
        return table_for(rules, self._numbers)

    def __repr__(self) -> str:
        return self.text
