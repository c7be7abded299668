"""From whatever a user gives, a name, a function or an object, to a `Strategy`."""

import copy
import functools
import re
import secrets
import sys
import types
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, StrategyError, shown, switch, unknown
from thousand.roster import names
from thousand.solving.solution import Solution, values_of
from thousand.strategies.base import Bot, Strategy, name_of
from thousand.strategies.functions import FULL, Function, has_parameter
from thousand.strategies.keeps import read_keeps
from thousand.strategies.solved import Solved, optimal
from thousand.strategies.stop_rules import StopRule
from thousand.strategies.user_class import UserClass
from thousand.strategies.user_full import OnArrays, OneByOne
from thousand.strategies.user_stop import UserStopRule
from thousand.system.text import MAX_NAME, printable, read_name

StrategyLike = str | Strategy | Solution | Callable[..., Any]
Field = Iterable[StrategyLike] | Mapping[str, StrategyLike]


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
    """A strategy from a name, `file.py:name`, a function, a `Solution` or another strategy.

    `parameters` fix a function's own arguments. A stop rule takes its dice as `keeps` says:
    `"fewest-turns"`, or a function that rates a keep; if `vectorized`, it is called on arrays.
    `solved_for` ties a solved strategy to those rules, wherever it plays.
    """
    if isinstance(source, str) and (found := re.fullmatch(r"(?is)(.*\.py)(?::(.*))?", source)):
        source, in_file = _from_file(found[1], found[2]), found[2].strip()
        name = name or (None if isinstance(source, Strategy) and source.name else in_file)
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
        made = made.solved_for(as_rules(solved_for))
    if name is not None:
        made.name = read_name(name)
    return made


def _make(source: object, name: str | None, parameters: Mapping[str, Any]) -> Bot:
    if isinstance(source, type) and issubclass(source, Strategy):
        return UserClass.of(functools.partial(source, **parameters))
    if callable(source) and not isinstance(source, Strategy):
        return _from_function(source, name or _name_for(source, parameters), parameters)
    if parameters:
        raise InvalidInputError(f"{shown(source)} takes no parameter {next(iter(parameters))!r}")
    if isinstance(source, Strategy):
        return source if isinstance(source, Bot) else UserClass(source)
    if isinstance(source, str):
        return names.built_in(source)
    if isinstance(source, Solution):
        return Solved("optimal", optimal, values_of(source, for_play=True))
    raise InvalidInputError(
        f"{shown(source)} is no strategy; give a name, a function or a Strategy"
    )


def _name_for(function: Callable[..., Any], parameters: Mapping[str, Any]) -> str:
    if isinstance(function, functools.partial):
        return _name_for(function.func, {**function.keywords, **parameters})
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    values = ", ".join(f"{key}={shown(value)}" for key, value in parameters.items())
    return printable(f"{name}({values})" if values else name)[: MAX_NAME - 10]


def _from_function(source: Callable[..., Any], name: str, fixed: Mapping[str, Any]) -> Bot:
    function = Function(source, name, fixed)
    if function.takes("positions"):
        if not {*function.inputs} <= {"positions", "moves", "rules"}:
            raise InvalidInputError(f"{name!r} takes positions, so it may add only moves and rules")
        return OnArrays(name, function)
    chooses = function.takes(*FULL) or (function.takes("game") and not function.takes("turn"))
    return OneByOne(name, function) if chooses else UserStopRule(name, "threshold", function)


def _from_file(file: str, name: str | None) -> Any:
    if not name:
        raise InvalidInputError(f"say which strategy in the file you mean: {file}:NAME")
    try:
        path = Path(file).expanduser().resolve()
        source = path.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise InvalidInputError(
            f"cannot read {file}: {getattr(error, 'strerror', error)}"
        ) from None
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, so that its neighbours hide no package
    # Listed only while it runs: a function from an unlisted module goes to workers by value.
    module = types.ModuleType(f"_strategy_{secrets.token_hex(4)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise StrategyError(f"{file} failed to run: {type(error).__name__}: {error}") from error
    finally:
        del sys.modules[module.__name__]
    if name.strip() not in vars(module):
        public = [key for key in vars(module) if not key.startswith("_")]
        raise unknown(f"name in {file}:", name, public or ["nothing"])
    return vars(module)[name.strip()]


def field(entrants: Field, rules: Rules) -> tuple[list[Bot], list[str]]:
    """A tournament's strategies with families spelt out, and a distinct name for each."""
    if isinstance(entrants, Mapping):
        entrants = [strategy(source, name=name) for name, source in entrants.items()]
    elif isinstance(entrants, str) or not isinstance(entrants, Iterable):
        entrants = [entrants]
    players: list[Bot] = []
    for entrant in entrants:
        players += map(
            strategy, names.family(entrant, rules) if isinstance(entrant, str) else [entrant]
        )
        names.check_count(len(players))
    own = [read_name(name_of(player)) for player in players]
    labels: dict[str, None] = {}
    for name in own:
        label, number = name, 1
        while label in labels or (number > 1 and label in own):
            number += 1
            label = f"{name[: MAX_NAME - 6]} #{number}"
        labels[label] = None
    return players, list(labels)
