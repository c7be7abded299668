"""The search for a card, which is the same for all rules and sizes.

It begins with a limit for each number of dice, adds every line that wins more games, and tunes the
numbers one at a time. Then it drops the least useful lines until few enough numbers are left.
"""

import copy
import itertools
import math
from collections.abc import Iterable, Iterator
from statistics import median_low
from typing import Any

import numpy as np

from solvers.model import Progress
from solvers.policy.card import Numbers
from thousand.core.rules import Rules
from thousand.pocket import text
from thousand.pocket.judge import Judge
from thousand.strategies.simple import break_even

_WORTH_A_LINE = 5e-5  # A line must add this much to the chance to win.
_WORTH_A_CHANGE = 2e-6
_NUDGES = (1, -1, 2, -2, 5, -5)  # These are scoring steps. A large number also moves by a quarter.
_USUAL_SIZE = 10
_ROUNDS = 2  # A line that did not help may do so once the later ones are there.


def first_guess(rules: Rules) -> Numbers:
    """Return the card that banks as `by-dice` does."""
    step, limits = rules.step, np.array(break_even(rules)) // rules.step
    if rules.must_roll_hot_dice and rules.dice > 1:
        limits[-1] = 0  # No bank leaves all the dice, so this limit is not on the card.
    traps = [(math.ceil(low / step), high // step) for low, high in rules.traps]
    return Numbers(
        traps=np.array(traps, np.int64).reshape(-1, 2),
        barrel=rules.barrel // step,
        truck=rules.dump_truck // step,
        limits=limits,
        partial_limits=np.zeros_like(limits),
    )


def _small_turn(rules: Rules) -> int:
    """Return the steps of the smallest turn worth banking, which is the scale of all guesses."""
    return max(min(break_even(rules)) // rules.step, 2)


def _lines_to_try(rules: Rules) -> dict[str, list[int]]:
    """Return the lines that these rules give a use, each with some values to start from.

    Those about the opponent come last, because a card that has one takes longer to rate.
    """
    goal = math.ceil((rules.barrel or rules.target) / rules.step)
    turn = _small_turn(rules)
    small = [1, turn // 2, turn, 3 * turn // 2, 3 * turn]
    near_goal, leads = [goal - gap for gap in small], [2 * turn, 5 * turn, 15 * turn]
    lines: dict[str, list[int]] = {}
    if text.has_choice_of_keeps(rules):
        lines["take_most"] = small
        if rules.exact_finish:
            goals = [math.ceil(rules.target / rules.step) - gap for gap in small]
            lines |= {"avoid": goals, "aim": goals}
    lines |= {"awkward": near_goal, "finish": near_goal, "handy": near_goal}
    if rules.dump_truck and rules.overtake_fine:
        lines["shunned"] = [(rules.dump_truck + rules.overtake_fine) // rules.step]
    if rules.traps:
        lines |= {"trap_edge": small, "more_in_trap": small, "less_before_trap": small}
    lines |= {"more_near_goal": near_goal, "less_near_goal": near_goal}
    if rules.bolt_fine:
        lines["less_if_wary"] = [1]
    lines["rush"] = [*near_goal, goal - 6 * turn]
    lines["more_if_threatened"] = [goal, *near_goal] if rules.barrel else near_goal
    lines |= {"more_if_level": leads, "less_if_ahead": leads, "more_if_behind": leads}
    return lines


def _changed(card: Numbers, name: str, value: int, places: Iterable[int] = ()) -> Numbers:
    """Return the card with another number, for some `places` if the field is a row of limits."""
    new: Any = int(value)
    if places:
        new = getattr(card, name).copy()
        new[list(places)] = value
    return _tidied(card._replace(**{name: new}))


def _tidied(card: Numbers) -> Numbers:
    """Clear the numbers that no longer do anything, so that the text need not skip them."""
    idle: dict[str, Any] = {"partial_limits": card.partial_limits * (card.limits > 0)}
    for amount, conditions in text.AMOUNTS.items():
        is_called_for = any(getattr(card, name) for name in conditions)
        if not (getattr(card, amount) and is_called_for and card.limits.any()):
            idle |= dict.fromkeys([amount, *conditions], 0)
    if not card.limits.any():
        idle["handy"] = 0
    if not (card.rush and card.rush_against and card.limits.any()):
        idle |= {"rush": 0, "rush_against": 0}
    return card._replace(**idle)


class Search:
    """Holds the best `card` so far, and its `chance` as the judge rates it."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.card = rules, first_guess(rules)
        self.judge = Judge(rules, self.card)
        self.chance = float(self.judge.chances([self.card])[0])
        self._most = math.inf

    def grow(self, report: Progress) -> None:
        """Add every line that helps, however many numbers that takes."""
        lines = list(_lines_to_try(self.rules).items())
        self._tune_all()
        for done, (name, values) in enumerate(lines * _ROUNDS, 1):
            if not getattr(self.card, name):
                self._try_line(name, values)
            if done % len(lines) == 0:
                self._try_partial_limits()
                self._tune_all()
            report(done / (len(lines) * _ROUNDS + 1))

    def shortened(self, most: int) -> Numbers:
        """Return the best card of at most so many numbers. This search stays as it is.

        Tuning finds only a local best, so a long card must also beat the usual short one.
        """
        searches = [self._cut_to(size) for size in sorted({min(most, _USUAL_SIZE), most})]
        return max(searches, key=lambda s: s.chance - _WORTH_A_LINE * s._count(s.card)).card

    def _cut_to(self, most: int) -> "Search":
        search, before = copy.copy(self), -math.inf
        search._drop_lines(most)
        search._most = most
        while search.chance > before:
            before = search.chance
            search._tune_all()
        return search

    def _count(self, card: Numbers) -> int:
        return text.count_numbers(card, self.rules)

    def _take_best(self, cards: Iterable[Numbers], margin: float = _WORTH_A_CHANGE) -> bool:
        """Take the best of these cards if it beats the present one by the margin."""
        allowed = [card for card in cards if self._count(card) <= self._most]
        if not allowed or (chances := self.judge.chances(allowed)).max() <= self.chance + margin:
            return False
        self.card, self.chance = allowed[int(chances.argmax())], float(chances.max())
        return True

    def _try_line(self, name: str, values: list[int]) -> None:
        """Add a line if it helps. One that needs a second number gets a guess for that too."""
        bases, amount = [self.card], name.partition("_")[0]
        if amount in text.AMOUNTS and not getattr(self.card, amount):
            turn = _small_turn(self.rules)
            sizes: Any = sorted({max(turn // 4, 1), 3 * turn // 4})
            bases = [self.card._replace(**{amount: size}) for size in sizes]
        elif name == "rush":
            bases = [self.card._replace(rush_against=self.card.barrel or median_low(values))]
        values = sorted({value for value in values if value > 0})
        cards = (_changed(base, name, value) for base in bases for value in values)
        if self._take_best(cards, _WORTH_A_LINE) and name != "less_if_wary":
            self._tune(name)

    def _try_partial_limits(self) -> None:
        """Try a second limit for a keep that is not all that scores, and a new first one too."""
        usual = first_guess(self.rules).limits
        for place in range(self.rules.dice if text.has_choice_of_keeps(self.rules) else 0):
            if not self.card.partial_limits[place]:
                card = _changed(self.card, "limits", usual[place], [place])
                values = {usual[place] * tenths // 10 for tenths in (3, 5, 6, 7, 9)}
                cards = (_changed(card, "partial_limits", n, [place]) for n in sorted(values))
                self._take_best(cards, _WORTH_A_LINE)

    def _tune(self, name: str, places: tuple[int, ...] = ()) -> None:
        """Move one number for as long as that helps."""
        while True:
            value = getattr(self.card, name)[places[0]] if places else getattr(self.card, name)
            nudges = [*_NUDGES, *([value // 4, -value // 4] if value > 4 * max(_NUDGES) else [])]
            values = sorted({max(value + nudge, 0) for nudge in nudges} - {value})
            if not self._take_best(_changed(self.card, name, new, places) for new in values):
                return

    def _tune_all(self) -> None:
        """Tune each limit, both alone and with its equal neighbours, and each line's number."""
        runs = text.limit_runs(self.card, self.rules)
        for places in sorted({*runs, *((place,) for run in runs for place in run)}):
            self._tune("limits", places)
            if self.card.partial_limits[places[0]]:
                self._tune("partial_limits", places)
        for name in text.numbered_lines(self.card):
            self._tune(name)

    def _drop_lines(self, most: int) -> None:
        """Drop what costs least for each number saved, until at most so many are left."""
        while (count := self._count(self.card)) > most:
            cards = [card for card in self._shorter() if self._count(card) < count]
            chances = self.judge.chances(cards)
            saved = np.array([count - self._count(card) for card in cards])
            best = int(np.argmin((self.chance - chances) / saved))
            self.card, self.chance = cards[best], float(chances[best])

    def _shorter(self) -> Iterator[Numbers]:
        """Yield the cards that drop a line, or that have one limit in place of two."""
        card, runs = self.card, text.limit_runs(self.card, self.rules)
        for name in text.numbered_lines(card):
            yield _changed(card, name, 0)
        for run in runs:
            one_limit = _changed(card, "partial_limits", 0, run)
            for limit in sorted({card.limits[run[0]], card.partial_limits[run[0]], 0}):
                yield _changed(one_limit, "limits", limit, run)
        for run, neighbour in (*itertools.pairwise(runs), *itertools.pairwise(runs[::-1])):
            merged = _changed(card, "limits", card.limits[neighbour[0]], run)
            yield _changed(merged, "partial_limits", card.partial_limits[neighbour[0]], run)
