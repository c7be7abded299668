"""Many positions at once, for strategies that work on arrays."""

import dataclasses
import itertools
from typing import Any, NamedTuple

import numpy as np

from solvers.model import Flags, Ints
from thousand.core.positions import Position, sides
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

    def at(self, places: Any) -> "StandingArrays":
        def taken(column: Any) -> Any:
            is_unused = len(places) > len(column) and not column.any()  # as most counters are
            return np.zeros(len(places), column.dtype) if is_unused else column.take(places)

        return StandingArrays(*map(taken, self))

    def listed(self) -> list[Standing]:
        fields = zip(*(column.tolist() for column in self), strict=True)
        return list(map(tuple.__new__, itertools.repeat(Standing), fields))  # they need no check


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
        scores: list[Any] = [side.at([place]).listed()[0] for side in self.standings]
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


def only(position: Position) -> Positions:
    """One position, from the mover's side and with the roll sorted."""
    mine, theirs = (StandingArrays.of([standing]) for standing in sides(position))
    return positions_of(mine, theirs, position.turn, tuple(sorted(position.roll)))
