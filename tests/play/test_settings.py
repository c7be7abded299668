"""The settings: their file, and the rules that a player types."""

import json
import shutil
from pathlib import Path

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SMALL_FOLK
from thousand.language.message import translated
from thousand.play import house_rules
from thousand.play.settings import Settings

FOLK = th.Rules.load("folk")
STORED = Path("home", "settings.json")


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (1, Settings(th.Rules(opening=50, traps=[(500, 600)]), ["Маша", ""], [None, "hard"], None)),
        (2, Settings(FOLK.replace(dump_truck=0), ["Маша", ""])),
        (
            3,
            Settings(
                FOLK.replace(bolt_fine=50, barrel_jump=True),
                ["Маша", "Петя", "", ""],
                [None, None, None, "easy"],
                2,
            ),
        ),
    ],
)
def test_each_sample_opens_whole_and_is_written_back_in_its_version(version, expected):
    sample = SAMPLE.with_name(f"settings-v{version}.json")
    STORED.parent.mkdir()
    shutil.copy(sample, STORED)
    assert Settings.recall() == expected
    Settings().apply(lambda settings: None)
    assert json.loads(STORED.read_bytes()) == json.loads(sample.read_bytes())


def test_a_rule_that_is_turned_off_and_on_has_its_value_again():
    for rules in (FOLK, SMALL_FOLK):
        settings = Settings(rules)
        for name in ("traps", "barrel", "straights"):
            settings.set_rule(name, "off")
            assert not house_rules.is_on(settings.rules, name)
            settings.set_rule(name, "on")
        assert settings.rules == rules


def test_every_value_that_is_shown_can_be_typed_back():
    for rules in (th.Rules(), FOLK):
        settings = Settings(rules)
        for name in house_rules.NUMBERS:
            settings.set_rule(name, house_rules.as_text(rules, name))
        assert settings.rules == rules


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("bolt_fine", "33", "Fine for three bolts: scores go in steps of 5"),
        ("bolt_fine", "-5", "Fine for three bolts: type a whole number"),
        ("target", "500", '"Barrel" (880) must be below "Target" (500)'),
        ("target", "0", "Target: type at least 1"),
        ("target", "99 000", "can be at most 10000"),
        ("barrel_fine", "0", "a fall must cost something"),
        ("barrel_tries", "21", "Tries on the barrel: type at most 20"),
        ("traps", "200", "Pits: type the lowest and the highest score"),
        ("traps", "300-200", "the lower score comes first: 200-300"),
        ("traps", "2000-2950", "the game ends at 1000"),
        ("straights", "125", "type the points for 1-2-3-4-5 and for 2-3-4-5-6"),
        ("straights", "123 250", "Straights: scores go in steps of 5"),
        ("barrel_push", "2", "type on or off"),
    ],
)
def test_a_wrong_value_is_explained_in_the_player_s_words(name, text, cause):
    settings = Settings(FOLK)
    with pytest.raises(th.InvalidInputError) as refused:
        settings.apply(lambda some: some.set_rule(name, text))
    assert cause in str(refused.value)
    assert not any("a" <= letter <= "z" for letter in translated(refused.value, "ru"))
    assert (settings.rules, STORED.exists()) == (FOLK, False)


def test_three_means_by_lot_only_at_a_table_of_two():
    settings = Settings()
    assert settings.read_first("3") is None
    settings.set_seats(4)
    assert [settings.read_first(word) for word in ("3", "bot", "lot")] == [2, 1, None]


def test_whoever_begins_still_does_when_a_seat_is_removed():
    settings = Settings(names=["Ann", "Ben", "Cy"], bots=[None] * 3, first=2)
    settings.remove_seat(0)
    assert settings.names[settings.first] == "Cy"
    with pytest.raises(th.InvalidInputError, match="2 to 8"):
        settings.remove_seat(0)


def test_a_bot_keeps_its_name_when_another_seat_is_removed():
    settings = Settings(names=[""] * 3, bots=[None, "easy", "hard"], bot_names={1: "R2", 2: "Hal"})
    settings.remove_seat(1)
    assert settings.bot_names == {1: "Hal"}
