"""The rules in force, in words."""

import textwrap
from collections.abc import Iterable

from thousand.core.rules import Rules
from thousand.core.standings import has_folk_rules
from thousand.core.switches import SWITCHES, Switch, changed
from thousand.language.catalogue import TEXTS
from thousand.language.message import Message, say
from thousand.system.text import WIDTH, grid

STRAIGHTS = ("12345", "23456")

_IN_THE_HEADING = ("dice", "target", "exact_finish")


def straights_of(rules: Rules) -> tuple[int, ...]:
    """The points of the low and the high straight, or nothing if neither scores."""
    points = tuple(rules.scoring.get(group, 0) for group in STRAIGHTS)
    return points if any(points) else ()


def write_zones(zones: Iterable[tuple[int, int]]) -> str:
    return ", ".join(f"{low}-{high}" for low, high in zones)


def _word(rules: Rules, name: str) -> str:
    """A rule's name in the catalogue. The traps are called pits under the folk rules."""
    return "pits" if name == "traps" and has_folk_rules(rules) else name


def label(rules: Rules, name: str) -> Message:
    """What players call a switch, or the `straights`."""
    return Message(f"switch.{_word(rules, name)}")


def about(rules: Rules, name: str) -> Message:
    """A line that explains a switch, or the `straights`."""
    return Message(f"switch.{_word(rules, name)}.about")


def _in_use(rules: Rules, switch: Switch) -> bool:
    return not switch.needs or bool(getattr(rules, switch.needs))


def _value(rules: Rules, name: str) -> object:
    return write_zones(rules.traps) if name == "traps" else getattr(rules, name)


def _adds_only_straights(rules: Rules) -> bool:
    others = {group: points for group, points in rules.scoring.items() if group not in STRAIGHTS}
    return others == dict(SWITCHES["scoring"].default)


def rules_line(rules: Rules, lang: str) -> str:
    """The dice and the target, and whatever else is not as in the plain game."""

    def short(name: str, value: object) -> str:
        return say(lang, f"switch.{name}.short", value=value)

    finish = short("exact_finish" if rules.exact_finish else "target", rules.target)
    parts = [f"{short('dice', rules.dice)}, {finish}"]
    for switch in changed(rules):
        if switch.name == "scoring" and _adds_only_straights(rules):
            low, high = straights_of(rules)
            parts.append(say(lang, "switch.straights.short", low=low, high=high))
        elif switch.name not in _IN_THE_HEADING and _in_use(rules, switch):
            parts.append(short(_word(rules, switch.name), _value(rules, switch.name)))
    return "; ".join(parts)


def rule_sentences(rules: Rules, lang: str) -> list[str]:
    """A short paragraph for each rule in force. It includes the switches that refine the rule."""
    facts = {name: _value(rules, name) for name in SWITCHES}
    facts["to_win"] = rules.target - rules.barrel
    paragraphs: dict[str, list[str]] = {}
    for name, switch in SWITCHES.items():
        key = f"rule.{_word(rules, name)}" + ("" if getattr(rules, name) else ".off")
        if key in TEXTS and _in_use(rules, switch):
            paragraphs.setdefault(switch.needs or name, []).append(say(lang, key, **facts))
    return [" ".join(sentences) for sentences in paragraphs.values()]


def scoring_rows(rules: Rules) -> list[tuple[str, str]]:
    """Each group of dice that scores, with its points. The straights come last."""
    groups = [group for group in rules.scoring if len(group) <= rules.dice]
    groups.sort(key=lambda group: len(set(group)) > 1)
    return [(" ".join(group), str(rules.scoring[group])) for group in groups]


def rules_table(rules: Rules, lang: str) -> str:
    """The rules and the scoring table. Each preset fits a screen of 80 by 24."""
    paragraphs = [
        textwrap.fill(text, WIDTH - 1, subsequent_indent="  ", break_on_hyphens=False)
        for text in rule_sentences(rules, lang)
    ]
    groups = [f"{group.replace(' ', '')} = {points}" for group, points in scoring_rows(rules)]
    return "\n".join([*paragraphs, "", say(lang, "rules.scoring"), grid(groups)])
