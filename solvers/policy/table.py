"""Building a `Policy` row by row, and reading one.

A *row* holds a move for each class of roll. A *plan* is for one turn, and holds a row's number for
each number of steps in hand. A policy's `plans` lie end to end, and `plan_at[mover, other]` is
where one starts. Equal rows, and equal plans, are found by hashing and stored once.

To build a policy, loop over `Builder.batches`. For each batch of movers, store rows, and write
their numbers into `row_of[mover's place in the batch, other, in_hand]`. Then call `finish`.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import (
    ANY_MOVE,
    NO_MOVE,
    Bytes,
    Counts,
    Floats,
    Ints,
    Model,
    Outcomes,
    Policy,
    Scoreboard,
)
from solvers.native.jit import helper, inlined, kernel
from solvers.native.plain import compilable
from solvers.policy.groups import Groups, alone

ARRAYS = ("plan_at", "plans", "starts", "rows")  # the fields of a policy that are worth storing
_BATCH = 1 << 24  # the entries of one `row_of`


# A move is one byte, and 0 is `NO_MOVE`. `encode` and `decode` work on numbers and on arrays.
# `roll` is the index of a class. A keep's *number* is its index among all the model's keeps, and
# its *place* is its index within its class.


@compilable
def encode(place: Any, bank: Any) -> Any:
    """Return the move that takes the keep at this place in its class, and perhaps banks."""
    return 1 + 2 * place + bank


@compilable
def decode(move: Any) -> tuple[Any, Any]:
    """Return the place of a move's keep in its class, and whether the move banks."""
    return (move - 1) >> 1, (move & 1) == 0


@helper
def move_of(model: Model, roll: int, keep: int, bank: bool) -> int:
    """Return the move that takes the keep with this number."""
    return int(encode(keep - np.int64(model.first_keep[roll]), bank))


@helper
def keep_of(model: Model, roll: int, move: int) -> tuple[int, bool]:
    """Return the number of a move's keep, and whether it banks."""
    place, bank = decode(np.int64(move))
    return model.first_keep[roll] + place, bank


@compilable
def plan_start(table: Policy | Outcomes, mover: int, other: int) -> int:
    """Return the offset at which the plan of a position, or its outcomes, begin."""
    column = other if table.plan_at.shape[1] > 1 else 0  # A single column serves every opponent.
    return int(np.int64(table.plan_at[mover, column]))


@inlined
def plan_of(policy: Policy, mover: int, other: int) -> Counts:
    """Return the row numbers of one turn, by the points in hand."""
    start = plan_start(policy, mover, other)
    return policy.plans[start : start + policy.board.need[mover] + 1]


class RowIndex(NamedTuple):
    """The distinct rows so far. To add one, fill in `draft_of(index)`, and call `store_draft`."""

    rows: Bytes
    words: NDArray[np.uint64]  # the same memory, eight moves at a time
    slots: Counts  # a hash table of row numbers plus 1, so that 0 marks an empty slot
    filled: Ints  # (1,) the number of rows, in an array so that kernels can change it


@inlined
def draft_of(index: RowIndex) -> Bytes:
    """Return the *draft*: the first free row, which begins blank."""
    draft: Bytes = index.rows[index.filled[0]]
    return draft


@helper
def _hashed(digest: np.uint64, word: np.uint64) -> np.uint64:
    """Mix one more word into a hash. The multiplier is 2**64 over the golden ratio."""
    digest = (digest ^ word) * np.uint64(0x9E3779B97F4A7C15)
    return digest ^ (digest >> np.uint64(32))


@helper
def store_draft(index: RowIndex) -> int:
    """Keep the draft if it is a new row, or else blank it. Either way, return the row's number."""
    draft, width = index.filled[0], index.words.shape[1]
    digest = np.uint64(0)
    for word in range(width):
        digest = _hashed(digest, index.words[draft, word])
    mask = len(index.slots) - 1
    slot = np.int64(digest & np.uint64(mask))
    while index.slots[slot]:
        known = np.int64(index.slots[slot]) - 1
        same = True
        for word in range(width):
            same &= index.words[known, word] == index.words[draft, word]
        if same:
            for word in range(width):
                index.words[draft, word] = 0
            return int(known)
        slot = (slot + 1) & mask
    # The row is new. Its number plus 1 is both its slot's entry and the new count of rows.
    index.slots[slot] = index.filled[0] = draft + 1
    return int(draft)


