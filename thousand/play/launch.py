"""Turning a caller's options into settings and a first game, for the terminal and the board."""

from collections.abc import Sequence
from pathlib import Path

from thousand.core.positions import read_seats
from thousand.core.records import Record
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message, message_of
from thousand.play.saves import is_free
from thousand.play.session import Session
from thousand.play.settings import DEFAULT_BOT, Settings, safe_bot
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath, check_writable


def _stored_settings() -> Settings:
    """Return the stored settings. If they are damaged, warn and return the defaults."""
    try:
        return Settings.recall()
    except InvalidInputError as error:
        warn(Message("settings.damaged", error=message_of(error)))
        return Settings()


def settings_with(
    bots: Sequence[StrategyLike] | None,
    names: Sequence[str],
    first: str | None,
    seats: int | None,
    people_only: bool,
) -> Settings:
    """Return the stored settings, overridden by these choices.

    The `names` fill the seats from the first, and the `bots` take the last ones. If `bots` is None,
    the stored bots stay, unless `people_only` is set.
    """
    if people_only and bots:
        raise InvalidInputError(Message("play.no_seat"))
    bots = [] if people_only else bots
    settings = _stored_settings()
    needed = max(len(names), len(bots or ()))
    if seats is None:
        seats = max(needed, 2) if needed or people_only else settings.seats
    seats = read_seats(seats)
    is_new_size = seats != settings.seats
    settings.set_seats(seats)
    if needed > seats:
        raise InvalidInputError(Message("play.few_seats", seats=seats, needed=needed))
    if bots is not None:
        settings.bots = [None] * (seats - len(bots)) + list(bots)
    elif is_new_size:
        settings.bots = [None] + [DEFAULT_BOT] * (seats - 1)
    if bots is None and seats > 2:  # With more than two seats, a named seat is a person's.
        settings.bots[: len(names)] = [None] * len(names)
    for seat, name in enumerate(names):
        settings.rename(seat, name)
        if settings.bots[seat] is not None:  # The name is the bot's, and is not to be stored.
            settings.bot_names[seat], settings.names[seat] = settings.names[seat], ""
    if first is not None:
        settings.begin_with(settings.read_first(str(first)))
    return settings


def save_path(save: FilePath | None, resume: FilePath | None) -> Path | None:
    """Return the file for new games. Refuse one that holds anything but the resumed game."""
    if save is None:
        return None
    resolved = check_writable(save)
    if not is_free(resolved) and not (resume and resolved == Path(resume).expanduser().resolve()):
        raise InvalidInputError(Message("play.exists", path=save))
    return Path(save).expanduser()


def resumed(
    path: FilePath, save: Path | None, bots: Sequence[StrategyLike], settings: Settings
) -> Session:
    """Resume the game in a file, and copy its players and rules into `settings`.

    If `save` is given, the game is saved there from now on.
    """
    session = Session.resume(Record.load(path), Path(path).expanduser(), bots)
    if save:
        session.move_to(save)
    copy_into_settings(settings, session, bots)
    return session


def copy_into_settings(settings: Settings, session: Session, bots: Sequence[StrategyLike]) -> None:
    """Make the settings match a resumed game, so that later games are like it.

    `bots` are the strategies that the caller gave for the game's bots, in the order of the seats.
    """
    record, given = session.record, iter(bots)
    settings.play_by(record.rules)
    settings.real_dice, settings.scores = record.real_dice, ()
    settings.set_seats(len(record.players))
    for seat, player in enumerate(record.players):
        settings.rename(seat, "" if player.bot else player.name)
        settings.set_bot(seat, next(given, safe_bot(player.bot)) if player.bot else None)
