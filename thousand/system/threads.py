"""How many threads to use, and how to wait for a lock that one of them holds."""

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from thousand.errors import whole_number

MAX_WORKERS = 256
WAIT_SECONDS = 0.1  # Each wait is this short, since Ctrl-C cannot interrupt one on Windows.


def cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(workers: int | None) -> int:
    """Check the number of threads that a user asked for. None means one for each core."""
    if workers is None:
        return min(cores(), MAX_WORKERS)
    return whole_number(workers, "workers", 1, MAX_WORKERS)


@contextlib.contextmanager
def holding(lock: Any) -> Iterator[None]:
    """Hold a lock, and wait for it in a way that Ctrl-C can interrupt on any system."""
    while not lock.acquire(timeout=WAIT_SECONDS):
        pass
    try:
        yield
    finally:
        lock.release()
