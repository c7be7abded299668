import codecs
import dataclasses
import pickle
import warnings
from pathlib import Path

import pytest
from hypothesis import given

import thousand as th
from tests.helpers.brute_force import small_rules

SAMPLE = Path(__file__).parent.parent / "samples" / "rules-v1.toml"
HOUSE = th.Rules(
    opening=50, traps=[(500, 600)], scoring={**th.Rules().scoring, "12345": 125, "23456": 250}
)


def load(tmp_path, content):
    path = tmp_path / "my.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return th.Rules.load(path)


def test_rules_are_frozen_hashable_values():
    rules = th.Rules(traps=[[500, 600], (100, 200)])
    assert {rules: 1}[th.Rules(traps=((100, 200), (500, 600)))] == 1
    assert pickle.loads(pickle.dumps(rules)) == rules != th.Rules()
    with pytest.raises(dataclasses.FrozenInstanceError):
        rules.target = 5
    with pytest.raises(TypeError):
        rules.scoring["1"] = 5


def test_the_sample_of_version_1_opens():
    assert th.Rules.load(SAMPLE) == HOUSE


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1251"),
        lambda text: text.upper().encode(),
        lambda text: text.replace("exact_finish", "Exact-Finish").replace("true", "True").encode(),
        lambda text: text.replace(" ", "\u00a0").replace('"12345"', "“5 4 3 2 1”").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, save):
    assert load(tmp_path, save(SAMPLE.read_text(encoding="utf-8"))) == HOUSE


def test_scoring_replaces_the_table_and_extra_scoring_changes_it(tmp_path):
    rules = load(tmp_path, '[scoring]\n"1" = 10\n"2" = 5\n[extra_scoring]\n"2" = 0\n"33" = 20')
    assert rules.scoring == {"1": 10, "33": 20}


def test_groups_of_more_dice_than_the_game_has_are_ignored():
    assert th.Rules(dice=2, scoring={"1": 10, "222": 1}).step == 10


@given(small_rules(folk=True) | small_rules())
def test_written_rules_read_back_equal(tmp_path_factory, rules):
    assert load(tmp_path_factory.getbasetemp(), rules.to_toml()) == rules
    assert th.Rules.from_dict(rules.to_dict()) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("targt = 500", "did you mean 'target'"),
        ('target = "500"', "target must be a whole number"),
        ("dice = true", "dice must be a whole number"),
        ("partial_bank = 1", "true or false"),
        ("dice = 5\ntarget = = 5", "broken TOML.*line 2"),
        ("traps = [[600, 500]]", "reversed"),
        ("traps = [500, 600]", "list of pairs"),
        ("[scoring]", "nothing scores"),
        ('[scoring]\n"7" = 5', "faces from 1 to 6"),
        ('[scoring]\n"15" = 5\n"51" = 10', "twice"),
        ('[extra_scoring]\n"12345" = 125\nopening = 50', "move it above"),
        ("target = 1003", "never be hit exactly"),
        ('target = 7\n[scoring]\n"1" = 3\n"2" = 5', "never be hit exactly"),
        ("target = 10005", "2,000 scoring steps"),
        ("dice = 7", "at most 6"),
        ("version = 99\nnew_key = 1", "newer release"),
        ("болты = true", "write bolt_fine = 100"),
        ("bolts = 3", "write bolt_fine = 100"),
        ("бочка = 880", "write barrel = 880"),
        ("barrel = true", "write barrel = 880"),
        ("barrel = false", "write barrel = 0"),
        ("pits = true", r"write traps = \[\[200, 295"),
        ("overtaking = true", "write overtake_fine = 50"),
        ("barel_tries = 2", "did you mean 'barrel_tries'"),
        ("last_round = true", "a last round is not modelled"),
        ("bolt_fine = 33", "bolt_fine is 33.*multiple of 5"),
        ("barrel = 880\nbarrel_fine = 7", "barrel_fine is 7"),
        ("barrel = 880\nbarrel_fine = 0", "above 0"),
        ("barrel = 1000", "below the target"),
        ("barrel = 500\ndump_truck = 555", "below the barrel"),
        ('base = "fokl"', "did you mean 'folk'"),
        ("[extra_scoring]\npairs = 750", "faces from 1 to 6"),
        ('[extra_scoring]\n"1-5" = 125', "two dice or a straight"),
        ('[extra_scoring]\n"aab" = 5\n"abb" = 10', "two patterns"),
        ('[extra_scoring]\n"12345" = 125\nbolts = true', "write bolt_fine"),
        ("players = 3", "--seats"),
        ("barrel = [300, 600, 880]", "only one barrel is modelled"),
        ("dump_truck = [555, 777]", "only one dump truck is modelled"),
        ("jump = true", "write barrel_jump = true"),
        ("overtake_from_equal = true", "write overtake_from_level = true"),
        ("level_fine = 50", "landing level is not modelled"),
        ("start = true", "opening = 50"),
        ("target = 500\nTarget = 600", "twice"),
        pytest.param("traps = " + "[" * 5000, "nested", id="deep"),
        pytest.param("#" * 1_000_001, "limit of 1 MB", id="large"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, text, cause):
    with pytest.raises(th.InvalidInputError, match=f"my.toml: .*{cause}"):
        load(tmp_path, text)


