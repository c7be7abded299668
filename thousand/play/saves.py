"""Finding a file for a game, and finding the games that were left unfinished."""

import datetime
from collections.abc import Callable, Iterator
from pathlib import Path

from thousand.core.game import Game
from thousand.core.saved_games import SavedGame, games_folder, newest_first, readable
from thousand.errors import InvalidInputError
from thousand.language.message import Message, message_of


def is_free(path: Path) -> bool:
    """Return whether the file is missing or empty, so that writing to it would lose nothing."""
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def file_stamp(path: Path | None) -> tuple[int, ...] | None:
    """Return a value that changes whenever the file is written, or None if there is no file."""
    try:
        found = path.stat() if path else None
    except OSError:
        return None
    return (found.st_ino, found.st_mtime_ns, found.st_size) if found else None


def claim_free_path(wanted: Path | None) -> Path:
    """Return a path that no other game uses.

    That is `wanted` if it is free, and otherwise a numbered name such as `game-2.json`. With no
    `wanted`, the file is in the games folder and is named after the time.
    """
    if wanted is None:
        games_folder().mkdir(parents=True, exist_ok=True)
        wanted = games_folder() / f"{datetime.datetime.now():%Y-%m-%d-%H%M%S}.json"
    elif is_free(wanted):
        return wanted
    path, number = wanted, 1
    while True:
        try:
            path.open("x").close()  # Creating the file stops another process from taking the name.
            return path
        except FileExistsError:
            number += 1
            path = wanted.with_stem(f"{wanted.stem}-{number}")


def worth_keeping(on_skip: Callable[[str], None], rolls_count: bool = False) -> Iterator[SavedGame]:
    """Yield the saved games in which a person has played or anyone has scored, latest first.

    With `rolls_count`, a mere roll counts as playing. That suits the board, where a person presses
    Roll, but not the terminal, which rolls by itself. `on_skip` is told of each unreadable file.
    """

    def skip(error: InvalidInputError) -> None:
        on_skip(Message("skipped", cause=message_of(error)))

    try:
        paths = newest_first()
    except InvalidInputError as error:  # The folder itself cannot be read.
        skip(error)
        return
    for saved in readable(paths, skip):
        if _has_scored(saved.game) or _person_has_played(saved, rolls_count):
            yield saved


def unfinished(on_skip: Callable[[str], None], rolls_count: bool = False) -> SavedGame | None:
    """Return the latest game that is worth keeping, unless it is over."""
    latest = next(worth_keeping(on_skip, rolls_count), None)
    return latest if latest and not latest.game.over else None


def _has_scored(game: Game) -> bool:
    # Under folk rules every score may have fallen back to 0, so earlier scores count too.
    return any(game.position.scores) or any(any(event.before.scores) for event in game.history)


def _person_has_played(saved: SavedGame, rolls_count: bool) -> bool:
    record = saved.record
    by_people = [event for event in saved.game.history if not record.players[event.player].bot]
    if rolls_count or record.real_dice:
        return bool(by_people)
    # An undo shows that a person made a move, even if the history no longer holds one.
    return bool(record.undos) or any(event.move for event in by_people)
