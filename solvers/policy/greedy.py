"""The policy that always takes the move it values most.

`tabulate` cuts the movers into batches, plans each batch's turns on some thread, and joins the
plans in order. A *row* holds a move for each class of roll, and a turn's *plan* holds a row's
number for each number of steps in hand.

Turns are planned `LANES` at a time, in the scratch space `turns`. `value_turns` sweeps them, and
`choose` then writes their best moves into `turns.moves[roll, lane]`, where `roll` is a class.

A plan needs moves only where its own play goes. The flag `ROLLS` in `marks[in_hand, dice, 0]` says
that some lane's turn can come to roll so many dice with so many steps in hand. Rows are made for
rising `in_hand`, and `follow_row` marks where each one leads. All lanes share the last index, 0.
"""

import functools
import threading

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
from solvers.policy.table import Builder, RowIndex, Rows, draft_of, share_plans, store_draft
from solvers.scoreboard import limits_at
from solvers.turn.backward import Valuation

_ROWS_PER_BATCH = 3_000_000  # Ctrl-C waits for a thread to finish its batch.
_ROWS_PER_CALL = 50_000  # A kernel call may add about this many rows.
_BITS_PER_FLOAT = 48  # A float holds whole numbers of up to 53 bits exactly.


def view_of(valuation: Valuation) -> View:
    """Return what the greedy policy looks at: its own standing, and maybe the opponent's."""
    has_worths_by_opponent = len(valuation.after) > 1
    return View(me="standing", opponent="standing" if has_worths_by_opponent else "nothing")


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
    others = valued_as[builder.groups.others]
    batches = _batches(board, valuation.board, valued_as, builder.groups.movers, len(others))
    lock = threading.Lock()
    planned = {}  # For each batch, this has where each position's plan starts, and the plans.

    def plan_batch(turns: Turns, number: int) -> None:
        movers = batches[number]
        need, least, exact, wins = limits_at(board, movers[0])
        # `choose` always banks at a goal that wins, so for a stop rule every goal counts as one.
        limits = StepLimits(int(need), int(least), bool(exact), bool(wins) or for_stop_rule)
        positions = pairs_of(valued_as[movers], others)
        rows, plan_at, plans = _plans(
            model, limits, valuation, turns, positions, everywhere=for_stop_rule
        )
        with lock:
            row_numbers = builder.add(rows)  # The batch numbered its rows by itself, so renumber.
        planned[number] = plan_at.reshape(-1, len(others)), row_numbers[plans]

    def make_worker() -> threads.Call:
        return functools.partial(plan_batch, turns_for(valuation, model, scale))

    costs = [len(batch) * int(board.need[batch[0]]) for batch in batches]
    tasks = threads.Schedule.independent((n,) for n in range(len(batches)))._replace(costs=costs)
    threads.run(tasks, make_worker, workers, progress)
    for number in range(len(batches)):
        builder.append(*planned.pop(number))
    return builder.finish()


