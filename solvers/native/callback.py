"""Calling a user's numba function on many inputs, without returning to Python between calls."""

import functools
from collections.abc import Callable
from typing import Any

import numba

from solvers.model import Flags

Loop = Callable[[tuple[Any, ...], tuple[Any, ...], Flags], None]


def is_compiled(function: object) -> bool:
    return bool(numba.extending.is_jitted(function))


@functools.lru_cache(maxsize=16)
def loop_over(function: Any) -> Loop:
    """Return a compiled `loop(columns, fixed, answers)` that calls `function` on every row.

    The arguments of call n are entry n of each column, followed by the `fixed` values. Its result
    goes into `answers[n]`. The loop raises if the function cannot take these arguments, or returns
    anything but a bool.
    """

    def loop(columns: tuple[Any, ...], fixed: tuple[Any, ...], answers: Flags) -> None:
        for place, arguments in enumerate(zip(*columns)):  # noqa: B905  (numba has no strict=)
            answer = function(*(arguments + fixed))
            if not isinstance(answer, bool):
                raise TypeError
            answers[place] = answer

    compiled: Loop = numba.njit(loop, nogil=True)
    return compiled
