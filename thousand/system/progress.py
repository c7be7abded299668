"""A progress bar for work that turns out to be long. It shows only where a person is watching.

Work reports its progress with `progress`, and explains a delay with `notice`. A screen that draws
its own bar takes both over with `reporting_to`.
"""

import contextlib
import importlib.util
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from thousand.language.message import Message
from thousand.system.text import for_stderr

DELAY = 1.5  # A bar is drawn after this many seconds. Infinity turns off bars and notices.
_LEAST_PROGRESS = 1e-9  # A smaller share of the work says nothing about its pace.

# Work often nests: a tournament solves, and then tabulates. Only one bar is drawn at a time.
_drawing = threading.Lock()
_said: set[str] = set()  # These notices have been printed already.

Listener = Callable[[str, float, str], None]  # It takes the label, share done and time left.
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextlib.contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Hand all progress to a screen that draws its own, and keep standard error quiet."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _is_watched() -> bool:
    in_notebook = "ipykernel" in sys.modules and importlib.util.find_spec("ipywidgets") is not None
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


def notice(message: str) -> None:
    """Print a line on standard error, such as why the work will take long, but only once."""
    is_wanted = math.isfinite(DELAY) and _is_watched() and not _listener.get()
    if is_wanted and message not in _said:
        _said.add(message)
        print(for_stderr(message), file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done."""
    clock, listener = _Clock(), _listener.get()
    draw_from = time.monotonic() + DELAY
    bar: Any = None
    with contextlib.ExitStack() as stack:

        def report(done: float) -> None:
            nonlocal bar
            time_left = clock.time_left(done)
            if listener:
                listener(label, done, time_left)
                return
            is_due = bar is None and time.monotonic() > draw_from
            is_main_thread = threading.current_thread() is threading.main_thread()
            if is_due and is_main_thread and _is_watched() and _drawing.acquire(blocking=False):
                stack.callback(_drawing.release)
                bar = stack.enter_context(_new_bar())
                bar.add_task(for_stderr(label), total=1.0, completed=done, left="")
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done, left=for_stderr(time_left))

        yield report


class _Clock:
    """Estimates the time left from the pace since the first report, which leaves out compiling."""

    def __init__(self) -> None:
        self._start_time, self._start_share = 0.0, math.inf

    def time_left(self, done: float) -> str:
        """Return the text for the time left, which is empty until some progress has been seen."""
        now = time.monotonic()
        # The clock restarts until the work has moved on, so that waiting is not counted as pace.
        if done <= self._start_share + _LEAST_PROGRESS:
            self._start_time, self._start_share = now, done
            return ""
        pace = (now - self._start_time) / (done - self._start_share)
        seconds = math.ceil(pace * max(1 - done, 0))
        minutes, seconds = divmod(seconds, 60)
        hours, minutes = divmod(minutes, 60)
        clock = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
        return Message("progress.left", time=clock)


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    return Progress(
        TextColumn("{task.description}", markup=False, table_column=Column()),  # It may wrap.
        BarColumn(bar_width=20),
        TextColumn("{task.percentage:3.0f}%"),
        TextColumn("{task.fields[left]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
