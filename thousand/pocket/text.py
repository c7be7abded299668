"""Writing a card as a page of text, and counting the numbers on it.

`Numbers` holds a card in scoring steps, which are printed as points. A card has a *limit* for each
number of dice left: the turn's points at which to bank, or 0 for "always bank". A *partial limit*
replaces it when the chosen keep is not all that scores.

Most other fields are *lines*: optional pieces of advice, which a 0 leaves off the card. A line's
wording is in the catalogue, under "card." and the field's name. The lines are printed in the order
in which the card applies them.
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
from thousand.core.standings import trap_word
from thousand.language.message import Message, say
from thousand.system.text import columns, grid

_WIDTH = 76
_BULLET = textwrap.TextWrapper(
    _WIDTH, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
)
# A limit rises by `card.more` for each `more_*` line that holds, and falls by `card.less` for each
# `less_*` line. This maps the two amounts to the names of their lines.
AMOUNTS = {
    "more": [name for name in Numbers._fields if name.startswith("more_")],
    "less": [name for name in Numbers._fields if name.startswith("less_")],
}


def write(card: Numbers, rules: Rules, lang: str) -> str:
    """Return the card's page in the language `lang`."""
    page = _Page(card, rules, lang)
    page.add_rules()
    page.add_choice()
    page.add_decision()
    page.add_limits()
    page.add_example()
    return "\n".join(page.parts).strip()


def has_choice_of_keeps(rules: Rules) -> bool:
    return rules.partial_keep and rules.dice > 1


def limit_runs(card: Numbers, rules: Rules) -> list[tuple[int, ...]]:
    """Return the indices into `card.limits`, grouped in *runs* of neighbours with equal limits.

    Index n is for n + 1 dice left. Numbers of dice that no bank can leave are omitted.
    """
    # With one die and `must_roll_hot_dice` the list would be empty, so index 0 stands in.
    places = [n for n in range(rules.dice) if compile_rules(rules).may_bank_with(n + 1)] or [0]
    runs = itertools.groupby(places, lambda n: (card.limits[n], card.partial_limits[n]))
    return [tuple(run) for _, run in runs]


def numbered_lines(card: Numbers) -> list[str]:
    """Return the fields, apart from the limits, whose numbers the card prints."""
    # The fields before `aim` hold the limits, and the rules' traps, barrel and truck.
    fields = Numbers._fields[Numbers._fields.index("aim") :]
    # "You have two bolts" and "the opponent is on the barrel" are printed with no number.
    opponent_scores = ("more_if_threatened", "rush_against")
    in_words = [name for name in opponent_scores if getattr(card, name) == card.barrel]
    in_words.append("less_if_two_bolts")
    return [name for name in fields if getattr(card, name) and name not in in_words]


def count_numbers(card: Numbers, rules: Rules) -> int:
    """Count the numbers in the card's advice. The rules and the example are not advice."""
    one_per_run = [run[0] for run in limit_runs(card, rules)]
    limits = [*card.limits[one_per_run], *card.partial_limits[one_per_run]]
    return len(numbered_lines(card)) + sum(1 for limit in limits if limit)


