"""The rules that the settings can change, and reading the values that a player types for them."""

import re
from collections.abc import Mapping
from typing import Any

from thousand.core.compiled import compile_rules
from thousand.core.presets import PRESETS
from thousand.core.rules import Rules
from thousand.core.standings import has_folk_rules
from thousand.core.switches import SWITCHES
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message, message_of
from thousand.text.rules import STRAIGHTS, label, straights_of, write_zones

# The terminal numbers its rows in this order, and players know the numbers, so new rules go last.
_FIRST = (
    *("opening", "traps", "barrel", "bolt_fine", "overtake_fine", "dump_truck", "exact_finish"),
    *("partial_keep", "partial_bank", "must_roll_hot_dice", "min_bank", "barrel_push"),
    *("bolts_in_a_row", "bolts_when_stuck", "target", "straights"),
)
RULES = (*_FIRST, *(name for name in SWITCHES if name not in (*_FIRST, "dice", "scoring")))
# These rules take a typed value. The straights are no switch, but two groups of the scoring table.
NUMBERS = tuple(name for name in RULES if name == "straights" or SWITCHES[name].type is not bool)
# These rules can be turned on and off.
TOGGLES = tuple(
    name
    for name in RULES
    if name not in NUMBERS or name == "straights" or not SWITCHES[name].default
)

_ON = ("on", "yes", "да", "вкл")
_OFF = ("0", "off", "no", "none", "нет", "выкл")
_ZONE = r"(\d{1,9})\s*(?:[-–—]|\.\.)\s*(\d{1,9})"
_AND = r"(?:[\s,;/]|and|и)+"
# The core's messages that name a key of a rules file, and their counterparts for players.
_REWORDED = {
    "rules.off_step": "typed.off_step",
    "rules.not_below": "typed.not_below",
    "rules.free_fall": "typed.free_fall",
    "rules.far_target": "typed.far_target",
    "rules.reversed_trap": "typed.reversed",
    "error.too_low": "typed.too_low",
    "error.too_high": "typed.too_high",
}


def value_of(rules: Rules, name: str) -> Any:
    return straights_of(rules) if name == "straights" else getattr(rules, name)


def is_on(rules: Rules, name: str) -> bool:
    return bool(value_of(rules, name))


def applies(rules: Rules, name: str) -> bool:
    """Whether a rule can matter. The tries on the barrel cannot, if there is no barrel."""
    if name == "straights":
        return rules.dice >= len(STRAIGHTS[0])
    return not SWITCHES[name].needs or is_on(rules, SWITCHES[name].needs)


def check_applies(rules: Rules, name: str) -> None:
    if not applies(rules, name):
        needs = "dice" if name == "straights" else SWITCHES[name].needs
        key = "typed.few_dice" if name == "straights" else "typed.needs"
        raise InvalidInputError(Message(key, name=label(rules, name), needs=label(rules, needs)))


def as_text(rules: Rules, name: str) -> str:
    """The value of one of `NUMBERS`, as `read_value` reads it. It is empty if the rule is off."""
    value = value_of(rules, name)
    if name == "traps":
        return write_zones(value)
    if name == "straights":
        return " ".join(map(str, value))
    return str(value) if value or name not in TOGGLES else ""


def usual_value(rules: Rules, name: str) -> Any:
    """The value with which most tables turn a rule on."""
    if name == "straights":
        return tuple(PRESETS["folk"]["extra_scoring"][group] for group in STRAIGHTS)
    if name == "traps" and has_folk_rules(rules):
        return PRESETS["folk"]["traps"]
    return SWITCHES[name].usual


def off_value(name: str) -> Any:
    return () if name == "straights" else SWITCHES[name].type()


def read_value(rules: Rules, name: str, text: str) -> Any:
    """The value that a player has typed for a rule: a number or two, zones, on or off."""
    text = text.strip().lower()
    facts = {"name": label(rules, name), "value": short_repr(text)}
    if text in _OFF or (not text and name in TOGGLES):
        return off_value(name)
    if text in _ON and name in TOGGLES:
        return value_of(rules, name) or usual_value(rules, name)
    if name not in NUMBERS:
        raise InvalidInputError(Message("typed.on_or_off", **facts))
    if name == "traps":
        if not re.fullmatch(rf"{_ZONE}({_AND}{_ZONE})*", text):
            raise InvalidInputError(Message("typed.zones", **facts))
        zones = [(int(low), int(high)) for low, high in re.findall(_ZONE, text)]
        if any(min(zone) >= rules.target for zone in zones):
            raise InvalidInputError(Message("typed.far_zone", target=rules.target, **facts))
        return zones
    if name == "straights":
        if not (found := re.fullmatch(rf"(\d{{1,9}}){_AND}(\d{{1,9}})", text)):
            raise InvalidInputError(Message("typed.straights", **facts))
        return int(found[1]), int(found[2])
    if name in ("barrel", "dump_truck") and re.fullmatch(rf"\d{{3,9}}({_AND}\d{{3,9}})+", text):
        raise InvalidInputError(Message("typed.one_number", **facts))
    if not re.fullmatch(r"\d{1,9}|\d{1,3}(\s\d{3}){1,2}", text):  # 1000, or 1 000
        raise InvalidInputError(Message("typed.number", **facts))
    return int(re.sub(r"\s", "", text))


def with_value(rules: Rules, name: str, value: Any) -> Rules:
    """The rules with one of them changed. A refusal names the rules as the settings do."""
    keys = {key: getattr(rules, key) for key in SWITCHES}
    if name == "straights":
        keys["scoring"] = _with_straights(rules, value)
    else:
        keys[name] = value
    try:
        # Unlike `replace`, `from_dict` does not warn of the rules that this change leaves idle.
        return compile_rules(Rules.from_dict(keys)).rules
    except InvalidInputError as error:
        raise InvalidInputError(_for_players(rules, message_of(error))) from None


def _with_straights(rules: Rules, points: tuple[int, ...]) -> Mapping[str, int]:
    for value in points:
        if value % rules.step:  # a finer step would make the game many times larger to solve
            name = label(rules, "straights")
            raise InvalidInputError(
                Message("typed.off_step", name=name, value=value, step=rules.step)
            )
    others = {group: value for group, value in rules.scoring.items() if group not in STRAIGHTS}
    return others | dict(zip(STRAIGHTS, points, strict=False))


def _for_players(rules: Rules, message: str) -> str:
    if not isinstance(message, Message) or message.key not in _REWORDED:
        return message
    facts = dict(message.facts)
    for fact in ("name", "above"):
        if facts.get(fact) in SWITCHES:
            facts[fact] = label(rules, str(facts[fact]))
    return Message(_REWORDED[message.key], **facts)
