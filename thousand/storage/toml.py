"""Reading TOML as people type it, and writing it with comments."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from thousand.errors import InvalidInputError, short_repr
from thousand.language.message import Message
from thousand.storage import files

_COMMENT_COLUMN = 28


def parse(text: str) -> dict[str, Any]:
    """Read TOML, after correcting the common typing mistakes that have only one meaning."""
    # Word processors and chats put in curly quotes and no-break spaces, which no value needs.
    # The five kinds of double quote become ", the two single ones ', and the space a plain one.
    text = text.translate(str.maketrans("“”„«»‘’\u00a0", '"""""\'\' '))
    # People also write True, and leave the quotes off Russian keys and the name of the base.
    text = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), text)
    text = re.sub(r"(?m)^([ \t]*\[?)([а-яА-ЯёЁ_]+)(?=[ \t]*[=\]])", r'\1"\2"', text)
    text = re.sub(r"(?im)^([ \t]*base[ \t]*=[ \t]*)([a-z]+)", r'\1"\2"', text)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise files.too_deep() from None
    except ValueError as error:
        line_match, lines = re.search(r"at line (\d+)", str(error)), text.rstrip().split("\n")
        number = min(int(line_match[1]), len(lines)) if line_match else len(lines)
        facts = {
            "detail": str(error),
            "number": number,
            "line": short_repr(lines[number - 1].strip()),
        }
        raise InvalidInputError(Message("file.bad_toml", **facts)) from None
    files.check_nesting(table)
    return table


def dump(table: Mapping[str, Any], comments: Mapping[str, str]) -> str:
    """Return TOML with the plain keys first and then the tables, each with its comment."""
    import tomlkit
    from tomlkit.items import KeyType, SingleKey

    document = tomlkit.document()
    for key, value in sorted(table.items(), key=lambda item: isinstance(item[1], Mapping)):
        if isinstance(value, Mapping):
            item: Any = tomlkit.table()
            for name, entry in value.items():
                item.add(SingleKey(name, KeyType.Basic), entry)
            width = len(key) + len("[]")
        else:
            item = tomlkit.item(value)
            width = len(f"{key} = {item.as_string()}")
        item.comment(comments[key])
        item.trivia.comment_ws = " " * max(_COMMENT_COLUMN - width, 1)
        document.add(key, item)
    return tomlkit.dumps(document)
