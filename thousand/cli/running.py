"""What all commands share: common options, the `Report`, and the wrapper that runs them."""

import functools
import inspect
import json
import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

from typer import Option

from solvers.native import plain
from thousand.cli import streams
from thousand.cli.rule_flags import RuleFlags
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.system.progress import notice
from thousand.system.text import can_print, speaking

Lang = Annotated[str | None, Option(help="en or ru; by default, the locale's.", show_default=False)]
Seed = Annotated[int | None, Option(help="Fixes the dice; by default one is drawn.")]
Workers = Annotated[int | None, Option(help="Threads; by default, one for each core.")]

_INTERACTIVE = ("play", "practice")  # These commands keep standard output for their own screens.
_JSON_FLAG = inspect.Parameter(
    "json",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[bool, Option("--json", help="Print one JSON object.")],
)


class Report(NamedTuple):
    """A command's result: `data` for `--json`, or else `text`. `error` is raised after printing."""

    data: Mapping[str, Any]
    text: str
    error: Exception | None = None


def fields_of(source: object, *names: str) -> dict[str, Any]:
    """Return these attributes of an object by their names, as data for a `Report`."""
    return {name: getattr(source, name) for name in names}


def with_rules(command: Callable[..., Report | None]) -> Callable[..., None]:
    """Wrap a command for Typer, adding the rule flags, and `--json` if it returns a `Report`.

    The command's signature says what it needs:

    - Its first parameter gets the `Rules`, or the `RuleFlags` if it is annotated so.
    - With a parameter `lang` its messages are translated, and otherwise they are English.
    - A parameter `write` gets a function that prints ahead of the report, or None under `--json`.
    - Its other parameters become its arguments and options.
    """
    signature = inspect.signature(command)
    rules_parameter, *others = signature.parameters.values()
    own_parameters = [parameter for parameter in others if parameter.name != "write"]
    rule_flags = inspect.signature(RuleFlags).parameters
    if signature.return_annotation is Report:
        own_parameters.append(_JSON_FLAG)

    @functools.wraps(command)
    def run(json: bool = False, **arguments: Any) -> None:
        with speaking(arguments.get("lang", "en")):
            flags = RuleFlags(**{name: arguments.pop(name) for name in rule_flags})
            # The solvers call these listeners when numba must compile, which explains the wait.
            plain.BEFORE_COMPILING[:] = [lambda: notice(Message("progress.compiling"))]
            rules = flags if rules_parameter.annotation is RuleFlags else flags.over(Rules())
            if "lang" in arguments and not can_print("я"):  # The output cannot encode Russian.
                arguments["lang"] = "en"
            if command.__name__ in _INTERACTIVE:
                command(rules, **arguments)
                return
            # Only `write` reaches standard output, so a strategy's prints cannot spoil the JSON.
            with streams.reserved_stdout() as write:
                if "write" in signature.parameters:
                    arguments["write"] = None if json else write
                report = command(rules, **arguments)
                if report and (json or report.text):
                    write(_as_json(report.data) if json else report.text)
            if report and report.error:
                raise report.error

    # Typer builds the options from the signature, so give the wrapper the combined one.
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own_parameters, *rule_flags.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def _as_json(data: Mapping[str, Any]) -> str:
    """Return the data as one JSON object, with null for any figure that is infinite or NaN."""

    def finite(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(finite(data), allow_nan=False)
