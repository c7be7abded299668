"""Two fixed policies against each other, forwards: where and when their turns begin.

Tables are indexed as in `evaluate`: by the seat to move, its standing and the other's, whose last
column is where the other has won.

The chance of reaching a position is `pending` until its turn is played. A *knock* is a bank that
sets the other player back. Knocks are collected apart and delivered after each pass, because they
lead to rows that another thread may be writing.
"""

import functools

import numpy as np

from solvers.game import iteration
from solvers.game.evaluate import PASSES_TO_A_BLEND, length_of, tiles_of
from solvers.game.pairs import either_counts
from solvers.model import Flags, Floats, Progress, Scoreboard, silent
from solvers.native import threads, wavefront
from solvers.native.jit import helper, kernel
from solvers.scoreboard import is_stalemate
from solvers.turn.ends import Side, pass_on, side_of
from solvers.turn.forward import Outcomes, plan_start, slices

_NEGLIGIBLE = 1e-14  # a chance that a game is still going on
_UNREACHED = 1e-24  # a chance to be at one position


def visits(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    begin: Floats,
    progress: Progress = silent,
    stops: Flags | None = None,
    workers: int = 1,
) -> Floats:
    """Return the mean number of turns begun at each position, given the chances to `begin` there.

    The last column holds the chance of each way for the game to be won. A game is followed no
    further than a pair that is flagged in `stops`, which is indexed by A's standing and B's. Nor is
    it followed into a draw, or a circle that nobody can leave.
    """
    size, starts, tiles = len(board.score), np.nonzero(begin), tiles_of(board).backwards()
    stops = np.zeros((0, 0), np.bool_) if stops is None else stops
    found, pending, knocks = (np.zeros(begin.shape) for _ in range(3))
    one_tile = functools.partial(push, board, a, b, stops, pending, knocks, found)

    def deliver(seat: int) -> None:
        _deliver(board, knocks[seat], pending[seat])

    def one_pass(progress: Progress) -> None:
        """Move all that is pending forwards. What falls back is left for the next pass."""
        pending[starts] += begin[starts]
        threads.run(tiles, lambda: one_tile, workers, progress)
        threads.run(threads.Schedule.independent([(0,), (1,)]), lambda: deliver, workers)
        found[:, :, size], pending[:, :, size] = pending[:, :, size], 0.0

    if board.rising:
        one_pass(progress)
    else:
        mixer = iteration.Mixer(pending, workers, every=PASSES_TO_A_BLEND, most=np.inf)
        iteration.converge(mixer, one_pass, length_of(board, a, b), progress)
    return found


@helper
def _play(
    outcomes: Outcomes, mover: Side, other: Side, pending: Floats, onward: Floats, knocks: Floats
) -> float:
    """Play the turns that are `pending` at one position, and return how many they are.

    Only the other's row of `onward` and `knocks` is written, so threads never share a row.
    """
    i, j = mover.standing, other.standing
    weight, pending[i, j] = pending[i, j], 0.0
    if weight > 0.0:
        plan = plan_start(outcomes, i, j)
        pass_on(outcomes.chances, plan, weight, onward[j], knocks[j], mover, other)
        # A plan's first entry is the chance that the turn banks, so the rest is a lost turn.
        onward[j, mover.lost] += weight * (1.0 - outcomes.chances[plan])
    return float(weight)


@kernel
def _deliver(board: Scoreboard, knocks: Floats, onward: Floats) -> None:
    """Add each knock to `onward`, in the row of the standing to which the other player fell."""
    for other, knocked in enumerate(knocks):
        for mine in range(len(board.score)):
            if knocked[mine] != 0.0:
                is_level = board.score[mine] == board.score[other]
                theirs = board.joined[other] if is_level else board.overtaken[other]
                onward[theirs, mine] += knocked[mine]
                knocked[mine] = 0.0


