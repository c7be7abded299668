"""What all commands share: their common options, and the report that they return."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from typer import Option

from thousand.cli.rule_flags import RuleFlags as RuleFlags

Lang = Annotated[str | None, Option(help="en or ru; by default, the locale's.", show_default=False)]
Seed = Annotated[int | None, Option(help="Fixes the dice; by default one is drawn.")]
Workers = Annotated[int | None, Option(help="Threads; by default, one for each core.")]


class Report(NamedTuple):
    """A command's result: `data` for `--json`, or else `text`. `error` is raised after printing."""

    data: Mapping[str, Any]
    text: str
    error: Exception | None = None
