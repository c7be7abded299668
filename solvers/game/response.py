"""The best reply to a fixed policy.

The *reply* is the player who plays best against the policy. Let x be its chance to win when it is
to move on the standing i, and the policy is on j. Let b be the chance that the policy's turn banks,
and q the sum, over those banks, of each bank's chance times the reply's chance to win after it.

In a circle (see `pairs`), the reply's lost turn is worth lost = q + (1 - b) x. With G the gain of
its best turn (see `turn.backward`), x = lost + G(lost). A root search solves this for x, in passes
like those of `equilibrium`.
"""

import functools

import numpy as np

from solvers.game import evaluate, improvement, roots
from solvers.game.pairs import first_guess, is_circle
from solvers.model import Floats, Model, Progress, Scoreboard, silent
from solvers.native import threads, wavefront
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES
from solvers.scoreboard import best_end, limits_at, stays
from solvers.turn.ends import expected, side_of
from solvers.turn.forward import Outcomes, plan_start
from solvers.turn.lanes import Lanes, Layout, lanes_for, layout_for, set_turn, sweep, turn_gain


def solve(
    model: Model, board: Scoreboard, other: Outcomes, workers: int = 1, progress: Progress = silent
) -> tuple[Floats, Floats]:
    """Return the reply's chances to win against the policy whose turns' outcomes are `other`.

    The reply is on the standing i and the policy on j. `win[i, j]` is the reply's chance when it is
    to move, and `after[j, i]` is its chance when the policy is to move.
    """
    size, layout = len(board.score), layout_for(model, board)
    win, after = both = evaluate.even_chances(board)
    searches, residuals = roots.searches(2, size), np.zeros(size)

    tiles = wavefront.tiles(board)

    def make_worker() -> threads.Call:
        scratch = lanes_for(layout), np.zeros((LANES, 2))
        return functools.partial(
            _settle, board, layout, other, *scratch, win, after, searches, residuals
        )

    def one_pass(progress: Progress) -> None:
        residuals[:] = 0.0
        threads.run(tiles, make_worker, workers, progress)

    if board.rising:
        one_pass(progress)
        change = 0.0
    else:
        change, _ = improvement.settle(model, board, other, both, one_pass, workers, progress)
    roots.accept(residuals + change)
    return win, after


@helper
def _pair(board: Scoreboard, high: int, diagonal: int, reply_is_higher: int) -> tuple[int, int]:
    """Return the reply's standing and the policy's. Their ranks add up to `diagonal`.

    `high` is the greater of the two ranks (see `wavefront`).
    """
    higher, lower = board.order[high], board.order[diagonal - high]
    return (higher, lower) if reply_is_higher else (lower, higher)


@kernel
def _settle(
    board: Scoreboard,
    layout: Layout,
    other: Outcomes,
    lanes: Lanes,
    other_turns: Floats,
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

    For each diagonal, load a turn into each lane, sweep until every root search has ended, and
    store the chances. `other_turns` holds each lane's q and b (see the module's docstring).
    """
    # Each diagonal is done twice: with the reply on the higher standing, and then on the lower.
    for seating in range(2 * top + 1, 2 * bottom - 1, -1):
        diagonal, reply_is_higher = seating // 2, seating & 1
        first, end = wavefront.lanes_on(start, stop, diagonal)
        for lane in range(first, end):
            (i, j), search = (
                _pair(board, start + lane, diagonal, reply_is_higher),
                searches[reply_is_higher, start + lane],
            )
            plan = plan_start(other, j, i)
            other_turns[lane, 0] = expected(
                other.chances, plan, win, side_of(board, j), side_of(board, i)
            )
            other_turns[lane, 1] = other.chances[plan]
            set_turn(lanes, lane, board, after, i, j)
            if not is_circle(board, i, j):  # There is nothing to search for.
                roots.pin(search, win[i, board.lost[j]])
            elif other_turns[lane, 1] == 0.0 and limits_at(board, i).wins:
                # The policy never banks here, so the reply can retry until it makes its best bank.
                # It can also never bank, which is a draw and is worth 0.5.
                best = best_end(board, i, lanes.worths[lanes.begin[lane] :, lane])
                roots.pin(search, max(0.5, best))
            else:
                guess = first_guess(win, i, j) if board.rising else win[i, j]
                roots.begin(search, guess, search[roots.SLOPE])

        settled = False
        while not settled:
            for lane in range(first, end):
                if stays(board, _pair(board, start + lane, diagonal, reply_is_higher)[0]):
                    q, b = other_turns[lane]
                    lanes.lost[0, lane] = (
                        q + (1.0 - b) * searches[reply_is_higher, start + lane, roots.X]
                    )
            sweep(layout, lanes, first, end)
            settled = True
            for lane in range(first, end):
                (q, b), search = other_turns[lane], searches[reply_is_higher, start + lane]
                # This is lost + G(lost) - x, with lost = q + (1 - b) x.
                error = turn_gain(layout, lanes, lane) + (q - b * search[roots.X])
                settled &= roots.advance(search, error, b)

        for lane in range(first, end):
            (i, j), (q, b) = (
                _pair(board, start + lane, diagonal, reply_is_higher),
                other_turns[lane],
            )
            x, gain = (
                searches[reply_is_higher, start + lane, roots.X],
                turn_gain(layout, lanes, lane),
            )
            if is_circle(board, i, j):
                error = roots.size_of(gain + (q - b * x))
                win[i, j], residuals[start + lane] = x, max(residuals[start + lane], error)
            else:
                win[i, j] = min(max(lanes.lost[0, lane] + gain, 0.0), 1.0)
            after[j, i] = q + (1.0 - b) * win[i, board.lost[j]]
