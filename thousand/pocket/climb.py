"""The hill climbing that finds a card, for any rules and size of card.

A card is a strategy of a few numbers, which a person can follow. `Numbers` holds one, in scoring
steps. It has a *limit* for each number of dice left: the turn's points at which to bank. A *partial
limit* replaces it when the chosen keep is worth less than the full keep. A *place* is an index into
the limits, n for n + 1 dice left. A *run* is neighbouring places whose equal limits print as one.

The other fields are optional *lines* of advice, and a line whose number is 0 is off the card. For
example, `roll_near_goal` says "do not bank to this score or more". `Numbers` explains each line.

The search begins with the limits alone, adds every line that wins more games, and tunes the numbers
one at a time. Then it drops the least useful lines until few enough numbers are left.
"""

import copy
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low
from typing import Any

import numpy as np

from solvers.model import Progress
from solvers.policy.card import Numbers
from thousand.core.rules import Rules
from thousand.pocket import text
from thousand.pocket.judge import Judge
from thousand.strategies.simple import break_even

# A new line, and a change to a number, must add this much to the chance to win.
_MIN_GAIN_PER_LINE, _MIN_GAIN_PER_CHANGE = 5e-5, 2e-6
_NUDGES = (1, -1, 2, -2, 5, -5)  # Tuning moves a number by this many steps.
_PARTIAL_TENTHS = (3, 5, 6, 7, 9)  # A partial limit is tried at these tenths of the usual limit.
_SHORT_CARD = 10  # A card of this many numbers is preferred to a longer one that gains too little.
_ROUNDS = 2  # Lines are tried twice, since one may help only once later ones have been added.


