"""A progress bar for work that turns out to be long. It shows only where a person is watching."""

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

# Work often nests: a tournament solves, and then tabulates. Only one bar is drawn at a time.
_drawing = threading.Lock()
_said: set[str] = set()

Listener = Callable[[str, float, str], None]  # the label, the share done, and the time left
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextlib.contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Hand all progress to a screen that draws its own, and keep standard error quiet."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _watched() -> bool:
    in_notebook = "ipykernel" in sys.modules and importlib.util.find_spec("ipywidgets") is not None
    return in_notebook or on_terminal()


def notice(message: str) -> None:
    """Print a line on standard error, such as why the work will take long, but only once."""
    if message not in _said and math.isfinite(DELAY) and _watched() and not _listener.get():
        _said.add(message)
        print(for_stderr(message), file=sys.stderr, flush=True)


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done."""
    clock, listener = _Clock(), _listener.get()
    due = time.monotonic() + DELAY
    bar: Any = None
    with contextlib.ExitStack() as stack:

        def report(done: float) -> None:
            nonlocal bar
            now = time.monotonic()
            clock.note(now, done)
            if listener:
                listener(label, done, clock.left(now, done))
            elif bar is None and now > due and _may_draw() and _drawing.acquire(blocking=False):
                stack.callback(_drawing.release)
                bar = stack.enter_context(_new_bar())
                bar.add_task(for_stderr(label), total=1.0, completed=done, left="")
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done, left=for_stderr(clock.left(now, done)))

        yield report


def _may_draw() -> bool:
    return threading.current_thread() is threading.main_thread() and _watched()


class _Clock:
    """Estimates the time left from the pace since the first report, which leaves out compiling."""

    def __init__(self) -> None:
        self.first: tuple[float, float] | None = None

    def note(self, now: float, done: float) -> None:
        # The clock restarts until the work has moved on, so that waiting is not counted as pace.
        if self.first is None or done <= self.first[1]:
            self.first = now, done

    def left(self, now: float, done: float) -> str:
        """Return the text for the time left, which is empty until some progress has been seen."""
        first_time, first_done = self.first or (now, done)
        if not done > first_done + 1e-9:
            return ""
        seconds = math.ceil((now - first_time) * max(1 - done, 0) / (done - first_done))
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
