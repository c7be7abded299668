"""The choices for a new game, and remembering them."""

import dataclasses
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from thousand.core.compiled import compile_rules
from thousand.core.presets import PRESETS
from thousand.core.records import MAX_PLAYER_NAME
from thousand.core.rules import Rules
from thousand.core.standings import Score
from thousand.core.switches import SWITCHES
from thousand.errors import InvalidInputError, switch, unknown, whole_number
from thousand.language.message import LANGUAGES, Message, named, say
from thousand.roster.loading import StrategyLike
from thousand.roster.names import BUILT_IN, built_in
from thousand.storage import files, folders
from thousand.system.text import read_name

FORMAT, FORMAT_VERSION = "thousand-settings", 2

RULE_SETS = ("thousand", "folk")
# The rules that are on or off, the best known first. Only a file sets a number.
TOGGLES = tuple(
    dict.fromkeys(
        [
            *("opening", "traps", "barrel", "bolt_fine", "overtake_fine", "dump_truck"),
            *(name for name, s in SWITCHES.items() if s.type is bool or s.usual != s.default),
        ]
    )
)

_KEYS = ("format", "version", "names", "bots", "first")
_FIRST = {"1": 0, "me": 0, "я": 0, "2": 1, "bot": 1, "бот": 1, "other": 1}
_BY_LOT = ("lot", "random", "3", "жребий")


@dataclasses.dataclass
class Settings:
    """Seat 0 is the person's, unless two bots play. An empty name stands for the usual one."""

    rules: Rules = dataclasses.field(default_factory=Rules)
    names: list[str] = dataclasses.field(default_factory=lambda: ["", ""])
    bots: list[StrategyLike | None] = dataclasses.field(default_factory=lambda: [None, "optimal"])
    first: int | None = 0  # None: by lot
    rules_file: str | None = None  # where the rules were read from
    real_dice: bool = False
    scores: Sequence[Score] = (0, 0)  # for the next game only
    _last_on: dict[str, object] = dataclasses.field(default_factory=dict, compare=False)

    @property
    def rule_set(self) -> str:
        """`file`, one of `RULE_SETS` with any toggles, or `other`."""
        if self.rules_file:
            return "file"
        fixed = [name for name in SWITCHES if name not in TOGGLES]
        for preset in RULE_SETS:
            rules = Rules.load(preset)
            if all(getattr(rules, name) == getattr(self.rules, name) for name in fixed):
                return preset
        return "other"

    def play_by(self, rules: Rules) -> None:
        if rules != self.rules:
            self.rules, self.rules_file = rules, None

    def choose_rules(self, source: str) -> None:
        """Take a preset, or a file's rules as they are now."""
        self.rules = compile_rules(Rules.load(source)).rules  # refuses a target out of reach
        is_preset = source.strip().lower() in PRESETS
        self.rules_file = None if is_preset else str(Path(source).expanduser().absolute())
        self._last_on.clear()

    def toggle(self, name: str, on: bool) -> None:
        """Turn a rule off, or on with the value that it had, or else the usual one."""
        declared, value = SWITCHES[name], getattr(self.rules, name)
        if on == bool(value):
            return
        if on:
            in_preset = PRESETS.get(self.rule_set, {}).get(name)
            value = self._last_on.get(name) or in_preset or declared.usual
        else:
            self._last_on[name], value = value, declared.type()
        # Unlike `replace`, this does not warn of the switches that a rule leaves idle.
        keys = {key: getattr(self.rules, key) for key in SWITCHES} | {name: value}
        self.rules = compile_rules(Rules.from_dict(keys)).rules

    def rename(self, seat: int, name: str) -> None:
        self.names[seat] = read_name(name, MAX_PLAYER_NAME) if name != "" else ""

    def seat(self, seat: int, bot: StrategyLike | None) -> None:
        self.bots[seat] = bot

    def begin_with(self, seat: int | None) -> None:
        self.first = seat

    def remember(self, change: Callable[["Settings"], None]) -> None:
        """Make a change to the stored settings too. So what a flag has set is never stored."""
        try:
            kept = Settings.recall()
        except InvalidInputError:
            kept = Settings()
        try:
            change(kept)
        except InvalidInputError:  # a rule that fits only the rules of this run
            kept.rules, kept.rules_file = self.rules, self.rules_file
        folders.home().mkdir(parents=True, exist_ok=True)
        files.write_atomically(folders.home() / "settings.json", files.dump_json(kept._stored()))

    def _stored(self) -> dict[str, Any]:
        """In the oldest version that can hold them. A user's bot is code, and is left out."""
        bots = [bot if bot is None or is_built_in(bot) else "optimal" for bot in self.bots]
        data = dict(zip(_KEYS, (FORMAT, 1, self.names, bots, self.first), strict=True))
        start, trap = bool(self.rules.opening), bool(self.rules.traps)
        if self.rules == _plain(start, trap) and not self.rules_file:
            return data | {"start": start, "trap": trap}
        return data | {"version": 2, "rules": self.rules.to_dict(), "rules_file": self.rules_file}

    @classmethod
    def recall(cls) -> "Settings":
        """The remembered settings, or the usual ones if there are none."""
        path, settings = folders.home() / "settings.json", cls()
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that is closed)
            return settings
        with files.error_context(path):
            data = files.read_json(path, files.MEGABYTE, FORMAT, FORMAT_VERSION)
            if data["version"] == 1:
                files.check_keys(data, (*_KEYS, "start", "trap"))
                settings.rules = _plain(*(switch(data[key], key) for key in ("start", "trap")))
            else:
                files.check_keys(data, (*_KEYS, "rules"), ["rules_file"])
                with files.error_context("rules"):
                    settings.rules = compile_rules(Rules.from_dict(data["rules"])).rules
                if data.get("rules_file") is not None:
                    settings.rules_file = read_name(data["rules_file"], 5000)
            for seat, name in enumerate(_pair(data["names"], "names")):
                settings.rename(seat, name)
            bots = _pair(data["bots"], "bots")
            settings.bots = [None if bot is None else built_in(str(bot)).name for bot in bots]
            settings.first = (
                None if data["first"] is None else whole_number(data["first"], "first", 0, 1)
            )
        return settings


def _plain(start: bool, trap: bool) -> Rules:
    wanted = {"opening": start, "traps": trap}
    return Rules(**{name: SWITCHES[name].usual for name, on in wanted.items() if on})


def _pair(value: object, name: str) -> list[Any]:
    if len(items := files.as_list(value, name)) != 2:
        raise InvalidInputError(Message("settings.pair", name=named(name)))
    return items


def is_built_in(bot: object) -> bool:
    try:
        return isinstance(bot, str) and bool(built_in(bot))
    except InvalidInputError:
        return False


def read_bot(word: str) -> str:
    """A strategy's own name, for one that the screens show in any language."""
    family, colon, numbers = word.strip().lower().partition(":")
    for name in (*BUILT_IN, "threshold:", "by-dice:"):
        if family + colon in (say(lang, f"bot.{name}", numbers="").lower() for lang in LANGUAGES):
            return name + numbers
    return word


def read_first(word: str) -> int | None:
    """Who begins: a seat, or None for by lot."""
    word = word.strip().lower()
    if word not in _FIRST and word not in _BY_LOT:
        raise unknown("choice of who begins", word, ("me", "bot", "1", "2", "lot"))
    return _FIRST.get(word)
