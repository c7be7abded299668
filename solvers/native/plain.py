"""The `compilable` decorator, for functions that both Python code and numba kernels call.

Importing numba is slow, so this module lets other modules mark such functions without importing it.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

UNREGISTERED: list[Callable[..., Any]] = []  # marked functions that numba has not been told of yet
# Each of these is called when a kernel is not in the cache, just before it is compiled.
BEFORE_COMPILING: list[Callable[[], None]] = []


def compilable(function: Function) -> Function:
    """Return the function unchanged, and list it for `jit` to register with numba later."""
    UNREGISTERED.append(function)
    return function
