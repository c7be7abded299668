"""Sharing tasks among threads, or handing them to the user's executor."""

import collections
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
from thousand.system.pickling import serialize
from thousand.system.threads import holding, result_of

Result = TypeVar("Result")
Task = Callable[[], Result]

_MAX_PENDING_TASKS = 1024  # An executor is given at most this many tasks at a time.
_cache_lock = threading.Lock()
_this_thread = threading.local()


def as_executor(executor: Any) -> Executor | None:
    """The executor for what a user gave: an executor, a Dask client, or None."""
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
    """Run the tasks on the executor, or else on so many threads, and yield the results in order.

    While a result is awaited, `waiting` is called about ten times a second.
    """
    if executor is not None:
        yield from _in_order(
            (executor.submit(_run_serialized, serialize(t)) for t in tasks),
            _MAX_PENDING_TASKS,
            waiting,
        )
    elif workers == 1:
        yield from (task() for task in tasks)
    else:
        abandoned = threading.Event()
        # Each thread of the pool stores the event where `unless_abandoned` will find it.
        pool = ThreadPoolExecutor(
            workers, initializer=setattr, initargs=(_this_thread, "abandoned", abandoned)
        )
        try:
            yield from _in_order(map(pool.submit, tasks), 2 * workers, waiting)
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)


def unless_abandoned(done: float) -> None:
    """Raise if nobody waits for this thread's task any more, as after Ctrl-C.

    It ignores `done`, which it takes so that a long task can use it as its `Progress` callback.
    """
    if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
        raise CancelledError


def _in_order(
    futures: Iterator[Any], max_pending: int, waiting: Callable[[], None]
) -> Iterator[Any]:
    """Yield the futures' results in order, with at most `max_pending` submitted at a time."""
    queue = collections.deque(itertools.islice(futures, max_pending))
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
    """Wrap a task so that each worker runs it once, and then gives the same result again."""
    # Workers cache by these bytes. The random token makes them differ for each piece of work, so a
    # worker never reuses a result from a user's function that has since been edited.
    return functools.partial(_run_once, serialize((secrets.token_hex(), make)))


def _run_once(serialized: bytes) -> Any:
    with holding(_cache_lock):
        return _run_cached(serialized)


@functools.lru_cache(maxsize=1)
def _run_cached(serialized: bytes) -> Any:
    _token, task = pickle.loads(serialized)
    return task()
