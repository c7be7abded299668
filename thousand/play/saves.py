"""Where games and settings are kept between runs."""

import contextlib
import datetime
import itertools
from pathlib import Path

from thousand.core.records import Record
from thousand.errors import InvalidInputError
from thousand.storage.folders import home


def games_folder() -> Path:
    return home() / "games"


def is_free(path: Path) -> bool:
    """Whether writing here would lose nothing."""
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def stamp(path: Path | None) -> tuple[int, ...] | None:
    """Something that changes whenever the file is written."""
    try:
        found = path.stat() if path else None
    except OSError:
        return None
    return (found.st_ino, found.st_mtime_ns, found.st_size) if found else None


def claim(wanted: Path | None) -> Path:
    """A file that no other game has: `wanted` or one numbered after it, or one of our own."""
    if wanted is None:
        games_folder().mkdir(parents=True, exist_ok=True)
        wanted = games_folder() / f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}.json"
    elif is_free(wanted):
        return wanted
    for number in itertools.count(1):
        path = wanted.with_stem(f"{wanted.stem}-{number}") if number > 1 else wanted
        with contextlib.suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path


def unfinished() -> tuple[Record, Path] | None:
    """The game that was last played in our own folder, if it is not over. Raises if damaged."""
    try:
        files = [path for path in games_folder().glob("*.json") if not is_free(path)]
        path = max(files, key=lambda path: path.stat().st_mtime_ns, default=None)
    except OSError as error:
        raise InvalidInputError(f"{games_folder()}: {error.strerror}") from None
    if path is None:
        return None
    record = Record.load(path)
    return None if record.replay().over else (record, path)
