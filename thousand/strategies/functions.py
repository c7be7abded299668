"""Calling and copying a user's function, and giving short accounts of its errors.

An *input* is a value that the toolkit supplies to an argument, such as `me`, `turn` or `moves`. A
*question* is one set of inputs to call with. A *compiled* function is one that numba has jitted.
"""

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

# Code that uses one of these names can reach a variable without naming it.
_INDIRECT = {"locals", "vars", "eval", "exec", "_getframe", "currentframe", "f_locals", "stack"}
INSTALLED = ("site-packages", "dist-packages")  # Installed packages lie in such folders.
_MAX_ERROR_LENGTH = 200  # An error's message is cut to this many characters.

Maker = functools.partial[Any]  # This is a user's class, with the arguments for its constructor.


class Function:
    """A user's function, with each of its arguments bound to an input or to a fixed value.

    own     the function as the user wrote it, or an instance if the user gave a class
    make    makes another such instance; it is None unless the user gave a class
    fixed   the values that the user gave for some of the arguments
    inputs  the names of the inputs that it is passed
    reads   those of the inputs that its code may really use
    call    takes a value for each input, in order, and adds the fixed arguments
    rest    the fixed or default values of the arguments after the inputs, for a compiled caller;
            it is None if the arguments cannot all be passed by position

    `is_sampled` is true if it takes `game` or `rng`. It may then move at random or remember
    earlier moves, so its matches cannot be exact.
    """

    def __init__(
        self,
        own: Callable[..., Any],
        name: str,
        fixed: Mapping[str, Any],
        read: Callable[[str, list[Parameter]], dict[str, str]] = read_arguments,
        make: Maker | None = None,
    ) -> None:
        """`read(name, parameters)` decides which input, if any, each parameter is given."""
        self.name, self.fixed, self.make = name, fixed, make
        if (parameters := parameters_of(own)) is None:
            raise InvalidInputError(f"the arguments of {name!r} cannot be read")
        named = named_parameters(own)
        names, kinds = [p.name for p in named], {p.kind for p in parameters}
        if Parameter.VAR_KEYWORD not in kinds and (unknown_names := fixed.keys() - names):
            raise unknown(f"parameter of {name!r}:", min(unknown_names), names)
        input_of = read(name, [p for p in named if p.name not in fixed])
        # The inputs can be passed by position only if they are the function's first parameters.
        positional = [p.name for p in named if p.kind != p.KEYWORD_ONLY]
        self._is_positional = list(input_of) == positional[: len(input_of)]
        has_star_arguments = len(named) < len(parameters)
        is_strategy = read is read_arguments  # A function that rates keeps has another `read`.
        if is_strategy and has_star_arguments and not input_of:
            # A strategy such as `def f(*args)` names no input, so it is taken for a stop rule.
            input_of = dict(zip(STOP, STOP, strict=True))
            self._is_positional = Parameter.VAR_POSITIONAL in kinds
        self._parameter_names, self.inputs = tuple(input_of), tuple(input_of.values())
        self.is_sampled = self.takes(*SAMPLED)
        self.rest: tuple[Any, ...] | None = None
        if self._is_positional and kinds <= {Parameter.POSITIONAL_OR_KEYWORD}:
            self.rest = tuple(fixed.get(p.name, p.default) for p in named[len(self.inputs) :])
        self.reads = {input_of[parameter] for parameter in input_of if _may_read(own, parameter)}
        self._bind(own)

    def _bind(self, own: Callable[..., Any]) -> None:
        """Set `own`, and the attributes that follow from it."""
        self.own, names = own, self._parameter_names
        self.is_compiled = is_compiled(own.func if isinstance(own, functools.partial) else own)
        with_fixed = functools.partial(own, **self.fixed) if self.fixed else own
        self.call: Callable[..., Any] = with_fixed
        if not self._is_positional:
            self.call = lambda *values: with_fixed(**dict(zip(names, values, strict=True)))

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

        The list is empty if any call raised. The caller then asks one question at a time,
        which is slower, but names the question that went wrong.
        """
        repeated = {name: itertools.repeat(value, count) for name, value in same.items()}
        values = {**repeated, **columns}
        try:
            if not self.inputs:
                return [self.call() for _ in range(count)]
            return list(map(self.call, *(values[name] for name in self.inputs)))
        except (Exception, SystemExit):
            return []

    @property
    def instance(self) -> object:
        """The object that the user gave, or whose method they gave; it may hold state.

        It is None if they gave a plain function, or a class, whose instances come from `make`.
        """
        if self.is_compiled and not self.is_sampled:
            return None  # A compiled function holds no state, even if it is wrapped in a partial.
        if inspect.ismethod(self.own):
            return self.own.__self__
        # From Python 3.14, a partial counts as a routine.
        is_plain = inspect.isroutine(self.own) and not isinstance(self.own, functools.partial)
        return None if self.make or is_plain else self.own

    @property
    def memory(self) -> object:
        """The object that may carry state between games: a sampled function's `instance`."""
        return self.instance if self.is_sampled else None

    def separate(self) -> "Function":
        """Return the function with separate state: a new instance, or a copy of its object."""
        if self.make:
            return self._copy_with(instance_from(self.make))
        if inspect.ismethod(self.own):
            return self._copy_with(types.MethodType(self.own.__func__, copy_of(self.instance)))
        return self if self.instance is None else self._copy_with(copy_of(self.own))

    def in_python(self) -> "Function":
        """Return the plain Python behind a compiled function, or else the function itself."""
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
    """Return a function's parameters, or None if Python cannot tell them."""
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):  # Annotations would be evaluated, and may name absent types.
        from annotationlib import Format

        options["annotation_format"] = Format.STRING
    try:
        return list(inspect.signature(function, **options).parameters.values())
    except (TypeError, ValueError):
        return None


