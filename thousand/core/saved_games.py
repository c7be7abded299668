"""Listing and reading the games that are saved in a folder, by default the user's own."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from thousand.core.game import Game
from thousand.core.records import Record, read_record
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message, cause_of, message_of
from thousand.storage.folders import home
from thousand.system.progress import progress


class SavedGame(NamedTuple):
    """A record's file, with the `game` that replaying the record gives."""

    path: Path
    time: datetime.datetime  # of its last roll or move
    record: Record
    game: Game

    @classmethod
    def load(cls, path: Path) -> "SavedGame":
        record, game = read_record(path)
        modified, _ = _time_and_size(path)
        return cls(path, datetime.datetime.fromtimestamp(modified), record, game)


def games_folder() -> Path:
    return home() / "games"


def newest_first(folder: Path | None = None) -> list[Path]:
    """Return the paths of a folder's records, the newest first.

    An empty file is left out, because another process is about to save a game in it.
    """
    folder = folder or games_folder()
    try:
        paths = [path for path in folder.iterdir() if path.suffix.lower() == ".json"]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InvalidInputError(Message("error.in", where=folder, error=cause_of(error))) from None
    dated = []
    for path in paths:
        modified, size = _time_and_size(path)
        if size != 0:
            dated.append((modified, path))
    return [path for _, path in sorted(dated, reverse=True)]


def _time_and_size(path: Path) -> tuple[float, int | None]:
    """Return a file's modification time and size. Errors are left for its reader to report."""
    try:
        status = path.stat()
    except OSError:
        return 0.0, None
    return status.st_mtime, status.st_size


def readable(
    paths: Iterable[Path], on_damage: Callable[[InvalidInputError], None]
) -> Iterator[SavedGame]:
    """Yield the game in each file. A file that cannot be read is reported to `on_damage`."""
    for path in paths:
        try:
            yield SavedGame.load(path)
        except InvalidInputError as error:
            on_damage(error)


def read_all(folder: Path | None = None, skipped: list[str] | None = None) -> Iterator[SavedGame]:
    """Yield a folder's games, the oldest first, under a progress bar.

    Each file that cannot be read gives a warning at the end, and its cause is added to `skipped`.
    """
    paths, errors = newest_first(folder)[::-1], list[InvalidInputError]()
    with progress(Message("work.reading")) as report:
        for done, saved in enumerate(readable(paths, errors.append)):
            yield saved
            report(done / len(paths))
    for cause in map(message_of, errors):
        warn(Message("skipped", cause=cause))
        if skipped is not None:
            skipped.append(cause)


def has_begun(game: Game) -> bool:
    """Return whether a game has got past its first roll, which the terminal makes by itself."""
    # Only a roll that scores, and so waits for a move, has the outcome "scored".
    return any(event.outcome != "scored" for event in game.history)


def last_played() -> SavedGame:
    """Return the latest game that has begun, or the latest of all if none has."""
    paths = newest_first()
    if not paths:
        raise InvalidInputError(Message("play.no_games", folder=games_folder()))
    begun = (saved for saved in map(SavedGame.load, paths) if has_begun(saved.game))
    return next(begun, None) or SavedGame.load(paths[0])
