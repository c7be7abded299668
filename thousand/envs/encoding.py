"""The game as numbers: version 0 of the observations and actions.

An observation is ten integers: my score, the opponent's and the turn's points, all in points; the
size of the roll; and how many dice of each face from 1 to 6 can be kept. Dice that do not score
make no difference to the game, and are left out. Folk rules add `opened`, `bolts`, `tries` and
`falls`: mine, and then the opponent's.

With more than two seats, that opponent is the leader. Every other player then follows in the order
of play, each with a score and, under folk rules, those four counters.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solvers.model import Flags
from thousand.core.compiled import Offer, compile_rules
from thousand.core.moves import Move
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.scoring import FACES, Faces
from thousand.core.standings import COUNTERS, Standing, counter_ranges, has_folk_rules
from thousand.errors import InvalidInputError, short_repr
from thousand.strategies.positions import Positions

VERSION = 0
SEEDS = 2**63  # The seed of each game is drawn from the numbers below this.
COLUMNS = ("me", "opponent", "turn", "dice", "ones", "twos", "threes", "fours", "fives", "sixes")
_CARRIED = ("opened", *COUNTERS)

Observations = NDArray[np.int32]


class Encoding:
    """The actions and observations of one set of rules, at a table of so many `seats`.

    `moves[action]` is an action's move. Action 0 banks the full keep, whatever that is.
    """

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules, self._seats, self._offers = rules, seats, compile_rules(rules).offers
        scoring = [offers for offers in self._offers.values() if offers]
        keeps = [offer for offers in scoring for offer in offers]
        # Only `partial_bank`, or a tie for the full keep, gives a choice of banks.
        banks = [offer for offers in scoring for offer in offers[1:] if offer.may_finish]
        self.moves = (
            Move(bank=True),
            *_moves(keeps, rules.dice, bank=False),
            *_moves(banks, rules.dice, bank=True),
        )
        self._action = {move: action for action, move in enumerate(self.moves)}

        # Without an exact finish, a winning score can be past the target.
        top_score = rules.target + max(offer.points for offer in keeps)
        highest = [top_score, top_score, rules.target, *[rules.dice] * (1 + len(FACES))]
        self.columns: tuple[str, ...] = COLUMNS
        self._has_counters, top_counters = has_folk_rules(rules), []
        if self._has_counters:
            self.columns += (*_CARRIED, *(f"opponent_{name}" for name in _CARRIED))
            # Gymnasium warns of a range that is one number, as an unused counter's would be.
            top_counters = [1, *(max(counter_ranges(rules)[name][-1], 1) for name in COUNTERS)]
        highest += 2 * top_counters
        if seats > 2:
            highest += (seats - 1) * [top_score, *top_counters]
        self.highest = np.minimum(highest, np.iinfo(np.int32).max).astype(np.int32)

    def __reduce__(self) -> Any:
        return encoding_for, (self._rules, self._seats)  # Copies of an environment share it.

    def actions(self, roll: Faces, moves: Sequence[Move]) -> list[int]:
        """Return the action for each of a roll's legal moves."""
        offers = self._offers[tuple(sorted(roll))] if moves else ()
        return [0 if m.bank and m.keep == offers[0].faces else self._action[m] for m in moves]

    def mask(self, roll: Faces, moves: Sequence[Move]) -> Flags:
        mask = np.zeros(len(self.moves), np.bool_)
        mask[self.actions(roll, moves)] = True
        return mask

    def observe(self, position: Position, seat: int) -> Observations:
        """Return the position as the player in this seat sees it."""
        offers = self._offers[tuple(sorted(position.roll))] if position.roll else ()
        counts = [max((o.faces.count(face) for o in offers), default=0) for face in FACES]
        mine, *others = position.standings[seat:] + position.standings[:seat]
        leader = max(others, key=lambda other: other.score)
        numbers = [mine.score, leader.score, position.turn, position.dice_left, *counts]
        numbers += self._counters(mine) + self._counters(leader)
        if self._seats > 2:
            for other in others:
                numbers += [other.score, *self._counters(other)]
        return np.minimum(numbers, self.highest).astype(np.int32)

    def _counters(self, standing: Any) -> list[Any]:
        return [getattr(standing, name) for name in _CARRIED] if self._has_counters else []

    def observe_all(self, positions: Positions) -> Observations:
        """Return a row for each two-player position, as the mover sees it."""
        rows = repeated(self.observe(positions[0], 0), len(positions))
        rows[:, 0], rows[:, 1] = positions.me, positions.opponent
        if self._has_counters:
            mine, theirs = positions.standings
            counters = self._counters(mine) + self._counters(theirs)
            for place, column in enumerate(counters, len(COLUMNS)):
                rows[:, place] = column
        return rows

    def position(self, observation: Observations, roll: Faces) -> Position:
        """Return the two-player position of which this is the mover's observation."""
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


def _moves(offers: list[Offer], dice: int, *, bank: bool) -> list[Move]:
    """Return a move for each distinct keep, those of fewer dice first.

    A keep's points are always the same. Its `dice_left` depends on the size of the roll, and is
    left at 0, unless it takes all the game's dice.
    """
    points = {offer.faces: offer.points for offer in offers}
    return [
        Move(keep=keep, bank=bank, points=points[keep], dice_left=dice if len(keep) == dice else 0)
        for keep in sorted(points, key=lambda keep: (len(keep), keep))
    ]


def repeated(row: NDArray[Any], count: int) -> NDArray[Any]:
    """Return a new array of `count` such rows. `np.tile` would be several times slower."""
    return np.frombuffer(bytearray(row.tobytes()) * count, row.dtype).reshape(count, -1)


@functools.lru_cache(maxsize=8)
def encoding_for(rules: Rules, seats: int = 2) -> Encoding:
    return Encoding(rules, seats)
