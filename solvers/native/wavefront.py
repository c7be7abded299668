"""The order in which threads visit the pairs of standings, in a pass that sweeps their turns.

A standing's *rank* is its place in the scoreboard's order, and a pair has a high and a low rank.
Most turns lead to a pair with a greater sum of ranks, so the pairs with one sum, a *diagonal*,
do not depend on each other. A *strip* is a range of high ranks. It is cut into *tiles* of a few
diagonals, which are done from the top down, each once the strip above has passed it.

Whether a pair is read before or after its own update never depends on timing, so the answers are
the same to the last bit for any number of threads.
"""

import numpy as np

from solvers.model import Scoreboard
from solvers.native.jit import helper
from solvers.native.threads import Schedule
from solvers.native.vectors import LANES

_TILES_IN_STRIP = 8
_LEAST_DIAGONALS = 4  # in a tile


def tiles(board: Scoreboard) -> Schedule:
    """Schedule a direct pass, in strips of as many ranks as a vector has lanes.

    A tile's arguments are its strip's first rank and end, and its top and bottom diagonals.
    """
    size, knocked_to = len(board.order), _knocked_to(board)
    arguments: list[tuple[int, ...]] = []
    waits_for, tiles_above = [], range(0)
    for start in reversed(range(0, size, LANES)):
        end, first = min(start + LANES, size), len(arguments)
        # The strip's top diagonal is that of its highest rank paired with itself.
        top, length = 2 * (end - 1), max(_LEAST_DIAGONALS, start // _TILES_IN_STRIP)
        # An overtake leads to a lower diagonal. The strip's first tile reaches down far enough to
        # hold all such pairs in this strip, and waits for all such pairs in the strip above.
        lowest_fall = min(knocked_to[start:end])
        bottom = min(top - length + 1, start + lowest_fall)
        while top >= start:
            bottom = max(bottom, start)
            # A tile waits for the previous tile of its strip, and for one of the strip above.
            earlier = [len(arguments) - 1] if len(arguments) > first else []
            if tiles_above:
                needed = min(bottom + 1, end + lowest_fall)
                passed = (tile for tile in tiles_above if arguments[tile][-1] <= needed)
                earlier.append(next(passed, tiles_above[-1]))
            arguments.append((start, end, top, bottom))
            waits_for.append(earlier)
            top, bottom = bottom - 1, bottom - length
        tiles_above = range(first, len(arguments))
    # The lower the scores, the longer the turns.
    costs = [(top - bottom + 1) * (4 * size - top - bottom) for _, _, top, bottom in arguments]
    return Schedule(arguments, waits_for, costs)


def _knocked_to(board: Scoreboard) -> list[int]:
    """By rank, the lowest rank to which a bank can knock a player, or else a very high one.

    A push off the barrel can lead to any strip that holds the barrel, so it counts as a fall to 0.
    """
    order, rank = board.order, np.argsort(board.order)
    overtaken = np.where(
        board.overtaken[order] != order, rank[board.overtaken[order]], 2 * len(rank)
    )
    listed: list[int] = np.where(board.joined[order] != order, 0, overtaken).tolist()
    return listed


@helper
def lanes_on(start: int, end: int, diagonal: int) -> tuple[int, int]:
    """Return the range of a strip's high ranks, from its start, that have a pair on a diagonal."""
    return max((diagonal + 1) // 2 - start, 0), min(end - start, diagonal - start + 1)
