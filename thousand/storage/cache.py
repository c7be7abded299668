"""Arrays that took long to work out, kept on disk. Any fault here only repeats that work.

An entry is an uncompressed `.npz` file with no pickle. The zip format has a checksum of each array,
and the file's comment holds a checksum of the key and of the arrays' names.
"""

import contextlib
import hashlib
import os
import re
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from thousand.storage import drafts, folders

FORMAT_VERSION = 1
MAX_BYTES = 10**9
_ENTRY_NAME = re.compile(r"[\w-]+-[0-9a-f]{32}\.npz")  # the names that `_path` makes


def load(kind: str, key: str) -> dict[str, NDArray[Any]] | None:
    """Return the arrays stored under this key, or None if they are missing or damaged."""
    path, arrays = _path(kind, key), {}
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.comment != _checksum(key, archive.namelist()):
                return None
            for name in archive.namelist():
                with archive.open(name) as member:
                    array = np.lib.format.read_array(member, allow_pickle=False)
                    # Read past the array, since zipfile compares the checksum only at a member's
                    # end. A byte that is left over means damage too.
                    if member.read(1):
                        return None
                arrays[name.removesuffix(".npy")] = array
    except Exception:  # Damage can show as almost any error of zipfile or numpy.
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # `_make_room` drops the oldest files first, so mark this one as new.
    return arrays


def store(kind: str, key: str, arrays: Mapping[str, ArrayLike]) -> bool:
    """Keep arrays under a key, and say whether that could be done."""
    members = {f"{name}.npy": np.asarray(array) for name, array in arrays.items()}
    if sum(array.nbytes for array in members.values()) > MAX_BYTES:
        return False
    path = _path(kind, key)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with drafts.draft_of(path) as file, zipfile.ZipFile(file, "w") as archive:
            archive.comment = _checksum(key, members)
            for name, array in members.items():
                with archive.open(name, "w") as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)
        _make_room(path)
    except OSError:
        return False
    return True


def _path(kind: str, key: str) -> Path:
    return folders.cache() / f"{kind}-{hashlib.sha256(key.encode()).hexdigest()[:32]}.npz"


def _checksum(key: str, names: Iterable[str]) -> bytes:
    return hashlib.sha256(repr((FORMAT_VERSION, key, sorted(names))).encode()).hexdigest().encode()


def _make_room(newest: Path) -> None:
    """Drop the entries that were used longest ago, until the rest fit the limit."""
    entries = []
    for path in newest.parent.iterdir():
        if _ENTRY_NAME.fullmatch(path.name):
            with contextlib.suppress(OSError):  # Another process may have dropped it.
                found = path.stat()
                entries.append((found.st_mtime, found.st_size, path))
    total = sum(size for _, size, _ in entries)
    for _, size, path in sorted(entries):
        if total > MAX_BYTES and path != newest:
            with contextlib.suppress(OSError):
                path.unlink(missing_ok=True)
                total -= size
