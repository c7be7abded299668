"""Repeating a pass until it changes nothing, with Anderson mixing to hasten that.

A pass's *result* is the array after it, and its *change* is the result less the array before it.
Mixing replaces the array by a *blend*, a weighted mean of the last few results. The weights are
those under which the same passes' changes most nearly cancel.

A *delta* is the difference between two successive results, or between two successive changes:

    weights = those that minimise |last change - the sum of weight * change delta|
    blend = last result - the sum of weight * result delta
"""

import functools
import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from solvers.model import MAX_TOTAL_ERROR, ConvergenceError, Floats, Ints, Progress, TooSlowError
from solvers.native import threads
from solvers.native.jit import kernel, kernel_with

Singles = NDArray[np.float32]
Pass = Callable[[Progress], None]

_FINAL_CHANGE = 5e-13  # the largest change in a last pass, which bounds the Bellman error
_NEARLY_FINAL = 3 * _FINAL_CHANGE  # After so small a change, the next pass may be the last.
MAX_TURNS = 1e6  # Longer games are refused.
# A mean number of turns this high stands for infinity. Such a game is a draw, and is not refused.
NEVER_FINISHES = 1e200

DEPTH = 12  # This many deltas are remembered if every column is mixed.
_MAX_DEPTH = 36  # With fewer columns more deltas are remembered, up to this many.
_PATIENCE = 48  # Mixing pauses after this many passes without a smaller change.
# This is added to the diagonal in the least squares, to keep the weights small where deltas are
# nearly parallel. With a much smaller value, mixing can stall.
_RIDGE = 1e-8
_NEARLY_ZERO = 1e-200  # A delta with no greater squared length than this is left out of the blend.
_SAMPLE_SIZE = 8_000  # entries from which the blend is chosen
_ENTRIES_PER_CALL = 200_000
_USUAL_PASSES = 80.0  # The progress bar expects this many until it can measure the pace.


