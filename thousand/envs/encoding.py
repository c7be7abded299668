"""The game as numbers: version 0 of the observations and actions.

An observation is ten integers: my score, the opponent's and the turn's points, all in points; the
size of the roll; and how many dice of each face from 1 to 6 can be kept. Dice that do not score
make no difference to the game, and are left out. Folk rules add `opened`, `bolts`, `tries` and
`falls`: mine, and then the opponent's.

With more than two seats, that opponent is the leader. All my opponents, the leader included, then
follow in the order of play, each with a score and, under folk rules, those four counters.

An action is an index into `Encoding.moves`. Action 0 banks the full keep, whatever the roll. Then
come the keeps that roll on, and last any other banks that the rules allow. An *offer* is a keep
that a roll allows, and a roll's first offer is its full keep.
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
SEED_LIMIT = 2**63  # The seed of each game is drawn from the numbers below this.
COLUMNS = ("me", "opponent", "turn", "dice", "ones", "twos", "threes", "fours", "fives", "sixes")
_BANK_FULL_KEEP = 0  # This is the first action.

Observations = NDArray[np.int32]


class Encoding:
    """The actions and observations for one set of rules and one number of `seats`.

    `moves[action]` is an action's move. `columns` names the numbers of an observation of two seats,
    and `highest` has the upper bound of every number of an observation.
    """

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules, self._seats, self._offers = rules, seats, compile_rules(rules).offers
        keeps = [offer for offers in self._offers.values() for offer in offers]
        # A later offer `may_finish` a turn if it ties with the full keep, or by `partial_bank`.
        later_offers = [offer for offers in self._offers.values() for offer in offers[1:]]
        other_banks = [offer for offer in later_offers if offer.may_finish]
        self.moves = (
            Move(bank=True),
            *_moves(keeps, rules.dice, bank=False),
            *_moves(other_banks, rules.dice, bank=True),
        )
        # Moves compare by `keep` and `bank` alone, so a legal move is found whatever its roll.
        self._action_of = {move: action for action, move in enumerate(self.moves)}

        # Each player has these columns besides a score. There are none without folk rules.
        self._counter_names = ("opened", *COUNTERS) if has_folk_rules(rules) else ()
        opponent_names = (f"opponent_{name}" for name in self._counter_names)
        self.columns = (*COLUMNS, *self._counter_names, *opponent_names)

        # Without an exact finish, a winning score can be past the target.
        top_score = rules.target + max(offer.points for offer in keeps)
        # Even a counter that is always 0 gets the bound 1, as Gymnasium warns of equal bounds.
        ranges = {"opened": range(2), **counter_ranges(rules)}
        top_counters = [max(*ranges[name], 1) for name in self._counter_names]
        tops = {"me": top_score, "opponent": top_score, "turn": rules.target}
        highest = [tops.get(name, rules.dice) for name in COLUMNS]  # The other columns count dice.
        highest += top_counters + top_counters
        if seats > 2:
            highest += [top_score, *top_counters] * (seats - 1)
        self.highest = np.minimum(highest, np.iinfo(np.int32).max).astype(np.int32)

    def __reduce__(self) -> Any:
        """Make copies of an environment share the one cached encoding."""
        return encoding_for, (self._rules, self._seats)

    def actions(self, roll: Faces, moves: Sequence[Move]) -> list[int]:
        """Return the action for each of a roll's legal moves."""
        offers = self._offers[tuple(sorted(roll))] if moves else ()
        return [
            _BANK_FULL_KEEP if move.bank and move.keep == offers[0].faces else self._action_of[move]
            for move in moves
        ]

    def mask(self, roll: Faces, moves: Sequence[Move]) -> Flags:
        """Return a flag for every action, which is True for those of these legal moves."""
        mask = np.zeros(len(self.moves), np.bool_)
        mask[self.actions(roll, moves)] = True
        return mask

    def observe(self, position: Position, seat: int) -> Observations:
        """Return the position as the player in this seat sees it."""
        offers = self._offers[tuple(sorted(position.roll))] if position.roll else ()
        # For each face, this is the most dice of it that any keep takes.
        counts = [max((offer.faces.count(face) for offer in offers), default=0) for face in FACES]
        mine, *others = position.standings[seat:] + position.standings[:seat]
        leader = max(others, key=lambda other: other.score)
        numbers = [mine.score, leader.score, position.turn, position.dice_left, *counts]
        numbers += self._counters(mine) + self._counters(leader)
        if self._seats > 2:
            for other in others:
                numbers += [other.score, *self._counters(other)]
        return np.minimum(numbers, self.highest).astype(np.int32)

    def _counters(self, standing: Any) -> list[Any]:
        """Return the counters of a standing, or those of a batch of standings as arrays."""
        return [getattr(standing, name) for name in self._counter_names]

    def observe_all(self, positions: Positions) -> Observations:
        """Return the mover's observation for each of a batch of two-player positions.

        The positions share their turn and roll, so only the scores and counters differ by row.
        """
        rows = np.tile(self.observe(positions[0], 0), (len(positions), 1))
        rows[:, 0], rows[:, 1] = positions.me, positions.opponent
        if self._counter_names:
            mine, theirs = positions.standings
            for column, values in enumerate(self._counters(mine) + self._counters(theirs)):
                rows[:, len(COLUMNS) + column] = values
        return rows

    def position(self, observation: Observations, roll: Faces) -> Position:
        """Rebuild a two-player position from its mover's observation and its whole roll.

        The `roll` may be padded at the end, since the observation says how many dice it has.
        """
        me, opponent, turn, dice, *_ = observation.tolist()
        if self._counter_names:
            my_counters, their_counters = observation[len(COLUMNS) :].reshape(2, -1).tolist()
            me, opponent = _standing(me, *my_counters), _standing(opponent, *their_counters)
        return Position(scores=(me, opponent), turn=turn, dice_left=dice, roll=roll[:dice])

    def move(self, action: object) -> Move:
        """Return an action's move, or raise if there is no such action."""
        number = np.asarray(action)
        is_one_integer = not number.shape and number.dtype.kind in "iu"
        if not is_one_integer or not 0 <= number < len(self.moves):
            raise InvalidInputError(
                f"an action is a whole number from 0 to {len(self.moves) - 1}, "
                f"not {short_repr(action)}"
            )
        return self.moves[int(number)]


def _standing(score: int, opened: int, *counters: int) -> Standing:
    return Standing(score, bool(opened), *counters)


def _moves(offers: list[Offer], dice: int, *, bank: bool) -> list[Move]:
    """Return a move for each distinct keep, those of fewer dice first.

    A move's `dice_left` depends on the size of the roll, so it is given as 0 for unknown. The
    exception is a keep of all the game's dice, after which they are all rolled again.
    """
    points = {offer.faces: offer.points for offer in offers}
    return [
        Move(keep=keep, bank=bank, points=points[keep], dice_left=dice if len(keep) == dice else 0)
        for keep in sorted(points, key=lambda keep: (len(keep), keep))
    ]


@functools.lru_cache(maxsize=8)
def encoding_for(rules: Rules, seats: int = 2) -> Encoding:
    return Encoding(rules, seats)
