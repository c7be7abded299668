"""What the Gymnasium and the PettingZoo environment share.

An `Episode` is one game, from a reset to its end. `Environment` checks the options, and holds the
current episode.
"""

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from thousand.arena.lineups import turn_limit
from thousand.core.game import Game
from thousand.core.moves import Move, refusal
from thousand.core.positions import Position, read_seats
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.standings import has_folk_rules
from thousand.envs.encoding import SEED_LIMIT, Encoding, encoding_for
from thousand.errors import IllegalMoveError, InvalidInputError, short_repr, unknown, warn

RENDER_MODES = ["ansi", "human"]
ON_ILLEGAL = ["raise", "lose"]

_MASK_ADVICE = (
    "Choose among the actions that the action mask allows, with a learner that takes masks, "
    'or make the environment with on_illegal="lose"'
)


def read_position(options: Mapping[str, Any] | None) -> Position | None:
    """Return the position that the options of `reset` ask for."""
    if not isinstance(options, Mapping):
        return None
    # An unknown option is no error, because wrappers pass their own options on.
    for key in options.keys() - {"position"}:
        warn(f"reset() ignores the option {short_repr(key)}; it takes only 'position'")
    position = options.get("position")
    if position is not None and not isinstance(position, Position):
        raise InvalidInputError(
            f"the option position takes a Position, as in Position(scores=(340, 500)), "
            f"not {short_repr(position)}"
        )
    return position


class Episode:
    """A game that rolls its own dice, and is cut off after `max_turns`."""

    def __init__(self, game: Game, encoding: Encoding, max_turns: int, on_illegal: str) -> None:
        self.game, self.encoding = game, encoding
        self._turns_left, self._on_illegal = max_turns, on_illegal
        self._forfeited_by: int | None = None  # This seat lost by an illegal action.

    def reseed(self, rng: np.random.Generator) -> None:
        """Give the game's future rolls a new seed, drawn from `rng`."""
        self.game = self.game.copy(seed=int(rng.integers(SEED_LIMIT)))

    @property
    def terminated(self) -> bool:
        return self.game.over or self._forfeited_by is not None

    @property
    def truncated(self) -> bool:
        return self._turns_left <= 0 and not self.terminated

    @property
    def running(self) -> bool:
        return self._turns_left > 0 and not self.terminated

    def roll(self) -> None:
        """Roll until somebody has a move to make, or the episode ends."""
        while self.running and not self.game.position.roll:
            if self.game.roll().outcome != "scored":
                self._turns_left -= 1

    def play(self, move: Move) -> None:
        if self.game.play(move).outcome == "banked":
            self._turns_left -= 1
        self.roll()

    def act(self, action: Any) -> None:
        """Play an action. An illegal one forfeits the game or raises, as `on_illegal` says."""
        move, seat = self.encoding.move(action), self.game.position.to_move
        if not self.running:
            raise refusal("over")
        if self.mask(seat)[int(action)]:
            self.play(move)
        elif self._on_illegal == "lose":
            self._forfeited_by = seat
        else:
            raise self._refusal(int(action), move)

    def _refusal(self, action: int, move: Move) -> IllegalMoveError:
        """Return the error that explains why an action is masked."""
        try:
            self.game.check(move)
        except IllegalMoveError as error:
            text = f"{str(error).rstrip('.')}. Action {action} is masked. {_MASK_ADVICE}"
            return IllegalMoveError(text, error.reason, **error.facts)
        # A legal move is masked only if it banks the full keep, which is left to action 0.
        why = "another one makes that bank"
        return IllegalMoveError(f"Action {action} is masked: {why}. {_MASK_ADVICE}")

    def mask(self, seat: int) -> NDArray[np.int8]:
        """Return 1 for each action that this seat may take now, and 0 for the others."""
        may_move = self.game.position.to_move == seat and self._forfeited_by is None
        moves = self.game.legal_moves() if may_move else ()
        return self.encoding.mask(self.game.position.roll, moves).astype(np.int8)

    def reward(self, seat: int) -> float:
        """Return 1 for a win, -1 for a loss, and 0 while there is no winner.

        A player who forfeits gets -1, and the other players share the reward of 1.
        """
        if self._forfeited_by is not None:
            return -1.0 if self._forfeited_by == seat else 1 / (len(self.game.position.scores) - 1)
        if self.game.winner is None:
            return 0.0
        return 1.0 if self.game.winner == seat else -1.0

    def __str__(self) -> str:
        position = self.game.position
        scores = position.standings if has_folk_rules(self.game.rules) else position.scores
        roll = write_dice(position.roll) or "-"
        state = f"player {position.to_move} holds {position.turn}, roll {roll}"
        return f"{' : '.join(map(str, scores))}, {state if self.running else 'over'}"


class Environment:
    """The base of both environments, which begins, shows and copies episodes."""

    def __init__(
        self, rules: Rules, seats: int, max_turns: int, render_mode: str | None, on_illegal: str
    ) -> None:
        super().__init__()
        if on_illegal not in ON_ILLEGAL:
            raise unknown("value of on_illegal", str(on_illegal), ON_ILLEGAL)
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render mode", str(render_mode), RENDER_MODES)
        self.rules, self.render_mode, self._on_illegal = rules, render_mode, on_illegal
        self._seat_count, self._max_turns = read_seats(seats), turn_limit(max_turns)
        self._encoding = encoding_for(rules, self._seat_count)
        self.moves = self._encoding.moves
        self._current: Episode | None = None

    def _observation_box(self) -> spaces.Box:
        return spaces.Box(0, self._encoding.highest, dtype=np.int32)

    def _begin(self, rng: np.random.Generator, position: Position | None, first: int = 0) -> None:
        """Begin an episode at a position, or else with all scores 0 and `first` to move."""
        start = position or Position(scores=(0,) * self._seat_count, to_move=first)
        if len(start.scores) != self._seat_count:
            raise InvalidInputError(
                f"this environment has {self._seat_count} seats, "
                f"and the position has {len(start.scores)} scores"
            )
        game = Game(self.rules, seed=int(rng.integers(SEED_LIMIT)), position=start)
        self._current = Episode(game, self._encoding, self._max_turns, self._on_illegal)

    @property
    def _episode(self) -> Episode:
        if self._current is None:
            raise InvalidInputError("call reset() first")
        return self._current

    @property
    def position(self) -> Position:
        """The position of the game, with all the dice of the roll."""
        return self._episode.game.position

    def _set_rng(self, rng: np.random.Generator) -> None:
        """Draw the dice from this generator from now on, even in a game that is under way."""
        raise NotImplementedError

    def copy(self, *, seed: int | None = None) -> Self:
        """Return a copy for looking ahead, whose future rolls are decided by `seed`."""
        duplicate = copy.deepcopy(self)
        duplicate._set_rng(np.random.default_rng(seed))
        return duplicate

    def render(self) -> Any:
        self._print_if_human()
        return str(self._episode) if self.render_mode == "ansi" else None

    def _print_if_human(self) -> None:
        if self.render_mode == "human":
            print(self._episode)
