"""Where a policy loses its chances against best play.

Each of its moves gives up something against the best one. Weighted by how often the move comes up
in games against a best-playing opponent, these losses sum to all that it falls short of a half.
"""

from typing import NamedTuple

import numpy as np

from solvers.model import Floats, Ints, Policy, Progress, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, store
from solvers.policy.choice import Turns, choose, gains_of, turns_for, value_turns
from solvers.policy.moves import encode
from solvers.policy.table import keep_of, plan_of
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation
from solvers.turn.forward import clear, walk

_TIMES, _LOSS, _WORST, _WORST_MOVER, _WORST_OTHER = range(5)


class Mistake(NamedTuple):
    """One wrong move, summed over all standings; with those at which it loses most."""

    turn: int
    roll: int  # its class in the valuation's model
    played: int
    better: int
    times: float
    loss: float
    mover: int
    other: int


class Regret(NamedTuple):
    mistakes: list[Mistake]  # the greatest loss first
    times: Floats  # (S,) how often a mistake is made from each standing
    loss: Floats  # (S,) and what that loses


def regret(
    policy: Policy, merged: Ints, best: Valuation, visits: Floats, progress: Progress = silent
) -> Regret:
    """`visits[mover, other]` counts the policy's turns. Its classes of rolls may be finer than
    the valuation's, and `merged` has the one there that each belongs to."""
    model, board = best.model, best.board
    size, moves = len(board.score), encode(int(np.diff(model.first_keep).max()), False)
    tally = np.zeros((board.longest, len(model.chance), moves, moves, 5))  # few pages are touched
    room = np.zeros((LANES, board.longest, model.dice + 1)), np.zeros(1)
    turns, totals = turns_for(best, model), np.zeros((2, size))
    shares = np.zeros((len(model.chance), moves))
    for mover in range(size):
        others = np.flatnonzero(visits[mover, :size])
        for first in range(0, len(others), 32 * LANES):
            some = others[first : first + 32 * LANES]
            _tally(policy, merged, best, turns, mover, some, visits, *room, shares, tally, totals)
        progress(board.need[: mover + 1].sum() / board.need.sum())

    found = []
    for turn, roll, played, better in np.argwhere(tally[..., _WORST] > 0.0).tolist():
        times, loss, _, mover, other = tally[turn, roll, played, better].tolist()
        found.append(Mistake(turn, roll, played, better, times, loss, int(mover), int(other)))
    return Regret(sorted(found, key=lambda mistake: -mistake.loss), *totals)


@helper
def _gain(best: Valuation, turns: Turns, lane: int, turn: int, roll: int, move: int) -> float:
    keep, bank = keep_of(best.model, roll, move)
    points, scratch = turn + best.model.points[keep], len(turns.moves) - 1
    gains = gains_of(best, turns, points, best.model.dice_left[keep], bank)
    store(turns.moves, scratch * LANES, gains)
    return float(turns.moves[scratch, lane])


@kernel
def _tally(
    policy: Policy,
    merged: Ints,
    best: Valuation,
    turns: Turns,
    mover: int,
    everyone: Ints,
    visits: Floats,
    reach: Floats,
    banked: Floats,
    shares: Floats,
    tally: Floats,
    totals: Floats,
) -> None:
    """Add one mover's mistakes. `shares` gathers the chance of each class and move, at one roll."""
    model, own, limits = best.model, policy.model, limits_at(best.board, mover)
    for first in range(0, len(everyone), LANES):
        others, used = everyone[first : first + LANES], 0
        value_turns(best, turns, mover, others)
        for lane, other in enumerate(others):
            used = max(used, walk(policy, plan_of(policy, mover, other), reach[lane], banked))
        for place in range(used * model.dice):
            turn, dice, chosen = place // model.dice, place % model.dice + 1, False
            for lane, other in enumerate(others):
                if reach[lane, turn, dice] == 0.0:
                    continue
                if not chosen:
                    chosen = True
                    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                        choose(model, limits, best, turns, turn, roll)
                row = policy.rows[plan_of(policy, mover, other)[turn]]
                for fine in range(own.first_class[dice], own.first_class[dice + 1]):
                    shares[merged[fine], row[fine]] += own.chance[fine]
                weight = visits[mover, other] * reach[lane, turn, dice]
                for fine in range(own.first_class[dice], own.first_class[dice + 1]):
                    roll, played = merged[fine], row[fine]
                    times, shares[roll, played] = weight * shares[roll, played], 0.0
                    better = int(turns.moves[roll, lane])
                    if played == better or times == 0.0:
                        continue
                    cost = _gain(best, turns, lane, turn, roll, better)
                    cost -= _gain(best, turns, lane, turn, roll, played)
                    entry = tally[turn, roll, played, better]
                    entry[_TIMES] += times
                    entry[_LOSS] += times * cost
                    totals[0, mover] += times if cost > 0.0 else 0.0
                    totals[1, mover] += times * cost
                    if times * cost > entry[_WORST]:
                        entry[_WORST] = times * cost
                        entry[_WORST_MOVER], entry[_WORST_OTHER] = mover, other
        for lane in range(len(others)):
            clear(reach[lane], used)
