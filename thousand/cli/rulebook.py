"""`thousand rules`."""

from typing import Annotated

from typer import Option

from thousand.cli.options import Lang, Report, RuleFlags, words
from thousand.core.rules import Rules


def rules(
    flags: RuleFlags,
    toml: Annotated[bool, Option("--toml", help="Print a file to edit.")] = False,
    lang: Lang = None,
) -> Report:
    """Show the rules that the flags describe."""
    from thousand.text.rules import rules_table

    found, lang = flags.over(Rules()), words(lang).lang
    if toml:
        return Report(found.to_dict(), found.to_toml().rstrip())
    text = f"{rules_table(found, lang)}\n{flags.saved_rules_note(found, lang)}"
    return Report(found.to_dict(), text.rstrip())


COMMANDS = (rules,)
