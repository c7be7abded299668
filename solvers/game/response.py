"""The best response to a fixed policy.

The player A plays best, and B plays the policy. Their standings are `a` and `b`. As in `pairs`,
`b_banks` is the chance that B's turn banks, and `b_worth` is the sum, over those banks, of each
bank's chance times A's chance to win after it.

Let x be A's chance after B loses a turn, and `lost` the worth of A's lost turn. Let gain(lost) be
what A's best turn gains over that (see `turn.backward`). In a circle, where a lost turn changes
neither standing, x is also the chance that we seek, `win[a, b]`, and

    lost = b_worth + (1 - b_banks) x        x = lost + gain(lost)

The secant search in the module `roots` solves this for x, in direct passes like those of
`equilibrium`. Outside a circle, x is read from `win`, and one sweep is enough.
"""

import functools

import numpy as np

from solvers.game import evaluate, improvement, roots
from solvers.game.pairs import first_guess, is_circle
from solvers.model import Floats, Model, Outcomes, Progress, Scoreboard, silent
from solvers.native import threads, wavefront
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.policy.table import plan_start
from solvers.scoreboard import best_bank_worth, limits_at, stays
from solvers.turn.ends import mean_worth, side_of
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_turn, sweep, turn_gain


def solve(
    model: Model,
    board: Scoreboard,
    b_outcomes: Outcomes,
    workers: int = 1,
    progress: Progress = silent,
) -> tuple[Floats, Floats]:
    """Return A's chances to win: `win[a, b]` with A to move, and `after[b, a]` with B to move."""
    size = len(board.score)
    layout = layout_for(model, board)
    chances = evaluate.even_chances(board)
    win, after = chances
    searches = roots.searches(2, size)  # indexed by `a_is_higher` and `high`, as in `_pair`
    residuals = np.zeros(size)

    def make_worker() -> threads.Call:
        scratch = lanes_for(layout), np.zeros((LANES, 2))
        return functools.partial(
            _settle, board, layout, b_outcomes, *scratch, win, after, searches, residuals
        )

    improvement.settle(model, board, b_outcomes, chances, make_worker, residuals, workers, progress)
    return win, after


@helper
def _pair(board: Scoreboard, high: int, diagonal: int, a_is_higher: int) -> tuple[int, int]:
    """Return A's standing and B's. Their ranks add up to `diagonal`.

    A standing's *rank* is its place in order of score, and `high` is the greater of the two ranks.
    """
    higher = board.order[high]
    lower = board.order[diagonal - high]
    return (higher, lower) if a_is_higher else (lower, higher)


@kernel
def _settle(
    board: Scoreboard,
    layout: Layout,
    b_outcomes: Outcomes,
    lanes: Lanes,
    b_sums: Floats,
    win: Floats,
    after: Floats,
    searches: Floats,
    residuals: Floats,
    start: int,
    stop: int,
    top: int,
    bottom: int,
) -> None:
    """Update `win` and `after` for the pairs of one tile (see `wavefront`).

    Each lane has one high rank of `range(start, stop)`. The diagonals, which are sums of two ranks,
    go from `top` down to `bottom`. `b_sums` holds each lane's `b_worth` and `b_banks`.
    """
    # Each diagonal is done twice: with A on the higher standing, and then on the lower. So
    # `seating` counts down over twice the diagonal, plus 1 if A is the higher.
    for seating in range(2 * top + 1, 2 * bottom - 1, -1):
        diagonal, a_is_higher = divmod(seating, 2)
        # Load A's turn into each lane that has a pair on this diagonal, and start its search.
        first, end = wavefront.lanes_on(start, stop, diagonal)
        for lane in range(first, end):
            a, b = _pair(board, start + lane, diagonal, a_is_higher)
            search = searches[a_is_higher, start + lane]
            offset = plan_start(b_outcomes, b, a)
            b_worth = mean_worth(
                b_outcomes.chances, offset, win, side_of(board, b), side_of(board, a)
            )
            b_banks = b_outcomes.chances[offset]  # The first entry is the chance to bank at all.
            b_sums[lane, 0] = b_worth
            b_sums[lane, 1] = b_banks
            set_turn(lanes, lane, board, after, a, b)
            if not is_circle(board, a, b):
                # Here x is known, so `pin` ends the search at that value.
                roots.pin(search, win[a, board.lost[b]])
            elif b_banks == 0.0 and limits_at(board, a).wins:
                # B never banks here, so A can retry until A makes the best bank. Or A can refuse
                # ever to bank, which is a draw and is worth 0.5.
                worths_by_steps = lanes.worths[lanes.begin[lane] :, lane]
                roots.pin(search, max(0.5, best_bank_worth(board, a, worths_by_steps)))
            else:
                guess = first_guess(win, a, b) if board.rising else win[a, b]
                roots.begin(search, guess, search[roots.SLOPE])

        # Sweep all the lanes with their current x, until every search has ended.
        settled = False
        while not settled:
            for lane in range(first, end):
                a, _ = _pair(board, start + lane, diagonal, a_is_higher)
                # If A's lost turn changes A's standing, `set_turn` has already set its worth.
                if stays(board, a):
                    b_worth, b_banks = b_sums[lane]
                    x = searches[a_is_higher, start + lane, roots.X]
                    lanes.lost[lane] = b_worth + (1.0 - b_banks) * x
            sweep(layout, lanes, first, end)
            settled = True
            for lane in range(first, end):
                b_worth, b_banks = b_sums[lane]
                search = searches[a_is_higher, start + lane]
                # This is gain(lost) + (lost - x), which is 0 at the answer.
                error = turn_gain(layout, lanes, lane) + (b_worth - b_banks * search[roots.X])
                settled &= roots.advance(search, error, least_slope=b_banks)

        for lane in range(first, end):
            a, b = _pair(board, start + lane, diagonal, a_is_higher)
            b_worth, b_banks = b_sums[lane]
            x = searches[a_is_higher, start + lane, roots.X]
            gain = turn_gain(layout, lanes, lane)
            if is_circle(board, a, b):
                error = roots.size_of(gain + (b_worth - b_banks * x))
                win[a, b] = x
                residuals[start + lane] = max(residuals[start + lane], error)
            else:
                win[a, b] = min(max(lanes.lost[lane] + gain, 0.0), 1.0)
            after[b, a] = b_worth + (1.0 - b_banks) * win[a, board.lost[b]]