class _Page:
    """Collects the `parts` of one card's text, such as paragraphs and bullets, in one language."""

    def __init__(self, card: Numbers, rules: Rules, lang: str) -> None:
        self.card, self.rules, self.lang = card, rules, lang
        self.parts: list[str] = []
        self.trap_word = trap_word(rules)  # This is "trap" or "pit".

    def words(self, key: str, /, **facts: object) -> str:
        """Return the catalogue's text for "card.<key>", with the facts filled in."""
        return say(self.lang, f"card.{key}", trap=Message(f"card.{self.trap_word}"), **facts)

    def add_paragraph(self, *sentences: str) -> None:
        self.parts += ["", textwrap.fill(" ".join(sentences), _WIDTH)]

    def add_bullet(self, words: str) -> None:
        self.parts.append(_BULLET.fill(words))

    def add_advice(self, names: Iterable[str]) -> None:
        """Add a bullet for each of these lines that the card has, with its number in points."""
        card, step = self.card, self.rules.step
        for name in names:
            if not (steps := getattr(card, name)):
                continue
            # Every line is given all the facts, and its wording picks those that it needs. `threat`
            # ends "the opponent ..." in `rush_from` and `more_if_threatened`; `zones` is for traps.
            their_score = card.rush_against if name == "rush_from" else steps
            threat = Message("card.threat", n=their_score * step)
            if their_score == card.barrel:
                threat = Message("card.threat.barrel")
            zones = self.trap_zones(steps, before=name == "less_before_trap")
            self.add_bullet(self.words(name, n=steps * step, threat=threat, zones=zones))

    def trap_zones(self, steps: int, *, before: bool) -> str:
        """List the scores in the first `steps` of each trap, or in the `steps` before each.

        The card prints these ranges so that its reader need not work them out.
        """
        traps, step = self.card.traps.tolist(), self.rules.step
        if before:
            zones = [(max(first - steps, 0), first - 1) for first, _ in traps]
        else:
            zones = [(first, min(first + steps - 1, last)) for first, last in traps]
        return ", ".join(f"{low * step}-{high * step}" for low, high in zones)

    def dice_in_words(self, run: tuple[int, ...]) -> str:
        """Spell out a run, as in "one or two dice", since a reader could take digits for points."""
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
        groups = sorted(rules.scoring, key=lambda faces: (len(faces), faces))
        possible = [faces for faces in groups if len(faces) <= rules.dice]
        self.parts.append(grid([f"{' '.join(f)} = {rules.scoring[f]}" for f in possible]))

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
        self.add_advice(["barrel", "truck"])  # These come from the rules, but print like lines.
        self.add_advice(["roll_on_score", "roll_in_trap", "roll_if_began_on", "roll_near_goal"])
        for run in limit_runs(card, self.rules):
            if not card.limits[run[0]]:
                self.add_bullet(self.words("always", dice=self.dice_in_words(run)))
        if card.limits.any():
            self.add_advice(["rush_from", "bank_near_goal"])
            self.add_bullet(self.words("enough"))

    def add_limits(self) -> None:
        """Add the limits in columns, and the conditions that raise or lower them."""
        card, step, rows = self.card, self.rules.step, []
        for run in limit_runs(card, self.rules):
            limit, partial = int(card.limits[run[0]]), int(card.partial_limits[run[0]])
            if limit:
                if_partial = self.words("partial", n=partial * step) if partial else ""
                rows.append([self.dice_in_words(run), str(limit * step), if_partial])
        if rows:
            must_roll = self.rules.must_roll_hot_dice
            hot = self.words("limits.must_roll") if must_roll else self.words("limits.hot")
            self.add_paragraph(self.words("limits"), hot)
            self.parts.append(textwrap.indent(columns(rows, "<><"), "    "))
        for amount, conditions in AMOUNTS.items():
            if count := sum(1 for name in conditions if getattr(card, name)):
                heading = amount if count > 1 else f"{amount}.once"
                self.add_paragraph(self.words(heading, n=getattr(card, amount) * step))
                self.add_advice(conditions)
        if looks_at_opponent(card):
            self.add_paragraph(self.words("leader"))

    def add_example(self) -> None:
        """Add a worked example: the second roll of a turn, on which the limit decides the move."""
        compiled = compile_rules(self.rules)
        full_keep = {roll: keeps[0] for roll, keeps in compiled.offers.items() if keeps}
        # The turn's first keep sets aside as few dice as possible, for as many points as possible.
        first_keeps = [keep for roll, keep in full_keep.items() if len(roll) == self.rules.dice]
        first = min(first_keeps, key=lambda keep: (len(keep.faces), -keep.points))
        # Put first the rolls in which just two faces score, and of those the most varied.
        second_rolls = [roll for roll in full_keep if len(roll) == first.dice_left]
        second_rolls.sort(key=lambda roll: (len(set(full_keep[roll].faces)) != 2, -len(set(roll))))
        score_count = len(compiled.bare_numbers)  # It has an entry for each score, in steps.
        # Try scores from one tenth to eight tenths of the way to the goal.
        for tenths, roll in itertools.product(range(1, 9), second_rolls):
            score = score_count * tenths // 10
            if example := self._example(score, first.points, roll):
                self.add_paragraph(example)
                return

    def _example(self, score: int, earlier: int, roll: Faces) -> str:
        """Return the text of an example, or "" if the limit does not decide this roll.

        `score` is in steps, and `earlier` is the points of the turn's first keep.
        """
        card, step, compiled = self.card, self.rules.step, compile_rules(self.rules)
        model = compiled.model
        roll_class = compiled.classes("effects").number[roll]  # the roll's class in `model`
        full = compiled.offers[roll][0]  # A roll's `offers` are its keeps, the full keep first.
        standing = compiled.bare_numbers[score]  # the standing with no bolts, tries or falls
        # The rules set the `least` that this turn may bank, and the `need` that reaches its goal.
        bounds = limits_at(compiled.board, standing)
        in_hand, to_bank = earlier // step, (earlier + full.points) // step
        if not (full.may_bank and bounds.least <= to_bank < bounds.need):
            return ""
        situation = situation_of(card, score, theirs=0, has_two_bolts=False)
        keep = chosen_keep(model, bounds.need - in_hand, card, score + in_hand, roll_class)
        # The model numbers the keeps of all rolls together, and `offers` lists this roll's alone.
        chosen = compiled.offers[roll][keep - int(model.first_keep[roll_class])]
        is_partial = chosen.points < full.points
        limit = limit_for(card, situation, score + to_bank, chosen.dice_left, is_partial)
        _, banks = choose(model, bounds, card, situation, in_hand, roll_class)
        another_line_decides = banks != (to_bank >= limit)
        if limit <= 0 or another_line_decides:
            return ""
        facts = {
            "score": score * step,
            "earlier": earlier,
            "roll": write_dice(roll),
            "scored": full.points,
            "points": to_bank * step,
            "chosen": write_dice(chosen.faces),
            "dice": self.dice_in_words((chosen.dice_left - 1,)),
            "limit": limit * step,
        }
        verdict = self.words("example.bank" if banks else "example.roll", **facts)
        return f"{self.words('example', **facts)} {verdict}"
