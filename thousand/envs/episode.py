"""One game as both environments play it."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from thousand.core.game import Game
from thousand.core.moves import Move, refusal
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.envs.encoding import encoding_for
from thousand.errors import IllegalMoveError, unknown

RENDER_MODES = ["ansi"]


def read_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise unknown("render mode", str(mode), RENDER_MODES)
    return mode


def observation_box(rules: Rules) -> spaces.Box:
    return spaces.Box(0, encoding_for(rules).highest, dtype=np.int32)


class Episode:
    """A game that rolls by itself, and is cut off after `max_turns`."""

    def __init__(self, rules: Rules, rng: np.random.Generator, first: int, max_turns: int) -> None:
        self.game = Game(rules, seed=int(rng.integers(2**63)), first=first)
        self.encoding = encoding_for(rules)
        self._turns_left = max_turns

    @property
    def truncated(self) -> bool:
        return self._turns_left <= 0 and not self.game.over

    @property
    def running(self) -> bool:
        return not (self.game.over or self.truncated)

    def roll(self) -> None:
        """Roll until somebody has a move to make, or the episode ends."""
        while self.running and not self.game.position.roll:
            self._turns_left -= self.game.roll().outcome != "scored"

    def play(self, move: Move) -> None:
        if not self.running:
            raise refusal("over")
        self._turns_left -= self.game.play(move).outcome == "banked"
        self.roll()

    def act(self, action: object) -> None:
        """Make an action's move. An illegal one raises, and changes nothing."""
        move = self.encoding.move(action)
        if (
            self.running
            and not self.mask(self.game.position.to_move)[self.encoding.moves.index(move)]
        ):
            self.game.check(move)  # which says why, unless another action stands for this move
            raise IllegalMoveError(f"Action {action} is masked: another one makes that bank")
        self.play(move)

    def mask(self, seat: int) -> NDArray[np.int8]:
        moves = self.game.legal_moves() if self.game.position.to_move == seat else ()
        return self.encoding.mask(self.game.position.roll, moves).astype(np.int8)

    def reward(self, seat: int) -> float:
        return 0.0 if self.game.winner is None else 1.0 if self.game.winner == seat else -1.0

    def __str__(self) -> str:
        now = self.game.position
        state = f"player {now.to_move} holds {now.turn}, roll {write_dice(now.roll) or '-'}"
        return f"{now.scores[0]} : {now.scores[1]}, {state if self.running else 'over'}"
