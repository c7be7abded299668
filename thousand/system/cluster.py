"""A Dask cluster as an executor, whose failures become short messages.

Dask is an optional extra, so it is imported only once the user has given a client or an address.
"""

import contextlib
import functools
import logging
import pkgutil
import sysconfig
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from typing import Any

from thousand.errors import InvalidInputError, ThousandError, require_extra, warn

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.01
_WORKER_CHECK_SECONDS = 2.0  # While a task waits, we check this often that there are workers.

# Our tasks are pickled with their bytecode, so a cluster needs our versions of these. The functions
# that tell them come from the standard library, so that any version of Python can run them.
_VERSION_OF: dict[str, Callable[[], object]] = {
    "Python": sysconfig.get_python_version,
    "Thousand": functools.partial(pkgutil.resolve_name, "thousand:__version__"),
}


def cluster_behind(executor: Any) -> "Cluster | None":
    """Return the cluster behind a Dask client or its executor, or None for anything else."""
    # Dask is recognised by its module's name, since it may not be installed.
    if not any(kind.__module__.startswith("distributed.") for kind in type(executor).__mro__):
        return None
    # Dask's executor keeps its client, and the options for its tasks, in private attributes.
    client, options = getattr(executor, "_client", executor), getattr(executor, "_kwargs", {})
    return Cluster(client, options) if hasattr(client, "run_on_scheduler") else None


class Cluster(Executor):
    """An executor over a Dask client.

    Dask's own executor would reuse the result of a repeated task, and log errors on cancelling.
    """

    def __init__(self, client: Any, options: dict[str, Any]) -> None:
        if client.scheduler is None:
            raise InvalidInputError("the Dask client has been closed")
        self._client, self._address = client, client.scheduler.address
        self._options = options | {"pure": False}  # This makes Dask run a repeated task again.
        self._next_worker_check = time.monotonic() + _WORKER_CHECK_SECONDS
        self._has_warned = False
        for package, version_of in _VERSION_OF.items():
            self._check_version(package, version_of)

    def _check_version(self, package: str, version_of: Callable[[], object]) -> None:
        """Refuse the cluster unless its scheduler and workers have our version of a package."""
        with self._reporting_lost_connection():
            by_address = self._client.run(version_of, on_error="return")
            found = {f"worker at {address}": answer for address, answer in by_address.items()}
            try:
                found["scheduler"] = self._client.run_on_scheduler(version_of)
            except ImportError as error:
                found["scheduler"] = error
        ours = version_of()
        for who, theirs in found.items():
            # An `OSError` comes from a worker that has just died, and so will get no task.
            if theirs != ours and not isinstance(theirs, OSError):
                has = f"has {package} {theirs}"
                if isinstance(theirs, Exception):
                    has = f"cannot import {package}"
                raise InvalidInputError(f"The Dask {who} {has}; install {package} {ours} there too")

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Any:
        with self._reporting_lost_connection():
            return _Task(self, self._client.submit(function, *arguments, **self._options))

    def outcome_of(self, future: Any) -> Any:
        """Return a Dask future's result, and turn Dask's own failures into short errors."""
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            raise ThousandError(
                "Dask's workers died on one task; a strategy may crash them, or use up their memory"
            ) from None
        except CancelledError:
            if self._client.status != "running":
                raise self._connection_error() from None
            raise ThousandError(f"the Dask scheduler at {self._address} gave up a task") from None

    def warn_if_no_workers(self) -> None:
        """Warn once if there are no workers. It is no error, as some clusters start them late."""
        if self._has_warned or time.monotonic() < self._next_worker_check:
            return
        self._next_worker_check = time.monotonic() + _WORKER_CHECK_SECONDS
        with self._reporting_lost_connection():
            threads_by_worker = self._client.nthreads()
        if not threads_by_worker:
            self._has_warned = True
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
    """A task on the cluster, with those methods of a `Future` that the module `work` uses."""

    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def done(self) -> bool:
        return bool(self._future.done())

    def result(self, timeout: float | None = None) -> Any:
        """Return the result. With any `timeout`, an unready task soon raises `TimeoutError`."""
        if timeout is not None and not self.done():
            # The pause is our own, so that Ctrl-C does not land in the middle of Dask's code.
            self._cluster.warn_if_no_workers()
            time.sleep(_POLL_SECONDS)
            raise TimeoutError
        return self._cluster.outcome_of(self._future)

    def cancel(self) -> None:
        self._future.release()  # The scheduler drops a task that nobody wants.


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    """Connect a command to a scheduler. Dask's logs are silenced, as they would bury our errors."""
    require_extra("dask", "--scheduler", "distributed")
    from distributed import Client

    # Dask gives some inner loggers a level of their own, so silencing their parent is not enough.
    for name in ["asyncio", *logging.root.manager.loggerDict]:
        if name.partition(".")[0] in ("distributed", "tornado", "asyncio"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", module=r"(distributed|tornado|asyncio)\.")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        yield client
    finally:
        with contextlib.suppress(OSError):
            client.close()
