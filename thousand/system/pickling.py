"""Carrying users' code to other processes, which may not see their files.

cloudpickle carries a function with the values that it uses. Here the modules of a user's file go
the same way, and arrive still sharing their variables and their own `__import__`.
"""

import copy
import dis
import functools
import io
import pickle
from collections.abc import Callable
from types import CodeType, FunctionType, ModuleType
from typing import Any, Self

from thousand.errors import StrategyError
from thousand.system.neighbours import Neighbours, neighbours_of

_NOT_CARRIED = ("__builtins__", "__loader__", "__spec__", "__cached__")


class Portable:
    """An object that plain `pickle` can carry, although it holds code from a user's file."""

    def needs_carrying(self) -> bool:
        return True

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.needs_carrying():
            return pickle.loads, (serialize(self),)
        return super().__reduce_ex__(protocol)

    # A copy would otherwise be made through the pickle.
    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other


def serialize(value: object) -> bytes:
    """`value` for another process, with any lambdas, notebook code and users' files in it."""
    file = io.BytesIO()
    try:
        _pickler()(file).dump(value)
    except Exception as error:
        raise StrategyError(f"a strategy cannot be sent to other processes: {error}") from error
    return file.getvalue()


class _Call:
    """It is unpickled as the result of a call, which is made once however often it is named."""

    def __init__(self, function: Callable[..., Any], *arguments: object) -> None:
        self.reduced = function, arguments

    def __reduce__(self) -> Any:
        return self.reduced


@functools.cache
def _pickler() -> Any:
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def __init__(self, file: io.BytesIO) -> None:
            super().__init__(file)
            self.empty: dict[int, _Call] = {}

        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, Portable):
                return object.__reduce_ex__(value, self.proto)
            if isinstance(value, Neighbours):
                contents = {"modules": value.modules, "sources": value.sources}
                return _same, (self.empty_home(value),), contents
            if isinstance(value, ModuleType):
                return self.reduce_module(value)
            reduced = super().reducer_override(value)
            is_function = isinstance(value, FunctionType)
            home = neighbours_of(getattr(value, "__builtins__", None)) if is_function else None
            if home is None or reduced is NotImplemented:
                return reduced
            make, arguments, state, _, _, fill = reduced
            module = self.empty_module(value.__globals__, home)
            # Only a function that imports needs all the modules, some of which may not pickle.
            state = fill, state, home if _imports(value.__code__) else None
            return _function_in, (module, make, arguments), state, None, None, _fill_function

        def reduce_module(self, module: ModuleType) -> Any:
            own = vars(module)
            if home := neighbours_of(own.get("__builtins__")):
                contents = {name: own[name] for name in own if name not in _NOT_CARRIED}
                return _same, (self.empty_module(own, home),), contents
            if isinstance(home := getattr(own.get("import_module"), "__self__", None), Neighbours):
                return home.builtins["__import__"], ("importlib",)
            return NotImplemented

        def empty_home(self, home: Neighbours) -> _Call:
            return self.empty.setdefault(id(home), _Call(Neighbours, home.folders))

        def empty_module(self, variables: dict[str, Any], home: Neighbours) -> _Call:
            call = _Call(_new_module, variables.get("__name__", ""), self.empty_home(home))
            return self.empty.setdefault(id(variables), call)

    return Pickler


def _imports(code: CodeType) -> bool:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    own = "__import__" in code.co_names or dis.opmap["IMPORT_NAME"] in code.co_code[::2]
    return own or any(map(_imports, inner))


def _same(value: object) -> object:
    return value


def _new_module(name: str, home: Neighbours) -> ModuleType:
    module = ModuleType(name)
    vars(module)["__builtins__"] = home.builtins
    return module


def _function_in(module: ModuleType, make: Callable[..., Any], arguments: Any) -> FunctionType:
    loose = make(*arguments)
    vars(module).update(
        {name: v for name, v in loose.__globals__.items() if name != "__builtins__"}
    )
    return FunctionType(loose.__code__, vars(module), closure=loose.__closure__)


def _fill_function(function: FunctionType, state: Any) -> None:
    fill, own_state, _ = state
    own_builtins = function.__globals__["__builtins__"]
    fill(function, own_state)
    function.__globals__["__builtins__"] = own_builtins
