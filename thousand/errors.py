"""The kinds of error that users can catch, and the small checks that raise them."""

import difflib
import importlib.util
import numbers
import reprlib
import sys
import warnings
from collections.abc import Iterable
from typing import Any

from thousand.language.message import Message, named


class ThousandError(Exception):
    """The base of all our errors. The message is meant for the user."""


class InvalidInputError(ThousandError, ValueError):
    """Input that is not valid, such as a face of 7, an unknown key or a damaged file."""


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
    """Raise `MissingExtraError` unless `module`, which the `extra` installs, can be imported."""
    if importlib.util.find_spec(module) is None:
        raise MissingExtraError(Message("error.extra", feature=feature, extra=extra))


def warn(message: str) -> None:
    """Issue a warning that points at the line of the user's own code that led here."""
    frame, level = sys._getframe(), 1
    while frame.f_back and _is_ours(frame.f_globals.get("__name__", "")):
        frame, level = frame.f_back, level + 1
    warnings.warn(UserWarning(message), stacklevel=level)


def _is_ours(module: str) -> bool:
    """Return whether a module is ours. `dataclasses` counts, as its `replace` calls our code."""
    return module.partition(".")[0] in ("thousand", "dataclasses")


_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 60


def short_repr(value: object) -> str:
    """Return a value's repr for a message: short, and with no control characters."""
    try:
        return _SHORT.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return Message("error.huge")


def is_whole(value: object) -> bool:
    """Return whether `value` is an integer, or a float that holds one exactly, as `1e4` does."""
    if isinstance(value, numbers.Integral):
        return not isinstance(value, bool)
    if not isinstance(value, numbers.Real):
        return False
    # Beyond 2**53, a float cannot hold every integer.
    return -(2**53) <= float(value) <= 2**53 and float(value).is_integer()


def whole_number(value: Any, name: str, low: int, high: int) -> int:
    """Check that `value` is a whole number from `low` to `high`, and return it as an int."""
    if type(value) is not int and not is_whole(value):
        raise InvalidInputError(
            Message("error.not_whole", name=named(name), value=short_repr(value))
        )
    number = int(value)
    if number < low:
        key = "error.negative" if low == 0 else "error.too_low"
        raise InvalidInputError(Message(key, name=named(name), low=low, value=short_repr(number)))
    if number > high:
        raise LimitError(
            Message("error.too_high", name=named(name), high=high, value=short_repr(number))
        )
    return number


def is_bool(value: object) -> bool:
    """Return whether `value` is a bool of Python or of numpy."""
    numpy = sys.modules.get("numpy")  # A numpy value can exist only once numpy is loaded.
    return isinstance(value, (bool, getattr(numpy, "bool_", bool)))


def true_or_false(value: object, name: str) -> bool:
    """Check that `value` is true or false, and return it as a bool."""
    if not is_bool(value):
        raise InvalidInputError(
            Message("error.not_a_switch", name=named(name), value=short_repr(value))
        )
    return bool(value)


def unknown(what: str, word: str, known: Iterable[str]) -> InvalidInputError:
    """Build the error for a word that is not in `known`. It suggests the nearest, or lists all."""
    choices, facts = list(known), {"what": named(what), "word": short_repr(word)}
    if near := difflib.get_close_matches(word[:100].lower(), choices, n=1):
        return InvalidInputError(Message("error.unknown_near", near=near[0], **facts))
    return InvalidInputError(Message("error.unknown", choices=", ".join(choices), **facts))
