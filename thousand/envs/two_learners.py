"""The PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from thousand.core.rules import Rules
from thousand.envs.encoding import VERSION, encoding_for
from thousand.envs.episode import RENDER_MODES, Episode, observation_box, read_render_mode
from thousand.errors import InvalidInputError


class TwoLearners(AECEnv):  # type: ignore[misc]
    """`player_0` begins. An agent is selected whenever its roll leaves a move."""

    metadata: ClassVar = {
        "name": f"thousand_v{VERSION}",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, max_turns: int, render_mode: str | None) -> None:
        super().__init__()
        self.rules, self.moves = rules, encoding_for(rules).moves
        self.render_mode, self._max_turns = read_render_mode(render_mode), max_turns
        self.possible_agents = ["player_0", "player_1"]
        self.action_spaces = {a: spaces.Discrete(len(self.moves)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_box(rules),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()
        self._current: Episode | None = None

    @property
    def _episode(self) -> Episode:
        if self._current is None:
            raise InvalidInputError("call reset() first")
        return self._current

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._current = Episode(self.rules, self._rng, 0, self._max_turns)
        self._current.roll()
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None
        self._publish()

    def observe(self, agent: str) -> dict[str, Any]:
        episode, seat = self._episode, self.possible_agents.index(agent)
        return {
            "observation": episode.encoding.observe(episode.game.position, seat),
            "action_mask": episode.mask(seat),
        }

    def step(self, action: Any) -> None:
        if self._episode.running:
            self._episode.act(action)
            self._publish()
        else:
            self._was_dead_step(action)

    def _publish(self) -> None:
        episode = self._episode
        self.agent_selection = self.possible_agents[episode.game.position.to_move]
        self.rewards = {agent: episode.reward(seat) for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, episode.game.over)
        self.truncations = dict.fromkeys(self.agents, episode.truncated)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._accumulate_rewards()

    def render(self) -> str | None:
        return str(self._episode) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""
