"""The order in which a pass with fixed turns visits the pairs of standings.

A *layer* is the standings that banks lead among, such as all those with one bolt and no falls. A
*block* pairs one layer of A's with one of B's. Most turns stay in their block, which is small
enough for the processor's cache. Bolts and falls lead to higher layers, so those are done first.

Within a block, each layer is listed from its highest score down, and a standing's *depth* is its
place in that list. Pairs are taken in the order of their lesser depth. A bank then always leads to
a pair that is already done, even if it overtakes, unless it lands on the dump truck.

A turn changes the layer of at most one player, so blocks that run at the same time never read each
other's chances. The answers are therefore the same to the last bit for any number of threads.
"""

import itertools

import numpy as np

from solvers.model import Scoreboard
from solvers.native.threads import Schedule
from solvers.turn.forward import slices


def schedule(board: Scoreboard, *, against_itself: bool = False) -> Schedule:
    """Schedule a pass. A call gets A's layer, B's layer, and a range of lesser depths.

    If A plays `against_itself`, a block is the same as its mirror image, so only one is listed.
    """
    from_top = board.order[::-1]
    layers = [from_top[board.base[from_top] == base] for base in np.unique(board.base)[::-1]]
    deepest = max(map(len, layers))
    ranges = list(slices(deepest, deepest * board.longest))
    arguments, waits_for = list[tuple[object, ...]](), []
    last_call: dict[tuple[int, int], int] = {}  # by block, the place of its last call
    for a, b in itertools.product(range(len(layers)), repeat=2):
        if against_itself and a > b:
            continue
        earlier = [last_call[block] for block in ((a - 1, b), (a, b - 1)) if block in last_call]
        for first, end in ranges:
            last_call[a, b] = len(arguments)
            arguments.append((layers[a], layers[b], first, end))
            waits_for.append(earlier)
            earlier = [last_call[a, b]]
    return Schedule(arguments, waits_for, [1.0] * len(arguments))
