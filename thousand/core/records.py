"""`Record`, which is a game as it is saved: its players, its rules, and its events as text.

A record is checked by replaying its events in a `Game`. It is data, and never runs code.
docs/formats.md describes the file and its versions.
"""

import dataclasses
import functools
import json
import re
from collections.abc import Sequence
from typing import Any

from thousand.core.dice import MAX_SEED
from thousand.core.game import Event, Game, enter_turn, set_standing
from thousand.core.moves import Move
from thousand.core.positions import Position, checked, read_seats
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import read_dice
from thousand.core.standings import Score, bare
from thousand.errors import (
    IllegalMoveError,
    InvalidInputError,
    LimitError,
    short_repr,
    true_or_false,
    whole_number,
)
from thousand.language.message import Message, message_of
from thousand.storage import files
from thousand.system.text import read_name

FORMAT, FORMAT_VERSION = "thousand-game", 3
MAX_FILE_BYTES = 10 * files.MEGABYTE
MAX_EVENTS = 100_000
MAX_PLAYER_NAME = 40

_REQUIRED_KEYS = ("format", "version", "rules", "players", "first", "seed", "real_dice", "events")
_ASSISTANCE_KEYS = ("undos", "advice", "tutor")  # These say what help the players had.
_MAX_UNDOS = 10**9
_MAX_BOT_NAME = 5000  # A bot's name may be the path of a file.
_WHOLE_TURN_EVENT = re.compile(r"bust|\+\s*(?P<points>[0-9]{1,12})")  # "bust" or "+45"
_SET_EVENT = re.compile(r"set\s+(?P<seat>[0-9])\s+(?P<standing>.+)")  # "set 0 910"
_DEFAULT_NAMES = ("Player 1", "Player 2")

# The games in a folder repeat the same few rolls and moves, so each text is parsed only once.
_read_roll = functools.lru_cache(maxsize=1 << 14)(read_dice)
_read_move = functools.lru_cache(maxsize=1 << 10)(Move.parse)


@dataclasses.dataclass(frozen=True)
class Player:
    """A seat in a game. `bot` names the strategy that plays it, and is None for a person."""

    name: str
    bot: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", read_name(self.name, MAX_PLAYER_NAME))
        if self.bot is not None:
            object.__setattr__(self, "bot", read_name(self.bot, _MAX_BOT_NAME))


