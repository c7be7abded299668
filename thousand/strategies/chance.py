"""Noticing that a strategy draws on chance, although it takes no `rng`."""

import contextlib
import functools
import inspect
import random
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from solvers.native import callback
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, name_of
from thousand.strategies.functions import Function

Result = TypeVar("Result")

_MOST_VALUES = 2_000
_GLOBAL_KINDS = (random.Random, np.random.RandomState)
_USE_RNG = "a strategy that needs chance or memory must take the argument rng or game"
CHANGED_ITS_MIND = f"answered the same question differently twice; {_USE_RNG}"


class Generators:
    """The global generators of `random` and numpy, and any that a function names."""

    def __init__(self, function: Function | None = None) -> None:
        self._python: list[Any] = [random]
        self._numpy: list[Any] = [np.random.get_bit_generator()]  # type: ignore[attr-defined]
        for value in _named_by(function) if function else ():
            if type(value) is random.Random:
                self._python.append(value)
            elif isinstance(value, np.random.Generator | np.random.RandomState):
                self._numpy.append(value._bit_generator)  # type: ignore[union-attr]

    def states(self) -> list[Any]:
        return [g.getstate() for g in self._python] + [g.state for g in self._numpy]

    def are_at(self, states: list[Any]) -> bool:
        return all(map(_equal, self.states(), states))

    def restore(self, states: list[Any]) -> None:
        for generator, state in zip(self._python, states, strict=False):
            generator.setstate(state)
        for generator, state in zip(self._numpy, states[len(self._python) :], strict=True):
            generator.state = state


def _equal(a: Any, b: Any) -> bool:
    if isinstance(a, dict):
        return all(_equal(a[key], b[key]) for key in a)
    return bool(np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b)


def _named_by(function: Function) -> list[Any]:
    """What a function can reach by name, through its author's own helpers and objects."""
    home = getattr(function.own, "__module__", None)
    found = {id(value): value for value in (function.own, *function.fixed.values())}
    queue = list(found.values())
    for value in queue:
        for near in _next_to(value, home):
            if id(near) not in found and len(found) < _MOST_VALUES:
                found[id(near)] = near
                queue.append(near)
    return queue


def _next_to(value: Any, home: str | None) -> list[Any]:
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if inspect.ismethod(value):
        return [value.__func__, value.__self__]
    if callback.is_compiled(value):
        return [value.py_func]
    if inspect.isfunction(value) and (value.__module__ == home or not _is_installed(value)):
        with contextlib.suppress(ValueError):
            closure = inspect.getclosurevars(value)
            return [
                *closure.nonlocals.values(),
                *closure.globals.values(),
                *(value.__defaults__ or ()),
            ]
    if (value if isinstance(value, type) else type(value)).__module__ == home:
        return [type(value), *getattr(value, "__dict__", {}).values()]
    return []


def _is_installed(function: Any) -> bool:
    return str(function.__code__.co_filename).startswith((sys.prefix, sys.base_prefix, "<frozen"))


def _draws_in_compiled_code(function: Function) -> bool:
    """Compiled code has generators of its own, which cannot be watched. So it is read instead."""
    for value in filter(callback.is_compiled, _named_by(function)):
        for named in inspect.getclosurevars(value.py_func).globals.values():
            owner = getattr(named, "__self__", named)  # `from random import random` is a method
            if owner is random or owner is np.random or isinstance(owner, _GLOBAL_KINDS):
                return True
            if owner is np and "random" in value.py_func.__code__.co_names:
                return True
    return False


def without_chance(strategy: Bot, function: Function | None, ask: Callable[[], Result]) -> Result:
    """What `ask` returns, unless the strategy drew from a generator meanwhile."""
    refusal = StrategyError(
        f"the strategy {name_of(strategy)!r} draws random numbers, from the module random or "
        f"from numpy, so it has no exact result; {_USE_RNG}"
    )
    if function and not function.takes("rng", "game") and _draws_in_compiled_code(function):
        raise refusal
    generators = Generators(function)
    before, result = generators.states(), ask()
    if generators.are_at(before):
        return result
    # Another thread may have drawn. The strategy itself would draw just the same again.
    after = generators.states()
    generators.restore(before)
    result = ask()
    if generators.are_at(after):
        raise refusal
    if generators.are_at(before):
        generators.restore(after)
    return result
