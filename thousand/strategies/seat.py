"""Seating a strategy in a game, where it sees neither the dice to come nor another seat's memory.

`Seat` hides the dice. `separate_copies` and `UserClass` give each seat an object of its own.
"""

import copy
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from thousand.core.game import Game, catch_up
from thousand.core.moves import Move
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, Strategy, ask, name_of
from thousand.strategies.functions import Maker, copy_of, described, instance_from, named_parameters

Player = TypeVar("Player", bound=Bot | None)


class Seat:
    """One strategy in one seat of one game.

    A user's strategy could foresee the dice from the real game, or from the seed in its generator.
    So it gets a stand-in for each: a `Game` with the real history and unrelated dice, and a
    generator with the real one's state and an unrelated seed. Both last for the whole game.
    """

    def __init__(self, bot: Bot, game: Game) -> None:
        self.bot = bot.for_game()
        self._stand_in_game = None if bot.is_built_in else game.copy()  # A copy has a new seed.
        self._stand_in_rng: np.random.Generator | None = None

    def ask(self, game: Game, rng: np.random.Generator) -> Move:
        """Ask for a legal move in the real `game`. `rng` moves on by what the strategy draws."""
        if self._stand_in_game is None:
            return ask(self.bot, game, rng)
        catch_up(self._stand_in_game, game)
        real_bits = rng.bit_generator
        kind = type(real_bits)
        if self._stand_in_rng is None or type(self._stand_in_rng.bit_generator) is not kind:
            unrelated_seed = self._stand_in_game.seed
            self._stand_in_rng = np.random.Generator(kind(unrelated_seed))
        self._stand_in_rng.bit_generator.state = real_bits.state
        move = ask(self.bot, self._stand_in_game, self._stand_in_rng)
        real_bits.state = self._stand_in_rng.bit_generator.state
        return move

    def show(self, game: Game) -> None:
        """Update the stand-in game, so that a strategy which kept it can see the result."""
        if self._stand_in_game is not None:
            catch_up(self._stand_in_game, game)


def separate_copies(players: Sequence[Player]) -> list[Player]:
    """Return the players, copying any that shares a user's object with an earlier seat."""
    seated: set[int] = set()
    separate = list(players)
    for seat, player in enumerate(players):
        if player is not None and player.memory is not None:
            if id(player.memory) in seated:
                separate[seat] = player.twin()  # type: ignore[assignment]
            seated.add(id(player.memory))
    return separate


class UserClass(Bot):
    """Presents `own`, an object of the user's subclass, as a `Bot`.

    If the user gave the class itself, `make` creates a new object for each seat of each game. If
    they gave an object, `make` is None, and that one object plays every game.
    """

    def __init__(self, own: Strategy, make: Maker | None = None) -> None:
        self.name, self.own, self.make = name_of(own), own, make

    @property
    def memory(self) -> object:
        """The user's object, if it plays game after game and so could remember them."""
        return None if self.make else self.own

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return self.own.choose(game, rng)

    def new_game(self) -> None:
        # A user's class may use the name `new_game` for something else, such as a flag or a method
        # that needs arguments. It is then left alone.
        start = getattr(self.own, "new_game", None)
        if not callable(start) or any(p.default is p.empty for p in named_parameters(start)):
            return
        try:
            start()
        except (Exception, SystemExit) as error:
            raise StrategyError(f"{self.name!r} raised {described(error)} in new_game") from error

    def for_game(self) -> Bot:
        """Return the player for a new `Seat`, after telling it that a game begins."""
        player = self._separate() if self.make else self
        player.new_game()
        return player

    def _separate(self) -> Bot:
        """Return a copy that does not share `own` with this one. `Bot.twin` calls this too."""
        player = copy.copy(self)
        player.own = instance_from(self.make) if self.make else copy_of(self.own)
        return player
