"""Text for people: the two languages, and users' words made harmless."""

import contextlib
import locale
import os
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from typing import TextIO

from thousand.errors import InvalidInputError, LimitError, short_repr, unknown
from thousand.language.message import LANGUAGES, Message, translated

MAX_NAME = 200

# Line breaks, escape codes, lone surrogates, and the marks that reverse the text after them.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_REVERSING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

_spoken: ContextVar[str | None] = ContextVar("spoken", default=None)


def language(wanted: str | None = None) -> str:
    """`wanted`, or else the language that is being spoken, or else the locale's."""
    wanted = _spoken.get() if wanted is None else wanted
    if wanted is not None:
        if str(wanted).strip().lower() not in LANGUAGES:
            raise unknown("language", str(wanted), LANGUAGES)
        return wanted.strip().lower()
    return locale_language()


def locale_language() -> str:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    found = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if found.lower().startswith("ru") else "en"


@contextlib.contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Use this language for progress and notices, which come from deep inside the work."""
    token = _spoken.set(language(lang))
    try:
        yield
    finally:
        _spoken.reset(token)


def for_stderr(text: str | BaseException) -> str:
    """A message in the reader's language; in English if standard error cannot carry Russian."""
    lang = language() if can_print("я", sys.stderr) else "en"
    return printable(translated(text, lang))


def printable(text: str) -> str:
    """`text` with all that would steer a terminal or break an XML file written as an escape."""
    return "".join(ascii(char)[1:-1] if _is_harmful(char) else char for char in text)


def _is_harmful(char: str) -> bool:
    noncharacter = ord(char) & 0xFFFE == 0xFFFE or "\ufdd0" <= char <= "\ufdef"
    return noncharacter or char in _REVERSING or unicodedata.category(char) in _UNPRINTABLE


def read_name(name: object, limit: int = MAX_NAME) -> str:
    """A player's or a strategy's name, fit for any screen or file."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError(Message("error.no_name", value=short_repr(name)))
    if len(clean := printable(name.strip()[: limit + 1])) > limit:
        raise LimitError(Message("error.long_name", value=short_repr(name), limit=limit))
    return clean


def columns(rows: Sequence[Sequence[str]], align: str) -> str:
    """Rows as a plain table. `align` has `<` or `>` for each column."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    return "\n".join("  ".join(map(padded, row, align, widths)).rstrip() for row in rows)


def can_print(text: str, stream: TextIO | None = None) -> bool:
    try:
        text.encode(getattr(stream or sys.stdout, "encoding", None) or "utf-8")
    except UnicodeError:
        return False
    return True