def _batches(
    played: Scoreboard, valued: Scoreboard, valued_as: Ints, movers: Ints, other_count: int
) -> list[Ints]:
    """Cut the movers into short runs that share a score and a least bank, in both games.

    The turns of a batch then have the same `StepLimits`, which they must in order to share a sweep.
    """
    keys = np.array([played.score, played.least, valued.score[valued_as], valued.least[valued_as]])
    changes = np.flatnonzero(np.diff(keys[:, movers]).any(axis=0)) + 1
    batch_size = _ROWS_PER_BATCH // (other_count * played.longest) + 1
    batches: list[Ints] = []
    for run in np.split(movers, changes):
        batches.extend(run[at : at + batch_size] for at in range(0, len(run), batch_size))
    return batches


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
    turn_of = np.arange(len(positions))  # For each position, this says which planned turn it gets.
    keep_count, class_count = len(model.points), len(model.chance)
    # If every roll offers just one keep, it is four times as quick to plan only distinct turns.
    if keep_count == class_count and len(positions) > LANES:
        positions, turn_of = _distinct(model, limits, valuation, turns, positions)
    rows = Rows(class_count)
    row_of = np.zeros((len(positions), limits.need + 1), np.uint32)
    marks = first_marks(model, movers=1, longest=limits.need)[0]
    positions_per_call = (_ROWS_PER_CALL // limits.need // LANES + 1) * LANES
    for first in range(0, len(positions), positions_per_call):
        part = slice(first, first + positions_per_call)
        some = positions[part]
        index = rows.reserve(room=len(some) * limits.need)
        _fill_plans(model, limits, valuation, turns, some, everywhere, marks, index, row_of[part])
    # Passing all the turns as those of a single mover lets any two of them share a plan.
    plan_at, plans = share_plans(row_of[np.newaxis], needs=np.array([limits.need]))
    return rows.rows, plan_at[0, turn_of], plans


def _distinct(
    model: Model, limits: StepLimits, valuation: Valuation, turns: Turns, positions: Ints
) -> tuple[Ints, Ints]:
    """Return one position for each distinct turn, and every position's index among those.

    With no choice of keeps, two turns are alike if they bank at the same points and dice. So turns
    are compared by a string of bits, one for each choice, which is quicker to make than a plan.
    """
    bankable_dice = np.unique(model.dice_left[model.may_bank]).astype(np.int64)
    words = aligned(limits.need * len(bankable_dice) // _BITS_PER_FLOAT + 1)
    # `Rows` serves here only as a hash table, which gives equal strings of bits equal numbers.
    index = Rows(words.itemsize * len(words)).reserve(room=len(positions))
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
    """Fill in `numbers`, so that positions get equal numbers if their turns have equal bits.

    A turn gets one bit for each amount of points, and each number of dice left in `bankable_dice`.
    The bit is 1 if rolling on is better. The bits are packed into the floats `words[word, lane]`,
    and then stored as a row of `index`, whose number the position gets.
    """
    zero, one, two = splat(0.0), splat(1.0), splat(2.0)
    for first in range(0, len(positions), LANES):
        count = value_turns(valuation, turns, positions, first)
        tie = load(turns.tie, 0)
        bits, bit_count, word = zero, 0, 0
        for points in range(max(limits.least, 1), limits.need):
            # Rolling on must be better by `tie`. `choose` adds it twice to a bank and once to a
            # roll, and the same is done here so that both round alike.
            bank_gain = add(add(gains_of(valuation, turns, points, dice=0, bank=True), tie), tie)
            for dice in bankable_dice:
                roll_gain = add(gains_of(valuation, turns, points, dice, bank=False), tie)
                # Vectors hold only floats, so a bit is shifted in by doubling and adding.
                bits = multiply_add(two, bits, if_greater(roll_gain, bank_gain, one, zero))
                bit_count += 1
                if bit_count == _BITS_PER_FLOAT:
                    store(words, word * LANES, bits)
                    bits, bit_count, word = zero, 0, word + 1
        store(words, word * LANES, bits)
        # Copy each lane's bits into the first free row of `index`, which `store_draft` looks up.
        for lane in range(count):
            for place in range(word + 1):
                index.words[index.filled[0], place] = np.uint64(words[place, lane])
            numbers[first + lane] = store_draft(index)


@kernel
def _fill_plans(
    model: Model,
    limits: StepLimits,
    valuation: Valuation,
    turns: Turns,
    positions: Ints,
    everywhere: bool,
    marks: Bytes,
    index: RowIndex,
    row_of: Counts,
) -> None:
    """Write each position's plan into `row_of[position]`, and add its rows to `index`.

    The turns in one vector share their `marks`, so each has moves wherever any of them gets to.
    """
    for first in range(0, len(positions), LANES):
        value_turns(valuation, turns, positions, first)
        for place in range(marks.size):
            marks.flat[place] = ROLLS if everywhere else 0
        marks[0, model.dice, 0] = ROLLS  # the turn's first roll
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
    """Store each lane's row of `moves`, note its number in `row_of`, and mark where it leads."""
    # Neighbouring lanes mostly have the same row, which is then handled only once. To find those,
    # `change` sums the squared differences between each lane's moves and the next lane's.
    change = splat(0.0)
    for dice in range(1, model.dice + 1):
        if marks[in_hand, dice, 0] & ROLLS:
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                # Loading one float further on lines each lane up with the next.
                gap = subtract(load(moves, roll * LANES + 1), load(moves, roll * LANES))
                change = multiply_add(gap, gap, change)
    # A vector's lanes can be read only from memory, so `change` goes into a spare row of `moves`.
    spare_row = len(moves) - 1
    store(moves, spare_row * LANES, change)

    for lane in range(len(row_of)):
        if lane > 0 and moves[spare_row, lane - 1] == 0.0:
            row_of[lane, in_hand] = row_of[lane - 1, in_hand]
            continue
        row = draft_of(index)
        for dice in range(1, model.dice + 1):
            if marks[in_hand, dice, 0] & ROLLS:
                for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                    row[roll] = int(moves[roll, lane])
        follow_row(model, row, in_hand, marks)
        row_of[lane, in_hand] = store_draft(index)
