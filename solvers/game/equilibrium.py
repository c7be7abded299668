"""Best play for two.

`win[s, t]` is the chance of the player to move, on the standing s against t. With G the gain of a
whole turn (see `turn.backward`), whose ends are worth `after = 1 - win`,

    win[s, t] = after[t, lost[s]] + G(s against t)

A *pass* applies this to every pair from the top down, a vector of pairs at a time, and settles
circles of lost turns on the spot (see `pairs`). Where scores only rise, one pass is backward
induction. Otherwise `improvement` repeats such *direct* passes, or does without them.
"""

import functools
from typing import NamedTuple

import numpy as np

from solvers.game import improvement, roots
from solvers.game.pairs import advance, first_guess, is_circle, pin_if_stuck, write_pair
from solvers.model import Floats, Model, Progress, Scoreboard, silent
from solvers.native import threads, wavefront
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.scoreboard import stays
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_turn, sweep, turn_gain

_FAIR_CHANCE = 1e-3  # With a lower chance to bank, a player may do best to wait.


class Equilibrium(NamedTuple):
    win: Floats  # by the mover's standing and the other's
    residual: float  # a bound on the Bellman error
    passes: int


def solve(
    model: Model, board: Scoreboard, workers: int = 1, progress: Progress = silent
) -> Equilibrium:
    """Return the mover's chance at every position when both players play best."""
    size, layout = len(board.score), layout_for(model, board)
    # The extra column is for a turn that wins, which is worth 1.
    after = np.full((size, size + 1), 0.5)
    after[:, size] = 1.0
    # Each high rank has one search, so a pair inherits the slope of the pair before it.
    searches = roots.searches(size, may_be_flat=not _nobody_waits(layout, board))
    residuals = np.zeros(size)

    tiles = wavefront.tiles(board)

    def make_worker() -> threads.Call:
        lanes_of_both = lanes_for(layout), lanes_for(layout)
        return functools.partial(_settle, board, layout, *lanes_of_both, after, searches, residuals)

    def one_pass(progress: Progress) -> None:
        residuals[:] = 0.0
        threads.run(tiles, make_worker, workers, progress)

    if board.rising:
        one_pass(progress)
        change, passes = 0.0, 1
    else:
        opponent, one_seat = None, after[None]  # With no fixed opponent, A plays against itself.
        change, passes = improvement.settle(
            model, board, opponent, one_seat, one_pass, workers, progress
        )
    return Equilibrium(1.0 - after[:, :size], roots.accept(residuals + change), passes)


def _nobody_waits(layout: Layout, board: Scoreboard) -> bool:
    """Whether scores only rise and every turn has a fair chance to bank, so that nobody waits."""
    if not board.rising or board.stalemate.size:
        return False
    lanes, size = lanes_for(layout), len(board.score)
    lanes.may_pass[:] = not board.exact[0]
    for first in range(0, size, LANES):
        scores = np.minimum(np.arange(first, first + LANES), size - 1)
        # If every legal bank is worth 1, the gain of a turn is its best chance to bank.
        allowed = np.arange(size + 1)[:, None] >= scores + board.least[scores]
        lanes.worths[:], lanes.begin[:] = np.where(allowed, 1.0, -np.inf), scores
        sweep(layout, lanes, 0, LANES)
        if lanes.table[scores, layout.dice - 1, np.arange(LANES)].min() < _FAIR_CHANCE:
            return False
    return True


@helper
def _pair(board: Scoreboard, high: int, diagonal: int) -> tuple[int, int]:
    """Return the standings of the pair with this high rank on this diagonal.

    The first standing's turn is swept after the second's. So if only one standing is unchanged by a
    lost turn, that one comes first: its lost turn needs the other's new value.
    """
    a, b = board.order[diagonal - high], board.order[high]
    return (b, a) if stays(board, b) and not stays(board, a) else (a, b)


@kernel
def _settle(
    board: Scoreboard,
    layout: Layout,
    a_turns: Lanes,
    b_turns: Lanes,
    after: Floats,
    searches: Floats,
    residuals: Floats,
    start: int,
    stop: int,
    top: int,
    bottom: int,
) -> None:
    """Settle the pairs of one tile (see `wavefront`)."""
    for diagonal in range(top, bottom - 1, -1):
        first, end = wavefront.lanes_on(start, stop, diagonal)
        for lane in range(first, end):
            (a, b), search = _pair(board, start + lane, diagonal), searches[start + lane]
            set_turn(a_turns, lane, board, after, a, b)
            set_turn(b_turns, lane, board, after, b, a)
            if is_circle(board, a, b):
                guess = first_guess(after, a, b) if board.rising else after[a, b]
                roots.begin(search, 1.0 - guess, search[roots.SLOPE])
                a_worths = a_turns.worths[a_turns.begin[lane] :, lane]
                b_worths = b_turns.worths[b_turns.begin[lane] :, lane]
                pin_if_stuck(board, a, a_worths, b, b_worths, search)
            else:  # There is no circle, and x is what B's lost turn leaves to A.
                roots.pin(search, 1.0 - b_turns.lost[0, lane])

        # Each search's x is the guess at A's chance. Sweep both turns until every search has ended.
        settled = False
        while not settled:
            for lane in range(first, end):
                b_turns.lost[0, lane] = 1.0 - searches[start + lane, roots.X]
            sweep(layout, b_turns, first, end)
            for lane in range(first, end):
                if stays(board, _pair(board, start + lane, diagonal)[0]):
                    x = searches[start + lane, roots.X]
                    # A's lost turn leaves B to move in this pair, which is y in `pairs`.
                    a_turns.lost[0, lane] = x - turn_gain(layout, b_turns, lane)
            sweep(layout, a_turns, first, end)
            settled = True
            for lane in range(first, end):
                a_gain, b_gain = turn_gain(layout, a_turns, lane), turn_gain(layout, b_turns, lane)
                settled &= advance(searches[start + lane], a_gain, b_gain)

        for lane in range(first, end):
            (a, b), x = _pair(board, start + lane, diagonal), searches[start + lane, roots.X]
            a_gain, b_gain = turn_gain(layout, a_turns, lane), turn_gain(layout, b_turns, lane)
            if is_circle(board, a, b):
                error = write_pair(after, a, b, x, a_gain, b_gain)
                residuals[start + lane] = max(residuals[start + lane], error)
            else:
                # `after[b, a]` is A's chance with B to move, and `after[a, b]` the reverse.
                after[b, a] = min(max(x - b_gain, 0.0), 1.0)
                after[a, b] = min(max(1.0 - a_turns.lost[0, lane] - a_gain, 0.0), 1.0)
