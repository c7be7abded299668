"""The match of `evaluate`, for `LANES` players at once against one opponent.

This pays if the players ignore the opponent's score. One row of theirs then serves for every j,
and each of the opponent's rows is read once for them all.
"""

from collections.abc import Sequence

import numpy as np

from solvers.game import evaluate
from solvers.model import Floats, Progress, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import (
    LANES,
    aligned,
    divide,
    if_greater,
    load,
    multiply_add,
    splat,
    store,
)
from solvers.turn.forward import Ends, ends_at, slices

_WORTHWHILE = 3  # a bundle takes as long as two or three single matches


def memory(size: int) -> int:
    """The bytes that one call of `matches` takes, with so many steps to the target."""
    return 12 * LANES * size**2


def matches(players: Sequence[Ends], other: Ends, progress: Progress = silent) -> Floats:
    """For each of at most `LANES` players, its chance going first and going second."""
    if len(players) < _WORTHWHILE or any(player.opponents > 1 for player in players):
        return np.array([evaluate.match(player, other, progress) for player in players])
    size = other.target
    bundle = aligned(len(players[0].chances))
    for lane, player in enumerate(players):
        bundle[:, lane] = player.chances
    any_lane = Ends(size, 1, sum((player.chances for player in players[1:]), players[0].chances))
    a_moves, b_moves = aligned(size + 1), aligned(size + 1, size)
    b_moves[size] = 1.0
    for first, last in reversed(list(slices(size, size * size))):
        _settle(bundle, any_lane, other, first, last, a_moves, b_moves)
        progress(1 - first / size)
    chances: Floats = np.clip([a_moves[0], b_moves[0, 0]], 0.0, 1.0)
    return chances.T[: len(players)]


@helper
def _expected(chances: Floats, values: Floats, start: int) -> object:
    """Two sums, so that neither waits for its last addition. The newest value comes last."""
    even = odd = splat(0.0)
    steps = len(chances) - 1
    while steps > 1:
        even = multiply_add(splat(chances[steps]), load(values, (start + steps) * LANES), even)
        steps -= 1
        odd = multiply_add(splat(chances[steps]), load(values, (start + steps) * LANES), odd)
        steps -= 1
    if steps:
        even = multiply_add(splat(chances[1]), load(values, (start + 1) * LANES), even)
    return multiply_add(splat(1.0), even, odd)


@kernel
def _settle(
    bundle: Floats, any_lane: Ends, b: Ends, first: int, last: int, a_moves: Floats, b_moves: Floats
) -> None:
    """`a_moves[j]` is x for the current i, and `b_moves[i, j]` is y; until then it gathers p."""
    size, zero, one = b.target, splat(0.0), splat(1.0)
    for i in range(last - 1, first - 1, -1):
        start, here = i * (size + 1) - i * (i - 1) // 2, b_moves[i]
        for steps, used in enumerate(ends_at(any_lane, i, 0)):
            if steps and used:
                chance, there = load(bundle, (start + steps) * LANES), b_moves[i + steps]
                for at in range(0, size * LANES, LANES):
                    store(here, at, multiply_add(chance, load(there, at), load(here, at)))
        counts = load(bundle, start * LANES)
        lost = multiply_add(splat(-1.0), counts, one)
        for j in range(size - 1, -1, -1):
            theirs = ends_at(b, j, i)
            p, q = load(here, j * LANES), _expected(theirs, a_moves, j)
            either = multiply_add(splat(theirs[0]), lost, counts)
            x = if_greater(either, zero, divide(multiply_add(lost, q, p), either), splat(0.5))
            store(a_moves, j * LANES, x)
            store(here, j * LANES, multiply_add(splat(1.0 - theirs[0]), x, q))
