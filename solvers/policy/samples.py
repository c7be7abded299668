"""Sample games that a policy plays against itself, recorded move by move.

An audit replays the moves to check that a strategy really plays as its table says.
"""

import numpy as np

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Floats, Ints, Model, Policy
from solvers.native.jit import helper, kernel
from solvers.policy.table import keep_of, plan_of
from solvers.scoreboard import after_bank, is_redirected, limits_at

# These are the columns of a recorded move. `MOVER` and `OTHER` are standings, `TURN` is the steps
# in hand, and `ROLL` is the roll's class. `KEEP` is the keep's number in the model, and `BANK` is 1
# for a bank. `MAY_STOP` is 1 if that keep allows both banking and rolling on, which is when a stop
# rule is asked.
GAME, MOVER, OTHER, TURN, ROLL, KEEP, BANK, MAY_STOP = _COLUMNS = range(8)

_MOST_ROLLS = 1_000  # A longer game is cut off, since it may never end.


def sample_games(policy: Policy, standings: Ints, rolls: int, seed: int) -> list[Ints]:
    """Play games for `rolls` rolls in all, and return the first player's moves in each game.

    Every second game begins from two of the `standings` at random, so that the sample also holds
    scores that are far apart.
    """
    rng = np.random.default_rng(seed)
    draws, starts = rng.random(rolls), rng.choice(standings, (rolls, 2))
    starts[::2] = policy.board.start
    moves = np.zeros((rolls, len(_COLUMNS)), np.int64)
    count = _play(policy, starts, draws, moves)
    game_starts = np.flatnonzero(np.diff(moves[:count, GAME])) + 1
    return np.split(moves[:count], game_starts)


@helper
def _class_of(model: Model, dice: int, draw: float) -> int:
    """Return the class of roll that a random draw from 0 to 1 selects, or -1 for a bust."""
    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
        draw -= model.chance[roll]
        if draw < 0:
            return int(np.int64(roll))
    return -1


@kernel
def _play(policy: Policy, starts: Ints, draws: Floats, moves: Ints) -> int:
    """Use one draw for each roll, record the first player's `moves`, and return their number."""
    model, board = policy.model, policy.board
    count, drawn = 0, 0
    for game in range(len(starts)):
        mover, other = starts[game, 0], starts[game, 1]
        is_first, turn, dice = True, 0, model.dice
        for draw in draws[drawn : drawn + _MOST_ROLLS]:
            drawn += 1
            roll = _class_of(model, dice, draw)
            move = NO_MOVE if roll < 0 else policy.rows[plan_of(policy, mover, other)[turn], roll]
            if move == NO_MOVE:
                mover = board.lost[mover]
            else:
                keep, bank = keep_of(model, roll, move)
                points, limits = turn + model.points[keep], limits_at(board, mover)
                if is_first:
                    row = moves[count]
                    row[GAME], row[MOVER], row[OTHER], row[TURN] = game, mover, other, turn
                    row[ROLL], row[KEEP], row[BANK] = roll, keep, bank
                    row[MAY_STOP] = (
                        may_roll(limits, points)
                        and may_bank(model, limits, keep, points)
                        and not is_redirected(board, board.score[mover] + points)
                    )
                    count += 1
                if not bank:
                    turn, dice = points, model.dice_left[keep]
                    continue
                mover, other = after_bank(board, mover, other, points)
                if mover == len(board.score):  # The mover has won.
                    break
            mover, other, is_first, turn, dice = other, mover, not is_first, 0, model.dice
    return count
