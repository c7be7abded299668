"""Figures, clocks and scales."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import thousand as th
from solvers.game import equilibrium
from solvers.game.equilibrium import Equilibrium
from thousand.core.compiled import compile_rules
from thousand.system.threads import cores


class Figure(NamedTuple):
    """`unit` is a format such as `{:.2f} s`. `beside` is a peer or a baseline from the same run."""

    name: str
    value: float
    unit: str
    beside: str = ""

    def __str__(self) -> str:
        return f"| {self.name} | {self.unit.format(self.value)} | {self.beside} |"


SECONDS, MEGABYTES, TIMES = "{:.2f} s", "{:,.0f} MB", "{:,.1f}×"


def solve(rules: th.Rules | None = None, workers: int | None = None) -> Equilibrium:
    """A solve that is neither remembered nor stored."""
    compiled = compile_rules(rules or th.Rules())
    return equilibrium.solve(compiled.model, compiled.board, workers or cores())


def side_by_side(*jobs: Callable[[], object], rounds: int) -> list[float]:
    """Each job's median seconds. They take turns, so that a slow spell falls on all alike."""
    seconds: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, seconds, strict=True):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in seconds]


# On Linux a child's peak memory starts from its parent's, so a small parent stands between.
_WEIGH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: list[str]


def python(*arguments: str, checkout: str | None = None, **variables: str) -> Run:
    """Run a whole process, on this code or on that of another `checkout`."""
    command = [sys.executable, "-c", _WEIGH, *arguments]
    variables |= {"PYTHONPATH": checkout} if checkout else {}
    *printed, seconds, peak = subprocess.check_output(
        command, cwd=checkout, env=os.environ | variables, text=True
    ).split()
    return Run(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6, printed)


def alone(job: str, warm_up: str, rounds: int = 1) -> tuple[float, float]:
    """The median seconds of a statement after `warm_up`, and the peak memory of its process."""
    run = python(
        "-c",
        "import thousand as th\nfrom benchmarks.measure import side_by_side, solve\n"
        f"{warm_up}\nprint(*side_by_side(lambda: {job}, rounds={rounds}))",
    )
    return float(run.printed[-1]), run.megabytes
