"""From whatever a user gives, a name, a function or an object, to a `Strategy`."""

import copy
import functools
import os
from collections.abc import Callable, Mapping
from typing import Any

from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, ThousandError, short_repr, switch
from thousand.roster import names, strategy_files
from thousand.roster.strategy_files import InFile
from thousand.solving.solution import Solution, values_of
from thousand.strategies.base import Bot, Strategy, name_of
from thousand.strategies.functions import FULL, Function, has_parameter, is_callable_class
from thousand.strategies.keeps import read_keeps
from thousand.strategies.solved import Solved, optimal, tied_to
from thousand.strategies.stop_rules import StopRule
from thousand.strategies.user_class import UserClass
from thousand.strategies.user_full import OnArrays, OneByOne
from thousand.strategies.user_stop import UserStopRule
from thousand.system.text import MAX_NAME, printable, read_name

StrategyLike = str | Strategy | Solution | Callable[..., Any]


def strategy(
    source: StrategyLike,
    /,
    *,
    name: str | None = None,
    keeps: str | Callable[..., Any] | None = None,
    solved_for: Rules | None = None,
    vectorized: bool | None = None,
    **parameters: Any,
) -> Bot:
    """A strategy from a name, `file.py:name`, a function, a class, a `Solution` or a strategy.

    `parameters` fix a function's own arguments. A stop rule takes its dice as `keeps` says:
    `"fewest-turns"`, or a function that rates a keep; if `vectorized`, it is called on arrays.
    `solved_for` ties a solved strategy to those rules, wherever it plays.
    """
    if wanted := InFile.read(os.fspath(source) if isinstance(source, os.PathLike) else source):
        options = {"name": name, "keeps": keeps, "solved_for": solved_for, "vectorized": vectorized}
        return from_file(wanted, options | parameters)
    if vectorized is not None and has_parameter(source, "vectorized"):  # the function's own
        parameters["vectorized"], vectorized = vectorized, None
    made = _make(source, name, parameters)
    if (name, keeps, solved_for, vectorized) == (None, None, None, None):
        return made
    made = copy.copy(made)
    if keeps is not None:
        if not isinstance(made, StopRule):
            raise InvalidInputError(f"keeps= is for stop rules, and {name_of(made)!r} is none")
        made.keeps = read_keeps(keeps)
        made.is_built_in &= not callable(keeps)
    if vectorized is not None and switch(vectorized, "vectorized"):
        if not isinstance(made, UserStopRule):
            raise InvalidInputError(
                f"vectorized= is for a stop rule of your own, and {name_of(made)!r} is none; "
                "a full strategy gets arrays by taking the argument positions"
            )
        made.vectorized = True
    if solved_for is not None:
        if not isinstance(made, Solved):
            raise InvalidInputError(f"solved_for= is for solved strategies, not {name_of(made)!r}")
        made = tied_to(made, as_rules(solved_for))
    if name is not None:
        made.name = read_name(name)
    return made


def from_file(wanted: InFile, options: Mapping[str, Any], *, sure: bool = False) -> Bot:
    """`strategy(**options)` of what is in a file. A bare file gives the strategy its own name."""
    found, origin = strategy_files.load(wanted, sure=sure)
    name = options.get("name")
    if name is None and not (wanted.name and isinstance(found, Strategy) and found.name):
        name = wanted.label
    try:
        made = copy.copy(strategy(found, **{**options, "name": name}))
    except ThousandError as error:
        raise type(error)(f"{origin.place}: {error}") from error.__cause__
    made.origin = origin
    return made


def _make(source: object, name: str | None, parameters: Mapping[str, Any]) -> Bot:
    if isinstance(source, type) and issubclass(source, Strategy):
        return UserClass.of(functools.partial(source, **parameters))
    if callable(source) and not isinstance(source, Strategy):
        name = name or name_for(source, parameters)
        if is_callable_class(source):
            return _from_function(Function.made_by(functools.partial(source, **parameters), name))
        return _from_function(Function(source, name, parameters))
    if parameters:
        raise InvalidInputError(
            f"{short_repr(source)} takes no parameter {next(iter(parameters))!r}"
        )
    if isinstance(source, Strategy):
        return source if isinstance(source, Bot) else UserClass(source)
    if isinstance(source, str):
        return names.built_in(source)
    if isinstance(source, Solution):
        return Solved("optimal", optimal, values_of(source, for_play=True))
    raise InvalidInputError(
        f"{short_repr(source)} is no strategy; give a name, a function or a Strategy"
    )


def name_for(function: Callable[..., Any], parameters: Mapping[str, Any]) -> str:
    if isinstance(function, functools.partial):
        return name_for(function.func, {**function.keywords, **parameters})
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    values = ", ".join(f"{key}={short_repr(value)}" for key, value in parameters.items())
    return printable(f"{name}({values})" if values else name)[: MAX_NAME - 10]


def _from_function(function: Function) -> Bot:
    name = function.name
    if function.takes("positions"):
        if not {*function.inputs} <= {"positions", "moves", "rules"}:
            raise InvalidInputError(f"{name!r} takes positions, so it may add only moves and rules")
        return OnArrays(name, function)
    chooses = function.takes(*FULL) or (function.takes("game") and not function.takes("turn"))
    return OneByOne(name, function) if chooses else UserStopRule(name, "threshold", function)
