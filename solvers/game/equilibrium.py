"""Best play for two.

`win[s, t]` is the chance of the player to move, on the standing s against t. The solver works on
`after = 1 - win`. So `after[t, s]` is the chance of a player who has just ended a turn on s, with
the other to move on t. A position is worth its lost turn plus its best turn's gain over that:

    win[s, t] = after[t, lost[s]] + gain(s against t)

A *direct pass* applies this to every pair of standings, from the highest scores down, with one pair
in each lane of a vector. A standing's *rank* is its place in order of score, so a pair has a high
and a low rank. The pairs with one sum of ranks are a *diagonal*, and are swept side by side.
`wavefront` cuts a pass into *tiles*, each a few diagonals of a few high ranks.

In a *circle*, where no lost turn changes a standing, the pair's two positions depend on each other,
so the pass searches for the chance that fits both (see `pairs`). `improvement.settle` decides which
passes to make, and has `_settle` run on each tile. Where scores only rise, one pass is enough.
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

_LOW_BANK_CHANCE = 1e-3  # With a lower chance to bank, a player may do best to wait.


class Equilibrium(NamedTuple):
    win: Floats  # by the mover's standing and the other's
    residual: float  # a bound on the Bellman error
    passes: int


def solve(
    model: Model, board: Scoreboard, workers: int = 1, progress: Progress = silent
) -> Equilibrium:
    """Return the mover's chance at every position when both players play best."""
    size = len(board.score)
    layout = layout_for(model, board)
    # The extra column is for a turn that wins, which is worth 1.
    after = np.full((size, size + 1), 0.5)
    after[:, size] = 1.0
    # Each high rank has one root search, so a pair starts from the slope that the last one found.
    # If a player may do best to wait, many chances nearly fit a circle, and the slope may be 0.
    searches = roots.searches(size, may_be_flat=not _nobody_waits(layout, board))
    residuals = np.zeros(size)

    def make_worker() -> threads.Call:
        lanes_of_both = lanes_for(layout), lanes_for(layout)
        return functools.partial(_settle, board, layout, *lanes_of_both, after, searches, residuals)

    # `settle` takes an array of chances for each seat. Both players play alike, so one serves.
    single_seat = after[np.newaxis]
    residual, passes = improvement.settle(
        model, board, None, single_seat, make_worker, residuals, workers, progress
    )
    return Equilibrium(1.0 - after[:, :size], residual, passes)


def _nobody_waits(layout: Layout, board: Scoreboard) -> bool:
    """Whether it is certain that nobody does best to wait, by losing turns on purpose.

    That holds if scores only rise, and every turn can be played with a fair chance to bank.
    """
    if not board.rising or board.stalemate.size:
        return False
    lanes = lanes_for(layout)
    size = len(board.score)
    lanes.may_pass[:] = not board.exact[0]
    for first in range(0, size, LANES):
        scores = np.minimum(np.arange(first, first + LANES), size - 1)  # Each lane takes one.
        # Since scores only rise, row n of `lanes` is where the score plus the steps in hand make n.
        is_legal_bank = np.arange(size + 1)[:, None] >= scores + board.least[scores]
        # If a legal bank is worth 1 and a lost turn 0, a turn's gain is its best chance to bank.
        lanes.worths[:] = np.where(is_legal_bank, 1.0, -np.inf)
        lanes.begin[:] = scores
        sweep(layout, lanes, 0, LANES)
        bank_chances = lanes.gains[scores, layout.dice - 1, np.arange(LANES)]
        if bank_chances.min() < _LOW_BANK_CHANCE:
            return False
    return True


@helper
def _pair(board: Scoreboard, high_rank: int, diagonal: int) -> tuple[int, int]:
    """Return A's and B's standings, in the pair with this high rank on this diagonal.

    If a lost turn leaves just one of the standings unchanged, that standing is A's. The worth of
    A's lost turn then depends on B's turn in this same pair, which `_settle` sweeps first.
    """
    a = board.order[diagonal - high_rank]
    b = board.order[high_rank]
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
    """Update `after` for a tile: high ranks in `range(start, stop)`, diagonals `top` to `bottom`.

    A pair has the player A on the standing `a`, and B on `b`. So `after[b, a]` is A's chance with B
    to move, and `after[a, b]` is B's with A to move. Let x be A's chance after B's lost turn. In a
    circle that turn leads back to the pair, so x is searched for until the gains of both turns are
    equal (see `pairs`). For each diagonal, load both turns of a pair into each lane, sweep until
    every search has ended, and store the chances.
    """
    for diagonal in range(top, bottom - 1, -1):
        first, end = wavefront.lanes_on(start, stop, diagonal)
        for lane in range(first, end):
            a, b = _pair(board, start + lane, diagonal)
            search = searches[start + lane]
            set_turn(a_turns, lane, board, after, a, b)
            set_turn(b_turns, lane, board, after, b, a)
            if is_circle(board, a, b):
                b_chance = first_guess(after, a, b) if board.rising else after[a, b]
                roots.begin(search, 1.0 - b_chance, search[roots.SLOPE])
                a_worths = a_turns.worths[a_turns.begin[lane] :, lane]
                b_worths = b_turns.worths[b_turns.begin[lane] :, lane]
                pin_if_stuck(board, a, a_worths, b, b_worths, search)
            else:  # B's lost turn leads to another pair, so x is known and the search ends at once.
                roots.pin(search, 1.0 - b_turns.lost[lane])

        settled = False
        while not settled:
            for lane in range(first, end):
                b_turns.lost[lane] = 1.0 - searches[start + lane, roots.X]
            sweep(layout, b_turns, first, end)
            for lane in range(first, end):
                a, _ = _pair(board, start + lane, diagonal)
                if stays(board, a):
                    x = searches[start + lane, roots.X]
                    # A's lost turn leads to B's turn in this pair, worth 1 - x + gain to B.
                    a_turns.lost[lane] = x - turn_gain(layout, b_turns, lane)
            sweep(layout, a_turns, first, end)
            settled = True
            for lane in range(first, end):
                a_gain = turn_gain(layout, a_turns, lane)
                b_gain = turn_gain(layout, b_turns, lane)
                settled &= advance(searches[start + lane], a_gain, b_gain)

        for lane in range(first, end):
            a, b = _pair(board, start + lane, diagonal)
            x = searches[start + lane, roots.X]
            a_gain = turn_gain(layout, a_turns, lane)
            b_gain = turn_gain(layout, b_turns, lane)
            if is_circle(board, a, b):
                error = write_pair(after, a, b, x, a_gain, b_gain)
                residuals[start + lane] = max(residuals[start + lane], error)
            else:
                # Each is one minus the mover's chance, which is their lost turn plus their gain.
                after[b, a] = min(max(x - b_gain, 0.0), 1.0)
                after[a, b] = min(max(1.0 - a_turns.lost[lane] - a_gain, 0.0), 1.0)
