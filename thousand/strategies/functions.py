"""A user's function, with its arguments bound by name, and short accounts of its errors."""

import contextlib
import copy
import dis
import functools
import inspect
import itertools
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import PathFinder
from inspect import Parameter
from pathlib import Path
from typing import Any

import numpy as np

from solvers.native.callback import is_compiled
from thousand.errors import InvalidInputError, StrategyError, unknown
from thousand.strategies.arguments import SAMPLED, STOP, read_arguments
from thousand.system.text import printable

# Code can reach a variable through these without naming it.
_INTROSPECTION_NAMES = {
    "locals",
    "vars",
    "eval",
    "exec",
    "_getframe",
    "currentframe",
    "f_locals",
    "stack",
}
INSTALLED = ("site-packages", "dist-packages")  # Installed packages lie in such folders.
_MAX_ERROR_LENGTH = 200  # An error's message is cut to this many characters.


class Function:
    """A user's function, with each of its arguments bound to an input or to a fixed value.

    `own` is the function as the user wrote it. `inputs` names the values that the toolkit passes to
    it; `read` works those out from its parameters. `reads` names the inputs that its code may
    really use. `call` takes a value for each input, in order, and adds the `fixed` arguments.

    If the inputs are the first arguments, `rest` holds the values of all the later ones, for a
    compiled loop to pass. If the user gave a class, `own` is an instance, and `make` makes another.
    """

    make: "functools.partial[Any] | None" = None

    def __init__(
        self,
        own: Callable[..., Any],
        name: str,
        fixed: Mapping[str, Any],
        read: Callable[[str, list[Parameter]], dict[str, str]] = read_arguments,
    ) -> None:
        self.name, self.fixed = name, fixed
        if (parameters := parameters_of(own)) is None:
            raise InvalidInputError(f"the arguments of {name!r} cannot be read")
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        kinds = {p.kind for p in parameters}
        if Parameter.VAR_KEYWORD not in kinds:
            for key in fixed.keys() - {p.name for p in named}:
                raise unknown(f"parameter of {name!r}:", key, [p.name for p in named])
        self._input_by_parameter = read(name, [p for p in named if p.name not in fixed])
        # The inputs can be passed by position only if they are the function's first parameters.
        first = [p.name for p in named if p.kind != p.KEYWORD_ONLY][: len(self._input_by_parameter)]
        self._is_positional = first == list(self._input_by_parameter)
        if not self._input_by_parameter and len(named) < len(parameters) and read is read_arguments:
            # A function that names no input but has *args or **kwargs gets the four inputs of a
            # stop rule. A keeps function, which comes with another `read`, does not.
            self._input_by_parameter = dict(zip(STOP, STOP, strict=True))
            self._is_positional = Parameter.VAR_POSITIONAL in kinds
        self.inputs = tuple(self._input_by_parameter.values())
        self.rest: tuple[Any, ...] | None = None
        if self._is_positional and kinds <= {Parameter.POSITIONAL_OR_KEYWORD}:
            self.rest = tuple(fixed.get(p.name, p.default) for p in named[len(self.inputs) :])
        self.reads = {
            value for key, value in self._input_by_parameter.items() if _may_read(own, key)
        }
        self._bind(own)

    @classmethod
    def of_class(cls, make: "functools.partial[Any]", name: str) -> "Function":
        function = cls(instance_from(make), name, {})
        function.make = make
        return function

    def _bind(self, own: Callable[..., Any]) -> None:
        self.own, names = own, list(self._input_by_parameter)
        given = functools.partial(own, **self.fixed) if self.fixed else own
        self.call: Callable[..., Any] = given
        if not self._is_positional:
            self.call = lambda *values: given(**dict(zip(names, values, strict=True)))

    def _copy_with(self, own: Callable[..., Any]) -> "Function":
        other = copy.copy(self)
        other._bind(own)
        return other

    def takes(self, *inputs: str) -> bool:
        """Check whether the function takes any of these inputs."""
        return any(name in self.inputs for name in inputs)

    def __call__(self, values: Mapping[str, Any]) -> Any:
        return self.call(*[values[name] for name in self.inputs])

    def for_each(self, count: int, columns: Mapping[str, Iterable[Any]], **same: Any) -> list[Any]:
        """Return the answers to `count` questions. Each input is in `columns`, or `same` for all.

        The list is incomplete if a call raised. The caller then asks one question at a time,
        which is slower, but names the question that went wrong.
        """
        values = {name: itertools.repeat(value, count) for name, value in same.items()}
        with contextlib.suppress(Exception, SystemExit):
            if not self.inputs:
                return [self.call() for _ in range(count)]
            return list(map(self.call, *({**values, **columns}[name] for name in self.inputs)))
        return []

    @property
    def instance(self) -> object:
        """The object that the user gave, if the function is a callable object or its method."""
        if inspect.ismethod(self.own):
            return self.own.__self__
        # From Python 3.14, a partial counts as a routine.
        is_plain = inspect.isroutine(self.own) and not isinstance(self.own, functools.partial)
        return None if self.make or is_plain else self.own

    @property
    def memory(self) -> object:
        """The user's object that may remember, and that plays game after game."""
        return self.instance if self.takes(*SAMPLED) else None

    def separate(self) -> "Function":
        """Return the function on a new instance of its class, or on a copy of its object."""
        if self.make:
            return self._copy_with(instance_from(self.make))
        if inspect.ismethod(self.own):
            return self._copy_with(types.MethodType(self.own.__func__, copy_of(self.instance)))
        return self if self.instance is None else self._copy_with(copy_of(self.own))

    @property
    def is_compiled(self) -> bool:
        return is_compiled(self.own.func if isinstance(self.own, functools.partial) else self.own)

    def fresh(self) -> "Function":
        """Return a separate copy. A compiled function is shared, as it has no object to copy."""
        return self if self.is_compiled else self.separate()

    def in_python(self) -> "Function":
        """The plain Python behind a compiled function, or else the function itself."""
        return self._copy_with(_in_plain_python(self.own)) if self.is_compiled else self


