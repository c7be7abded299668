"""The values of a turn's ends and of its moves, for code outside the solvers.

A turn ends by being lost or by banking some points, and the *worth* of an end is the mover's chance
to win after it. The *gain* of a move is its value minus the worth of a lost turn. A *sweep*
computes both for one turn.
"""

import functools
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from solvers import estimate
from solvers.model import TIE, Floats, Ints, Model, StepLimits
from solvers.turn import backward
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.standings import Standing, bare, counter_ranges, has_folk_rules

_MAX_CACHED_ROWS = 50_000  # The turns that are kept for reuse take a few megabytes.


@functools.cache
def _compiled(function: Callable[..., float]) -> Callable[..., float]:
    """Compile a function with numba, which is imported only now because that is slow."""
    from solvers.native.jit import kernel

    return kernel(function)


class Turn(NamedTuple):
    """One turn's values, by its points in scoring steps."""

    worths: Floats  # [steps banked]; the first entry is a lost turn, and the last is the goal
    gain: Floats  # [steps in hand, dice to roll]: the gain of rolling on

    @property
    def lost(self) -> float:
        """The worth of a lost turn."""
        return float(self.worths[0])


class Values:
    """The values of any turn, for a player who gives each of its ends the worth in `after`.

    `solvers.scoreboard` describes that array, and `solvers.turn.backward` the options.
    """

    _has_swept = False  # whether this process has valued a turn yet

    def __init__(
        self,
        rules: Rules,
        after: Floats,
        *,
        by_points: bool = False,
        prefers_progress: bool = False,
    ) -> None:
        self.rules, self.compiled = rules, compile_rules(rules)
        model, board = self.compiled.model, self.compiled.board
        self.valuation = backward.Valuation(model, board, after, by_points, prefers_progress)
        self._cached_turns: dict[tuple[int, tuple[int, ...]], Turn] = {}

    def for_play(self) -> "Values":
        """Return values with `prefers_progress` on, for choosing moves and not for reports."""
        return Values(self.rules, self.valuation.after, prefers_progress=True)

    def place(self, standing: Standing) -> int:
        """Return a standing's index. Counters from other rules are capped to fit these rules."""
        if (found := self.compiled.number.get(standing)) is not None:
            return found
        rules, nearest = self.rules, bare(self.rules, standing.score)
        if has_folk_rules(rules) and standing.opened:
            most = {name: values[-1] for name, values in counter_ranges(rules).items()}
            counters = (min(getattr(standing, name), most[name]) for name in most)
            nearest = Standing(standing.score, True, *counters)
        return self.compiled.number[nearest]

    def places(self, standings: Sequence[Standing]) -> Ints:
        return np.array([self.place(standing) for standing in standings])

    def turn(self, position: Position) -> Turn:
        """Return the values of a position's turn. They are cached, as a game asks many times."""
        mover = self.place(position.standings[position.to_move])
        # `after` has a row for each standing of the opponent, or one row if they are ignored.
        plays_alone = len(self.valuation.after) == 1
        others = (0,) if plays_alone else tuple(map(self.place, position.others))
        found = self._cached_turns.get((mover, others))
        if found is None:
            found = self._sweep(mover, np.array(others))
            if len(self._cached_turns) * self.valuation.board.longest > _MAX_CACHED_ROWS:
                self._cached_turns.clear()
            self._cached_turns[mover, others] = found
        return found

    def _sweep(self, mover: int, others: Ints) -> Turn:
        """Compute a turn's values.

        The first sweep of a process runs in plain Python, which is quicker than importing numba.
        """
        valuation, need = self.valuation, self.valuation.board.need[mover]
        turn = Turn(np.zeros(need + 1), np.zeros((need, self.rules.dice + 1)))
        if Values._has_swept or "numba" in sys.modules:
            value_turn = _compiled(estimate.value_turn)
        else:
            value_turn = estimate.value_turn
            # Plain Python indexes lists faster than arrays.
            lists = Model(*(np.asarray(field).tolist() for field in valuation.model))
            valuation = valuation._replace(model=lists)
        scratch = np.zeros(need + 1)
        value_turn(valuation, mover, others, turn.worths, scratch, turn.gain)
        Values._has_swept = True
        return turn

    def turn_for(self, limits: StepLimits, worths: Floats) -> Turn:
        """Return the values of a turn whose ends have these `worths` in place of the real ones."""
        gain = np.zeros((limits.need, self.rules.dice + 1))
        fill_gains = _compiled(backward.fill_gains)
        by_points, lowest_row = False, 0
        fill_gains(self.valuation.model, limits, worths, by_points, lowest_row, limits.need, gain)
        return Turn(worths, gain)

    def gains(self, position: Position, moves: Sequence[Move]) -> list[float]:
        """Return what each move gains over a lost turn."""
        turn, by_points = self.turn(position), self.valuation.by_points
        return gains_in(turn, position.turn, moves, self.rules.step, by_points)

    def best_move(self, position: Position, moves: Sequence[Move]) -> Move:
        tie = backward.tie_for(self.turn(position).gain[0, self.rules.dice])
        return moves[best_of(self.gains(position, moves), tie)]


def gains_in(
    turn: Turn, held: int, moves: Sequence[Move], step: int, by_points: bool = False
) -> list[float]:
    """Return what each move gains over a lost turn, with `held` points set aside before it."""
    found = []
    for move in moves:
        steps = (held + move.points) // step
        if not move.bank:
            found.append(float(turn.gain[steps, move.dice_left]))
        elif by_points:
            found.append(float(steps))
        else:
            # `len(turn.gain)` is the turn's need, and a bank past the goal is worth the same as the
            # goal.
            found.append(float(turn.worths[min(steps, len(turn.gain))] - turn.worths[0]))
    return found


def best_of(values: Sequence[float], tie: float = TIE) -> int:
    """Return the index of the highest value, or of the first that is within `tie` of it."""
    enough = max(values) - tie
    return next(index for index, value in enumerate(values) if value >= enough)
