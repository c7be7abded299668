"""The Gymnasium environment."""

import dataclasses
import weakref
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from solvers.model import Flags
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.envs.encoding import Observations, encoding_for
from thousand.envs.episode import (
    RENDER_MODES,
    Environment,
    Episode,
    Terms,
    observation_box,
    read_position,
    read_render_mode,
    read_seed,
)
from thousand.envs.registration import ENTRY_POINT, NAME
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.seat import Seat
from thousand.strategies.user_class import UserClass

# Which environment a user's own object plays in, by the object's id. Any other gets a copy of it.
_hosts: "weakref.WeakValueDictionary[int, OneLearner]" = weakref.WeakValueDictionary()


# Saved models name this class by its path, so it can be neither moved nor renamed.
class _Actions(spaces.Discrete):
    """`sample()` draws from the legal actions, since tools call it with no mask."""

    legal: Any = None

    def sample(self, mask: Any = None, **others: Any) -> Any:  # type: ignore[override]
        if mask is None and others.get("probability") is None:
            mask = self.legal
        elif getattr(mask, "dtype", None) == np.bool_:
            mask = mask.astype(np.int8)
        return super().sample(mask, **others)

    def seed(self, seed: Any = None) -> Any:
        return super().seed(read_seed(seed))

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        self.legal = None  # a copy follows no game


class OneLearner(Environment, gymnasium.Env[Any, Any]):
    """The learner has seat 0, and who begins is drawn by lot.

    The first action of an episode, whichever it is, rolls the dice. `reset` cannot: the opponent
    may win before the learner has a move, and only `step` can end an episode.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponent: StrategyLike,
        rules: Rules,
        max_turns: int,
        render_mode: str | None = None,
        on_illegal: str = "raise",
    ) -> None:
        self._terms, self._opponent = Terms.read(rules, max_turns, on_illegal), strategy(opponent)
        self._opponent.check(rules)
        self.rules, self.moves = rules, encoding_for(rules).moves
        self.render_mode = read_render_mode(render_mode)
        self.observation_space = observation_box(rules)
        self.action_space = self._actions = _Actions(len(self.moves))
        self._arguments: dict[str, Any] = {"opponent": opponent, "rules": rules.to_dict()}
        self._arguments |= {"max_turns": self._terms.max_turns, "on_illegal": on_illegal}
        self.spec = EnvSpec(NAME, ENTRY_POINT)
        self._rolled = False

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """`make` sets the arguments as they were given, and JSON cannot hold `Rules`."""
        self._spec = spec and dataclasses.replace(spec, kwargs=spec.kwargs | self._arguments)

    def _use(self, rng: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = rng, -1
        if self._current and self._current.running:
            self._current.change_dice(rng)

    # Setting it is Gymnasium's own way to give a copy new dice.
    np_random = property(gymnasium.Env.np_random.fget, _use)  # type: ignore[attr-defined]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        position = read_position(options)
        super().reset(seed=read_seed(seed))
        first = int(self.np_random.integers(2))
        self._current = Episode(self._terms, self.np_random, position or Position(to_move=first))
        self._rolled = bool(self.position.roll) and self.position.to_move == 0
        opponent = self._opponent
        if (
            isinstance(opponent, UserClass)
            and _hosts.setdefault(id(opponent.own), self) is not self
        ):
            self._opponent = opponent.twin()
        self._seat = Seat(self._opponent, self._current.game)
        return self._look()

    def step(self, action: int) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if self._rolled:
            episode.act(action)
        else:
            episode.encoding.move(action)
            episode.roll()
            self._rolled = True
        while episode.running and self.position.to_move:
            episode.play(self._seat.ask(episode.game, self.np_random))
        if not episode.running:
            self._seat.show(episode.game)
        observation, info = self._look()
        return observation, episode.reward(0), episode.terminated, episode.truncated, info

    def action_masks(self) -> Flags:
        """Which actions are legal now.

        After the end it is action 0, since a vector environment asks for one and ignores it.
        """
        mask = self._episode.mask(0).astype(np.bool_) | (not self._rolled)
        mask[0] |= not self._episode.running
        return mask

    def _look(self) -> tuple[Observations, dict[str, Any]]:
        mask = self.action_masks().astype(np.int8)
        self._actions.legal = mask.copy()
        self._show()
        return self._episode.encoding.observe(self.position, 0), {"action_mask": mask}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if self._current:
            self._actions.legal = self.action_masks().astype(np.int8)
