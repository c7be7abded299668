"""Passes over the pairs of standings with every turn fixed, and exact matches by such passes.

A *fixed turn* is one whose moves are decided, so that only its `Outcomes` matter. In the arguments,
`a` and `b` are the outcomes of the players A and B.

In a match, the array `chances[seat, mover, other]` holds A's chance to win with that seat to move:
0 for A, and 1 for B. `mover` and `other` are standings, and the last column is where the other has
won. If A plays itself, then one seat's chances are 1 minus the other's. So the array may have a
*single seat*, at index 0. It is the seat with B to move, so it holds the chance of whoever waits.

A pass updates each pair's chances from those of the pairs that its turns lead to. The module
`blocks` sets the order, and `pairs` has the equations. Where scores only rise one pass is enough,
and otherwise passes are repeated.
"""

import functools

import numpy as np

from solvers.game import blocks, iteration
from solvers.game.alone import mean_turns
from solvers.game.pairs import fixed_chance
from solvers.model import Floats, Ints, Outcomes, Progress, Scoreboard, iteration_bytes, silent
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import prefetch
from solvers.policy.table import plan_start
from solvers.turn.ends import Side, mean_worth, side_of

_PAIRS_AHEAD = 3  # A turn is prefetched this many pairs before it is needed.
_INDEX_PAIRS_AHEAD = 9  # Its entry in `plan_at` is prefetched earlier still.
_PASSES_PER_BLEND = 2  # Mixing after every pass costs more, and saves no passes.


def match(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    progress: Progress = silent,
    start: tuple[int, int] | None = None,
    workers: int = 1,
) -> tuple[float, float]:
    """Return A's chance going first and going second. `start` has A's and B's standings."""
    chances = even_chances(board)
    one_pass = fixed_pass(board, a, b, chances, workers)
    if board.rising:
        one_pass(progress)
    else:
        mixer = mixer_for(board, chances, workers)
        iteration.converge(mixer, one_pass, length_of(board, a, b), progress)
    a_start, b_start = start or (board.start, board.start)
    going_first, going_second = np.clip(
        [chances[0, a_start, b_start], chances[1, b_start, a_start]], 0.0, 1.0
    ).tolist()
    return going_first, going_second


def memory(board: Scoreboard) -> int:
    """Return the bytes that a match takes. One pass needs only the two seats' arrays of doubles."""
    size = len(board.score)
    return 2 * 8 * size**2 if board.rising else iteration_bytes(size, 2, with_store=False)


def length_of(board: Scoreboard, *players: Outcomes) -> float:
    """Estimate the turns of a game as those that the quickest player takes alone."""
    return min(float(mean_turns(board, player, board.start)[board.start]) for player in players)


def even_chances(board: Scoreboard) -> Floats:
    """Return the `chances` of a match, with a half at every unfinished position."""
    size = len(board.score)
    chances = np.full((2, size, size + 1), 0.5)
    chances[0, :, size] = 0.0  # B has won.
    chances[1, :, size] = 1.0  # A has won.
    return chances


def fixed_pass(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    chances: Floats,
    workers: int,
    corrections: Floats | None = None,
) -> iteration.Pass:
    """Return a function that makes one pass over the `chances` of a match.

    `corrections[mover, other]` is how much more A's best turn is worth than its fixed one, and is
    added to that turn's value. With a single seat, it applies to B's turns too.
    """
    added = np.zeros((0, 0)) if corrections is None else corrections
    settle = functools.partial(_settle, board, a, b, added, chances)
    schedule = blocks.schedule(board, against_itself=len(chances) == 1)
    return functools.partial(threads.run, schedule, lambda: settle, workers)


def mixer_for(board: Scoreboard, array: Floats, workers: int, most: float = 1.0) -> iteration.Mixer:
    """Return an Anderson mixer for an array like `chances`, whose values run from 0 to `most`.

    Only the values that a pass reads before it writes them need mixing. A turn leads to those when
    it sets a player back. A column is the standing of the player whose turn has just ended. So the
    columns to mix are those after a fine, on the barrel after a push, and on 0 after the truck.
    """
    rank = np.argsort(board.order)  # This is each standing's place in the order of progress.
    lost_turn_sets_back = rank[board.lost] < rank
    after_fine = board.lost[lost_turn_sets_back]
    on_barrel = np.flatnonzero(board.pushed != np.arange(len(rank)))
    after_truck = board.base  # These are the standings with score 0 in the layers that banks reach.
    columns = np.unique(np.concatenate([after_fine, on_barrel, after_truck]))
    return iteration.Mixer(array, workers, columns, _PASSES_PER_BLEND, most)


