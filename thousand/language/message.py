"""Text that can be said in either language."""

import errno
from typing import Any, Self

from thousand.language.catalogue import NOUNS, TEXTS

LANGUAGES = ("en", "ru")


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
        return (self.key,), self.facts


def say(lang: str, key: str, /, **facts: object) -> str:
    """An entry in this language. A fact may be a `Message` itself."""
    side = LANGUAGES.index(lang)
    for name, value in facts.items():
        if isinstance(value, Message):
            facts[name] = translated(value, lang)
        elif isinstance(value, int):
            facts[name] = count = _Count(value)
            count.side = side
    return TEXTS[key][side].format(**facts)


def message_of(error: BaseException) -> str:
    """What an error says, as the `Message` that it was raised with if there is one."""
    if error.args and isinstance(error.args[0], Message):
        return error.args[0]
    if not isinstance(error, OSError) or error.errno is None:
        return str(error)
    if error.filename is None:
        return cause_of(error)
    return Message("error.in", where=error.filename, error=cause_of(error))


def cause_of(error: OSError) -> Message:
    """Why the system refused, without the file's name."""
    number = error.errno or 0
    if (key := f"os.{errno.errorcode.get(number)}") in TEXTS:
        return Message(key)
    return Message("os.other", detail=(error.strerror or str(error)).lower(), number=number)


def named(name: str) -> str:
    """The English name of a thing, as a `Message` if the catalogue has it."""
    return Message(f"name.{name}") if f"name.{name}" in TEXTS else name


def translated(text: str | BaseException, lang: str) -> str:
    """A message or an error in this language. Any other text stays as it is."""
    if isinstance(text, BaseException):
        text = message_of(text)
    return say(lang, text.key, **text.facts) if isinstance(text, Message) else text


def plural(count: int, forms: tuple[str, ...]) -> str:
    """A number with its noun, from two English forms or three Russian ones (for 1, 2 and 5)."""
    if len(forms) == 2:
        return f"{count} {forms[0] if count == 1 else forms[1]}"
    one, few, many = forms
    if 11 <= count % 100 <= 14:
        return f"{count} {many}"
    if count % 10 == 1:
        return f"{count} {one}"
    return f"{count} {few if 2 <= count % 10 <= 4 else many}"


def _ordinal(number: int, side: int) -> str:
    """A number from 1 to 20 as a place in order. The Russian form is neuter, as a fall is."""
    words = (("first", "second", "third"), ("первое", "второе", "третье"))[side]
    return words[number - 1] if number <= len(words) else f"{number}{('th', '-е')[side]}"


class _Count(int):
    """A number that takes a noun as its format, so that `{turn:points}` gives "5 points"."""

    side = 0  # the language, as its place in `LANGUAGES`

    def __format__(self, spec: str) -> str:
        if spec == "ordinal":
            return _ordinal(int(self), self.side)
        if spec in NOUNS:
            return plural(int(self), NOUNS[spec][self.side])
        # In Russian a comma would begin a fraction.
        return super().__format__(spec).replace(",", " " if LANGUAGES[self.side] == "ru" else ",")
