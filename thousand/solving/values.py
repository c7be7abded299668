"""Valuing the moves of any one turn, from the chances that a solver has found.

A turn *ends* by being lost or by banking some points, and the *worth* of an end is the mover's
chance to win after it. The *gain* of a move is its value minus the worth of a lost turn. A *sweep*
computes both for one turn. Arrays are indexed by points in scoring steps.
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
from thousand.core.positions import Position, own_standing
from thousand.core.rules import Rules
from thousand.core.standings import Standing, bare, counter_ranges, has_folk_rules

# The cached turns are dropped when they hold this many rows of gains, which is a few megabytes.
_MAX_CACHED_ROWS = 50_000


@functools.cache
def _as_kernel(function: Callable[..., float]) -> Callable[..., float]:
    """Compile a function with numba, which is imported only now because that is slow."""
    from solvers.native.jit import kernel

    return kernel(function)


class TurnValues(NamedTuple):
    """The result of a sweep."""

    worths: Floats  # by the steps banked; the first entry is a lost turn, and the last is the goal
    gain: Floats  # the gain of rolling on, by the steps in hand and the dice to roll

    @property
    def lost(self) -> float:
        """The worth of a lost turn."""
        return float(self.worths[0])

    def chance(self, gain: float) -> float:
        """Convert a gain into a chance to win, which rounding must not take outside 0 to 1."""
        return min(max(float(self.lost + gain), 0.0), 1.0)


class Values:
    """Sweeps turns on demand, and values their moves.

    `after[theirs, mine]` is the worth of an end that leaves the opponent and the mover on the
    standings with these indices. An extra last column is for a win. For a strategy that ignores
    its opponents, `after` has a single row.

    With `by_points`, a bank is worth its points instead. `prefers_progress` is for playing against
    an opponent who can never finish, where waiting for ever would seem as good as advancing. It
    favours the move that is most likely to raise the mover's score.
    """

    _has_swept = False  # All instances share this flag, which `_sweep` sets.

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
        self._cached_turns: dict[tuple[int, tuple[int, ...]], TurnValues] = {}

    def index_of(self, standing: Standing) -> int:
        """Return a standing's index in the arrays.

        A strategy may play under rules other than those that it was solved for, and so meet a
        standing that has no index. Its bolts, tries and falls are then lowered until it has one.
        """
        if (found := self.compiled.number.get(standing)) is not None:
            return found
        rules = self.rules
        nearest = bare(rules, standing.score)  # This has the score, and no bolts, tries or falls.
        if has_folk_rules(rules) and standing.opened:
            counters = {
                name: min(getattr(standing, name), max(allowed))
                for name, allowed in counter_ranges(rules).items()
            }
            nearest = Standing(standing.score, opened=True, **counters)
        return self.compiled.number[nearest]

    def places(self, standings: Sequence[Standing]) -> Ints:
        """Return the index of each standing."""
        return np.array([self.index_of(standing) for standing in standings])

    def turn(self, position: Position) -> TurnValues:
        """Return the values of a position's turn. They are cached, as a game asks many times."""
        mover = self.index_of(own_standing(position))
        ignores_opponents = len(self.valuation.after) == 1
        others = (0,) if ignores_opponents else tuple(map(self.index_of, position.others))
        found = self._cached_turns.get((mover, others))
        if found is None:
            found = self._sweep(mover, np.array(others))
            most_rows_per_turn = self.valuation.board.longest
            if len(self._cached_turns) * most_rows_per_turn > _MAX_CACHED_ROWS:
                self._cached_turns.clear()
            self._cached_turns[mover, others] = found
        return found

    def _sweep(self, mover: int, others: Ints) -> TurnValues:
        """Compute the values of a turn, given the indices of all the players' standings.

        The first sweep of a process runs in plain Python, which is quicker than importing numba.
        """
        valuation, need = self.valuation, self.valuation.board.need[mover]
        turn = TurnValues(worths=np.zeros(need + 1), gain=np.zeros((need, self.rules.dice + 1)))
        is_numba_worth_loading = Values._has_swept or "numba" in sys.modules
        if is_numba_worth_loading:
            value_turn = _as_kernel(estimate.value_turn)
        else:
            value_turn = estimate.value_turn  # Despite its module, it is exact for two players.
            # Plain Python indexes lists faster than arrays.
            lists = Model(*(np.asarray(field).tolist() for field in valuation.model))
            valuation = valuation._replace(model=lists)
        scratch = np.zeros(need + 1)
        value_turn(valuation, mover, others, turn.worths, scratch, turn.gain)
        Values._has_swept = True
        return turn

    def turn_for(self, limits: StepLimits, worths: Floats) -> TurnValues:
        """Return the values of a turn whose ends have these `worths` in place of the real ones."""
        gain = np.zeros((limits.need, self.rules.dice + 1))
        fill_gains, model = _as_kernel(backward.fill_gains), self.valuation.model
        fill_gains(model, limits, worths, by_points=False, lowest=0, end=limits.need, gain=gain)
        return TurnValues(worths, gain)

    def gains(self, position: Position, moves: Sequence[Move]) -> list[float]:
        """Return what each move gains over a lost turn."""
        by_points = self.valuation.by_points
        return gains_in(self.turn(position), position.turn, moves, self.rules.step, by_points)

    def best_move(self, position: Position, moves: Sequence[Move]) -> Move:
        """Return the move that gains most, or the first of those that tie for it."""
        # Gains count as tied if they differ by a rounding error, which grows with the turn's gain.
        gain_of_turn = self.turn(position).gain[0, self.rules.dice]
        return moves[best_of(self.gains(position, moves), tie=backward.tie_for(gain_of_turn))]


def gains_in(
    turn: TurnValues, held: int, moves: Sequence[Move], step: int, by_points: bool = False
) -> list[float]:
    """Return what each move gains over a lost turn, with `held` points set aside before it."""
    found, goal = [], len(turn.worths) - 1
    for move in moves:
        steps = (held + move.points) // step
        if not move.bank:
            found.append(float(turn.gain[steps, move.dice_left]))
        elif by_points:
            found.append(float(steps))
        else:  # A bank past the goal is worth the same as one that just reaches it.
            found.append(float(turn.worths[min(steps, goal)]) - turn.lost)
    return found


def best_of(values: Sequence[float], tie: float = TIE) -> int:
    """Return the index of the highest value, or of the first that is within `tie` of it."""
    enough = max(values) - tie
    return next(index for index, value in enumerate(values) if value >= enough)
