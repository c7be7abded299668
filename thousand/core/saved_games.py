"""The games that are kept in the user's own folder."""

import datetime
from pathlib import Path
from typing import NamedTuple

from thousand.core.game import Game
from thousand.core.records import Record, read_record
from thousand.errors import InvalidInputError
from thousand.language.message import Message, cause_of
from thousand.storage.folders import home


class SavedGame(NamedTuple):
    path: Path
    time: datetime.datetime  # of its last roll or move
    record: Record
    game: Game

    @classmethod
    def load(cls, path: Path) -> "SavedGame":
        record, game = read_record(path)
        return cls(path, datetime.datetime.fromtimestamp(_status(path)[0]), record, game)


def games_folder() -> Path:
    return home() / "games"


def newest_first(folder: Path | None = None) -> list[Path]:
    """The records in a folder. An empty file is left out, as a game is just being saved in it."""
    folder = folder or games_folder()
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".json"]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InvalidInputError(Message("error.in", where=folder, error=cause_of(error))) from None
    found = sorted(((*_status(path), path) for path in paths), key=lambda row: (row[0], row[2]))
    return [path for _, size, path in reversed(found) if size != 0]


def _status(path: Path) -> tuple[float, int | None]:
    """When a file was written, and its size. If that fails, reading the file gives the error."""
    try:
        status = path.stat()
    except OSError:
        return 0.0, None
    return status.st_mtime, status.st_size


def has_begun(game: Game) -> bool:
    """Whether a game holds more than its first roll, which the terminal makes unasked."""
    return any(event.outcome != "scored" for event in game.history)


def last_played() -> SavedGame:
    """The latest game that has begun, or the latest of all if none has."""
    paths = newest_first()
    if not paths:
        raise InvalidInputError(Message("play.no_games", folder=games_folder()))
    begun = (saved for saved in map(SavedGame.load, paths) if has_begun(saved.game))
    return next(begun, None) or SavedGame.load(paths[0])
