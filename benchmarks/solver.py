"""The solver: against the scalar one, on a busy machine, and against the processor's limit."""

import ctypes
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from unittest import mock

import numba
import numpy as np

import thousand as th
from benchmarks import reference
from benchmarks.measure import Figure, python, side_by_side, solve
from solvers.game import equilibrium
from solvers.model import Floats
from solvers.native.vectors import LANES, aligned, load, maximum, multiply_add, splat, store
from solvers.turn.lanes import layout_for
from thousand.core.compiled import compile_rules

# Each solve has a trap of one score in another place, so that none is remembered.
_SOLVES = """
import statistics, timeit, thousand as th
solves = (lambda n=n: th.solve(th.Rules(traps=[(n, n)])) for n in range(100, 155, 5))
print(statistics.median(timeit.timeit(solve, number=1) for solve in solves))
"""


def figures() -> Iterator[Figure]:
    compiled, small = compile_rules(th.Rules()), compile_rules(th.Rules(target=50))
    reference.solve(small.model, small.board)
    solve()
    (scalar,) = side_by_side(lambda: reference.solve(compiled.model, compiled.board), rounds=1)
    tuned, single = side_by_side(solve, lambda: solve(workers=1), rounds=21)
    beside = f"{scalar / tuned:.0f}× as fast as the scalar solver; {single:.3f} s on one thread"
    yield Figure("a solve", tuned, "{:.3f} s", beside)

    if baseline := os.environ.get("BASELINE"):
        times = [
            [float(python("-c", _SOLVES, checkout=code).printed[-1]) for code in (None, baseline)]
            for _ in range(5)
        ]
        own, other = np.median(times, axis=0).tolist()
        yield Figure(
            "`solve` for new rules", own, "{:.3f} s", f"{other / own:.2f}× as fast as the baseline"
        )

    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            threads, one = side_by_side(solve, lambda: solve(workers=1), rounds=21)
        finally:
            busy.kill()
    yield Figure("its time with one core busy", threads / one, "{:.2f}×", "of one thread's")
    yield advice(th.solve())

    code = layout_for(compiled.model, compiled.board).code
    operations = _rows_swept() * (code.maxima + code.additions)
    memory, rounds = aligned(12), 20_000_000
    _nothing_but_arithmetic(memory, 1)
    single, limit = side_by_side(
        lambda: solve(workers=1), lambda: _nothing_but_arithmetic(memory, rounds), rounds=11
    )
    rate, best = operations / single, 18 * rounds / limit
    beside = f"{rate / best:.0%} of the core's limit"
    yield Figure("vector operations a second, on one thread", rate / 1e9, "{:.1f} billion", beside)


def advice(solution: th.Solution) -> Figure:
    """With new scores each time, so that no turn is remembered from the call before."""
    chance = random.Random(1)

    def advise() -> object:
        me, opponent = chance.randrange(0, 200, 5), chance.randrange(0, 550, 5)
        return solution.advise(me, opponent, roll=15233)

    def look_up() -> object:
        return solution.win_probability(100, 200)

    advised, looked_up = side_by_side(advise, look_up, rounds=2001)
    beside = f"{looked_up * 1e3:.2f} ms for `win_probability`"
    return Figure(
        "`advise()` at low scores, where it is slowest", advised * 1e3, "{:.2f} ms", beside
    )


def _rows_swept() -> int:
    """Solve with one more piece of code on each row, which counts."""
    compiled = compile_rules(th.Rules())
    layout, rows = layout_for(compiled.model, compiled.board), 0

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    def count(_: int) -> None:
        nonlocal rows
        rows += 1

    addresses = np.append(layout.code.addresses, ctypes.cast(count, ctypes.c_void_p).value)
    counting = layout._replace(code=layout.code._replace(addresses=addresses))
    with mock.patch.object(equilibrium, "layout_for", return_value=counting):
        solve(workers=1)
    return rows


@numba.njit
def _nothing_but_arithmetic(memory: Floats, rounds: int) -> None:
    """Twelve maxima and six multiply-adds a round, in chains that never wait for each other."""
    a = b = c = d = e = f = p = q = r = s = t = u = splat(0.0)
    for round_ in range(rounds):
        at = (round_ & 1) * LANES  # or the loads would be moved out of the loop
        a = maximum(maximum(a, load(memory, at)), b)
        b = maximum(maximum(b, load(memory, at + 2 * LANES)), c)
        c = maximum(maximum(c, load(memory, at + 4 * LANES)), d)
        d = maximum(maximum(d, load(memory, at + 6 * LANES)), e)
        e = maximum(maximum(e, load(memory, at + 8 * LANES)), f)
        f = maximum(maximum(f, load(memory, at + 10 * LANES)), p)
        p, q, r = multiply_add(a, a, p), multiply_add(b, b, q), multiply_add(c, c, r)
        s, t, u = multiply_add(d, d, s), multiply_add(e, e, t), multiply_add(f, f, u)
    store(memory, 0, multiply_add(multiply_add(p, q, r), multiply_add(s, t, u), a))