def test_a_target_that_only_the_moves_put_out_of_reach():
    # Both dice always score and must be kept, so every total is even.
    scoring = dict.fromkeys("123456", 1)
    with pytest.raises(th.InvalidInputError, match="never be hit"):
        th.Game(th.Rules(dice=2, target=3, partial_keep=False, scoring=scoring))


def test_the_sample_of_version_2_opens():
    assert th.Rules.load(SAMPLE.with_name("rules-v2.toml")) == th.Rules.load("folk", bolt_fine=50)


def test_only_a_new_rule_makes_version_2():
    old = "version dice target exact_finish opening traps partial_keep partial_bank"
    assert list(HOUSE.to_dict()) == [*old.split(), "must_roll_hot_dice", "scoring"]
    assert HOUSE.to_dict()["version"] == 1
    assert th.Rules(min_bank=30).to_dict()["version"] == 2


def test_a_base_and_patterns(tmp_path):
    text = 'base = "farkle"\n[extra_scoring]\n"aabbcc" = 1500\n"112233" = 50\n"1-2-3-4-5-6" = 2500'
    rules = load(tmp_path, text)
    assert len(rules.scoring) == len(th.Rules.load("farkle").scoring) + 20 + 1
    rolls = ["446622", "112233", "6-5-4-3-2-1", "222244"]
    assert [th.score(roll, rules) for roll in rolls] == [1500, 200, 2500, 200]


def test_extra_scoring_wherever_rules_are_made():
    straights = {"12345": 125, "23456": 250}
    assert th.Rules(opening=50, traps=[(500, 600)], extra_scoring=straights) == HOUSE
    assert th.Rules().replace(extra_scoring=straights).scoring == HOUSE.scoring
    folk = th.Rules.load("folk", extra_scoring={"aaa": 5})
    assert (folk.scoring["12345"], folk.scoring["111"]) == (125, 5)
    assert dataclasses.replace(folk, target=2000).scoring == folk.scoring


@pytest.mark.parametrize(
    "changes",
    [
        {"target": 300, "traps": [(500, 600)]},
        {"barrel": 400, "traps": [(500, 600)]},
        {"traps": [(501, 504)]},
        {"partial_keep": False, "partial_bank": True},
        {"barrel_tries": 2},
        {"bolt_fine": 50, "bolts_when_stuck": True},
        {"min_bank": 5},
    ],
)
def test_a_rule_that_can_have_no_effect_is_warned_of(changes):
    with pytest.warns(UserWarning, match="can have no effect") as caught:
        rules = th.Rules(**changes)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert th.Rules.from_dict(rules.to_dict()) == rules
        th.Rules.load("folk")


def test_set_changes_any_switch(cli):
    flags = ["bolt_fine=50", "barrel-push=off", "traps=100-150", "extra_scoring.aabbb=70"]
    found = cli.json("rules", "--rules", "folk", *(f"--set={flag}" for flag in flags))
    changes = {"barrel_push": False, "traps": [(100, 150)], "extra_scoring": {"aabbb": 70}}
    assert found == th.Rules.load("folk", bolt_fine=50, **changes).to_dict()
    assert "write barrel = 880" in cli.error("rules", "--set", "barrel=true")
    assert "KEY=VALUE" in cli.error("rules", "--set", "barrel")
    assert "two different" in cli.error("rules", "--set", "target=500", "--target", "600")
    assert "can have no effect" in cli("rules", "--target", "300", "--trap").stderr


def test_a_base_with_no_quotes_and_a_trap_as_on_the_command_line(tmp_path):
    typed = load(tmp_path, 'base = folk\ntraps = ["100-150"]')
    assert typed == th.Rules.load("folk", traps=[(100, 150)])


def test_only_the_two_variants_need_version_3():
    folk = th.Rules.load("folk")
    sample = th.Rules.load(SAMPLE.with_name("rules-v3.toml"))
    assert sample == folk.replace(barrel_jump=True, overtake_from_level=True)
    assert [rules.to_dict()["version"] for rules in (folk, sample)] == [2, 3]