@kernel
def _settle(
    board: Scoreboard,
    a: Outcomes,
    b: Outcomes,
    corrections: Floats,
    chances: Floats,
    a_layer: Ints,
    b_layer: Ints,
    first: int,
    end: int,
) -> None:
    """Update the pairs of a standing from `a_layer` and one from `b_layer`.

    A layer lists its standings from the highest score down, and a *depth* is an index into it. A
    pair's `leader` has the lesser depth, and this call covers the leaders in `range(first, end)`.
    """
    # If A plays itself within one layer, a pair with the seats swapped is the same pair.
    both_ways = len(chances) == 2 or a_layer[0] != b_layer[0]
    for depth in range(first, end):
        # Take first the pairs in which A leads or is level, and then those in which B leads.
        if depth < len(a_layer):
            leader = side_of(board, a_layer[depth])
            trailers = b_layer[depth:]
            for place, trailer in enumerate(trailers):
                _fetch_turns(board, a, b, leader.standing, trailers, place)
                _settle_pair(a, b, corrections, chances, leader, side_of(board, trailer))
        if both_ways and depth < len(b_layer):
            leader = side_of(board, b_layer[depth])
            trailers = a_layer[depth + 1 :]
            for place, trailer in enumerate(trailers):
                _fetch_turns(board, b, a, leader.standing, trailers, place)
                _settle_pair(a, b, corrections, chances, side_of(board, trailer), leader)


@helper
def _fetch_turns(
    board: Scoreboard,
    leading: Outcomes,
    trailing: Outcomes,
    leader: int,
    trailers: Ints,
    place: int,
) -> None:
    """Prefetch the outcomes that a pair a little after `trailers[place]` will need.

    A player with one column in `plan_at` ignores the opponent, so its few outcomes stay cached.
    """
    soon = trailers[min(place + _PAIRS_AHEAD, len(trailers) - 1)]
    if leading.plan_at.shape[1] > 1:
        offset = plan_start(leading, leader, soon)
        prefetch(leading.chances, offset, offset + board.need[leader])
    if trailing.plan_at.shape[1] > 1:
        offset = plan_start(trailing, soon, leader)
        prefetch(trailing.chances, offset, offset + board.need[soon])
        # These entries of `plan_at` lie far apart, so they would miss the cache too.
        later = trailers[min(place + _INDEX_PAIRS_AHEAD, len(trailers) - 1)]
        entry = later * trailing.plan_at.shape[1] + leader
        prefetch(trailing.plan_at, entry, entry + 1)


@helper
def _settle_pair(
    a: Outcomes, b: Outcomes, corrections: Floats, chances: Floats, a_side: Side, b_side: Side
) -> None:
    """Update A's chance at both positions of a pair.

    As in `pairs`, `a_banks` is the chance that A's turn banks, and `a_worth` the sum over its banks
    of chance times A's chance to win afterwards. `b_banks` and `b_worth` are the same for B's turn.
    """
    is_single_seat = len(chances) == 1
    a_to_move = chances[0]
    b_to_move = chances[len(chances) - 1]  # With a single seat, this is the same array.
    a_standing, b_standing = a_side.standing, b_side.standing
    a_offset = plan_start(a, a_standing, b_standing)
    b_offset = plan_start(b, b_standing, a_standing)
    a_banks = a.chances[a_offset]
    b_banks = b.chances[b_offset]
    a_worth = mean_worth(a.chances, a_offset, b_to_move, a_side, b_side)
    b_worth = mean_worth(b.chances, b_offset, a_to_move, b_side, a_side)
    after_b_lost = a_to_move[a_standing, b_side.lost]  # This is A's chance if B loses the turn.
    if len(corrections):
        a_worth += corrections[a_standing, b_standing]
    if is_single_seat:  # What was read for B's turn is B's own chance, so turn it into A's.
        b_correction = corrections[b_standing, a_standing] if len(corrections) else 0.0
        b_worth = b_banks - b_worth - b_correction
        after_b_lost = 1.0 - after_b_lost
    # Add the worth of A's lost turn. If that leaves A's standing as it is, B's turn in this same
    # pair comes next. If B's lost turn changes no standing either, the pair is a circle.
    if a_side.lost != a_standing:
        a_chance = a_worth + (1.0 - a_banks) * b_to_move[b_standing, a_side.lost]
    elif b_side.lost != b_standing:
        a_chance = a_worth + (1.0 - a_banks) * (b_worth + (1.0 - b_banks) * after_b_lost)
    else:
        a_chance = fixed_chance(a_worth, a_banks, b_worth, b_banks)
    # A single seat holds the chance of the player who is not to move.
    a_to_move[a_standing, b_standing] = 1.0 - a_chance if is_single_seat else a_chance
    if b_side.lost == b_standing:  # B's lost turn leads to the position that was just updated.
        after_b_lost = a_chance
    b_to_move[b_standing, a_standing] = b_worth + (1.0 - b_banks) * after_b_lost
