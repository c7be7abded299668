"""Finding a file for a game, and finding the games that were left unfinished."""

import contextlib
import datetime
import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from thousand.core.game import Game
from thousand.core.saved_games import SavedGame, games_folder, newest_first
from thousand.errors import InvalidInputError

OnDamage = Callable[[InvalidInputError], None]


def is_free(path: Path) -> bool:
    """Whether writing here would lose nothing."""
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def stamp(path: Path | None) -> tuple[int, ...] | None:
    """A value that changes whenever the file is written."""
    try:
        found = path.stat() if path else None
    except OSError:
        return None
    return (found.st_ino, found.st_mtime_ns, found.st_size) if found else None


def claim(wanted: Path | None) -> Path:
    """A file that no other game has: `wanted`, or a numbered copy of it, or one in our folder."""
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


def worth_keeping(damaged: OnDamage, after_a_roll: bool = False) -> Iterator[SavedGame]:
    """The games in our own folder in which a person has moved or anyone has scored, latest first.

    With `after_a_roll`, a person's roll counts too. The terminal makes that roll unasked.
    """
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
        if _has_scored(saved.game) or _person_has_played(saved, after_a_roll):
            yield saved


def unfinished(damaged: OnDamage, after_a_roll: bool = False) -> SavedGame | None:
    """The latest game that is worth keeping, if it is not over."""
    latest = next(worth_keeping(damaged, after_a_roll), None)
    return latest if latest and not latest.game.over else None


def _has_scored(game: Game) -> bool:
    return any(game.position.scores) or any(any(event.before.scores) for event in game.history)


def _person_has_played(saved: SavedGame, rolls_count: bool) -> bool:
    record = saved.record
    own = [event for event in saved.game.history if not record.players[event.player].bot]
    if rolls_count or record.real_dice:
        return bool(own)
    return bool(record.undos) or any(event.move for event in own)
