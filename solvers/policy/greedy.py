"""The policy that always takes the move it values most.

`tabulate` cuts the movers into batches, plans each batch's turns on some thread, and joins the
plans in order. Rows and plans are explained at `model.Policy`.
"""

import functools
import threading

import numpy as np

from solvers.model import (
    NO_MOVE,
    Counts,
    Flags,
    Floats,
    Ints,
    Model,
    Policy,
    Progress,
    Scoreboard,
    StepLimits,
    silent,
)
from solvers.native import threads
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, aligned, if_greater, load, multiply_add, splat, store
from solvers.policy.choice import Turns, choose, gains_of, pairs_of, turns_for, value_turns
from solvers.policy.groups import View, groups_for
from solvers.policy.table import Builder, RowIndex, Rows, enter, keep_of, share_plans
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation

_ROWS_PER_TASK = 3_000_000  # Ctrl-C waits for a thread to finish its task.
_ROWS_PER_CALL = 50_000  # A kernel call must have room for as many new rows.
_BITS_PER_FLOAT = 48  # decisions in one float, which holds whole numbers of up to 53 bits


def view_of(valuation: Valuation) -> View:
    """Return what the greedy policy looks at: its own standing, and maybe the opponent's."""
    return View("standing", "standing" if len(valuation.after) > 1 else "nothing")


