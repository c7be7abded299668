"""The policy that always takes the move it values most."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solvers.model import NO_MOVE, TIE, Counts, Flags, Floats, Model, Policy, Progress, silent
from solvers.native.jit import helper, kernel
from solvers.native.vectors import LANES, aligned, if_greater, load, multiply_add, splat, store
from solvers.policy.table import Book, Builder, decode, encode, enter
from solvers.turn.backward import banks, fill_gains, wins
from solvers.turn.lanes import plan_for, sheet_for, sweep


class Values(NamedTuple):
    """How a player values the ends of turns, and the model used to plan them."""

    model: Model
    after: Floats  # (J, N + 1) for each opponent's score, or for all at once: see `turn`
    surplus: float = 0.0
    impatient: bool = False  # whether to plan by `impatient`; only for chances to win


class Turns(NamedTuple):
    """The values of the turns from one score, against one opponent's score in each lane."""

    roll: Floats  # (rows, D or more, LANES); [u, d - 1] is the gain of rolling d dice
    bank: Floats  # (N + 1, LANES) the gain of banking each total, allowed or not; then of a win
    lanes: int  # how many are in use
    scale: int  # how many of these tables' steps make one step of the game being played


def impatient(model: Model, score: int, after: Floats) -> Floats:
    """Rows of `after`, changed where even the luckiest turn from this score gains nothing.

    Against an opponent who is stuck, a lost turn costs nothing, so all safe moves tie, and the
    usual choice among them may never get anywhere. Such a turn is played for the best chance to
    end on any score that is as good as this one.
    """
    lost = after[:, score, None]
    totals = np.arange(max(model.floor[score], score + 1), model.target)
    ends = totals[model.banks_at[totals - score]]
    best = 1.0 if model.wins_in_turn[score] else after[:, ends].max(1, initial=0.0, keepdims=True)
    stuck = best <= lost + TIE
    if not stuck.any():
        return after
    progress = np.where(after >= lost - TIE, 1.0, -1.0)
    progress[:, score] = 0.0
    return np.where(stuck, progress, after)


def turns_from(values: Values, scores: range, scale: int = 1) -> Iterator[tuple[int, int, Turns]]:
    """Each score, and the first opponent's score of each `Turns`, which lasts until the next."""
    model, after, plan = values.model, values.after[::scale], plan_for(values.model)
    sheet, bank = sheet_for(plan), aligned(model.target + 1)
    gain = np.zeros((model.target, model.dice + 1))
    for score in scores:
        own = score * scale
        rows = impatient(model, own, after) if values.impatient else after
        for first in range(0, len(after), LANES):
            block = rows[first : first + LANES, own:].T
            lanes = block.shape[1]
            bank[own:, :lanes] = block - block[0]
            if len(after) == 1:  # the scalar sweep, which takes any worth of a win
                fill_gains(model, own, own, rows[0], rows[0, own], values.surplus, gain)
                sheet.table[: model.target, : model.dice, 0] = gain[:, 1:]
            else:
                sheet.bank[own:, :lanes], sheet.lost[0, :lanes] = block[:-1], block[0]
                sheet.bank[own : model.floor[own]] = -np.inf
                sweep(plan, sheet, own)
            yield score, first, Turns(sheet.table, bank, lanes, scale)


@helper
def _best_moves(
    model: Model, turns: Turns, score: int, held: int, kind: int, moves: Floats
) -> None:
    """A win if there is one. Else the best move; of equals, a bank, and then the earlier keep."""
    one, tie = splat(1.0), splat(TIE)
    roll_move = bank_move = splat(float(NO_MOVE))
    roll_bar = bank_bar = splat(-np.inf)  # what the next move must gain to be better
    for keep in range(model.first_keep[kind], model.first_keep[kind + 1]):
        total = held + model.points[keep]
        move = float(encode(model, kind, keep, False))
        if total >= model.target:
            if wins(model, keep, total):
                store(moves, kind * LANES, splat(move + 1.0))
                return
            continue
        cell = total * turns.scale * turns.roll.shape[1] + model.dice_left[keep] - 1
        gain = load(turns.roll, cell * LANES)
        roll_move = if_greater(gain, roll_bar, splat(move), roll_move)
        roll_bar = if_greater(gain, roll_bar, multiply_add(one, gain, tie), roll_bar)
        if banks(model, keep, score, total):
            gain = load(turns.bank, total * turns.scale * LANES)
            bank_move = if_greater(gain, bank_bar, splat(move + 1.0), bank_move)
            bank_bar = if_greater(gain, bank_bar, multiply_add(one, gain, tie), bank_bar)
    bank_bar = multiply_add(one, bank_bar, tie)
    store(moves, kind * LANES, if_greater(roll_bar, bank_bar, roll_move, bank_move))


@kernel
def _choose(
    model: Model,
    turns: Turns,
    score: int,
    everywhere: bool,
    reached: Flags,
    moves: Floats,
    book: Book,
    row_of: Counts,
) -> None:
    """Walk the turns forwards, and enter rows wherever any of them can get to.

    `moves` (C + 2, LANES) is scratch. Neighbouring lanes mostly agree, and then share a row.
    """
    reached[score, model.dice] = True
    differs = len(model.chance) + 1
    for held in range(score, model.target):
        used, change = False, splat(0.0)
        for dice in range(1, model.dice + 1):
            reached[held, dice] |= everywhere
            if reached[held, dice]:
                used = True
                for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                    _best_moves(model, turns, score, held, kind, moves)
        if not used:
            continue
        for dice in range(1, model.dice + 1):
            if reached[held, dice]:
                for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                    here, beside = load(moves, kind * LANES), load(moves, kind * LANES + 1)
                    gap = multiply_add(splat(-1.0), here, beside)
                    change = multiply_add(gap, gap, change)
        store(moves, differs * LANES, change)

        for lane in range(turns.lanes):
            if lane and moves[differs, lane - 1] == 0.0:
                row_of[lane, held - score] = row_of[lane - 1, held - score]
                continue
            row = book.rows[book.filled[0]]
            for dice in range(1, model.dice + 1):
                if reached[held, dice]:
                    for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                        row[kind] = move = int(moves[kind, lane])
                        if move != NO_MOVE:
                            keep, bank = decode(model, kind, move)
                            if not bank:
                                reached[held + model.points[keep], model.dice_left[keep]] = True
            row_of[lane, held - score] = enter(book)
        for dice in range(1, model.dice + 1):
            reached[held, dice] = False


def tabulate(
    model: Model,
    values: Values,
    scale: int = 1,
    *,
    everywhere: bool = False,
    progress: Progress = silent,
) -> Policy:
    """The greedy policy in the game of `model`; `everywhere` adds positions that it avoids."""
    size = model.target
    builder = Builder(model, len(values.after[::scale]))
    reached = np.zeros((size, model.dice + 1), np.bool_)
    moves = aligned(len(model.chance) + 2)
    for score, first, turns in turns_from(values, range(size), scale):
        book = builder.book(turns.lanes * size)
        _choose(
            model, turns, score, everywhere, reached, moves, book, builder.row_of[score, first:]
        )
        progress(1 - (1 - score / size) ** 2)
    return builder.finish()
