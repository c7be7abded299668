"""Running a function on many items: on this thread, on a pool of threads, or on a user's executor.

Whatever goes to an executor is pickled here first, since most executors cannot send a lambda or a
function from a notebook.

A thread cannot be killed. So when the caller stops waiting, as after Ctrl-C, the pool's tasks are
flagged as *abandoned*, and a long task ends itself by calling `unless_abandoned` now and then.
"""

import collections
import contextlib
import functools
import itertools
import pickle
import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from thousand.errors import InvalidInputError, short_repr
from thousand.system.cluster import cluster_behind
from thousand.system.pickling import serialize
from thousand.system.threads import WAIT_SECONDS, holding

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[], Result]

_MAX_PENDING_TASKS = 1024  # An executor is given at most this many tasks at a time.
_cache_lock = threading.Lock()
_this_thread = threading.local()


def as_executor(executor: Any) -> Executor | None:
    """Check what a user gave as an executor: a standard one, a Dask client, or None."""
    if cluster := cluster_behind(executor):
        return cluster
    if hasattr(executor, "get_executor"):  # Other libraries' clients offer an executor this way.
        executor = executor.get_executor()
    if executor is not None and not hasattr(executor, "submit"):
        raise InvalidInputError(f"{short_repr(executor)} is no concurrent.futures.Executor")
    return executor  # type: ignore[no-any-return]


def run_each(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    executor: Executor | None = None,
    workers: int = 1,
    report: Callable[[float], None] = lambda done: None,
) -> Iterator[Result]:
    """Yield the function's result for each item, in order, and `report` the share that is done.

    The calls run on the executor if there is one, and otherwise on `workers` threads.
    """
    tasks = (functools.partial(function, item) for item in items)
    if executor is not None:
        futures = (executor.submit(_run_pickled, serialize(task)) for task in tasks)
        yield from _in_order(futures, len(items), _MAX_PENDING_TASKS, report)
    elif workers == 1:
        for done, task in enumerate(tasks):
            report(done / len(items))
            yield task()
    else:
        abandoned = threading.Event()

        def start_thread() -> None:
            _this_thread.abandoned = abandoned  # `unless_abandoned` looks for it here.

        pool = ThreadPoolExecutor(workers, initializer=start_thread)
        try:
            futures = (pool.submit(task) for task in tasks)
            yield from _in_order(futures, len(items), max_pending=2 * workers, report=report)
        finally:
            abandoned.set()
            pool.shutdown(wait=False, cancel_futures=True)


def _run_pickled(task: bytes) -> Any:
    return pickle.loads(task)()


def _in_order(
    futures: Iterator[Future[Result]], count: int, max_pending: int, report: Callable[[float], None]
) -> Iterator[Result]:
    """Yield the results of `count` futures. Taking one from `futures` is what submits its task."""
    pending = collections.deque(itertools.islice(futures, max_pending))
    try:
        for done in range(count):
            report(done / count)
            while not pending[0].done():
                # This only waits a moment. If the task failed, its error is raised after the loop.
                with contextlib.suppress(Exception):
                    pending[0].result(timeout=WAIT_SECONDS)
                report(done / count)
            yield pending.popleft().result()
            pending.extend(itertools.islice(futures, 1))  # This submits the next task, if any.
    finally:
        for future in pending:
            future.cancel()


def unless_abandoned(done: float) -> None:
    """Raise if this thread's task is abandoned. It takes `done` only to be a progress callback."""
    if hasattr(_this_thread, "abandoned") and _this_thread.abandoned.is_set():
        raise CancelledError


def once_per_worker(make: Task[Result]) -> Task[Result]:
    """Wrap a task so that each worker runs it once, and then gives the same result again."""
    # Workers outlive a piece of work, and the user may edit a function before the next. The random
    # token is part of the cache's key, so a result from earlier work is never reused.
    return functools.partial(_run_once, secrets.token_hex(), serialize(make))


def _run_once(token: str, task: bytes) -> Any:
    with holding(_cache_lock):
        return _run_cached(token, task)


@functools.lru_cache(maxsize=1)
def _run_cached(token: str, task: bytes) -> Any:
    return _run_pickled(task)
