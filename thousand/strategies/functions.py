"""A user's function, with its arguments bound by name."""

import copy
import dis
import functools
import inspect
import types
from collections.abc import Callable, Mapping
from typing import Any

from thousand.core.standings import COUNTERS
from thousand.errors import InvalidInputError, StrategyError, unknown
from thousand.strategies.arguments import STOP, read_stop_arguments
from thousand.system.neighbours import described

FULL = ("position", "positions", "moves")
SAMPLED = ("game", "rng")
INPUTS = (*STOP, *FULL, *SAMPLED, "rules")

# Names through which code can reach a variable without naming it.
_PRYING = {"locals", "vars", "eval", "exec", "_getframe", "currentframe", "f_locals", "stack"}


class Function:
    """`call(*values)` runs it, with a value for each name in `inputs`, in that order.

    `own` is the function itself. If the inputs are its first arguments, `rest` has all the others.
    `make` gives another `own`, if that is an instance of a class that the user gave.
    """

    make: "functools.partial[Any] | None" = None

    def __init__(self, function: Callable[..., Any], name: str, fixed: Mapping[str, Any]) -> None:
        self.own, self.name, self.fixed = function, name, fixed
        try:
            parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            raise InvalidInputError(f"the arguments of {name!r} cannot be read") from None
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        kinds = {p.kind for p in parameters}
        if inspect.Parameter.VAR_KEYWORD not in kinds:
            for key in fixed.keys() - {p.name for p in named}:
                raise unknown(f"parameter of {name!r}:", key, [p.name for p in named])
        free = [
            p for p in named if p.name not in fixed and (p.name in INPUTS or p.default is p.empty)
        ]
        names = [p.name for p in free]
        self.inputs = _inputs(name, free)
        in_order = free == named[: len(free)] and all(p.kind != p.KEYWORD_ONLY for p in free)
        if not free and len(named) < len(parameters):  # nothing but *args or **kwargs
            names, self.inputs = list(STOP), STOP
            in_order = inspect.Parameter.VAR_POSITIONAL in kinds

        self.rest: tuple[Any, ...] | None = None
        if in_order and kinds <= {inspect.Parameter.POSITIONAL_OR_KEYWORD}:
            self.rest = tuple(fixed.get(p.name, p.default) for p in named[len(free) :])

        bound = functools.partial(function, **fixed) if fixed else function
        self.call: Callable[..., Any] = bound
        if not in_order:
            self.call = lambda *values: bound(**dict(zip(names, values, strict=True)))
        self.reads_opponent = "opponent" in self.inputs and _may_read(
            function, names[self.inputs.index("opponent")]
        )

    @classmethod
    def made_by(cls, make: "functools.partial[Any]", name: str) -> "Function":
        function = cls(instance_from(make), name, {})
        function.make = make
        return function

    def anew(self) -> "Function":
        return self if self.make is None else self.made_by(self.make, self.name)

    @property
    def owner(self) -> object:
        """The user's object that plays game after game, if it is a method or a callable one."""
        if self.make or not self.takes(*SAMPLED):
            return None
        if inspect.ismethod(self.own):
            return self.own.__self__
        return None if inspect.isroutine(self.own) else self.own

    def twin(self) -> "Function":
        """The same, on a copy of its `owner`."""
        if inspect.ismethod(self.own):
            return Function(
                types.MethodType(self.own.__func__, copy_of(self.owner)), self.name, self.fixed
            )
        return Function(copy_of(self.own), self.name, self.fixed)

    def takes(self, *inputs: str) -> bool:
        return any(name in self.inputs for name in inputs)

    def __call__(self, **values: Any) -> Any:
        return self.call(*[values[name] for name in self.inputs])


def is_callable_class(value: object) -> bool:
    return isinstance(value, type) and any("__call__" in vars(base) for base in value.__mro__)


def instance_from(make: "functools.partial[Any]") -> Any:
    try:
        return make()
    except (Exception, SystemExit) as error:
        name = make.func.__name__
        raise StrategyError(f"{name} could not be made: {described(error)}") from error


def has_parameter(function: Any, name: str) -> bool:
    try:
        return name in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _inputs(name: str, free: list[inspect.Parameter]) -> tuple[str, ...]:
    """`bolts`, `tries` and `falls` are inputs only if they have no default or fixed value."""
    known, names = (*INPUTS, *COUNTERS), [p.name for p in free]
    strangers = [own for own in names if own not in known]
    if not strangers:
        return tuple(names)
    if {"observations", "obs", "masks"} & {*strangers}:
        raise InvalidInputError(f"{name!r} looks like a learnt policy; wrap it in from_policy()")
    numbers = [p for p in free if p.name in STOP or p.name in strangers]
    in_order = all(p.kind != p.KEYWORD_ONLY for p in numbers)
    if meanings := read_stop_arguments([p.name for p in numbers], in_order):
        return tuple(meanings.get(own, own) for own in names)
    raise InvalidInputError(
        f"{name!r} has no value for its argument {strangers[0]!r}, whose meaning is in doubt; "
        f"give one with strategy(..., {strangers[0]}=...), or use the names {', '.join(known)}"
    )


def _may_read(function: Callable[..., Any], argument: str) -> bool:
    """False only if the function's own bytecode never mentions the argument."""
    if not inspect.isfunction(function):
        return True
    code = function.__code__
    own = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    if argument not in own or argument in code.co_cellvars or _PRYING & set(code.co_names):
        return True
    mentions = (instruction.argval for instruction in dis.get_instructions(code))
    return any(argument in (m if isinstance(m, tuple) else (m,)) for m in mentions)


def copy_of(own: Any) -> Any:
    """A deep copy. It shares what cannot be copied, such as a lock or an open file."""
    try:
        return copy.deepcopy(own)
    except Exception:
        other = copy.copy(own)
    for name, value in getattr(own, "__dict__", {}).items():
        try:
            vars(other)[name] = copy.deepcopy(value, {id(own): other})
        except Exception:
            continue
    return other
