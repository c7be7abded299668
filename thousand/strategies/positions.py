"""Many positions at once, for strategies that work on arrays."""

import dataclasses
import functools
import itertools
from typing import Any, NamedTuple

import numpy as np

from solvers.model import Flags, Ints
from thousand.core.compiled import compile_rules
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.scoring import Faces
from thousand.core.standings import Standing


class StandingArrays(NamedTuple):
    """The fields of `Standing`, each as an array."""

    score: Ints
    opened: Flags
    bolts: Ints
    tries: Ints
    falls: Ints

    @classmethod
    def of(cls, standings: list[Standing]) -> "StandingArrays":
        return cls(*map(np.array, zip(*standings, strict=True)))

    def at(self, places: Ints) -> "StandingArrays":
        """Return the standings at these indices."""

        def gather(column: Any) -> Any:
            # Most counters are 0 throughout, and zeros are quicker to make than to gather. The
            # check pays only if there are more places than the column has entries.
            is_unused = len(places) > len(column) and not column.any()
            return np.zeros(len(places), column.dtype) if is_unused else column.take(places)

        return StandingArrays(*map(gather, self))

    def listed(self) -> list[Standing]:
        """Return the standings as a list of `Standing` objects."""
        fields = zip(*(column.tolist() for column in self), strict=True)
        # This is `Standing(*row)` for each row, without the cost of a call in Python.
        return list(map(tuple.__new__, itertools.repeat(Standing), fields))

    def labels(self, fields: list[str]) -> Ints:
        """Return a number for each standing, which is shared by all that agree in these fields."""
        labels = np.zeros(len(self.score), np.int64)
        # The score comes last, so that standings with near scores get neighbouring numbers.
        for field in sorted(fields, key=lambda field: field == "score"):
            column = getattr(self, field)
            labels = labels * (column.max() + 1) + column
        return labels


@functools.lru_cache(maxsize=8)
def standing_arrays(rules: Rules) -> StandingArrays:
    """Return every standing of these rules, by its number."""
    return StandingArrays.of(compile_rules(rules).standings)


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True)
class Positions:
    """Many positions that have the same moves. `me` and `opponent` are arrays of scores.

    `standings` has the mover's and then the opponent's, with an array for each field.
    """

    me: Ints
    opponent: Ints
    turn: int
    dice_left: int
    roll: Faces
    standings: tuple[StandingArrays, ...] = ()

    def __len__(self) -> int:
        return len(self.me)

    def __getitem__(self, place: int) -> Position:
        scores: list[Any] = [
            Standing._make(column.item(place) for column in side) for side in self.standings
        ]
        scores = scores or [int(self.me[place]), int(self.opponent[place])]
        return Position(scores=scores, turn=self.turn, dice_left=self.dice_left, roll=self.roll)


def positions_of(mine: StandingArrays, theirs: StandingArrays, turn: int, roll: Faces) -> Positions:
    return Positions(
        me=mine.score,
        opponent=theirs.score,
        turn=turn,
        dice_left=len(roll),
        roll=roll,
        standings=(mine, theirs),
    )


def copies_of(position: Position, count: int = 1) -> Positions:
    """Return `count` copies of a position, seen from the mover's side, with the roll sorted."""
    mine, theirs = (StandingArrays.of([standing] * count) for standing in sides(position))
    return positions_of(mine, theirs, position.turn, tuple(sorted(position.roll)))
