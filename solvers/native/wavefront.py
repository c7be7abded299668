"""The order in which threads visit the pairs of standings in a direct pass.

A standing's *rank* is its index in `Scoreboard.order`, which sorts by score. So a pair has a high
and a low rank. A *diagonal* is the pairs with one sum of ranks, and is numbered by that sum. To
sweep a pair is to read the pairs that its turns lead to, and most of those lie on higher diagonals.
So a pass goes from the highest diagonal down, and sweeps a diagonal's pairs together, one per lane.

A *strip* is the pairs whose high rank lies in a range of `LANES` ranks. It is cut into *tiles* of a
few diagonals, and a tile is one kernel call. Several threads can work at once on different strips,
each a little behind the thread on the strip above.

Whether a pair is read before or after its own update never depends on timing, so the answers are
the same to the last bit for any number of threads.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.model import Scoreboard
from solvers.native.jit import helper
from solvers.native.threads import Schedule
from solvers.native.vectors import LANES

_TILES_IN_STRIP = 8  # A strip is cut into about this many tiles.
_LEAST_DIAGONALS_IN_TILE = 4


class _Tile(NamedTuple):
    """The pairs with a high rank in `range(start, end)`, on diagonals `top` down to `bottom`."""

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
        # An overtake can lead to a lower diagonal: the player on the low rank passes the other, who
        # is knocked down. These are the lowest it can reach, in this strip and in the one above.
        lowest_knocked_to = min(knocked_to[start:end])
        overtake_here = start + lowest_knocked_to
        overtake_above = end + lowest_knocked_to
        for tile in _cut_strip(start, end, stretch_to=overtake_here):
            # A tile waits for the tile before it in its strip.
            earlier = [len(listed) - 1] if len(listed) > first_tile else []
            if strip_above:
                # It also waits for the strip above to finish the lowest diagonal that the tile
                # reads there. An ordinary bank leads at least one diagonal up.
                lowest_read = min(tile.bottom + 1, overtake_above)
                low_enough = (n for n in strip_above if listed[n].bottom <= lowest_read)
                earlier.append(next(low_enough, strip_above[-1]))
            listed.append(tile)
            waits_for.append(earlier)
        strip_above = range(first_tile, len(listed))
    return Schedule(listed, waits_for, costs=[_cost(tile, size) for tile in listed])


def _cut_strip(start: int, end: int, stretch_to: int) -> Iterator[_Tile]:
    """Yield a strip's tiles from the top. The first goes down at least to diagonal `stretch_to`."""
    # The top diagonal has the strip's highest rank paired with itself. The last, `start`, has its
    # lowest rank paired with rank 0. So there are about `start` diagonals.
    top = 2 * (end - 1)
    diagonals_per_tile = max(_LEAST_DIAGONALS_IN_TILE, start // _TILES_IN_STRIP)
    bottom = min(top - diagonals_per_tile + 1, stretch_to)
    while top >= start:
        yield _Tile(start, end, top, max(bottom, start))
        top = bottom - 1
        bottom -= diagonals_per_tile


def _cost(tile: _Tile, size: int) -> float:
    """Estimate a tile's time, in a game of `size` standings."""
    # A sweep from the rank r has about `size - r` steps to its goal. A pair has a sweep from each
    # of its two ranks, whose sum is its diagonal.
    mean_diagonal = (tile.top + tile.bottom) / 2
    return (tile.top - tile.bottom + 1) * (2 * size - mean_diagonal)


def _knocked_to(board: Scoreboard) -> list[int]:
    """Return, by rank, the lowest rank to which the other's bank can knock a player.

    A player who can be pushed off the barrel gets rank 0, the most cautious answer. One who cannot
    be knocked down gets a number above every diagonal, which `min` then passes over.
    """
    order = board.order
    rank = np.argsort(order)
    never = 2 * len(rank)
    overtaken = board.overtaken[order]
    rank_if_overtaken = np.where(overtaken != order, rank[overtaken], never)
    can_be_pushed = board.pushed[order] != order
    lowest: list[int] = np.where(can_be_pushed, 0, rank_if_overtaken).tolist()
    return lowest


@helper
def lanes_on(start: int, end: int, diagonal: int) -> tuple[int, int]:
    """Return the first lane of a strip that has a pair on this diagonal, and one past the last.

    Lane n holds the high rank `start + n`. The low rank is the diagonal less the high rank, and
    must be neither below 0 nor above the high rank.
    """
    least_high_rank = (diagonal + 1) // 2
    return max(least_high_rank - start, 0), min(end - start, diagonal - start + 1)