def converge(
    mixer: "Mixer", one_pass: Pass, turns: float, progress: Progress, *, accelerate: bool = True
) -> tuple[float, int]:
    """Repeat the pass until the mixer's array settles. Return the last change and the passes made.

    `turns` is the length of a game, which sets the tolerance. Without `accelerate` it never mixes.
    """
    aim = tolerance_for(turns)
    meter = _ProgressMeter(progress)
    array = mixer.array
    least_change = math.inf
    last_improved = 0
    unmixed_until = 0
    change = math.inf
    # Allow about a billion updates of entries, but from 2,000 to 100,000 passes.
    pass_limit = min(max(10**9 // array.size, 2_000), 100_000)
    for passes in range(1, pass_limit + 1):
        # The mixer sees only a sample, so a pass that may be the last is measured in full.
        measure_in_full = change <= _NEARLY_FINAL or array.size <= _SAMPLE_SIZE
        before = array.copy() if measure_in_full else None
        one_pass(meter.within_pass)
        change = mixer.record_pass()
        if before is not None:
            before -= array  # Working in place spares another copy of a large array.
            change = float(np.abs(before, out=before).max())
        meter.note(change)
        if change < least_change:
            least_change, last_improved = change, passes
        stalled = passes - last_improved > _PATIENCE
        # Rounding can keep a long game from its aim, so a stall at `_FINAL_CHANGE` is accepted.
        if measure_in_full and (change <= aim or (stalled and change <= _FINAL_CHANGE)):
            return change, passes
        if not change < math.inf:  # The change is infinite, or NaN.
            break
        if stalled:
            # Mixing can oscillate while best moves change, so it pauses until the passes double.
            least_change = change
            last_improved = passes
            unmixed_until = 2 * passes
        if accelerate and passes > unmixed_until:
            mixer.mix()
    raise ConvergenceError(change)


def tolerance_for(turns: float, most: float = _FINAL_CHANGE) -> float:
    """Return the change at which to stop, which is at most `most`.

    An error can add up over the `turns` of a game, so a longer game needs a smaller change.
    """
    if MAX_TURNS < turns < NEVER_FINISHES:
        raise TooSlowError(turns)
    return min(most, MAX_TOTAL_ERROR / min(turns, MAX_TURNS))


class Mixer:
    """Anderson mixing of an array of values from 0 to `most`.

    Call `record_pass` and `mix` after each pass. A blend is made every `passes_per_blend` passes.
    The weights are chosen from a sample of the entries, so changes are kept only for that sample.

    If given, `columns` lists the columns that a pass reads before writing them. Only those are
    mixed, since the next pass overwrites the others. The memory saved goes to a longer history.
    """

    def __init__(
        self,
        array: Floats,
        workers: int,
        columns: Ints | None = None,
        passes_per_blend: int = 1,
        most: float = 1.0,
    ) -> None:
        width = array.shape[-1]
        self.array = array.reshape(-1, width)
        self.workers, self.passes_per_blend, self.most = workers, passes_per_blend, most
        self._columns = np.arange(width) if columns is None else columns
        rows = len(self.array)
        mixed = len(self._columns)
        depth = min(DEPTH * width // mixed, _MAX_DEPTH)
        self._last_result = np.zeros((rows, mixed))
        # Single precision is enough here, since the next pass mends the rounding.
        self._result_deltas = np.zeros((depth, rows, mixed), np.float32)

        # The sample is evenly spaced among the mixed entries, and is kept as flat indices.
        stride = rows * mixed // _SAMPLE_SIZE + 1
        while math.gcd(stride, mixed) > 1:  # A common factor would favour some columns.
            stride += 1
        row, column = np.divmod(np.arange(0, rows * mixed, stride), mixed)
        self._sample = row * width + self._columns[column]
        self._sample_before = self.array.take(self._sample)
        self._last_change = np.zeros(len(row))
        self._change_deltas = np.zeros((depth, len(row)))
        self._gram = np.zeros((depth, depth))  # This holds the change deltas' dot products.
        self._deltas_recorded = 0
        self._lacks_previous = True  # The next pass has no earlier one to be compared with.

        rows_per_call = _ENTRIES_PER_CALL // mixed + 1
        self._row_ranges = threads.Schedule.independent(
            (first, min(first + rows_per_call, rows)) for first in range(0, rows, rows_per_call)
        )

    def equations_changed(self) -> None:
        """Note that the equations have changed, so the next pass is not compared with the last."""
        self._lacks_previous = True

    def record_pass(self) -> float:
        """Take in the pass that was just made, and return its largest change on the sample."""
        slot = self._deltas_recorded % len(self._result_deltas)  # This replaces the oldest delta.
        sample = self.array.take(self._sample)
        record = functools.partial(
            _record_delta, self.array, self._columns, self._last_result, self._result_deltas[slot]
        )
        threads.run(self._row_ranges, lambda: record, self.workers)
        change = sample - self._sample_before
        # Without a previous pass, the result delta just written is meaningless. A change delta of
        # zero gives it no weight, and the next pass reuses the slot.
        self._change_deltas[slot] = 0.0 if self._lacks_previous else change - self._last_change
        self._gram[slot] = self._gram[:, slot] = self._products(self._change_deltas[slot])
        if not self._lacks_previous:
            self._deltas_recorded += 1
        self._sample_before = sample
        self._last_change = change
        self._lacks_previous = False
        return float(np.abs(change).max())

    def mix(self) -> None:
        """Replace the array by the blend, if one is due after this pass."""
        if self._deltas_recorded % self.passes_per_blend:
            return
        # Find the weights by least squares, from the deltas that are not zero, scaled to length 1.
        used = np.flatnonzero(np.diag(self._gram) > _NEARLY_ZERO)
        scale = np.diag(self._gram)[used] ** -0.5
        gram = self._gram[np.ix_(used, used)] * np.outer(scale, scale) + _RIDGE * np.eye(len(used))
        weights = np.zeros(len(self._result_deltas))
        overlaps = self._products(self._last_change)[used] * scale
        weights[used] = np.linalg.solve(gram, overlaps) * scale
        shared = self.array, self._columns, self._result_deltas, weights, self.most

        def make_worker() -> threads.Call:
            return functools.partial(_blend, *shared, np.empty(len(self._columns)))

        threads.run(self._row_ranges, make_worker, self.workers)
        self._sample_before = self.array.take(self._sample)

    def _products(self, change: Floats) -> Floats:
        """Return the dot product of a change with each change delta."""
        # A matrix product would wake the threads of BLAS, which then spin beside ours.
        products: Floats = np.einsum("ij,j", self._change_deltas, change)
        return products


@kernel
def _record_delta(
    array: Floats, columns: Ints, last: Floats, delta: Singles, first: int, end: int
) -> None:
    """For a range of rows, set `delta` to the array less `last`, and bring `last` up to date."""
    for row in range(first, end):
        values = array[row]
        last_row = last[row]
        delta_row = delta[row]
        for place in range(len(columns)):
            value = values[np.uint64(columns[place])]
            delta_row[place] = value - last_row[place]
            last_row[place] = value


@kernel_with(reorder=True)
def _blend(
    array: Floats,
    columns: Ints,
    deltas: Singles,
    weights: Floats,
    most: float,
    shift: Floats,
    first: int,
    end: int,
) -> None:
    """For a range of rows, subtract the weighted `deltas`, keeping each value from 0 to `most`.

    `shift` is scratch space for one row.
    """
    for row in range(first, end):
        for place in range(len(shift)):
            shift[place] = 0.0
        for slot, weight in enumerate(weights):
            delta = deltas[slot, row]
            if weight:
                for place in range(len(shift)):
                    shift[place] += weight * delta[place]
        for place, column in enumerate(columns):
            array[row, column] = min(max(array[row, column] - shift[place], 0.0), most)


class _ProgressMeter:
    """Reports progress, estimating the passes to come from how fast the changes are shrinking."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.changes = list[float]()
        self.expected, self.done = _USUAL_PASSES, 0.0

    def within_pass(self, share: float) -> None:
        self.done = max(self.done, (len(self.changes) + share) / self.expected)
        self.progress(min(self.done, 0.99))

    def note(self, change: float) -> None:
        """Note a pass's change, and expect the changes to shrink on at their recent pace."""
        self.changes.append(max(change, _FINAL_CHANGE))
        if len(self.changes) > 2 * DEPTH and self.changes[-1] < self.changes[-DEPTH - 1]:
            pace = math.log(self.changes[-DEPTH - 1] / self.changes[-1]) / DEPTH
            passes_to_come = math.log(self.changes[-1] / _FINAL_CHANGE) / pace
            self.expected = len(self.changes) + 1 + passes_to_come
