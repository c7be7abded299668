"""How kernels are compiled and cached.

numba checks only a kernel's own file before it trusts its cache, so an edit to a callee or a
constant elsewhere would go unnoticed. Here a kernel is cached under a hash of every source that it
can draw on: this package, its own file, and any files it names.
"""

import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels fill arrays that the caller made, so they need no reference counts, which threads would
# fight over. They release the GIL: numba's own thread pools are unsafe under threads or forks.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on its first use, and keep it on disk."""
    return kernel_with()(function)


def kernel_with(*modules: ModuleType, reorder: bool = False) -> Callable[[Function], Function]:
    """`kernel`, for one that reads constants from other `modules` or may `reorder` its sums."""

    def decorate(function: Function) -> Function:
        files = (inspect.getfile(function), *map(inspect.getfile, modules))
        options = _OPTIONS | {"fastmath": {"reassoc", "contract"} if reorder else False}
        try:
            function.__qualname__ += f"_{_fingerprint(files)}"  # numba names cache files by it
            compiled = numba.njit(function, cache=True, **options)
        except (OSError, RuntimeError):  # no sources to hash, or nowhere to write
            return cast(Function, numba.njit(function, **options))
        _survive_disk_errors(compiled)
        return cast(Function, compiled)

    return decorate


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(
        Function,
        numba.njit(function, no_cpython_wrapper=True, forceinline=True, fastmath=False, **_OPTIONS),
    )


def inlined(function: Function) -> Function:
    """A helper that is pasted into its callers: it may return a view, and takes their options."""
    return cast(Function, numba.njit(function, inline="always", **_OPTIONS))


@functools.cache
def _fingerprint(files: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for source in [*sorted(Path(__file__).parent.parent.rglob("*.py")), *map(Path, files)]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:12]


def _survive_disk_errors(compiled: Any) -> None:
    """A full disk or a damaged cache file should cost a compile, not the answer."""

    def tolerant(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*args: Any) -> Any:
            try:
                return method(*args)
            except Exception:
                return None

        return call

    if cache := getattr(compiled, "_cache", None):
        cache.load_overload = tolerant(cache.load_overload)
        cache.save_overload = tolerant(cache.save_overload)
