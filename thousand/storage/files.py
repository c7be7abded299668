"""Reading text as people and their editors save it, and writing it so that nothing is lost."""

import codecs
import contextlib
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from thousand.errors import InvalidInputError, LimitError, shown, unknown, whole_number

FilePath = str | os.PathLike[str]

MAX_NESTING = 20
MEGABYTE = 1_000_000

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_MARKS = (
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
        raise type(error)(f"{where}: {error}") from None


def read_text(path: FilePath, limit: int, *, legacy_ok: bool = False) -> str:
    """The text of a file of at most `limit` bytes, with plain line ends.

    `legacy_ok` is for formats whose meaning is all ASCII, where an unknown code page can only
    garble a comment.
    """
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInputError(f"cannot read it: {_cause(error)}") from None
    if len(data) > limit:
        raise LimitError(f"the file is larger than the limit of {limit // MEGABYTE} MB")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError as error:
        if not legacy_ok:
            line = data.count(b"\n", 0, error.start) + 1
            raise InvalidInputError(
                f"line {line} is not Unicode text; save the file as UTF-8"
            ) from None
        text = data.decode("latin-1")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def check_writable(path: FilePath) -> Path:
    """The real path to write to. Call it before long work, so that a typo does not waste it."""
    try:
        real = Path(path).expanduser().resolve()
        if real.exists() and not real.is_file():
            raise ValueError("it is a folder" if real.is_dir() else "it is not an ordinary file")
        if not real.parent.is_dir():
            raise ValueError("its folder does not exist")
        if not os.access(real.parent, os.W_OK) or (real.exists() and not os.access(real, os.W_OK)):
            raise ValueError("permission denied")
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInputError(f"cannot write {path}: {_cause(error)}") from None
    return real


def write_atomically(path: FilePath, content: str | bytes) -> None:
    """Replace a file in one step: whatever goes wrong, the old one stays whole."""
    real = check_writable(path)
    draft = real.with_name(f".thousand-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if real.exists():
            shutil.copymode(real, draft)
        draft.replace(real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def fold_keys(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A table whose keys ignore letter case, and take `-` or a space for `_`."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        folded = str(key).strip().lower().replace("-", "_").replace(" ", "_")
        if folded in table:
            raise InvalidInputError(f"the key {shown(key)} is given twice")
        table[folded] = value
    return table


def check_version(found: object, newest: int) -> None:
    if whole_number(found, "version", 1, 10**9) > newest:
        raise InvalidInputError(
            f"it has format version {found}, and this release reads up to {newest}; "
            "a newer release of Thousand is needed"
        )


def check_nesting(data: object, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise too_deep()
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            if isinstance(item, dict | list):
                check_nesting(item, depth + 1)


def too_deep() -> LimitError:
    return LimitError(f"brackets are nested deeper than the limit of {MAX_NESTING}")


def read_json(path: FilePath, limit: int, kind: str, newest: int) -> dict[str, Any]:
    """A JSON object that says it is of this `kind`, in a version that we can read."""
    text = read_text(path, limit)
    if not text.strip():
        raise InvalidInputError("the file is empty")
    try:
        data = json.loads(text, object_pairs_hook=fold_keys)
    except json.JSONDecodeError as error:
        raise InvalidInputError(
            f"damaged JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except RecursionError:
        raise too_deep() from None
    except InvalidInputError:
        raise
    except ValueError:
        raise InvalidInputError("damaged JSON: a number has too many digits") from None
    check_nesting(data)
    found = data.get("format") if isinstance(data, dict) else None
    if not isinstance(found, str) or found.strip().lower() != kind:
        raise InvalidInputError(f'its "format" should be "{kind}", and is {shown(found)}')
    check_version(data.get("version"), newest)
    return dict(data)


def check_keys(table: object, required: Iterable[str], optional: Iterable[str] = ()) -> None:
    if not isinstance(table, Mapping):
        raise InvalidInputError(f"expected a table of keys, not {shown(table)}")
    known = [*required, *optional]
    for key in table:
        if key not in known:
            raise unknown("key", key, known)
    for key in required:
        if key not in table:
            raise InvalidInputError(f"the key {key!r} is missing")


def dump_json(data: Mapping[str, object]) -> str:
    """JSON for people: a key to a line, and each item of a list on a line of its own."""

    def flat(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    def spread(value: object) -> str:
        if not isinstance(value, list) or not value:
            return flat(value)
        return "[\n" + ",\n".join(f"    {flat(item)}" for item in value) + "\n  ]"

    return "{\n" + ",\n".join(f"  {flat(key)}: {spread(v)}" for key, v in data.items()) + "\n}\n"


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise InvalidInputError(f"{name} must be a list, not {shown(value)}")
    return value
