"""How many threads to use, and how to wait for them."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

from thousand.errors import whole_number

Result = TypeVar("Result")

MAX_WORKERS = 256
_WAIT_SECONDS = 0.1  # Each wait is this short, since Ctrl-C cannot interrupt one on Windows.


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(workers: int | None) -> int:
    return (
        min(cores(), MAX_WORKERS)
        if workers is None
        else whole_number(workers, "workers", 1, MAX_WORKERS)
    )


@contextlib.contextmanager
def holding(lock: Any) -> Iterator[None]:
    """Hold a lock, and wait for it in a way that Ctrl-C can interrupt on any system."""
    while not lock.acquire(timeout=_WAIT_SECONDS):
        pass
    try:
        yield
    finally:
        lock.release()


def result_of(future: Future[Result], waiting: Callable[[], None] = lambda: None) -> Result:
    """Wait for a future's result in a way that Ctrl-C can interrupt on any system."""
    while not future.done():
        with contextlib.suppress(Exception):  # The task's own error is raised below.
            future.result(timeout=_WAIT_SECONDS)
        waiting()
    return future.result()
