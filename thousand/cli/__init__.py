"""The `thousand` command: how it starts, fails and stops. The commands are in `app`."""

import contextlib
import gc
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

from thousand.cli import streams
from thousand.language.message import Message, message_of
from thousand.system.text import for_stderr, speaking

INTERRUPTED = 130


def main() -> NoReturn:
    interrupted = False

    def on_interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def on_unraisable(event: Any) -> None:
        if interrupted:  # it struck inside one of the compiler's callbacks, which swallow it
            _leave(INTERRUPTED)
        sys.__unraisablehook__(event)

    signal.signal(signal.SIGINT, on_interrupt)
    sys.unraisablehook = on_unraisable
    warnings.formatwarning = _format_warning
    streams.prepare()
    # No command opens a window, and matplotlib fails to import with a backend that is missing.
    os.environ["MPLBACKEND"] = "agg"
    # Importing numba makes many objects and no garbage. Searching them, then and again on the way
    # out, would take a third of a short command's time.
    gc.set_threshold(100_000)
    try:
        status = _run()
    except BaseException:
        if not interrupted:  # numba may dress Ctrl-C up as any other error
            raise
    if interrupted:
        _leave(INTERRUPTED)
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    from thousand.cli.app import app, language_of

    words = sys.argv[1:] or ["--help"]
    with speaking(language_of(words)):
        try:
            status = app(words, prog_name="thousand", standalone_mode=False)
            sys.stdout.flush()
        except BrokenPipeError:
            _leave(1)
        except Exception as error:
            from thousand.cli.failures import explain

            if (failure := explain(error)) is None:
                raise
            return _fail(*failure)
    return status if isinstance(status, int) else 0


def _format_warning(message: Warning | str, *_: object, **__: object) -> str:
    text = message if isinstance(message, str) else message_of(message)
    return for_stderr(Message("error.warning", warning=text)) + "\n"


def _fail(message: str, status: int) -> int:
    try:
        print(for_stderr(Message("error.line", error=message)), file=sys.stderr, flush=True)
        sys.stdout.flush()
    except OSError:  # Python would try to flush again on its way out, and complain
        _leave(status)
    return status


def _leave(status: int) -> NoReturn:
    """Exit without waiting for worker threads."""
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr.isatty():
            print("\x1b[?25h", file=sys.stderr, flush=True)  # a progress bar hides the cursor
        sys.stdout.flush()
    os._exit(status)
