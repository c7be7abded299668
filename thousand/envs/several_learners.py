"""The PettingZoo environment, in which learners play against each other."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from thousand.core.moves import refusal
from thousand.core.rules import Rules
from thousand.envs.encoding import VERSION
from thousand.envs.episode import RENDER_MODES, Environment, read_position


class SeveralLearners(Environment, AECEnv):  # type: ignore[misc]
    """An environment with a learner in every seat, of which `player_0` begins.

    The dice are rolled automatically, so an agent is selected only when it has a move to make.
    `Environment` holds the game: `_begin` starts one, and `_episode` is the one under way.
    """

    metadata: ClassVar = {
        "name": f"thousand_v{VERSION}",
        "render_modes": RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self, rules: Rules, seats: int, max_turns: int, render_mode: str | None, on_illegal: str
    ) -> None:
        super().__init__(rules, seats, max_turns, render_mode, on_illegal)
        self.possible_agents = [f"player_{seat}" for seat in range(self._seat_count)]
        self.action_spaces = {a: spaces.Discrete(len(self.moves)) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._observation_box(),
                action_mask=spaces.Box(0, 1, (len(self.moves),), np.int8),
            )
            for agent in self.possible_agents
        }
        self._rng = np.random.default_rng()

    def _set_rng(self, rng: np.random.Generator) -> None:
        """`Environment.copy` calls this to give the copy dice of its own."""
        self._rng = rng
        if self._current:  # There is no episode before the first reset.
            self._current.reseed(rng)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        position = read_position(options)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._begin(self._rng, position)
        self._episode.roll()
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._skip_agent_selection = None  # PettingZoo sets this while it removes finished agents.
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
        elif self.agents:
            self._was_dead_step(action)  # After the end, PettingZoo removes one agent at each step.
        else:
            raise refusal("over")

    def _publish(self) -> None:
        """Copy the episode's state into the attributes that PettingZoo reads."""
        episode = self._episode
        self.agent_selection = self.possible_agents[episode.game.position.to_move]
        self.rewards = {agent: episode.reward(seat) for seat, agent in enumerate(self.agents)}
        self.terminations = dict.fromkeys(self.agents, episode.terminated)
        self.truncations = dict.fromkeys(self.agents, episode.truncated)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._accumulate_rewards()
        self._print_if_human()

    def close(self) -> None:
        """There is nothing to release."""
