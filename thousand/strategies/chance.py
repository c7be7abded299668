"""Noticing that a strategy draws on chance, although it takes no `rng`."""

import contextlib
import inspect
import random
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from thousand.errors import StrategyError
from thousand.strategies.base import Bot, name_of
from thousand.strategies.functions import Function

Result = TypeVar("Result")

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
    own, found = function.own, list(function.fixed.values())
    with contextlib.suppress(TypeError, ValueError):
        closure = inspect.getclosurevars(own)
        found += [*closure.nonlocals.values(), *closure.globals.values(), *(own.__defaults__ or ())]
    return found + list(getattr(own, "__dict__", {}).values())


def without_chance(strategy: Bot, function: Function | None, ask: Callable[[], Result]) -> Result:
    """What `ask` returns, unless the strategy drew from a generator meanwhile."""
    generators = Generators(function)
    before, result = generators.states(), ask()
    if generators.are_at(before):
        return result
    # Another thread may have drawn. The strategy itself would draw just the same again.
    after = generators.states()
    generators.restore(before)
    result = ask()
    if generators.are_at(after):
        raise StrategyError(
            f"the strategy {name_of(strategy)!r} draws random numbers, from the module random or "
            f"from numpy, so it has no exact result; {_USE_RNG}"
        )
    if generators.are_at(before):
        generators.restore(after)
    return result
