"""Sending users' code to other processes, which cannot import it.

cloudpickle does the work. This file adds what it cannot send: the modules beside a strategy's file,
cached functions and properties, and closed files.
"""

import functools
import io
import sys
from collections.abc import Collection
from types import FunctionType, ModuleType
from typing import Any

from thousand.errors import StrategyError

_CachedFunction = type(functools.cache(len))  # The type of cached functions has no public name.


def serialize(value: object, modules: Collection[ModuleType] = ()) -> bytes:
    """Pickle a value with any lambdas and notebook code, and all the variables of the `modules`."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, part: Any) -> Any:
            """Pickle calls this for the objects in the value, to ask how to rebuild each."""
            return _reduce(part, modules) or super().reducer_override(part)

    file = io.BytesIO()
    pickler = Pickler(file)
    # cloudpickle would give a module's functions a separate dictionary of globals. It looks that up
    # in `globals_ref`, so these entries make the functions share the unpickled module's own.
    pickler.globals_ref.update({id(vars(module)): _GlobalsOf(module) for module in modules})
    try:
        pickler.dump(value)
    except Exception as error:
        raise StrategyError(f"a strategy cannot be sent to other processes: {error}") from error
    return file.getvalue()


class _GlobalsOf:
    """This is unpickled as the dictionary of a module's variables."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module

    def __reduce__(self) -> Any:
        return vars, (self.module,)


def _reduce(value: Any, modules: Collection[ModuleType]) -> Any:
    """Return how to rebuild a value that cloudpickle cannot handle, or else None.

    As with `__reduce__`, that is a function, its arguments, and perhaps attributes to set.
    """
    if sys.version_info >= (3, 14) and isinstance(value, FunctionType):
        from annotationlib import Format, get_annotations

        try:
            get_annotations(value)
        except NameError:
            # An annotation names a type that only type checkers import. As text, it can be sent.
            value.__annotations__ = get_annotations(value, format=Format.STRING)
    if isinstance(value, ModuleType) and value in modules:
        # `__builtins__` is left out, because the receiving process has its own.
        variables = {name: own for name, own in vars(value).items() if name != "__builtins__"}
        return ModuleType, (value.__name__,), variables
    if isinstance(value, _CachedFunction) and not _can_be_imported(value):
        return _with_cache, (value.__wrapped__, value.cache_parameters())
    if isinstance(value, functools.cached_property):
        # Before Python 3.12 it holds a lock, which cannot be pickled, so it is made anew.
        return type(value), (value.func,), {"attrname": value.attrname}
    if isinstance(value, io.IOBase) and value.closed:  # `with open(...) as file` leaves one behind.
        return type(None), ()  # A closed file is unpickled as None.
    return None


def _with_cache(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _can_be_imported(function: Any) -> bool:
    """Check whether another process could find a function by its module and its name."""
    found = sys.modules.get(function.__module__)
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function and function.__module__ != "__main__"
