"""`thousand card`."""

from typing import Annotated

from typer import Option

from thousand.cli.options import Lang, Report, words
from thousand.core.rules import Rules


def card(
    rules: Rules,
    numbers: Annotated[int | None, Option(help="At most so many; 10 needs no pencil.")] = None,
    lang: Lang = None,
) -> Report:
    """Find a strategy that fits on a pocket card."""
    from thousand.pocket import search

    say = words(lang)
    found = search.card(rules, lang=say.lang, numbers=numbers)
    data = {"overall": found.overall, "numbers": found.numbers, "text": found.text}
    data |= {"exact": found.exact, "games": found.games}
    worth = say("card.exact" if found.exact else "card.sampled", **data)
    return Report(data, f"{say.rules(rules)}\n{worth}\n\n{found.text}")


COMMANDS = (card,)
