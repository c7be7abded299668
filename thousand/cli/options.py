"""What all commands share: their common options, and the report that they return."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from typer import Option

Lang = Annotated[str | None, Option(help="en or ru; by default, the locale's.", show_default=False)]
Seed = Annotated[int | None, Option(help="Fixes the dice; by default one is drawn.")]
Workers = Annotated[int | None, Option(help="Threads; by default, one for each core.")]


class Report(NamedTuple):
    """A command's result: `data` for `--json`, or else `text`. `error` is raised after printing."""

    data: Mapping[str, Any]
    text: str
    error: Exception | None = None


def fields_of(source: object, *names: str) -> dict[str, Any]:
    """Return these attributes of an object by their names, as data for a `Report`."""
    return {name: getattr(source, name) for name in names}
