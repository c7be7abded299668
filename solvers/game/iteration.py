"""Repeating a pass until it changes nothing, with Anderson mixing to hasten that.

With g(x) a pass over the table x and f = g(x) - x its change, the next table is the blend of the
last few g whose f, blended alike, is least.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from solvers.model import ConvergenceError, Floats, Progress, TooSlowError
from solvers.native.jit import kernel_with

Singles = NDArray[np.float32]

ENOUGH = 5e-13  # the largest change in a last pass, which bounds the Bellman error
MAX_TURNS = 1e6
DEPTH = 12

_BLOCK = 2048  # entries at a time, which stay in the processor's nearest cache
_PATIENCE = 3 * DEPTH


def memory(entries: int) -> int:
    """The bytes that `converge` takes, the table included."""
    return entries * (4 * 8 + 2 * 4 * DEPTH)


def converge(
    table: Floats,
    one_pass: Callable[[Progress], None],
    turns: float,
    progress: Progress,
    *,
    accelerate: bool = True,
    most: float = 1.0,
) -> tuple[float, int]:
    """Bring a table of values from 0 to `most` to rest. Return its last change, and the passes.

    An error can add up over the `turns` that a game lasts, so long games are taken further.
    """
    if MAX_TURNS < turns < 1e200:  # more stands for a player who may never finish
        raise TooSlowError(turns)
    aim = min(ENOUGH, 1e-10 / min(turns, MAX_TURNS))
    mixer, meter = _Mixer(table.reshape(-1), most), _Meter(progress)
    best, improved, plain_until = math.inf, 0, 0
    for passes in range(1, min(max(10**9 // table.size, 2_000), 100_000)):
        one_pass(meter.within_pass)
        change = mixer.note()
        meter.note(change)
        if change < best:
            best, improved = change, passes
        stalled = passes - improved > _PATIENCE
        if change <= aim or (stalled and change <= ENOUGH):
            return change, passes
        if not change < math.inf:
            break
        if stalled:  # where the best moves keep changing, mixing can go round in circles
            best, improved, plain_until = change, passes, 2 * passes
        mixer.prepare(mix=accelerate and passes > plain_until)
    raise ConvergenceError(change)


class _Mixer:
    """The differences between passes only give directions, so single precision will do."""

    def __init__(self, table: Floats, most: float) -> None:
        self.table, self.most, self.passes = table, most, 0
        self.before, self.last_table, self.last_change = (table.copy() for _ in range(3))
        self.table_steps, self.change_steps = np.zeros((2, DEPTH, len(table)), np.float32)
        self.gram, self.products = np.zeros((DEPTH, DEPTH)), np.zeros((2, DEPTH))

    def note(self) -> float:
        """Take in the pass that was just made, and return its largest change."""
        slot, used = (self.passes - 1) % DEPTH, min(self.passes, DEPTH)
        self.products[:] = 0.0
        steps = self.table_steps[slot], self.change_steps[slot], self.change_steps[:used]
        change = _note(
            self.table, self.before, self.last_table, self.last_change, *steps, self.products
        )
        self.gram[slot] = self.gram[:, slot] = self.products[0]
        self.passes += 1
        return change if np.isfinite(self.products).all() else math.nan

    def prepare(self, mix: bool) -> None:
        """Set the table for the next pass."""
        used = min(self.passes - 1, DEPTH) if mix else 0
        scale = 1 / np.sqrt(np.maximum(np.diag(self.gram)[:used], 1e-200))
        gram = self.gram[:used, :used] * np.outer(scale, scale) + 1e-10 * np.eye(used)
        weights = np.linalg.solve(gram, self.products[1, :used] * scale) * scale
        _blend(self.table, self.table_steps, weights, self.most, self.before)


@kernel_with(reorder=True)
def _note(
    table: Floats,
    before: Floats,
    last_table: Floats,
    last_change: Floats,
    table_step: Singles,
    change_step: Singles,
    change_steps: Singles,
    products: Floats,
) -> float:
    """Store the newest differences, and the products of all with the newest and with the change."""
    largest = 0.0
    for first in range(0, len(table), _BLOCK):
        block = slice(first, first + _BLOCK)
        new, old, last, changes = table[block], before[block], last_table[block], last_change[block]
        moved, newest = table_step[block], change_step[block]
        for n in range(len(new)):
            change = new[n] - old[n]
            moved[n], newest[n] = new[n] - last[n], change - changes[n]
            last[n], changes[n] = new[n], change
            largest = max(largest, abs(change))
        for slot in range(len(change_steps)):
            steps, with_newest, with_change = change_steps[slot, block], 0.0, 0.0
            for n in range(len(steps)):
                with_newest += np.float64(steps[n]) * np.float64(newest[n])
                with_change += np.float64(steps[n]) * changes[n]
            products[0, slot] += with_newest
            products[1, slot] += with_change
    return largest


@kernel_with(reorder=True)
def _blend(table: Floats, steps: Singles, weights: Floats, most: float, copy: Floats) -> None:
    for first in range(0, len(table), _BLOCK):
        block = slice(first, first + _BLOCK)
        values, shift = table[block], copy[block]
        for n in range(len(shift)):
            shift[n] = 0.0
        for slot in range(len(weights)):
            step, weight = steps[slot, block], weights[slot]
            for n in range(len(step)):
                shift[n] += weight * step[n]
        for n in range(len(shift)):
            values[n] = shift[n] = min(max(values[n] - shift[n], 0.0), most)


class _Meter:
    """Progress, from the passes so far and those that the pace of the last few still needs."""

    def __init__(self, progress: Progress) -> None:
        self.progress, self.changes, self.expected, self.done = progress, list[float](), 80.0, 0.0

    def within_pass(self, share: float) -> None:
        self.done = max(self.done, (len(self.changes) + share) / self.expected)
        self.progress(min(self.done, 0.99))

    def note(self, change: float) -> None:
        self.changes.append(max(change, ENOUGH))
        if len(self.changes) > 2 * DEPTH and self.changes[-1] < self.changes[-DEPTH - 1]:
            pace = math.log(self.changes[-DEPTH - 1] / self.changes[-1]) / DEPTH
            self.expected = len(self.changes) + 1 + math.log(self.changes[-1] / ENOUGH) / pace
