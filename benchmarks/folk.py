"""The folk rules: the solve, advice, the simulator and an exact match."""

from collections.abc import Iterator

import numba

import thousand as th
from benchmarks import commands, solver
from benchmarks.measure import SECONDS, Figure, alone, python, side_by_side
from solvers.model import Floats
from solvers.native.vectors import LANES, aligned, load, multiply_add, splat, store
from solvers.turn.lanes import layout_for
from thousand.core.compiled import compile_rules
from thousand.system.threads import cores

_SOLVE = """
import time, thousand as th
from benchmarks.measure import side_by_side, solve
from thousand.solving import compute
solve(th.Rules(target=100, bolt_fine=10))
(default,) = side_by_side(solve, rounds=21)
begun, folk = time.perf_counter(), th.Rules.load("folk")
found = solve(folk)
print(default, time.perf_counter() - begun, found.passes)
compute.store(folk, compute.Chances(found.win, found.residual))
"""
_SMALL = "th.Rules(target=100, bolt_fine=10)"
_WARM_UP = f'th.match("optimal", "easy", {_SMALL}); th.simulate("optimal", "easy", {_SMALL})'
_SIMULATE = """
import time, thousand as th
{warm_up}
for games in (10_000, 2_010_000):
    begun = time.perf_counter()
    th.simulate("{a}", "{b}", "folk", games=games, seed=1)
    print(time.perf_counter() - begun)
"""


def figures() -> Iterator[Figure]:
    run = python("-c", _SOLVE)
    default, seconds, passes = map(float, run.printed)
    beside = f"{seconds / default:.0f}× the plain solve; {run.megabytes:,.0f} MB"
    yield Figure(f"a solve, in {passes:.0f} passes", seconds, "{:.1f} s", beside)
    share = _least_time_of_a_pass() / (seconds / passes)
    beside = f"its multiply-adds alone would take {share:.0%} of that"
    yield Figure("a pass, with its mixing", seconds / passes, SECONDS, beside)
    yield commands.advise_from_the_cache("--rules", "folk")
    yield solver.advice(th.solve("folk"))

    for a, b in (("threshold:30", "threshold:40"), ("optimal", "optimal")):
        run = python("-c", _SIMULATE.format(warm_up=_WARM_UP, a=a, b=b))
        ready, playing = map(float, run.printed)
        beside = f"after {ready:.1f} s to get ready; {run.megabytes:,.0f} MB"
        yield Figure(f"games of `{a}` against `{b}`", 2_010_000 / playing, "{:,.0f}/s", beside)
    seconds, memory = alone('th.match("optimal", "threshold:30", "folk", exact=True)', _WARM_UP)
    name = "an exact match of `optimal` against `threshold:30`"
    yield Figure(name, seconds, "{:.0f} s", f"with its tables; {memory:,.0f} MB")


def _least_time_of_a_pass() -> float:
    """If every core did nothing but the rows' arithmetic, with one sweep for each position."""
    compiled = compile_rules(th.Rules.load("folk"))
    rows = compiled.board.need.sum() * len(compiled.standings) / LANES
    memory, rounds = aligned(10), 50_000_000
    _nothing_but_multiply_adds(memory, 1)
    (seconds,) = side_by_side(lambda: _nothing_but_multiply_adds(memory, rounds), rounds=5)
    operations = rows * layout_for(compiled.model, compiled.board).code.additions
    return float(operations * seconds / (8 * rounds) / cores())


@numba.njit
def _nothing_but_multiply_adds(memory: Floats, rounds: int) -> None:
    """Eight a round, in chains that never wait for each other."""
    a, b, c, d = splat(1.0), splat(2.0), splat(3.0), splat(4.0)
    e, f, g, h = splat(5.0), splat(6.0), splat(7.0), splat(8.0)
    for round_ in range(rounds):
        x = load(memory, (round_ & 1) * LANES)
        a, b = multiply_add(x, x, a), multiply_add(x, x, b)
        c, d = multiply_add(x, x, c), multiply_add(x, x, d)
        e, f = multiply_add(x, x, e), multiply_add(x, x, f)
        g, h = multiply_add(x, x, g), multiply_add(x, x, h)
    store(
        memory, 0, multiply_add(multiply_add(a, b, c), multiply_add(d, e, f), multiply_add(g, g, h))
    )
