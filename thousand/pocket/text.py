"""Writing a card as a page of text, and counting the numbers on it.

The lines are printed in the order in which `solvers.policy.card` applies them. `Numbers` explains
each line, and its wording is in the catalogue, under "card." and the field's name.
"""

import itertools
import textwrap
from collections.abc import Iterable

from solvers.policy.card import (
    Numbers,
    choose,
    chosen_keep,
    limit_for,
    looks_at_opponent,
    situation_of,
)
from solvers.scoreboard import limits_at
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.core.scoring import Faces, write_dice
from thousand.core.standings import has_folk_rules
from thousand.language.message import Message, say
from thousand.system.text import columns, grid

_WIDTH = 76
# This maps the amounts `more` and `less` to their conditions, such as `more_if_behind`.
AMOUNTS = {
    amount: [name for name in Numbers._fields if name.startswith(f"{amount}_")]
    for amount in ("more", "less")
}


def has_choice_of_keeps(rules: Rules) -> bool:
    return rules.partial_keep and rules.dice > 1


def limit_runs(card: Numbers, rules: Rules) -> list[tuple[int, ...]]:
    """Return the indices into `card.limits`, grouped in runs of neighbours with equal limits.

    Index n is for n + 1 dice left. Numbers of dice that no bank can leave are omitted.
    """
    # With one die and `must_roll_hot_dice` the list would be empty, so index 0 stands in.
    places = [n for n in range(rules.dice) if compile_rules(rules).may_bank_with(n + 1)] or [0]
    runs = itertools.groupby(places, lambda n: (card.limits[n], card.partial_limits[n]))
    return [tuple(run) for _, run in runs]


def _is_unnumbered(card: Numbers, name: str) -> bool:
    """Say whether a line is printed with no number, as "two bolts" and "on the barrel" are."""
    if name in ("more_if_threatened", "rush_against"):
        return bool(getattr(card, name) == card.barrel)
    return name == "less_if_two_bolts"


def numbered_lines(card: Numbers) -> list[str]:
    """Return the fields, apart from the limits, whose numbers the card prints."""
    fields = Numbers._fields[Numbers._fields.index("aim") :]  # The rules and limits precede `aim`.
    return [name for name in fields if getattr(card, name) and not _is_unnumbered(card, name)]


def count_numbers(card: Numbers, rules: Rules) -> int:
    """Count the numbers in the card's advice. The rules and the example are not advice."""
    firsts = [run[0] for run in limit_runs(card, rules)]
    limits = [*card.limits[firsts], *card.partial_limits[firsts]]
    return len(numbered_lines(card)) + sum(1 for limit in limits if limit)


def write(card: Numbers, rules: Rules, lang: str) -> str:
    """Return the card's page in the language `lang`."""
    page = _Page(card, rules, lang)
    page.add_rules()
    page.add_choice()
    page.add_decision()
    page.add_limits()
    page.add_example()
    return "\n".join(page.lines).strip()


