"""Finding a card, and keeping it."""

import functools
import time
from typing import Any

import numpy as np

from solvers.policy.card import Numbers
from solvers.policy.groups import View
from thousand.core.compiled import compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules, as_rules
from thousand.errors import whole_number
from thousand.language.message import Message
from thousand.pocket import rated, worded
from thousand.pocket.cards import Card, SearchResult
from thousand.pocket.climb import Judge
from thousand.solving.compute import LONG, cache_key
from thousand.storage import cache
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable
from thousand.system.progress import progress
from thousand.system.text import language

SEARCH_VERSION = 1  # raise it whenever the same rules would give another card


@functools.lru_cache(maxsize=16)
def _find(rules: Rules, most: int, in_words: bool) -> SearchResult:
    key = f"{SEARCH_VERSION} {most} {in_words} {cache_key(rules)}"
    stored: Any = cache.load("card", key)
    if stored and stored.keys() == {*Numbers._fields, "overall", "games"}:
        fields = {name: array if array.ndim else array.item() for name, array in stored.items()}
        numbers = Numbers(*(fields[name] for name in Numbers._fields))
        return SearchResult(numbers, in_words, fields["overall"], fields["games"])
    begun, judge = time.monotonic(), Judge(rules)
    with progress(Message("card.searching")) as report:
        numbers = worded.search(judge, most, report) if in_words else rated.search(judge, report)
    overall, games = judge.grade(numbers)
    if time.monotonic() - begun > LONG:
        cache.store("card", key, numbers._asdict() | {"overall": overall, "games": games})
    return SearchResult(numbers, in_words, overall, games)


def card(rules: Rules | None = None, *, lang: str = "en", numbers: int | None = None) -> Card:
    """Search for a strategy of at most 30 `numbers` that a person can play by hand.

    A card with fewer, or one for folk rules, says in words which dice to keep.
    """
    rules, lang = as_rules(rules), language(lang)
    most = rated.MAX_NUMBERS
    if numbers is not None:
        most = min(whole_number(numbers, Message("card.numbers"), 1, 10**9), most)
    # A card with ratings has three rows of numbers, and some more.
    if compile_rules(rules).board.rising and most > 3 * rules.dice + 7:
        strongest = Card(rules, _find(rules, rated.MAX_NUMBERS, False), lang)
        if strongest.numbers <= most:
            return strongest
    return Card(rules, _find(rules, most, True), lang)


class BestCard(Bot):
    """The built-in `card`: the card of whatever rules are in use."""

    name = "card"

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return _card_for(game.rules).choose(game, rng)

    def view(self, rules: Rules) -> View:
        return View("standing", "score")

    def tabulate(self, rules: Rules) -> MoveTable:
        return _card_for(rules).tabulate(rules)


_card_for = functools.lru_cache(maxsize=8)(card)