@kernel
def _store_all(index: RowIndex, rows: Bytes, numbers: Counts) -> None:
    for row in range(len(rows)):
        draft = draft_of(index)
        for roll in range(rows.shape[1]):
            draft[roll] = rows[row, roll]
        numbers[row] = store_draft(index)


@helper
def _is_prefix(prefix: Counts, whole: Counts) -> bool:
    """Say whether `whole` begins with `prefix`. The loop has no branch, so it is vectorised."""
    differences = np.uint32(0)
    for place in range(len(prefix)):
        differences |= prefix[place] ^ whole[place]
    return bool(differences == 0)


@kernel
def _pack(row_of: Counts, needs: Ints, slots: Ints, plans: Counts, plan_at: Counts) -> int:
    """Put each mover's distinct plans end to end in `plans`, and return the length filled.

    `slots` is a hash table of where plans start. `plans` may share the memory of `row_of`, because
    writing never gets ahead of reading.
    """
    filled, mask = 0, len(slots) - 1
    for mover in range(len(row_of)):
        first = filled  # A slot with a start below this is left from another mover, so it is free.
        length = needs[mover] + 1
        for other in range(row_of.shape[1]):
            plan = row_of[mover, other, :length]
            # Try the previous opponent's plan first, which saves hashing if it is the same.
            if other > 0 and _is_prefix(plan, plans[plan_at[mover, other - 1] :]):
                plan_at[mover, other] = plan_at[mover, other - 1]
                continue
            digest = np.uint64(0)
            for row in plan:
                digest = _hashed(digest, np.uint64(row))
            slot = np.int64(digest & np.uint64(mask))
            while slots[slot] >= first and not _is_prefix(plan, plans[slots[slot] :]):
                slot = (slot + 1) & mask
            if slots[slot] < first:  # The plan is new.
                slots[slot] = filled
                destination = plans[filled:]
                for place in range(length):
                    destination[place] = plan[place]
                filled += length
            plan_at[mover, other] = slots[slot]
    return filled


def share_plans(row_of: Counts, needs: Ints) -> tuple[Counts, Counts]:
    """Return `plan_at` and `plans` for `row_of`, which is overwritten. `needs` is by mover."""
    # The hash table's size is a power of two, over twice the plans of one mover.
    slots = np.full(2 << row_of.shape[1].bit_length(), -1)
    plan_at = np.zeros(row_of.shape[:2], np.uint32)
    plans = row_of.reshape(-1)  # Packing them in place saves memory.
    filled = _pack(row_of, needs, slots, plans, plan_at)
    return plan_at, plans[:filled].copy()


