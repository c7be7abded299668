"""Commands that a person can paste into their shell."""

import re
import shlex
import sys


def command(*words: object) -> str:
    return " ".join(["thousand", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # To cmd.exe a single quote is an ordinary character. No Windows path holds a double one.
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'
