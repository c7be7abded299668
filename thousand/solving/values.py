"""From the worth of each end of a turn to the worth of each move."""

from collections.abc import Sequence

import numpy as np

from solvers.model import TIE, Floats
from solvers.policy import greedy
from solvers.turn.backward import fill_gains
from thousand.core.moves import Move, wins
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.tables import tables_for


class Outlook:
    """What the moves of any turn gain, for a player who values the ends of turns by `after`.

    `after[j, u]` is the worth of ending on the total u against j, both in steps; with one row, it
    holds against any score. `surplus` is the worth of each step by which a win passes the target.
    An `impatient` one is for choosing moves, and not for their chances: see `greedy.impatient`.
    """

    def __init__(
        self, rules: Rules, after: Floats, surplus: float = 0.0, *, impatient: bool = False
    ) -> None:
        self.rules, self.after, self.tables = rules, after, tables_for(rules)
        self.values = greedy.Values(self.tables.model, after, surplus, impatient)
        self._recent: dict[tuple[int, int], Floats] = {}

    def ends(self, me: int, opponent: int) -> Floats:
        """The row of `after` for these scores, in points."""
        step = self.tables.step
        rows = self.after[opponent // step if len(self.after) > 1 else 0, None]
        if self.values.impatient:
            rows = greedy.impatient(self.tables.model, me // step, rows)
        row: Floats = rows[0]
        return row

    def roll_gains(self, me: int, opponent: int) -> Floats:
        """`gain[total, dice]` over a lost turn. A game asks about one turn many times running."""
        key = me, opponent if len(self.after) > 1 else 0
        gain = self._recent.get(key)
        if gain is None:
            model, score, ends = self.tables.model, me // self.tables.step, self.ends(me, opponent)
            gain = np.zeros((model.target, model.dice + 1))
            fill_gains(model, score, score, ends, ends[score], self.values.surplus, gain)
            if len(self._recent) * model.target > 50_000:
                self._recent.clear()
            self._recent[key] = gain
        return gain

    def gains(self, position: Position, moves: Sequence[Move], rules: Rules) -> list[float]:
        """What each move gains over a lost turn. The moves are those of a game under `rules`."""
        step, ends = self.tables.step, self.ends(position.me, position.opponent)
        gain, lost = self.roll_gains(position.me, position.opponent), ends[position.me // step]
        found = []
        for move in moves:
            total = position.me + position.turn + move.points
            if not move.bank:
                found.append(float(gain[total // step, move.dice_left]))
            else:
                end = (
                    self.tables.steps if wins(tables_for(rules), position, move) else total // step
                )
                found.append(float(ends[end] - lost))
        return found


def best_of(values: Sequence[float]) -> int:
    """The place of the best move. Of equally good ones, the list's own order picks."""
    enough = max(values) - TIE
    return next(place for place, value in enumerate(values) if value >= enough)
