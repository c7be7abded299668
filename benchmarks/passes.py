"""Each kind of pass under the folk rules, on one thread, beside the limit of its loads."""

import functools
from collections.abc import Iterator

import numba
import numpy as np

import thousand as th
from benchmarks.measure import SECONDS, Figure, side_by_side
from solvers.game import blocks, evaluate, improvement, iteration, visits
from solvers.model import Floats, silent
from solvers.native import threads
from solvers.native.vectors import LANES, aligned, load, multiply_add, splat, store
from thousand.core.compiled import compile_rules
from thousand.strategies.tabulating import exact_table

_NEAR, _FAR = 2_000, 5_000_000  # floats that fit in the nearest cache, and floats that fit in none
_READS = 100_000_000  # floats for one measurement


def figures() -> Iterator[Figure]:
    rules = th.Rules.load("folk")
    model, board = compile_rules(rules).model, compile_rules(rules).board
    a, b = (exact_table(th.strategy(f"threshold:{n}"), rules).outcomes for n in (25, 45))
    chances, ends = evaluate.even_chances(board), int(board.need.sum()) * len(board.need)
    near, far = _seconds_for_a_float(_NEAR), _seconds_for_a_float(_FAR)

    rounds = improvement.Rounds(model, board, None, chances[1:].copy(), 1, silent)
    full = functools.partial(rounds.full_pass, 1e-4)
    pending, found = np.ones((2, *chances.shape))
    push = functools.partial(visits.push, board, a, b, np.zeros((0, 0), bool), pending, found)

    def forwards() -> None:
        pending[:] = 1.0
        threads.run(blocks.schedule(board).backwards(), lambda: push, 1)

    cheap = functools.partial(evaluate.fixed_pass(board, a, b, chances, 1), silent)
    # A sweep loads one float for each keep, and a dot product loads two for each end.
    for name, job, floats in (
        ("a full pass", full, ends * len(model.points)),
        ("a cheap pass of a solve", functools.partial(rounds.cheap_pass, silent), 2 * ends),
        ("a cheap pass of a match", cheap, 4 * ends),
        ("its transpose", forwards, 4 * ends),
    ):
        job()
        (seconds,) = side_by_side(job, rounds=3)
        beside = (
            f"its loads from the nearest cache would take {floats * near / seconds:.0%} of that"
        )
        if job is not full:
            beside += f", and from memory {floats * far / seconds:.0%}"
        yield Figure(name, seconds, SECONDS, beside)

    mixer = iteration.Mixer(chances, 1)
    for _ in range(iteration.DEPTH + 1):
        cheap()
        mixer.record_pass()
    (seconds,) = side_by_side(mixer.mix, rounds=3)
    floats = chances.size * (1 + iteration.DEPTH // 2)  # The history is in single precision.
    beside = f"its loads from memory would take {floats * far / seconds:.0%} of that"
    yield Figure("a blend of the whole table of a match", seconds, "{:.3f} s", beside)


def _seconds_for_a_float(size: int) -> float:
    """The time to load one float, in a loop that reads an array of this size over and over."""
    floats = aligned(size // LANES)
    floats[:] = 1.0
    _read(floats, 1)
    return side_by_side(lambda: _read(floats, _READS // size), rounds=5)[0] / _READS


@numba.njit
def _read(floats: Floats, times: int) -> None:
    """There are five sums, so that no addition waits for the one before it."""
    a = b = c = d = e = one = splat(1.0)
    for _ in range(times):
        for at in range(0, floats.size, 5 * LANES):
            a = multiply_add(one, load(floats, at), a)
            b = multiply_add(one, load(floats, at + LANES), b)
            c = multiply_add(one, load(floats, at + 2 * LANES), c)
            d = multiply_add(one, load(floats, at + 3 * LANES), d)
            e = multiply_add(one, load(floats, at + 4 * LANES), e)
    store(floats, 0, multiply_add(multiply_add(a, b, c), d, e))
