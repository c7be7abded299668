"""Exact chances of a *bundle* of up to `LANES` players, each against the same opponent.

A bundle saves time where scores only rise and its players ignore the opponent's score. One plan of
theirs then serves against every score, and each of the opponent's plans is read once for them all.

Each lane of a vector holds one of the players, called A. The opponent is B. Entry k of a turn's
outcomes is the chance to bank k steps, and entry 0 the chance to bank at all. `a_worth` is the sum,
over A's banks, of each bank's chance times A's chance to win after it. `b_worth` is the same sum
over B's banks, still with A's chance to win. With A to move, then,

    a_chance = (a_worth + a_loses_turn * b_worth) / either_banks      (a half if neither banks)

`a_loses_turn` is the chance that A's turn is lost, and `either_banks` the chance that at least one
of the two turns banks. The module `pairs` has the equations that this solves.
"""

from collections.abc import Sequence

import numpy as np

from solvers.game import evaluate
from solvers.model import Floats, Outcomes, Progress, Scoreboard, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import (
    LANES,
    add,
    aligned,
    divide,
    if_greater,
    load,
    multiply_add,
    splat,
    store,
    subtract,
)
from solvers.turn.forward import outcomes_at, slices

_WORTHWHILE = 3  # Fewer players than this are quicker one by one.


def memory(size: int) -> int:
    """Return the bytes that one call of `matches` takes, with `size` steps to the target."""
    # Each lane and position takes 8 bytes in `b_to_move`, and about 4 in the players' outcomes.
    return 12 * LANES * size**2


def matches(
    board: Scoreboard, players: Sequence[Outcomes], opponent: Outcomes, progress: Progress = silent
) -> Floats:
    """Return, for each of at most `LANES` players, its chance going first and going second."""
    all_ignore_opponent = all(player.ignore_opponent for player in players)
    if len(players) < _WORTHWHILE or not (board.rising and all_ignore_opponent):
        return np.array([evaluate.match(board, player, opponent, progress) for player in players])
    size = len(board.score)
    bundle = aligned(len(players[0].chances))  # the players' `chances`, one player in each lane
    for lane, player in enumerate(players):
        bundle[:, lane] = player.chances
    # Each player has one plan for each score, so their `chances` line up and can be summed. The sum
    # tells `_settle` where a score's outcomes start, and which banks no player makes.
    summed = players[0]._replace(chances=np.sum([player.chances for player in players], axis=0))
    # These hold A's chance to win; see `_settle`. The extra score is that of a player who has won.
    a_to_move = aligned(size + 1)
    b_to_move = aligned(size + 1, size)
    b_to_move[size] = 1.0
    # A's scores are taken from the top down, in short pieces, so that Ctrl-C is heard.
    for first, last in reversed(list(slices(size, size * size))):
        _settle(board, bundle, summed, opponent, first, last, a_to_move, b_to_move)
        progress(1 - first / size)
    chances: Floats = np.clip([a_to_move[0], b_to_move[0, 0]], 0.0, 1.0)
    return chances.T[: len(players)]  # The other lanes are unused.


@helper
def _expected(chances: Floats, values: Floats, score: int) -> object:
    """Return each lane's sum of chance times value over the banks of a turn from `score`.

    It keeps two running sums, so that no addition waits for the one before it.
    """
    even = odd = splat(0.0)
    steps = len(chances) - 1
    while steps > 1:
        even = multiply_add(splat(chances[steps]), load(values, (score + steps) * LANES), even)
        steps -= 1
        odd = multiply_add(splat(chances[steps]), load(values, (score + steps) * LANES), odd)
        steps -= 1
    if steps:
        even = multiply_add(splat(chances[1]), load(values, (score + 1) * LANES), even)
    return add(even, odd)


@kernel
def _settle(
    board: Scoreboard,
    bundle: Floats,
    summed: Outcomes,
    opponent: Outcomes,
    first: int,
    last: int,
    a_to_move: Floats,
    b_to_move: Floats,
) -> None:
    """Work out the chances of every lane, for A's scores in `range(first, last)`.

    Both arrays hold A's chance to win. `b_to_move` is indexed by A's score and B's. `a_to_move` is
    indexed by B's score alone, since only the current score of A's is needed. An entry is a vector,
    and `load` and `store` count in floats, so their indices are multiplied by `LANES`.
    """
    size = len(board.score)
    for a_score in range(last - 1, first - 1, -1):
        offset = np.int64(summed.plan_at[a_score, 0])  # where this score starts in `bundle`
        # First add up `a_worth` for every score of B's, borrowing this row while it is still zero.
        row = b_to_move[a_score]
        for steps, summed_chance in enumerate(outcomes_at(board, summed, a_score, 0)):
            if steps and summed_chance:
                chance = load(bundle, (offset + steps) * LANES)
                row_after_bank = b_to_move[a_score + steps]
                for at in range(0, size * LANES, LANES):
                    store(row, at, multiply_add(chance, load(row_after_bank, at), load(row, at)))
        # Then solve each pair of scores, and replace its `a_worth` by A's chance with B to move.
        a_banks = load(bundle, offset * LANES)
        a_loses_turn = subtract(splat(1.0), a_banks)
        for b_score in range(size - 1, -1, -1):
            b_outcomes = outcomes_at(board, opponent, b_score, a_score)
            a_worth = load(row, b_score * LANES)
            b_worth = _expected(b_outcomes, a_to_move, b_score)
            # This is `pairs.fixed_chance` in every lane.
            either_banks = multiply_add(splat(b_outcomes[0]), a_loses_turn, a_banks)
            solved = divide(multiply_add(a_loses_turn, b_worth, a_worth), either_banks)
            a_chance = if_greater(either_banks, splat(0.0), solved, splat(0.5))
            store(a_to_move, b_score * LANES, a_chance)
            b_loses_turn = splat(1.0 - b_outcomes[0])
            store(row, b_score * LANES, multiply_add(b_loses_turn, a_chance, b_worth))
