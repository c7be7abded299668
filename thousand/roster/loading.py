"""Making a strategy from whatever a user gives: a name, a file, a function or an object.

The result is always a `Bot`, the toolkit's own subclass of `Strategy`. An `InFile` is a parsed
`file.py:name`. A `Script` is one run of that file, and its *neighbours* are the user's other
modules that it imports. They can be imported only inside `Script.running`.
"""

import copy
import functools
import os
import pickle
import uuid
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any

from thousand.core.rules import Rules, as_rules
from thousand.errors import (
    InvalidInputError,
    StrategyError,
    ThousandError,
    short_repr,
    true_or_false,
)
from thousand.roster import names, strategy_files
from thousand.roster.scripts import Script, one_at_a_time
from thousand.roster.strategy_files import InFile
from thousand.solving.solution import Solution, values_of
from thousand.strategies.arguments import FULL
from thousand.strategies.base import Bot, Strategy, Wrapped, name_of
from thousand.strategies.functions import (
    Function,
    instance_from,
    is_callable_class,
    named_parameters,
)
from thousand.strategies.keeps import read_keeps
from thousand.strategies.seat import UserClass
from thousand.strategies.solved import Solved, optimal, tied_to
from thousand.strategies.stop_rules import StopRule, UserStopRule
from thousand.strategies.user_full import OnArrays, OneByOne
from thousand.system.pickling import serialize
from thousand.system.text import MAX_NAME, printable, read_name
from thousand.system.threads import holding

StrategyLike = str | Strategy | Solution | Callable[..., Any]

_ROOM_FOR_SUFFIX = 10  # A generated name leaves this many characters for a suffix such as ` #2`.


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
    """Make a strategy from a name, `file.py:name`, a function, class, `Solution` or `Strategy`.

    `parameters` give values to a function's own arguments. `keeps` says how a stop rule picks its
    dice: as `"threshold"` or `"fewest-turns"` does, or by a function that rates a keep. With
    `vectorized`, a stop rule of your own is called on arrays. A solved strategy values its moves
    by the rules `solved_for`, even when it plays under others.
    """
    options: dict[str, Any]
    options = {"name": name, "keeps": keeps, "solved_for": solved_for, "vectorized": vectorized}
    if wanted := InFile.read(os.fspath(source) if isinstance(source, os.PathLike) else source):
        return from_file(wanted, options | parameters)
    # If the function has its own parameter called `vectorized`, the value is meant for that.
    if vectorized is not None and any(p.name == "vectorized" for p in named_parameters(source)):
        parameters["vectorized"], vectorized = vectorized, None
    made = _make(source, name, parameters)
    if all(option is None for option in options.values()):
        return made
    if isinstance(made, FromFile):
        # The source was loaded from a file earlier. Apply the options to the player inside, and
        # record them in a new wrapper, since unpickling may have to apply them again.
        with made.around():
            return made.wrap(strategy(made.player, **options), options)
    made = copy.copy(made)
    if keeps is not None:
        if not isinstance(made, StopRule):
            raise InvalidInputError(f"keeps= is for stop rules, and {name_of(made)!r} is none")
        made.keeps = read_keeps(keeps)
        # A keeps function is the user's code, so the strategy no longer counts as built in.
        made.is_built_in &= not callable(keeps)
    if vectorized is not None and true_or_false(vectorized, "vectorized"):
        if not isinstance(made, UserStopRule):
            raise InvalidInputError(
                f"vectorized= is for a stop rule of your own, and {name_of(made)!r} is none; "
                "a full strategy gets arrays by taking the argument positions"
            )
        made.vectorize()
    if solved_for is not None:
        if not isinstance(made, Solved):
            raise InvalidInputError(f"solved_for= is for solved strategies, not {name_of(made)!r}")
        made = tied_to(made, as_rules(solved_for))
    if name is not None:
        made.name = read_name(name)
    return made


def from_file(wanted: InFile, options: Mapping[str, Any], script: Script | None = None) -> Bot:
    """Load the strategy in a file, and pass it to `strategy` with the keywords in `options`.

    Unless `options` has a name, a bare `file.py` is named after the file. `file.py:name` is called
    `name`, unless it is a `Strategy` with a name of its own.
    """
    script = script or wanted.script()
    found, origin = strategy_files.find(script, wanted)  # This runs the file.
    name = options.get("name")
    keeps_own_name = wanted.name and isinstance(found, Strategy) and found.name
    if name is None and not keeps_own_name:
        name = wanted.label
    try:
        with script.running():
            made = copy.copy(strategy(found, **{**options, "name": name}))
    except ThousandError as error:
        raise type(error)(f"{origin.place}: {error}") from error.__cause__
    made.origin = origin
    # A built-in strategy runs none of the file's code, and a wrapper would hide that it is one.
    return made if made.is_built_in else FromFile(made, script, wanted, [options])


