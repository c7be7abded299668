"""The switches of the game, its presets, and rules files."""

import dataclasses
import functools
import math
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from thousand.errors import InvalidInputError, LimitError, shown, switch, unknown, whole_number
from thousand.storage import files

FORMAT_VERSION = 1
MAX_DICE = 6
MAX_STEPS = 2_000
MAX_GROUP_STEPS = 20_000
MAX_POINTS = 10**9
MAX_FILE_BYTES = files.MEGABYTE

START = 50
TRAP = (500, 600)

_SWITCHES = ("exact_finish", "partial_keep", "partial_bank", "must_roll_hot_dice")
_NOT_MODELLED = {
    "the barrel": ("barrel", "bochka", "бочк"),
    "bolts": ("bolt", "болт"),
    "the dump truck": ("dump", "truck", "samosval", "самосвал", "555"),
    "overtaking": ("overtak", "obgon", "обгон"),
    "a choice of how many play": ("player", "игрок"),
}


class ScoringTable(Mapping[str, int]):
    """Groups of faces and their points, such as `{"1": 10, "222": 20}`. Frozen and hashable."""

    def __init__(self, table: object) -> None:
        self._points = {group: points for group, points in _read_groups(table).items() if points}
        self._hash = hash(frozenset((int(group), p) for group, p in self._points.items()))

    def __getitem__(self, group: str) -> int:
        return self._points[group]

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return repr(self._points)


def _read_groups(table: object) -> dict[str, int]:
    if not isinstance(table, Mapping):
        raise InvalidInputError(f'a scoring table is like {{"1": 10}}, not {shown(table)}')
    groups: dict[str, int] = {}
    for key, points in table.items():
        written = key if isinstance(key, str) else shown(key)
        group = "".join(sorted(re.sub(r"[\s,_]", "", written)))
        if not re.fullmatch(r"[1-6]{1,20}", group):
            raise InvalidInputError(
                f'the scoring group {shown(key)} must be faces from 1 to 6, such as "222"'
            )
        if group in groups:
            raise InvalidInputError(f'the scoring group "{group}" is given twice')
        groups[group] = whole_number(points, f'the score of "{group}"', 0, MAX_POINTS)
    return dict(sorted(groups.items(), key=lambda item: int(item[0])))


def _alike(count: int, points_per_pip: int) -> dict[str, int]:
    return {str(face) * count: points_per_pip * (10 if face == 1 else face) for face in range(1, 7)}


_THOUSAND = ScoringTable({"1": 10, "5": 5} | _alike(3, 10) | _alike(4, 20) | _alike(5, 100))
_PRESETS: dict[str, dict[str, Any]] = {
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
        "scoring": {"1": 100, "5": 50} | _alike(3, 100),
    },
}


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """One way to play. The defaults are Thousand with neither Start nor Trap."""

    dice: int = 5
    target: int = 1000
    exact_finish: bool = True
    opening: int = 0
    traps: Sequence[tuple[int, int]] = ()
    partial_keep: bool = True
    partial_bank: bool = False
    must_roll_hot_dice: bool = False
    scoring: Mapping[str, int] = _THOUSAND
    min_bank: int = 0
    barrel: int = 0
    barrel_tries: int = 3
    barrel_fine: int = 100
    barrel_falls: int = 3
    barrel_push: bool = True
    bolt_fine: int = 0
    bolts_in_a_row: bool = False
    bolts_when_stuck: bool = False
    overtake_fine: int = 0
    dump_truck: int = 0

    def __post_init__(self) -> None:
        checked = {
            "dice": whole_number(self.dice, "dice", 1, MAX_DICE),
            "target": whole_number(self.target, "target", 1, MAX_POINTS),
            "opening": whole_number(self.opening, "opening", 0, MAX_POINTS),
            "traps": _read_traps(self.traps),
            "scoring": ScoringTable(self.scoring),
        } | {name: switch(getattr(self, name), name) for name in _SWITCHES}
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_playable()

    def _check_playable(self) -> None:
        values = [points for group, points in self.scoring.items() if len(group) <= self.dice]
        if not values:
            raise InvalidInputError(f"nothing scores: no group in the table fits {self.dice} dice")
        step = math.gcd(*values)
        object.__setattr__(self, "_step", step)
        if self.target > MAX_STEPS * step:
            raise LimitError(
                f"the target {self.target} is more than the limit of {MAX_STEPS:,} scoring steps "
                f"away; in steps of {step} the highest is {MAX_STEPS * step}"
            )
        if max(values) > MAX_GROUP_STEPS * step:
            raise LimitError(
                f"a group worth {max(values)} is past the limit of {MAX_GROUP_STEPS:,} "
                f"scoring steps of {step}"
            )
        if self.exact_finish and not _adds_up(set(values), self.target, step):
            raise InvalidInputError(
                f"the target {self.target} can never be hit exactly: "
                + (
                    f"scores go in steps of {step}"
                    if self.target % step
                    else "no groups add up to it"
                )
            )

    @property
    def step(self) -> int:
        """Every score is a multiple of this."""
        return int(self.__dict__["_step"])

    def replace(self, **changes: Any) -> "Rules":
        """These rules with some switches changed."""
        files.check_keys(changes, (), _FIELDS)
        return dataclasses.replace(self, **changes)

    @classmethod
    def load(cls, source: files.FilePath, **changes: Any) -> "Rules":
        """A preset (`thousand`, `pig` or `farkle`) or a rules file, with any `changes` on top."""
        if isinstance(source, str):
            if (name := source.strip().lower()) in _PRESETS:
                return cls.from_dict(_PRESETS[name] | changes)
            if re.fullmatch(r"\w{0,99}", source) and not Path(source).exists():
                raise unknown("preset or rules file", source, _PRESETS)
        with files.error_context(source):
            text = files.read_text(source, MAX_FILE_BYTES, legacy_ok=True)
            return cls.from_dict(files.fold_keys(_parse_toml(text).items()) | changes)

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> "Rules":
        """Rules from the keys of a rules file."""
        if not isinstance(table, Mapping):
            raise InvalidInputError(f"rules are a table of keys, not {shown(table)}")
        keys = files.fold_keys(table.items())
        files.check_version(keys.pop("version", FORMAT_VERSION), FORMAT_VERSION)
        _refuse_folk_rules(keys)
        files.check_keys(keys, (), [*_FIELDS, "extra_scoring"])
        for name in ("scoring", "extra_scoring"):
            _refuse_misplaced_keys(name, keys.get(name))
        extra = _read_groups(keys.pop("extra_scoring", {}))
        keys["scoring"] = _read_groups(keys.get("scoring", _THOUSAND)) | extra
        return cls(**keys)

    def to_dict(self) -> dict[str, Any]:
        """The keys of a rules file, ready for JSON."""
        return (
            {"version": FORMAT_VERSION}
            | {
                name: getattr(self, name)
                for place, name in enumerate(_FIELDS)
                if place < 9 or getattr(self, name) != getattr(Rules, name)
            }
            | {"traps": [list(zone) for zone in self.traps], "scoring": dict(self.scoring)}
        )

    def to_toml(self) -> str:
        """The text of a rules file, with a comment on each key."""
        keys = self.to_dict()
        lines = [
            f"{f'{name} = {str(keys[name]).lower()}':<27} # {comment}"
            for name, comment in _COMMENTS.items()
        ]
        lines += ["", f"{'[scoring]':<27} # a group of faces from one roll, and its points"]
        lines += [f'"{group}" = {points}' for group, points in self.scoring.items()]
        return "\n".join(lines) + "\n"

    def __repr__(self) -> str:
        changed = (
            f"{field.name}={getattr(self, field.name)!r}"
            for field in dataclasses.fields(self)
            if getattr(self, field.name) != field.default
        )
        return f"Rules({', '.join(changed)})"


