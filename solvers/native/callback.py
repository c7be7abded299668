"""Calling a user's own compiled function on many questions, from compiled code."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from numba.np.unsafe.ndarray import to_fixed_tuple

from solvers.model import Flags, Ints


def is_compiled(function: object) -> bool:
    return bool(numba.extending.is_jitted(function))


@functools.lru_cache(maxsize=16)
def loop_over(function: Any, inputs: int) -> Callable[[Ints, tuple[Any, ...], Flags], None]:
    """A function that sets `answers[n] = function(*questions[n], *fixed)`.

    It raises a numba error if the function cannot take these, or returns anything but a bool.
    """

    def loop(questions: Ints, fixed: tuple[Any, ...], answers: Flags) -> None:
        for n in range(len(answers)):
            answer = function(*(to_fixed_tuple(questions[n], inputs) + fixed))
            if not isinstance(answer, bool):
                raise TypeError
            answers[n] = answer

    compiled: Callable[[Ints, tuple[Any, ...], Flags], None] = numba.njit(loop, nogil=True)
    return compiled
