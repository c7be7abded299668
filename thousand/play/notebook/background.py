"""Threads for work that must not hold up the board: solves, bots' thinking and reading files.

These threads never draw, because Colab drops what a thread sends to a widget. The browser asks
for a new page for as long as any of them is busy.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.language.message import Message, message_of
from thousand.solving.compute import stored
from thousand.solving.solution import is_ready, solve
from thousand.system.progress import reporting_to

T = TypeVar("T")

_QUICK_STANDINGS = 500  # Rules with more standings than this take a while to solve.


def explain(error: BaseException) -> str:
    """Return the message that the board shows for an error."""
    return Message("memory.out") if isinstance(error, MemoryError) else message_of(error)


def is_quick_to_solve(rules: Rules) -> bool:
    """Return whether the rules are small, or their solution is already in memory or on disk."""
    is_small = len(compile_rules(rules).standings) <= _QUICK_STANDINGS
    return is_small or is_ready(rules) or bool(stored(rules))


class Background:
    """The jobs of one board."""

    def __init__(self) -> None:
        self.solving: Rules | None = None  # These rules are being solved now.
        self.progress = 0.0, ""  # This is the finished share of the solve, and the time left.
        self.unsolvable: dict[Rules, str] = {}  # This holds the error of each failed solve.
        self._jobs: list[Future[Any]] = []

    def start(self, work: Callable[[], T]) -> Future[T]:
        """Do the work in a daemon thread. An executor's thread would keep Jupyter from exiting."""
        job = Future[T]()

        def run() -> None:
            try:
                with reporting_to(self._note_progress):
                    job.set_result(work())
            except BaseException as error:
                job.set_exception(error)

        self._jobs.append(job)
        threading.Thread(target=run, daemon=True).start()
        return job

    def needs_watching(self) -> bool:
        """Return whether the page needs redrawing: a job runs, or has ended since the last call."""
        had_jobs = bool(self._jobs)
        self._jobs = [job for job in self._jobs if not job.done()]
        return had_jobs

    def solve(self, rules: Rules) -> None:
        """Begin to solve these rules if need be. Only one solve runs at a time, to spare memory."""

        def work() -> None:
            try:
                solve(rules)
            except Exception as error:
                self.unsolvable[rules] = explain(error)
            finally:
                self.solving = None

        if not (self.solving or is_ready(rules) or rules in self.unsolvable):
            self.solving, self.progress = rules, (0.0, "")
            self.start(work)

    def _note_progress(self, label: str, done: float, time_left: str) -> None:
        """Receive a progress report from any job, and keep it if it is about a solve."""
        if label == Message("work.solving"):
            self.progress = done, time_left
