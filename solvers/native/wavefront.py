"""The order in which threads visit the pairs of standings in a direct pass.

A standing's *rank* is its index in `Scoreboard.order`, so a pair has a high and a low rank. A
*diagonal* is the pairs with one sum of ranks, and is numbered by that sum. Most turns lead to a
higher diagonal, so the pairs of one diagonal can be swept together, one in each lane.

A *strip* is the pairs whose high rank lies in a range of `LANES` ranks. It is cut into *tiles* of a
few diagonals. A tile is one kernel call, and starts once the strip above has done those diagonals.

Whether a pair is read before or after its own update never depends on timing, so the answers are
the same to the last bit for any number of threads.
"""

from typing import NamedTuple

import numpy as np

from solvers.model import Scoreboard
from solvers.native.jit import helper
from solvers.native.threads import Schedule
from solvers.native.vectors import LANES

_TILES_IN_STRIP = 8  # A strip that begins at the rank `start` has about `start` diagonals.
_LEAST_DIAGONALS = 4  # in a tile


class _Tile(NamedTuple):
    """The pairs with a high rank in `range(start, end)`, on the diagonals `top` to `bottom`."""

    start: int
    end: int
    top: int
    bottom: int


def tiles(board: Scoreboard) -> Schedule:
    """Schedule a direct pass. A call's arguments are the fields of a `_Tile`."""
    size = len(board.order)
    knocked_to = _knocked_to(board)
    listed: list[_Tile] = []
    waits_for = []
    strip_above = range(0)  # the indices of its tiles in `listed`
    for start in reversed(range(0, size, LANES)):
        end = min(start + LANES, size)
        first_tile = len(listed)
        diagonals_per_tile = max(_LEAST_DIAGONALS, start // _TILES_IN_STRIP)
        # The strip's diagonals run from its highest rank paired with itself, down to its lowest
        # rank paired with rank 0.
        top = 2 * (end - 1)
        # An overtake can lead to a lower diagonal: the overtaker becomes the pair's high rank, and
        # the other drops as far as `lowest_knocked_to`. Within this strip that is the diagonal
        # `start + lowest_knocked_to` at worst, so the first tile is stretched down to it.
        lowest_knocked_to = min(knocked_to[start:end])
        bottom = min(top - diagonals_per_tile + 1, start + lowest_knocked_to)
        while top >= start:
            bottom = max(bottom, start)
            # A tile waits for the one before it, and for the strip above to do the lowest diagonal
            # that it reads there: `bottom + 1` after a plain bank, or lower after an overtake.
            earlier = [len(listed) - 1] if len(listed) > first_tile else []
            if strip_above:
                needed_diagonal = min(bottom + 1, end + lowest_knocked_to)
                low_enough = (n for n in strip_above if listed[n].bottom <= needed_diagonal)
                earlier.append(next(low_enough, strip_above[-1]))
            listed.append(_Tile(start, end, top, bottom))
            waits_for.append(earlier)
            top = bottom - 1
            bottom -= diagonals_per_tile
        strip_above = range(first_tile, len(listed))
    # A tile costs its number of diagonals times the length of a pair's two turns. A turn from the
    # rank r takes time roughly as `size - r`, so the two come to `2 * size` less the diagonal.
    costs = [(top - bottom + 1) * (2 * size - (top + bottom) / 2) for _, _, top, bottom in listed]
    return Schedule(listed, waits_for, costs)


def _knocked_to(board: Scoreboard) -> list[int]:
    """Return, by rank, the lowest rank to which the other's bank can knock a player.

    A push off the barrel can lead to any strip that holds the barrel, so it counts as rank 0.
    """
    order = board.order
    rank = np.argsort(order)
    never = 2 * len(rank)  # This is above every rank and every diagonal.
    overtaken = board.overtaken[order]
    rank_if_overtaken = np.where(overtaken != order, rank[overtaken], never)
    can_be_pushed = board.pushed[order] != order
    lowest: list[int] = np.where(can_be_pushed, 0, rank_if_overtaken).tolist()
    return lowest


@helper
def lanes_on(start: int, end: int, diagonal: int) -> tuple[int, int]:
    """Return the first lane and the end of the lanes that have a pair on this diagonal.

    Lane n holds the high rank `start + n`. The pair's low rank must lie from 0 up to that.
    """
    least_high_rank = (diagonal + 1) // 2
    return max(least_high_rank - start, 0), min(end - start, diagonal - start + 1)
