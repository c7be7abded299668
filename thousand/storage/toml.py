"""Reading TOML as people type it, and writing it with comments."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message
from thousand.storage import files

_COMMENT_COLUMN = 28
# Word processors and chats put in curly quotes and no-break spaces, which no value needs.
_PLAIN_CHARACTERS = str.maketrans(
    dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’", "'") | {"\u00a0": " "}
)


def parse(text: str) -> dict[str, Any]:
    """Read TOML, after correcting the common typing mistakes that have only one meaning."""
    text = text.translate(_PLAIN_CHARACTERS)
    text = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), text)
    # Add the missing quotes round a Russian key or section name, and round `folk` in `base = folk`.
    text = re.sub(r"(?m)^([ \t]*\[?)([а-яА-ЯёЁ_]+)(?=[ \t]*[=\]])", r'\1"\2"', text)
    text = re.sub(r"(?im)^([ \t]*base[ \t]*=[ \t]*)([a-z]+)", r'\1"\2"', text)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise files.too_deep() from None
    except ValueError as error:
        raise InvalidInputError(_syntax_message(text, str(error))) from None
    files.check_nesting(table)
    return table


def _syntax_message(text: str, detail: str) -> Message:
    """Quote the line that tomllib's error names, or the last line if the error names none."""
    lines = text.rstrip().split("\n")
    named_line = re.search(r"at line (\d+)", detail)
    number = min(int(named_line[1]), len(lines)) if named_line else len(lines)
    line = short_repr(lines[number - 1].strip())
    return Message("file.bad_toml", detail=detail, number=number, line=line)


def dump(table: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """Return TOML with the plain keys first and then the tables, each with its comment."""
    import tomlkit
    from tomlkit.items import KeyType, SingleKey

    document = tomlkit.document()
    for key, value in sorted(table.items(), key=lambda item: isinstance(item[1], Mapping)):
        if isinstance(value, Mapping):
            item: Any = tomlkit.table()
            for name, entry in value.items():
                item.add(SingleKey(name, KeyType.Basic), entry)  # A basic key is quoted.
            width = len(key) + len("[]")
        else:
            item = tomlkit.item(value)
            width = len(f"{key} = {item.as_string()}")
        item.comment(comments[key])
        item.trivia.comment_ws = " " * max(_COMMENT_COLUMN - width, 1)
        document.add(key, item)
    return tomlkit.dumps(document)
