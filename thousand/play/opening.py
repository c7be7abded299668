"""From a caller's choices to the first game on the table. Both screens start here."""

from collections.abc import Sequence
from pathlib import Path

from thousand.core.records import Record
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message, message_of
from thousand.play.saves import is_free
from thousand.play.session import Session
from thousand.play.settings import Settings, is_built_in, read_first
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath, check_writable


def settings_with(
    bots: Sequence[StrategyLike] | None, names: Sequence[str], first: str | None
) -> Settings:
    """The remembered settings with these on top. The `bots` take the last seats; none, no bots."""
    if len(bots or ()) > 2 or len(names) > 2:
        raise InvalidInputError(Message("play.two_seats"))
    try:
        settings = Settings.recall()
    except InvalidInputError as error:
        warn(Message("settings.damaged", error=message_of(error)))
        settings = Settings()
    if bots is not None:
        settings.bots = [None, None, *bots][-2:]
    for seat, name in enumerate(names):
        settings.rename(seat, name)
    if first is not None:
        settings.first = read_first(str(first))
    return settings


def save_path(save: FilePath | None, resume: FilePath | None) -> Path | None:
    """Where new games go, once it is sure that no other game is lost by that."""
    if save is None:
        return None
    real = check_writable(save)
    if not is_free(real) and not (resume and real == Path(resume).expanduser().resolve()):
        raise InvalidInputError(Message("play.exists", path=save))
    return Path(save).expanduser()


def resumed(
    path: FilePath, save: Path | None, bots: Sequence[StrategyLike], settings: Settings
) -> Session:
    """The game in this file, to go on in `save` if that is given. Later games are like it."""
    session = Session.resume(Record.load(path), Path(path).expanduser(), bots)
    if save:
        session.move_to(save)
    follow(settings, session, bots)
    return session


def follow(settings: Settings, session: Session, bots: Sequence[StrategyLike]) -> None:
    """Make the next games like this one. `bots` are those that it was resumed with."""
    settings.play_by(session.game.rules)
    settings.real_dice, settings.scores = session.record.real_dice, (0, 0)
    settings.names = ["" if player.bot else player.name for player in session.record.players]
    given = iter(bots)
    settings.bots = [
        player.bot and next(given, _safe(player.bot)) for player in session.record.players
    ]


def _safe(bot: str) -> str:
    """A record's word for its bot must never be taken for a file to run."""
    return bot if is_built_in(bot) else "optimal"
