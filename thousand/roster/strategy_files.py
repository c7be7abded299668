"""Finding the strategy in a user's file, which `scripts.py` runs.

`file.py:name` says which value is wanted. For a bare `file.py`, the file's public values are
searched for the one that is clearly its strategy.

A file may hold both a function `f` and something made from it, such as `th.strategy(f)`, a partial
or a numba function. Then `f` is a *part* of that value, and does not count as a second strategy.
"""

import functools
import inspect
import re
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from thousand.errors import InvalidInputError, StrategyError, short_repr, unknown
from thousand.roster.scripts import Script
from thousand.strategies.arguments import FULL
from thousand.strategies.base import Origin, Strategy
from thousand.strategies.functions import Function, described, is_callable_class
from thousand.system.text import printable

USUAL_NAME = "strategy"


class NoStrategyError(InvalidInputError):
    """A file ran, but it does not hold exactly one thing that is clearly its strategy."""


class InFile(NamedTuple):
    """`file.py:name`, or a bare `file.py`, whose `name` is empty.

    `may_be_helper` is set for a file in a folder of entrants that another file there imports. A
    function in such a file is a strategy only if its arguments show that.
    """

    file: str
    name: str
    may_be_helper: bool = False

    @classmethod
    def read(cls, text: object) -> "InFile | None":
        """Parse `bot.py` or `bot.py:name`. Return None for anything else."""
        pattern = r"(?is)(?P<file>.*\.py)(?::(?P<name>.*))?"
        found = re.fullmatch(pattern, text) if isinstance(text, str) else None
        return cls(found["file"], (found["name"] or "").strip()) if found else None

    @property
    def label(self) -> str:
        return self.name or Path(self.file).stem

    def script(self) -> Script:
        """Return the file as a `Script` that has not run yet."""
        try:
            path = Path(self.file).expanduser().resolve()
            path.read_bytes()  # This only checks that the file can be read.
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise InvalidInputError(f"cannot read {self.file}: {cause}") from None
        return Script(path, self.file)


def find(script: Script, wanted: InFile) -> tuple[Any, Origin]:
    """Run a file, and return what is wanted from it, with the place where that is defined."""
    try:
        module = script.run()
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{wanted.file} failed to run: {described(error)}") from error
    name = wanted.name or _only_strategy(module, wanted)
    if name not in vars(module):
        public = [key for key in vars(module) if not key.startswith("_")]
        raise unknown(f"name in {wanted.file}:", name, public or ["nothing"])
    found = vars(module)[name]
    code = getattr(_function_behind(found), "__code__", None)
    place = f"{code.co_filename}, line {code.co_firstlineno}" if code else wanted.file
    return found, Origin(printable(f"{wanted.file}:{name}"), printable(place))


def _function_behind(value: Any) -> Any:
    """Return the user's own function that gives the answers of `value`."""
    while isinstance(value, functools.partial):
        value = value.func
    # A strategy that was made from a function keeps that function in `function.own`.
    if isinstance(function := getattr(value, "function", None), Function):
        return _function_behind(function.own)
    # A function that numba compiles keeps its Python original in `py_func`.
    value = getattr(value, "py_func", value)
    if inspect.isroutine(value):
        return inspect.unwrap(value)
    owner = value if isinstance(value, type) else type(value)
    return getattr(owner, "choose" if issubclass(owner, Strategy) else "__call__", None)


def _only_strategy(module: ModuleType, wanted: InFile) -> str:
    """Return the name of the strategy that a bare `file.py` stands for.

    That is `strategy` if the file defines it. Otherwise it is the one public value that looks like
    a strategy, and is not merely a part of another.
    """
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    usual = public.get(USUAL_NAME)
    # `from thousand import strategy` also defines this name, but that is our function.
    is_from_thousand = inspect.isfunction(usual) and usual.__module__.startswith("thousand.")
    if (callable(usual) or isinstance(usual, Strategy | str)) and not is_from_thousand:
        return USUAL_NAME
    candidates = {name: value for name, value in public.items() if _is_candidate(module, value)}
    names = _outermost(candidates)
    found = [name for name in names if _is_strategy(public[name])]
    # If nothing looks like a strategy, the file's only function is taken anyway, so that the error
    # says what is wrong with it. A helper's function and a script's `main` are not taken.
    if not found and not wanted.may_be_helper and len(names) == 1 and names != ["main"]:
        found = names
    if len(found) == 1:
        return found[0]
    if found:
        raise NoStrategyError(
            f"{wanted.file} has several strategies, {short_repr(found)}; say which you mean, as in "
            f"{wanted.file}:{found[0]}, or call it {USUAL_NAME}"
        )
    raise NoStrategyError(
        f"no strategy was found in {wanted.file}; write a function or a subclass of "
        f"thousand.Strategy, and call it {USUAL_NAME}"
    )


def _outermost(candidates: dict[str, Any]) -> list[str]:
    """Return one name for each candidate that is not merely a part of another."""
    parts = {id(part) for value in candidates.values() for part in _parts_of(value)}
    # Keying by identity makes a value with two names count once.
    names = {id(value): name for name, value in candidates.items() if id(value) not in parts}
    return list(names.values())


def _is_candidate(module: ModuleType, value: Any) -> bool:
    """Check whether a value could play, and is not a class or a function that was only imported."""
    if isinstance(value, Strategy | functools.partial):
        return True
    if isinstance(value, type):
        plays = issubclass(value, Strategy) or is_callable_class(value)
        return plays and value.__module__ == module.__name__ and not inspect.isabstract(value)
    return callable(value) and getattr(value, "__module__", None) == module.__name__


def _parts_of(value: Any) -> list[object]:
    """List what a value is made from: its classes, and whatever it wraps at any depth."""
    if isinstance(value, type):
        return list(value.__mro__[1:])
    # A partial wraps `func`, and a numba function `py_func`. What `th.strategy` makes from a user's
    # `Strategy` wraps the object (`own`) and its class (`make`).
    inner = [getattr(value, name, None) for name in ("func", "py_func", "own", "make")]
    if isinstance(function := getattr(value, "function", None), Function):
        inner.append(function.own)
    parts: list[object] = list(type(value).__mro__)
    for part in inner:
        if part is not None and part is not value:
            parts += [part, *_parts_of(part)]
    return parts


def _is_strategy(value: Any) -> bool:
    """Check for a `Strategy`, or a function that takes `turn`, `game`, a position or the moves."""
    if isinstance(value, Strategy) or (isinstance(value, type) and issubclass(value, Strategy)):
        return True
    if isinstance(value, type):
        value = functools.partial(value.__call__, None)  # None stands for `self`.
    try:
        return Function(value, name="", fixed={}).takes("turn", "game", *FULL)
    except InvalidInputError:  # The function has an argument that we could not supply.
        return False
