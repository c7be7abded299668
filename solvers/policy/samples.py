"""Sample games that a policy plays against itself, recorded move by move.

An audit replays the moves to check that a strategy really plays as its table says.
"""

import itertools
import operator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.legality import may_bank, may_roll
from solvers.model import NO_MOVE, Floats, Ints, Model, Policy
from solvers.native.jit import helper, kernel
from solvers.policy.table import keep_of, plan_of
from solvers.scoreboard import after_bank, is_redirected, limits_at

_MOST_ROLLS = 1_000  # A longer game is cut off, since it may never end.
_BUST = -1  # in place of the number of a class of rolls


class SampledMove(NamedTuple):
    """One move of a sampled game. Standings, classes and keeps are given by their numbers."""

    game: int
    mover: int  # the standing of the player who moves
    other: int  # the opponent's standing
    steps: int  # the points in hand before the roll, in scoring steps
    roll: int  # the roll's class
    keep: int
    bank: int  # 1 for a bank
    may_stop: int  # 1 if a stop rule has the choice between banking this keep and rolling on


SampledGame = list[SampledMove]


def sample_games(policy: Policy, standings: Ints, rolls: int, seed: int) -> list[SampledGame]:
    """Play games for `rolls` rolls in all, and return the first player's moves in each game.

    Every second game begins from two of the `standings` at random, so that the sample also holds
    scores that are far apart.
    """
    rng = np.random.default_rng(seed)
    draws = rng.random(rolls)
    starts = rng.choice(standings, (rolls, 2))  # There cannot be more games than rolls.
    starts[::2] = policy.board.start
    records = np.zeros(rolls, [(field, np.int64) for field in SampledMove._fields])
    count = _play(policy, starts, draws, records)
    moves = map(SampledMove._make, records[:count].tolist())
    return [list(game) for _, game in itertools.groupby(moves, operator.attrgetter("game"))]


@helper
def _class_of(model: Model, dice: int, draw: float) -> int:
    """Return the class of roll that a random draw from 0 to 1 selects, or `_BUST`."""
    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
        draw -= model.chance[roll]
        if draw < 0:
            return int(np.int64(roll))
    return _BUST


@kernel
def _play(policy: Policy, starts: Ints, draws: Floats, records: NDArray[np.void]) -> int:
    """Use one draw for each roll, record the first player's moves, and return their number."""
    model, board = policy.model, policy.board
    won = len(board.score)  # `after_bank` gives a winner this in place of a standing.
    count, drawn = 0, 0
    for game in range(len(starts)):
        mover, other = starts[game, 0], starts[game, 1]
        is_first_player = True
        in_hand, dice = 0, model.dice
        for draw in draws[drawn : drawn + _MOST_ROLLS]:
            drawn += 1
            roll = _class_of(model, dice, draw)
            row_number = plan_of(policy, mover, other)[in_hand]
            move = NO_MOVE if roll == _BUST else policy.rows[row_number, roll]
            if move == NO_MOVE:
                mover = board.lost[mover]
            else:
                keep, bank = keep_of(model, roll, move)
                points, limits = in_hand + model.points[keep], limits_at(board, mover)
                if is_first_player:
                    record = records[count]
                    record["game"], record["mover"], record["other"] = game, mover, other
                    record["steps"], record["roll"] = in_hand, roll
                    record["keep"], record["bank"] = keep, bank
                    # A stop rule always rolls on if its bank would land on the dump truck.
                    on_truck = is_redirected(board, board.score[mover] + points)
                    can_bank = may_bank(model, limits, keep, points) and not on_truck
                    record["may_stop"] = can_bank and may_roll(limits, points)
                    count += 1
                if not bank:
                    in_hand, dice = points, model.dice_left[keep]
                    continue
                mover, other = after_bank(board, mover, other, points)
                if mover == won:
                    break
            # The turn is over, so the other player moves.
            mover, other = other, mover
            is_first_player = not is_first_player
            in_hand, dice = 0, model.dice
    return count
