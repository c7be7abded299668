"""Text for people: the choice of language, names that are safe to print, and plain tables."""

import contextlib
import itertools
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
WIDTH = 80  # Our text must fit a terminal of this many columns.

# These Unicode categories hold control codes, lone surrogates and line breaks.
_UNPRINTABLE_CATEGORIES = {"Cc", "Cs", "Zl", "Zp"}
# These marks can reverse the text that follows them.
_DIRECTION_MARKS = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")

_current_language: ContextVar[str | None] = ContextVar("spoken", default=None)


def language(wanted: str | None = None) -> str:
    """Return the language `wanted`, or else the one that `speaking` set, or else the locale's."""
    wanted = _current_language.get() if wanted is None else wanted
    if wanted is None:
        return locale_language()
    if (code := str(wanted).strip().lower()) not in LANGUAGES:
        raise unknown("language", str(wanted), LANGUAGES)
    return code


def locale_language() -> str:
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    found = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "ru" if found.lower().startswith("ru") else "en"


@contextlib.contextmanager
def speaking(lang: str | None) -> Iterator[None]:
    """Set the language within a block, for progress and notices that are given no language."""
    token = _current_language.set(language(lang))
    try:
        yield
    finally:
        _current_language.reset(token)


def for_stderr(text: str | BaseException) -> str:
    """Return a message in the user's language, or in English if stderr cannot encode Russian."""
    lang = language() if can_print("я", sys.stderr) else "en"
    return printable(translated(text, lang))


def printable(text: str) -> str:
    """Return the text with each character escaped that could control a terminal or break XML."""
    # `ascii` gives the escape in quotes, which the slice removes.
    return "".join(ascii(char)[1:-1] if _is_harmful(char) else char for char in text)


def _is_harmful(char: str) -> bool:
    # Unicode's noncharacters are the last two code points of each plane, and U+FDD0 to U+FDEF.
    noncharacter = ord(char) & 0xFFFE == 0xFFFE or "\ufdd0" <= char <= "\ufdef"
    return (
        noncharacter
        or char in _DIRECTION_MARKS
        or unicodedata.category(char) in _UNPRINTABLE_CATEGORIES
    )


def read_name(name: object, limit: int = MAX_NAME) -> str:
    """Check the name of a player or a strategy, and make it safe for any screen or file."""
    if not isinstance(name, str) or not name.strip():
        raise InvalidInputError(Message("error.no_name", value=short_repr(name)))
    # One character past the limit is enough to show that a name is too long.
    if len(clean := printable(name.strip()[: limit + 1])) > limit:
        raise LimitError(Message("error.long_name", value=short_repr(name), limit=limit))
    return clean


def numbered(names: Sequence[str], limit: int) -> list[str]:
    """Return the names with a number after each repeated one, keeping them within `limit`."""
    folded = [name.casefold() for name in names]
    taken, result = set(folded), []
    for name in names:
        if folded.count(name.casefold()) > 1:
            # Two characters are left for the space and the digit.
            candidates = (f"{name[: limit - 2].rstrip()} {n}" for n in itertools.count(1))
            name = next(new for new in candidates if new.casefold() not in taken)
            taken.add(name.casefold())
        result.append(name)
    return result


def shortened(names: Sequence[str], width: int) -> list[str]:
    """Return the names cut to a width. Those that would then look alike end in a seat number."""
    from rich.cells import set_cell_size

    cut = [set_cell_size(name, width).rstrip() for name in names]
    for _ in names:  # A numbered name may equal another name, so the check is repeated.
        folded = [name.casefold() for name in cut]
        for seat, name in enumerate(names):
            if folded.count(folded[seat]) > 1:
                cut[seat] = f"{set_cell_size(name, width - 2).rstrip()}~{seat + 1}"
    return cut


def grid(cells: Sequence[str], gap: int = 3) -> str:
    """Lay the cells out in as many columns as fit the screen, filling each column in turn."""
    from rich.cells import cell_len

    for height in range(1, len(cells)):
        stacks = [cells[start : start + height] for start in range(0, len(cells), height)]
        if sum(max(map(cell_len, stack)) + gap for stack in stacks) - gap < WIDTH:
            rows = list(itertools.zip_longest(*stacks, fillvalue=""))
            return columns(rows, "<" * len(stacks), gap)
    return "\n".join(cells)


def columns(rows: Sequence[Sequence[str]], align: str, gap: int = 2) -> str:
    """Return the rows as a plain table. `align` has `<` or `>` for each column."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, side: str, width: int) -> str:
        spaces = " " * (width - cell_len(cell))
        return cell + spaces if side == "<" else spaces + cell

    return "\n".join((" " * gap).join(map(padded, row, align, widths)).rstrip() for row in rows)


def can_print(text: str, stream: TextIO | None = None) -> bool:
    """Return whether a stream, by default standard output, can encode this text."""
    try:
        text.encode(getattr(stream or sys.stdout, "encoding", None) or "utf-8")
    except UnicodeError:
        return False
    return True
