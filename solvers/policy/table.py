"""Building a `Policy` row by row, and reading one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import ANY_MOVE, NO_MOVE, Bytes, Counts, Floats, Ints, Model, Policy
from solvers.native.jit import helper, kernel


@helper
def encode(model: Model, kind: int, keep: int, bank: bool) -> int:
    return int(1 + 2 * (keep - np.int64(model.first_keep[kind])) + bank)


@helper
def decode(model: Model, kind: int, move: int) -> tuple[int, bool]:
    """The keep of a move, and whether it banks."""
    return model.first_keep[kind] + (move - 1 >> 1), move & 1 == 0


class Book(NamedTuple):
    """The distinct rows so far. A kernel drafts a row at `rows[filled[0]]`, then calls `enter`."""

    rows: Bytes
    words: NDArray[np.uint64]  # the same memory, eight moves at a time
    slots: Counts  # a hash table of row numbers plus 1
    filled: Ints  # (1,)


@helper
def enter(book: Book) -> int:
    """The number of the drafted row, old or new. The next draft is left blank."""
    draft, width = book.filled[0], book.words.shape[1]
    digest = np.uint64(0)
    for word in range(width):
        digest = (digest ^ book.words[draft, word]) * np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(32)
    mask = len(book.slots) - 1
    slot = np.int64(digest & np.uint64(mask))
    while book.slots[slot]:
        known, same = np.int64(book.slots[slot]) - 1, True
        for word in range(width):
            same &= book.words[known, word] == book.words[draft, word]
        if same:
            for word in range(width):
                book.words[draft, word] = 0
            return int(known)
        slot = (slot + 1) & mask
    book.slots[slot] = book.filled[0] = draft + 1
    return int(draft)


@kernel
def _enter_all(book: Book, rows: Bytes, numbers: Counts) -> None:
    for row in range(len(rows)):
        draft = book.rows[book.filled[0]]
        for kind in range(rows.shape[1]):
            draft[kind] = rows[row, kind]
        numbers[row] = enter(book)


class Builder:
    """A policy in the making, against `opponents` scores: N, or 1."""

    def __init__(self, model: Model, opponents: int) -> None:
        self.model = model
        self.row_of = np.zeros((model.target, opponents, model.target), np.uint32)
        self._width = len(model.chance) // 8 * 8 + 8
        self._book = self._blank(2)
        self.add(np.zeros((1, self._width), np.uint8))

    def _blank(self, capacity: int) -> Book:
        rows = np.zeros((capacity, self._width), np.uint8)
        slots = np.zeros(2 << capacity.bit_length(), np.uint32)
        return Book(rows, rows.view(np.uint64), slots, np.zeros(1, np.int64))

    def book(self, room: int) -> Book:
        """The book, with room for so many more rows."""
        old, count = self._book, int(self._book.filled[0])
        if count + room >= len(old.rows):
            self._book = self._blank(2 * (count + room))
            _enter_all(self._book, old.rows[:count], np.zeros(count, np.uint32))
        return self._book

    def add(self, rows: Bytes) -> Counts:
        """The numbers of these rows."""
        numbers = np.zeros(len(rows), np.uint32)
        _enter_all(self.book(len(rows)), rows, numbers)
        return numbers

    def finish(self) -> Policy:
        return Policy(self.model, self.row_of, self._book.rows[: self._book.filled[0]].copy())


def by_lot(model: Model) -> Policy:
    """The policy that takes any legal move."""
    builder = Builder(model, 1)
    builder.row_of[:] = builder.add(np.full((1, len(model.chance)), ANY_MOVE, np.uint8))
    return builder.finish()


def least_banks(policy: Policy) -> Floats:
    """The fewest steps that a turn banks short of a win, or NaN: (D + 1, N, J), by dice left."""
    model, size = policy.model, policy.model.target
    added = np.full((model.dice + 1, len(policy.rows)), np.inf)
    for kind, first in enumerate(model.first_keep[:-1]):
        moves = policy.rows[:, kind]
        rows = np.flatnonzero((moves != NO_MOVE) & (moves % 2 == 0))
        keeps = first + moves[rows] // 2 - 1
        cells = model.dice_left[keeps], rows
        added[cells] = np.minimum(added[cells], model.points[keeps])
    least = np.empty((model.dice + 1, *policy.row_of.shape[:2]))
    for score in range(size):
        turns = (added[:, policy.row_of[score]] + np.arange(size)).min(axis=2)
        least[:, score] = np.where(score + turns < size, turns, np.nan)
    return least
