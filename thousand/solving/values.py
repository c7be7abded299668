"""The one seam above the solvers: the worth of each end of a turn, and so of each move."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from solvers.model import TIE, Floats, Ints, Model
from solvers.turn import backward
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.standings import Standing, bare, counter_ranges, has_folk_rules


class Turn(NamedTuple):
    """One turn's values, by its points in scoring steps."""

    worths: Floats  # of banking so many; the first is a lost turn, and the last the goal
    gain: Floats  # [points, dice]: of rolling so many dice, over a lost turn


class Values:
    """What any turn is worth to a player who values its ends by `after`.

    See `solvers.scoreboard` for that table, and `solvers.turn.backward` for the options.
    """

    _swept = False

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
        self._recent: dict[tuple[int, int], Turn] = {}

    def for_play(self) -> "Values":
        """The same chances to win, for choosing moves and not for reporting them."""
        return Values(self.rules, self.valuation.after, prefers_progress=True)

    def place(self, standing: Standing) -> int:
        """A standing's number. One from other rules loses the counters that these lack."""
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
        mine, theirs = sides(position)
        key = self.place(mine), self.place(theirs) if len(self.valuation.after) > 1 else 0
        found = self._recent.get(key)
        if found is None:
            need = self.valuation.board.need[key[0]]
            found = Turn(np.zeros(need + 1), np.zeros((need, self.rules.dice + 1)))
            self._sweep(*key, *found)
            if len(self._recent) * self.valuation.board.longest > 50_000:
                self._recent.clear()
            self._recent[key] = found
        return found

    def _sweep(self, *arguments: Any) -> None:
        """One sweep in plain Python takes less time than importing numba; two do not."""
        valuation = self.valuation
        if Values._swept or "numba" in sys.modules:
            from solvers.turn.compiled import value_turn

            value_turn(valuation, *arguments)
        else:
            lists = Model(*(np.asarray(field).tolist() for field in valuation.model))
            backward.value_turn(valuation._replace(model=lists), *arguments)
        Values._swept = True

    def gains(self, position: Position, moves: Sequence[Move]) -> list[float]:
        """What each move gains over a lost turn."""
        (worths, gain), found = self.turn(position), []
        for move in moves:
            steps = (position.turn + move.points) // self.compiled.step
            if not move.bank:
                found.append(float(gain[steps, move.dice_left]))
            elif self.valuation.by_points:
                found.append(float(steps))
            else:
                found.append(float(worths[min(steps, len(gain))] - worths[0]))
        return found

    def best_move(self, position: Position, moves: Sequence[Move]) -> Move:
        tie = backward.tie_for(self.turn(position).gain[0, self.rules.dice])
        return moves[best_of(self.gains(position, moves), tie)]


def best_of(values: Sequence[float], tie: float = TIE) -> int:
    """The place of the best move. Of equally good ones, the list's own order picks."""
    enough = max(values) - tie
    return next(place for place, value in enumerate(values) if value >= enough)
