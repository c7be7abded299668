"""The switches of the game, and the presets, which are the rule sets that have a name.

A *switch* is one field of `Rules`. It is declared once, here, with its default and its check. Rules
files, `--set`, `thousand rules` and the settings all follow from that declaration.
"""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from thousand.core.groups import MAX_POINTS, ScoringTable, alike
from thousand.errors import (
    InvalidInputError,
    LimitError,
    is_bool,
    short_repr,
    true_or_false,
    whole_number,
)
from thousand.language.message import Message

MAX_DICE = 6
MAX_STEPS = 2_000  # the highest target, in scoring steps
MAX_COUNT = 20  # the most tries, and the most falls, that the barrel may allow

START = 50
TRAP = (500, 600)


class Switch(NamedTuple):
    """The description of one field of `Rules`."""

    name: str
    type: type  # int, bool, tuple for the traps, or dict for the scoring table
    default: Any
    check: Callable[[Any, str], Any]  # takes a value and the name, and returns the value to store
    usual: Any  # the value that it gets when a player just turns it on, such as 880 for the barrel
    version: int  # the first version of the rules file that has it
    needs: str  # the switch that must be on for this one to matter, or ""
    in_steps: bool  # whether it must be a multiple of the scoring step


def _declare(
    kind: type,
    default: Any,
    check: Callable[[Any, str], Any],
    *,
    usual: Any = None,
    version: int = 1,
    needs: str = "",
    in_steps: bool = False,
) -> Any:
    """Return a dataclass field that carries a `Switch` with these arguments.

    A field does not know its own name yet, so that is left empty until `SWITCHES` is built.
    """
    usual = default if usual is None else usual
    declared = Switch("", kind, default, check, usual, version, needs, in_steps)
    return dataclasses.field(default=default, metadata={"switch": declared})


def _number(default: int, low: int = 0, high: int = MAX_POINTS, **options: Any) -> Any:
    """Declare a whole number from `low` to `high`. The `options` are those of `_declare`."""

    def check(value: object, name: str) -> int:
        # Someone who writes `barrel = true` is told which number to write.
        if is_bool(value) and "usual" in options:
            line = f"{name} = {options['usual'] if value else 0}"
            raise InvalidInputError(Message("rules.is_a_number", name=name, line=line))
        if name in ("barrel", "dump_truck") and isinstance(value, list | tuple) and len(value) > 1:
            raise InvalidInputError(Message(f"rules.only_one.{name}"))
        return whole_number(value, name, low, high)

    return _declare(int, default, check, **options)


def _flag(default: bool, **options: Any) -> Any:
    """Declare a switch that is true or false."""
    return _declare(bool, default, true_or_false, usual=True, **options)


def _read_traps(traps: Any, name: str) -> tuple[tuple[int, int], ...]:
    """Return the traps as sorted (low, high) pairs. Each may be a pair, or text like "200-295"."""

    def is_list(value: object) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)

    malformed = Message("rules.bad_traps", value=short_repr(traps))
    if not is_list(traps):
        raise InvalidInputError(malformed)
    found = set()
    for zone in traps:
        if isinstance(zone, str) and (typed := re.fullmatch(r"(\d{1,12}) ?[-–] ?(\d{1,12})", zone)):
            zone = int(typed[1]), int(typed[2])
        if not is_list(zone) or len(ends := list(zone)) != 2:
            raise InvalidInputError(malformed)
        low, high = (whole_number(end, "an end of a trap", 0, MAX_POINTS) for end in ends)
        if low > high:
            raise InvalidInputError(Message("rules.reversed_trap", low=low, high=high))
        found.add((low, high))
    if len(found) > MAX_STEPS:
        raise LimitError(Message("rules.many_traps", limit=MAX_STEPS))
    return tuple(sorted(found))


def _read_scoring(scoring: object, name: str) -> ScoringTable:
    return scoring if isinstance(scoring, ScoringTable) else ScoringTable(scoring)


_DEFAULT_SCORING = ScoringTable(
    {"1": 10, "5": 5}
    | alike(3, points_per_pip=10)
    | alike(4, points_per_pip=20)
    | alike(5, points_per_pip=100)
)


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Switches:
    """The fields of `Rules`, in the order of a rules file."""

    dice: int = _number(5, low=1, high=MAX_DICE)
    target: int = _number(1000, low=1)
    exact_finish: bool = _flag(True)
    opening: int = _number(0, usual=START)
    traps: Sequence[tuple[int, int]] = _declare(tuple, (), _read_traps, usual=(TRAP,))
    partial_keep: bool = _flag(True)
    partial_bank: bool = _flag(False, needs="partial_keep")
    must_roll_hot_dice: bool = _flag(False)
    scoring: Mapping[str, int] = _declare(dict, _DEFAULT_SCORING, _read_scoring)
    min_bank: int = _number(0, usual=30, version=2)
    barrel: int = _number(0, usual=880, version=2, in_steps=True)
    barrel_tries: int = _number(3, high=MAX_COUNT, version=2, needs="barrel")
    barrel_fine: int = _number(100, version=2, needs="barrel", in_steps=True)
    barrel_falls: int = _number(3, high=MAX_COUNT, version=2, needs="barrel")
    barrel_push: bool = _flag(True, version=2, needs="barrel")
    bolt_fine: int = _number(0, usual=100, version=2, in_steps=True)
    bolts_in_a_row: bool = _flag(False, version=2, needs="bolt_fine")
    bolts_when_stuck: bool = _flag(False, version=2, needs="bolt_fine")
    overtake_fine: int = _number(0, usual=50, version=2, in_steps=True)
    dump_truck: int = _number(0, usual=555, version=2, in_steps=True)
    barrel_jump: bool = _flag(False, version=3, needs="barrel")
    overtake_from_level: bool = _flag(False, version=3, needs="overtake_fine")


SWITCHES: dict[str, Switch] = {
    field.name: field.metadata["switch"]._replace(name=field.name)
    for field in dataclasses.fields(Switches)
}


def changed(rules: Switches) -> list[Switch]:
    """Return the switches that are not at their defaults."""
    return [each for each in SWITCHES.values() if getattr(rules, each.name) != each.default]


# Each preset is given by the keys of its rules file.
PRESETS: dict[str, dict[str, Any]] = {
    "thousand": {},
    "folk": {
        "exact_finish": False,
        "opening": 50,
        "traps": [(200, 295), (600, 695)],
        "partial_keep": False,
        "must_roll_hot_dice": True,
        "barrel": 880,
        "bolt_fine": 100,
        "overtake_fine": 50,
        "dump_truck": 555,
        "extra_scoring": {"12345": 125, "23456": 250},
    },
    "pig": {
        "dice": 1,
        "target": 100,
        "exact_finish": False,
        "scoring": {str(face): face for face in range(2, 7)},
    },
    "farkle": {
        "dice": 6,
        "target": 10_000,
        "exact_finish": False,
        "scoring": {"1": 100, "5": 50} | alike(3, points_per_pip=100),
    },
}
