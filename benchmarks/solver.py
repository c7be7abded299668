"""The solver: against the scalar one, on a busy machine, and against the processor's limit."""

import ctypes
import random
import subprocess
import sys
from collections.abc import Iterator
from unittest import mock

import numba
import numpy as np

import thousand as th
from benchmarks.measure import TIMES, Figure, side_by_side
from solvers.game import equilibrium, reference
from solvers.model import Floats, Model
from solvers.native.vectors import LANES, aligned, load, maximum, multiply_add, splat, store
from solvers.turn.lanes import plan_for
from thousand.core.tables import tables_for


def figures() -> Iterator[Figure]:
    model, solution = tables_for(th.Rules()).model, th.solve()
    reference.solve(tables_for(th.Rules(target=50)).model)
    (scalar,) = side_by_side(lambda: reference.solve(model), rounds=1)
    tuned, single = side_by_side(th.solve, lambda: th.solve(workers=1), rounds=21)
    yield Figure("solve(), compiled and warm", tuned, "{:.3f} s", 0.65, 0.15)
    yield Figure("the same on one thread", single, "{:.3f} s")
    yield Figure("the scalar solver", scalar, "{:.1f} s")
    yield Figure("tuned against scalar", scalar / tuned, TIMES, 10, 50, more=True)

    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            threads, one = side_by_side(th.solve, lambda: th.solve(workers=1), rounds=21)
        finally:
            busy.kill()
    yield Figure("time on threads against one, with one core busy", threads / one, "{:.2f}×", 1.2)

    # New scores each time, so that no turn is remembered from the call before.
    chance = random.Random(1)

    def advise() -> object:
        me, opponent = chance.randrange(0, 200, 5), chance.randrange(0, 1000, 5)
        return solution.advise(me, opponent, roll=15233)

    (advice,) = side_by_side(advise, rounds=2001)
    yield Figure("advise(), at low scores, where it is slowest", advice * 1e3, "{:.2f} ms", 1, 0.2)

    code = plan_for(model).code
    operations = _rows_swept(model) * (code.maxima + code.additions)
    memory, rounds = aligned(12), 20_000_000
    _nothing_but_arithmetic(memory, 1)
    single, limit = side_by_side(
        lambda: th.solve(workers=1), lambda: _nothing_but_arithmetic(memory, rounds), rounds=11
    )
    rate, best = operations / single, 18 * rounds / limit
    yield Figure(f"operations on {LANES} lanes in a solve", operations / 1e6, "{:,.0f} million")
    yield Figure("done in a second by one thread", rate / 1e9, "{:.1f} billion")
    yield Figure("as a share of the core's limit for that mix", rate / best, "{:.0%}")


def _rows_swept(model: Model) -> int:
    """Solve with one more piece of code on each row, which counts."""
    plan, rows = plan_for(model), 0

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    def count(_: int) -> None:
        nonlocal rows
        rows += 1

    addresses = np.append(plan.code.addresses, ctypes.cast(count, ctypes.c_void_p).value)
    counting = plan._replace(code=plan.code._replace(addresses=addresses))
    with mock.patch.object(equilibrium, "plan_for", return_value=counting):
        equilibrium.solve(model)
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
