"""`thousand rules`."""

from typing import Annotated

from typer import Option

from thousand.cli.options import Lang, Report, words
from thousand.core.rules import Rules


def rules(
    rules: Rules,
    toml: Annotated[bool, Option("--toml", help="Print a file to edit.")] = False,
    lang: Lang = None,
) -> Report:
    """Show the rules that the flags describe."""
    from thousand.text.rules import rules_table

    text = rules.to_toml().rstrip() if toml else rules_table(rules, words(lang).lang)
    return Report(rules.to_dict(), text)


COMMANDS = (rules,)
