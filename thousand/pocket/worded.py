"""The search for a card that needs no pencil: it says in words which dice to keep.

It begins with every line that the rules give a use, and drops the least useful until few enough
numbers are left.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from solvers.model import Progress
from solvers.policy.card import Numbers
from thousand.core.rules import Rules
from thousand.pocket import text
from thousand.pocket.cards import count_numbers
from thousand.pocket.climb import Judge, Knob
from thousand.pocket.rated import first_guess

_DECISIVE = 1 << 20  # a bonus that outweighs any points
_SINGLES = ("finish", "awkward", "handy", "close", "take_all", "wary", "overtake")


def _first_guess(rules: Rules) -> Numbers:
    card = first_guess(rules, zones=2)
    least, picks = int(card.bank_from.min()), text.has_choice_of_keeps(rules)
    bonus = np.arange(rules.dice) * _DECISIVE if picks else card.bonus
    return card._replace(
        bonus=bonus,
        close_bonus=0 * bonus,
        close=least if picks and card.finish else 0,
        leaving=np.zeros(0, np.int64),
        take_all=3 * least // 2 if picks else 0,
        truck=rules.dump_truck // rules.step,
        wary=least if rules.bolt_fine else 0,
        overtake=least if rules.overtake_fine else 0,
    )


def _knobs(card: Numbers, rules: Rules, merged: bool) -> list[Knob]:
    """With `merged`, limits that are equal stay so, as the card writes them once."""
    runs = text.limit_runs(card, rules)
    limits = runs if merged else [(place,) for run in runs for place in run]
    knobs: list[Knob] = [("bank_from", places) for places in limits]
    knobs += [(name, ()) for name in _SINGLES if getattr(card, name)]
    if card.threat and card.dare:
        knobs += [("dare", ()), ("threat", ())]
    zones = range(len(card.shun_from))
    return knobs + [(end, (zone,)) for zone in zones for end in ("shun_from", "shun_to")]


def _without_a_zone(card: Numbers) -> Iterator[Numbers]:
    for zone in range(len(card.shun_from)):
        low, high = np.delete(card.shun_from, zone), np.delete(card.shun_to, zone)
        yield card._replace(shun_from=low, shun_to=high)


def _daring(card: Numbers, least: int) -> Iterator[Numbers]:
    for threat, dare in itertools.product((least, 2 * least, 6 * least), (least, 3 * least)):
        yield card._replace(threat=threat, dare=dare)


def _near_the_goal(card: Numbers, least: int) -> Iterator[Numbers]:
    for name, need in itertools.product(("finish", "handy"), (least, 2 * least)):
        if not getattr(card, name):
            yield card._replace(**{name: need})  # type: ignore[arg-type]


def _shorter(card: Numbers, rules: Rules) -> Iterator[Numbers]:
    """The cards that drop one line, or make two neighbouring limits one."""
    for name in (*_SINGLES, "dare"):
        if getattr(card, name):
            yield card._replace(**{name: 0})  # type: ignore[arg-type]
    yield from _without_a_zone(card)
    runs = text.limit_runs(card, rules)
    for these, those in (*itertools.pairwise(runs), *itertools.pairwise(runs[::-1])):
        limits = card.bank_from.copy()
        limits[list(these)] = limits[those[0]]
        yield card._replace(bank_from=limits)


def search(judge: Judge, most: int, report: Progress) -> Numbers:
    rules, passes = judge.rules, 4 if judge.exact else 2

    def count(card: Numbers) -> int:
        return count_numbers(text.write(card, True, rules, "en"))

    card = _first_guess(rules)
    for _ in range(len(card.shun_from)):
        card = judge.best_of([card, *_without_a_zone(card)])[0]
    card, _ = judge.climb(card, _knobs(card, rules, False), passes, lambda done: report(0.7 * done))
    tuned = card
    least = int(card.bank_from.min())
    card, _ = judge.best_of([card, *_near_the_goal(card, least)])
    card, chance = judge.best_of([card, *_daring(card, least)])
    while count(card) > most:
        cards = list(_shorter(card, rules))
        saved = np.array([count(card) - count(each) for each in cards])
        chances = judge.chances(cards)
        place = int(np.where(saved > 0, (chance - chances) / np.maximum(saved, 1), np.inf).argmin())
        card, chance = cards[place], chances[place]
    if card is not tuned:
        knobs = _knobs(card, rules, True)
        again, _ = judge.climb(card, knobs, passes // 2, lambda done: report(0.7 + 0.3 * done))
        card = again if count(again) <= most else card
    return card
