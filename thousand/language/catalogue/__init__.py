"""The catalogue, which holds every text that a player can meet, in one file for each topic.

`TEXTS` maps a key to two format strings, the English and the Russian. A field such as
{turn:points} gives a number with its noun in the right form; `message.py` lists those nouns.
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
)
TEXTS: dict[str, tuple[str, str]] = {
    key: texts for topic in TOPICS for key, texts in topic.TEXTS.items()
}
