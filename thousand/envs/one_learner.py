"""The Gymnasium environment, in which one learner plays against strategies."""

import dataclasses
import weakref
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from solvers.model import Flags
from thousand.core.rules import Rules
from thousand.envs.encoding import Observations
from thousand.envs.episode import RENDER_MODES, Environment, read_position
from thousand.envs.registration import ENTRY_POINT, NAME
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import Bot
from thousand.strategies.seat import Seat, separate_copies

_LEARNER = 0  # This is the learner's seat.

# A user's strategy object (a bot's `memory`) may keep state, so it can play in only one
# environment, and any others get copies. This maps the object's id to that one environment.
_environment_of: "weakref.WeakValueDictionary[int, OneLearner]" = weakref.WeakValueDictionary()


# Saved models name this class by its path, so it can be neither moved nor renamed.
class _Actions(spaces.Discrete):
    """An action space whose `sample()` is always legal, since tools call it with no mask."""

    legal: Any = None  # The environment puts its current mask here.

    def sample(self, mask: Any = None, **others: Any) -> Any:  # type: ignore[override]
        if mask is None and others.get("probability") is None:
            mask = self.legal
        elif getattr(mask, "dtype", None) == np.bool_:
            mask = mask.astype(np.int8)  # Gymnasium takes masks of no other type.
        return super().sample(mask, **others)

    def seed(self, seed: Any = None) -> Any:
        return super().seed(_read_seed(seed))

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        self.legal = None  # A copy belongs to no game, so it knows no legal actions.


class OneLearner(Environment, gymnasium.Env[Any, Any]):
    """An environment in which the learner has seat 0, and the first player is chosen at random.

    The first action of an episode, whichever it is, only rolls the dice. `reset` cannot do that,
    because the opponent may win before the learner has a move, and only `step` can end an episode.
    `Environment` holds the game: `_begin` starts one, and `_episode` is the one under way.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponent: StrategyLike | Sequence[StrategyLike],
        rules: Rules,
        max_turns: int,
        render_mode: str | None = None,
        on_illegal: str = "raise",
    ) -> None:
        opponents: Any = opponent if isinstance(opponent, list | tuple) else [opponent]
        super().__init__(rules, 1 + len(opponents), max_turns, render_mode, on_illegal)
        self._opponents = separate_copies([strategy(each) for each in opponents])
        for bot in self._opponents:
            bot.check(rules)
        self.observation_space = self._observation_box()
        self.action_space = self._actions = _Actions(len(self.moves))
        self._arguments: dict[str, Any] = {"opponent": opponent, "rules": rules.to_dict()}
        self._arguments |= {"max_turns": self._max_turns, "on_illegal": on_illegal}
        self.spec = EnvSpec(NAME, ENTRY_POINT)
        self._has_rolled = False

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """Store the recipe for this environment, which `gymnasium.make` sets.

        A spec may be saved as JSON, which cannot hold `Rules`, so `_arguments` has them as a dict.
        """
        self._spec = spec and dataclasses.replace(spec, kwargs=spec.kwargs | self._arguments)

    def _set_rng(self, rng: np.random.Generator) -> None:
        """Give a copy dice of its own. `Environment.copy` calls this."""
        self._np_random, self._np_random_seed = rng, -1  # To Gymnasium, -1 is an unknown seed.
        if self._current and self._current.running:  # There is no episode before the first reset.
            self._current.reseed(rng)

    # Gymnasium's users give a copy new dice by setting `np_random`, so that calls `_set_rng` too.
    np_random = property(gymnasium.Env.np_random.fget, _set_rng)  # type: ignore[attr-defined]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        position = read_position(options)
        super().reset(seed=_read_seed(seed))
        self._begin(self.np_random, position, first=int(self.np_random.integers(self._seat_count)))
        # A given position may already hold the learner's roll. The first action is then a move.
        self._has_rolled = bool(self.position.roll) and self.position.to_move == _LEARNER
        self._opponents = [self._unshared(bot) for bot in self._opponents]
        self._opponent_seats = [Seat(bot, self._episode.game) for bot in self._opponents]
        return self._observe()

    def _unshared(self, bot: Bot) -> Bot:
        """Return the opponent, or a copy if its object already plays in another environment."""
        if bot.memory is None:
            return bot
        owner = _environment_of.setdefault(id(bot.memory), self)
        return bot if owner is self else bot.twin()

    def step(self, action: int) -> tuple[Observations, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if self._has_rolled:
            episode.act(action)
        else:
            episode.encoding.move(action)  # This only checks that the action exists.
            episode.roll()
            self._has_rolled = True
        while episode.running and self.position.to_move != _LEARNER:
            seat = self._opponent_seats[self.position.to_move - 1]
            episode.play(seat.ask(episode.game, self.np_random))
        if not episode.running:  # The opponents are shown how the game ended.
            for seat in self._opponent_seats:
                seat.show(episode.game)
        observation, info = self._observe()
        return observation, episode.reward(_LEARNER), episode.terminated, episode.truncated, info

    def action_masks(self) -> Flags:
        """Return which actions are legal now.

        Before the first roll, all are. After the end, action 0 is still allowed, since Gymnasium's
        vector environments sample one more action before they reset.
        """
        mask = self._episode.mask(_LEARNER).astype(np.bool_)
        if not self._has_rolled:
            mask[:] = True
        if not self._episode.running:
            mask[0] = True
        return mask

    def _observe(self) -> tuple[Observations, dict[str, Any]]:
        """Return the observation and the info, and tell the action space what is legal."""
        mask = self.action_masks().astype(np.int8)
        self._actions.legal = mask.copy()
        self._print_if_human()
        return self._encoding.observe(self.position, _LEARNER), {"action_mask": mask}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Restore a copy, and tell its action space again what is legal."""
        vars(self).update(state)
        if self._current:
            self._actions.legal = self.action_masks().astype(np.int8)


def _read_seed(seed: Any) -> Any:
    """Convert a numpy integer, since Gymnasium takes only Python's own."""
    return int(seed) if isinstance(seed, np.integer) else seed
