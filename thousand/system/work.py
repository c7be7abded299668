"""Sharing tasks among threads, or handing them to the user's executor."""

import collections
import contextlib
import functools
import itertools
import pickle
import secrets
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from thousand.errors import InvalidInputError, short_repr
from thousand.system.cluster import Cluster
from thousand.system.pickling import serialize as serialize
from thousand.system.threads import holding, result_of

Result = TypeVar("Result")
Task = Callable[[], Result]

_AHEAD = 1024  # tasks that an executor holds at once
_making = threading.Lock()
_pool = threading.local()


def as_executor(executor: Any) -> Executor | None:
    if cluster := Cluster.behind(executor):
        return cluster
    if hasattr(executor, "get_executor"):
        executor = executor.get_executor()
    if executor is not None and not hasattr(executor, "submit"):
        raise InvalidInputError(f"{short_repr(executor)} is no concurrent.futures.Executor")
    found: Executor | None = executor
    return found


def _run_serialized(task: bytes) -> Any:
    return pickle.loads(task)()


def results(
    tasks: Iterable[Task[Result]],
    executor: Executor | None,
    workers: int,
    waiting: Callable[[], None] = lambda: None,
) -> Iterator[Result]:
    """The tasks' results in order: from the executor, or else from so many threads.

    `waiting` is called now and then meanwhile.
    """
    if executor is not None:
        yield from _in_order(
            (executor.submit(_run_serialized, serialize(t)) for t in tasks), _AHEAD, waiting
        )
    elif workers == 1:
        yield from (task() for task in tasks)
    else:
        abandoned = threading.Event()
        pool = ThreadPoolExecutor(workers, initializer=lambda: setattr(_pool, "left", abandoned))
        try:
            yield from _in_order(map(pool.submit, tasks), 2 * workers, waiting)
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)


def unless_abandoned(done: float) -> None:
    """The `Progress` of a long task: it ends the task once nobody waits for it, as after Ctrl-C."""
    with contextlib.suppress(AttributeError):
        if _pool.left.is_set():
            raise CancelledError


def _in_order(futures: Iterator[Any], ahead: int, waiting: Callable[[], None]) -> Iterator[Any]:
    queue = collections.deque(itertools.islice(futures, ahead))
    try:
        while queue:
            waiting()
            yield result_of(queue[0], waiting)
            queue.popleft()
            queue.extend(itertools.islice(futures, 1))
    finally:
        for future in queue:
            future.cancel()


def once_per_worker(make: Task[Result]) -> Task[Result]:
    """A task that gives what `make` does. A worker makes that once, however often it is asked."""
    # The token keeps a worker from reusing what it made of a function that has since changed.
    return functools.partial(_made_here, serialize((secrets.token_hex(), make)))


def _made_here(serialized: bytes) -> Any:
    with holding(_making):
        return _make(serialized)


@functools.lru_cache(maxsize=1)
def _make(serialized: bytes) -> Any:
    return pickle.loads(serialized)[1]()
