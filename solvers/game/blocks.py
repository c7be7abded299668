"""The order in which a pass with fixed turns visits the pairs of standings.

A *layer* is the standings with the same `Scoreboard.base`, such as all those with one bolt and no
falls. A *block* pairs a layer of the player A with a layer of the player B. Most turns stay in
their block, which is small enough for the processor's cache. A pass should do a pair after the
pairs that its turns lead to. Most bolts and falls lead to a higher layer, so those are done first.

Within a block, each layer is listed from its highest score down, and a standing's *depth* is its
index in that list. Pairs are taken by their *lesser depth*, that of the player ahead, and then by
the other's depth. A bank makes the mover's depth smaller, so it usually leads to a pair that is
already done. That holds even if it overtakes and fines the other player, because the mover's new
score is then above both old ones. Where a turn goes against this order, as at the truck or the last
fall, the pass reads the chance from the pass before.

Think of the blocks as a grid, with A's layers as rows and B's as columns. Each block waits for the
one above it and the one to its left, so two of one row or column never run together. A turn changes
the layer of at most one player, so a block reads only its own row and column. The answers are
therefore the same to the last bit for any number of threads.
"""

import itertools

import numpy as np

from solvers.model import Scoreboard
from solvers.native.threads import Schedule
from solvers.turn.forward import slices

# A game with at most this many standings is taken as one layer, since all of it fits in the cache.
_FEW_STANDINGS = 200


def schedule(board: Scoreboard, *, against_itself: bool = False) -> Schedule:
    """Return the kernel calls of one pass, and what each must wait for.

    A call's arguments are A's layer, B's layer, and the `first` and `end` of its lesser depths.
    If A plays `against_itself`, a block is the same as its mirror image, so only one is listed.
    """
    from_top = board.order[::-1]
    layers = [from_top[board.base[from_top] == base] for base in np.unique(board.base)[::-1]]
    if len(from_top) <= _FEW_STANDINGS:
        layers = [from_top]
    deepest = max(map(len, layers))
    # Each block is cut into several calls, so that none runs long. One depth has about `deepest`
    # pairs, and each of their turns has up to `longest` ends.
    depth_ranges = list(slices(deepest, deepest * board.longest))
    arguments = list[tuple[object, ...]]()
    waits_for = []
    last_call: dict[tuple[int, int], int] = {}  # by block, its last index in `arguments`
    for a_index, b_index in itertools.product(range(len(layers)), repeat=2):
        if against_itself and a_index > b_index:
            continue
        above, left = (a_index - 1, b_index), (a_index, b_index - 1)
        earlier = [last_call[block] for block in (above, left) if block in last_call]
        for first, end in depth_ranges:
            last_call[a_index, b_index] = len(arguments)
            arguments.append((layers[a_index], layers[b_index], first, end))
            waits_for.append(earlier)
            earlier = [last_call[a_index, b_index]]
    return Schedule(arguments, waits_for, costs=[1.0] * len(arguments))
