"""Functions that both Python and kernels call. Their modules do not import numba, which is slow."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

UNREGISTERED: list[Callable[..., Any]] = []
# Each of these is called when a kernel is not in the cache, just before it is compiled.
BEFORE_COMPILING: list[Callable[[], None]] = []


def compilable(function: Function) -> Function:
    """Leave a function as it is, and note it for `jit` to make known to numba."""
    UNREGISTERED.append(function)
    return function
