"""The list of commands. Each imports its heavy parts as it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from thousand._version import __version__
from thousand.cli import advising, contests, playing, plotting, pocket, rulebook, solving
from thousand.cli.options import with_rules

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"thousand {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The dice game 1000, solved exactly: advice, tournaments, and a bot to play."""


for _module in (rulebook, solving, advising, playing, contests, pocket, plotting):
    for _command in _module.COMMANDS:
        app.command()(with_rules(_command))
