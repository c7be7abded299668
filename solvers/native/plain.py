"""Functions that both Python and kernels call. Their modules do not import numba, which is slow."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

UNREGISTERED: list[Callable[..., Any]] = []


def compilable(function: Function) -> Function:
    """Leave a function as it is, and note it for `jit` to make known to numba."""
    UNREGISTERED.append(function)
    return function