@kernel
def push(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    stops: Flags,
    pending: Floats,
    knocks: Floats,
    found: Floats,
    start: int,
    stop: int,
    top: int,
    bottom: int,
) -> None:
    """Play the pending turns of one tile, with A on i and B on j, and count them in `found`.

    This is the transpose of a pass of `evaluate`.
    """
    a_moves, b_moves = pending[0], pending[1]
    for high in range(start, stop):
        higher = side_of(board, board.order[high])
        first, end = wavefront.lows_in(top, bottom, high)
        for low in range(first, end):
            lower = side_of(board, board.order[low])
            for a_is_lower in range(2 if low < high else 1):
                mine, theirs = (lower, higher) if a_is_lower else (higher, lower)
                i, j = mine.standing, theirs.standing
                stopped = len(stops) > 0 and stops[i, j]
                ended = is_stalemate(board, i, j) and is_stalemate(board, j, i)
                circle = mine.lost == i and theirs.lost == j
                if circle and not stopped:
                    b_bank_chance = b.chances[plan_start(b, j, i)]
                    either_banks = either_counts(a.chances[plan_start(a, i, j)], b_bank_chance)
                    ended |= either_banks == 0.0
                    if not ended:
                        # Count all of A's turns in the circle at once: those that arrive, directly
                        # or by B's lost turn, repeat until somebody banks.
                        a_moves[i, j] = (
                            a_moves[i, j] + b_moves[j, i] * (1.0 - b_bank_chance)
                        ) / either_banks
                if stopped or ended:
                    found[0, i, j] = a_moves[i, j] if stopped else 0.0
                    found[1, j, i] = b_moves[j, i] if stopped else 0.0
                    a_moves[i, j] = b_moves[j, i] = 0.0
                    continue
                # Whoever's lost turn stays in the pair goes first.
                for seat in (0, 1) if mine.lost == i else (1, 0):
                    own, mover, other = (b, theirs, mine) if seat else (a, mine, theirs)
                    found[seat, mover.standing, other.standing] = _play(
                        own, mover, other, pending[seat], pending[1 - seat], knocks[1 - seat]
                    )
                if circle:
                    a_moves[i, j] = 0.0  # The returns to this position have been counted.


def lengths(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    i: int,
    j: int,
    limit: int,
    progress: Progress = silent,
    workers: int = 1,
) -> Floats:
    """Return the chance that the game is won on turn n, up to `limit`. A begins on i against j."""
    size = len(board.score)
    current, onward, knocks = np.zeros((3, size, size + 1))
    current[i, j], won, played = 1.0, [0.0], np.zeros(size)
    shares = threads.Schedule.independent(slices(size, size * board.longest))

    def play(first: int, end: int) -> None:
        # `won` begins with an entry for turn 0, so its length is this turn's number. A has the odd
        # turns.
        _one_turn(board, a if len(won) % 2 else b, current, onward, knocks, played, first, end)

    while len(won) <= limit:
        threads.run(shares, lambda: play, workers)
        if not board.rising:
            _deliver(board, knocks, onward)
        won.append(float(onward[:, size].sum()))
        onward[:, size] = 0.0
        current, onward, unfinished = onward, current, played.sum()
        if unfinished < _NEGLIGIBLE:
            break
        progress(max(len(won) / limit, np.log(min(unfinished, 1.0)) / np.log(_NEGLIGIBLE)))
    return np.array(won)


@kernel
def _one_turn(
    board: Scoreboard,
    outcomes: Outcomes,
    current: Floats,
    onward: Floats,
    knocks: Floats,
    played: Floats,
    first: int,
    end: int,
) -> None:
    """Play one turn against a range of others. `played` gets the chance that there was one."""
    for other in range(first, end):
        played[other], waiting = 0.0, side_of(board, other)
        for mover in range(len(current)):
            if current[mover, other] < _UNREACHED or is_stalemate(board, mover, other):
                current[mover, other] = 0.0
            else:
                played[other] += _play(
                    outcomes, side_of(board, mover), waiting, current, onward, knocks
                )
