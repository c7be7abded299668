"""Short accounts of the errors that users' code raises."""

import functools
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path

from thousand.system.text import printable

INSTALLED = ("site-packages", "dist-packages")  # Installed packages lie in such folders.
_MOST_CHARACTERS = 200


@functools.cache
def is_library(name: str) -> bool:
    """Whether a top-level module is Python's own, ours, or an installed one."""
    if name in sys.stdlib_module_names or name in ("thousand", "solvers"):
        return True
    installed = [p for p in sys.path if Path(p).name in INSTALLED]
    spec = PathFinder.find_spec(name, installed)
    return bool(spec and spec.origin)


def raised_at(error: BaseException) -> str | None:
    """The last line of a user's own file that an error came through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return printable(f"{error.filename}, line {error.lineno}")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        if not file.startswith("<") and not is_library(module.partition(".")[0]):
            return printable(f"{file}, line {line}")
    return None


def in_short(error: BaseException) -> str:
    text = str(error.msg if isinstance(error, SyntaxError) else error)
    return f"{type(error).__name__}: {printable(text[:_MOST_CHARACTERS])}".removesuffix(": ")


def described(error: BaseException) -> str:
    """An error of a user's code, with its file and line if those are known."""
    place = raised_at(error)
    return f"{in_short(error)} ({place})" if place else in_short(error)
