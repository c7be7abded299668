"""A child process for strategies that may hang or crash. It guards only against accidents.

The parent's side is `Isolated`, which sends pickled tasks down a pipe and polls for each answer.
The child's side is `_serve`. The child notes in a shared `_Status` whose code it is running, so
that the parent can time each player and knows whom to blame for a crash. A player is known by its
*seat* in the task, which is 0 or 1.
"""

import contextlib
import ctypes
import faulthandler
import io
import mmap
import multiprocessing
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

_Answer = tuple[Any, list[str]]  # This is a task's result or its error, and its warnings.

_NOBODY = -1  # This stands for no seat.
_POLL_SECONDS = 0.02
_MAX_POLL_GAP = 1.0  # A longer gap is charged as this much, as the computer was probably asleep.
_PARENT_POLL_SECONDS = 0.5


class _Status(ctypes.Structure):
    """What the child is doing. It lies in a file that both processes map into memory."""

    _fields_ = (
        ("running", ctypes.c_int),  # This is the seat whose code runs now.
        ("latest", ctypes.c_int),  # This is the seat whose code ran last.
        ("compiling", ctypes.c_int),  # While numba compiles, this is above 0 and nobody is timed.
    )


def _status_in(path: Path) -> _Status:
    with path.open("r+b") as file:
        return _Status.from_buffer(mmap.mmap(file.fileno(), 0))


_own_status = _Status()  # The child replaces this with the shared one.


class PlayerError(Exception):
    """The code of the player in a `seat` failed.

    `names_player` is true if `reason` already includes the player's name.
    """

    def __init__(self, seat: int, reason: str, names_player: bool = False) -> None:
        super().__init__(seat, reason, names_player)
        self.seat, self.reason, self.names_player = seat, reason, names_player


@contextlib.contextmanager
def running(seat: int) -> Iterator[None]:
    """In the child, charge a seat with the time spent here, and with any failure from here on."""
    _own_status.running = _own_status.latest = seat
    try:
        yield
    finally:
        _own_status.running = _NOBODY


class Isolated:
    """Runs tasks in a child process. In each task, each player may use `timeout` seconds."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._child: Any = None  # The child is started for the first task, and after it has ended.

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._file = Path(self._folder.name, "shared")
        self._file.write_bytes(bytes(_Status()))
        self._status = _status_in(self._file)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()
        del self._status  # Windows cannot remove a file that is still mapped.
        self._folder.cleanup()

    def run(self, task: Callable[[], Result], waiting: Callable[[], None]) -> Result:
        """Return the task's result, or raise `PlayerError`. Its warnings are repeated here.

        `waiting` is called often while the task runs, so that the caller can show progress.
        """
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

    def _attempt(self, task: bytes, waiting: Callable[[], None]) -> _Answer:
        """Run a task once. A timeout is raised, and any other error is returned for a retry."""
        self._status.running = self._status.latest = _NOBODY
        self._status.compiling = 0
        if self._child is None:
            self._start()
        try:
            if _is_alive(self._handle):
                self._pipe.send_bytes(task)
            answer = self._pipe.recv() if self._wait(waiting) else None
        except (EOFError, OSError):  # The pipe breaks if the child has died.
            answer = None
        return answer or (self._explain_crash(), [])

    def _explain_crash(self) -> Exception:
        """Clean up after a dead child, and return an error that blames the player who ran last."""
        exit_code = self._stop()
        if self._status.latest == _NOBODY:
            return ThousandError("the process for the strategies ended by itself")
        # The exit code -n means that the signal n ended the process.
        signal_names = {-number: number.name for number in signal.Signals}
        how = f"{signal_names.get(exit_code, 'EXIT')}({exit_code})"
        return PlayerError(self._status.latest, f"crashed or ended its process: {how}")

    def _wait(self, waiting: Callable[[], None]) -> bool:
        """Wait for an answer while timing the players. Return False if the child has died."""
        seconds_by_seat, last_poll = [0.0, 0.0], time.monotonic()
        while not self._pipe.poll(_POLL_SECONDS):
            # A dead child's own children may hold the pipe open, so the process is checked too.
            if not _is_alive(self._handle):
                return False
            now, seat = time.monotonic(), self._status.running
            if seat != _NOBODY and not self._status.compiling:
                seconds_by_seat[seat] += min(now - last_poll, _MAX_POLL_GAP)
                if self._timeout is not None and seconds_by_seat[seat] > self._timeout:
                    self._stop()
                    raise PlayerError(seat, f"timed out after {self._timeout:g} s")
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
        # Unlike a bare process id, psutil's handle never comes to mean another process.
        self._child, self._handle = child, psutil.Process(child.pid)
        child_pipe.close()

    def _stop(self) -> int:
        """End the child and all that it has started, and return its exit code."""
        import psutil

        if (child := self._child) is None:
            return 0
        family = [self._handle]
        with contextlib.suppress(psutil.Error):
            family += self._handle.children(recursive=True)
        # Killing the child's process group also reaches descendants whose parent has died. The
        # group's id cannot belong to another process until `child.join()` has been called.
        if sys.platform != "win32" and self._handle.is_running():
            with contextlib.suppress(OSError):
                os.killpg(self._handle.pid, signal.SIGKILL)
        for process in family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        child.join()
        self._pipe.close()
        self._child = None
        return int(child.exitcode)


def _is_alive(process: Any) -> bool:
    import psutil

    try:
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    except psutil.Error:
        return False


class _NoTerminal(io.TextIOWrapper):
    """The child's output never counts as a terminal, because the parent draws the progress bar."""

    def isatty(self) -> bool:
        return False


