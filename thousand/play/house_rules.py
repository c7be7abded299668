"""The rules that the settings can change, and reading the values that a player types for them.

A rule is named by its switch in `core/switches.py`. The one exception is `straights`, which stands
for two entries of the scoring table: the points of 12345 and of 23456.
"""

import re
from collections.abc import Mapping
from typing import Any

from thousand.core.compiled import compile_rules
from thousand.core.rule_checks import without_effect
from thousand.core.rules import Rules
from thousand.core.standings import has_folk_rules
from thousand.core.switches import PRESETS, SWITCHES
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message, message_of
from thousand.text.rules import (
    SEPARATOR,
    STRAIGHTS,
    WORDS_FOR_OFF,
    WORDS_FOR_ON,
    applies,
    label,
    read_zones,
    straights_of,
    write_zones,
)

# The terminal numbers its rows in this order, and players know the numbers, so new rules go last.
_FIRST_ROWS = (
    *("opening", "traps", "barrel", "bolt_fine", "overtake_fine", "dump_truck", "exact_finish"),
    *("partial_keep", "partial_bank", "must_roll_hot_dice", "min_bank", "barrel_push"),
    *("bolts_in_a_row", "bolts_when_stuck", "target", "straights"),
)
RULES = (
    *_FIRST_ROWS,
    *(name for name in SWITCHES if name not in (*_FIRST_ROWS, "dice", "scoring")),
)
# The player types a value for these rules: a number, two numbers, or zones such as 200-295.
NUMBERS = tuple(name for name in RULES if name == "straights" or SWITCHES[name].type is not bool)
# These rules can be turned on and off. They are the true-or-false ones, and those of `NUMBERS` that
# are off by default, such as the barrel.
TOGGLES = tuple(
    name
    for name in RULES
    if name not in NUMBERS or name == "straights" or not SWITCHES[name].default
)

# The messages on the left speak of a rules file's keys. Players get those on the right instead.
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


def check_applies(rules: Rules, name: str) -> None:
    """Refuse a rule that cannot matter now, such as `barrel_tries` without a barrel."""
    if applies(rules, name):
        return
    if name == "straights":
        raise InvalidInputError(Message("typed.few_dice"))
    needed = label(rules, SWITCHES[name].needs)
    raise InvalidInputError(Message("typed.needs", name=label(rules, name), needs=needed))


def as_text(rules: Rules, name: str) -> str:
    """Return a rule's value as a player would type it, or an empty text if the rule is off."""
    value = value_of(rules, name)
    if name == "traps":
        return write_zones(value)
    if name == "straights":
        return " ".join(map(str, value))
    # For a rule that cannot be toggled, such as `barrel_tries`, 0 is a value to show.
    return str(value) if value or name not in TOGGLES else ""


def trap_warnings(rules: Rules) -> list[Message]:
    """Return a warning for each trap that no score can reach, as when the target is lowered."""
    return [each for each in without_effect(rules, rules.step) if each.key == "rules.idle_trap"]


def with_typed_value(rules: Rules, name: str, text: str, last_value: Any) -> Rules:
    """Return the rules with one of them set to what a player has typed: a value, "on" or "off".

    "on" gives the rule its `last_value`, or its usual value if it has had none.
    """
    text = text.strip().lower()
    turns_on = text in WORDS_FOR_ON and name in TOGGLES
    if not turns_on:
        return _with_value(rules, name, _read_value(rules, name, text))
    try:
        return _with_value(rules, name, last_value or _usual_value(rules, name))
    except InvalidInputError as error:
        if name not in NUMBERS:
            raise
        # "on" chose an unfit value, such as a barrel of 880 in a game to 300, so ask for another.
        facts = {"cause": message_of(error), "name": label(rules, name)}
        raise InvalidInputError(Message("typed.another", **facts)) from None


def _usual_value(rules: Rules, name: str) -> Any:
    if name == "straights":
        return tuple(PRESETS["folk"]["extra_scoring"][group] for group in STRAIGHTS)
    if name == "traps" and has_folk_rules(rules):
        return PRESETS["folk"]["traps"]
    return SWITCHES[name].usual


def _read_value(rules: Rules, name: str, text: str) -> Any:
    """Parse what a player has typed for a rule: a number or two, zones, or "off"."""
    facts = {"name": label(rules, name), "value": short_repr(text)}
    if text in (*WORDS_FOR_OFF, "0") or (not text and name in TOGGLES):
        return () if name == "straights" else SWITCHES[name].type()  # This is 0, False or ().
    if name not in NUMBERS:
        raise InvalidInputError(Message("typed.on_or_off", **facts))
    if name == "traps":
        if not (zones := read_zones(text)):
            raise InvalidInputError(Message("typed.zones", **facts))
        if any(min(zone) >= rules.target for zone in zones):
            raise InvalidInputError(Message("typed.far_zone", target=rules.target, **facts))
        return zones
    if name == "straights":
        if not (found := re.fullmatch(rf"(\d{{1,9}}){SEPARATOR}(\d{{1,9}})", text)):
            raise InvalidInputError(Message("typed.straights", **facts))
        return int(found[1]), int(found[2])
    # Some people play with several barrels or trucks, as in "300 600", which we do not support.
    several_scores = re.fullmatch(rf"\d{{3,9}}({SEPARATOR}\d{{3,9}})+", text)
    if name in ("barrel", "dump_truck") and several_scores:
        raise InvalidInputError(Message("typed.one_number", **facts))
    if not re.fullmatch(r"\d{1,9}|\d{1,3}(\s\d{3}){1,2}", text):  # Both 1000 and 1 000 are read.
        raise InvalidInputError(Message("typed.number", **facts))
    return int(re.sub(r"\s", "", text))


def _with_value(rules: Rules, name: str, value: Any) -> Rules:
    """Return the rules with one of them changed. An error names rules by their screen labels."""
    keys = {key: getattr(rules, key) for key in SWITCHES}
    if name == "straights":
        keys["scoring"] = _with_straights(rules, value)
    else:
        keys[name] = value
    try:
        # Unlike `Rules.replace`, `from_dict` does not warn about rules that have no effect. The
        # rules are compiled only to refuse a target that cannot be reached.
        return compile_rules(Rules.from_dict(keys)).rules
    except InvalidInputError as error:
        raise InvalidInputError(_reworded_for_players(rules, message_of(error))) from None


def _with_straights(rules: Rules, points: tuple[int, ...]) -> Mapping[str, int]:
    """Return the scoring table with these points for the straights, or without them for ()."""
    for value in points:
        if value % rules.step:  # A finer step would make the game many times larger to solve.
            name = label(rules, "straights")
            raise InvalidInputError(
                Message("typed.off_step", name=name, value=value, step=rules.step)
            )
    others = {group: value for group, value in rules.scoring.items() if group not in STRAIGHTS}
    return others | dict(zip(STRAIGHTS, points, strict=False))


def _reworded_for_players(rules: Rules, message: str) -> str:
    """Return the error message with screen labels in place of the keys of a rules file."""
    if not isinstance(message, Message) or message.key not in _REWORDED:
        return message
    facts = dict(message.facts)
    for fact in ("name", "above"):  # These are the message's values that can name a rule.
        if facts.get(fact) in SWITCHES:
            facts[fact] = label(rules, str(facts[fact]))
    return Message(_REWORDED[message.key], **facts)
