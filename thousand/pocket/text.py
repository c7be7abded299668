"""A card in plain words. Its lines come in the order in which `solvers.policy.card` reads them."""

import itertools
import textwrap
from collections.abc import Iterable

from solvers.policy.card import Numbers, choose, chosen_keep, limit_for, situation_of
from solvers.policy.card import looks_at_opponent as mentions_opponent
from solvers.scoreboard import limits_at
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.core.scoring import Faces, write_dice
from thousand.core.standings import has_folk_rules
from thousand.language.message import Message, say
from thousand.system.text import columns, grid

_WIDTH = 76
# Each amount by which a limit changes has the lines that call for it.
AMOUNTS = {
    amount: [name for name in Numbers._fields if name.startswith(f"{amount}_")]
    for amount in ("more", "less")
}


def has_choice_of_keeps(rules: Rules) -> bool:
    return rules.partial_keep and rules.dice > 1


def limit_runs(card: Numbers, rules: Rules) -> list[tuple[int, ...]]:
    """Return the places in `limits` that can come up, in runs that have the same limits."""
    places = [n for n in range(rules.dice) if compile_rules(rules).may_bank_with(n + 1)] or [0]
    runs = itertools.groupby(places, lambda n: (card.limits[n], card.partial_limits[n]))
    return [tuple(run) for _, run in runs]


def _is_unnumbered(card: Numbers, name: str) -> bool:
    """Say whether a line is printed with no number, as "two bolts" and "on the barrel" are."""
    if name in ("more_if_threatened", "rush_against"):
        return bool(getattr(card, name) == card.barrel)
    return name == "less_if_wary"


def numbered_lines(card: Numbers) -> list[str]:
    """Return the fields, apart from the limits, whose numbers the card prints."""
    fields = Numbers._fields[Numbers._fields.index("aim") :]
    return [name for name in fields if getattr(card, name) and not _is_unnumbered(card, name)]


def count_numbers(card: Numbers, rules: Rules) -> int:
    """Count the numbers in the card's advice. The rules and the example are not advice."""
    firsts = [run[0] for run in limit_runs(card, rules)]
    limits = [*card.limits[firsts], *card.partial_limits[firsts]]
    return len(numbered_lines(card)) + sum(1 for limit in limits if limit)