class Rows:
    """A growing set of distinct rows, each of at least `length` bytes. Row 0 is blank."""

    def __init__(self, length: int) -> None:
        # A row is padded to whole words of 8 bytes. There is always a byte after the last class,
        # so that looking up a bust there gives `NO_MOVE`.
        self._width = (length // 8 + 1) * 8
        self._index = self._blank(capacity=2)
        self.add(np.zeros((1, self._width), np.uint8))

    def _blank(self, capacity: int) -> RowIndex:
        rows = np.zeros((capacity, self._width), np.uint8)
        # The hash table's size is a power of two, and it is never more than half full.
        slots = np.zeros(2 << capacity.bit_length(), np.uint32)
        return RowIndex(rows, rows.view(np.uint64), slots, np.zeros(1, np.int64))

    @property
    def rows(self) -> Bytes:
        return self._index.rows[: self._index.filled[0]]

    def reserve(self, room: int) -> RowIndex:
        """Return an index with room for so many more rows. It replaces any earlier index."""
        old = self.rows
        if len(old) + room >= len(self._index.rows):
            self._index = self._blank(2 * (len(old) + room))
            _store_all(self._index, old, numbers=np.zeros(len(old), np.uint32))
        return self._index

    def add(self, rows: Bytes) -> Counts:
        """Store these rows, and return their numbers."""
        numbers = np.zeros(len(rows), np.uint32)
        _store_all(self.reserve(len(rows)), rows, numbers)
        return numbers


class Builder(Rows):
    """A policy in the making.

    `groups` gathers the standings that the strategy cannot tell apart. One plan serves a whole
    group of movers against a whole group of opponents.
    """

    def __init__(self, model: Model, board: Scoreboard, groups: Groups) -> None:
        super().__init__(len(model.chance))
        self.model, self.board, self.groups = model, board, groups
        self._plans: list[Counts] = []
        self._plan_at: list[Counts] = []

    def batches(self, most: int = _BATCH) -> Iterator[tuple[Ints, Counts]]:
        """Yield a few movers at a time, with a blank `row_of` of up to about `most` entries.

        The body of the caller's loop must fill in `row_of`, which is stored when the loop goes on.
        """
        movers, other_count = self.groups.movers, len(self.groups.others)
        batch_size = max(most // (other_count * (self.board.longest + 1)), 1)
        for first in range(0, len(movers), batch_size):
            batch = movers[first : first + batch_size]
            needs = self.board.need[batch]
            row_of = np.zeros((len(batch), other_count, needs.max() + 1), np.uint32)
            yield batch, row_of
            self.append(*share_plans(row_of, needs))

    def append(self, plan_at: Counts, plans: Counts) -> None:
        """Take the plans of the next few movers, and where each starts, by mover and other."""
        self._plan_at.append(plan_at + np.uint32(sum(map(len, self._plans))))
        self._plans.append(plans)

    def finish(self) -> Policy:
        """Return the policy, in which each standing has the plans of its group."""
        plans, plan_at = np.concatenate(self._plans), np.concatenate(self._plan_at)
        # `starts` has the offset of each distinct plan, in rising order, and then their end.
        starts = np.concatenate([*map(np.unique, self._plan_at), [len(plans)]]).astype(np.uint32)
        # So far `plan_at` is indexed by groups. Expand it to be indexed by standings.
        plan_at = np.ascontiguousarray(plan_at[self.groups.mover_of][:, self.groups.other_of])
        return Policy(self.model, self.board, plan_at, plans, starts, self.rows.copy())


def from_arrays(
    model: Model, board: Scoreboard, arrays: Mapping[str, NDArray[Any]]
) -> Policy | None:
    """Return the policy of these stored `ARRAYS`, or None if a shape or a range is wrong."""
    if arrays.keys() != set(ARRAYS):
        return None
    plan_at, plans, starts, rows = (arrays[name] for name in ARRAYS)
    keep_counts, size = np.diff(model.first_keep), len(board.score)
    fits = (
        plan_at.dtype == plans.dtype == starts.dtype == np.uint32
        and rows.dtype == np.uint8
        and plan_at.shape == (size, size)
        and (plans.ndim, starts.ndim, rows.ndim) == (1, 1, 2)
        and rows.shape[1] > len(keep_counts)
        and (plan_at.max(axis=1) + board.need < len(plans)).all()
        and starts.max(initial=0) == len(plans)
        and plans.max() < len(rows)
        # No move may take a keep past the last one of its class.
        and (rows[:, : len(keep_counts)].max(axis=0) < encode(keep_counts, bank=False)).all()
    )
    return Policy(model, board, plan_at, plans, starts, rows) if fits else None


def at_random(model: Model, board: Scoreboard) -> Policy:
    """Return the policy whose every move is `ANY_MOVE`, for which the simulator draws one."""
    builder = Builder(model, board, alone(board))
    row = builder.add(np.full((1, len(model.chance)), ANY_MOVE, np.uint8))
    for _, row_of in builder.batches():
        row_of[:] = row
    return builder.finish()


def least_banks(policy: Policy, standings: Ints) -> Floats:
    """Return the fewest steps that a turn banks short of its goal, or NaN if it never does.

    The result is indexed by dice left, and by the mover's and the other's place in `standings`. Its
    last axis has one entry if the opponent makes no difference.
    """
    model = policy.model
    # First find the fewest points of any keep that a row banks, by the dice left and the row.
    least_keep = np.full((model.dice + 1, len(policy.rows)), np.inf)
    for roll, first_keep in enumerate(model.first_keep[:-1]):
        places, banks = decode(policy.rows[:, roll])
        banking_rows = np.flatnonzero((policy.rows[:, roll] != NO_MOVE) & banks)
        keeps = first_keep + places[banking_rows]
        cells = model.dice_left[keeps], banking_rows
        least_keep[cells] = np.minimum(least_keep[cells], model.points[keeps])
    others = standings if policy.plan_at.shape[1] > 1 else [0]
    least = np.empty((model.dice + 1, len(standings), len(others)))
    for place, mover in enumerate(standings):
        need = policy.board.need[mover]
        in_hand = np.arange(need)
        row_of = policy.plans[policy.plan_at[mover, others][:, None] + in_hand]  # [other, in hand]
        banked = least_keep[:, row_of] + in_hand  # [dice left, other, in hand]
        least_bank = banked.min(axis=2)
        least[:, place] = np.where(least_bank < need, least_bank, np.nan)
    return least
