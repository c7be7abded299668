"""The rules in force, in words."""

from thousand.core.rules import Rules
from thousand.core.switches import SWITCHES, Switch, changed
from thousand.language.message import say
from thousand.system.text import columns

_IN_THE_HEADING = ("dice", "target", "exact_finish")


def _in_use(rules: Rules, switch: Switch) -> bool:
    return not switch.needs or bool(getattr(rules, switch.needs))


def _zones(rules: Rules) -> str:
    return ", ".join(f"{low}-{high}" for low, high in rules.traps)


def rules_line(rules: Rules, lang: str) -> str:
    """The dice and the target, and whatever else is not as in the plain game."""

    def short(name: str, value: object) -> str:
        return say(lang, f"switch.{name}.short", value=value)

    finish = short("exact_finish" if rules.exact_finish else "target", rules.target)
    parts = [f"{short('dice', rules.dice)}, {finish}"]
    for switch in changed(rules):
        if switch.name not in _IN_THE_HEADING and _in_use(rules, switch):
            value = _zones(rules) if switch.type is tuple else getattr(rules, switch.name)
            parts.append(short(switch.name, value))
    return "; ".join(parts)


def rules_table(rules: Rules, lang: str) -> str:
    """Every switch that is in use, and the scoring table."""
    rows = [
        (say(lang, switch.label.key), _value(rules, switch, lang))
        for switch in SWITCHES.values()
        if switch.name not in ("exact_finish", "scoring") and _in_use(rules, switch)
    ]
    groups = [(" ".join(g), str(p)) for g, p in rules.scoring.items() if len(g) <= rules.dice]
    heading = say(lang, "rules.group"), say(lang, "rules.points")
    return f"{columns(rows, '<<')}\n\n{columns([heading, *groups], '<>')}"


def _value(rules: Rules, switch: Switch, lang: str) -> str:
    value = getattr(rules, switch.name)
    if switch.name == "target":
        return say(lang, "rules.exactly" if rules.exact_finish else "rules.or_more", target=value)
    if switch.type is bool:
        return say(lang, "rules.yes" if value else "rules.no")
    if not value:
        return say(lang, "rules.off")
    return _zones(rules) if switch.type is tuple else str(value)
