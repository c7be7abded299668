"""The choices for a new game, and remembering them."""

import dataclasses
import os
from typing import Any

from thousand.core.records import MAX_PLAYER_NAME
from thousand.core.rules import START, TRAP, Rules
from thousand.errors import InvalidInputError, switch, unknown, whole_number
from thousand.roster.loading import StrategyLike
from thousand.roster.names import built_in
from thousand.storage import files, folders
from thousand.system.text import read_name

FORMAT, FORMAT_VERSION = "thousand-settings", 1

_FIRST = {"1": 0, "me": 0, "я": 0, "2": 1, "bot": 1, "бот": 1, "other": 1}
_BY_LOT = ("lot", "random", "3", "жребий")


@dataclasses.dataclass
class Settings:
    """Seat 0 is the person's, unless two bots play. An empty name stands for the usual one."""

    rules: Rules = dataclasses.field(default_factory=Rules)
    names: list[str] = dataclasses.field(default_factory=lambda: ["", ""])
    bots: list[StrategyLike | None] = dataclasses.field(default_factory=lambda: [None, "optimal"])
    first: int | None = 0  # None: by lot
    real_dice: bool = False

    @property
    def start(self) -> bool:
        return bool(self.rules.opening)

    @start.setter
    def start(self, on: bool) -> None:
        if on != self.start:
            self.rules = self.rules.replace(opening=START if on else 0)

    @property
    def trap(self) -> bool:
        return bool(self.rules.traps)

    @trap.setter
    def trap(self, on: bool) -> None:
        if on != self.trap:
            self.rules = self.rules.replace(traps=[TRAP] if on else [])

    def rename(self, seat: int, name: str) -> None:
        self.names[seat] = read_name(name, MAX_PLAYER_NAME) if name != "" else ""

    def as_stored(self) -> dict[str, Any]:
        """What can be remembered: not a bot of the user's own, since that is code."""
        bots = [bot if bot is None or is_built_in(bot) else "optimal" for bot in self.bots]
        data = {"names": list(self.names), "bots": bots}
        return data | {name: getattr(self, name) for name in ("first", "start", "trap")}

    def remember(self, before: dict[str, Any]) -> None:
        """Keep what has changed since `as_stored` gave `before`, but not what a flag had set."""
        try:
            kept = Settings.recall().as_stored()
        except InvalidInputError:
            kept = Settings().as_stored()

        def merged(old: Any, was: Any, now: Any) -> Any:
            if isinstance(now, list):
                return list(map(merged, old, was, now))
            return old if now == was else now

        data = {key: merged(kept[key], before[key], now) for key, now in self.as_stored().items()}
        folders.home().mkdir(parents=True, exist_ok=True)
        text = files.dump_json({"format": FORMAT, "version": FORMAT_VERSION} | data)
        files.write_atomically(folders.home() / "settings.json", text)

    @classmethod
    def recall(cls) -> "Settings":
        """The remembered settings, or the usual ones if there are none."""
        path, settings = folders.home() / "settings.json", cls()
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that is closed)
            return settings
        with files.error_context(path):
            data = files.read_json(path, files.MEGABYTE, FORMAT, FORMAT_VERSION)
            files.check_keys(data, ("format", "version", "names", "bots", "first", "start", "trap"))
            for seat, name in enumerate(_pair(data["names"], "names")):
                settings.rename(seat, name)
            bots = _pair(data["bots"], "bots")
            settings.bots = [None if bot is None else built_in(str(bot)).name for bot in bots]
            settings.first = (
                None if data["first"] is None else whole_number(data["first"], "first", 0, 1)
            )
            settings.start, settings.trap = (switch(data[key], key) for key in ("start", "trap"))
        return settings


def _pair(value: object, name: str) -> list[Any]:
    if len(items := files.as_list(value, name)) != 2:
        raise InvalidInputError(f"{name} must have an item for each of the two seats")
    return items


def is_built_in(bot: object) -> bool:
    try:
        return isinstance(bot, str) and bool(built_in(bot))
    except InvalidInputError:
        return False


def read_first(word: str) -> int | None:
    """Who begins: a seat, or None for by lot."""
    word = word.strip().lower()
    if word not in _FIRST and word not in _BY_LOT:
        raise unknown("choice of who begins", word, ("me", "bot", "1", "2", "lot"))
    return _FIRST.get(word)
