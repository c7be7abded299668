"""Datasets for supervised learning: positions, with the exact value of every move."""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from solvers.model import TIE, Flags, Floats, Ints
from thousand.core.dice import seed_or_new
from thousand.core.game import Game
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.envs.encoding import SEED_LIMIT, Observations, encoding_for
from thousand.envs.learnt import Learnt
from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import Advice, Solution, advice_at
from thousand.strategies.base import Bot, strategy_rng
from thousand.strategies.seat import Seat
from thousand.system import memory
from thousand.system.progress import progress

if TYPE_CHECKING:
    import pandas as pd

MAX_POSITIONS = 10**8

# This share of moves is random, so that the data covers the positions that errors lead to.
_RANDOM_SHARE = 0.2


@dataclasses.dataclass(frozen=True, kw_only=True)
class Grade:
    """A strategy's grade on some `decisions`.

    `loss` is the mean chance to win that a decision gives up, and `best` the share of best moves.
    """

    loss: float
    best: float
    decisions: int


@dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Dataset:
    """Positions as rows of `observations` and `masks`, in the form that the environments use.

    `values` has the chance to win after each action, or NaN if the action is illegal. `moves` has
    the move of each action.
    """

    rules: Rules
    seed: int
    moves: tuple[Move, ...]
    observations: Observations
    masks: Flags
    values: Floats
    _rolls: Observations  # These are the whole rolls, since an observation has only scoring dice.

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self):,} positions under {self.rules!r}, with seed {self.seed}>"

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each legal move, with its position's observation and its `win`."""
        import pandas as pd

        rows, actions = np.nonzero(self.masks)
        frame = pd.DataFrame(
            self.observations[rows], columns=list(encoding_for(self.rules).columns)
        )
        frame.insert(0, "position", rows)
        names = np.array([str(move) for move in self.moves])
        return frame.assign(action=actions, move=names[actions], win=self.values[rows, actions])

    def grade(self, player: StrategyLike) -> Grade:
        """Grade a strategy on those of these positions that leave a choice."""
        player, rows = strategy(player), np.flatnonzero(self.masks.sum(axis=1) > 1)
        if not len(rows):
            raise InvalidInputError("no position in this dataset leaves a choice")
        if isinstance(player, Learnt):  # A policy is far quicker when it is asked in batches.
            actions = player.act(
                self.rules,
                self.observations[rows],
                self.masks[rows],
                lambda n: self._position(rows[n]),
            )
        else:
            actions = self._ask_one_by_one(player, rows)
        losses = np.nanmax(self.values[rows], axis=1) - self.values[rows, actions]
        return Grade(
            loss=float(losses.mean()), best=float((losses <= TIE).mean()), decisions=len(rows)
        )

    def _ask_one_by_one(self, player: Bot, rows: Ints) -> Ints:
        """Return the player's action in each of these rows."""
        encoding, rng, actions = encoding_for(self.rules), strategy_rng(self.seed), []
        with progress("Grading") as report:
            for row in rows.tolist():
                game = Game(self.rules, seed=self.seed, position=self._position(row))
                move = Seat(player, game).ask(game, rng)
                actions += encoding.actions(game.position.roll, [move])
                report(len(actions) / len(rows))
        return np.array(actions)

    def _position(self, row: int) -> Position:
        roll = tuple(self._rolls[row].tolist())
        return encoding_for(self.rules).position(self.observations[row], roll)


def dataset(solution: Solution, n: int, *, seed: int | None = None) -> Dataset:
    """Collect `n` positions, in order, from games of best play with one move in five random."""
    if not isinstance(solution, Solution):
        raise InvalidInputError(f"{short_repr(solution)} is no solution; get one from solve()")
    n, seed = whole_number(n, "the number of positions", 1, MAX_POSITIONS), seed_or_new(seed)
    rules, encoding = solution.rules, encoding_for(solution.rules)
    # An action takes a float64 and a flag, and each column and each die an int32.
    row_bytes = (8 + 1) * len(encoding.moves) + 4 * (len(encoding.columns) + rules.dice)
    memory.require(n * row_bytes, f"a dataset of {n:,} positions")
    observations = np.zeros((n, len(encoding.columns)), np.int32)
    rolls = np.zeros((n, rules.dice), np.int32)
    values = np.full((n, len(encoding.moves)), np.nan)
    with progress("Drawing positions") as report:
        for row, (position, advice) in zip(range(n), _positions(solution, seed), strict=False):
            observations[row] = encoding.observe(position, position.to_move)
            rolls[row, : len(position.roll)] = position.roll
            values[row, encoding.actions(position.roll, advice)] = [move.win for move in advice]
            report(row / n)
    return Dataset(
        rules=rules,
        seed=seed,
        moves=encoding.moves,
        observations=observations,
        # Only the legal actions have been given a value in place of NaN.
        masks=np.isfinite(values),
        values=values,
        _rolls=rolls,
    )


def _positions(solution: Solution, seed: int) -> Iterator[tuple[Position, list[Advice]]]:
    """Play games without end, and yield each position with its legal moves, best first."""
    rng = strategy_rng(seed)
    while True:
        game = Game(solution.rules, seed=int(rng.integers(SEED_LIMIT)))
        while not game.over:
            if game.roll().outcome == "scored":
                advice = advice_at(solution, game.position)
                yield game.position, advice
                rank = rng.integers(len(advice)) if rng.random() < _RANDOM_SHARE else 0
                game.play(advice[rank])