def write(card: Numbers, rules: Rules, lang: str) -> str:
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
        self.trap = Message("card.pit" if has_folk_rules(rules) else "card.trap")

    def words(self, key: str, /, **facts: object) -> str:
        return say(self.lang, f"card.{key}", trap=self.trap, **facts)

    def paragraph(self, *sentences: str) -> None:
        self.lines += ["", textwrap.fill(" ".join(sentences), _WIDTH)]

    def item(self, words: str) -> None:
        self.lines.append(
            textwrap.fill(
                words,
                _WIDTH,
                initial_indent="  - ",
                subsequent_indent="    ",
                break_on_hyphens=False,
            )
        )

    def items(self, names: Iterable[str]) -> None:
        """Add each of these lines that the card has, with its number in points."""
        for name in names:
            if steps := getattr(self.card, name):
                rival = self.card.rush_against if name == "rush" else steps
                threat = Message("card.threat", n=rival * self.rules.step)
                if rival == self.card.barrel:
                    threat = Message("card.threat.barrel")
                zones = self.zones(steps, before=name == "less_before_trap")
                self.item(self.words(name, n=steps * self.rules.step, threat=threat, zones=zones))

    def zones(self, steps: int, *, before: bool) -> str:
        """Spell out the scores at the start of each trap, or before it, to spare a subtraction."""
        ends = [
            (max(first - steps, 0), first - 1) if before else (first, min(first + steps - 1, last))
            for first, last in self.card.traps.tolist()
        ]
        return ", ".join(f"{low * self.rules.step}-{high * self.rules.step}" for low, high in ends)

    def dice(self, run: tuple[int, ...]) -> str:
        """Return the numbers of dice of a run in words, so that no digit is taken for points."""
        counts, last = self.words("counts").split(), self.words("dice").split(",")[run[-1]]
        if len(run) == 1:
            return last
        return self.words("or", a=", ".join(counts[place] for place in run[:-1]), b=last)

    def add_rules(self) -> None:
        rules = self.rules
        facts = [self.words("exactly" if rules.exact_finish else "or_more", n=rules.target)]
        if rules.traps:
            zones = ", ".join(f"{low}-{high}" for low, high in rules.traps)
            facts.append(self.words(f"{self.trap.key.removeprefix('card.')}.zones", zones=zones))
        numbers = {"opening": rules.opening, "barrel": rules.barrel, "truck": rules.dump_truck}
        facts += [self.words(f"{name}.at", n=n) for name, n in numbers.items() if n]
        if rules.barrel and rules.barrel_jump:
            facts.append(self.words("jump"))
        self.paragraph(*facts, self.words("scoring"))
        groups = sorted((len(faces), faces, points) for faces, points in rules.scoring.items())
        cells = [f"{' '.join(faces)} = {n}" for size, faces, n in groups if size <= rules.dice]
        self.lines.append(grid(cells))

    def add_choice(self) -> None:
        self.paragraph(self.words("begin"), self.words("terms"))
        self.paragraph(self.words("win"))
        if not has_choice_of_keeps(self.rules):
            self.paragraph(self.words("choose.full"))
            return
        self.paragraph(self.words("choose"))
        self.items(["aim", "avoid"])
        self.item(self.words("hot"))
        self.items(["take_most"])
        self.item(self.words("fewest"))

    def add_decision(self) -> None:
        card = self.card
        self.paragraph(self.words("decide"))
        self.item(self.words("forbidden"))
        self.items(["barrel", "truck", "shunned", "trap_edge", "finish", "awkward"])
        for run in limit_runs(card, self.rules):
            if not card.limits[run[0]]:
                self.item(self.words("always", dice=self.dice(run)))
        if card.limits.any():
            self.items(["rush", "handy"])
            self.item(self.words("enough"))

    def add_limits(self) -> None:
        card, rows = self.card, []
        for run in limit_runs(card, self.rules):
            limit, partial = (int(row[run[0]]) for row in (card.limits, card.partial_limits))
            if limit:
                other = self.words("partial", n=partial * self.rules.step) if partial else ""
                rows.append([self.dice(run), str(limit * self.rules.step), other])
        if rows:
            must_roll = self.rules.must_roll_hot_dice
            hot = self.words("limits.must_roll") if must_roll else self.words("limits.hot")
            self.paragraph(self.words("limits"), hot)
            self.lines.append(textwrap.indent(columns(rows, "<><"), "    "))
        for amount, conditions in AMOUNTS.items():
            if count := sum(1 for name in conditions if getattr(card, name)):
                heading = amount if count > 1 else f"{amount}.once"
                self.paragraph(self.words(heading, n=getattr(card, amount) * self.rules.step))
                self.items(conditions)
        if mentions_opponent(card):
            self.paragraph(self.words("leader"))

    def add_example(self) -> None:
        """Add a turn's second roll on which the limit decides, if the rules have one."""
        offers = compile_rules(self.rules).offers
        rolls = [roll for roll in offers if offers[roll]]
        first_keeps = [offers[roll][0] for roll in rolls if len(roll) == self.rules.dice]
        first = max(first_keeps, key=lambda keep: (keep.dice_left % self.rules.dice, keep.points))
        # The best example has two faces that score, and as many different faces as possible.
        rolls.sort(key=lambda roll: (len(set(offers[roll][0].faces)) != 2, -len(set(roll))))
        scores = len(compile_rules(self.rules).bare_numbers)
        seconds = [roll for roll in rolls if len(roll) == first.dice_left]
        for tenths, roll in itertools.product(range(1, 9), seconds):
            if example := self._example(scores * tenths // 10, first.points, roll):
                self.paragraph(example)
                return

    def _example(self, score: int, earlier: int, roll: Faces) -> str:
        """Work through a roll from a score in steps, or return "" unless the limit decides it."""
        card, step, compiled = self.card, self.rules.step, compile_rules(self.rules)
        model, number = compiled.model, compiled.classes("effects").number[roll]
        full = compiled.offers[roll][0]
        limits = limits_at(compiled.board, compiled.bare_numbers[score])
        turn, points = earlier // step, (earlier + full.points) // step
        if not (full.may_bank and limits.least <= points < limits.need):
            return ""
        now = situation_of(card, score, 0, False)
        keep = chosen_keep(model, limits.need - turn, card, score + turn, number)
        chosen = compiled.offers[roll][keep - int(model.first_keep[number])]
        limit = limit_for(card, now, score + points, chosen.dice_left, chosen.points < full.points)
        _, banks = choose(model, limits, card, now, turn, number)
        if limit <= 0 or banks != (points >= limit):
            return ""
        facts = {
            "score": score * step,
            "earlier": earlier,
            "roll": write_dice(roll),
            "scored": full.points,
            "points": points * step,
            "chosen": write_dice(chosen.faces),
            "dice": self.dice((chosen.dice_left - 1,)),
            "limit": limit * step,
        }
        verdict = self.words("example.bank" if banks else "example.roll", **facts)
        return f"{self.words('example', **facts)} {verdict}"
