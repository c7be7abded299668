"""Two fixed policies against each other, exactly.

With the scores at (i, j), let x and y be A's chance with A and with B to move. If their turns
count with chances a and b, and p and q sum A's chances over the turns that do,

    x = p + (1 - a) y        y = q + (1 - b) x

p and q need only higher scores. If neither turn can count, play is endless and x = y = 1/2.
"""

import numpy as np

from solvers.model import Flags, Floats, Progress, silent
from solvers.native.jit import inlined, kernel_with
from solvers.turn.forward import Ends, ends_at, slices, turns_alone


@inlined
def expected(ends: Floats, values: Floats) -> float:
    """The sum of chance times value over the turns that count. `values` starts at the score."""
    total = 0.0
    for steps in range(1, len(ends)):
        total += ends[steps] * values[steps]
    return total


@kernel_with(reorder=True)
def _settle(a: Ends, b: Ends, first: int, last: int, a_moves: Floats, b_moves: Floats) -> None:
    for i in range(last - 1, first - 1, -1):
        for j in range(a.target - 1, -1, -1):
            mine, theirs = ends_at(a, i, j), ends_at(b, j, i)
            p, q = expected(mine, b_moves[j, i:]), expected(theirs, a_moves[i, j:])
            either = mine[0] + theirs[0] - mine[0] * theirs[0]
            x = (p + (1.0 - mine[0]) * q) / either if either > 0.0 else 0.5
            a_moves[i, j], b_moves[j, i] = x, q + (1.0 - theirs[0]) * x


def match(a: Ends, b: Ends, progress: Progress = silent) -> tuple[float, float]:
    """A's chance going first, and going second."""
    size = a.target
    # Each is indexed by the mover's score and then the other's, whose last place is a win.
    a_moves, b_moves = np.zeros((size, size + 1)), np.ones((size, size + 1))
    for first, last in reversed(list(slices(size, size * size // 4 + 1))):
        _settle(a, b, first, last, a_moves, b_moves)
        progress(1 - first / size)
    going_first, going_second = np.clip([a_moves[0, 0], b_moves[0, 0]], 0.0, 1.0).tolist()
    return going_first, going_second


def race(ends: Ends) -> Floats:
    """`turns_alone` from nothing, as one array, far enough for all but the slowest players."""
    return np.array(turns_alone(ends, 0, 0, 8 * max(ends.target, 32)))


def races(players: Floats) -> tuple[Floats, Flags]:
    """Every pairing of players who ignore each other, from their stacked `race` arrays.

    Whoever goes first wins by finishing on turn n while the other is still playing after n - 1.
    Returns that chance, row going first, and where the tails that were cut off are negligible.
    """
    finished, left = players[:, 0], players[:, 1]
    first = np.clip(finished[:, 1:] @ left[:, :-1].T, 0.0, 1.0)
    return first, np.outer(left[:, -1], left[:, -1]) < 1e-15
