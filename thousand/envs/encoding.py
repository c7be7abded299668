"""The game as numbers: version 0 of the observations and actions.

An observation is ten integers: my score, the opponent's and the turn's points, all in points; the
size of the roll; and how many dice of each face from 1 to 6 can be kept. Dice that do not score
make no difference to the game, and are left out.
"""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from solvers.model import Flags
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.scoring import FACES, Faces
from thousand.core.tables import tables_for
from thousand.errors import InvalidInputError, shown

VERSION = 0
COLUMNS = ("me", "opponent", "turn", "dice", "ones", "twos", "threes", "fours", "fives", "sixes")

Observations = NDArray[np.int32]


class Encoding:
    """`moves[action]` is an action's move. Action 0 banks the full keep, whatever that is."""

    def __init__(self, rules: Rules) -> None:
        self._offers = tables_for(rules).offers
        keeps = {offer.faces for offers in self._offers.values() for offer in offers}
        # Only `partial_bank`, or a tie for the full keep, gives a choice of banks.
        banks = {o.faces for offers in self._offers.values() for o in offers[1:] if o.may_finish}
        self.moves = (
            Move(bank=True),
            *(Move(keep=faces) for faces in sorted(keeps, key=lambda f: (len(f), f))),
            *(Move(keep=faces, bank=True) for faces in sorted(banks, key=lambda f: (len(f), f))),
        )
        self._action = {move: action for action, move in enumerate(self.moves)}
        # Without an exact finish, a winning score can be past the target.
        most = rules.target + max(o.points for offers in self._offers.values() for o in offers)
        highest = [most, most, rules.target, *[rules.dice] * (1 + len(FACES))]
        self.highest = np.minimum(highest, np.iinfo(np.int32).max).astype(np.int32)

    def actions(self, roll: Faces, moves: Sequence[Move]) -> list[int]:
        """The action for each of a roll's legal moves."""
        offers = self._offers[tuple(sorted(roll))] if moves else ()
        return [0 if m.bank and m.keep == offers[0].faces else self._action[m] for m in moves]

    def mask(self, roll: Faces, moves: Sequence[Move]) -> Flags:
        mask = np.zeros(len(self.moves), np.bool_)
        mask[self.actions(roll, moves)] = True
        return mask

    def observe(self, position: Position, seat: int) -> Observations:
        """The position as the player in this seat sees it."""
        offers = self._offers[tuple(sorted(position.roll))] if position.roll else ()
        counts = [max((o.faces.count(face) for o in offers), default=0) for face in FACES]
        scores = position.scores[seat], position.scores[1 - seat]
        numbers = np.minimum([*scores, position.turn, position.dice_left, *counts], self.highest)
        return numbers.astype(np.int32)

    def move(self, action: object) -> Move:
        number = np.asarray(action)
        if number.shape or number.dtype.kind not in "iu" or not 0 <= number < len(self.moves):
            raise InvalidInputError(
                f"an action is a whole number from 0 to {len(self.moves) - 1}, not {shown(action)}"
            )
        return self.moves[int(number)]


@functools.lru_cache(maxsize=8)
def encoding_for(rules: Rules) -> Encoding:
    return Encoding(rules)
