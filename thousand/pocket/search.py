"""Finding a card: one number at a time, each candidate played exactly against `optimal`.

The search has no chance in it and no clock, so the same rules always give the same card.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.game import bundles
from solvers.model import Progress
from solvers.policy.card import Numbers, policy_of
from solvers.policy.groups import View
from solvers.turn.forward import Outcomes, outcomes_of
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules, as_rules
from thousand.core.tables import tables_for
from thousand.pocket.cards import Card
from thousand.pocket.text import has_choice_of_keeps
from thousand.strategies import solved
from thousand.strategies.base import Bot
from thousand.strategies.move_table import MoveTable
from thousand.strategies.simple import break_even
from thousand.strategies.solved import Solved, max_points
from thousand.strategies.tabulating import exact_table, table_bytes
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.text import language
from thousand.system.threads import worker_count

# A number of the card: a field, and for a row of numbers the place in it.
Knob = tuple[str, int | None]

MAX_NUMBERS = 30
_NUDGES = (1, -1, 2, -2, 4, -4, 10, -10)
_PASSES = 6
_WORTH_A_CHANGE = 1e-6
_SINGLES = ("close", "finish", "awkward", "handy", "threat", "behind", "dare")


class _Search:
    def __init__(self, rules: Rules) -> None:
        optimal = Solved("optimal", solved.optimal)
        making, keeping = table_bytes(optimal, rules)
        memory.require(2 * making + 10 * keeping, "the search for a card")
        self.model, self.opponent = tables_for(rules).model, exact_table(optimal, rules).outcomes
        self.board = tables_for(rules).board

    def outcomes(self, card: Numbers) -> Outcomes:
        return outcomes_of(policy_of(self.model, self.board, card))

    def best_of(self, cards: list[Numbers]) -> tuple[Numbers, float]:
        tasks = (functools.partial(self.outcomes, card) for card in cards)
        players = list(work.results(tasks, None, min(worker_count(None), 4)))
        chances = bundles.matches(self.board, players, self.opponent).mean(axis=1)
        return cards[int(chances.argmax())], float(chances.max())

    def climb(
        self, card: Numbers, knobs: list[Knob], passes: int, report: Progress
    ) -> tuple[Numbers, float]:
        best = self.best_of([card])[1]
        for done in range(passes):
            before = best
            for place, knob in enumerate(knobs):
                tried, chance = self.best_of(list(_nudged(card, knob)))
                if chance > best + _WORTH_A_CHANGE:
                    card, best = tried, chance
                report((done + place / len(knobs)) / passes)
            if best == before:
                break
        return card, best


def _nudged(card: Numbers, knob: Knob) -> Iterator[Numbers]:
    name, place = knob
    value: Any
    for nudge in _NUDGES:
        if place is None:
            value = max(getattr(card, name) + nudge, 0)
        else:
            value = getattr(card, name).copy()
            value[place] += nudge
            if name == "bank_from":
                value = np.maximum(value, 1)
            elif name != "leaving":  # only the differences between bonuses count
                value -= value.min()
        yield card._replace(**{name: value})


def _first_guess(rules: Rules) -> Numbers:
    limits = np.array(break_even(rules)) // rules.step
    least, picks, exact = int(limits.min()), has_choice_of_keeps(rules), rules.exact_finish
    spare = MAX_NUMBERS - 3 * rules.dice - len(_SINGLES) - 2 * bool(rules.traps)
    lines = min(3, spare // 2) * (picks and exact)  # one about the need left takes two numbers
    # A bonus is what so many dice add to a turn that is half way to a bank.
    worth = max_points(rules).turn(Position()).gain[least // 2, 1:]
    bonus = (worth - worth.min()).round().astype(np.int64) * picks
    low, high = max(rules.traps, key=lambda trap: trap[1] - trap[0], default=(0, 0))
    low, high = min(low, rules.target), min(high, rules.target)
    return Numbers(
        bonus=bonus,
        close_bonus=bonus,
        close=4 * least * picks,
        leaving=np.zeros(lines, np.int64),
        bank_from=limits,
        shun_from=low // rules.step,
        shun_to=min(low // rules.step + least, high // rules.step),
        finish=3 * least // 2 * exact,
        awkward=int(exact),
        handy=5 * least // 4 * exact,
        threat=0,
        behind=0,
        dare=0,
    )


@functools.lru_cache(maxsize=8)
def _best_numbers(rules: Rules) -> tuple[Numbers, float]:
    card, picks = _first_guess(rules), has_choice_of_keeps(rules)
    least = int(card.bank_from.min())
    rows = ["bank_from", *["bonus", "close_bonus", "leaving"] * picks]
    singles = ["finish", "awkward", "handy", *["close"] * picks]
    singles += ["shun_from", "shun_to"] * bool(rules.traps)
    knobs: list[Knob] = [(row, place) for row in rows for place in range(len(getattr(card, row)))]
    knobs += [(name, None) for name in singles]

    search = _Search(rules)
    with progress("Searching for the card") as report:
        card, plain = search.climb(card, knobs, _PASSES, lambda done: report(0.7 * done))
        # A card that looks at the opponent takes far longer to play, so that line comes last.
        guesses = [
            card._replace(threat=times * least, behind=times * least * further, dare=least)
            for times in (1, 2, 6)
            for further in (1, 3)
        ]
        knobs = [(name, None) for name in ("dare", "threat", "behind")]
        daring, chance = search.climb(
            search.best_of(guesses)[0], knobs, 1, lambda done: report(0.7 + 0.3 * done)
        )
    return (daring, chance) if chance > plain + _WORTH_A_CHANGE else (card, plain)


def card(rules: Rules | None = None, *, lang: str = "en") -> Card:
    """Search for a strategy of at most 30 numbers that a person can play by hand."""
    rules, lang = as_rules(rules), language(lang)
    return Card(rules, *_best_numbers(rules), lang)


class BestCard(Bot):
    """The built-in `card`: the card of whatever rules are in use."""

    name = "card"

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return _card_for(game.rules).choose(game, rng)

    def view(self, rules: Rules) -> View:
        return View("score", "score")

    def tabulate(self, rules: Rules) -> MoveTable:
        return _card_for(rules).tabulate(rules)


_card_for = functools.lru_cache(maxsize=8)(card)
