import re
import string
from pathlib import Path

import pytest

import thousand
from thousand.core.switches import SWITCHES
from thousand.language import catalogue
from thousand.language.message import plural

# Facts that are given in English, and that the Russian text does without.
ENGLISH_ONLY = {"detail", "number", "standing", "counter"}


def fields(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name} - ENGLISH_ONLY


def test_each_entry_has_both_languages_and_russian_asks_for_no_other_facts():
    for key, (english, russian) in catalogue.TEXTS.items():
        assert english.strip(), key
        assert re.search("[а-яё]", russian.lower()) or not re.search(
            r"[a-z]{3}", re.sub("{.*?}", "", english)
        ), key
        if not key.startswith("usage."):  # their English is typer's own text
            assert fields(russian) <= fields(english), key


def test_no_key_is_given_twice():
    assert sum(len(topic.TEXTS) for topic in catalogue.TOPICS) == len(catalogue.TEXTS)


def test_every_key_that_the_source_names_is_there():
    sources = (path.read_text("utf-8") for path in Path(thousand.__file__).parent.rglob("*.py"))
    named = set(re.findall(r'\b(?:Message|say)\(\s*"([\w. ]+)"', "".join(sources)))
    assert len(named) > 100
    assert named - {"en"} <= catalogue.TEXTS.keys()


@pytest.mark.parametrize("part", ["", ".about", ".short"])
def test_each_switch_has_its_words(part):
    assert {f"switch.{name}{part}" for name in SWITCHES} <= catalogue.TEXTS.keys()


def test_russian_plurals():
    forms = "очко", "очка", "очков"
    found = [plural(n, forms).split()[1] for n in (1, 2, 5, 11, 12, 21, 24, 111, 0)]
    assert found == ["очко", "очка", "очков", "очков", "очков", "очко", "очка", "очков", "очков"]