def named_parameters(function: Any) -> list[Parameter]:
    """Return a function's parameters, without *args and **kwargs."""
    parameters = parameters_of(function) or []
    return [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


def is_callable_class(value: object) -> bool:
    return isinstance(value, type) and any("__call__" in vars(base) for base in value.__mro__)


def instance_from(make: Maker) -> Any:
    try:
        return make()
    except (Exception, SystemExit) as error:
        name = make.func.__name__
        raise StrategyError(f"{name} could not be made: {described(error)}") from error


def _may_read(function: Callable[..., Any], argument: str) -> bool:
    """Check whether a function can depend on an argument. It cannot if its code never names it.

    Many strategies take `opponent` but never use it. They need not be asked about every opponent,
    which saves millions of questions, and lets a full strategy be exact even in a large game.
    """
    if not inspect.isfunction(function):
        return True
    code = function.__code__
    # The argument counts as read wherever the bytecode could hide its use: if it arrives through a
    # wrapper's *args, is shared with an inner function, or can be reached by introspection.
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if argument not in parameters or argument in code.co_cellvars or _INDIRECT & {*code.co_names}:
        return True
    # One instruction may name two variables, as a tuple.
    mentions = (instruction.argval for instruction in dis.get_instructions(code))
    return any(argument in (m if isinstance(m, tuple) else (m,)) for m in mentions)


def copy_of(own: Any) -> Any:
    """Return a deep copy, which shares whatever cannot be copied, such as a lock."""
    for make_copy in (copy.deepcopy, _copy_attributes):
        with contextlib.suppress(Exception):  # If one way fails, the next is tried.
            return make_copy(own)
    return own


def _copy_attributes(own: Any) -> Any:
    """Copy an object's attributes one by one, and share each that cannot be copied."""
    other = copy.copy(own)
    for name, value in getattr(own, "__dict__", {}).items():
        with contextlib.suppress(Exception):
            # The memo makes any reference back to `own` point at the copy.
            vars(other)[name] = copy.deepcopy(value, {id(own): other})
    return other


@functools.cache
def is_library(name: str) -> bool:
    """Check whether a top-level module is Python's own, ours, or an installed one."""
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
