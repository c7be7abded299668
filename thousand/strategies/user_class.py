"""Users' own subclasses of `Strategy`, which may remember."""

import copy
import functools
from typing import Any

import numpy as np

from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, Strategy, name_of
from thousand.strategies.functions import copy_of, described, instance_from, parameters_of


class UserClass(Bot):
    """Adapts `own`, an object of a user's subclass. With `make`, each game gets a new object."""

    def __init__(self, own: Strategy, make: "functools.partial[Any] | None" = None) -> None:
        self.name, self.own, self.make = name_of(own), own, make

    @classmethod
    def of(cls, make: "functools.partial[Any]") -> "UserClass":
        return cls(instance_from(make), make)

    @property
    def memory(self) -> object:
        return None if self.make else self.own

    def choose(self, game: Game, rng: np.random.Generator) -> Move:
        return self.own.choose(game, rng)

    def new_game(self) -> None:
        start = getattr(self.own, "new_game", None)
        if not callable(start) or _needs_arguments(start):
            return  # The user's `new_game` is not our hook, but something else of that name.
        try:
            start()
        except (Exception, SystemExit) as error:
            raise StrategyError(f"{self.name!r} raised {described(error)} in new_game") from error

    def for_game(self) -> Bot:
        player = self if self.make is None else self._copy_with(instance_from(self.make))
        player.new_game()
        return player

    def twin(self) -> Bot:
        return self if self.make else self._copy_with(copy_of(self.own))

    def _copy_with(self, own: Strategy) -> "UserClass":
        other = copy.copy(self)
        other.own = own
        return other


def _needs_arguments(method: Any) -> bool:
    named = (
        p for p in parameters_of(method) or () if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    )
    return any(parameter.default is parameter.empty for parameter in named)
