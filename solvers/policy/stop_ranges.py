"""Where banking is at least as good as rolling on, as ranges of the turn's points."""

import numpy as np
from numpy.typing import NDArray

from solvers.legality import LEGAL, judge_bank
from solvers.model import TIE, Flags, Ints
from solvers.native.jit import kernel
from solvers.native.vectors import LANES
from solvers.policy.choice import Turns, pairs_of, turns_for, value_turns
from solvers.turn.backward import Valuation

Shorts = NDArray[np.int16]

# A range is one row of these columns. It says: against `others[_OTHER]`, with `_DICE_LEFT` dice to
# roll, bank with `_FIRST_STEP` to `_LAST_STEP` steps in hand, both included.
_COLUMNS = range(4)
_OTHER, _DICE_LEFT, _FIRST_STEP, _LAST_STEP = _COLUMNS


class StopRanges:
    """Finds where to bank against each of the standings `others`, for one mover at a time.

    `may_bank[d]` says whether the rules allow a bank that leaves d dice.
    """

    def __init__(self, valuation: Valuation, others: Ints, may_bank: Flags) -> None:
        self._valuation, self._others, self._may_bank = valuation, others, may_bank
        self._turns = turns_for(valuation, played=valuation.model)
        # Ranges have gaps between them, so at most every second step begins one.
        most = len(others) * valuation.model.dice * (valuation.board.longest // 2 + 1)
        self._rows = np.zeros((most, len(_COLUMNS)), np.int16)

    def of(self, mover: int) -> Shorts:
        """Return a row for each range in which a mover on this standing should bank."""
        positions = pairs_of([mover], self._others)
        count = _find(self._valuation, self._turns, self._may_bank, positions, self._rows)
        return self._rows[:count].copy()


@kernel
def _find(
    valuation: Valuation, turns: Turns, may_bank: Flags, positions: Ints, rows: Shorts
) -> int:
    """Fill in the `rows` for these positions of one mover, and return how many there are."""
    board = valuation.board
    mover = positions[0, 0]
    need, exact, least = board.need[mover], board.exact[mover], board.least[mover]
    may_finish = True  # This tells `judge_bank` that the bank takes the roll's full keep.
    # `value_turns` refills these arrays. Every turn's goal is in row `longest` of `lanes.gains`, so
    # after the slice, `roll_gains[k, d - 1]` is the gain of rolling d dice with k steps in hand.
    bank_gains = turns.bank_gains
    roll_gains = turns.lanes.gains[board.longest - need :]
    count = 0
    for first in range(0, len(positions), LANES):
        lanes_used = value_turns(valuation, turns, positions, first)  # one position in each lane
        for lane in range(lanes_used):
            for dice in range(1, len(may_bank)):
                in_range = False
                for in_hand in range(1, need):
                    verdict = judge_bank(in_hand, need, exact, least, may_finish, may_bank[dice])
                    pays = bank_gains[in_hand, lane] >= roll_gains[in_hand, dice - 1, lane] - TIE
                    stops = verdict == LEGAL and pays
                    if stops and not in_range:
                        rows[count, _OTHER], rows[count, _DICE_LEFT] = first + lane, dice
                        rows[count, _FIRST_STEP] = in_hand
                        count += 1
                    if stops:
                        rows[count - 1, _LAST_STEP] = in_hand
                    in_range = stops
    return count
