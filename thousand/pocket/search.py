"""Finding the card for some rules, with results cached in memory and on disk.

A *card* is a strategy short enough to play by hand. Each of its *lines* is one piece of advice. The
card's size is how many numbers the player must remember.
"""

import functools
import time
from typing import Any

import numpy as np

from solvers.policy.card import Numbers
from solvers.policy.groups import View
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.rules import Rules, as_rules
from thousand.errors import whole_number
from thousand.language.message import Message
from thousand.pocket.cards import Card
from thousand.pocket.climb import Search
from thousand.solving.compute import STORE_AFTER_SECONDS, cache_key
from thousand.storage import cache
from thousand.strategies.base import Bot, MoveTable
from thousand.system.progress import progress
from thousand.system.text import language

SEARCH_VERSION = 2  # Raise this whenever the same rules would give another card.
MAX_NUMBERS = 30


@functools.lru_cache(maxsize=2)
def _search(rules: Rules) -> Search:
    """Return a search whose card has every line that helps. Shorter cards drop lines from it."""
    with progress(Message("card.searching")) as report:
        search = Search(rules)
        search.grow(report)
    return search


@functools.lru_cache(maxsize=16)
def _find(rules: Rules, most: int) -> tuple[Numbers, float]:
    """Return a card of at most `most` numbers, and its chance to win against `optimal`."""
    key = f"{SEARCH_VERSION} {most} {cache_key(rules)}"
    stored: Any = cache.load("card", key)
    if stored and stored.keys() == {*Numbers._fields, "overall"}:
        # The cache holds only arrays, so a single number comes back with no dimensions.
        fields = {name: array if array.ndim else array.item() for name, array in stored.items()}
        overall = fields.pop("overall")
        return Numbers(**fields), overall
    started, search = time.monotonic(), _search(rules)
    numbers = search.shortened(most)
    overall = search.judge.grade(numbers)
    if time.monotonic() - started > STORE_AFTER_SECONDS:
        # Only a search that was slow is worth a file in the cache.
        cache.store("card", key, numbers._asdict() | {"overall": overall})
    return numbers, overall


def card(rules: Rules | None = None, *, lang: str = "en", numbers: int | None = None) -> Card:
    """Search for a strategy that a person can play by hand.

    Its advice has at most `numbers` numbers, and never more than 30.
    """
    rules, lang, most = as_rules(rules), language(lang), MAX_NUMBERS
    if numbers is not None:
        # A request above `MAX_NUMBERS` is capped. Only an absurd one, above 10**9, is refused.
        most = min(whole_number(numbers, Message("card.numbers"), 1, 10**9), most)
    return Card(rules, *_find(rules, most), lang)


class BestCard(Bot):
    """The built-in strategy `card`, which plays the card of whatever rules are in use."""

    name = "card"
    is_built_in = True

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return _card_for(game.rules).choose(game, rng)

    def view(self, rules: Rules) -> View:
        return View(me="standing", opponent="score")

    def tabulate(self, rules: Rules, seats: int = 2) -> MoveTable:
        return _card_for(rules).tabulate(rules)


_card_for = functools.lru_cache(maxsize=8)(card)  # This saves writing the text at every move.
