"""Finding a file for a game, and finding the games that were left unfinished."""

import contextlib
import datetime
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from thousand.core.saved_games import SavedGame, games_folder, has_scored, newest_first
from thousand.errors import InvalidInputError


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
            path.open("x").close()
            break
    return path


def worth_keeping(damaged: Callable[[InvalidInputError], None]) -> Iterator[SavedGame]:
    """The games in our own folder that got past 0:0, the latest first."""
    try:
        paths = newest_first()
    except InvalidInputError as error:
        damaged(error)
        return
    for path in paths:
        try:
            saved = SavedGame.load(path)
        except InvalidInputError as error:
            damaged(error)
            continue
        if has_scored(saved.game):
            yield saved


def unfinished(damaged: Callable[[InvalidInputError], None]) -> SavedGame | None:
    """The latest of those games, if it is not over."""
    latest = next(worth_keeping(damaged), None)
    return latest if latest and not latest.game.over else None
