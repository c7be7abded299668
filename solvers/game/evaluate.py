"""Passes over the pairs of standings with every turn fixed, and exact matches by such passes.

The table of a match, `chances[seat][mover, other]`, is A's chance with that seat to move: 0 for A,
and 1 for B. Its last column is where the other has won. A pass goes over the pairs from the top
down, by the equations of `pairs`. Where scores only rise one pass is enough, and otherwise passes
are repeated.
"""

import functools

import numpy as np

from solvers.game import iteration
from solvers.game.alone import mean_turns, turns_alone
from solvers.game.pairs import fixed_chance
from solvers.model import Counts, Flags, Floats, Progress, Scoreboard, iteration_bytes, silent
from solvers.native import threads, wavefront
from solvers.native.jit import helper, kernel
from solvers.native.vectors import prefetch
from solvers.turn.ends import Side, expected, fetch_worths, side_of
from solvers.turn.forward import Outcomes, plan_start

_AHEAD = 3  # pairs
QUICK_POSITIONS = 250_000
PASSES_TO_A_BLEND = 4  # Blending after every pass would take longer, and spare no passes.


def is_quick(board: Scoreboard) -> bool:
    """Whether a match takes seconds at most, once the tables are made."""
    return board.rising or len(board.score) ** 2 <= QUICK_POSITIONS


def memory(board: Scoreboard) -> int:
    size = len(board.score)
    return 2 * 8 * size**2 if board.rising else iteration_bytes(size, 2, with_store=False)


def length_of(board: Scoreboard, *players: Outcomes) -> float:
    """Estimate the turns of a game as those that the quickest player takes alone."""
    return min(float(mean_turns(board, player, board.start)[board.start]) for player in players)


def tiles_of(board: Scoreboard) -> threads.Schedule:
    """Tiles for fixed turns, which are so quick that a tile must hold thousands of pairs."""
    return wavefront.tiles(board, width=72, parts=10, shortest=144)


def even_chances(board: Scoreboard) -> Floats:
    """The table of a match, with a half at every position."""
    size = len(board.score)
    chances = np.full((2, size, size + 1), 0.5)
    chances[0, :, size], chances[1, :, size] = 0.0, 1.0
    return chances


def fixed_pass(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    chances: Floats,
    workers: int,
    corrections: Floats | None = None,
) -> iteration.Pass:
    """A pass over the table of a match. `corrections` (S, S) are added to the values of A's turns.

    If A plays itself, `chances` may be B's seat alone, from which A's follows.
    """
    added = np.zeros((0, 0)) if corrections is None else corrections
    settle = functools.partial(_settle, board, a, b, added, chances)
    return functools.partial(threads.run, tiles_of(board), lambda: settle, workers)


def mixer_for(board: Scoreboard, chances: Floats, workers: int) -> iteration.Mixer:
    """A mixer for `fixed_pass`, which reads old values only where a turn sets a player back."""
    rank = np.argsort(board.order)
    fined = board.lost[rank[board.lost] < rank]
    pushed = np.flatnonzero(board.joined != np.arange(len(rank)))
    columns = np.unique(np.concatenate([fined, pushed, board.base]))
    return iteration.Mixer(chances, workers, columns, every=PASSES_TO_A_BLEND)


def match(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    progress: Progress = silent,
    start: tuple[int, int] | None = None,
    workers: int = 1,
) -> tuple[float, float]:
    """A's chance going first, and going second, from A's and B's standings at the `start`."""
    chances = even_chances(board)
    one_pass = fixed_pass(board, a, b, chances, workers)
    if board.rising:
        one_pass(progress)
    else:
        mixer = mixer_for(board, chances, workers)
        iteration.converge(mixer, one_pass, length_of(board, a, b), progress)
    i, j = start or (board.start, board.start)
    going_first, going_second = np.clip([chances[0, i, j], chances[1, j, i]], 0.0, 1.0).tolist()
    return going_first, going_second


@kernel
def _settle(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    corrections: Floats,
    chances: Floats,
    start: int,
    stop: int,
    top: int,
    bottom: int,
) -> None:
    """Settle a tile's pairs, with A on the higher standing and on the lower."""
    for high in range(stop - 1, start - 1, -1):
        higher = side_of(board, board.order[high])
        first, end = wavefront.lows_in(top, bottom, high)
        for low in range(end - 1, first - 1, -1):
            # The lower standings' rows lie far apart in memory, so they are asked for early.
            soon = board.order[max(low - _AHEAD, 0)]
            for seat in range(len(chances)):
                fetch_worths(chances[seat], higher, soon)
            _fetch(a.plan_at, soon, higher.standing)
            _fetch(b.plan_at, soon, higher.standing)
            _fetch(corrections, soon, higher.standing)
            lower = side_of(board, board.order[low])
            _settle_pair(a, b, corrections, chances, higher, lower)
            if len(chances) == 2 and low < high:
                _settle_pair(a, b, corrections, chances, lower, higher)


@helper
def _fetch(table: Counts | Floats, mover: int, other: int) -> None:
    if table.shape[1] > 1:
        place = mover * table.shape[1] + other
        prefetch(table, place, place + 1)


@helper
def _settle_pair(
    a: Outcomes, b: Outcomes, corrections: Floats, chances: Floats, a_side: Side, b_side: Side
) -> None:
    """The names are those of the equations in `pairs`."""
    a_moves, b_moves, i, j = chances[0], chances[len(chances) - 1], a_side.standing, b_side.standing
    mine, theirs = plan_start(a, i, j), plan_start(b, j, i)
    a_counts, b_counts = a.chances[mine], b.chances[theirs]
    p = expected(a.chances, mine, b_moves, a_side, b_side)
    q = expected(b.chances, theirs, a_moves, b_side, a_side)
    b_lost = a_moves[i, b_side.lost]
    if len(corrections):
        p += corrections[i, j]
    if len(chances) == 1:  # What was read for B's turn is B's own chance.
        q = b_counts - q - (corrections[j, i] if len(corrections) else 0.0)
        b_lost = 1.0 - b_lost
    if a_side.lost != i:
        x = p + (1.0 - a_counts) * b_moves[j, a_side.lost]
    elif b_side.lost != j:
        x = p + (1.0 - a_counts) * (q + (1.0 - b_counts) * b_lost)
    else:
        x = fixed_chance(p, a_counts, q, b_counts)
    a_moves[i, j] = 1.0 - x if len(chances) == 1 else x
    b_moves[j, i] = q + (1.0 - b_counts) * (x if b_side.lost == j else b_lost)


def race(board: Scoreboard, outcomes: Outcomes) -> Floats:
    """Both results of `turns_alone` from 0, for enough turns for all but the slowest players."""
    return np.array(turns_alone(board, outcomes, 0, 0, 8 * max(board.longest, 32)))


def races(players: Floats) -> tuple[Floats, Flags]:
    """Pair all players who ignore each other from their `race`s. Scores must only rise.

    Whoever goes first wins by finishing on turn n while the other is still playing after n - 1.
    Returns that chance, row going first, and where the tails that were cut off are negligible.
    """
    finished, left = players[:, 0], players[:, 1]
    first = np.clip(finished[:, 1:] @ left[:, :-1].T, 0.0, 1.0)
    return first, np.outer(left[:, -1], left[:, -1]) < 1e-15