_FIELDS = [field.name for field in dataclasses.fields(Rules)]
_COMMENTS = {
    "version": "of this format",
    "dice": f"1 to {MAX_DICE}",
    "target": "the score that wins",
    "exact_finish": "false: passing the target wins too",
    "opening": f"the least first bank; Start is {START}",
    "traps": f"zones to leave in one turn; Trap is {[list(TRAP)]}",
    "partial_keep": "false: every scoring die must be kept",
    "partial_bank": "true: any keep may be banked",
    "must_roll_hot_dice": "true: hot dice may be banked only to win",
}


@functools.cache
def _default() -> Rules:
    return Rules()


def as_rules(rules: Rules | files.FilePath | None) -> Rules:
    """What a public function's `rules` argument stands for."""
    if rules is None:
        return _default()
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str | Path):
        return Rules.load(rules)
    raise InvalidInputError(f"rules must be Rules, a preset or a file, not {shown(rules)}")


def _read_traps(traps: object) -> tuple[tuple[int, int], ...]:
    def is_list(value: object) -> bool:
        return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)

    zones: Any = list(traps) if is_list(traps) else [None]  # type: ignore[call-overload]
    found = set()
    for zone in zones:
        if not is_list(zone) or len(ends := list(zone)) != 2:
            raise InvalidInputError(
                f"traps must be a list of pairs, such as [[500, 600]], not {shown(traps)}"
            )
        low, high = (whole_number(end, "an end of a trap", 0, MAX_POINTS) for end in ends)
        if low > high:
            raise InvalidInputError(f"the trap {low}-{high} is reversed; write {high}-{low}")
        found.add((low, high))
    if len(found) > MAX_STEPS:
        raise LimitError(f"there are more traps than the limit of {MAX_STEPS:,}")
    return tuple(sorted(found))


def _adds_up(values: set[int], target: int, step: int) -> bool:
    sums = {0}
    for total in range(step, target + 1, step):
        if any(total - value in sums for value in values):
            sums.add(total)
    return target in sums


def _parse_toml(text: str) -> dict[str, Any]:
    # Word processors and chats swap these in, and no value of ours is a string that could mind.
    text = text.translate(str.maketrans("“”„«»‘’\u00a0", '"""""\'\' '))
    text = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), text)
    text = re.sub(r"(?m)^([ \t]*\[?)([а-яА-ЯёЁ_]+)(?=[ \t]*[=\]])", r'\1"\2"', text)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise files.too_deep() from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().split("\n")[-1]
        raise InvalidInputError(f"broken TOML: {error}: {shown(line.strip())}") from None
    files.check_nesting(table)
    return table


def _refuse_folk_rules(keys: Iterable[str]) -> None:
    for key in keys:
        if key in _FIELDS:
            continue
        if key in ("start", "старт"):
            raise InvalidInputError(f"unknown key {key!r}; Start is written opening = {START}")
        for rule, stems in _NOT_MODELLED.items():
            if any(stem in key for stem in stems):
                raise InvalidInputError(
                    f"{shown(key)}: {rule} is not modelled; "
                    "the game here has two players, and a score never falls"
                )


def _refuse_misplaced_keys(name: str, table: object) -> None:
    """A line added at the end of a file lands in its last table, which is easy to miss."""
    if isinstance(table, Mapping):
        words = files.fold_keys((key, None) for key in table if re.search(r"[^\d\s,_]", str(key)))
        _refuse_folk_rules(words)
        for word in words:
            if word in _FIELDS:
                raise InvalidInputError(f"{word!r} stands under [{name}]; move it above that line")
