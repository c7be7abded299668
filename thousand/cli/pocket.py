"""The command `thousand card`."""

from typing import Annotated

from typer import Option

from thousand.cli.options import Lang, Report, RuleFlags, words
from thousand.core.rules import Rules


def card(
    flags: RuleFlags,
    numbers: Annotated[int | None, Option(help="The most that the card may hold.")] = None,
    lang: Lang = None,
) -> Report:
    """Find a strategy that fits on a pocket card."""
    from thousand.pocket import search

    rules, say = flags.over(Rules()), words(lang)
    found = search.card(rules, lang=say.lang, numbers=numbers)
    data = {"overall": found.overall, "numbers": found.numbers, "text": found.text}
    data |= {"exact": found.exact, "games": found.games}
    heading = f"{say('card.exact', **data)}\n{flags.saved_rules_note(rules, say.lang)}".rstrip()
    return Report(data, f"{heading}\n\n{found.text}")


COMMANDS = (card,)
