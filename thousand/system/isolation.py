"""A second process for code that may hang or crash. It guards against accidents, not malice."""

import contextlib
import faulthandler
import io
import mmap
import os
import pickle
import re
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, wait
from pathlib import Path
from typing import Any, Self, TypeVar

from thousand.errors import ThousandError, warn
from thousand.system.pickling import serialize

Result = TypeVar("Result")

# The numbers that the two processes share. A party is one of those whose code a task runs, from 1.
_PROCESS, _BUSY, _RUNNING, _LATEST, _COMPILING = _SLOTS = range(5)
_LOOK_EVERY = 0.02  # seconds

_shared: Any = [0] * len(_SLOTS)


class PartyError(Exception):
    """The code of one `party` failed. `is_said` if the reason already tells whose it is."""

    def __init__(self, party: int, reason: str, is_said: bool = False) -> None:
        super().__init__(party, reason, is_said)
        self.party, self.reason, self.is_said = party, reason, is_said


@contextlib.contextmanager
def running(party: int) -> Iterator[None]:
    """In a task: the time spent here, and any failure from here on, are this party's."""
    _shared[_RUNNING] = _shared[_LATEST] = party
    try:
        yield
    finally:
        _shared[_RUNNING] = 0


class Isolated:
    """Runs tasks in a child process, in each of which a party may use `timeout` seconds."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._pool: Any = None
        self._processes: set[int] = set()

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._file = Path(self._folder.name, "shared")
        self._file.write_bytes(bytes(8 * len(_SLOTS)))
        self._shared = _mapped(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        del self._shared
        self._folder.cleanup()

    def run(self, task: Callable[[], Result], waiting: Callable[[], None]) -> Result:
        """The task's result, or a `PartyError`. Its warnings are given again here."""
        serialized, is_used = serialize(task), self._pool is not None
        try:
            try:
                answer = self._attempt(serialized, waiting)
            except BrokenExecutor:
                if not is_used:
                    raise
                self._stop()  # an earlier task may have left the cause behind
                answer = self._attempt(serialized, waiting)
        except BrokenExecutor as error:
            party, code = self._shared[_LATEST], re.search(r"\{(\w+\(-?\d+\))\}", str(error))
            self._stop()
            if not party:
                raise ThousandError("the process for the strategies ended by itself") from error
            how = f": {code[1]}" if code else ""
            raise PartyError(party, f"crashed or ended its process{how}") from None
        found: tuple[Result, list[str]] = answer
        for text in found[1]:
            warn(text)
        return found[0]

    def _attempt(self, task: bytes, waiting: Callable[[], None]) -> Any:
        import loky

        if self._pool is None:
            arguments = self._file, os.getpid()
            self._pool = loky.ProcessPoolExecutor(1, initializer=_start, initargs=arguments)
        shared, spent, then = self._shared, dict[int, float](), time.monotonic()
        for slot in (_BUSY, _RUNNING, _LATEST, _COMPILING):
            shared[slot] = 0
        future = self._pool.submit(_run, task, Path.cwd())
        while not wait([future], _LOOK_EVERY).done:
            now, party = time.monotonic(), shared[_RUNNING]
            self._processes.add(shared[_PROCESS])
            if party and not shared[_COMPILING]:
                spent[party] = spent.get(party, 0.0) + min(now - then, 1.0)  # we may have slept
                if self._timeout is not None and spent[party] > self._timeout:
                    self._stop()
                    raise PartyError(party, f"timed out after {self._timeout:g} s")
            # The pool misses a death while the dead one's children hold its pipes open.
            if shared[_BUSY] and not _is_alive(shared[_PROCESS]) and not wait([future], 1).done:
                raise BrokenExecutor
            then = now
            waiting()
        return future.result()

    def _stop(self) -> None:
        """End the process, and all that it has started."""
        import psutil

        for number in (self._processes | {self._shared[_PROCESS]}) - {0}:
            family = []
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(number)
                if process.ppid() == os.getpid() or sys.platform == "win32":
                    family = process.children(recursive=True)
            for child in family:
                with contextlib.suppress(psutil.Error):
                    child.kill()
            if sys.platform != "win32":  # orphans too are still in its group
                with contextlib.suppress(OSError):
                    os.killpg(number, signal.SIGKILL)
        if self._pool is not None:
            self._pool.shutdown(wait=True, kill_workers=True)
        self._pool, self._processes, self._shared[_PROCESS] = None, set(), 0


def _mapped(path: Path) -> Any:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def _is_alive(number: int) -> bool:
    import psutil

    with contextlib.suppress(psutil.Error):
        return bool(psutil.Process(number).status() != psutil.STATUS_ZOMBIE)
    return False


class _NoTerminal(io.TextIOWrapper):
    """The parent draws the progress bar."""

    def isatty(self) -> bool:
        return False


def _start(file: Path, parent: int) -> None:
    global _shared
    _shared = _mapped(file)
    if sys.platform != "win32":
        os.setsid()
    _shared[_PROCESS] = os.getpid()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    raw = io.FileIO(2, "w", closefd=False)
    sys.stdout = sys.stderr = _NoTerminal(raw, errors="replace", line_buffering=True)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()

    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _shared[_COMPILING] += 1

        def on_end(self, _: object) -> None:
            _shared[_COMPILING] -= 1

    event.register("numba:compiler_lock", Compiling())


def _end_with(parent: int) -> None:
    """A parent that is killed cannot tidy up."""
    while _is_alive(parent):
        time.sleep(0.5)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _run(task: bytes, folder: Path) -> tuple[Any, list[str]]:
    faulthandler.disable()
    os.chdir(folder)
    _shared[_BUSY] = 1
    try:
        with warnings.catch_warnings(record=True) as caught:
            result = pickle.loads(task)()
        return result, [str(warning.message) for warning in caught]
    except BaseException as error:
        if not _shared[_LATEST]:
            raise
        is_said = isinstance(error, ThousandError)
        reason = str(error) if is_said else f"raised {type(error).__name__}: {error}"
        raise PartyError(_shared[_LATEST], reason, is_said) from None
    finally:
        _shared[_BUSY] = 0
