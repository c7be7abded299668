"""Text for people: the two languages, and users' words made harmless."""

import locale
import os
import sys
import unicodedata
from collections.abc import Sequence

from thousand.errors import InvalidInputError, LimitError, shown, unknown
from thousand.language.message import LANGUAGES

MAX_NAME = 200

# Line breaks, escape codes, lone surrogates, and the marks that reverse the text after them.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_REVERSING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def language(wanted: str | None = None) -> str:
    """`wanted`, or else the language of the locale."""
    if wanted is not None:
        if str(wanted).strip().lower() not in LANGUAGES:
            raise unknown("language", str(wanted), LANGUAGES)
        return wanted.strip().lower()
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    found = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if found.lower().startswith("ru") else "en"


def printable(text: str) -> str:
    """`text` with everything that would steer a terminal written out as an escape."""
    return "".join(
        ascii(char)[1:-1]
        if char in _REVERSING or unicodedata.category(char) in _UNPRINTABLE
        else char
        for char in text
    )


def read_name(name: object, limit: int = MAX_NAME) -> str:
    """A player's or a strategy's name, fit for any screen or file."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError(f"a name must be some text, not {shown(name)}")
    if len(clean := printable(name.strip()[: limit + 1])) > limit:
        raise LimitError(f"the name {shown(name)} is longer than the limit of {limit} characters")
    return clean


def columns(rows: Sequence[Sequence[str]], align: str) -> str:
    """Rows as a plain table. `align` has `<` or `>` for each column."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        gap = " " * (width - cell_len(cell))
        return cell + gap if side == "<" else gap + cell

    return "\n".join("  ".join(map(padded, row, align, widths)).rstrip() for row in rows)


def can_print(text: str) -> bool:
    try:
        text.encode(sys.stdout.encoding or "utf-8")
    except UnicodeError:
        return False
    return True
