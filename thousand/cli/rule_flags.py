"""The flags that choose the rules."""

import re
import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from thousand.core.presets import PRESETS
from thousand.core.rules import START, TRAP, Rules
from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message, say
from thousand.storage import files, toml

_SAVED_SETTINGS = "settings"
_BOOLEAN_WORDS = dict.fromkeys(("on", "yes", "да"), "true") | dict.fromkeys(
    ("off", "no", "нет"), "false"
)
# A trap's zone is written like "200-295", "200..295", "200:295" or "200,295".
_ZONE = r"\s*(?P<low>\d{1,12})\s*(?:[-–—,:]|\.\.)\s*(?P<high>\d{1,12})\s*"


def _flag(*names: str, text: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Rules", show_default=False)


class RuleFlags:
    """The rule flags of a command line: a `source` of rules, and `changes` to make to them.

    `running.with_rules` adds the parameters of `__init__` to every command as its options.
    """

    def __init__(
        self,
        rules: Annotated[
            str | None,
            _flag(
                text=f"{', '.join(PRESETS)}, {_SAVED_SETTINGS} (as chosen in play) or a file.",
                metavar="PRESET|FILE",
            ),
        ] = None,
        start: Annotated[
            bool | None, _flag("--start/--no-start", text=f"Start: a first bank needs {START}.")
        ] = None,
        trap: Annotated[
            bool | None, _flag("--trap/--no-trap", text="Trap: leave 500-600 in one turn.")
        ] = None,
        opening: Annotated[int | None, _flag(text="The least first bank.", metavar="N")] = None,
        trap_zone: Annotated[
            list[str] | None, _flag(text="A trap such as 200-295; repeatable.", metavar="A-B")
        ] = None,
        partial_bank: Annotated[
            bool | None, _flag("--partial-bank", text="Any keep may be banked.")
        ] = None,
        target: Annotated[int | None, _flag(text="The score that wins.", metavar="N")] = None,
        switches: Annotated[
            list[str] | None,
            _flag("--set", text="Any key of a rules file; repeatable.", metavar="KEY=VALUE"),
        ] = None,
    ) -> None:
        self.source = rules
        self.changes: dict[str, Any] = {}
        if start is not None:
            self.changes["opening"] = START if start else 0
        if trap is not None or trap_zone:
            zones = [TRAP] if trap else []
            self.changes["traps"] = [*zones, *map(_read_zone, trap_zone or ())]
        given = {"opening": opening, "partial_bank": partial_bank, "target": target}
        self.changes |= {name: value for name, value in given.items() if value is not None}
        for text in switches or ():
            self._set(*_read_setting(text))

    def _set(self, name: str, value: Any) -> None:
        """Record one `--set`. Entries of `extra_scoring` merge; other keys must not conflict."""
        known = self.changes.setdefault(name, value)
        if name == "extra_scoring" and isinstance(known, dict) and isinstance(value, dict):
            self.changes[name] = known | value
        elif known != value:
            raise InvalidInputError(Message("rules.set_twice", name=short_repr(name)))

    def over(self, default: Rules) -> Rules:
        """Return the rules of `--rules`, or else `default`, with the other flags applied."""
        from thousand.core.compiled import compile_rules

        if self.source is None:
            rules = default.replace(**self.changes)
        elif self._asks_for_saved():
            rules = _saved_rules().replace(**self.changes)
        else:
            rules = Rules.load(self.source, **self.changes)
        return compile_rules(rules).rules  # Compiling refuses a target that cannot be reached.

    def _asks_for_saved(self) -> bool:
        """Return whether `--rules settings` was given, and there is no rules file of that name."""
        source = self.source or ""
        return (
            source.strip().lower() in (_SAVED_SETTINGS, "настройки") and not Path(source).is_file()
        )

    def saved_rules_note(self, rules: Rules, lang: str) -> str:
        """Return a hint about `--rules settings` if the player's settings hold other rules.

        Otherwise, or if the settings are damaged, return an empty string.
        """
        try:
            saved = _saved_rules()
        except InvalidInputError:
            return ""
        if saved in (rules, Rules()) or self._asks_for_saved():
            return ""
        return say(lang, "rules.saved_differ")

    def allow(self, rules: Rules) -> bool:
        """Return whether a saved game's rules agree with all the flags that were given."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return self.over(rules) == rules
        except InvalidInputError:
            return False

    def load(self, kind: Any, path: str | Path) -> Any:
        """Return `kind.load(path)`, but refuse a file whose own rules disagree with the flags."""
        loaded = kind.load(path)
        if self.over(loaded.rules) != loaded.rules:
            raise InvalidInputError(Message("rules.own", path=str(path)))
        return loaded


def _saved_rules() -> Rules:
    from thousand.play import settings_file

    stored = settings_file.read()
    return stored.rules if stored else Rules()


def _read_zone(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(_ZONE, text)):
        raise InvalidInputError(Message("rules.bad_zone", value=short_repr(text)))
    return int(found["low"]), int(found["high"])


def _read_setting(text: str) -> tuple[str, Any]:
    """Read KEY=VALUE as in a rules file, or in a short form that needs no quotes in a shell.

    The short forms are `traps=200-295,600-695`, `extra_scoring.12345=125`, and words such as `on`.
    """
    key, equals, value = (part.strip() for part in text.partition("="))
    key, dot, group = key.partition(".")
    (name,) = files.fold_keys([(key, None)])
    if dot and name == "scoring":
        raise InvalidInputError(Message("rules.set_scoring"))
    if name == "traps" and re.fullmatch(r"\d+-\d+(, *\d+-\d+)*", value):
        return name, [_read_zone(zone) for zone in value.split(",")]
    if name in ("barrel", "dump_truck") and re.fullmatch(r"\d{1,12}(, *\d{1,12})+", value):
        # `Rules` refuses the list, with a message that only one is modelled.
        return name, [int(score) for score in value.split(",")]
    try:
        (parsed,) = toml.parse(f"value = {_BOOLEAN_WORDS.get(value.lower(), value)}").values()
    except ValueError:
        equals = ""  # A bad value gets the same error as a missing one.
    if not (name and equals):
        raise InvalidInputError(Message("rules.bad_set", value=short_repr(text)))
    if name == "traps" and parsed is False:
        return name, []
    return name, {group.strip("\"'"): parsed} if dot else parsed
