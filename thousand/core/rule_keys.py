"""Reading the keys of a rules file, and suggesting the right key for one that is unknown."""

import re
from collections.abc import Mapping
from typing import Any

from thousand.core.groups import ScoringTable, extended
from thousand.core.switches import PRESETS, SWITCHES
from thousand.errors import InvalidInputError, short_repr, unknown
from thousand.language.message import Message
from thousand.storage import files

NEWEST_VERSION = max(switch.version for switch in SWITCHES.values())

# Each pattern matches keys that players tend to try, and gives the line that the error suggests.
_SUGGESTIONS = {
    r"^(start|старт|открыт|вход)": "opening = 50",
    r"^(pits?|holes?|yam[ay]|ямы?|яма)$": "traps = [[200, 295], [600, 695]]",
    r"^(trap$|ловушк)": "traps = [[500, 600]]",
    r"^(tries|attempts|попытк)": "barrel_tries = 3",
    r"^(falls?$|паден)": "barrel_falls = 3",
    r"^(barrels|bochka|бочк[аи])$": "barrel = 880",
    r"^(bolts?|bolty|болты?|bolts?_(penalty|fines))$": "bolt_fine = 100",
    r"jump|перепрыг|прыж": "barrel_jump = true",
    r"from_(level|equal|tie)|с_равн": "overtake_from_level = true",
    r"overtak|obgon|обгон": "overtake_fine = 50",
    r"dump|truck|samosval|самосвал|^555$": "dump_truck = 555",
    r"^(цель|goal)$": "target = 1000",
    r"^(straights?|стриты?)$": 'extra_scoring = {"12345" = 125, "23456" = 250}',
}
# Each pattern matches the names of a variant that the toolkit does not play, and gives the key of
# its description in the catalogue.
_NOT_MODELLED = {
    r"second_place|втор\w+_мест": "second_place",
    r"(last|final)_(round|turn)|последн": "last_round",
    r"first_roll|перв\w+_брос": "first_roll",
    r"negativ|below_(0|zero)|минус|отрицат": "negative",
    # The lookbehinds leave out guesses at `overtake_from_level`, which the toolkit does play.
    r"(?<!from_)(level|equal)|^tie|(?<!с_)равн": "level",
    r"five_(ones|1s)|instant|пять_ед": "five_ones",
}


def with_changes(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of `Rules` with `changes` applied, which may include `extra_scoring`."""
    for key in changes:
        if key not in SWITCHES and key != "extra_scoring":
            raise _error_with_hint(key) or unknown("key", key, [*SWITCHES, "extra_scoring"])
    merged = {**fields, **changes}
    scoring = merged.get("scoring", SWITCHES["scoring"].default)
    extra = merged.pop("extra_scoring", {})
    for name, groups in (("scoring", scoring), ("extra_scoring", extra)):
        if isinstance(groups, Mapping) and not isinstance(groups, ScoringTable):
            _refuse_misplaced_keys(name, groups)
    return merged | {"scoring": extended(scoring, {} if extra is None else extra)}


def read_keys(content: object) -> dict[str, Any]:
    """Return the fields of `Rules` for a rules file: its `base` preset with its keys applied."""
    if not isinstance(content, Mapping):
        raise InvalidInputError(Message("file.not_a_table", value=short_repr(content)))
    keys = files.fold_keys(content.items())
    files.check_version(keys.pop("version", NEWEST_VERSION), NEWEST_VERSION)
    base = keys.pop("base", "thousand")
    if not isinstance(base, str) or base.strip().lower() not in PRESETS:
        raise unknown("preset", str(base), PRESETS)
    preset_fields = with_changes({}, PRESETS[base.strip().lower()])
    return with_changes(preset_fields, keys)


def _error_with_hint(key: str) -> InvalidInputError | None:
    """Return an error that says what an unknown key probably meant, or None without a guess."""
    if re.search(r"player|seats|игрок", key):
        return InvalidInputError(Message("rules.seats", key=short_repr(key)))
    for pattern, rule in _NOT_MODELLED.items():
        if re.search(pattern, key):
            what = Message(f"not_modelled.{rule}")
            return InvalidInputError(Message("rules.not_modelled", key=short_repr(key), rule=what))
    for pattern, line in _SUGGESTIONS.items():
        if re.search(pattern, key):
            return InvalidInputError(Message("rules.guessed", key=short_repr(key), line=line))
    return None


def _refuse_misplaced_keys(name: str, groups: Mapping[Any, Any]) -> None:
    """Refuse a rule's key among the scoring groups of the section with this `name`.

    The slip is easy, because in TOML a line at the end of a file belongs to the last section.
    """
    # These keys hold a character that is not a face, a pattern's letter or a separator.
    words = (key for key in groups if re.search(r"[^\d\s,_\-a-fA-F]", str(key)))
    for word in files.fold_keys((key, None) for key in words):
        if word in SWITCHES or word == "base":
            raise InvalidInputError(Message("rules.misplaced", key=repr(word), table=name))
        if error := _error_with_hint(word):
            raise error
