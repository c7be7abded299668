"""What all commands share: the flags that choose the rules, and JSON output."""

import contextlib
import functools
import inspect
import json
import math
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from thousand.cli.rule_flags import RuleFlags as RuleFlags
from thousand.core.rules import Rules
from thousand.system.progress import on_terminal
from thousand.system.text import can_print

if TYPE_CHECKING:
    from thousand.text.words import Words

_Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Lang = Annotated[str | None, Option(help="en or ru; by default, the locale's.", show_default=False)]
Seed = Annotated[int | None, Option(help="Fixes the dice; by default one is drawn.")]
Workers = Annotated[int | None, Option(help="Threads; by default, one for each core.")]


class Report(NamedTuple):
    """What a command found, for programs and for people."""

    data: Mapping[str, Any]
    text: str


def with_rules(command: Callable[..., Report | None]) -> Callable[..., None]:
    """Give a command the rule flags, and `--json` if it returns a report.

    Its first parameter takes the `Rules`, or the `RuleFlags` if it has its own default rules.
    """
    signature = inspect.signature(command)
    first, *own = signature.parameters.values()
    shared = inspect.signature(RuleFlags).parameters
    if signature.return_annotation is Report:
        own.append(inspect.Parameter("json", first.kind, default=False, annotation=_Json))

    @functools.wraps(command)
    def run(json: bool = False, **given: Any) -> None:
        flags = RuleFlags(**{name: given.pop(name) for name in shared})
        rules = flags if first.annotation is RuleFlags else flags.over(Rules())
        if command.__name__ != "rules":  # which has no use for numba
            _announce_compiling()
        # A print() in a user's strategy must not end up in the JSON.
        with contextlib.redirect_stdout(sys.stderr if json else sys.stdout):
            report = command(rules, **given)
        if report:
            print(_as_json(report.data) if json else report.text)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def words(lang: str | None) -> "Words":
    """The language asked for; but English where the output cannot carry Russian."""
    from thousand.text.words import Words

    say = Words(lang)
    return say if can_print(say("new")) else Words("en")


def _announce_compiling() -> None:
    """Explain the wait, once, if numba finds nothing in its cache."""
    if not on_terminal():
        return
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, started: Any) -> None:
            module = started.data["dispatcher"].py_func.__module__
            if not self.said and module.startswith(("solvers.", "thousand.")):
                self.said = True
                print("Compiling for this machine; later runs skip this...", file=sys.stderr)

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Notice())


def _as_json(data: Mapping[str, Any]) -> str:
    """One object, with null for a figure that is infinite or undefined."""

    def finite(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(finite(data), allow_nan=False)
