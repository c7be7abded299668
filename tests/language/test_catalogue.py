"""The catalogue has every key that the source can ask for, in both languages.

The tests search the source's text for keys. A key is either spelt out, or built at run time from a
pattern such as `bot.{}`. `BUILT` lists every such pattern with the words that can fill it.
"""

import re
import string
import typing
from pathlib import Path

import thousand
from solvers.policy.card import Numbers
from thousand.core import game, rule_keys, standings
from thousand.core.switches import SWITCHES
from thousand.language.catalogue import TEXTS, TOPICS
from thousand.language.message import plural
from thousand.play import sheet
from thousand.play.notebook import game_view
from thousand.play.settings import RULE_SETS
from thousand.play.terminal import display
from thousand.roster.names import BUILT_IN
from thousand.solving.coach import KINDS
from thousand.text import reviews

SOURCE = "\n".join(
    path.read_text("utf-8")
    for path in Path(thousand.__file__).parent.rglob("*")
    if path.suffix in (".py", ".html") and path.parent.name != "catalogue"
)
# This regular expression matches the part of any key before its first dot.
KEY_PREFIXES = "|".join({key.partition(".")[0] for key in TEXTS if "." in key})
# These facts are given in English, so the Russian text does without them.
ENGLISH_ONLY = {"detail", "number", "standing", "counter"}

TRAPS, HURDLES = ["trap", "pit"], ["start", "trap", "pit", "min_bank"]
RULES = [*SWITCHES, "pits", "straights"]
CAUSES = """wins forced tie truck.bank truck.roll push.bank push.roll overtake.bank overtake.roll
threat fine finish landing.lost landing.bad landing.good ahead behind risk gain
dice.fewer dice.more dice.hot points.fewer points.more points.only"""
VERDICTS = ["barrel", "overshoot", "at_target", "at_barrel", "bank_all", "hot_dice"]
CARD_KEYS = """trap.zones pit.zones opening.at barrel.at truck.at exactly or_more barrel truck
example.bank example.roll"""
CARD_LINES = {*Numbers._fields[Numbers._fields.index("aim") :]} - {"rush_against"}


def first_arguments(function):
    """Return the string literals that the source passes first to a function, except "en"."""
    return {*re.findall(rf"""\b{function}\(\s*["']([\w.]+)["']""", SOURCE)} - {"en"}


# Each form of key that the source builds, with everything that can fill its gap.
BUILT = {
    "board.{}": ["bust", "overshoot"],
    "board.no_bank.{}": game_view._TOO_FEW_POINTS,
    "bot.{}": [*BUILT_IN, "threshold:", "by-dice:"],
    "button.{}": first_arguments("button"),
    "card.{}": [*CARD_LINES, *CARD_KEYS.split(), *first_arguments("words")],
    "column.{}": [*reviews._COLUMNS, "turn", "decisions", "error"],
    "count.{}": TRAPS,
    "effect.{}": {*typing.get_args(standings.EffectKind)} - {"set"},
    "event.{}": {*typing.get_args(game.Outcome), "bust.empty", "overshoot.empty"} - {"scored"},
    "help.{}": display._HELP_TOPICS,
    "kind.{}": KINDS,
    "mark.{}": TRAPS,
    "name.{}": [],  # a name that has no entry stays in English
    "needs.{}": [*HURDLES, "barrel", "exact", "open"],
    "not_modelled.{}": rule_keys._NOT_MODELLED.values(),
    "os.{}": [],  # an error that has no entry is told in the system's own words
    "position.{}": [*standings.COUNTERS, "score", "opponent", "turn", "to_move"],
    "position.turn_{}": ["past_barrel", "past_target", "wins"],
    "refused.{}": [*first_arguments("refusal"), *HURDLES, *VERDICTS],
    "rule.{}": {*RULES} - {"target", "scoring", "straights"},  # other sentences tell these three
    "rule_set.{}": [*RULE_SETS, "file", "other"],
    "rules.only_one.{}": ["barrel", "dump_truck"],
    "sheet.{}": sheet._MARKS,
    "stats.{}": ["draw", "unfinished"],
    "switch.{}": RULES,
    "switch.{}.about": RULES,
    "switch.{}.short": RULES,
    "why.{}": CAUSES.split(),
    "why.landing.{}": TRAPS,
    "would.{}": [*TRAPS, "sit", "truck", "push.several", "overtake.several"],
}


def fields(text):
    """Return the names of the facts that a text fills in."""
    return {name for _, name, _, _ in string.Formatter().parse(text) if name} - ENGLISH_ONLY


def test_each_entry_has_both_languages_and_russian_asks_for_no_other_facts():
    for key, (english, russian) in TEXTS.items():
        assert english.strip(), key
        # An English text that has a word in it must have Cyrillic in its translation.
        if re.search("[a-z]{3}", re.sub("{.*?}", "", english)) and key != "button.language":
            assert re.search("[а-яё]", russian.lower()), key
        if not key.startswith("usage."):  # their English is typer's own text
            assert fields(russian) <= fields(english), key
        assert english.isascii() or key.startswith("board."), key  # a terminal may have only ASCII


def test_no_key_is_given_twice():
    assert sum(len(topic.TEXTS) for topic in TOPICS) == len(TEXTS)


def test_every_key_that_the_source_spells_out_is_there():
    named = set(re.findall(rf"""["']((?:{KEY_PREFIXES})\.[\w.]*\w)["']""", SOURCE))
    named |= first_arguments("say") | first_arguments("Message")
    # File names such as settings.json and memory.max only look like keys.
    files = {name for name in named if re.search(r"\.(json|js|css|html)$|^memory\.[ml]", name)}
    assert len(named) > 300  # This shows that the search itself works.
    assert named - files - {*BUILT["why.{}"]} - TEXTS.keys() <= {"button.", "rule_set."}


def test_every_key_that_the_source_builds_is_there():
    in_python = re.findall(rf"""\bf["']((?:{KEY_PREFIXES})\.[\w.]*\{{.*?\}}[\w.]*)["']""", SOURCE)
    in_templates = re.findall(rf'"((?:{KEY_PREFIXES})\.)" \+', SOURCE)
    forms = {re.sub("{.*}", "{}", text) for text in in_python} | {f"{s}{{}}" for s in in_templates}
    assert forms == BUILT.keys()
    keys = {form.format(word) for form, words in BUILT.items() for word in words}
    assert keys - TEXTS.keys() == set()


def test_russian_plurals():
    forms = "очко", "очка", "очков"
    found = [plural(n, forms).split()[1] for n in (1, 2, 5, 11, 12, 21, 24, 111, 0)]
    assert found == ["очко", "очка", "очков", "очков", "очков", "очко", "очка", "очков", "очков"]
