"""A Dask cluster as an executor, whose failures become short messages."""

import contextlib
import functools
import logging
import platform
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from thousand._version import __version__
from thousand.errors import InvalidInputError, ThousandError, require_extra, warn

_WORKER_CHECK_SECONDS = 2.0  # While a task waits, we check this often that there are workers.


class Cluster(Executor):
    """An executor over a Dask client.

    Dask's own executor would reuse the result of a repeated task, and log errors on cancelling.
    """

    def __init__(self, client: Any, options: dict[str, Any]) -> None:
        # `pure=False` makes Dask run a repeated task again.
        self._client, self._options = client, options | {"pure": False}
        if client.scheduler is None:
            raise InvalidInputError("the Dask client has been closed")
        self._address = client.scheduler.address
        self._next_check, self._has_warned = time.monotonic() + _WORKER_CHECK_SECONDS, False
        with self._reporting_lost_connection():
            found = client.get_versions(packages=["thousand"])
        _check_versions("The Dask scheduler", found["scheduler"], client.run_on_scheduler)
        for address, versions in found["workers"].items():
            run = functools.partial(_run_on_worker, client, address)
            _check_versions(f"The Dask worker at {address}", versions, run)

    @classmethod
    def behind(cls, executor: Any) -> "Cluster | None":
        """The cluster behind a Dask client or its executor, or None for anything else."""
        # Dask is recognised by its module's name, since it may not be installed.
        if not any(kind.__module__.startswith("distributed.") for kind in type(executor).__mro__):
            return None
        client = getattr(executor, "_client", executor)
        if not hasattr(client, "get_versions"):
            return None
        return cls(client, getattr(executor, "_kwargs", {}))

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Any:
        with self._reporting_lost_connection():
            return _Task(self, self._client.submit(function, *arguments, **self._options))

    def outcome_of(self, future: Any, timeout: float | None) -> Any:
        """Return a Dask future's result, and turn Dask's own failures into short errors."""
        from distributed import KilledWorker

        if not future.done():
            self._warn_if_no_workers()
        try:
            return future.result(timeout)
        except KilledWorker:
            raise ThousandError(
                "Dask's workers died on one task; a strategy may crash them, or use up their memory"
            ) from None
        except CancelledError:
            if self._client.status != "running":
                raise self._connection_error() from None
            raise ThousandError(f"the Dask scheduler at {self._address} gave up a task") from None

    def _warn_if_no_workers(self) -> None:
        if self._has_warned or time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + _WORKER_CHECK_SECONDS
        with self._reporting_lost_connection():
            self._has_warned = not self._client.nthreads()
        if self._has_warned:  # This is no error, as a cluster may start workers on demand.
            warn(f"the Dask scheduler at {self._address} has no workers; waiting for one")

    @contextlib.contextmanager
    def _reporting_lost_connection(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise self._connection_error() from None
            raise

    def _connection_error(self) -> ThousandError:
        return ThousandError(f"the connection to the Dask scheduler at {self._address} was lost")


class _Task:
    """A task on the cluster, with those methods of a `Future` that `work` uses."""

    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def done(self) -> bool:
        return bool(self._future.done())

    def result(self, timeout: float | None = None) -> Any:
        return self._cluster.outcome_of(self._future, timeout)

    def cancel(self) -> None:
        self._future.release()  # The scheduler drops a task that nobody wants.


def _run_on_worker(client: Any, address: str, function: Callable[[], str]) -> Any:
    return client.run(function, workers=[address])[address]


def _own_version() -> str:
    return __version__


def _check_versions(who: str, versions: Any, run: Callable[[Callable[[], str]], Any]) -> None:
    """Refuse another version of Python or Thousand, since our tasks are pickled with bytecode."""
    packages = versions.get("packages", {})
    their_python, our_python = (
        str(packages.get("python")).split(".")[:2],
        platform.python_version_tuple()[:2],
    )
    if tuple(their_python) != our_python:
        raise InvalidInputError(
            f"{who} runs Python {'.'.join(their_python)}, and needs {'.'.join(our_python)}, as here"
        )
    if (found := packages.get("thousand")) != __version__:
        with contextlib.suppress(Exception):  # Dask cannot tell the version of a git checkout.
            found = run(_own_version)
    if found != __version__:
        has = f"has Thousand {found}" if found else "cannot import Thousand"
        raise InvalidInputError(f"{who} {has}; install Thousand {__version__} there too")


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    """Connect a command to a scheduler. Dask's logs are silenced, as they would bury our errors."""
    require_extra("dask", "--scheduler", "distributed")
    from distributed import Client

    # Dask gives some inner loggers a level of their own, so silencing their parent is not enough.
    for name in ["asyncio", *logging.root.manager.loggerDict]:
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module=r"distributed\.")
    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        yield client
    finally:
        with contextlib.suppress(OSError):
            client.close()
