"""The rules in words: as one line, as paragraphs, as a scoring table, and as people type them.

A "switch" is one field of `Rules`. Players also see "straights" as a switch, though it is two rows
of the scoring table. A "zone" is the lowest and the highest score of a trap.
"""

import re
import textwrap
from collections.abc import Iterable

from thousand.core.rules import Rules
from thousand.core.standings import trap_word
from thousand.core.switches import SWITCHES, changed
from thousand.language.catalogue import TEXTS
from thousand.language.message import Message, say
from thousand.system.text import WIDTH, grid

STRAIGHTS = ("12345", "23456")
WORDS_FOR_ON = ("on", "yes", "да", "вкл")
WORDS_FOR_OFF = ("off", "no", "none", "нет", "выкл")
SEPARATOR = r"(?:[\s,;/]|and|и)+"  # This pattern stands between two typed numbers or zones.

_ZONE = r"(\d{1,12})\s*(?:[-–—:]|\.\.)\s*(\d{1,12})"  # It matches 200-295, 200:295 and 200..295.
_ALWAYS_SHOWN = ("dice", "target", "exact_finish")  # `rules_line` always begins with these.


def straights_of(rules: Rules) -> tuple[int, ...]:
    """Return the points of the low and the high straight, or () if neither scores."""
    points = tuple(rules.scoring.get(group, 0) for group in STRAIGHTS)
    return points if any(points) else ()


def write_zones(zones: Iterable[tuple[int, int]]) -> str:
    return ", ".join(f"{low}-{high}" for low, high in zones)


def read_zones(text: str) -> list[tuple[int, int]]:
    """Parse a text such as "200-295, 600-695". Return no zones if it is anything else."""
    if not re.fullmatch(rf"{_ZONE}({SEPARATOR}{_ZONE})*", text.strip()):
        return []
    return [(int(low), int(high)) for low, high in re.findall(_ZONE, text)]


def _catalogue_name(rules: Rules, name: str) -> str:
    """Return a rule's name in the catalogue's keys. Under the folk rules, traps are pits."""
    return f"{trap_word(rules)}s" if name == "traps" else name


def label(rules: Rules, name: str) -> Message:
    """Return the name that players see for a switch."""
    return Message(f"switch.{_catalogue_name(rules, name)}")


def about(rules: Rules, name: str) -> Message:
    """Return a line that explains a switch."""
    return Message(f"switch.{_catalogue_name(rules, name)}.about")


def applies(rules: Rules, name: str) -> bool:
    """Return whether a switch can matter. For example, `barrel_tries` needs a barrel."""
    if name == "straights":
        return rules.dice >= len(STRAIGHTS[0])
    needed = SWITCHES[name].needs
    return not needed or bool(getattr(rules, needed))


def _shown_value(rules: Rules, name: str) -> object:
    return write_zones(rules.traps) if name == "traps" else getattr(rules, name)


def _adds_only_straights(rules: Rules) -> bool:
    """Return whether the scoring table is the default one, apart from the straights."""
    others = {group: points for group, points in rules.scoring.items() if group not in STRAIGHTS}
    return others == dict(SWITCHES["scoring"].default)


def rules_line(rules: Rules, lang: str) -> str:
    """Return the dice, the target, and every rule that differs from the default game."""

    def short(name: str, value: object) -> str:
        return say(lang, f"switch.{_catalogue_name(rules, name)}.short", value=value)

    finish = short("exact_finish" if rules.exact_finish else "target", rules.target)
    parts = [f"{short('dice', rules.dice)}, {finish}"]
    for switch in changed(rules):
        if switch.name == "scoring" and _adds_only_straights(rules):
            low, high = straights_of(rules)
            parts.append(say(lang, "switch.straights.short", low=low, high=high))
        elif switch.name not in _ALWAYS_SHOWN and applies(rules, switch.name):
            parts.append(short(switch.name, _shown_value(rules, switch.name)))
    return "; ".join(parts)


def name_or_line(rules: Rules, lang: str) -> str:
    """Return "folk" for the folk rules, whose `rules_line` is long, and that line for others."""
    return say(lang, "rule_set.folk") if rules == Rules.load("folk") else rules_line(rules, lang)


def rule_sentences(rules: Rules, lang: str) -> list[str]:
    """Return a paragraph for each rule in force, which also covers the switches that refine it."""
    facts = {name: _shown_value(rules, name) for name in SWITCHES}
    facts["to_win"] = rules.target - rules.barrel
    paragraphs: dict[str, list[str]] = {}  # A switch joins the paragraph of the rule that it needs.
    for name, switch in SWITCHES.items():
        key = f"rule.{_catalogue_name(rules, name)}" + ("" if getattr(rules, name) else ".off")
        if key in TEXTS and applies(rules, name):  # Not every switch has both sentences.
            paragraphs.setdefault(switch.needs or name, []).append(say(lang, key, **facts))
    return [" ".join(sentences) for sentences in paragraphs.values()]


def scoring_rows(rules: Rules) -> list[tuple[str, str]]:
    """Return each group of dice that scores, with its points. The straights come last."""
    groups = [group for group in rules.scoring if len(group) <= rules.dice]
    groups.sort(key=lambda group: len(set(group)) > 1)
    return [(" ".join(group), str(rules.scoring[group])) for group in groups]


def rules_table(rules: Rules, lang: str) -> str:
    """Return the rules and the scoring table. Each preset fits a screen of 80 by 24."""
    paragraphs = [
        textwrap.fill(text, WIDTH - 1, subsequent_indent="  ", break_on_hyphens=False)
        for text in rule_sentences(rules, lang)
    ]
    groups = [f"{group.replace(' ', '')} = {points}" for group, points in scoring_rows(rules)]
    return "\n".join([*paragraphs, "", say(lang, "rules.scoring"), grid(groups)])
