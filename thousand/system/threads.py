"""How many threads to use."""

import os

from thousand.errors import whole_number

MAX_WORKERS = 256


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
