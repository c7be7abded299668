"""Every error that the toolkit raises on purpose, and the small checks that raise them."""

import difflib
import importlib.util
import numbers
import reprlib
from collections.abc import Iterable


class ThousandError(Exception):
    """The base of all our errors. The message is meant for the user."""


class InvalidInputError(ThousandError, ValueError):
    """Input that means nothing: a face of 7, an unknown key, a damaged file."""


class LimitError(InvalidInputError):
    """Work that is refused before it starts, because it is past a stated limit."""


class IllegalMoveError(ThousandError, ValueError):
    """A well-formed move that the rules forbid here.

    `reason` and `facts` say the same as the message, for screens that translate it.
    """

    reason: str
    facts: dict[str, object]

    def __init__(self, message: str, reason: str = "", **facts: object) -> None:
        super().__init__(message)
        self.reason = reason
        self.facts = facts


class StrategyError(ThousandError):
    """A strategy raised, contradicted itself, or gave an answer that is no legal move."""


class MissingExtraError(ThousandError, ImportError):
    """A feature needs a package from one of the optional extras."""


def require_extra(extra: str, feature: str, module: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise MissingExtraError(
            f"{feature} needs the [{extra}] extra. "
            f'In the project\'s folder, run: pip install ".[{extra}]"'
        )


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


def shown(value: object) -> str:
    """A user's value as it may stand in a message: short, and with no control characters."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits
        return "a very large number"


def whole_number(value: object, name: str, low: int, high: int) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise InvalidInputError(f"{name} must be a whole number, not {shown(value)}")
    if int(value) < low:
        bound = "cannot be negative" if low == 0 else f"must be at least {low:,}"
        raise InvalidInputError(f"{name} {bound}, and is {shown(int(value))}")
    if int(value) > high:
        raise LimitError(f"{name} must be at most {high:,}, and is {shown(int(value))}")
    return int(value)


def switch(value: object, name: str) -> bool:
    """`value`, if it is true or false."""
    if not isinstance(value, bool):
        raise InvalidInputError(f"{name} must be true or false, not {shown(value)}")
    return value


def unknown(what: str, word: str, known: Iterable[str]) -> InvalidInputError:
    """The error for a word that is not in `known`, with the nearest one or else the list."""
    choices = list(known)
    near = difflib.get_close_matches(word[:100].lower(), choices, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(choices)}"
    return InvalidInputError(f"unknown {what} {shown(word)}; {hint}")
