"""The catalogue: every text that a player can meet, as (English, Russian), in a file by topic.

A field such as {turn:points} is a number with its noun in the right form.
"""

from thousand.language.catalogue import (
    advice,
    board,
    card,
    effects,
    errors,
    moves,
    play,
    practice,
    reasons,
    reviews,
    rules,
    screens,
    solving,
    statistics,
    switches,
    usage,
)

TOPICS = (
    advice,
    board,
    card,
    effects,
    errors,
    moves,
    play,
    practice,
    reasons,
    reviews,
    rules,
    screens,
    solving,
    statistics,
    switches,
    usage,
)
TEXTS: dict[str, tuple[str, str]] = {
    key: texts for topic in TOPICS for key, texts in topic.TEXTS.items()
}
NOUNS = play.NOUNS
