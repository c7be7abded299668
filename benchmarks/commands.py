"""Whole processes, as a user starts and stops them."""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import SECONDS, Figure, python

_NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
_LONG_WORK = (
    "solve --target 10000",
    "tournament threshold:5..5000",
    "simulate optimal optimal --games 1000000000",
    "exploit catch-up --target 2000",
    "card --target 900",
    "solve --rules folk --set bolt_fine=50",
)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (python("-m", "thousand", "solve", NUMBA_CACHE_DIR=cache) for _ in range(6))
    seconds, memory = statistics.median(run.seconds for run in later), later[-1].megabytes
    beside = f"{memory:.0f} MB; {_median('-c', 'import numba'):.2f} s to import numba"
    yield Figure("`thousand solve`", seconds, SECONDS, beside)
    yield Figure("its first run, which compiles", first.seconds, SECONDS)
    yield advise_from_the_cache()
    beside = f"{_median('-c', 'import typer'):.2f} s to import typer"
    yield Figure("`thousand --help`", _median("-m", "thousand", "--help"), SECONDS, beside)
    yield Figure("`thousand card`", python("-m", "thousand", "card").seconds, SECONDS)

    with tempfile.TemporaryDirectory() as folder:
        copies = [shutil.copy(path, folder) for path in _NOTEBOOKS.glob("[1-6]*.ipynb")]
        slowest = max(python(str(_NOTEBOOKS / "run.py"), copy).seconds for copy in copies)
    yield Figure("the slowest of notebooks 1 to 6", slowest, SECONDS)

    waits = [_wait_after_ctrl_c(work, 3.0) for work in _LONG_WORK]
    with tempfile.TemporaryDirectory() as cache:
        waits += [_wait_after_ctrl_c(_LONG_WORK[1], 2.0, NUMBA_CACHE_DIR=cache)]
    yield Figure("the longest wait after Ctrl-C, of seven commands", max(waits), SECONDS)


def _median(*arguments: str) -> float:
    return statistics.median(python(*arguments).seconds for _ in range(7))


def advise_from_the_cache(*flags: str) -> Figure:
    seconds = _median("-m", "thousand", "advise", *flags, "15233")
    beside = f"{_median('-c', 'import numpy, typer'):.2f} s to import numpy and typer"
    return Figure("`thousand advise`, from the cache", seconds, SECONDS, beside)


def _wait_after_ctrl_c(words: str, delay: float, **variables: str) -> float:
    command = [sys.executable, "-m", "thousand", *words.split()]
    with subprocess.Popen(command, env=os.environ | variables) as process:
        time.sleep(delay)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        if process.wait() != 130:
            raise RuntimeError(f"thousand {words} did not end by Ctrl-C")
        return time.perf_counter() - start
