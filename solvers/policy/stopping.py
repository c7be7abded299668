"""The policy of a stop rule: a given choice of keeps, and the rule's own answer to "bank?".

The rule may be slow Python, so it is asked only about positions that its own play can reach. They
are found in waves, one for each number of points in the turn, over all pairs of scores at once.
"""

from collections.abc import Callable

import numpy as np

from solvers.model import NO_MOVE, Bytes, Counts, Flags, Ints, Model, Policy, Progress, silent
from solvers.native.jit import helper, kernel
from solvers.policy.table import Book, Builder, decode, encode, enter
from solvers.turn.backward import banks, wins

# Takes scores, opponent's scores, the turn's points and dice left; says where to bank.
Ask = Callable[[Ints, Ints, int, Ints], Flags]

# Marks on (turn's points, score, dice left, opponent's score).
_ASKED, _ROLLS, _STOPS = 1, 2, 4


def most_points(model: Model) -> Policy:
    """The keeps of a threshold player: a win, or else the most points short of the target."""
    size, builder = model.target, Builder(model, 1)
    rows = np.zeros((size, len(model.chance)), np.uint8)
    _take_most(model, rows)
    totals = np.minimum(np.add.outer(np.arange(size), np.arange(size)), size - 1)
    builder.row_of[:, 0] = builder.add(rows)[totals]
    return builder.finish()


@kernel
def _take_most(model: Model, rows: Bytes) -> None:
    for held in range(model.target):
        for kind in range(len(model.chance)):
            for keep in range(model.first_keep[kind], model.first_keep[kind + 1]):
                total = held + model.points[keep]
                if total < model.target or wins(model, keep, total):
                    rows[held, kind] = encode(model, kind, keep, total >= model.target)
                    break


def tabulate(keeps: Policy, ask: Ask, opponents: int, progress: Progress = silent) -> Policy:
    """`keeps` has a move everywhere and ignores the opponent. Only its keeps are used."""
    model, size = keeps.model, keeps.model.target
    marks = np.zeros((size, size, model.dice + 1, opponents), np.uint8)
    marks[0, :, model.dice] = _ROLLS
    pending = np.zeros(size, np.bool_)
    pending[0] = True
    rolling = []
    for turn in range(size):
        if not pending[turn]:
            continue
        wave = marks[turn].reshape(-1)
        asked = np.flatnonzero(wave & _ASKED)
        if len(asked):
            score, dice, opponent = np.unravel_index(asked, marks.shape[1:])
            stops = ask(score, opponent, turn, dice)
            wave[asked] |= np.where(stops, np.uint8(_STOPS), np.uint8(_ROLLS))
        if (wave & _ROLLS).any():
            _spread(keeps, turn, marks, pending)
            rolling.append(turn)
        progress(0.9 * (1 - (1 - turn / size) ** 2))

    builder, differs = Builder(model, opponents), np.zeros(opponents - 1, np.uint8)
    for turn in rolling:
        _write_rows(keeps, turn, marks, differs, builder.book(size * opponents), builder.row_of)
    return builder.finish()


@kernel
def _spread(keeps: Policy, turn: int, marks: Bytes, pending: Flags) -> None:
    """Mark where the rolls of this wave lead."""
    model = keeps.model
    for score in range(model.target - turn):
        row = keeps.rows[keeps.row_of[score, 0, turn]]
        for dice in range(1, model.dice + 1):
            here, seen = marks[turn, score, dice], 0
            for mark in here:
                seen |= mark
            if not seen & _ROLLS:
                continue
            for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                if row[kind] == NO_MOVE:
                    continue
                keep, _ = decode(model, kind, row[kind])
                reach = turn + model.points[keep]
                if score + reach < model.target:
                    pending[reach] = True
                    there = marks[reach, score, model.dice_left[keep]]
                    mark = _ASKED if banks(model, keep, score, score + reach) else _ROLLS
                    for opponent in range(len(here)):
                        there[opponent] |= mark if here[opponent] & _ROLLS else 0


@helper
def _find_differences(
    model: Model, kept: Bytes, turn: int, score: int, marks: Bytes, differs: Bytes
) -> None:
    """Note where the next opponent's score may need another row. Mostly it does not."""
    for opponent in range(len(differs)):
        differs[opponent] = 0
    for dice in range(1, model.dice + 1):
        here = marks[turn, score, dice]
        for opponent in range(len(differs)):
            differs[opponent] |= (here[opponent] ^ here[opponent + 1]) & _ROLLS
        for kind in range(model.first_class[dice], model.first_class[dice + 1]):
            if kept[kind] != NO_MOVE:
                keep, _ = decode(model, kind, kept[kind])
                if score + turn + model.points[keep] < model.target:
                    there = marks[turn + model.points[keep], score, model.dice_left[keep]]
                    for opponent in range(len(differs)):
                        stops = (there[opponent] ^ there[opponent + 1]) & _STOPS
                        differs[opponent] |= stops if here[opponent] & _ROLLS else 0


@kernel
def _write_rows(
    keeps: Policy, turn: int, marks: Bytes, differs: Bytes, book: Book, row_of: Counts
) -> None:
    model = keeps.model
    for score in range(model.target - turn):
        kept = keeps.rows[keeps.row_of[score, 0, turn]]
        _find_differences(model, kept, turn, score, marks, differs)
        for opponent in range(marks.shape[3]):
            if opponent and not differs[opponent - 1]:
                row_of[score, opponent, turn] = row_of[score, opponent - 1, turn]
                continue
            row, used = book.rows[book.filled[0]], False
            for dice in range(1, model.dice + 1):
                if not marks[turn, score, dice, opponent] & _ROLLS:
                    continue
                used = True
                for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                    if kept[kind] == NO_MOVE:
                        continue
                    keep, _ = decode(model, kind, kept[kind])
                    reach = turn + model.points[keep]
                    bank = score + reach >= model.target or (
                        banks(model, keep, score, score + reach)
                        and marks[reach, score, model.dice_left[keep], opponent] & _STOPS != 0
                    )
                    row[kind] = encode(model, kind, keep, bank)
            if used:
                row_of[score, opponent, turn] = enter(book)
