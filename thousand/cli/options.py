"""What all commands share: the flags that choose the rules, and JSON output."""

import contextlib
import functools
import inspect
import json
import math
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from typer import Option

from thousand.core.rules import START, TRAP, Rules
from thousand.errors import InvalidInputError, shown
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


def _flag(*names: str, text: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Rules", show_default=False)


class RuleFlags:
    """The rules as far as the command line gives them."""

    def __init__(
        self,
        rules: Annotated[
            str | None, _flag(text="thousand, pig, farkle or a file.", metavar="PRESET|FILE")
        ] = None,
        start: Annotated[
            bool | None, _flag("--start/--no-start", text=f"Start: a first bank needs {START}.")
        ] = None,
        trap: Annotated[
            bool | None, _flag("--trap/--no-trap", text="Trap: leave 500-600 in one turn.")
        ] = None,
        opening: Annotated[int | None, _flag(text="The least first bank.", metavar="N")] = None,
        trap_zone: Annotated[
            list[str] | None, _flag(text="A trap such as 200-295; repeatable.", metavar="A-B")
        ] = None,
        partial_bank: Annotated[
            bool | None, _flag("--partial-bank", text="Any keep may be banked.")
        ] = None,
        target: Annotated[int | None, _flag(text="The score that wins.", metavar="N")] = None,
    ) -> None:
        self.source = rules
        self.changes: dict[str, Any] = {}
        if start is not None:
            self.changes["opening"] = START if start else 0
        if trap is not None or trap_zone:
            self.changes["traps"] = [*[TRAP] * bool(trap), *map(_read_zone, trap_zone or ())]
        given = {"opening": opening, "partial_bank": partial_bank, "target": target}
        self.changes |= {name: value for name, value in given.items() if value is not None}

    def over(self, default: Rules) -> Rules:
        """The rules of `--rules`, or else `default`, with the other flags on top."""
        from thousand.core.tables import tables_for

        rules = default if self.source is None else Rules.load(self.source, **self.changes)
        return tables_for(rules.replace(**self.changes)).rules  # refuses a target out of reach

    def load(self, kind: Any, path: str | Path) -> Any:
        """`kind.load(path)`, for a file with its own rules. The flags must not ask for others."""
        loaded = kind.load(path)
        if self.over(loaded.rules) != loaded.rules:
            raise InvalidInputError(f"{path} holds its own rules, and the flags ask for others")
        return loaded


def _read_zone(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,12})\s*(?:[-–—,:]|\.\.)\s*(\d{1,12})\s*", text)
    if not found:
        raise InvalidInputError(f"--trap-zone takes two scores, such as 200-295, not {shown(text)}")
    return int(found[1]), int(found[2])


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
