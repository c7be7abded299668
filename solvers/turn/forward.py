"""One turn, forwards: where a policy's turns end, and how many it takes to finish alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, Counts, Floats, Policy, Progress, silent
from solvers.native.jit import helper, inlined, kernel, kernel_with
from solvers.policy.table import decode

_SLICE = 20_000_000  # table entries for one kernel call: Ctrl-C waits for the call to return


class Ends(NamedTuple):
    """For each pair of scores, the chance that the turn banks k steps; the last k is a win.

    The place of k = 0 holds the sum of the rest, the chance that the turn *counts*. One minus a
    chance of losing the turn would round to 0 for a player who almost never banks.
    """

    target: int
    opponents: int  # N, or 1
    chances: Floats  # packed: see `ends_at`


def slices(count: int, cost: int) -> Iterator[tuple[int, int]]:
    """Cut `count` items, each of about `cost` entries, into the ranges of short kernel calls."""
    length = max(1, _SLICE // cost)
    return ((first, min(first + length, count)) for first in range(0, count, length))


@inlined
def ends_at(ends: Ends, score: int, opponent: int) -> Floats:
    length = ends.target + 1 - score
    start = ends.opponents * (score * (ends.target + 1) - score * (score - 1) // 2)
    start += length * opponent if ends.opponents > 1 else 0
    return ends.chances[start : start + length]


@helper
def walk(policy: Policy, score: int, opponent: int, reach: Floats, banked: Floats) -> None:
    """Add one turn's chances to `banked`, whose last place takes all that is higher.

    `reach` (N, D + 1) comes as zeros, and is left with the chance of each roll, by turn's points.
    """
    model, rows = policy.model, policy.row_of[score, opponent if policy.row_of.shape[1] > 1 else 0]
    reach[0, model.dice], furthest = 1.0, 0
    for turn in range(model.target - score):
        if turn > furthest:
            break
        row = policy.rows[rows[turn]]
        for dice in range(1, model.dice + 1):
            if reach[turn, dice] == 0.0:
                continue
            for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                if row[kind] != NO_MOVE:
                    keep, bank = decode(model, kind, row[kind])
                    chance, total = (
                        reach[turn, dice] * model.chance[kind],
                        turn + model.points[keep],
                    )
                    if bank:
                        banked[min(total, len(banked) - 1)] += chance
                    else:
                        reach[total, model.dice_left[keep]] += chance
                        furthest = max(furthest, total)


@helper
def clear(table: Floats, rows: int) -> None:
    flat = table.flat
    for place in range(rows * table.shape[1]):
        flat[place] = 0.0


@helper
def _same(these: Counts, those: Counts) -> bool:
    same = True
    for place in range(len(these)):
        same &= these[place] == those[place]
    return same


@kernel
def one_turn(policy: Policy, score: int, opponent: int, reach: Floats, banked: Floats) -> None:
    walk(policy, score, opponent, reach, banked)


@kernel_with(reorder=True)
def _fill_ends(policy: Policy, first: int, last: int, reach: Floats, ends: Ends) -> None:
    for score in range(first, last):
        for opponent in range(ends.opponents):
            banked = ends_at(ends, score, opponent)
            if opponent and _same(
                policy.row_of[score, opponent], policy.row_of[score, opponent - 1]
            ):
                for steps, chance in enumerate(ends_at(ends, score, opponent - 1)):
                    banked[steps] = chance
                continue
            walk(policy, score, opponent, reach, banked)
            clear(reach, ends.target - score)
            counts = 0.0
            for chance in banked[1:]:
                counts += chance
            banked[0] = min(counts, 1.0)


def turn_ends(policy: Policy, progress: Progress = silent) -> Ends:
    size, opponents = policy.model.target, policy.row_of.shape[1]
    ends = Ends(size, opponents, np.zeros(opponents * size * (size + 3) // 2))
    reach = np.zeros((size, policy.model.dice + 1))
    for first, last in slices(size, opponents * size * 20):
        _fill_ends(policy, first, last, reach, ends)
        progress(last / size)
    return ends


NEGLIGIBLE = 1e-17


@kernel_with(reorder=True)
def _play_alone(ends: Ends, opponent: int, where: Floats, finished: Floats, left: Floats) -> None:
    """Play `len(finished)` more turns from the chances `where` of each score."""
    size = ends.target
    for turn in range(len(finished)):
        where[size] = rest = 0.0
        for score in range(size - 1, -1, -1):  # downwards, so that nobody moves twice
            chance = where[score]
            if chance > NEGLIGIBLE**2:
                banked, onward = ends_at(ends, score, opponent), where[score:]
                for steps in range(1, len(banked)):
                    onward[steps] += chance * banked[steps]
                where[score] = chance * (1.0 - banked[0])
        for chance in where[:size]:
            rest += chance
        finished[turn], left[turn] = where[size], rest
        if rest < NEGLIGIBLE:
            break


def turns_alone(ends: Ends, score: int, opponent: int, limit: int) -> tuple[Floats, Floats]:
    """The chances to finish on turn n, and to be playing still after it, for n from 0 to `limit`.

    The opponent's score stands still.
    """
    where, finished, left = np.zeros(ends.target + 1), np.zeros(limit + 1), np.zeros(limit + 1)
    where[score] = left[0] = 1.0
    for first, last in slices(limit, ends.target**2 // 8 + 1):
        if left[first] >= NEGLIGIBLE:
            turns = slice(first + 1, last + 1)
            _play_alone(ends, opponent, where, finished[turns], left[turns])
    return finished, left


@kernel
def fill_means(ends: Ends, opponent: int, turns: Floats) -> None:
    """Fill `turns` (N + 1,) with the mean number of turns to finish alone; inf if it may not."""
    for score in range(ends.target - 1, -1, -1):
        banked, mean = ends_at(ends, score, opponent), 1.0
        for steps in range(1, len(banked)):
            if banked[steps] > 0.0:
                mean += banked[steps] * turns[score + steps]
        turns[score] = mean / banked[0]