def _in_plain_python(compiled: Any) -> Callable[..., Any]:
    if isinstance(compiled, functools.partial):
        inner = _in_plain_python(compiled.func)
        return functools.partial(inner, *compiled.args, **compiled.keywords)

    def call(*values: Any, **named: Any) -> Any:
        # If plain Python fails, the compiled function is asked, because some correct code works
        # only when compiled. For example, numba widens small integers that overflow in numpy.
        try:
            with np.errstate(over="raise"):
                return compiled.py_func(*values, **named)
        except IndexError:
            raise  # This is a real fault. Compiled code would hide it by reading beyond the array.
        except Exception:
            return compiled(*values, **named)

    return call


def parameters_of(function: Any) -> list[Parameter] | None:
    """A function's parameters, or None if Python cannot tell them."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):  # Annotations would be evaluated, and may name absent types.
        from annotationlib import Format

        options["annotation_format"] = Format.STRING
    try:
        return list(inspect.signature(function, **options).parameters.values())
    except (TypeError, ValueError):
        return None


def is_callable_class(value: object) -> bool:
    return isinstance(value, type) and any("__call__" in vars(base) for base in value.__mro__)


def instance_from(make: "functools.partial[Any]") -> Any:
    try:
        return make()
    except (Exception, SystemExit) as error:
        name = make.func.__name__
        raise StrategyError(f"{name} could not be made: {described(error)}") from error


def _may_read(function: Callable[..., Any], argument: str) -> bool:
    """Whether a function can depend on an argument. It cannot if its code never names it.

    Many rules take `opponent` only to fill its place, and this spares them millions of questions.
    """
    if not inspect.isfunction(function):
        return True
    code = function.__code__
    # The bytecode does not tell if the argument arrives through a wrapper's *args, is shared with
    # an inner function, or can be reached by introspection. It then counts as read.
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if (
        argument not in parameters
        or argument in code.co_cellvars
        or _INTROSPECTION_NAMES & set(code.co_names)
    ):
        return True
    # One instruction may name two variables, as a tuple.
    mentions = (instruction.argval for instruction in dis.get_instructions(code))
    return any(argument in (m if isinstance(m, tuple) else (m,)) for m in mentions)


def copy_of(own: Any) -> Any:
    """A deep copy, which shares whatever cannot be copied, such as a lock or an open file."""
    for make_copy in (copy.deepcopy, _copy_attributes):
        with contextlib.suppress(Exception):
            return make_copy(own)
    return own


def _copy_attributes(own: Any) -> Any:
    other = copy.copy(own)
    for name, value in getattr(own, "__dict__", {}).items():
        with contextlib.suppress(Exception):
            # The memo makes any reference back to `own` point at the copy.
            vars(other)[name] = copy.deepcopy(value, {id(own): other})
    return other


@functools.cache
def is_library(name: str) -> bool:
    """Whether a top-level module is Python's own, ours, or an installed one."""
    if name in sys.stdlib_module_names or name in ("thousand", "solvers"):
        return True
    installed = [p for p in sys.path if Path(p).name in INSTALLED]
    spec = PathFinder.find_spec(name, installed)
    return bool(spec and spec.origin)


def raised_at(error: BaseException) -> str | None:
    """Return "file, line N" for the last line of the user's code that an error came through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return printable(f"{error.filename}, line {error.lineno}")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        file, module = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        if not file.startswith("<") and not is_library(module.partition(".")[0]):
            return printable(f"{file}, line {line}")
    return None


def in_short(error: BaseException) -> str:
    """Return an error's type and the start of its message."""
    text = str(error.msg if isinstance(error, SyntaxError) else error)
    return f"{type(error).__name__}: {printable(text[:_MAX_ERROR_LENGTH])}".removesuffix(": ")


def described(error: BaseException) -> str:
    """Describe an error in a user's code, with its file and line if those are known."""
    place = raised_at(error)
    return f"{in_short(error)} ({place})" if place else in_short(error)
