"""The entry point of the `thousand` command, with its handling of errors and of Ctrl-C.

The commands themselves are listed in `app.py`.
"""

import contextlib
import gc
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

from thousand.cli import streams
from thousand.errors import ThousandError
from thousand.language.message import Message, message_of
from thousand.system.text import for_stderr, speaking

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130  # These are exit statuses.
_SHOW_CURSOR = "\x1b[?25h"
# Garbage is collected rarely, and not at exit. Importing numba makes so many objects that Python's
# usual collections would take a third of a short command's time.
_OBJECTS_PER_COLLECTION = 100_000


def main() -> NoReturn:
    """Run the command line, and exit with its status. Ctrl-C exits at once, with no traceback."""
    interrupted = False

    def on_interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    def on_unraisable(event: Any) -> None:
        """Handle an exception that Python cannot raise, as in a callback of numba's compiler."""
        if interrupted:  # Ctrl-C would otherwise be lost there.
            _exit_at_once(INTERRUPTED)
        sys.__unraisablehook__(event)

    signal.signal(signal.SIGINT, on_interrupt)
    sys.unraisablehook = on_unraisable
    warnings.formatwarning = _format_warning
    streams.prepare()
    # No command opens a window, and matplotlib fails to import with a backend that is missing.
    os.environ["MPLBACKEND"] = "agg"
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        status = _run()
    except BaseException:
        # After Ctrl-C every error is ignored, since numba may turn Ctrl-C into any of them.
        if not interrupted:
            raise
    if interrupted:
        _exit_at_once(INTERRUPTED)
    gc.freeze()  # The collector then passes over these objects as Python exits.
    sys.exit(status)


def _run() -> int:
    """Run the command, print any expected error on one line, and return the exit status."""
    from thousand.cli.app import app, language_of

    arguments = sys.argv[1:]
    with speaking(language_of(arguments or ["--help"])):
        try:
            # None makes Typer read `sys.argv` itself, and so expand wildcards on Windows.
            status = app(
                None if arguments else ["--help"], prog_name="thousand", standalone_mode=False
            )
            sys.stdout.flush()
        except BrokenPipeError:
            _exit_at_once(FAILED)
        except Exception as error:
            if (failure := explain(error)) is None:
                raise
            message, exit_status = failure
            return _print_error(message, exit_status)
    return status if isinstance(status, int) else 0


def explain(error: Exception) -> tuple[str, int] | None:
    """Return an error's message and exit status, or None for a bug, which needs its traceback."""
    from solvers.model import ConvergenceError, TooSlowError

    if isinstance(error, ThousandError | OSError):
        return message_of(error), BAD_INPUT
    if isinstance(error, TooSlowError):
        return Message("work.too_slow", turns=error.args[0]), FAILED
    if isinstance(error, ConvergenceError):
        return Message("work.not_converged", residual=error.args[0]), FAILED
    if isinstance(error, MemoryError):
        return Message("memory.out"), FAILED
    if isinstance(error, ArithmeticError):
        return message_of(error), FAILED
    # Typer's releases keep the classes of usage errors in different modules, so go by attributes.
    if hasattr(error, "format_message"):
        return _usage_message(error), BAD_INPUT
    return None


def _usage_message(error: Any) -> Message:
    """Turn one of Typer's usage errors into a `Message`, telling its kind by its attributes."""
    text = error.format_message()
    if near := getattr(error, "possibilities", None):
        return Message("usage.no_option_near", text=text, name=error.option_name, near=near[0])
    if hasattr(error, "option_name"):
        is_unknown = hasattr(error, "possibilities")  # Otherwise it has too few or too many values.
        key = "usage.no_option" if is_unknown else "usage.values"
        return Message(key, text=text, name=error.option_name)
    if parameter := getattr(error, "param", None):
        key = "usage.missing" if hasattr(error, "param_type") else "usage.bad_value"
        return Message(key, text=text, name=parameter.opts[0])
    return Message("usage.other", text=text)


def _format_warning(message: Warning | str, *_: object, **__: object) -> str:
    text = message if isinstance(message, str) else message_of(message)
    return for_stderr(Message("error.warning", warning=text)) + "\n"


def _print_error(message: str, status: int) -> int:
    try:
        print(for_stderr(Message("error.line", error=message)), file=sys.stderr, flush=True)
        sys.stdout.flush()
    except OSError:  # Python would try to flush again on its way out, and complain.
        _exit_at_once(status)
    return status


def _exit_at_once(status: int) -> NoReturn:
    """Exit without waiting for worker threads."""
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr.isatty():
            print(_SHOW_CURSOR, file=sys.stderr, flush=True)  # A progress bar hides it.
        sys.stdout.flush()
    os._exit(status)
