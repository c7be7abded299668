"""A child process for strategies that may hang or crash. It guards only against accidents.

The parent sends pickled tasks down a pipe, and polls for each answer. The child notes in shared
memory whose code it is running, so that the parent can time each player and knows whom to blame for
a crash.
"""

import contextlib
import faulthandler
import io
import mmap
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Self, TypeVar

from thousand.errors import ThousandError, warn
from thousand.system.pickling import serialize

Result = TypeVar("Result")

# The two processes share these numbers: the player whose code runs now, the one whose code ran
# last, and whether numba is compiling. The players of a task are numbered from 1.
_RUNNING, _LATEST, _COMPILING = _SLOTS = range(3)
_POLL_SECONDS = 0.02
_MAX_POLL_GAP = 1.0  # If more seconds pass between two polls, the computer was probably asleep.

_shared: Any = [0] * len(_SLOTS)


class PlayerError(Exception):
    """The code of one `player` failed. `names_player` is true if the `reason` says whose it was."""

    def __init__(self, player: int, reason: str, names_player: bool = False) -> None:
        super().__init__(player, reason, names_player)
        self.player, self.reason, self.names_player = player, reason, names_player


@contextlib.contextmanager
def running(player: int) -> Iterator[None]:
    """Charge a player of the task with the time spent here, and with any failure from here on."""
    _shared[_RUNNING] = _shared[_LATEST] = player
    try:
        yield
    finally:
        _shared[_RUNNING] = 0


class Isolated:
    """Runs tasks in a child process. In each task, each player may use `timeout` seconds."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._child: Any = None

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._file = Path(self._folder.name, "shared")
        self._file.write_bytes(bytes(8 * len(_SLOTS)))  # Each slot is a 64-bit integer.
        self._shared = _mapped(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        del self._shared
        self._folder.cleanup()

    def run(self, task: Callable[[], Result], waiting: Callable[[], None]) -> Result:
        """Return the task's result, or raise `PlayerError`. Its warnings are repeated here."""
        serialized, was_used = serialize(task), self._child is not None
        result, warned = self._attempt(serialized, waiting)
        if isinstance(result, BaseException) and was_used:
            self._stop()  # An earlier task may have damaged the child, so try a new one.
            result, warned = self._attempt(serialized, waiting)
        if isinstance(result, BaseException):
            raise result
        for text in warned:
            warn(text)
        return result  # type: ignore[no-any-return]

    def _attempt(self, task: bytes, waiting: Callable[[], None]) -> tuple[Any, list[str]]:
        """Return the task's result or its error, and its warnings. A timeout is raised."""
        for slot in _SLOTS:
            self._shared[slot] = 0
        if self._child is None:
            self._start()
        with contextlib.suppress(EOFError, OSError):
            if _is_alive(self._process):
                self._pipe.send_bytes(task)
            if self._wait(waiting):
                return self._pipe.recv()  # type: ignore[no-any-return]
        code, player = self._stop(), self._shared[_LATEST]
        if not player:
            return ThousandError("the process for the strategies ended by itself"), []
        # A process that a signal has ended has that signal's number, negated, as its exit code.
        names = {-number: number.name for number in signal.Signals}
        how = f"{names.get(code, 'EXIT')}({code})"
        return PlayerError(player, f"crashed or ended its process: {how}"), []

    def _wait(self, waiting: Callable[[], None]) -> bool:
        """Wait for an answer while timing the players. Returns False if the child has died."""
        spent, last_poll = dict[int, float](), time.monotonic()
        while not self._pipe.poll(_POLL_SECONDS):
            # A dead child's own children may hold the pipe open, so the process is checked too.
            if not _is_alive(self._process):
                return False
            now, player = time.monotonic(), self._shared[_RUNNING]
            # Time that numba spends compiling is charged to nobody.
            if player and not self._shared[_COMPILING]:
                spent[player] = spent.get(player, 0.0) + min(now - last_poll, _MAX_POLL_GAP)
                if self._timeout is not None and spent[player] > self._timeout:
                    self._stop()
                    raise PlayerError(player, f"timed out after {self._timeout:g} s")
            last_poll = now
            waiting()
        return True

    def _start(self) -> None:
        import psutil
        from loky.backend import get_context

        # Unlike `multiprocessing`, loky does not run the user's main script again in the child.
        context = get_context("loky")
        self._pipe, child_pipe = context.Pipe()
        child = context.Process(target=_serve, args=(child_pipe, self._file, os.getpid()))
        child.start()
        self._child, self._process = child, psutil.Process(child.pid)
        child_pipe.close()

    def _stop(self) -> int:
        """End the child and all that it has started, and return its exit code."""
        import psutil

        if (child := self._child) is None:
            return 0
        family = [self._process]
        with contextlib.suppress(psutil.Error):
            family += self._process.children(recursive=True)
        # Killing the child's process group also reaches descendants whose parent has died. The
        # group's id cannot belong to another process until `child.join()` has been called.
        if sys.platform != "win32" and self._process.is_running():
            with contextlib.suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        child.join()
        self._pipe.close()
        self._child = None
        return int(child.exitcode)


def _mapped(path: Path) -> Any:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("q")


def _is_alive(process: Any) -> bool:
    import psutil

    with contextlib.suppress(psutil.Error):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


class _NoTerminal(io.TextIOWrapper):
    """The child's output never counts as a terminal, because the parent draws the progress bar."""

    def isatty(self) -> bool:
        return False


def _serve(pipe: Any, file: Path, parent: int) -> None:
    """The child runs this: it answers tasks, with no input and all output on standard error."""
    global _shared
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            _shared[_COMPILING] += 1

        def on_end(self, _: object) -> None:
            _shared[_COMPILING] -= 1

    _shared = _mapped(file)
    event.register("numba:compiler_lock", Compiling())
    faulthandler.disable()  # The parent reports a crash, so no traceback is wanted.
    if sys.platform != "win32":
        os.setsid()  # In a group of its own, the child can be ended with all that it starts.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Standard input is empty.
    os.dup2(2, 1)  # Standard output goes to standard error.
    raw = io.FileIO(2, "w", closefd=False)
    sys.stdout = sys.stderr = _NoTerminal(raw, errors="replace", line_buffering=True)
    threading.Thread(target=_exit_after_parent, args=(parent,), daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            pipe.send(_run(pipe.recv_bytes()))
    _exit_after_parent(parent)


def _exit_after_parent(parent: int) -> None:
    """Wait until the parent is gone, and then end this process and its group.

    A parent that was killed cannot end them itself.
    """
    import psutil

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(parent)
        while _is_alive(process):
            time.sleep(0.5)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # Group 0 means this process's own group.
    os._exit(1)


def _run(task: bytes) -> tuple[Any, list[str]]:
    try:
        with warnings.catch_warnings(record=True) as caught:
            result = pickle.loads(task)()
        return result, [str(warning.message) for warning in caught]
    except BaseException as error:
        # If no player's code has run yet, no player is to blame.
        if not _shared[_LATEST]:
            return error, []
        is_ours = isinstance(error, ThousandError)
        reason = str(error) if is_ours else f"raised {type(error).__name__}: {error}"
        return PlayerError(_shared[_LATEST], reason, is_ours), []
