"""The board's summary of the saved games: which can be continued, and who won the others."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from thousand.core.records import Player
from thousand.core.saved_games import SavedGame
from thousand.errors import InvalidInputError
from thousand.play import saves
from thousand.play.session import bots_to_give
from thousand.solving.statistics import identity


def can_continue(saved: SavedGame, bot_labels: list[str | None]) -> bool:
    """Return whether a board can continue a saved game.

    A saved game holds only a *label* for each bot, from which a user's own bot is not loaded. So if
    it has such a bot, its labels must equal `bot_labels`, those of the bots given to the board.
    """
    needed_bots = bots_to_give(saved.record)  # This is empty if all its bots are built in.
    has_bots = not needed_bots or needed_bots == bot_labels
    return has_bots and not saved.record.real_dice and not saved.game.over


class GameList:
    """The games in the user's folder and in `other_files`. Reading them may take seconds."""

    def __init__(self, bot_labels: list[str | None], other_files: Iterable[Path]) -> None:
        self.problems: list[str] = []  # Each file that was skipped has a message here.
        # This omits games that nobody has played in. On the board, a mere roll counts as playing.
        in_folder = saves.worth_keeping(on_skip=self.problems.append, rolls_count=True)
        by_path = {saved.path.resolve(): saved for saved in in_folder}
        for path in other_files:
            with contextlib.suppress(InvalidInputError):  # The user may have moved the file.
                by_path[path.resolve()] = SavedGame.load(path)
        games = sorted(by_path.values(), key=lambda saved: saved.time, reverse=True)
        self.unfinished = [saved for saved in games if can_continue(saved, bot_labels)]
        # For each game that was won, this holds all its players and then its winner.
        self._results = [
            (saved.record.players, saved.record.players[saved.game.winner])
            for saved in games
            if saved.game.winner is not None
        ]

    def wins(self, players: Sequence[Player]) -> list[int]:
        """Return how many games each player has won against exactly these opponents."""
        # `identity` recognises a player in another game, whatever the name's letter case.
        group = set(map(identity, players))
        winners = [
            identity(winner)
            for seated, winner in self._results
            if set(map(identity, seated)) == group
        ]
        return [winners.count(identity(player)) for player in players]
