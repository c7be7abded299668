"""The catalogue, which holds every text that a player can meet, in one file for each topic.

`TEXTS` maps a key to two format strings, the English and the Russian. A field such as
{turn:points} gives a number with its noun in the right form; `message.py` lists those nouns.
"""

import importlib
import pkgutil

# Every module of this folder is a topic, with `TEXTS` of its own.
TOPICS = [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
TEXTS: dict[str, tuple[str, str]] = {
    key: texts for topic in TOPICS for key, texts in topic.TEXTS.items()
}
