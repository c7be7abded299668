"""A progress bar for work that turns out to be long. It shows only where a person is watching."""

import contextlib
import importlib.util
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

DELAY = 1.5

# Work often nests: a tournament solves, and then tabulates. Only one bar is drawn at a time.
_drawing = threading.Lock()


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _watched() -> bool:
    if threading.current_thread() is not threading.main_thread():
        return False
    in_notebook = "ipykernel" in sys.modules and importlib.util.find_spec("ipywidgets") is not None
    return in_notebook or on_terminal()


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done."""
    due = time.monotonic() + DELAY
    bar: Any = None
    with contextlib.ExitStack() as stack:

        def report(done: float) -> None:
            nonlocal bar
            if bar is None and time.monotonic() > due and _watched() and _drawing.acquire(False):
                stack.callback(_drawing.release)
                bar = stack.enter_context(_new_bar())
                bar.add_task(label, total=1.0)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

        yield report


def _new_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.percentage:3.0f}%"),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
