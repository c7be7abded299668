"""Turning a caller's options into settings and a first game, for the terminal and the board."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from thousand.core.records import MAX_PLAYER_NAME, Record
from thousand.errors import InvalidInputError, warn
from thousand.language.message import Message, message_of
from thousand.play.saves import is_free
from thousand.play.session import Session
from thousand.play.settings import DEFAULT_BOT, Settings, safe_bot
from thousand.roster.loading import StrategyLike
from thousand.storage.files import FilePath, check_writable
from thousand.system.text import numbered, read_name


@dataclasses.dataclass(frozen=True, kw_only=True)
class Request:
    """What the flags of `thousand play`, or the arguments of `board`, ask of the players and dice.

    The `names` fill the seats from the first, and the `bots` take the last ones. Whatever is None
    is left to the stored settings. `scores` has a starting score for each seat, or is empty.
    """

    bots: Sequence[StrategyLike] | None
    names: Sequence[str]
    first: str | None
    seats: int | None
    people_only: bool
    real_dice: bool = False
    scores: Sequence[str] = ()

    def settings(self) -> Settings:
        """Return the stored settings, overridden by this request."""
        if self.people_only and self.bots:
            raise InvalidInputError(Message("play.no_seat"))
        settings = _stored_settings()
        self._fill_seats(settings)
        for seat, name in enumerate(self.names):
            settings.rename(seat, name)
            if settings.bots[seat] is not None:  # `settings.names` is for people, so move the name.
                settings.bot_names[seat] = settings.names[seat]
                settings.names[seat] = ""
        if self.first is not None:
            settings.begin_with(settings.read_first(str(self.first)))
        settings.real_dice, settings.scores = self.real_dice, self.scores
        return settings

    def _fill_seats(self, settings: Settings) -> None:
        """Set the number of seats, and which of them bots take.

        Without `seats`, the table is the smallest that holds the names, the bots and the scores. If
        there are none, it has the stored size, except that `people_only` asks for two seats.
        """
        bots, stored_seats = list(self.bots or ()), settings.seats
        needed = max(len(self.names), len(bots))
        if self.seats is not None:
            settings.set_seats(self.seats)
        elif needed or self.people_only or self.scores:
            settings.set_seats(max(needed, len(self.scores), 2))
        seats = settings.seats
        if needed > seats:
            raise InvalidInputError(Message("play.few_seats", seats=seats, needed=needed))
        if self.bots is not None or self.people_only or self.real_dice:
            # Only the bots that were asked for play, and people (None) take the other seats.
            settings.bots = [None] * (seats - len(bots)) + bots
            return
        if seats != stored_seats:  # The stored players do not fit, so one person plays bots.
            settings.bots = [None] + [DEFAULT_BOT] * (seats - 1)
        # At a larger table every name is a person's. With two seats, the second may name the bot.
        if seats > 2:
            settings.bots[: len(self.names)] = [None] * len(self.names)

    def fits(self, record: Record) -> bool:
        """Return whether a saved game agrees with this request, apart from `bots` and `first`."""
        players = record.players
        return (
            (record.real_dice or not self.real_dice)
            and self.seats in (None, len(players))
            and not (self.people_only and any(player.bot for player in players))
            and (not self.scores or _begins_at(record, self.scores))
            and _has_names(record, self.names)
        )


def _stored_settings() -> Settings:
    """Return the stored settings. If they are damaged, warn and return the defaults."""
    try:
        return Settings.recall()
    except InvalidInputError as error:
        warn(Message("settings.damaged", error=message_of(error)))
        return Settings()


def _begins_at(record: Record, scores: Sequence[str]) -> bool:
    """Return whether a saved game began at these scores, which are given as text."""
    if len(scores) != len(record.players):
        return False
    # Building a record parses the scores into the form in which they can be compared.
    return record.scores == dataclasses.replace(record, scores=scores).scores


def _has_names(record: Record, names: Sequence[str]) -> bool:
    """Return whether these are the names of the first seats, as a new game would number them."""
    given = [read_name(name) for name in names]
    seated = [player.name for player in record.players[: len(names)]]
    return seated in (given, numbered(given, MAX_PLAYER_NAME))


def save_path(save: FilePath | None, resume: FilePath | None) -> Path | None:
    """Return `save` as a path. It must be missing, empty, or the file that is being resumed."""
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
    If none were given, a built-in bot keeps its seat, and the default bot replaces any other.
    """
    record, given = session.record, iter(bots)
    settings.play_by(record.rules)
    settings.real_dice, settings.scores = record.real_dice, ()
    settings.set_seats(len(record.players))
    for seat, player in enumerate(record.players):
        settings.rename(seat, "" if player.bot else player.name)
        settings.set_bot(seat, next(given, safe_bot(player.bot)) if player.bot else None)
