"""The saved games as the board needs them: those that can go on, and who won the others."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from thousand.core.records import Player
from thousand.core.saved_games import SavedGame
from thousand.errors import InvalidInputError
from thousand.language.message import Message, message_of
from thousand.play import saves
from thousand.play.session import own_bots
from thousand.solving.statistics import identity


def can_continue(saved: SavedGame, bot_labels: list[str | None]) -> bool:
    """Whether a board that was given these bots can play the game on."""
    has_bots = own_bots(saved.record) in ([], bot_labels)
    return has_bots and not saved.record.real_dice and not saved.game.over


class GameList:
    """The games in the user's folder and in `other_files`. Reading them may take seconds."""

    def __init__(self, bot_labels: list[str | None], other_files: Iterable[Path]) -> None:
        self.problems: list[str] = []
        games = {s.path.resolve(): s for s in saves.worth_keeping(self._skip, after_a_roll=True)}
        for path in other_files:
            with contextlib.suppress(InvalidInputError):  # The user may have moved the file.
                games[path.resolve()] = SavedGame.load(path)
        playable = [saved for saved in games.values() if can_continue(saved, bot_labels)]
        self.unfinished = sorted(playable, key=lambda saved: saved.time, reverse=True)
        self._wins = defaultdict[frozenset[object], Counter[object]](Counter)
        for saved in games.values():
            if saved.game.winner is not None:
                players = list(map(identity, saved.record.players))
                self._wins[frozenset(players)][players[saved.game.winner]] += 1

    def wins(self, players: Sequence[Player]) -> list[int]:
        """How many games each player has won among just these players."""
        wins = self._wins[frozenset(map(identity, players))]
        return [wins[identity(player)] for player in players]

    def _skip(self, error: InvalidInputError) -> None:
        self.problems.append(Message("skipped", cause=message_of(error)))
