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

_KEYS = (*SWITCHES, "extra_scoring")
_GROUP = re.compile(r"[\d\s,_\-a-fA-F]*")  # A scoring group has faces, letters and separators.

# Players guess at keys, in English, in Russian, and in Russian spelt with Latin letters. Each
# regular expression matches the guesses at one rule, and gives the line that the error suggests.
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
# Each of these matches the guesses at a variant that the toolkit does not play, and gives the
# variant's name in the catalogue.
_NOT_MODELLED = {
    r"second_place|втор\w+_мест": "second_place",
    r"(last|final)_(round|turn)|последн": "last_round",
    r"first_roll|перв\w+_брос": "first_roll",
    r"negativ|below_(0|zero)|минус|отрицат": "negative",
    # "from_level" and its like do not match, since they are guesses at `overtake_from_level`.
    r"(?<!from_)(level|equal)|^tie|(?<!с_)равн": "level",
    r"five_(ones|1s)|instant|пять_ед": "five_ones",
}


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


def with_changes(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of `Rules` with `changes` applied, which may include `extra_scoring`."""
    for key in changes:
        if key not in _KEYS:
            _refuse_if_recognised(key)
            raise unknown("key", key, _KEYS)
    merged = {**fields, **changes}
    scoring = merged.get("scoring", SWITCHES["scoring"].default)
    extra = merged.pop("extra_scoring", None)
    _refuse_misplaced_keys("scoring", scoring)
    _refuse_misplaced_keys("extra_scoring", extra)
    return merged | {"scoring": extended(scoring, {} if extra is None else extra)}


def _refuse_if_recognised(key: str) -> None:
    """If we can tell what a player meant by an unknown key, raise an error that says so."""
    if re.search(r"player|seats|игрок", key):
        raise InvalidInputError(Message("rules.seats", key=short_repr(key)))
    for pattern, variant in _NOT_MODELLED.items():
        if re.search(pattern, key):
            rule = Message(f"not_modelled.{variant}")
            raise InvalidInputError(Message("rules.not_modelled", key=short_repr(key), rule=rule))
    for pattern, line in _SUGGESTIONS.items():
        if re.search(pattern, key):
            raise InvalidInputError(Message("rules.guessed", key=short_repr(key), line=line))


def _refuse_misplaced_keys(section: str, groups: object) -> None:
    """Refuse a rule's key that stands among the scoring groups of a file's section.

    The slip is easy, because in TOML a line at the end of a file belongs to the last section.
    """
    if not isinstance(groups, Mapping) or isinstance(groups, ScoringTable):
        return  # `extended` refuses what is no mapping, and a `ScoringTable` is already checked.
    words = {key: points for key, points in groups.items() if not _GROUP.fullmatch(str(key))}
    for word in files.fold_keys(words.items()):
        if word in SWITCHES or word == "base":
            raise InvalidInputError(Message("rules.misplaced", key=repr(word), table=section))
        _refuse_if_recognised(word)
