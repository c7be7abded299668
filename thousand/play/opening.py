"""From a caller's choices to the first game on the table. Both screens start here."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from thousand.core.records import Record
from thousand.errors import InvalidInputError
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
        raise InvalidInputError("a game has two seats, so at most two bots and two names")
    try:
        settings = Settings.recall()
    except InvalidInputError as error:
        warnings.warn(f"{error}; the usual settings are used", stacklevel=3)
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
        raise InvalidInputError(
            f"{save} exists, and a new game will not overwrite it; resume it, or pick another name"
        )
    return Path(save).expanduser()


def resumed(
    path: FilePath, save: Path | None, bots: Sequence[StrategyLike], settings: Settings
) -> Session:
    """The game in this file, to go on in `save` if that is given. Later games are like it."""
    session = Session.resume(Record.load(path), Path(path).expanduser(), bots)
    if save:
        session.move_to(save)
    settings.rules, settings.real_dice = session.game.rules, session.record.real_dice
    settings.names = ["" if player.bot else player.name for player in session.record.players]
    given = iter(bots)
    settings.bots = [
        player.bot and next(given, _safe(player.bot)) for player in session.record.players
    ]
    return session


def _safe(bot: str) -> str:
    """A record's word for its bot must never be taken for a file to run."""
    return bot if is_built_in(bot) else "optimal"
