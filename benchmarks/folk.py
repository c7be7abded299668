"""The folk rules, as a user meets them: each question is asked in a process of its own.

If `BASELINE` names a checkout of another version, that is asked the same questions, for a ratio.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import thousand as th
from benchmarks import commands, solver
from benchmarks.measure import SECONDS, Figure, python

_TIMED = """
import time, thousand as th
folk = th.Rules.load("folk")
begun, runs = time.perf_counter(), 1
{question}
print((time.perf_counter() - begun) / runs)
"""
# These rules are large enough to compile every kernel that the folk rules use.
_COMPILE = """
import thousand as th
rules = th.Rules.load("folk", target=500, barrel=400, dump_truck=0, traps=[])
th.best_response("threshold:35", rules), th.mistakes("threshold:35", rules)
th.simulate("threshold:35", "optimal", rules, games=100_000)
th.match("threshold:35", "optimal", rules, exact=True)
"""
_PLAY = 'th.simulate("threshold:35", "optimal", folk, games=100_000, seed=1)'
# The first call makes the tables that all trials share, so the clock starts again after it.
_TRIAL = """
def bolder(me, opponent, turn, *, limit):
    return turn >= limit + 10 * (opponent > me)
def tuned(**options):
    return th.tune(bolder, {"limit": (20, 35)}, folk, fixed={"vectorized": True}, **options)
tuned(games=100_000)
begun = time.perf_counter()
runs = len(tuned().trials)
"""
# The order matters, because later questions find the solution and its table in the cache.
_QUESTIONS = {
    "a solve, with no cache": "th.solve(folk)",
    "the same with `partial_keep = true`": "th.solve(folk.replace(partial_keep=True))",
    "100,000 games against `optimal`, which make its table": _PLAY,
    "the same in a new process, from the cache": _PLAY,
    "exact match, `threshold:25` against `threshold:45`": (
        'th.match("threshold:25", "threshold:45", folk, exact=True)'
    ),
    "exact match, `threshold:35` against `optimal`": (
        'th.match("threshold:35", "optimal", folk, exact=True)'
    ),
    '`best_response("threshold:35")`': 'th.best_response("threshold:35", folk)',
    '`mistakes("threshold:35")`': 'th.mistakes("threshold:35", folk)',
    "a trial of `tune`, for a vectorized rule that reads the opponent": _TRIAL,
    "2,000,000 games of `threshold:25` against `threshold:45`": (
        'th.simulate("threshold:25", "threshold:45", folk, games=2_000_000, seed=1)'
    ),
}


def figures() -> Iterator[Figure]:
    baseline = os.environ.get("BASELINE")
    elsewhere = {"THOUSAND_HOME": str(Path(os.environ["THOUSAND_HOME"], "baseline"))}
    python("-c", _COMPILE)
    if baseline:
        python("-c", _COMPILE, checkout=baseline, **elsewhere)
    for name, question in _QUESTIONS.items():
        script = _TIMED.format(question=question)
        run = python("-c", script)
        seconds, beside = float(run.printed[-1]), f"{run.megabytes:,.0f} MB"
        if baseline:
            other = float(python("-c", script, checkout=baseline, **elsewhere).printed[-1])
            beside += f"; {other / seconds:.1f}× as fast as the baseline"
        yield Figure(name, seconds, SECONDS, beside)
    yield commands.advise_from_the_cache("--rules", "folk")
    yield solver.advice(th.solve("folk"))