class FromFile(Wrapped):
    """Wraps the `player` from a user's file, so that its code runs inside `Script.running`."""

    def __init__(
        self, player: Bot, script: Script, wanted: InFile, calls: list[Mapping[str, Any]]
    ) -> None:
        """`calls` holds the options of each call of `strategy` that led to the player, in order."""
        super().__init__(player)
        self._script, self._wanted, self._calls = script, wanted, calls

    def around(self) -> AbstractContextManager[None]:
        return self._script.running()

    def wrap(self, player: Bot, *new_calls: Mapping[str, Any]) -> "FromFile":
        return FromFile(player, self._script, self._wanted, [*self._calls, *new_calls])

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the strategy with its state: the player and the variables of the neighbours.

        If the state cannot be pickled, as when it holds a lock, unpickling runs the file again.
        """
        with holding(one_at_a_time):
            modules = self._script.neighbours
            try:
                state = serialize((modules, self.player), modules.values())
            except StrategyError:
                state = None
        # Matches compare a strategy's pickles to see whether it changed during its games. Without
        # the state we cannot tell, so a random id stands in and makes the strategy look changed.
        recipe = serialize((self._script, self._wanted, self._calls, state or uuid.uuid4()))
        return _unpickle_from_file, (recipe,)


def _unpickle_from_file(recipe: bytes) -> Bot:
    script, wanted, calls, state = pickle.loads(recipe)
    if isinstance(state, bytes):
        modules, player = pickle.loads(state)
        script.restore(modules)
        return FromFile(player, script, wanted, calls)
    # The state could not be pickled, so run the file again and repeat each call of `strategy`.
    script.restore(modules={})
    made = from_file(wanted, calls[0], script)
    for options in calls[1:]:
        made = strategy(made, **options)
    return made


def _make(source: object, name: str | None, parameters: Mapping[str, Any]) -> Bot:
    """Make the `Bot` for any source but a file, before the options of `strategy` are applied."""
    if isinstance(source, type) and (issubclass(source, Strategy) or is_callable_class(source)):
        make = functools.partial(source, **parameters)
        instance = instance_from(make)
        if isinstance(instance, Strategy):
            return UserClass(instance, make)
        name = name or name_for(source, parameters)
        return _from_function(Function(instance, name, fixed={}, make=make))
    if isinstance(source, type) and hasattr(source, "choose"):
        raise InvalidInputError(
            f"the class {source.__name__} has choose, but is no subclass of thousand.Strategy"
        )
    if callable(source) and not isinstance(source, Strategy):
        return _from_function(Function(source, name or name_for(source, parameters), parameters))
    if parameters:
        problem = f"{short_repr(source)} takes no parameter {next(iter(parameters))!r}"
        if isinstance(source, Strategy):
            problem += ", because it is already made; give its function or its class instead"
        raise InvalidInputError(problem)
    if isinstance(source, Strategy):
        return source if isinstance(source, Bot) else UserClass(source)
    if isinstance(source, str):
        return names.built_in(source)
    if isinstance(source, Solution):
        return Solved("optimal", optimal, fixed=values_of(source, for_play=True))
    raise InvalidInputError(
        f"{short_repr(source)} is no strategy; give a name, a function or a Strategy"
    )


def name_for(function: object, parameters: Mapping[str, Any]) -> str:
    """Return a name such as `hold(limit=20)`, with room left for a number after it."""
    if isinstance(function, functools.partial):
        return name_for(function.func, {**function.keywords, **parameters})
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    values = ", ".join(f"{key}={short_repr(value)}" for key, value in parameters.items())
    return printable(f"{name}({values})" if values else name)[: MAX_NAME - _ROOM_FOR_SUFFIX]


def _from_function(function: Function) -> Bot:
    """Make the kind of strategy that suits the arguments which a function takes."""
    name = function.name
    if function.takes("positions"):
        if not {*function.inputs} <= {"positions", "moves", "rules"}:
            raise InvalidInputError(f"{name!r} takes positions, so it may add only moves and rules")
        return OnArrays(function)
    # A function chooses whole moves if it takes `position` or `moves`, or `game` without `turn`.
    # Any other is a stop rule.
    chooses_moves = function.takes(*FULL) or (function.takes("game") and not function.takes("turn"))
    return OneByOne(function) if chooses_moves else UserStopRule(function)
