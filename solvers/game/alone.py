"""The turns that a fixed policy takes to finish alone, while the opponent stands still."""

import math

import numpy as np

from solvers.model import Floats, Outcomes, Scoreboard
from solvers.native.jit import helper, kernel, kernel_with
from solvers.policy.table import plan_start
from solvers.turn.ends import side_of, spread_forwards
from solvers.turn.forward import slices

NEGLIGIBLE = 1e-17  # a chance to be still playing, below which no more turns are followed
_UNREACHED = 1e-34  # A standing with a lower chance than this is skipped.


def turns_alone(
    board: Scoreboard, outcomes: Outcomes, mover: int, other: int, limit: int
) -> tuple[Floats, Floats]:
    """Return the chances to finish on turn n, and to be playing after it, for n up to `limit`.

    The player starts on the standing `mover`, and the opponent stays on `other`.
    """
    # These hold the chance of each standing, now and after the next turn. A win comes last.
    current, onward = np.zeros((2, len(board.score) + 1))
    finished = np.zeros(limit + 1)
    still_playing = np.zeros(limit + 1)
    current[mover] = still_playing[0] = 1.0
    # The turns are played in short kernel calls, so that Ctrl-C is heard.
    rough_turn_cost = len(board.score) * board.longest // 8 + 1
    for first, last in slices(limit, rough_turn_cost):
        if still_playing[first] >= NEGLIGIBLE:
            turns = slice(first + 1, last + 1)
            _play(board, outcomes, other, current, onward, finished[turns], still_playing[turns])
    return finished, still_playing


@helper
def _take_turn(
    board: Scoreboard, outcomes: Outcomes, mover: int, other: int, weight: float, onward: Floats
) -> None:
    """Add to `onward` the chance of each standing after a turn, times `weight`. `other` stays."""
    offset = plan_start(outcomes, mover, other)
    mover_side, other_side = side_of(board, mover), side_of(board, other)
    # `spread_forwards` takes a row for each standing of the opponent, or one row for playing alone.
    one_row = onward[None, :]  # numba 0.61 cannot compile the shorter `onward[None]`.
    spread_forwards(outcomes.chances, offset, weight, one_row, mover_side, other_side)


@kernel_with(reorder=True)
def _play(
    board: Scoreboard,
    outcomes: Outcomes,
    other: int,
    current: Floats,
    onward: Floats,
    finished: Floats,
    still_playing: Floats,
) -> None:
    """Play `len(finished)` more turns, from the `current` chance of each standing."""
    size = len(board.score)
    for turn in range(len(finished)):
        for mover in range(size):
            if current[mover] > _UNREACHED:
                _take_turn(board, outcomes, mover, other, current[mover], onward)
        unfinished = 0.0
        for mover in range(size):
            current[mover] = onward[mover]
            onward[mover] = 0.0
            unfinished += current[mover]
        finished[turn] = onward[size]
        still_playing[turn] = unfinished
        onward[size] = 0.0
        if unfinished < NEGLIGIBLE:
            break


def mean_turns(
    board: Scoreboard,
    outcomes: Outcomes,
    other: int,
    *,
    sudden_end: float = 0.0,
    never: float = math.inf,
) -> Floats:
    """Return the mean turns to finish from each standing, while the opponent stays on `other`.

    Being stuck for ever counts as taking `never` turns, and no mean is higher than that.
    `sudden_end` gives each turn a small extra chance to finish, so only a dead end is then stuck.
    """
    size = len(board.score)
    transitions = np.zeros((size, size + 1))
    _fill_transitions(board, outcomes, other, transitions)
    transitions[:, size] += sudden_end
    transitions[board.dead_end >= 0] = 0.0  # A dead end has no exit, so it gets `never`.
    # Sort the rows and columns by `board.order`, with the win still last. Few turns then lead to an
    # earlier standing, so the matrix is nearly triangular and elimination is quick.
    transitions = transitions[np.ix_(board.order, np.append(board.order, size))]
    turns = np.ones(size)
    _eliminate(transitions, turns, never)
    return turns[np.argsort(board.order)]  # This undoes the sorting.


@kernel
def _fill_transitions(
    board: Scoreboard, outcomes: Outcomes, other: int, transitions: Floats
) -> None:
    """Fill in the chance that one turn leads from each standing to each other, or to a win."""
    for mover in range(len(transitions)):
        _take_turn(board, outcomes, mover, other, 1.0, transitions[mover])


@kernel_with(reorder=True)
def _eliminate(transitions: Floats, turns: Floats, never: float) -> None:
    """Solve turns = 1 + transitions @ turns in place, by Gaussian elimination.

    `turns` must hold ones. The last column of `transitions` is the chance to finish. A standing's
    `exits` are its chances to move on to a later column. Its equation is divided by their sum, the
    chance of leaving, because taking 1 minus the chance of staying would round tiny chances to 0.
    """
    for pivot in range(len(transitions)):
        exits = transitions[pivot, pivot + 1 :]
        leaving_chance = 0.0
        for chance in exits:
            leaving_chance += chance
        if leaving_chance == 0.0:
            # Play never gets beyond this standing, so it counts as finishing after `never` turns.
            exits[-1] = 1.0
            turns[pivot] = never
            leaving_chance = 1.0
        turns[pivot] = min(turns[pivot] / leaving_chance, never)
        for column in range(len(exits)):
            exits[column] /= leaving_chance
        # Where a later standing falls back to the pivot, send it on to the pivot's exits instead.
        for later in range(pivot + 1, len(transitions)):
            to_pivot = transitions[later, pivot]
            row = transitions[later, pivot + 1 :]
            if to_pivot > 0.0:
                turns[later] += to_pivot * turns[pivot]
                for column in range(len(exits)):
                    row[column] += to_pivot * exits[column]
    # Each standing now leads only to later ones, so substitute from the last one back.
    for pivot in range(len(transitions) - 1, -1, -1):
        for column in range(pivot + 1, len(transitions)):
            if transitions[pivot, column] > 0.0:
                turns[pivot] = min(turns[pivot] + transitions[pivot, column] * turns[column], never)
