"""The unfinished games that a board can go back to."""

from collections.abc import Sequence
from pathlib import Path

import ipywidgets as widgets

from thousand.core.saved_games import SavedGame
from thousand.errors import InvalidInputError
from thousand.language.message import Message, message_of
from thousand.play import saves
from thousand.play.session import Session, labels_of, own_bots
from thousand.roster.loading import StrategyLike
from thousand.text.words import Words

_NAMED = 3  # damaged files


class Shelf:
    """`bots` are the user's own, with which a game against them can go on."""

    def __init__(self, say: Words, bots: Sequence[StrategyLike]) -> None:
        self._say, self._bots, self._labels = say, bots, labels_of(bots)
        self._games: dict[Path, str] = {}
        self._notes: dict[str, None] = {}
        self.choice = widgets.Dropdown(description=say("board.older"))

    @property
    def notes(self) -> list[str]:
        """Why a game is not offered."""
        return list(self._notes)[:_NAMED]

    def latest(self) -> SavedGame | None:
        found = saves.unfinished(self._damaged)
        if found and not found.record.real_dice and not self._can_play(found):
            bots = ", ".join(bot.removeprefix("python:") for bot in own_bots(found.record))
            self._notes[Message("board.needs_bot", bot=bots)] = None
        return found if found and self._can_play(found) else None

    def find_older(self) -> dict[Path, str]:
        """Read every saved game, which may take seconds."""
        games = saves.worth_keeping(self._damaged)
        return {saved.path: self._label(saved) for saved in games if self._can_play(saved)}

    def add(self, games: dict[Path, str]) -> None:
        self._games = games | self._games

    def put_back(self, session: Session) -> None:
        """Keep the game that leaves the table within reach."""
        if session.path:
            self._games.pop(session.path, None)
            try:
                saved = SavedGame.load(session.path)
            except InvalidInputError as error:
                self._damaged(error)
                return
            if self._can_play(saved):
                self._games[saved.path] = self._label(saved)

    def show(self, on_table: Path | None) -> bool:
        """Fill the list, and say whether anything is in it."""
        games = ((label, path) for path, label in self._games.items() if path != on_table)
        options = tuple(sorted(games, reverse=True))
        if options != self.choice.options:
            self.choice.options = options
            self.choice.index = 0 if options else None
        return bool(options)

    def open(self, path: Path) -> tuple[Session, Sequence[StrategyLike]]:
        """The game as its file has it now, and the bots that it was given."""
        record = SavedGame.load(path).record
        given = self._bots if own_bots(record) else ()
        return Session.resume(record, path, given), given

    def clear_notes(self) -> None:
        self._notes = {}

    def _can_play(self, saved: SavedGame) -> bool:
        has_bots = own_bots(saved.record) in ([], self._labels)
        return has_bots and not saved.record.real_dice and not saved.game.over

    def _label(self, saved: SavedGame) -> str:
        return f"{saved.time:%Y-%m-%d %H:%M}, {self._say.scores(saved.record, saved.game)}"

    def _damaged(self, error: InvalidInputError) -> None:
        self._notes[Message("skipped", cause=message_of(error))] = None
