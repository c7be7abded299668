"""The flags that choose the rules, such as `--rules folk` and `--set barrel=900`."""

import re
import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from thousand.core.rules import Rules
from thousand.core.switches import PRESETS, START, SWITCHES, TRAP
from thousand.errors import InvalidInputError, short_repr, warn
from thousand.language.message import Message, say
from thousand.storage import files, toml
from thousand.text.rules import WORDS_FOR_OFF, WORDS_FOR_ON, read_zones

_SAVED_SETTINGS = "settings"  # `--rules settings` means the rules last chosen in a game's settings.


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
            self._set("traps", [*zones, *map(_read_zone, trap_zone or ())])
        values = {"opening": opening, "partial_bank": partial_bank, "target": target}
        given = {name: value for name, value in values.items() if value is not None}
        self.changes = _overridden(self.changes, given)  # `--opening` overrides `--start`.
        for text in switches or ():
            self._set(*_read_assignment(text))

    def _set(self, name: str, value: Any) -> None:
        """Record a switch's value. A second, different one is refused, but scoring groups merge."""
        if name == "traps":  # `check` puts the zones into one form, so that they can be compared.
            value = SWITCHES[name].check(value, name)
        known = self.changes.setdefault(name, value)
        if name == "extra_scoring" and isinstance(known, dict) and isinstance(value, dict):
            self.changes[name] = _overridden(known, value)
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
        compile_rules(rules)  # This refuses a target that cannot be reached.
        return rules

    def _asks_for_saved(self) -> bool:
        """Return whether `--rules settings` was given, and there is no rules file of that name."""
        source = self.source or ""
        is_the_word = source.strip().lower() in (_SAVED_SETTINGS, "настройки")
        return is_the_word and not Path(source).is_file()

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
        """Load a `Record` or a `Tournament`, but refuse it if its rules disagree with the flags."""
        loaded = kind.load(path)
        if self.over(loaded.rules) != loaded.rules:
            raise InvalidInputError(Message("rules.own", path=str(path)))
        return loaded


def _overridden(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Merge two sets of values, with a warning for each old value that a new one replaces."""
    for name, value in new.items():
        if old.get(name, value) != value:
            warn(Message("rules.set_twice", name=short_repr(name)))
    return old | new


def _saved_rules() -> Rules:
    """Return the rules that the player chose in the settings of a game."""
    from thousand.play import settings_file

    stored = settings_file.read()
    return stored.rules if stored else Rules()


def _read_zone(text: str) -> tuple[int, int]:
    """Parse the value of one `--trap-zone`, whose two ends may also be parted by a comma."""
    zones = read_zones(text.replace(",", "-"))
    if len(zones) != 1:
        raise InvalidInputError(Message("rules.bad_zone", value=short_repr(text)))
    return zones[0]


def _read_assignment(text: str) -> tuple[str, Any]:
    """Parse one `--set KEY=VALUE`, and return the name of the switch and its value.

    A key with a dot, as in `extra_scoring.12345=125`, gives a table with that one entry.
    """
    key, _, value_text = (part.strip() for part in text.partition("="))
    key, dot, group = key.partition(".")
    (name,) = files.fold_keys([(key, None)])  # This spells the key as a rules file does.
    if dot and name == "scoring":
        raise InvalidInputError(Message("rules.set_scoring"))
    value = _read_value(name, value_text)
    if not name or value is None:
        raise InvalidInputError(Message("rules.bad_set", value=short_repr(text)))
    return name, {group.strip("\"'"): value} if dot else value


def _read_value(name: str, text: str) -> Any:
    """Parse a switch's value, or return None if the text is no value.

    The text is TOML, or else a short form that needs no quotes in a shell, such as `on` or
    `200-295,600-695`.
    """
    if text.lower() in WORDS_FOR_ON:
        return True
    if text.lower() in WORDS_FOR_OFF or text == "false":
        return [] if name == "traps" else False
    if name == "traps" and (zones := read_zones(text)):
        return zones
    if name in ("barrel", "dump_truck") and re.fullmatch(r"\d{1,12}(, *\d{1,12})+", text):
        # Several scores are passed on as a list, so that `Rules` can explain that it allows one.
        return [int(score) for score in text.split(",")]
    try:
        (value,) = toml.parse(f"value = {text}").values()
    except ValueError:
        return None
    return value
