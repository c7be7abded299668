"""The Typer application, which gathers the `COMMANDS` of the other modules.

Each command imports its heavy parts only when it runs, so that `--help` is quick.
"""

import inspect
import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from thousand._version import __version__
from thousand.cli import advising, contests, playing, plotting, solving
from thousand.cli.running import with_rules
from thousand.language.message import LANGUAGES


class _PlainFlags:
    """A mixin that hides the `<bool>` which help would show beside a flag without a value.

    Typer calls `get_params` whenever it needs a command's parameters, as when it prints the help.
    """

    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


class _Command(_PlainFlags, TyperCommand):
    pass


class _Group(_PlainFlags, TyperGroup):
    pass


app = typer.Typer(cls=_Group, add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"thousand {__version__}")
        raise typer.Exit


# Typer takes the options and the help text of `thousand` itself from this function.
@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The dice game 1000, solved exactly: advice, tournaments, and a bot to play."""


def language_of(arguments: list[str]) -> str | None:
    """Return the language in which to answer a command line, or None for the locale's.

    A command that does not offer `--lang` is always English. This reads the raw arguments, so that
    errors in parsing them can be translated too.
    """
    commands = {c.callback.__name__: c.callback for c in app.registered_commands if c.callback}
    command = commands.get(arguments[0])
    if command is None or "lang" not in inspect.signature(command).parameters:
        return "en"
    # The flag may be written `--lang ru` or `--lang=ru`, and the last one counts.
    asked = re.findall(r"--lang[= ]\s*(\S+)", " ".join(arguments).lower())
    return asked[-1] if asked and asked[-1] in LANGUAGES else None


for _module in (solving, advising, playing, contests, plotting):
    for _command in _module.COMMANDS:
        app.command(cls=_Command)(with_rules(_command))  # The wrapper adds the rule flags.
