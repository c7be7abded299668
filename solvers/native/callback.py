"""Calling a user's own compiled function on many questions, from compiled code."""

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
    """A compiled loop that calls `function` on each row of some columns, and on `fixed` values.

    The loop raises an error if the function cannot take these, or returns anything but a bool.
    """

    def loop(columns: tuple[Any, ...], fixed: tuple[Any, ...], answers: Flags) -> None:
        for place, question in enumerate(zip(*columns)):  # noqa: B905  (numba has no strict=)
            answer = function(*(question + fixed))
            if not isinstance(answer, bool):
                raise TypeError
            answers[place] = answer

    compiled: Loop = numba.njit(loop, nogil=True)
    return compiled
