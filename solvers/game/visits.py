"""Two fixed policies against each other, followed forwards: where and when their turns begin.

`a` and `b` are the outcomes of the players A and B. Arrays are indexed by the seat to move (0 for
A), its standing and the other's. An extra last column stands for the other having won.

The chance of reaching a position waits in the array `pending`. Playing that position's turn counts
the chance in the array `found`, and passes it on to the positions to which the turn leads. Where
scores can fall, some chance lands on a position that the pass has already played, and stays in
`pending`. The next pass starts from that remainder plus the game's start, and overwrites `found`.
So the remainder does not drain to 0: it settles, and `found` then counts the whole game.
"""

import functools

import numpy as np

from solvers.game import blocks, iteration
from solvers.game.evaluate import length_of, mixer_for
from solvers.game.pairs import chance_either_banks
from solvers.model import Flags, Floats, Ints, Outcomes, Progress, Scoreboard, silent
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.policy.table import plan_start
from solvers.scoreboard import is_stalemate
from solvers.turn.ends import Side, side_of, spread_forwards

_NEGLIGIBLE = 1e-14  # `lengths` stops once the chance of playing on is below this.
_UNREACHED = 1e-24  # `lengths` skips a position with a lower chance than this.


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
    won_column = len(board.score)
    starts = np.nonzero(begin)
    stops = np.zeros((0, 0), np.bool_) if stops is None else stops
    found = np.zeros(begin.shape)
    pending = np.zeros(begin.shape)
    schedule = blocks.schedule(board).backwards()
    push_call = functools.partial(push, board, a, b, stops, pending, found)

    def one_pass(progress: Progress) -> None:
        """Recompute `found` from `begin`, and from what fell back to `pending` in the last pass."""
        pending[starts] += begin[starts]
        threads.run(schedule, lambda: push_call, workers, progress)
        found[:, :, won_column] = pending[:, :, won_column]
        pending[:, :, won_column] = 0.0

    if board.rising:
        one_pass(progress)
    else:
        mixer = mixer_for(board, pending, workers, most=np.inf)  # Mean counts can exceed 1.
        iteration.converge(mixer, one_pass, length_of(board, a, b), progress)
    return found


@helper
def _play(outcomes: Outcomes, mover: Side, other: Side, pending: Floats, onward: Floats) -> float:
    """Move one position's `pending` chance to where its turn leads in `onward`, and return it."""
    weight = pending[mover.standing, other.standing]
    pending[mover.standing, other.standing] = 0.0
    if weight > 0.0:
        offset = plan_start(outcomes, mover.standing, other.standing)
        spread_forwards(outcomes.chances, offset, weight, onward, mover, other)
    return float(weight)


@kernel
def push(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    stops: Flags,
    pending: Floats,
    found: Floats,
    a_layer: Ints,
    b_layer: Ints,
    first: int,
    end: int,
) -> None:
    """Play the pending turns of some pairs from two layers, and count them in `found`.

    A layer lists its standings from the highest score down, and a *depth* is an index into it. The
    pairs played are those whose lesser depth is in `range(first, end)`. Chance flows towards higher
    scores, so the lowest go first, which is the reverse of the order that `blocks` describes.
    """
    for depth in range(end - 1, first - 1, -1):
        # Take first the pairs in which B leads, and then those in which A leads or is level.
        if depth < len(b_layer):
            for a_standing in a_layer[depth + 1 :][::-1]:
                _push_pair(board, a, b, stops, pending, found, a_standing, b_layer[depth])
        if depth < len(a_layer):
            for b_standing in b_layer[depth:][::-1]:
                _push_pair(board, a, b, stops, pending, found, a_layer[depth], b_standing)