def _serve(pipe: Any, file: Path, parent: int) -> None:
    """Set the child process up, and answer tasks until the parent has gone."""
    global _own_status
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        """numba calls these as it begins and ends compiling, which pauses the players' clocks."""

        def on_start(self, _: object) -> None:
            _own_status.compiling += 1

        def on_end(self, _: object) -> None:
            _own_status.compiling -= 1

    _own_status = _status_in(file)
    event.register("numba:compiler_lock", Compiling())
    # A strategy's own process pool would inherit loky's start method, which its workers lack.
    multiprocessing.set_start_method(None, force=True)
    faulthandler.disable()  # The parent reports a crash, so no traceback is wanted.
    if sys.platform != "win32":
        os.setsid()  # In a group of its own, the child can be ended with all that it starts.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # Standard input is empty.
    os.dup2(2, 1)  # Standard output goes to standard error.
    raw = io.FileIO(2, "w", closefd=False)
    sys.stdout = sys.stderr = _NoTerminal(raw, errors="replace", line_buffering=True)
    threading.Thread(target=_exit_after_parent, args=(parent,), daemon=True).start()
    try:
        while True:
            pipe.send(_run(pipe.recv_bytes()))
    except (EOFError, OSError):  # The pipe breaks if the parent has gone.
        _exit_after_parent(parent)


def _exit_after_parent(parent: int) -> None:
    """Wait until the parent is gone, and end this process group, as a killed parent cannot."""
    import psutil

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(parent)
        while _is_alive(process):
            time.sleep(_PARENT_POLL_SECONDS)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # Group 0 means this process's own group.
    os._exit(1)


def _run(task: bytes) -> _Answer:
    """Run a task in the child."""
    try:
        with warnings.catch_warnings(record=True) as caught:
            result = pickle.loads(task)()
        return result, [str(warning.message) for warning in caught]
    except BaseException as error:
        seat = _own_status.latest
        if seat == _NOBODY:  # No player's code has run yet, so none is to blame.
            return error, []
        if isinstance(error, ThousandError):
            return PlayerError(seat, str(error), names_player=True), []
        return PlayerError(seat, f"raised {type(error).__name__}: {error}"), []
