"""A card in plain words."""

import itertools
import textwrap
from collections.abc import Iterable, Sequence

from solvers.policy.card import Numbers
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.language.message import say
from thousand.system.text import columns

_WIDTH = 76


def has_choice_of_keeps(rules: Rules) -> bool:
    return rules.partial_keep and rules.dice > 1


def limit_runs(card: Numbers, rules: Rules) -> list[tuple[int, ...]]:
    """The places in `bank_from` that can come up, in runs of the same limit."""
    places = [n for n in range(rules.dice) if compile_rules(rules).may_bank_with(n + 1)] or [0]
    return [tuple(run) for _, run in itertools.groupby(places, card.bank_from.__getitem__)]


def write(card: Numbers, in_words: bool, rules: Rules, lang: str) -> str:
    page = _Page(rules, lang)
    (_worded if in_words else _rated)(page, card)
    return "\n".join(page.lines).replace("\n\n\n", "\n\n").strip()


class _Page:
    def __init__(self, rules: Rules, lang: str) -> None:
        self.rules, self.lang, self.lines = rules, lang, list[str]()
        self.counts = self.words("counts").split()

    def words(self, key: str, /, **facts: object) -> str:
        return say(self.lang, f"card.{key}", **facts)

    def paragraph(self, key: str, /, **facts: object) -> None:
        self.lines.append("\n" + textwrap.fill(self.words(key, **facts), _WIDTH))

    def item(self, key: str, *steps: int) -> None:
        points = {name: int(n) * self.rules.step for name, n in zip("abc", steps, strict=False)}
        words = self.words(key, **points)
        self.lines.append(
            textwrap.fill(words, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
        )

    def table(
        self, card: Numbers, keys: Iterable[str], runs: Sequence[tuple[int, ...]] = ()
    ) -> None:
        """Rows of numbers, with a column for each run of the dice left."""
        runs = runs or [(place,) for place in range(self.rules.dice)]
        rows = [[self.words("dice"), *map(self._heading, runs)]]
        for key in keys:
            numbers = (str(getattr(card, key)[run[0]] * self.rules.step) for run in runs)
            rows.append([self.words(key), *numbers])
        self.lines.append(f"\n{textwrap.indent(columns(rows, '<' + '>' * len(runs)), '    ')}\n")

    def _heading(self, run: tuple[int, ...]) -> str:
        first, last = self.counts[run[0]], self.counts[run[-1]]
        return first if first == last else self.words("run", a=first, b=last)

    def shunned(self, card: Numbers) -> None:
        for low, high in zip(card.shun_from, card.shun_to, strict=True):
            if high >= max(low, 1):
                self.item("shun", low, high)


def _rated(page: _Page, card: Numbers) -> None:
    page.paragraph("need")
    page.paragraph("win")
    if has_choice_of_keeps(page.rules):
        page.paragraph("pick")
        page.table(card, ["bonus", "close_bonus"] if card.close else ["bonus"])
        if card.close:
            page.item("close", card.close)
        for need, change in enumerate(card.leaving.tolist(), 1):
            if change:
                page.item("plus" if change > 0 else "minus", need, abs(change))
    else:
        page.paragraph("pick.most")
    page.paragraph("decide")
    page.item("forbidden")
    page.shunned(card)
    for key, need in _finish_lines(card):
        page.item(key, need)
    page.item("enough")
    page.table(card, ["bank_from"])
    if card.threat and card.dare:
        page.item("dare", card.threat, card.behind, card.dare)


def _finish_lines(card: Numbers) -> list[tuple[str, int]]:
    handy = card.handy if card.handy > card.awkward else 0
    lines = ("finish", card.finish), ("awkward", card.awkward), ("handy", handy)
    return [line for line in lines if line[1]]


def _worded(page: _Page, card: Numbers) -> None:
    """It speaks of scores and not of needs, which spares a subtraction."""
    rules, goal = page.rules, len(compile_rules(page.rules).board.landing)
    page.paragraph("begin")
    page.paragraph("win")
    if rules.barrel:
        page.paragraph("barrel")
    page.paragraph("pick.few" if has_choice_of_keeps(rules) else "pick.full")
    if card.take_all:
        page.item("pick.all", card.take_all)
    if card.close:
        page.item("pick.close", max(goal - card.close, 0))
    page.paragraph("decide")
    page.item("forbidden")
    if card.truck:
        page.item("truck")
    page.shunned(card)
    for key, need in _finish_lines(card):
        page.item(f"{key}.score", max(goal - need, 0))
    for key in ("wary", "overtake"):
        if getattr(card, key):
            page.item(key, getattr(card, key))
    page.item("enough")
    page.table(card, ["bank_from"], limit_runs(card, rules))
    if card.threat and card.dare:
        page.item("dare.score", max(goal - card.threat, 0), card.dare)
    _example(page, card)


def _example(page: _Page, card: Numbers) -> None:
    """A first roll that is worth little, and offers a choice if any does."""
    rules, offers = page.rules, compile_rules(page.rules).offers
    rolls = (roll for roll, keeps in offers.items() if len(roll) == rules.dice and keeps)
    roll = min(rolls, key=lambda roll: (len(offers[roll]) < 2, offers[roll][0].points))
    full = offers[roll][0]
    pick = max(offers[roll], key=lambda keep: keep.points + card.bonus[keep.dice_left - 1])
    if 0 < card.take_all * rules.step <= full.points:
        pick = full
    banks = full.may_bank and full.points >= card.bank_from[pick.dice_left - 1] * rules.step

    def spelt(faces: tuple[int, ...]) -> str:
        return ", ".join(page.counts[face - 1] for face in faces)

    page.paragraph(
        "example",
        roll=spelt(roll),
        pick=spelt(pick.faces),
        full=spelt(full.faces),
        left=page.counts[pick.dice_left - 1],
        verdict=page.words("example.bank" if banks else "example.roll"),
    )
