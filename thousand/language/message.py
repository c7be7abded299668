"""Messages that can be shown in English or in Russian.

The catalogue, `TEXTS`, maps each key to one format string for each language. The *facts* of a
message are the values that fill its format string.
"""

import errno
from typing import Any, Self

from thousand.language.catalogue import TEXTS

LANGUAGES = ("en", "ru")

# A number in a text can take one of these nouns as its format. `plural` explains the forms.
_NOUNS = {
    "points": (("point", "points"), ("очко", "очка", "очков")),
    "dice": (("die", "dice"), ("кубик", "кубика", "кубиков")),
    "numbers": (("number", "numbers"), ("число", "числа", "чисел")),
    "games": (("game", "games"), ("партия", "партии", "партий")),
    "turns": (("turn", "turns"), ("ход", "хода", "ходов")),
}


class Message(str):
    """An entry of the catalogue, with the facts that fill it in.

    As a string it is English, and `translated` says it in another language. So an error can be
    raised where the reader's language is not known.
    """

    key: str
    facts: dict[str, object]

    def __new__(cls, key: str, /, **facts: object) -> Self:
        message = super().__new__(cls, say("en", key, **facts))
        message.key, message.facts = key, facts
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        """Tell pickle how to rebuild the message, as when a worker process raises an error."""
        return (self.key,), self.facts


def say(lang: str, key: str, /, **facts: object) -> str:
    """Return a catalogue entry in this language, filled in. A fact may be a `Message` itself."""
    for name, value in facts.items():
        if isinstance(value, Message):
            facts[name] = translated(value, lang)
        elif isinstance(value, int):
            facts[name] = _Count(value, lang)
    return TEXTS[key][LANGUAGES.index(lang)].format(**facts)


def message_of(error: BaseException) -> str:
    """Return an error's text, as the `Message` that it was raised with if there is one."""
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    if not isinstance(error, OSError) or error.errno is None:
        return str(error)
    if error.filename is None:
        return cause_of(error)
    return Message("error.in", where=error.filename, error=cause_of(error))


def cause_of(error: OSError) -> Message:
    """Return the cause of an `OSError` in words, without the file's name."""
    number = error.errno or 0
    if (key := f"os.{errno.errorcode.get(number)}") in TEXTS:
        return Message(key)
    return Message("os.other", detail=(error.strerror or str(error)).lower(), number=number)


def named(name: str) -> str:
    """Return a noun for an error, such as "bots", as a `Message` if the catalogue has it."""
    return Message(f"name.{name}") if f"name.{name}" in TEXTS else name


def translated(text: str | BaseException, lang: str) -> str:
    """Return a message or an error in this language. Any other text is returned unchanged."""
    if isinstance(text, BaseException):
        text = message_of(text)
    return say(lang, text.key, **text.facts) if isinstance(text, Message) else text


def plural(count: int, forms: tuple[str, ...]) -> str:
    """Return a number with its noun, from two English forms or three Russian (for 1, 2 and 5)."""
    if len(forms) == 2:
        return f"{count} {forms[0] if count == 1 else forms[1]}"
    one, few, many = forms
    if 11 <= count % 100 <= 14:
        return f"{count} {many}"
    if count % 10 == 1:
        return f"{count} {one}"
    return f"{count} {few if 2 <= count % 10 <= 4 else many}"


def _ordinal(number: int, lang: str) -> str:
    """Return the ordinal of a number from 1 to 20. The Russian agrees with «падение», a fall."""
    if lang == "ru":
        return {1: "первое", 2: "второе", 3: "третье"}.get(number, f"{number}-е")
    return {1: "first", 2: "second", 3: "third"}.get(number, f"{number}th")


class _Count(int):
    """A number that takes a noun as its format, so that `{turn:points}` gives "5 points"."""

    lang: str

    def __new__(cls, number: int, lang: str) -> Self:
        count = super().__new__(cls, number)
        count.lang = lang
        return count

    def __format__(self, spec: str) -> str:
        if spec == "ordinal":
            return _ordinal(int(self), self.lang)
        if spec in _NOUNS:
            return plural(int(self), _NOUNS[spec][LANGUAGES.index(self.lang)])
        text = super().__format__(spec)
        # In Russian a comma would begin a fraction, so a space separates the thousands.
        return text.replace(",", " ") if self.lang == "ru" else text
