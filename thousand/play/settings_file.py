"""Reading and writing the settings file. This imports no strategy, so it is quick to load.

Version 1 holds two seats and only the Start and Trap rules. Version 2 holds whole rules. Version 3
is needed for more than two seats, or for rules whose own format is version 3.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from thousand.core.compiled import compile_rules
from thousand.core.positions import read_seats
from thousand.core.rules import Rules
from thousand.core.switches import SWITCHES
from thousand.errors import InvalidInputError, true_or_false, whole_number
from thousand.language.message import Message, named
from thousand.storage import files, folders
from thousand.system.text import read_name

FORMAT, FORMAT_VERSION = "thousand-settings", 3

_COMMON_KEYS = ("format", "version", "names", "bots", "first")
_MAX_PATH_LENGTH = 5000


class Stored(NamedTuple):
    """What the file holds. `names` and `bots` have an item for each seat, not yet checked."""

    rules: Rules
    names: Sequence[Any]
    bots: Sequence[Any]  # None is a person.
    first: int | None  # This seat begins; None means that it is drawn by lot.
    rules_file: str | None  # The rules were read from this file, if from any.


def path() -> Path:
    return folders.home() / "settings.json"


def read() -> Stored | None:
    """Return the stored settings, or None if none have been stored."""
    if not os.path.isfile(path()):  # noqa: PTH113 (Path.is_file raises in an unreadable folder)
        return None
    with files.error_context(path()):
        data = files.read_json(path(), files.MEGABYTE, FORMAT, FORMAT_VERSION)
        if data["version"] == 1:
            files.check_keys(data, (*_COMMON_KEYS, "start", "trap"))
            rules = _version_1_rules(
                true_or_false(data["start"], "start"), true_or_false(data["trap"], "trap")
            )
        else:
            files.check_keys(data, (*_COMMON_KEYS, "rules"), optional=["rules_file"])
            with files.error_context("rules"):
                # The rules are compiled only to refuse a target that cannot be reached.
                rules = compile_rules(Rules.from_dict(data["rules"])).rules
        names, bots = (files.as_list(data[key], key) for key in ("names", "bots"))
        if len(bots) != read_seats(len(names)):
            raise InvalidInputError(Message("settings.each_seat", name=named("bots")))
        first, source = data["first"], data.get("rules_file")
        return Stored(
            rules,
            names,
            bots,
            None if first is None else whole_number(first, "first", low=0, high=len(names) - 1),
            None if source is None else read_name(source, _MAX_PATH_LENGTH),
        )


def write(stored: Stored) -> None:
    """Store the settings, in the oldest version that can hold them."""
    data: dict[str, object] = {"format": FORMAT, "version": 1}
    data |= {"names": stored.names, "bots": stored.bots, "first": stored.first}
    start, trap, seats = bool(stored.rules.opening), bool(stored.rules.traps), len(stored.names)
    if seats == 2 and stored.rules == _version_1_rules(start, trap) and not stored.rules_file:
        data |= {"start": start, "trap": trap}
    else:
        rules = stored.rules.to_dict()
        version = 3 if seats > 2 else max(rules["version"], 2)
        data |= {"version": version, "rules": rules, "rules_file": stored.rules_file}
    folders.home().mkdir(parents=True, exist_ok=True)
    files.write_atomically(path(), files.dump_json(data))


def _version_1_rules(start: bool, trap: bool) -> Rules:
    """Return the default rules, with Start and Trap each off or at its usual value."""
    wanted = {"opening": start, "traps": trap}
    return Rules(**{name: SWITCHES[name].usual for name, on in wanted.items() if on})