@helper
def _push_pair(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    stops: Flags,
    pending: Floats,
    found: Floats,
    a_standing: int,
    b_standing: int,
) -> None:
    """Play the pending turns at both positions of a pair."""
    a_side = side_of(board, a_standing)
    b_side = side_of(board, b_standing)
    # These index the pair's two positions in `pending` and `found`.
    a_to_move = (0, a_standing, b_standing)
    b_to_move = (1, b_standing, a_standing)
    stopped = len(stops) > 0 and stops[a_standing, b_standing]
    is_draw = is_stalemate(board, a_standing, b_standing)
    is_draw = is_draw and is_stalemate(board, b_standing, a_standing)
    is_circle = a_side.lost == a_standing and b_side.lost == b_standing
    if is_circle and not stopped:
        # The first of a turn's outcomes is the chance that it banks at all.
        b_banks = b.chances[plan_start(b, b_standing, a_standing)]
        a_banks = a.chances[plan_start(a, a_standing, b_standing)]
        either_banks = chance_either_banks(a_banks, b_banks)
        is_draw |= either_banks == 0.0
        if not is_draw:
            # Count all of A's turns in the circle at once: those that arrive, directly or by B's
            # lost turn, repeat until somebody banks.
            arriving = pending[a_to_move] + pending[b_to_move] * (1.0 - b_banks)
            pending[a_to_move] = arriving / either_banks
    if stopped or is_draw:
        found[a_to_move] = pending[a_to_move] if stopped else 0.0
        found[b_to_move] = pending[b_to_move] if stopped else 0.0
        pending[a_to_move] = pending[b_to_move] = 0.0
        return
    # If A's lost turn stays in the pair, it adds to B's position, so A's turn is played first.
    seat_order = (0, 1) if a_side.lost == a_standing else (1, 0)
    for seat in seat_order:
        own, mover, other = (b, b_side, a_side) if seat else (a, a_side, b_side)
        played = _play(own, mover, other, pending[seat], pending[1 - seat])
        found[seat, mover.standing, other.standing] = played
    if is_circle:
        pending[a_to_move] = 0.0  # Dividing by `either_banks` already counted B's lost turns.


def lengths(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    a_standing: int,
    b_standing: int,
    limit: int,
    progress: Progress = silent,
    workers: int = 1,
) -> Floats:
    """Return the chance that the game is won on turn n, for n up to `limit`. A moves first."""
    size = won_column = len(board.score)
    current, onward = np.zeros((2, size, size + 1))  # the positions before this turn, and after it
    current[a_standing, b_standing] = 1.0
    won = [0.0]  # by turn
    played = np.zeros(size)  # the chance that this turn is played, by the other's standing
    schedule = blocks.schedule(board)

    def play(movers: Ints, others: Ints, first: int, end: int) -> None:
        outcomes = a if len(won) % 2 else b  # `len(won)` is this turn's number. A has the odd ones.
        # The order does not matter here, so the schedule's range only serves to divide `others`.
        _one_turn(board, outcomes, current, onward, played, movers, others[first:end])

    while len(won) <= limit:
        played[:] = 0.0
        threads.run(schedule, lambda: play, workers)
        won.append(float(onward[:, won_column].sum()))
        onward[:, won_column] = 0.0
        current, onward = onward, current
        unfinished = played.sum()
        if unfinished < _NEGLIGIBLE:
            break
        # The loop ends at `limit` or at `_NEGLIGIBLE`, so report whichever is nearer.
        progress(max(len(won) / limit, np.log(min(unfinished, 1.0)) / np.log(_NEGLIGIBLE)))
    return np.array(won)


@kernel
def _one_turn(
    board: Scoreboard,
    outcomes: Outcomes,
    current: Floats,
    onward: Floats,
    played: Floats,
    movers: Ints,
    others: Ints,
) -> None:
    """Play each mover's turn against each other, and add the chance of that turn to `played`."""
    for other in others:
        other_side = side_of(board, other)
        for mover in movers:
            if current[mover, other] < _UNREACHED or is_stalemate(board, mover, other):
                current[mover, other] = 0.0
            else:
                played[other] += _play(outcomes, side_of(board, mover), other_side, current, onward)