class Search:
    """A search in progress, with the best `card` so far and its `chance` to win."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.card = rules, first_guess(rules)
        self.judge = Judge(rules, self.card)
        self.chance = float(self.judge.chances([self.card])[0])
        self._max_numbers = math.inf

    def grow(self, report: Progress) -> None:
        """Add every line that helps, however many numbers that takes."""
        lines = list(_lines_to_try(self.rules).items())
        self._tune_all()
        for rounds_done in range(_ROUNDS):
            for lines_done, (name, values) in enumerate(lines):
                report((rounds_done + lines_done / len(lines)) / _ROUNDS)
                if not getattr(self.card, name):
                    self._try_line(name, values)
            self._try_partial_limits()
            self._tune_all()

    def shortened(self, most: int) -> Numbers:
        """Return the best card found with at most `most` numbers, leaving this search unchanged.

        Tuning finds only a local optimum, so a long card may be no better than a short one. The
        long one is chosen only if each of its extra numbers gains as much as a new line must.
        """

        def merit(search: Search) -> float:
            return search.chance - _MIN_GAIN_PER_LINE * self._count_numbers(search.card)

        sizes = [_SHORT_CARD, most] if most > _SHORT_CARD else [most]
        return max(map(self._cut_to, sizes), key=merit).card

    def _cut_to(self, most: int) -> "Search":
        """Return a copy of the search whose card is cut to `most` numbers, and tuned again."""
        search = copy.copy(self)
        search._drop_lines(most)
        search._max_numbers = most
        before = -math.inf
        while search.chance > before:
            before = search.chance
            search._tune_all()
        return search

    def _count_numbers(self, card: Numbers) -> int:
        return text.count_numbers(card, self.rules)

    def _take_best(self, cards: Iterable[Numbers], margin: float = _MIN_GAIN_PER_CHANGE) -> bool:
        """Adopt the best of these cards if it gains more than `margin`, and say if it did."""
        allowed = [card for card in cards if self._count_numbers(card) <= self._max_numbers]
        if not allowed:
            return False
        chances = self.judge.chances(allowed)
        if chances.max() <= self.chance + margin:
            return False
        self.card, self.chance = allowed[int(chances.argmax())], float(chances.max())
        return True

    def _try_line(self, name: str, values: list[int]) -> None:
        """Add a line if it helps at one of these values, and then tune it."""
        bases = self._with_second_number(name, values)
        values = sorted({value for value in values if value > 0})
        cards = (_changed(base, name, value) for base in bases for value in values)
        # `less_if_two_bolts` is only on or off, so it has no number to tune.
        if self._take_best(cards, _MIN_GAIN_PER_LINE) and name != "less_if_two_bolts":
            self._tune(name)

    def _with_second_number(self, name: str, values: list[int]) -> list[Numbers]:
        """Return a card for each guess at the second number that a line needs, or just the card."""
        # The lines `more_*` say when the limit rises, and the field `more` says by how much.
        # Likewise, the lines `less_*` share the field `less`.
        prefix = name.partition("_")[0]
        if prefix in text.AMOUNTS and not getattr(self.card, prefix):
            small_turn = _small_turn(self.rules)
            guesses: Any = sorted({max(small_turn // 4, 1), 3 * small_turn // 4})
            return [self.card._replace(**{prefix: guess}) for guess in guesses]
        if name == "rush_from":  # It applies only once the opponent has the score `rush_against`.
            return [self.card._replace(rush_against=self.card.barrel or median_low(values))]
        return [self.card]

    def _try_partial_limits(self) -> None:
        """Try a partial limit at each place that has none. The trial undoes that limit's tuning."""
        if not text.has_choice_of_keeps(self.rules):
            return
        untuned = first_guess(self.rules).limits
        for place in range(self.rules.dice):
            if not self.card.partial_limits[place]:
                card = _changed(self.card, "limits", untuned[place], [place])
                values = {untuned[place] * tenths // 10 for tenths in _PARTIAL_TENTHS}
                cards = (_changed(card, "partial_limits", n, [place]) for n in sorted(values))
                self._take_best(cards, _MIN_GAIN_PER_LINE)

    def _tune(self, name: str, places: tuple[int, ...] = ()) -> None:
        """Move one number for as long as that helps. For limits, those at `places` move as one."""
        while True:
            value = getattr(self.card, name)[places[0]] if places else getattr(self.card, name)
            nudges = list(_NUDGES)
            if value > 4 * max(_NUDGES):  # A large number may also move by a quarter of itself.
                nudges += [value // 4, -value // 4]
            values = sorted({max(value + nudge, 0) for nudge in nudges} - {value})
            if not self._take_best(_changed(self.card, name, new, places) for new in values):
                return

    def _tune_all(self) -> None:
        """Tune each limit, both alone and together with its run, and then each line's number."""
        runs = text.limit_runs(self.card, self.rules)
        singles = [(place,) for run in runs for place in run]
        for places in sorted({*runs, *singles}):
            self._tune("limits", places)
            if self.card.partial_limits[places[0]]:
                self._tune("partial_limits", places)
        for name in text.numbered_lines(self.card):
            self._tune(name)

    def _drop_lines(self, most: int) -> None:
        """Drop the lines that cost least per number saved, until at most `most` numbers remain."""
        while (count := self._count_numbers(self.card)) > most:
            cards = [card for card in self._shorter_cards() if self._count_numbers(card) < count]
            chances = self.judge.chances(cards)
            saved = np.array([count - self._count_numbers(card) for card in cards])
            best = int(np.argmin((self.chance - chances) / saved))
            self.card, self.chance = cards[best], float(chances[best])

    def _shorter_cards(self) -> Iterator[Numbers]:
        """Yield the cards that drop a line, or that have one limit in place of two."""
        card, runs = self.card, text.limit_runs(self.card, self.rules)
        for name in text.numbered_lines(card):
            yield _changed(card, name, 0)
        # A run is left with a single limit: its usual one, its partial one, or 0 for "always bank".
        for run in runs:
            one_limit = _changed(card, "partial_limits", 0, run)
            for limit in sorted({card.limits[run[0]], card.partial_limits[run[0]], 0}):
                yield _changed(one_limit, "limits", limit, run)
        # Each run takes the limits of the next run, and then those of the previous one.
        for run, neighbour in (*itertools.pairwise(runs), *itertools.pairwise(runs[::-1])):
            merged = _changed(card, "limits", card.limits[neighbour[0]], run)
            yield _changed(merged, "partial_limits", card.partial_limits[neighbour[0]], run)


def first_guess(rules: Rules) -> Numbers:
    """Return a card with no lines, whose limits are where one more roll stops paying."""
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
    """Return the smallest turn worth banking, in steps. Starting values are scaled by it."""
    return max(min(break_even(rules)) // rules.step, 2)


def _lines_to_try(rules: Rules) -> dict[str, list[int]]:
    """Return the lines that can matter under these rules, each with some starting values.

    The values are rough guesses, which tuning improves. The lines are tried in this order. Those
    about the opponent come last, because a card that has one takes longer to rate.
    """
    goal = math.ceil((rules.barrel or rules.target) / rules.step)
    small_turn = _small_turn(rules)
    distances = [1, small_turn // 2, small_turn, 3 * small_turn // 2, 3 * small_turn]
    near_goal = [goal - distance for distance in distances]
    leads = [2 * small_turn, 5 * small_turn, 15 * small_turn]
    lines: dict[str, list[int]] = {}
    if text.has_choice_of_keeps(rules):
        lines["keep_richest"] = distances
        if rules.exact_finish:
            target = math.ceil(rules.target / rules.step)
            lines["keep_below"] = lines["aim"] = [target - distance for distance in distances]
    lines["roll_near_goal"] = lines["roll_if_began_on"] = lines["bank_near_goal"] = near_goal
    if rules.dump_truck and rules.overtake_fine:
        # An overtake would knock a player on this score onto the truck.
        lines["roll_on_score"] = [(rules.dump_truck + rules.overtake_fine) // rules.step]
    if rules.traps:
        lines["roll_in_trap"] = lines["more_in_trap"] = lines["less_before_trap"] = distances
    lines["more_near_goal"] = lines["less_near_goal"] = near_goal
    if rules.bolt_fine:
        lines["less_if_two_bolts"] = [1]  # This line has no number, and 1 only turns it on.
    lines["rush_from"] = [*near_goal, goal - 6 * small_turn]
    lines["more_if_threatened"] = [goal, *near_goal] if rules.barrel else near_goal
    lines["more_if_level"] = lines["less_if_ahead"] = lines["more_if_behind"] = leads
    return lines


def _changed(card: Numbers, name: str, value: int, places: Sequence[int] = ()) -> Numbers:
    """Return a copy of the card with a field set to `value`.

    If the field is an array of limits, only its entries at `places` are set.
    """
    new: Any = int(value)
    if places:
        new = getattr(card, name).copy()
        new[list(places)] = value
    return _without_unused(card._replace(**{name: new}))


def _without_unused(card: Numbers) -> Numbers:
    """Set the numbers that have no effect to 0, so that they are neither printed nor counted."""
    # A limit of 0 means "always bank", so its partial limit has no effect. If every limit is 0,
    # neither have the lines that are named here.
    has_limit = card.limits.any()
    unused = [] if has_limit else ["bank_near_goal"]
    if not (has_limit and card.rush_from and card.rush_against):
        unused += ["rush_from", "rush_against"]
    for amount, lines in text.AMOUNTS.items():  # For example, `more` and all the lines `more_*`.
        has_line = any(getattr(card, name) for name in lines)
        if not (has_limit and has_line and getattr(card, amount)):
            unused += [amount, *lines]
    zeros: dict[str, Any] = dict.fromkeys(unused, 0)
    return card._replace(partial_limits=card.partial_limits * (card.limits > 0), **zeros)
