"""`Rules`: a checked set of switches, which can be read from a file and written to one.

`Rules` inherits one field for each switch from `Switches`. `SWITCHES` describes them by name: each
has a default, a check, and the version of the rules file in which it first appeared.
"""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from thousand.core.groups import MAX_POINTS as MAX_POINTS
from thousand.core.groups import extended
from thousand.core.rule_checks import checked_step, without_effect
from thousand.core.rule_keys import read_keys, with_changes
from thousand.core.switches import PRESETS, SWITCHES, Switches, changed
from thousand.errors import InvalidInputError, short_repr, unknown, warn
from thousand.language.message import Message
from thousand.storage import files, toml

MAX_FILE_BYTES = files.MEGABYTE


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Rules(Switches):
    """One way to play. The defaults are Thousand with neither Start nor Trap.

    `extra_scoring` adds groups to `scoring`, or changes their points. A rule that can have no
    effect gives a warning.
    """

    extra_scoring: dataclasses.InitVar[Mapping[str, int] | None] = None

    def __post_init__(self, extra_scoring: Mapping[str, int] | None) -> None:
        fields = self._fields()
        if extra_scoring is not None:
            fields["scoring"] = extended(self.scoring, extra_scoring)
        self._set_fields(fields)
        for message in without_effect(self, self.step):
            warn(message)

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SWITCHES}

    def _set_fields(self, fields: Mapping[str, Any]) -> None:
        """Check and store every switch, and then the scoring step and the hash that follow."""
        for name, switch in SWITCHES.items():
            value = switch.check(fields.get(name, switch.default), name)
            object.__setattr__(self, name, value)  # The class is frozen.
        object.__setattr__(self, "_step", checked_step(self))  # This refuses unplayable rules.
        object.__setattr__(self, "_hash", hash(tuple(self._fields().values())))

    def __hash__(self) -> int:
        return int(self.__dict__["_hash"])  # It is stored, because every move asks for it.

    @property
    def step(self) -> int:
        """Every score is a multiple of this."""
        return int(self.__dict__["_step"])

    def replace(self, **changes: Any) -> "Rules":
        """Return these rules with some switches changed."""
        return type(self)(**with_changes(self._fields(), changes)) if changes else self

    @classmethod
    def load(cls, source: files.FilePath, **changes: Any) -> "Rules":
        """Load a preset (`thousand`, `folk`, `pig`, `farkle`) or a file, and apply `changes`."""
        changes = files.fold_keys(changes.items())
        if isinstance(source, str):
            if source.strip().lower() in PRESETS:
                return cls(**with_changes(read_keys({"base": source}), changes))
            # A single word that names no file is probably a misspelt preset.
            if re.fullmatch(r"\w{0,99}", source) and not Path(source).exists():
                raise unknown("preset or rules file", source, PRESETS)
        with files.error_context(source):
            text = files.read_text(source, MAX_FILE_BYTES, legacy_ok=True)
            return cls(**with_changes(read_keys(toml.parse(text)), changes))

    @classmethod
    def from_dict(cls, table: Mapping[str, Any]) -> "Rules":
        """Build rules from the keys of a rules file, as a saved game holds them. It never warns."""
        rules = object.__new__(cls)  # This skips `__post_init__`, which gives the warnings.
        rules._set_fields(read_keys(table))
        return rules

    def to_dict(self) -> dict[str, Any]:
        """Return the keys of a rules file, for JSON, in the oldest version that can hold them."""
        version = max((switch.version for switch in changed(self)), default=1)
        keys = {name: getattr(self, name) for name in SWITCHES if SWITCHES[name].version <= version}
        keys["traps"] = [list(zone) for zone in self.traps]
        keys["scoring"] = dict(self.scoring)
        return {"version": version} | keys

    def to_toml(self) -> str:
        """Return the text of a rules file, with a comment on each key."""
        comments = {name: str(Message(f"switch.{name}.about")) for name in SWITCHES}
        return toml.dump(self.to_dict(), comments | {"version": "of this format"})

    def __repr__(self) -> str:
        keys = (f"{switch.name}={getattr(self, switch.name)!r}" for switch in changed(self))
        return f"Rules({', '.join(keys)})"


_DEFAULT = Rules()


def as_rules(rules: Rules | files.FilePath | None) -> Rules:
    """Convert a `rules` argument to `Rules`. It may be a preset, a file, or None (the default)."""
    if rules is None:
        return _DEFAULT
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str | Path):
        return Rules.load(rules)
    raise InvalidInputError(f"rules must be Rules, a preset or a file, not {short_repr(rules)}")
