"""Running a command: its rules, its language, and its report."""

import functools
import inspect
import json
import math
from collections.abc import Callable, Mapping
from typing import Annotated, Any

from typer import Option

from solvers.native import plain
from thousand.cli import streams
from thousand.cli.options import Report
from thousand.cli.rule_flags import RuleFlags
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.system.progress import notice
from thousand.system.text import can_print, speaking

_INTERACTIVE = ("play", "practice")  # These commands keep standard output for their own screens.
_Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def with_rules(command: Callable[..., Report | None]) -> Callable[..., None]:
    """Give a command the rule flags, and `--json` if it returns a report.

    Its first parameter takes the `Rules`, or the `RuleFlags` if it has its own default rules. It
    speaks English, unless it has the parameter `lang`. If it has the parameter `write`, that takes
    a function that prints a line ahead of the report, or None under `--json`.
    """
    signature = inspect.signature(command)
    first, *own = (p for p in signature.parameters.values() if p.name != "write")
    shared = inspect.signature(RuleFlags).parameters
    if signature.return_annotation is Report:
        own.append(inspect.Parameter("json", first.kind, default=False, annotation=_Json))

    @functools.wraps(command)
    def run(json: bool = False, **given: Any) -> None:
        with speaking(given.get("lang", "en")):
            flags = RuleFlags(**{name: given.pop(name) for name in shared})
            plain.BEFORE_COMPILING[:] = [_announce_compiling]
            rules = flags if first.annotation is RuleFlags else flags.over(Rules())
            if command.__name__ in _INTERACTIVE:
                command(rules, **given)
                return
            if "lang" in given and not can_print("я"):
                given["lang"] = "en"
            with streams.reserved_stdout() as write:
                if "write" in signature.parameters:
                    given["write"] = None if json else write
                report = command(rules, **given)
                if report and (json or report.text):
                    write(_as_json(report.data) if json else report.text)
            if report and report.error:
                raise report.error

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def _announce_compiling() -> None:
    notice(Message("progress.compiling"))


def _as_json(data: Mapping[str, Any]) -> str:
    """The data as one JSON object, with null for any figure that is infinite or undefined."""

    def finite(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(finite(data), allow_nan=False)
