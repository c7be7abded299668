"""Where a policy loses its chances against best play.

Each of its moves gives up something against the best one. Weighted by how often the move comes up
in games against a best-playing opponent, these losses sum to all that it falls short of a half.
"""

from typing import NamedTuple

import numpy as np

from solvers.model import Floats, Model, Policy, Progress, silent
from solvers.native.jit import helper, kernel
from solvers.policy.greedy import Turns, Values, tabulate, turns_from
from solvers.policy.table import decode
from solvers.turn.forward import Ends, clear, ends_at, slices, walk

TIMES, LOSS, WORST, WORST_SCORE, WORST_OPPONENT = range(5)


class Mistake(NamedTuple):
    """One wrong move, summed over all scores; with the scores at which it loses most."""

    turn: int
    kind: int
    played: int
    better: int
    times: float
    loss: float
    score: int
    opponent: int


@helper
def _pass_on(ends: Floats, times: float, arrivals: Floats) -> None:
    for steps in range(1, len(ends)):
        arrivals[steps] += times * ends[steps]


@kernel
def _count_visits(
    a: Ends, b: Ends, first: int, last: int, a_moves: Floats, b_moves: Floats
) -> None:
    """Turn arrivals at each pair of scores into the mean number of turns played there."""
    for i in range(first, last):
        for j in range(a.target):
            mine, theirs = ends_at(a, i, j), ends_at(b, j, i)
            either = mine[0] + theirs[0] - mine[0] * theirs[0]
            arrivals = a_moves[i, j] + b_moves[j, i] * (1.0 - theirs[0])
            a_moves[i, j] = arrivals / either if either > 0.0 else 0.0
            _pass_on(mine, a_moves[i, j], b_moves[j, i:])
            _pass_on(theirs, b_moves[j, i] + a_moves[i, j] * (1.0 - mine[0]), a_moves[i, j:])


@helper
def _gain(model: Model, turns: Turns, lane: int, held: int, kind: int, move: int) -> float:
    keep, bank = decode(model, kind, move)
    total = min(held + model.points[keep], model.target)
    return float(
        turns.bank[total, lane] if bank else turns.roll[total, model.dice_left[keep] - 1, lane]
    )


@kernel
def _tally(
    policy: Policy,
    best: Policy,
    turns: Turns,
    score: int,
    first: int,
    visits: Floats,
    reach: Floats,
    banked: Floats,
    tally: Floats,
) -> None:
    model = policy.model
    for lane in range(turns.lanes):
        opponent = first + lane
        if visits[score, opponent] == 0.0:
            continue
        walk(policy, score, opponent, reach, banked)
        rows = policy.row_of[score, opponent if policy.row_of.shape[1] > 1 else 0]
        for turn in range(model.target - score):
            row, held = policy.rows[rows[turn]], score + turn
            for dice in range(1, model.dice + 1):
                if reach[turn, dice] == 0.0:
                    continue
                for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                    better = best.rows[best.row_of[score, opponent, turn], kind]
                    if better == row[kind]:
                        continue
                    cost = _gain(model, turns, lane, held, kind, better)
                    cost -= _gain(model, turns, lane, held, kind, row[kind])
                    keep, bank = decode(model, kind, row[kind])
                    times = visits[score, opponent] * reach[turn, dice] * model.chance[kind]
                    entry = tally[turn, 2 * keep + bank, better]
                    entry[TIMES] += times
                    entry[LOSS] += times * cost
                    if times * cost > entry[WORST]:
                        entry[WORST] = times * cost
                        entry[WORST_SCORE], entry[WORST_OPPONENT] = score, opponent
        clear(reach, model.target - score)


def mistakes(
    policy: Policy, ends: Ends, best: Values, best_ends: Ends, progress: Progress = silent
) -> list[Mistake]:
    """All of a policy's mistakes, with each seat half the time; the greatest loss first."""
    model, size = policy.model, policy.model.target
    visits, others = np.zeros((size, size + 1)), np.zeros((size, size + 1))
    visits[0, 0] = others[0, 0] = 0.5
    for first, last in slices(size, size * size):
        _count_visits(ends, best_ends, first, last, visits, others)

    moves = 2 * int(np.diff(model.first_keep).max()) + 1
    tally = np.zeros((size, 2 * len(model.points), moves, 5))  # few of its pages are ever touched
    reach, banked = np.zeros((size, model.dice + 1)), np.zeros(1)
    best_moves = tabulate(model, best, everywhere=True)
    for score, first, turns in turns_from(best, range(size)):
        _tally(policy, best_moves, turns, score, first, visits, reach, banked, tally)
        progress(1 - (1 - score / size) ** 2)

    found = []
    for turn, move, better in np.argwhere(tally[..., WORST] > 0.0).tolist():
        kind = int(np.searchsorted(model.first_keep, move // 2, side="right")) - 1
        played = 1 + move - 2 * int(model.first_keep[kind])
        times, loss, _, i, j = tally[turn, move, better].tolist()
        found.append(Mistake(turn, kind, played, better, times, loss, int(i), int(j)))
    return sorted(found, key=lambda mistake: -mistake.loss)
