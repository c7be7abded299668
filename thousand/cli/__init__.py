"""The `thousand` command: how it starts, fails and stops. The commands are in `app`."""

import contextlib
import gc
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

BAD_INPUT, FAILED, INTERRUPTED = 2, 1, 130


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
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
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
    from thousand.cli.app import app
    from thousand.errors import ThousandError

    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="thousand", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        _leave(FAILED)
    except ThousandError as error:
        return _fail(str(error), BAD_INPUT)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}", BAD_INPUT)
    except (ArithmeticError, MemoryError) as error:
        return _fail(str(error) or "out of memory", FAILED)
    except Exception as error:
        # A usage error. Its class has had several homes in typer's releases; this method stays.
        if describe := getattr(error, "format_message", None):
            return _fail(describe(), BAD_INPUT)
        raise
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int) -> int:
    from thousand.system.text import printable

    print(f"Error: {printable(message)}", file=sys.stderr)
    return status


def _leave(status: int) -> NoReturn:
    """Exit without waiting for worker threads."""
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr.isatty():
            print("\x1b[?25h", file=sys.stderr, flush=True)  # a progress bar hides the cursor
        sys.stdout.flush()
    os._exit(status)
