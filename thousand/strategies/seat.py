"""A strategy in a game, where it can see neither the dice to come nor another seat's memory."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from thousand.core.game import Game, catch_up
from thousand.core.moves import Move
from thousand.strategies.base import Bot, ask

Player = TypeVar("Player", bound=Bot | None)


class Seat:
    """One strategy in one seat of one game.

    A user's strategy is given two stand-ins, which stay the same objects throughout the game. One
    is a `Game` with the real history and unrelated dice. The other is a generator that gives the
    real random numbers, but does not hold the seed of the dice.
    """

    def __init__(self, bot: Bot, game: Game) -> None:
        self.bot = bot.for_game()
        self._game = None if bot.is_built_in else game.copy()
        self._rng: np.random.Generator | None = None

    def ask(self, game: Game, rng: np.random.Generator) -> Move:
        """Ask for a legal move in the real `game`. `rng` moves on by what the strategy draws."""
        if self._game is None:
            return ask(self.bot, game, rng)
        catch_up(self._game, game)
        source = rng.bit_generator
        if self._rng is None or type(self._rng.bit_generator) is not type(source):
            # The real generator remembers its seed, which would give the dice away. So the stand-in
            # is made from an unrelated seed, and only the state is copied to and fro.
            self._rng = np.random.Generator(type(source)(self._game.seed))
        self._rng.bit_generator.state = source.state
        move = ask(self.bot, self._game, self._rng)
        source.state = self._rng.bit_generator.state
        return move

    def show(self, game: Game) -> None:
        """Bring the stand-in up to date, so that a strategy which kept it can see the result."""
        if self._game is not None:
            catch_up(self._game, game)


def separate_copies(players: Sequence[Player]) -> list[Player]:
    """Return the players, with a copy wherever a user's object would sit in a second seat."""
    seated: set[int] = set()
    separate = list(players)
    for seat, player in enumerate(players):
        if player is not None and player.memory is not None:
            if id(player.memory) in seated:
                separate[seat] = player.twin()  # type: ignore[assignment]
            seated.add(id(player.memory))
    return separate
