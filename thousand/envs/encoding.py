"""The game as numbers: version 0 of the observations and actions.

An observation is ten integers: my score, the opponent's and the turn's points, all in points; the
size of the roll; and how many dice of each face from 1 to 6 can be kept. Dice that do not score
make no difference to the game, and are left out. Folk rules add `opened`, `bolts`, `tries` and
`falls`: mine, and then the opponent's.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.model import Flags
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.scoring import FACES, Faces
from thousand.core.standings import COUNTERS, Standing, counter_ranges, has_folk_rules
from thousand.errors import InvalidInputError, short_repr
from thousand.strategies.positions import Positions

VERSION = 0
COLUMNS = ("me", "opponent", "turn", "dice", "ones", "twos", "threes", "fours", "fives", "sixes")
_CARRIED = ("opened", *COUNTERS)

Observations = NDArray[np.int32]


class Encoding:
    """`moves[action]` is an action's move. Action 0 banks the full keep, whatever that is."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._offers = rules, compile_rules(rules).offers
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
        self.columns: tuple[str, ...] = COLUMNS
        if has_folk_rules(rules):
            self.columns += (*_CARRIED, *(f"opponent_{name}" for name in _CARRIED))
            # Gymnasium warns of a range that is one number, as an unused counter's would be.
            highest += 2 * [1, *(max(counter_ranges(rules)[name][-1], 1) for name in COUNTERS)]
        self.highest = np.minimum(highest, np.iinfo(np.int32).max).astype(np.int32)

    def __reduce__(self) -> Any:
        return encoding_for, (self._rules,)  # copies of an environment share it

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
        mine, theirs = position.standings[seat:] + position.standings[:seat]
        numbers = [mine.score, theirs.score, position.turn, position.dice_left, *counts]
        if self.columns != COLUMNS:
            numbers += [*mine[1:], *theirs[1:]]
        return np.minimum(numbers, self.highest).astype(np.int32)

    def observe_all(self, positions: Positions) -> Observations:
        """A row for each position, as the mover sees it."""
        rows = repeated(self.observe(positions[0], 0), len(positions))
        rows[:, 0], rows[:, 1] = positions.me, positions.opponent
        if self.columns != COLUMNS:
            mine, theirs = positions.standings
            for place, column in enumerate((*mine[1:], *theirs[1:]), len(COLUMNS)):
                rows[:, place] = column
        return rows

    def position(self, observation: Observations, roll: Faces) -> Position:
        """The position of which this is the mover's observation."""
        me, opponent, turn, dice, *_ = numbers = observation.tolist()
        if carried := numbers[len(COLUMNS) :]:
            mine, theirs = carried[: len(_CARRIED)], carried[len(_CARRIED) :]
            me = Standing(me, bool(mine[0]), *mine[1:])
            opponent = Standing(opponent, bool(theirs[0]), *theirs[1:])
        return Position(scores=(me, opponent), turn=turn, dice_left=dice, roll=roll[:dice])

    def move(self, action: object) -> Move:
        number = np.asarray(action)
        if number.shape or number.dtype.kind not in "iu" or not 0 <= number < len(self.moves):
            raise InvalidInputError(
                f"an action is a whole number from 0 to {len(self.moves) - 1}, "
                f"not {short_repr(action)}"
            )
        return self.moves[int(number)]


def repeated(row: NDArray[Any], count: int) -> NDArray[Any]:
    """A new array of so many such rows. numpy would copy them one by one, several times slower."""
    return np.frombuffer(bytearray(row.tobytes()) * count, row.dtype).reshape(count, -1)


@functools.lru_cache(maxsize=8)
def encoding_for(rules: Rules) -> Encoding:
    return Encoding(rules)
