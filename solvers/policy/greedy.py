"""The policy that always takes the move it values most.

`tabulate` cuts the movers into batches, plans each batch's turns on some thread, and joins the
plans in order. Here a *position* is the start of a turn: a mover's standing and the other's. Rows
and plans are explained at `model.Policy`.
"""

import functools
import threading
from collections.abc import Callable

import numpy as np

from solvers.model import (
    Bytes,
    Counts,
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
from solvers.native.vectors import (
    LANES,
    add,
    aligned,
    if_greater,
    load,
    multiply_add,
    splat,
    store,
    subtract,
)
from solvers.policy.choice import Turns, choose, gains_of, pairs_of, turns_for, value_turns
from solvers.policy.groups import View, groups_for
from solvers.policy.reachable import ROLLS, first_marks, follow_row
from solvers.policy.table import Builder, RowIndex, Rows, share_plans, store_draft
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation

_ROWS_PER_TASK = 3_000_000  # Ctrl-C waits for a thread to finish its task.
_ROWS_PER_CALL = 50_000  # A kernel call may add about this many rows.
_BITS_PER_FLOAT = 48  # A float holds whole numbers of up to 53 bits exactly.


def view_of(valuation: Valuation) -> View:
    """Return what the greedy policy looks at: its own standing, and maybe the opponent's."""
    return View("standing", "standing" if len(valuation.after) > 1 else "nothing")


def tabulate(
    model: Model,
    board: Scoreboard,
    valuation: Valuation,
    valued_as: Ints | None = None,
    scale: int = 1,
    *,
    for_stop_rule: bool = False,
    progress: Progress = silent,
    workers: int = 1,
) -> Policy:
    """Return the greedy policy in the game of `model` and `board`.

    The valuation may be of another game. Then `valued_as` maps each standing of `board` to a
    standing of that game, and `scale` of that game's steps make one step of `board`.

    With `for_stop_rule`, the policy can pick the dice for a stop rule: it banks whenever it
    reaches the goal, and has moves even where its own play never goes.
    """
    valued_as = np.arange(len(board.score)) if valued_as is None else valued_as
    builder = Builder(model, board, groups_for(board, view_of(valuation)))
    movers, others = builder.groups.movers, valued_as[builder.groups.others]
    batches = _batches(board, valuation.board, valued_as, movers, len(others))
    lock, planned = threading.Lock(), {}

    def plan_batch(turns: Turns, number: int) -> None:
        need, least, exact, wins = limits_at(board, batches[number][0])
        # `choose` always banks at a goal that wins, so for a stop rule every goal counts as one.
        limits = StepLimits(int(need), int(least), bool(exact), bool(wins) or for_stop_rule)
        positions = pairs_of(valued_as[batches[number]], others)
        rows, plan_at, plans = _plans(model, limits, valuation, turns, positions, for_stop_rule)
        with lock:
            row_numbers = builder.add(rows)
        planned[number] = plan_at.reshape(-1, len(others)), row_numbers[plans]

    def make_worker() -> Callable[[int], None]:
        return functools.partial(plan_batch, turns_for(valuation, model, scale))

    costs = [len(batch) * int(board.need[batch[0]]) for batch in batches]
    tasks = threads.Schedule([(n,) for n in range(len(batches))], [()] * len(batches), costs)
    threads.run(tasks, make_worker, workers, progress)
    for number in range(len(batches)):
        builder.append(*planned.pop(number))
    return builder.finish()


def _batches(
    played: Scoreboard, valued: Scoreboard, valued_as: Ints, movers: Ints, other_count: int
) -> list[Ints]:
    """Cut the movers into short runs that have the same limits in both games."""
    limits = np.array(
        [played.score, played.least, valued.score[valued_as], valued.least[valued_as]]
    )
    changes = np.flatnonzero(np.diff(limits[:, movers]).any(axis=0)) + 1
    most = _ROWS_PER_TASK // (other_count * played.longest) + 1
    return [
        run[n : n + most] for run in np.split(movers, changes) for n in range(0, len(run), most)
    ]


def _plans(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    everywhere: bool,
) -> tuple[Bytes, Counts, Counts]:
    """Plan these positions' turns. Return the rows, where each plan starts, and the plans.

    With `everywhere`, a plan has moves even for the points and dice that it never reaches.
    """
    turn_of = np.arange(len(positions))
    # If every roll offers just one keep, it is four times as quick to plan only distinct turns.
    if len(model.points) == len(model.chance) and len(positions) > LANES:
        positions, turn_of = _distinct(model, limits, valuation, turns, positions)
    rows = Rows(len(model.chance))
    row_of = np.zeros((len(positions), limits.need + 1), np.uint32)
    start = first_marks(model, movers=1, longest=limits.need)[0]
    if everywhere:
        start[:] = ROLLS
    marks = start.copy()
    positions_per_call = (_ROWS_PER_CALL // limits.need // LANES + 1) * LANES
    for first in range(0, len(positions), positions_per_call):
        part = slice(first, first + positions_per_call)
        index = rows.index(room=len(positions[part]) * limits.need)
        _plan(model, limits, valuation, turns, positions[part], start, marks, index, row_of[part])
    plan_at, plans = share_plans(row_of[None], np.array([limits.need]))
    return rows.rows, plan_at[0, turn_of], plans


def _distinct(
    model: Model, limits: StepLimits, valuation: Valuation, turns: Turns, positions: Ints
) -> tuple[Ints, Ints]:
    """Return one position for each distinct turn, and every position's index among those.

    With no choice of keeps, two turns are alike if they bank at the same points and dice. So each
    turn is summed up in a string of bits, which is quicker to make than its plan.
    """
    bankable_dice = np.unique(model.dice_left[model.may_bank]).astype(np.int64)
    words = aligned(limits.need * len(bankable_dice) // _BITS_PER_FLOAT + 1)
    # `Rows` serves as a hash table here, in which a row holds the bits of one turn.
    index = Rows(words.itemsize * len(words)).index(room=len(positions))
    numbers = np.zeros(len(positions), np.int64)
    _number_turns(limits, valuation, turns, positions, bankable_dice, words, index, numbers)
    _, firsts, turn_of = np.unique(numbers, return_index=True, return_inverse=True)
    return positions[firsts], turn_of


@kernel
def _number_turns(
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    bankable_dice: Ints,
    words: Floats,
    index: RowIndex,
    numbers: Ints,
) -> None:
    """Give the same number to positions at which `choose` banks at the same places.

    A turn gets one bit for each amount of points, and each number of dice left in `bankable_dice`.
    The bit is 1 if rolling on is better. `words` is scratch space for those bits.
    """
    zero, one, two = splat(0.0), splat(1.0), splat(2.0)
    for first in range(0, len(positions), LANES):
        count = value_turns(valuation, turns, positions, first)
        tie = load(turns.tie, 0)
        bits, bit_count, word = zero, 0, 0
        for points in range(max(limits.least, 1), limits.need):
            # The ties are added just as `choose` adds them, so that both round alike.
            bank_gain = add(add(gains_of(valuation, turns, points, 0, True), tie), tie)
            for dice in bankable_dice:
                roll_gain = add(gains_of(valuation, turns, points, dice, False), tie)
                # Vectors hold only floats, so a bit is shifted in by doubling and adding.
                bits = multiply_add(two, bits, if_greater(roll_gain, bank_gain, one, zero))
                bit_count += 1
                if bit_count == _BITS_PER_FLOAT:
                    store(words, word * LANES, bits)
                    bits, bit_count, word = zero, 0, word + 1
        store(words, word * LANES, bits)
        for lane in range(count):
            for place in range(word + 1):
                index.words[index.filled[0], place] = np.uint64(words[place, lane])
            numbers[first + lane] = store_draft(index)


@kernel
def _plan(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    start: Bytes,
    marks: Bytes,
    index: RowIndex,
    row_of: Counts,
) -> None:
    """Plan the turns by the walk that `reachable.py` describes, from the marks in `start`.

    The turns in one vector share their `marks`, so each has moves wherever any of them gets to.
    """
    for first in range(0, len(positions), LANES):
        value_turns(valuation, turns, positions, first)
        for place in range(marks.size):
            marks.flat[place] = start.flat[place]
        for in_hand in range(limits.need):
            has_rolls = False
            for dice in range(1, model.dice + 1):
                if marks[in_hand, dice, 0] & ROLLS:
                    has_rolls = True
                    for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                        choose(model, limits, valuation, turns, in_hand, roll)
            if has_rolls:
                _store_rows(model, turns.moves, in_hand, marks, index, row_of[first:][:LANES])


@helper
def _store_rows(
    model: Model, moves: Floats, in_hand: int, marks: Bytes, index: RowIndex, row_of: Counts
) -> None:
    """Store and follow each lane's row of moves. Neighbouring lanes mostly agree, and share one."""
    # `change` stays 0 in the lanes whose moves all equal the next lane's.
    change = splat(0.0)
    for dice in range(1, model.dice + 1):
        if marks[in_hand, dice, 0] & ROLLS:
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                # Loading one float further on lines each lane up with the next.
                gap = subtract(load(moves, roll * LANES + 1), load(moves, roll * LANES))
                change = multiply_add(gap, gap, change)
    # A vector's lanes can be read only from memory, so `change` goes into the last row of `moves`.
    spare_row = len(moves) - 1
    store(moves, spare_row * LANES, change)

    for lane in range(len(row_of)):
        if lane and moves[spare_row, lane - 1] == 0.0:
            row_of[lane, in_hand] = row_of[lane - 1, in_hand]
            continue
        row = index.rows[index.filled[0]]
        for dice in range(1, model.dice + 1):
            if marks[in_hand, dice, 0] & ROLLS:
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[roll] = int(moves[roll, lane])
        follow_row(model, row, in_hand, marks)
        row_of[lane, in_hand] = store_draft(index)