@dataclasses.dataclass(frozen=True, kw_only=True)
class Record:
    """A game, finished or not. `events` are like `roll 1 5 2 3 3`, `keep 1 5` and `bank 5`.

    A whole turn whose rolls are not known is `+45` or `bust`, and `set 0 910` puts the player
    in seat 0 on 910. `seed` fixes the rolls to come, but with `real_dice` people type their rolls.
    `scores` are the scores or standings at the start; by default everyone is on 0.

    `undos` counts the moves that were taken back after the next roll had been seen. `advice` and
    `tutor` are settings for resuming the game. With `advice`, each roll of real dice is shown with
    its best move. A move that gives up more than `tutor` of the chance to win gets a warning.
    """

    rules: Rules
    players: Sequence[Player] = (Player("Player 1"), Player("Player 2"))
    first: int = 0
    seed: int = 0
    real_dice: bool = False
    events: Sequence[str] = ()
    scores: Sequence[Score] = (0, 0)
    undos: int = 0
    advice: bool = True
    tutor: float | None = None

    def __post_init__(self) -> None:
        seats, scores = read_seats(len(self.players)), self.scores
        if scores is Record.scores:  # The field has its default, which means 0 in every seat.
            scores = (0,) * seats
        if len(scores) != seats:
            facts = {"seats": seats, "count": len(scores)}
            raise InvalidInputError(Message("position.seats_differ", **facts))
        if len(self.events) > MAX_EVENTS:
            raise LimitError(Message("record.too_long", limit=MAX_EVENTS))
        rules = as_rules(self.rules)
        start = checked(rules, Position(scores=scores)).standings
        fields = {
            "rules": rules,
            "players": tuple(p if isinstance(p, Player) else Player(p) for p in self.players),
            "first": whole_number(self.first, "first", 0, seats - 1),
            "seed": whole_number(self.seed, "the seed", 0, MAX_SEED),
            "real_dice": true_or_false(self.real_dice, "real_dice"),
            "events": tuple(self.events),
            # A standing that says no more than its score is stored as a plain number.
            "scores": tuple(s.score if s == bare(rules, s.score) else s for s in start),
            "undos": whole_number(self.undos, "undos", 0, _MAX_UNDOS),
            "advice": true_or_false(self.advice, "advice"),
            "tutor": _read_tutor(self.tutor),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    @classmethod
    def of(cls, game: Game, names: Sequence[str] = _DEFAULT_NAMES) -> "Record":
        """Return the record of a game, which must have begun at the start of a turn."""
        start = game.history[0].before if game.history else game.position
        if start.turn or start.dice_left != game.rules.dice:
            raise InvalidInputError("only a game that began at the start of a turn can be recorded")
        if names is _DEFAULT_NAMES:  # No names were given, and there may be more than two seats.
            names = default_names(len(start.scores))
        return cls(
            rules=game.rules,
            players=[Player(name) for name in names],
            first=start.to_move,
            seed=game.seed,
            events=[str(event) for event in game.history],
            scores=start.standings,
        )

    def replay(self) -> Game:
        """Play all the events, and return the game as it stands after them."""
        start = Position(scores=self.scores, to_move=self.first)
        game = Game(self.rules, seed=self.seed, position=start)
        for number, event in enumerate(self.events, 1):
            try:
                if not isinstance(event, str):
                    raise InvalidInputError(Message("record.no_text"))
                apply_event(game, event)
            except (InvalidInputError, IllegalMoveError) as error:
                raise InvalidInputError(
                    Message(
                        "record.event", n=number, event=short_repr(event), error=message_of(error)
                    )
                ) from None
        return game

    def save(self, path: files.FilePath) -> None:
        """Write it as JSON, if its events are legal. The old file stays whole if that fails."""
        self.replay()
        write_record(self, path)

    @classmethod
    def load(cls, path: files.FilePath) -> "Record":
        """Read a record, and check every move in it."""
        return read_record(path)[0]


def default_names(seats: int) -> list[str]:
    return [f"Player {seat + 1}" for seat in range(seats)]


def apply_event(game: Game, text: str) -> Event:
    """Apply one of a record's events, such as `keep 1 5`, to a game."""
    words = text.strip().lower()
    if words.startswith("roll"):
        return game.roll(_read_roll(words.removeprefix("roll"), game.rules.dice))
    if setting := _SET_EVENT.fullmatch(words):
        return set_standing(game, int(setting["seat"]), setting["standing"])
    if total := _WHOLE_TURN_EVENT.fullmatch(words):
        return enter_turn(game, int(total["points"] or 0))
    return game.play(_read_move(words))


def _read_tutor(limit: object) -> float | None:
    if limit is None:
        return None
    if isinstance(limit, bool) or not isinstance(limit, int | float) or not 0 <= limit <= 1:
        raise InvalidInputError(Message("record.bad_tutor", value=short_repr(limit)))
    return float(limit)


def _assistance(record: Record) -> dict[str, object]:
    """Return the record's `undos`, `advice` and `tutor`, except those at their defaults."""
    values = {key: getattr(record, key) for key in _ASSISTANCE_KEYS}
    return {key: value for key, value in values.items() if value != getattr(Record, key)}


def _oldest_version(record: Record) -> int:
    """Return the oldest version of the format that can hold this record.

    Version 2 added starting scores and whole turns. Version 3 added more seats, `set` events and
    the assistance keys. A record's version is never below that of its rules.
    """
    events = {event.strip().lower() for event in record.events}
    rules_version = int(record.rules.to_dict()["version"])
    if len(record.players) > 2 or any(map(_SET_EVENT.fullmatch, events)) or _assistance(record):
        return max(3, rules_version)
    if record.scores != (0, 0) or any(map(_WHOLE_TURN_EVENT.fullmatch, events)):
        return max(2, rules_version)
    return rules_version


def write_record(record: Record, path: files.FilePath) -> None:
    """Write a record that is known to be legal, in the oldest version that can hold it."""
    version = _oldest_version(record)
    data = {
        "format": FORMAT,
        "version": version,
        "rules": record.rules.to_dict(),
        "players": [{"name": player.name, "bot": player.bot} for player in record.players],
        "first": record.first,
        "seed": record.seed,
        "real_dice": record.real_dice,
    }
    if version > 1:
        data["scores"] = [s if isinstance(s, int) else str(s) for s in record.scores]
    data |= _assistance(record) | {"events": list(record.events)}
    files.write_atomically(path, files.dump_json(data))


def read_record(path: files.FilePath) -> tuple[Record, Game]:
    """Read a record. The game that was replayed to check it is returned too."""
    with files.error_context(path):
        data = files.read_json(path, MAX_FILE_BYTES, FORMAT, FORMAT_VERSION)
        files.check_keys(data, _REQUIRED_KEYS, ["scores", *_ASSISTANCE_KEYS])
        with files.error_context("rules"):
            rules = _read_rules(json.dumps(data["rules"]))
        with files.error_context("players"):
            entries = files.as_list(data["players"], name="it")  # "players: it must be a list"
            players = [_read_player(entry) for entry in entries]
        record = Record(
            rules=rules,
            players=players,
            first=data["first"],
            seed=data["seed"],
            real_dice=data["real_dice"],
            events=files.as_list(data["events"], "events"),
            scores=files.as_list(data.get("scores", [0] * len(players)), "scores"),
            **{key: data[key] for key in _ASSISTANCE_KEYS if key in data},
        )
        game = record.replay()
        # The events are rewritten in their standard spelling, whatever the file had.
        return dataclasses.replace(record, events=[str(event) for event in game.history]), game


@functools.lru_cache(maxsize=16)  # The games in a folder repeat the same few rules.
def _read_rules(text: str) -> Rules:
    """Build rules from JSON text, which can be a key of the cache where a dict cannot."""
    return Rules.from_dict(json.loads(text))


def _read_player(entry: Any) -> Player:
    files.check_keys(entry, required=["name"], optional=["bot"])
    return Player(entry["name"], entry.get("bot"))
