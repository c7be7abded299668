"""The Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from solvers.model import Flags
from thousand.core.rules import Rules
from thousand.envs.encoding import VERSION, Observations, encoding_for
from thousand.envs.episode import RENDER_MODES, Episode, observation_box, read_render_mode
from thousand.errors import InvalidInputError
from thousand.strategies.base import Bot, ask


class _Actions(spaces.Discrete):
    """`sample()` draws from the legal actions, since tools call it with no mask."""

    legal: Any = None

    def sample(self, mask: Any = None, **others: Any) -> Any:  # type: ignore[override]
        unguided = mask is None and others.get("probability") is None
        return super().sample(self.legal if unguided else mask, **others)


class OneLearner(gymnasium.Env[Any, Any]):
    """The learner has seat 0, and who begins is drawn by lot.

    The first action of an episode, whichever it is, rolls the dice. `reset` cannot: the opponent
    may win before the learner has a move, and only `step` can end an episode.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self, opponent: Bot, rules: Rules, max_turns: int, render_mode: str | None = None
    ) -> None:
        opponent.check(rules)
        self.rules, self.moves = rules, encoding_for(rules).moves
        self.render_mode = read_render_mode(render_mode)
        self.observation_space = observation_box(rules)
        self.action_space = self._actions = _Actions(len(self.moves))
        arguments = {"opponent": opponent, "rules": rules, "max_turns": max_turns}
        self.spec = EnvSpec(f"Thousand-v{VERSION}", f"{__name__}:OneLearner", kwargs=arguments)
        self._opponent, self._max_turns = opponent, max_turns
        self._current: Episode | None = None
        self._rolled = False

    @property
    def _episode(self) -> Episode:
        if self._current is None:
            raise InvalidInputError("call reset() first")
        return self._current

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        super().reset(seed=seed)
        first = int(self.np_random.integers(2))
        self._current = Episode(self.rules, self.np_random, first, self._max_turns)
        self._rolled = False
        return self._look()

    def step(self, action: int) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if self._rolled:
            episode.act(action)
        else:
            episode.encoding.move(action)
            episode.roll()
            self._rolled = True
        while episode.running and episode.game.position.to_move:
            episode.play(ask(self._opponent, episode.game, self.np_random))
        observation, info = self._look()
        return observation, episode.reward(0), episode.game.over, episode.truncated, info

    def action_masks(self) -> Flags:
        """Which actions are legal now."""
        return self._episode.mask(0).astype(np.bool_) | (not self._rolled)

    def _look(self) -> tuple[Observations, dict[str, Any]]:
        episode, mask = self._episode, self.action_masks().astype(np.int8)
        self._actions.legal = mask.copy()
        return episode.encoding.observe(episode.game.position, 0), {"action_mask": mask}

    def render(self) -> Any:
        return str(self._episode) if self.render_mode else None
