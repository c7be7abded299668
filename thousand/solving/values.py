"""The one seam above the solvers: the worth of each end of a turn, and so of each move."""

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

_REMEMBERED_ROWS = 50_000  # The turns that are kept for reuse take a few megabytes.


@functools.cache
def _compiled(function: Callable[..., float]) -> Callable[..., float]:
    from solvers.native.jit import kernel

    return kernel(function)


class Turn(NamedTuple):
    """One turn's values, by its points in scoring steps."""

    worths: Floats  # of banking so many; the first is a lost turn, and the last the goal
    gain: Floats  # [points, dice]: of rolling so many dice, over a lost turn


class Values:
    """The values of any turn, for a player who gives each of its ends the worth in `after`.

    `solvers.scoreboard` describes that array, and `solvers.turn.backward` the options.
    """

    _swept = False  # whether this process has valued a turn yet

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
        self._recent: dict[tuple[int, tuple[int, ...]], Turn] = {}

    def for_play(self) -> "Values":
        """The same chances to win, for choosing moves and not for reporting them."""
        return Values(self.rules, self.valuation.after, prefers_progress=True)

    def place(self, standing: Standing) -> int:
        """A standing's number. If it comes from other rules, its counters are cut to fit these."""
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
        """The values of a position's turn. A game asks about one turn many times running."""
        mover = self.place(position.standings[position.to_move])
        plays_alone = len(self.valuation.after) == 1
        others = (0,) if plays_alone else tuple(map(self.place, position.others))
        found = self._recent.get((mover, others))
        if found is None:
            found = self._sweep(mover, np.array(others))
            if len(self._recent) * self.valuation.board.longest > _REMEMBERED_ROWS:
                self._recent.clear()
            self._recent[mover, others] = found
        return found

    def _sweep(self, mover: int, others: Ints) -> Turn:
        """The first sweep of a process runs in plain Python, which beats importing numba."""
        valuation, need = self.valuation, self.valuation.board.need[mover]
        turn = Turn(np.zeros(need + 1), np.zeros((need, self.rules.dice + 1)))
        if Values._swept or "numba" in sys.modules:
            value_turn = _compiled(estimate.value_turn)
        else:
            value_turn = estimate.value_turn
            lists = Model(*(np.asarray(field).tolist() for field in valuation.model))
            valuation = valuation._replace(model=lists)
        value_turn(valuation, mover, others, turn.worths, np.zeros(need + 1), turn.gain)
        Values._swept = True
        return turn

    def turn_for(self, limits: StepLimits, worths: Floats) -> Turn:
        """The values of a turn whose ends have other worths than the real ones."""
        gain = np.zeros((limits.need, self.rules.dice + 1))
        fill_gains = _compiled(backward.fill_gains)
        fill_gains(self.valuation.model, limits, worths, False, 0, limits.need, gain)
        return Turn(worths, gain)

    def gains(self, position: Position, moves: Sequence[Move]) -> list[float]:
        """What each move gains over a lost turn."""
        turn, by_points = self.turn(position), self.valuation.by_points
        return gains_in(turn, position.turn, moves, self.rules.step, by_points)

    def best_move(self, position: Position, moves: Sequence[Move]) -> Move:
        tie = backward.tie_for(self.turn(position).gain[0, self.rules.dice])
        return moves[best_of(self.gains(position, moves), tie)]


def gains_in(
    turn: Turn, held: int, moves: Sequence[Move], step: int, by_points: bool = False
) -> list[float]:
    """What each move gains over a lost turn, with `held` points set aside before it."""
    found = []
    for move in moves:
        steps = (held + move.points) // step
        if not move.bank:
            found.append(float(turn.gain[steps, move.dice_left]))
        elif by_points:
            found.append(float(steps))
        else:
            found.append(float(turn.worths[min(steps, len(turn.gain))] - turn.worths[0]))
    return found


def best_of(values: Sequence[float], tie: float = TIE) -> int:
    """The place of the best move. Of equally good ones, the list's own order picks."""
    enough = max(values) - tie
    return next(place for place, value in enumerate(values) if value >= enough)
