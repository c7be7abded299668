"""Two fixed policies against each other, exactly.

`chances[seat][mover, other]` is A's chance with that seat to move: 0 for A, and 1 for B. Its last
column is where the other has won. A pass goes over the pairs from the top down, by the equations of
`pairs`. Where scores only rise one pass is enough, and otherwise passes are repeated.
"""

import numpy as np

from solvers.game import iteration
from solvers.game.alone import mean_turns, turns_alone
from solvers.game.pairs import fixed_chance, is_circle
from solvers.model import Flags, Floats, Progress, Scoreboard, silent
from solvers.native.jit import kernel_with
from solvers.scoreboard import stays
from solvers.turn.forward import Outcomes, expected, outcomes_at, slices

QUICK_POSITIONS = 250_000


def is_quick(board: Scoreboard) -> bool:
    """Whether a match takes seconds at most, once the tables are made."""
    return board.rising or len(board.score) ** 2 <= QUICK_POSITIONS


def memory(board: Scoreboard) -> int:
    entries = 2 * len(board.score) ** 2
    return 8 * entries if board.rising else iteration.memory(entries)


def length_of(board: Scoreboard, *players: Outcomes) -> float:
    """Roughly how many turns a game lasts: as many as the quickest player takes alone."""
    return min(float(mean_turns(board, player, board.start)[board.start]) for player in players)


def match(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    progress: Progress = silent,
    start: tuple[int, int] | None = None,
) -> tuple[float, float]:
    """A's chance going first, and going second, from A's and B's standings at the `start`."""
    size, scratch = len(board.score), np.zeros(board.longest + 1)
    chances = np.full((2, size, size + 1), 0.5)
    chances[0, :, size], chances[1, :, size] = 0.0, 1.0

    def one_pass(progress: Progress) -> None:
        for first, last in reversed(list(slices(size, size * board.longest // 2 + 1))):
            _settle(board, a, b, first, last, chances[0], chances[1], scratch)
            progress(1 - first / size)

    if board.rising:
        one_pass(progress)
    else:
        iteration.converge(chances, one_pass, length_of(board, a, b), progress)
    i, j = start or (board.start, board.start)
    going_first, going_second = np.clip([chances[0, i, j], chances[1, j, i]], 0.0, 1.0).tolist()
    return going_first, going_second


@kernel_with(reorder=True)
def _settle(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    first: int,
    last: int,
    a_moves: Floats,
    b_moves: Floats,
    scratch: Floats,
) -> None:
    """The pairs whose higher rank is in this range, with A as the higher and as the lower."""
    for high in range(last - 1, first - 1, -1):
        for seating in range(2 * high, -1, -1):
            i, j = board.order[high], board.order[seating // 2]
            if seating & 1:
                i, j = j, i
            mine, theirs = outcomes_at(board, a, i, j), outcomes_at(board, b, j, i)
            p = expected(board, mine, b_moves, i, j, scratch)
            q = expected(board, theirs, a_moves, j, i, scratch)
            if is_circle(board, i, j):
                a_moves[i, j] = fixed_chance(p, mine[0], q, theirs[0])
            elif stays(board, i):
                lost = q + (1.0 - theirs[0]) * a_moves[i, board.lost[j]]
                a_moves[i, j] = p + (1.0 - mine[0]) * lost
            else:
                a_moves[i, j] = p + (1.0 - mine[0]) * b_moves[j, board.lost[i]]
            b_moves[j, i] = q + (1.0 - theirs[0]) * a_moves[i, board.lost[j]]


def race(board: Scoreboard, outcomes: Outcomes) -> Floats:
    """`turns_alone` from nothing, as one array, far enough for all but the slowest players."""
    return np.array(turns_alone(board, outcomes, 0, 0, 8 * max(board.longest, 32)))


def races(players: Floats) -> tuple[Floats, Flags]:
    """Where scores only rise: every pairing of players who ignore each other, from their `race`s.

    Whoever goes first wins by finishing on turn n while the other is still playing after n - 1.
    Returns that chance, row going first, and where the tails that were cut off are negligible.
    """
    finished, left = players[:, 0], players[:, 1]
    first = np.clip(finished[:, 1:] @ left[:, :-1].T, 0.0, 1.0)
    return first, np.outer(left[:, -1], left[:, -1]) < 1e-15
