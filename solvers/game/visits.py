"""Two fixed policies against each other, forwards: where and when their turns begin.

Tables are indexed as in `evaluate`: by the seat to move, its standing and the other's, whose last
column is where the other has won.
"""

import numpy as np

from solvers.game import iteration
from solvers.game.evaluate import length_of
from solvers.game.pairs import either_counts, is_circle
from solvers.model import Flags, Floats, Progress, Scoreboard, silent
from solvers.native.jit import inlined, kernel, kernel_with
from solvers.scoreboard import is_stalemate, stays
from solvers.turn.forward import Outcomes, outcomes_at, pass_on, slices

_NEGLIGIBLE = 1e-14


def visits(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    begin: Floats,
    progress: Progress = silent,
    stops: Flags | None = None,
) -> Floats:
    """The mean number of turns begun at each position, in games that `begin` with these chances.

    The last column has the chances to end so. Games are followed no further than a pair in
    `stops`, by A's standing and B's, nor into a draw or a circle that nobody can leave.
    """
    size = len(board.score)
    stops = np.zeros((size, size), np.bool_) if stops is None else stops
    found, pending = np.zeros_like(begin), np.zeros_like(begin)

    def one_pass(progress: Progress) -> None:
        """Move all that is pending forwards. What falls back is left for the next pass."""
        np.add(pending, begin, out=pending)
        for first, last in slices(size, size * board.longest * 4):
            _push(board, a, b, stops, first, last, pending, found)
            progress(last / size)
        found[:, :, size], pending[:, :, size] = pending[:, :, size], 0.0

    if board.rising:
        one_pass(progress)
    else:
        iteration.converge(pending, one_pass, length_of(board, a, b), progress, most=np.inf)
    return found


@inlined
def _play(
    board: Scoreboard, chances: Floats, mover: int, other: int, here: Floats, onward: Floats
) -> float:
    """Play the turns that are pending `here`, and return how many they are."""
    weight, here[mover, other] = here[mover, other], 0.0
    if weight > 0.0:
        pass_on(board, chances, mover, other, weight, onward)
        onward[other, board.lost[mover]] += weight * (1.0 - chances[0])
    return float(weight)


@kernel
def _push(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    stops: Flags,
    first: int,
    last: int,
    pending: Floats,
    found: Floats,
) -> None:
    a_moves, b_moves = pending[0], pending[1]
    for high in range(first, last):
        for seating in range(2 * high + 1):
            i, j = board.order[high], board.order[seating // 2]
            if seating & 1:
                i, j = j, i
            mine, theirs = outcomes_at(board, a, i, j), outcomes_at(board, b, j, i)
            circle, either = is_circle(board, i, j), either_counts(mine[0], theirs[0])
            drawn = is_stalemate(board, i, j) and is_stalemate(board, j, i)
            if stops[i, j] or drawn or (circle and either == 0.0):
                found[0, i, j] = a_moves[i, j] if stops[i, j] else 0.0
                found[1, j, i] = b_moves[j, i] if stops[i, j] else 0.0
                a_moves[i, j] = b_moves[j, i] = 0.0
                continue
            if circle:
                a_moves[i, j] = (a_moves[i, j] + b_moves[j, i] * (1.0 - theirs[0])) / either
            # Whoever's lost turn stays in the pair goes first.
            if stays(board, i):
                found[0, i, j] = _play(board, mine, i, j, a_moves, b_moves)
            found[1, j, i] = _play(board, theirs, j, i, b_moves, a_moves)
            if not stays(board, i):
                found[0, i, j] = _play(board, mine, i, j, a_moves, b_moves)
            if circle:
                a_moves[i, j] = 0.0  # its returns have been counted


def lengths(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    i: int,
    j: int,
    limit: int,
    progress: Progress = silent,
) -> Floats:
    """The chance that a game which A begins on i against j is won on turn n, up to `limit`."""
    size = len(board.score)
    here, onward = np.zeros((2, size, size + 1))
    here[i, j], won = 1.0, [0.0]
    while len(won) <= limit:
        left = _one_turn(board, a if len(won) % 2 else b, here, onward)
        won.append(float(onward[:, size].sum()))
        onward[:, size] = 0.0
        here, onward = onward, here
        if left < _NEGLIGIBLE:
            break
        progress(max(len(won) / limit, np.log(min(left, 1.0)) / np.log(_NEGLIGIBLE)))
    return np.array(won)


@kernel_with(reorder=True)
def _one_turn(board: Scoreboard, outcomes: Outcomes, here: Floats, onward: Floats) -> float:
    """Move every game on by a turn, and return the chance that there was one to play."""
    played = 0.0
    for other in range(len(here)):
        for mover in range(len(here)):
            if here[mover, other] < 1e-24 or is_stalemate(board, mover, other):
                here[mover, other] = 0.0
            else:
                chances = outcomes_at(board, outcomes, mover, other)
                played += _play(board, chances, mover, other, here, onward)
    return played
