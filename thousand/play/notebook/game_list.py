"""The board's summary of the saved games: which can be continued, and who won the others."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from thousand.core.records import Player
from thousand.core.saved_games import SavedGame
from thousand.errors import InvalidInputError
from thousand.play import saves
from thousand.play.session import own_bots
from thousand.solving.statistics import identity


def can_continue(saved: SavedGame, bot_labels: list[str | None]) -> bool:
    """Return whether a board whose caller gave these bots can continue the game."""
    has_bots = own_bots(saved.record) in ([], bot_labels)
    return has_bots and not saved.record.real_dice and not saved.game.over


class GameList:
    """The games in the user's folder and in `other_files`. Reading them may take seconds."""

    def __init__(self, bot_labels: list[str | None], other_files: Iterable[Path]) -> None:
        self.problems: list[str] = []  # Each file that was skipped has a message here.
        in_folder = saves.worth_keeping(self.problems.append, rolls_count=True)
        games = {saved.path.resolve(): saved for saved in in_folder}
        for path in other_files:
            with contextlib.suppress(InvalidInputError):  # The user may have moved the file.
                games[path.resolve()] = SavedGame.load(path)
        playable = [saved for saved in games.values() if can_continue(saved, bot_labels)]
        self.unfinished = sorted(playable, key=lambda saved: saved.time, reverse=True)
        # For each set of players, this counts the games that each of them has won.
        self._wins = defaultdict[frozenset[object], Counter[object]](Counter)
        for saved in games.values():
            if saved.game.winner is not None:
                players = list(map(identity, saved.record.players))
                self._wins[frozenset(players)][players[saved.game.winner]] += 1

    def wins(self, players: Sequence[Player]) -> list[int]:
        """Return how many games each player has won against exactly these opponents."""
        wins = self._wins[frozenset(map(identity, players))]
        return [wins[identity(player)] for player in players]
