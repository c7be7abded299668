"""The match of `evaluate` for a *bundle* of `LANES` players at once, against one opponent.

This pays where scores only rise, if the players ignore the opponent's score. One plan of theirs
then serves against every score, and each of the opponent's plans is read once for them all.
"""

from collections.abc import Sequence

import numpy as np

from solvers.game import evaluate
from solvers.model import Floats, Progress, Scoreboard, silent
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
from solvers.turn.forward import Outcomes, outcomes_at, slices

_WORTHWHILE = 3  # Fewer players than this are quicker one by one.


def memory(size: int) -> int:
    """Return the bytes that one call of `matches` takes, with `size` steps to the target."""
    # `b_moves` takes 8 bytes for each lane and position, and the triangle of plans about 4 more.
    return 12 * LANES * size**2


def matches(
    board: Scoreboard, players: Sequence[Outcomes], other: Outcomes, progress: Progress = silent
) -> Floats:
    """Return, for each of at most `LANES` players, its chance going first and going second."""
    all_ignore_opponent = all(player.ignore_opponent for player in players)
    if len(players) < _WORTHWHILE or not (board.rising and all_ignore_opponent):
        return np.array([evaluate.match(board, player, other, progress) for player in players])
    size = len(board.score)
    bundle = aligned(len(players[0].chances))
    for lane, player in enumerate(players):
        bundle[:, lane] = player.chances
    # This sum is above 0 for the banks that any player makes, so other banks can be skipped.
    any_lane = players[0]._replace(chances=np.sum([player.chances for player in players], axis=0))
    a_moves, b_moves = aligned(size + 1), aligned(size + 1, size)
    b_moves[size] = 1.0  # In the extra row, the bundle's player has won.
    for first, last in reversed(list(slices(size, size * size))):
        _settle(board, bundle, any_lane, other, first, last, a_moves, b_moves)
        progress(1 - first / size)
    chances: Floats = np.clip([a_moves[0], b_moves[0, 0]], 0.0, 1.0)
    return chances.T[: len(players)]


@helper
def _expected(chances: Floats, values: Floats, start: int) -> object:
    """Return each lane's sum of chance times value over the banks of a turn from `start`.

    It keeps two running sums, so that no addition waits for the one before it.
    """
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
    board: Scoreboard,
    bundle: Floats,
    any_lane: Outcomes,
    b: Outcomes,
    first: int,
    last: int,
    a_moves: Floats,
    b_moves: Floats,
) -> None:
    """Solve the equations of `pairs` in vectors, for the players' scores from `first` to `last`.

    `a_moves[j]` is x for the current i, and `b_moves[i, j]` is y, but holds p until y is known.
    """
    size, zero, one = len(board.score), splat(0.0), splat(1.0)
    for i in range(last - 1, first - 1, -1):
        start, row = np.int64(any_lane.plan_at[i, 0]), b_moves[i]
        for steps, used in enumerate(outcomes_at(board, any_lane, i, 0)):
            if steps and used:
                chance, row_after_bank = load(bundle, (start + steps) * LANES), b_moves[i + steps]
                for at in range(0, size * LANES, LANES):
                    store(row, at, multiply_add(chance, load(row_after_bank, at), load(row, at)))
        # The first entry of a plan is the chance that the turn banks at all, as is `theirs[0]`.
        bank_chance = load(bundle, start * LANES)
        lost = multiply_add(splat(-1.0), bank_chance, one)
        for j in range(size - 1, -1, -1):
            theirs = outcomes_at(board, b, j, i)
            p, q = load(row, j * LANES), _expected(theirs, a_moves, j)
            either_banks = multiply_add(splat(theirs[0]), lost, bank_chance)
            x = if_greater(
                either_banks, zero, divide(multiply_add(lost, q, p), either_banks), splat(0.5)
            )
            store(a_moves, j * LANES, x)
            store(row, j * LANES, multiply_add(splat(1.0 - theirs[0]), x, q))
