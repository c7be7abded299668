"""The best reply to a fixed policy.

The *reply* is the player who plays best against the policy. They are A and B in `pairs`. So
`b_banks` is the chance that the policy's turn banks, and `b_worth` is the sum, over those banks, of
each bank's chance times the reply's chance to win after it.

Let x be the reply's chance when it is to move. In a circle, with the gain of its best turn (see
`turn.backward`), which depends on the worth of its lost turn,

    lost = b_worth + (1 - b_banks) x        x = lost + gain(lost)

A search of `roots` solves this for x, in direct passes like those of `equilibrium`.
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
    """Return two tables of the reply's chance to win, against the policy with the outcomes `other`.

    `win[reply, policy]` is for the reply to move, and `after[policy, reply]` for the policy to
    move. Both are indexed by the players' standings.
    """
    size = len(board.score)
    layout = layout_for(model, board)
    win, after = both = evaluate.even_chances(board)
    searches = roots.searches(2, size)  # by whether the reply is the higher, and the high rank
    residuals = np.zeros(size)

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
    higher = board.order[high]
    lower = board.order[diagonal - high]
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
    store the chances. `other_turns` is scratch space for each lane's `b_worth` and `b_banks`.
    """
    # Each diagonal is done twice: with the reply on the higher standing, and then on the lower.
    for seating in range(2 * top + 1, 2 * bottom - 1, -1):
        diagonal = seating // 2
        reply_is_higher = seating & 1
        first, end = wavefront.lanes_on(start, stop, diagonal)
        for lane in range(first, end):
            reply, policy = _pair(board, start + lane, diagonal, reply_is_higher)
            search = searches[reply_is_higher, start + lane]
            plan = plan_start(other, policy, reply)
            policy_side = side_of(board, policy)
            b_worth = expected(other.chances, plan, win, policy_side, side_of(board, reply))
            b_banks = other.chances[plan]
            other_turns[lane, 0] = b_worth
            other_turns[lane, 1] = b_banks
            set_turn(lanes, lane, board, after, reply, policy)
            if not is_circle(board, reply, policy):  # There is nothing to search for.
                roots.pin(search, win[reply, board.lost[policy]])
            elif b_banks == 0.0 and limits_at(board, reply).wins:
                # The policy never banks here, so the reply can retry until it makes its best bank.
                # It can also never bank, which is a draw and is worth 0.5.
                best = best_end(board, reply, lanes.worths[lanes.begin[lane] :, lane])
                roots.pin(search, max(0.5, best))
            else:
                guess = first_guess(win, reply, policy) if board.rising else win[reply, policy]
                roots.begin(search, guess, search[roots.SLOPE])

        settled = False
        while not settled:
            for lane in range(first, end):
                reply, _ = _pair(board, start + lane, diagonal, reply_is_higher)
                if stays(board, reply):
                    b_worth, b_banks = other_turns[lane]
                    x = searches[reply_is_higher, start + lane, roots.X]
                    lanes.lost[lane] = b_worth + (1.0 - b_banks) * x
            sweep(layout, lanes, first, end)
            settled = True
            for lane in range(first, end):
                b_worth, b_banks = other_turns[lane]
                search = searches[reply_is_higher, start + lane]
                # This is gain(lost) + (lost - x), which is 0 at the answer.
                error = turn_gain(layout, lanes, lane) + (b_worth - b_banks * search[roots.X])
                settled &= roots.advance(search, error, b_banks)

        for lane in range(first, end):
            reply, policy = _pair(board, start + lane, diagonal, reply_is_higher)
            b_worth, b_banks = other_turns[lane]
            x = searches[reply_is_higher, start + lane, roots.X]
            gain = turn_gain(layout, lanes, lane)
            if is_circle(board, reply, policy):
                error = roots.size_of(gain + (b_worth - b_banks * x))
                win[reply, policy] = x
                residuals[start + lane] = max(residuals[start + lane], error)
            else:
                win[reply, policy] = min(max(lanes.lost[lane] + gain, 0.0), 1.0)
            after[policy, reply] = b_worth + (1.0 - b_banks) * win[reply, board.lost[policy]]