class _Page:
    """Collects the lines of one card in one language."""

    def __init__(self, card: Numbers, rules: Rules, lang: str) -> None:
        self.card, self.rules, self.lang = card, rules, lang
        self.lines: list[str] = []
        self.trap_word = "pit" if has_folk_rules(rules) else "trap"

    def words(self, key: str, /, **facts: object) -> str:
        """Return the catalogue's text for "card.<key>", with the facts filled in."""
        return say(self.lang, f"card.{key}", trap=Message(f"card.{self.trap_word}"), **facts)

    def add_paragraph(self, *sentences: str) -> None:
        self.lines += ["", textwrap.fill(" ".join(sentences), _WIDTH)]

    def add_bullet(self, words: str) -> None:
        self.lines.append(
            textwrap.fill(
                words,
                _WIDTH,
                initial_indent="  - ",
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
        )

    def add_advice(self, names: Iterable[str]) -> None:
        """Add a bullet for each of these lines that the card has, with its number in points."""
        for name in names:
            if steps := getattr(self.card, name):
                # Every line is given all the facts, and its wording uses those that it needs.
                their_score = self.card.rush_against if name == "rush_from" else steps
                threat = Message("card.threat", n=their_score * self.rules.step)
                if their_score == self.card.barrel:
                    threat = Message("card.threat.barrel")
                zones = self.trap_zones(steps, before=name == "less_before_trap")
                self.add_bullet(
                    self.words(name, n=steps * self.rules.step, threat=threat, zones=zones)
                )

    def trap_zones(self, steps: int, *, before: bool) -> str:
        """List the scores in the first `steps` of each trap, or in the `steps` before each.

        The card prints these ranges so that its reader need not work them out.
        """
        ends = [
            (max(first - steps, 0), first - 1) if before else (first, min(first + steps - 1, last))
            for first, last in self.card.traps.tolist()
        ]
        return ", ".join(f"{low * self.rules.step}-{high * self.rules.step}" for low, high in ends)

    def dice_in_words(self, run: tuple[int, ...]) -> str:
        """Return the numbers of dice of a run in words, so that no digit is taken for points."""
        counts = self.words("counts").split()  # "one", "two", ...
        last = self.words("dice").split(",")[run[-1]]  # "one die", "two dice", ...
        if len(run) == 1:
            return last
        return self.words("or", a=", ".join(counts[place] for place in run[:-1]), b=last)

    def add_rules(self) -> None:
        """Add a reminder of the rules, and the scoring table."""
        rules = self.rules
        facts = [self.words("exactly" if rules.exact_finish else "or_more", n=rules.target)]
        if rules.traps:
            zones = ", ".join(f"{low}-{high}" for low, high in rules.traps)
            facts.append(self.words(f"{self.trap_word}.zones", zones=zones))
        numbers = {"opening": rules.opening, "barrel": rules.barrel, "truck": rules.dump_truck}
        facts += [self.words(f"{name}.at", n=n) for name, n in numbers.items() if n]
        if rules.barrel and rules.barrel_jump:
            facts.append(self.words("jump"))
        self.add_paragraph(*facts, self.words("scoring"))
        groups = sorted((len(faces), faces, points) for faces, points in rules.scoring.items())
        cells = [f"{' '.join(faces)} = {n}" for size, faces, n in groups if size <= rules.dice]
        self.lines.append(grid(cells))

    def add_choice(self) -> None:
        """Add the advice on which dice to keep."""
        self.add_paragraph(self.words("begin"), self.words("terms"))
        self.add_paragraph(self.words("win"))
        if not has_choice_of_keeps(self.rules):
            self.add_paragraph(self.words("choose.full"))
            return
        self.add_paragraph(self.words("choose"))
        self.add_advice(["aim", "keep_below"])
        self.add_bullet(self.words("hot"))
        self.add_advice(["keep_richest"])
        self.add_bullet(self.words("fewest"))

    def add_decision(self) -> None:
        """Add the advice on whether to bank or roll on."""
        card = self.card
        self.add_paragraph(self.words("decide"))
        self.add_bullet(self.words("forbidden"))
        self.add_advice(["barrel", "truck"])
        self.add_advice(["roll_on_score", "roll_in_trap", "roll_if_began_on", "roll_near_goal"])
        for run in limit_runs(card, self.rules):
            if not card.limits[run[0]]:
                self.add_bullet(self.words("always", dice=self.dice_in_words(run)))
        if card.limits.any():
            self.add_advice(["rush_from", "bank_near_goal"])
            self.add_bullet(self.words("enough"))

    def add_limits(self) -> None:
        """Add the limits in columns, and the conditions that raise or lower them."""
        card, rows = self.card, []
        for run in limit_runs(card, self.rules):
            limit, partial = (int(row[run[0]]) for row in (card.limits, card.partial_limits))
            if limit:
                other = self.words("partial", n=partial * self.rules.step) if partial else ""
                rows.append([self.dice_in_words(run), str(limit * self.rules.step), other])
        if rows:
            must_roll = self.rules.must_roll_hot_dice
            hot = self.words("limits.must_roll") if must_roll else self.words("limits.hot")
            self.add_paragraph(self.words("limits"), hot)
            self.lines.append(textwrap.indent(columns(rows, "<><"), "    "))
        for amount, conditions in AMOUNTS.items():
            if count := sum(1 for name in conditions if getattr(card, name)):
                heading = amount if count > 1 else f"{amount}.once"
                self.add_paragraph(self.words(heading, n=getattr(card, amount) * self.rules.step))
                self.add_advice(conditions)
        if looks_at_opponent(card):
            self.add_paragraph(self.words("leader"))

    def add_example(self) -> None:
        """Add a worked example: the second roll of a turn, on which the limit decides the move."""
        offers = compile_rules(self.rules).offers
        full_keep = {roll: keeps[0] for roll, keeps in offers.items() if keeps}
        # The turn's first keep sets aside as few dice as possible, for as many points as possible.
        first_keeps = [keep for roll, keep in full_keep.items() if len(roll) == self.rules.dice]
        first = min(first_keeps, key=lambda keep: (len(keep.faces), -keep.points))
        # The best example has two faces that score, and as many different faces as possible.
        second_rolls = [roll for roll in full_keep if len(roll) == first.dice_left]
        second_rolls.sort(key=lambda roll: (len(set(full_keep[roll].faces)) != 2, -len(set(roll))))
        score_count = len(compile_rules(self.rules).bare_numbers)
        # Try scores from one tenth to eight tenths of the way to the goal.
        for tenths, roll in itertools.product(range(1, 9), second_rolls):
            if example := self._example(score_count * tenths // 10, first.points, roll):
                self.add_paragraph(example)
                return

    def _example(self, score: int, earlier: int, roll: Faces) -> str:
        """Return the text of an example, or "" if the limit does not decide this roll.

        `score` is in steps, and `earlier` is the points of the turn's first keep.
        """
        card, step, compiled = self.card, self.rules.step, compile_rules(self.rules)
        model, roll_class = compiled.model, compiled.classes("effects").number[roll]
        full = compiled.offers[roll][0]
        limits = limits_at(compiled.board, compiled.bare_numbers[score])
        turn, points = earlier // step, (earlier + full.points) // step
        if not (full.may_bank and limits.least <= points < limits.need):
            return ""
        situation = situation_of(card, score, theirs=0, has_two_bolts=False)
        keep = chosen_keep(model, limits.need - turn, card, score + turn, roll_class)
        chosen = compiled.offers[roll][keep - int(model.first_keep[roll_class])]
        is_partial = chosen.points < full.points
        limit = limit_for(card, situation, score + points, chosen.dice_left, is_partial)
        _, banks = choose(model, limits, card, situation, turn, roll_class)
        if limit <= 0 or banks != (points >= limit):
            return ""
        facts = {
            "score": score * step,
            "earlier": earlier,
            "roll": write_dice(roll),
            "scored": full.points,
            "points": points * step,
            "chosen": write_dice(chosen.faces),
            "dice": self.dice_in_words((chosen.dice_left - 1,)),
            "limit": limit * step,
        }
        verdict = self.words("example.bank" if banks else "example.roll", **facts)
        return f"{self.words('example', **facts)} {verdict}"
