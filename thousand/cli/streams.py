"""The standard streams, which may be closed, full, or printed to by a user's strategy."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Iterator
from typing import TextIO

from thousand.language.message import Message


def prepare() -> None:
    """Open each closed standard stream, and make all three replace what they cannot encode.

    If a stream stayed closed, the next file to be opened would take its descriptor.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # A closed stdout is opened read-only, so that writing a result to it still fails.
            descriptor = os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            os.set_inheritable(descriptor, True)
            stream = os.fdopen(descriptor, mode, encoding="utf-8")
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)
        if reconfigure := getattr(getattr(sys, name), "reconfigure", None):
            reconfigure(errors="replace")


@contextlib.contextmanager
def reserved_stdout() -> Iterator[Callable[[str], None]]:
    """Yield a function that writes a line to standard output. All else goes to standard error.

    The redirection covers child processes and compiled code too. It lasts until the process ends,
    since a user's strategy may print from a thread or at exit.
    """
    stdout: TextIO = sys.stdout
    if sys.stdout is not sys.__stdout__:  # A program that calls us is capturing the output.
        with contextlib.redirect_stdout(sys.stderr):
            yield functools.partial(_write, stdout)
        return
    stdout.flush()
    descriptor = stdout.fileno()
    real_stdout = os.fdopen(os.dup(descriptor), "w", encoding=stdout.encoding, errors="replace")
    os.dup2(sys.stderr.fileno(), descriptor)
    sys.stdout = sys.stderr
    try:
        yield functools.partial(_write, real_stdout)
    finally:
        with contextlib.suppress(OSError):  # If closing fails, `_write` has failed already.
            real_stdout.close()


def _write(stream: TextIO, text: str) -> None:
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        error.filename = Message("name.standard output")  # The error's text will show this name.
        raise
