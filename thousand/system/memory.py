"""Refusing work that would not fit in memory, before it starts."""

import contextlib
import os
import sys
from pathlib import Path

from thousand.errors import LimitError

_GIGABYTE = 1e9
_UNKNOWN = 8 * 10**9  # assumed where the system does not say


def available() -> int:
    """The bytes that this process can count on: the machine's, the container's or its own limit."""
    if sys.platform == "win32":
        return _UNKNOWN
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    if (own := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(own)
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path("/sys/fs/cgroup", name).read_text()))
    return min(limits)


def require(size: float, work: str) -> None:
    if size > 0.1 * _GIGABYTE and size > (room := 0.8 * available()):
        raise LimitError(
            f"{work} needs about {size / _GIGABYTE:,.1f} GB of memory, "
            f"and {room / _GIGABYTE:,.1f} GB can be used here"
        )
