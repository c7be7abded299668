"""From a caller's choices to the first game. The terminal and the board both start here."""

from collections.abc import Sequence
from pathlib import Path

from thousand.core.positions import read_seats
from thousand.core.records import Record
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message, message_of
from thousand.play.saves import is_free
from thousand.play.session import Session
from thousand.play.settings import USUAL_BOT, Settings, is_built_in
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath, check_writable


def remembered() -> Settings:
    """The stored settings. If they are damaged, it warns and gives the usual ones."""
    try:
        return Settings.recall()
    except InvalidInputError as error:
        warn(Message("settings.damaged", error=message_of(error)))
        return Settings()


def settings_with(
    bots: Sequence[StrategyLike] | None,
    names: Sequence[str],
    first: str | None,
    seats: int | None = None,
) -> Settings:
    """The remembered settings with these choices on top.

    The `names` fill the seats from the first, and the `bots` take the last ones. An empty list of
    bots seats only people, and None leaves the choice to the settings.
    """
    settings, needed = remembered(), max(len(names), len(bots or ()))
    if seats is None:
        seats = max(needed, 2) if needed else settings.seats
    seats = read_seats(seats)
    is_new_size = seats != settings.seats
    settings.set_seats(seats)
    if needed > seats:
        raise InvalidInputError(Message("play.few_seats", seats=seats, needed=needed))
    if bots is not None:
        settings.bots = [None] * (seats - len(bots)) + list(bots)
    elif is_new_size:
        settings.bots = [None] + [USUAL_BOT] * (seats - 1)
    if bots is None and seats > 2:  # whoever is named at a larger table is a person
        settings.bots[: len(names)] = [None] * len(names)
    for seat, name in enumerate(names):
        settings.rename(seat, name)
        if settings.bots[seat] is not None:
            settings.bot_names[seat], settings.names[seat] = settings.names[seat], ""
    if first is not None:
        settings.begin_with(settings.read_first(str(first)))
    return settings


def save_path(save: FilePath | None, resume: FilePath | None) -> Path | None:
    """The file for new games. It is refused if writing there would overwrite another game."""
    if save is None:
        return None
    real = check_writable(save)
    if not is_free(real) and not (resume and real == Path(resume).expanduser().resolve()):
        raise InvalidInputError(Message("play.exists", path=save))
    return Path(save).expanduser()


def resumed(
    path: FilePath, save: Path | None, bots: Sequence[StrategyLike], settings: Settings
) -> Session:
    """Resume the game in this file, and make later games like it. It moves to `save`, if given."""
    session = Session.resume(Record.load(path), Path(path).expanduser(), bots)
    if save:
        session.move_to(save)
    follow(settings, session, bots)
    return session


def follow(settings: Settings, session: Session, bots: Sequence[StrategyLike]) -> None:
    """Make the next games like this one. `bots` are those that it was resumed with."""
    record, given = session.record, iter(bots)
    settings.play_by(record.rules)
    settings.real_dice, settings.scores = record.real_dice, ()
    settings.advice, settings.tutor = record.advice, record.tutor
    settings.set_seats(len(record.players))
    for seat, player in enumerate(record.players):
        settings.rename(seat, "" if player.bot else player.name)
        settings.seat(seat, player.bot and next(given, _safe(player.bot)))


def _safe(bot: str) -> str:
    """A record's name for its bot must never be taken for a file to run."""
    return bot if is_built_in(bot) else USUAL_BOT
