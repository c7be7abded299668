"""Refusing work that would not fit in memory, before it starts."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from thousand.errors import InvalidInputError, LimitError, short_repr
from thousand.language.message import Message

_GIGABYTE = 1e9
_SMALL = 0.1 * _GIGABYTE  # Work this small always starts, as Python and numba take more.
_SHARE = 0.8  # One piece of work may take this share of the available memory.
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def available() -> int:
    """Return the bytes that this process can count on.

    That is THOUSAND_MEMORY if it is set, or else the least of the machine's memory, the limits of
    its control groups, and its own limit.
    """
    if setting := os.environ.get("THOUSAND_MEMORY", "").strip():
        return _read_size(setting)
    import psutil

    limits = [psutil.virtual_memory().total, *_group_limits()]
    if sys.platform != "win32":
        import resource

        if (own := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            limits.append(own)
    return min(limits)


def fits(size: float) -> bool:
    """Whether work of so many bytes may start."""
    return size <= _SMALL or size <= _SHARE * available()


def require(size: float, work: str) -> None:
    """Raise a `LimitError` that names the `work`, unless `size` bytes fit."""
    if not fits(size):
        room = _SHARE * available() / _GIGABYTE
        raise LimitError(Message("memory.too_little", work=work, size=size / _GIGABYTE, room=room))


def _read_size(text: str) -> int:
    """Return the bytes in `16G`, `500 MB` or `1.5GiB`. A bare `16` is refused as ambiguous."""
    found = re.fullmatch(
        r"(?P<number>\d{1,15}(?:\.\d+)?) *(?:(?P<prefix>[kmgt])(?P<binary>i?)b?|b)", text.lower()
    )
    if not found:
        raise InvalidInputError(Message("memory.bad_setting", value=short_repr(text)))
    power = "kmgt".index(found["prefix"]) + 1 if found["prefix"] else 0
    return int(float(found["number"]) * (1024 if found["binary"] else 1000) ** power)


def _group_limits() -> Iterator[int]:
    """The limits of this process's control group and all above it, as Slurm and Docker set them."""
    try:
        lines = _OWN_GROUPS.read_text(errors="surrogateescape").splitlines()
    except OSError:
        return
    for line in lines:
        # A line is like `4:memory:/job/7`. In version 2 it names no controllers: `0::/job/7`.
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers:
            root, name = _GROUPS, "memory.max"
        elif "memory" in controllers.split(","):  # Version 1 has a tree for each controller.
            root, name = _GROUPS / controllers, "memory.limit_in_bytes"
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        for folder in (group, *group.parents):
            with contextlib.suppress(OSError, ValueError):  # The file may be missing, or say "max".
                yield int((root / folder / name).read_text())
