"""A game on disk: its players, rules, rolls and moves. A record is data, and never runs code."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from thousand.core.dice import MAX_SEED
from thousand.core.game import Game
from thousand.core.rules import Rules, as_rules
from thousand.errors import (
    IllegalMoveError,
    InvalidInputError,
    LimitError,
    shown,
    switch,
    whole_number,
)
from thousand.storage import files
from thousand.system.text import read_name

FORMAT, FORMAT_VERSION = "thousand-game", 1
MAX_FILE_BYTES = 10 * files.MEGABYTE
MAX_EVENTS = 100_000
MAX_PLAYER_NAME = 40


@dataclasses.dataclass(frozen=True)
class Player:
    """A seat in a game. `bot` names the strategy that plays it, and is None for a person."""

    name: str
    bot: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", read_name(self.name, MAX_PLAYER_NAME))
        if self.bot is not None:
            object.__setattr__(self, "bot", read_name(self.bot, 5000))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Record:
    """A game, finished or not. `events` are like `roll 1 5 2 3 3`, `keep 1 5` and `bank 5`.

    `seed` fixes the rolls to come. With `real_dice`, people type theirs.
    """

    rules: Rules
    players: Sequence[Player] = (Player("Player 1"), Player("Player 2"))
    first: int = 0
    seed: int = 0
    real_dice: bool = False
    events: Sequence[str] = ()

    def __post_init__(self) -> None:
        if len(self.players) != 2:
            raise InvalidInputError(f"a game has two players, not {len(self.players)}")
        if len(self.events) > MAX_EVENTS:
            raise LimitError(f"a record holds at most {MAX_EVENTS:,} rolls and moves")
        checked = {
            "rules": as_rules(self.rules),
            "players": tuple(p if isinstance(p, Player) else Player(p) for p in self.players),
            "first": whole_number(self.first, "first", 0, 1),
            "seed": whole_number(self.seed, "the seed", 0, MAX_SEED),
            "real_dice": switch(self.real_dice, "real_dice"),
            "events": tuple(self.events),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def of(cls, game: Game, names: Sequence[str] = ("Player 1", "Player 2")) -> "Record":
        """The record of a game that began from nothing."""
        start = game.history[0].before if game.history else game.position
        if any(start.scores) or start.turn or start.dice_left != game.rules.dice:
            raise InvalidInputError("only a game that began from nothing can be recorded")
        return cls(
            rules=game.rules,
            players=[Player(name) for name in names],
            first=start.to_move,
            seed=game.seed,
            events=[str(event) for event in game.history],
        )

    def replay(self) -> Game:
        """The game as it stood at the end of the record."""
        game = Game(self.rules, seed=self.seed, first=self.first)
        for number, event in enumerate(self.events, 1):
            try:
                if not isinstance(event, str):
                    raise InvalidInputError("an event is text, such as 'roll 1 5 2 3 3'")
                words = event.strip().lower()
                if words.startswith("roll"):
                    game.roll(words.removeprefix("roll"))
                else:
                    game.play(words)
            except (InvalidInputError, IllegalMoveError) as error:
                raise InvalidInputError(f"event {number}, {shown(event)}: {error}") from None
        return game

    def save(self, path: files.FilePath) -> None:
        """Write it as JSON, if its events are legal. The old file stays whole if that fails."""
        self.replay()
        self._write(path)

    def _write(self, path: files.FilePath) -> None:
        data = {"format": FORMAT, "version": FORMAT_VERSION} | vars(self)
        data["rules"] = self.rules.to_dict()
        data["players"], data["events"] = [vars(p) for p in self.players], list(self.events)
        files.write_atomically(path, files.dump_json(data))

    @classmethod
    def load(cls, path: files.FilePath) -> "Record":
        """Read a record, and check every move in it."""
        with files.error_context(path):
            data = files.read_json(path, MAX_FILE_BYTES, FORMAT, FORMAT_VERSION)
            del data["format"], data["version"]
            files.check_keys(data, [field.name for field in dataclasses.fields(cls)])
            with files.error_context("rules"):
                data["rules"] = Rules.from_dict(data["rules"])
            with files.error_context("players"):
                data["players"] = [_read_player(p) for p in files.as_list(data["players"], "it")]
            files.as_list(data["events"], "events")
            record = cls(**data)
            return dataclasses.replace(record, events=[str(e) for e in record.replay().history])


def _read_player(table: Any) -> Player:
    files.check_keys(table, ["name"], ["bot"])
    return Player(**table)