def tabulate(
    model: Model,
    board: Scoreboard,
    valuation: Valuation,
    own: Ints | None = None,
    scale: int = 1,
    *,
    as_keeps: bool = False,
    progress: Progress = silent,
    workers: int = 1,
) -> Policy:
    """The greedy policy in the game of `model` and `board`.

    The valuation may be of another game. Then `own` maps each standing of `board` to a standing of
    that game, and `scale` of that game's steps make one step of `board`.

    With `as_keeps`, the policy can pick the dice for a stop rule: it banks whenever it reaches the
    goal, and has moves even where its own play never goes.
    """
    own = np.arange(len(board.score)) if own is None else own
    builder = Builder(model, board, groups_for(board, view_of(valuation)))
    movers, others = builder.groups.movers, own[builder.groups.others]
    batches, lock = _batches(board, valuation.board, own, movers, len(others)), threading.Lock()
    # Some roll offers a choice only if there are more keeps than classes.
    has_choice, planned = len(model.points) > len(model.chance), {}

    def plan(turns: Turns, number: int) -> None:
        need, least, exact, wins = limits_at(board, batches[number][0])
        limits = StepLimits(int(need), int(least), bool(exact), bool(wins) or as_keeps)
        positions = pairs_of(own[batches[number]], others)
        representative = np.arange(len(positions))
        if not has_choice and len(positions) > LANES:
            positions, representative = _distinct(model, limits, valuation, turns, positions)
        rows, row_of = Rows(len(model.chance)), np.zeros((1, len(positions), need + 1), np.uint32)
        # `count` is the positions for one kernel call, in whole vectors.
        reached, count = (
            np.zeros((need, model.dice + 1), np.bool_),
            (_ROWS_PER_CALL // need // LANES + 1) * LANES,
        )
        for first in range(0, len(positions), count):
            part = positions[first : first + count]
            arguments = model, limits, valuation, turns, part, as_keeps, reached
            _plan(*arguments, rows.index(len(part) * limits.need), row_of[0, first : first + count])
        plan_at, plans = share_plans(row_of, np.array([need]))
        with lock:
            numbers = builder.add(rows.rows)
        planned[number] = plan_at[0, representative].reshape(-1, len(others)), numbers[plans]

    costs = [len(batch) * int(board.need[batch[0]]) for batch in batches]
    tasks = threads.Schedule.independent((n,) for n in range(len(batches)))._replace(costs=costs)
    threads.run(
        tasks,
        lambda: functools.partial(plan, turns_for(valuation, model, scale)),
        workers,
        progress,
    )
    for number in range(len(batches)):
        builder.append(*planned.pop(number))
    return builder.finish()


def _batches(
    played: Scoreboard, valued: Scoreboard, own: Ints, movers: Ints, others: int
) -> list[Ints]:
    """Cut the movers into runs that have the same limits in both games."""
    limits = [played.score, played.least, valued.score[own], valued.least[own]]
    changes = np.flatnonzero(np.diff(np.array(limits)[:, movers]).any(axis=0)) + 1
    most = _ROWS_PER_TASK // (others * played.longest) + 1
    return [
        run[n : n + most] for run in np.split(movers, changes) for n in range(0, len(run), most)
    ]


def _distinct(
    model: Model, limits: StepLimits, valuation: Valuation, turns: Turns, positions: Ints
) -> tuple[Ints, Ints]:
    """Return one position for each distinct turn, and every position's index among those.

    With no choice of keeps, two turns are alike if they bank at the same points and dice. Those
    places are quicker to find than whole plans.
    """
    banks_with = np.unique(model.dice_left[model.may_bank]).astype(np.int64)
    words = aligned(limits.need * len(banks_with) // _BITS_PER_FLOAT + 1)
    index, numbers = Rows(8 * len(words)).index(len(positions)), np.zeros(len(positions), np.int64)
    _number_turns(limits, valuation, turns, positions, banks_with, words, index, numbers)
    _, firsts, representative = np.unique(numbers, return_index=True, return_inverse=True)
    return positions[firsts], representative


@kernel
def _number_turns(
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    banks_with: Ints,
    words: Floats,
    index: RowIndex,
    numbers: Ints,
) -> None:
    """Give the same number to positions at which `choose` banks at the same places."""
    zero, one, two = splat(0.0), splat(1.0), splat(2.0)
    for first in range(0, len(positions), LANES):
        count = value_turns(valuation, turns, positions, first)
        tie, bits, used, word = load(turns.tie, 0), zero, 0, 0
        for points in range(max(limits.least, 1), limits.need):
            # The ties are added just as `choose` adds them, so that both round alike.
            bank = multiply_add(one, gains_of(valuation, turns, points, 0, True), tie)
            bank = multiply_add(one, bank, tie)
            for dice in banks_with:
                roll = multiply_add(one, gains_of(valuation, turns, points, dice, False), tie)
                # Vectors hold only floats, so a bit is shifted in by doubling and adding.
                bits, used = multiply_add(two, bits, if_greater(roll, bank, one, zero)), used + 1
                if used == _BITS_PER_FLOAT:
                    store(words, word * LANES, bits)
                    bits, used, word = zero, 0, word + 1
        store(words, word * LANES, bits)
        for lane in range(count):
            for place in range(word + 1):
                index.words[index.filled[0], place] = np.uint64(words[place, lane])
            numbers[first + lane] = enter(index)


@kernel
def _plan(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    everywhere: bool,
    reached: Flags,
    index: RowIndex,
    row_of: Counts,
) -> None:
    """Walk the turns forwards, and enter a row wherever any turn in a vector can get to."""
    for first in range(0, len(positions), LANES):
        value_turns(valuation, turns, positions, first)
        reached[0, model.dice] = True
        for turn in range(limits.need):
            used = False
            for dice in range(1, model.dice + 1):
                reached[turn, dice] |= everywhere
                if reached[turn, dice]:
                    used = True
                    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                        choose(model, limits, valuation, turns, turn, roll)
            if used:
                _enter_rows(model, turns, turn, reached, index, row_of[first : first + LANES])


@helper
def _enter_rows(
    model: Model, turns: Turns, turn: int, reached: Flags, index: RowIndex, row_of: Counts
) -> None:
    """Enter each lane's row for these points. Neighbouring lanes mostly agree, and share one."""
    moves, differences_row, change = turns.moves, len(model.chance) + 1, splat(0.0)
    for dice in range(1, model.dice + 1):
        if reached[turn, dice]:
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                # Loading one float further on lines each lane up with the next. `change` stays 0
                # in the lanes whose moves all equal the next lane's.
                these_moves, next_lanes_moves = (
                    load(moves, roll * LANES),
                    load(moves, roll * LANES + 1),
                )
                gap = multiply_add(splat(-1.0), these_moves, next_lanes_moves)
                change = multiply_add(gap, gap, change)
    store(moves, differences_row * LANES, change)

    for lane in range(len(row_of)):
        if lane and moves[differences_row, lane - 1] == 0.0:
            row_of[lane, turn] = row_of[lane - 1, turn]
            continue
        row = index.rows[index.filled[0]]
        for dice in range(1, model.dice + 1):
            if reached[turn, dice]:
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[roll] = move = int(moves[roll, lane])
                    if move != NO_MOVE:
                        keep, bank = keep_of(model, roll, move)
                        if not bank:
                            reached[turn + model.points[keep], model.dice_left[keep]] = True
        row_of[lane, turn] = enter(index)
    for dice in range(1, model.dice + 1):
        reached[turn, dice] = False
