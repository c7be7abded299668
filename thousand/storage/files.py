"""Reading text and JSON as people's editors save them, and writing so that nothing is lost."""

import codecs
import contextlib
import json
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from thousand.errors import InvalidInputError, LimitError, short_repr, unknown, whole_number
from thousand.language.message import Message, cause_of, message_of, named
from thousand.storage import drafts

FilePath = str | os.PathLike[str]

MAX_NESTING = 20
MEGABYTE = 1_000_000

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


@contextlib.contextmanager
def error_context(where: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before the message of any input error."""
    try:
        yield
    except InvalidInputError as error:
        place = named(where) if isinstance(where, str) else str(where)
        raise type(error)(Message("error.in", where=place, error=message_of(error))) from None


def read_text(path: FilePath, limit: int, *, legacy_ok: bool = False) -> str:
    """Return the text of a file of at most `limit` bytes, with Unix line ends.

    With `legacy_ok`, a file that is not Unicode is read in the Russian Windows code page. That is
    safe for formats whose keys and values are ASCII, where a wrong guess only garbles a comment.
    """
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInputError(Message("file.unreadable", cause=_cause(error))) from None
    if len(data) > limit:
        raise LimitError(Message("file.too_large", limit=limit // MEGABYTE))
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        if not legacy_ok:
            line = data.count(b"\n", 0, error.start) + 1
            raise InvalidInputError(Message("file.not_unicode", line=line)) from None
        text = data.decode("cp1251", errors="replace")
    # Drop a byte order mark at the start, and the end-of-file mark (Ctrl-Z) of old Windows tools.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, name in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return name
    # Without a mark, UTF-16 shows by the zero byte in its first, ASCII, character.
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def _cause(error: Exception) -> Message:
    """Return why a path could not be used. Any error but an `OSError` means a malformed path."""
    return cause_of(error) if isinstance(error, OSError) else Message("file.bad_path")


def check_writable(path: FilePath) -> Path:
    """Check that a file can be written, before the work that fills it, and return its real path."""
    real = _resolve_destination(path)
    try:
        # Permission bits mislead on a network drive, and for root, so really create a file there.
        drafts.try_beside(real)
    except OSError as error:
        raise _unwritable(path, cause_of(error)) from None
    return real


def _resolve_destination(path: FilePath) -> Path:
    """Return a file's real path, or raise if it plainly cannot be written."""
    try:
        real = Path(path).expanduser().resolve()
        cause = _why_unwritable(real)
    except (OSError, ValueError, RuntimeError) as error:
        raise _unwritable(path, _cause(error)) from None
    if cause:
        raise _unwritable(path, Message(cause))
    return real


def _why_unwritable(real: Path) -> str | None:
    """Return the catalogue key of the reason why a path cannot be written, or None."""
    if real.exists() and not real.is_file():
        return "file.is_folder" if real.is_dir() else "file.special"
    if not real.parent.is_dir():
        return "file.no_folder"
    if not os.access(real.parent, os.W_OK) or (real.exists() and not os.access(real, os.W_OK)):
        return "os.EACCES"
    return None


def _unwritable(path: FilePath, cause: Message) -> InvalidInputError:
    return InvalidInputError(Message("file.unwritable", path=str(path), cause=cause))


@contextlib.contextmanager
def replacing(path: FilePath, *, keep_if_locked: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that replaces `path` in one step, so that a failure leaves the old one whole.

    Windows cannot replace a file that is open in another program. With `keep_if_locked`, the new
    content is then saved under another name, which `KeptElsewhereError` gives.
    """
    try:
        with drafts.draft_of(_resolve_destination(path), keep_if_locked=keep_if_locked) as file:
            yield file
    except drafts.KeptElsewhereError:  # This `OSError` already has the right message.
        raise
    except OSError as error:
        # Name the caller's file in the error, in place of the temporary draft.
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None


def write_atomically(path: FilePath, content: str | bytes, *, keep_if_locked: bool = False) -> None:
    with replacing(path, keep_if_locked=keep_if_locked) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def fold_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dict whose keys are in lower case, with `_` in place of `-` and spaces."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        folded = str(key).strip().lower().replace("-", "_").replace(" ", "_")
        if folded in table:
            raise InvalidInputError(Message("file.key_twice", name=short_repr(key)))
        table[folded] = value
    return table


def read_json(path: FilePath, limit: int, kind: str, newest: int) -> dict[str, Any]:
    """Read a JSON object whose "format" is `kind`, and whose "version" is at most `newest`."""
    text = read_text(path, limit)
    if not text.strip():
        raise InvalidInputError(Message("file.empty"))
    try:
        data = json.loads(text, object_pairs_hook=fold_keys)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            Message("file.bad_json", line=error.lineno, column=error.colno, detail=error.msg)
        ) from None
    except RecursionError:
        raise too_deep() from None
    except InvalidInputError:  # Keep the error of `fold_keys` out of the next clause.
        raise
    except ValueError:  # Python refuses to read an integer of thousands of digits.
        raise InvalidInputError(Message("file.long_number")) from None
    check_nesting(data)
    found = data.get("format") if isinstance(data, dict) else None
    if not isinstance(found, str) or found.strip().lower() != kind:
        key = "file.no_format" if found is None else "file.other_format"
        raise InvalidInputError(Message(key, kind=kind, found=short_repr(found)))
    check_version(data.get("version"), newest)
    return dict(data)


def dump_json(data: Mapping[str, object]) -> str:
    """Return readable JSON, with each key and each item of a list on its own line."""

    def flat(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    def spread(value: object) -> str:
        if not isinstance(value, list) or not value:
            return flat(value)
        return "[\n" + ",\n".join(f"    {flat(item)}" for item in value) + "\n  ]"

    return "{\n" + ",\n".join(f"  {flat(key)}: {spread(v)}" for key, v in data.items()) + "\n}\n"


def check_version(found: object, newest: int) -> None:
    if whole_number(found, "version", low=1, high=10**9) > newest:
        raise InvalidInputError(Message("file.newer", found=found, newest=newest))


def check_nesting(data: object, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise too_deep()
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            if isinstance(item, dict | list):
                check_nesting(item, depth + 1)


def too_deep() -> LimitError:
    return LimitError(Message("file.too_deep", limit=MAX_NESTING))


def check_keys(table: object, required: Collection[str], optional: Iterable[str] = ()) -> None:
    if not isinstance(table, Mapping):
        raise InvalidInputError(Message("file.not_a_table", value=short_repr(table)))
    known = [*required, *optional]
    for key in table:
        if key not in known:
            raise unknown("key", key, known)
    for key in required:
        if key not in table:
            raise InvalidInputError(Message("file.key_missing", name=short_repr(key)))


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidInputError(
            Message("file.not_a_list", name=named(name), value=short_repr(value))
        )
    return value
