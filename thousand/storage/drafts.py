"""Safe writing: a file is written as a temporary draft, and renamed once it is complete.

A draft lies in the same folder as its file. Its name says which machine and process wrote it, so
that the draft of a process that was killed can be removed later.
"""

import contextlib
import errno
import itertools
import os
import platform
import re
import secrets
import stat
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from thousand.language.message import Message

STALE_SECONDS = 3600
_DRAFT_NAME = re.compile(
    r"\.thousand-[0-9a-f]{8}(?:-(?P<machine>[0-9a-f]{8})-(?P<pid>\d{1,9}))?\.tmp"
)


class KeptElsewhereError(PermissionError):
    """A file could not be replaced, and its new content was written to another."""

    def __init__(self, path: Path, other: Path) -> None:
        super().__init__(Message("file.kept_elsewhere", path=str(path), other=str(other)))


@contextlib.contextmanager
def draft_of(path: Path, *, keep_if_locked: bool = False) -> Iterator[BinaryIO]:
    """Yield an open file that replaces `path` if the block raises no error.

    Windows refuses to replace a file that is open in another program. With `keep_if_locked`, the
    draft then gets a free name beside it, and `KeptElsewhereError` says which.
    """
    _clear_abandoned(path.parent)
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None

    def opener(name: str, flags: int) -> int:
        # The draft is never more widely readable than the file that it replaces.
        # 0o666, less the umask, is what `open` gives any new file.
        return os.open(name, flags, 0o666 if mode is None else mode)

    draft = _new_draft_path(path)
    try:
        with open(draft, "xb", opener=opener) as file:
            yield file
            _flush(file)
        if mode is not None:
            with contextlib.suppress(OSError):  # Network and WSL drives may refuse this.
                draft.chmod(mode)
        try:
            draft.replace(path)
        except OSError as error:
            if keep_if_locked and error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY):
                raise KeptElsewhereError(path, draft.rename(_free_name(path))) from None
            raise
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _free_name(path: Path) -> Path:
    """Return the first path that is not taken among "name (2).ext", "name (3).ext" and so on."""
    names = (path.with_stem(f"{path.stem} ({number})") for number in itertools.count(2))
    return next(name for name in names if not os.path.lexists(name))


def try_beside(path: Path) -> None:
    """Raise `OSError` unless a draft can be made in the folder of `path`."""
    draft = _new_draft_path(path)
    draft.open("xb").close()
    draft.unlink()


def _flush(file: BinaryIO) -> None:
    """Make sure that a file is on the disk, unless the drive has no way to do that."""
    file.flush()
    try:
        os.fsync(file.fileno())
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP, errno.ENOSYS):
            raise


def _machine_id() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _new_draft_path(path: Path) -> Path:
    return path.with_name(f".thousand-{secrets.token_hex(4)}-{_machine_id()}-{os.getpid()}.tmp")


def _clear_abandoned(folder: Path) -> None:
    """Remove the drafts of processes that were killed."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if name := _DRAFT_NAME.fullmatch(entry.name):
                with contextlib.suppress(OSError):
                    if time.time() - entry.stat().st_mtime > STALE_SECONDS or _writer_died(name):
                        Path(entry).unlink()


def _writer_died(name: re.Match[str]) -> bool:
    import psutil

    return name["machine"] == _machine_id() and not psutil.pid_exists(int(name["pid"]))
