"""How kernels are compiled and cached.

A `kernel` is a compiled function that Python calls, and a `helper` is one that only kernels call.

numba's own cache has two faults. It checks only a kernel's own file, so it misses an edit to a
callee or a constant elsewhere. And it runs whatever machine code it finds, even from a damaged
file. So here a kernel is cached under a hash of this package and of its own module, in files that
carry a checksum.

Under `NUMBA_DISABLE_JIT=1`, each decorator returns the plain function.
"""

import contextlib
import functools
import hashlib
import inspect
import io
import sys
from collections.abc import Callable, Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, cast

import llvmlite
import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

from solvers.native import plain
from solvers.native.plain import Function

# Kernels fill arrays that the caller made, so reference counts (`_nrt`), which threads would fight
# over, are off. Kernels release the GIL to run on Python's threads, because numba's own thread
# pools are unsafe in a program that has other threads or forks.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_COMPILER = (numba.__version__, llvmlite.__version__)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, on its first use, and keep it on disk."""
    return kernel_with()(function)


def kernel_with(*, reorder: bool = False) -> Callable[[Function], Function]:
    """Make a `kernel` decorator. With `reorder`, the compiler may reorder sums, to vectorise."""

    def decorate(function: Function) -> Function:
        if numba.config.DISABLE_JIT:
            return function
        _register_plain_functions()
        fastmath = {"reassoc", "contract"} if reorder else False
        compiled = numba.njit(function, fastmath=fastmath, **_OPTIONS)
        # Making the cache fails if there are no sources to hash or nowhere to write. The kernel
        # then has no cache, and is compiled in every process.
        with contextlib.suppress(Exception):
            compiled._cache = _Cache(function)
        return cast(Function, compiled)

    return decorate


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(
        Function,
        numba.njit(function, no_cpython_wrapper=True, forceinline=True, fastmath=False, **_OPTIONS),
    )


def inlined(function: Function) -> Function:
    """Compile a helper that is pasted into its callers, so that it may return part of an array."""
    return cast(Function, numba.njit(function, inline="always", **_OPTIONS))


def _register_plain_functions() -> None:
    """Let kernels call the Python functions that `plain.compilable` has marked so far."""
    while plain.UNREGISTERED:
        register_jitable(forceinline=True, fastmath=False, **_OPTIONS)(plain.UNREGISTERED.pop())


class _Cache(FunctionCache):  # type: ignore[misc]
    """One kernel's cache. numba calls it to load, or to save, the code for some argument types.

    Errors in loading and saving are ignored, since the kernel can always be compiled instead.
    """

    _cache_file: Any

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = _hash([_package_hash(), _source_of(sys.modules[function.__module__]), *_COMPILER])
        del self._cache_file  # If numba has renamed this, the error turns caching off.
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            code = super().load_overload(sig, target_context)
        except Exception:
            code = None
        if code is None:  # numba will now compile the kernel.
            for listener in plain.BEFORE_COMPILING:
                listener()
        return code

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's files of code, and their index by key. numba calls these methods to use them.

    Each file ends in a checksum, and counts as missing if the checksum is wrong.
    """

    # The code is labelled with its key, because the index may point to the wrong code: two
    # processes can give one file name to two keys, and numba writes the index before the new code.
    def save(self, key: Any, code: Any) -> None:
        super().save(key, ((self._source_stamp, key), code))

    def load(self, key: Any) -> Any:
        label, code = super().load(key) or (None, None)
        return code if label == (self._source_stamp, key) else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(Path(self._index_path)) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(Path(self._data_path(name))) else None

    @contextlib.contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(filepath) as file:
            file.write(content.getvalue() + _checksum(Path(filepath), content.getvalue()))


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()


def _is_intact(path: Path) -> bool:
    try:
        stored = path.read_bytes()
    except OSError:
        return False
    return stored[-_CHECKSUM_BYTES:] == _checksum(path, stored[:-_CHECKSUM_BYTES])


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()


_source_of = functools.cache(inspect.getsource)


@functools.cache
def _package_hash() -> str:
    return _hash(list(_sources_in(resources.files("solvers"))))


def _sources_in(folder: Traversable) -> Iterator[bytes]:
    """Yield the text of every module under a folder, which may be in a zip file."""
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _sources_in(entry)
        elif entry.name.endswith(".py") and entry.is_file():  # This skips editors' lock links.
            yield entry.read_bytes()
