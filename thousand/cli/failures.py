"""From an error to one line and an exit status."""

from typing import Any

from solvers.model import ConvergenceError, TooSlowError
from thousand.errors import ThousandError
from thousand.language.message import Message, message_of

BAD_INPUT, FAILED = 2, 1


def explain(error: Exception) -> tuple[str, int] | None:
    """None for an error that is a fault of ours, and deserves its traceback."""
    if isinstance(error, ThousandError | OSError):
        return message_of(error), BAD_INPUT
    if isinstance(error, TooSlowError):
        return Message("work.too_slow", turns=error.args[0]), FAILED
    if isinstance(error, ConvergenceError):
        return Message("work.not_converged", residual=error.args[0]), FAILED
    if isinstance(error, MemoryError):
        return Message("memory.out"), FAILED
    if isinstance(error, ArithmeticError):
        return message_of(error), FAILED
    # The usage errors' classes have had several homes in typer's releases; their members stay.
    if hasattr(error, "format_message"):
        return _usage(error), BAD_INPUT
    return None


def _usage(error: Any) -> Message:
    text = error.format_message()
    if near := getattr(error, "possibilities", None):
        return Message("usage.no_option_near", text=text, name=error.option_name, near=near[0])
    if hasattr(error, "option_name"):
        key = "usage.no_option" if hasattr(error, "possibilities") else "usage.values"
        return Message(key, text=text, name=error.option_name)
    if parameter := getattr(error, "param", None):
        key = "usage.missing" if hasattr(error, "param_type") else "usage.bad_value"
        return Message(key, text=text, name=parameter.opts[0])
    return Message("usage.other", text=text)
