"""`thousand card`."""

from thousand.cli.options import Lang, Report, words
from thousand.core.rules import Rules


def card(rules: Rules, lang: Lang = None) -> Report:
    """Find a strategy that fits on a pocket card."""
    from thousand.pocket import search

    say = words(lang)
    found = search.card(rules, lang=say.lang)
    worth = say("card.worth", numbers=found.numbers, overall=found.overall)
    return Report(
        {key: getattr(found, key) for key in ("overall", "numbers", "text")},
        f"{say.rules(rules)}\n{worth}\n\n{found.text}",
    )


COMMANDS = (card,)
