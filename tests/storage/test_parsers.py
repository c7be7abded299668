"""Any input gives a value or our own error, and what is written reads back equal."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thousand as th
from tests.helpers.brute_force import small_rules
from tests.helpers.games import played
from thousand.core.scoring import read_dice, write_dice
from thousand.play.terminal import commands
from thousand.roster.loading import field

SAMPLES = Path(__file__).parent.parent / "samples"
READERS = {
    "rules-v1.toml": th.Rules.load,
    "game-v1.json": th.Record.load,
    "tournament-v1.json": th.Tournament.load,
}

faces = st.lists(st.integers(1, 6), min_size=1, max_size=6).map(tuple)
names = st.text(st.characters(), min_size=1, max_size=4).filter(str.strip)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=6,
)


def near(*words):
    """Text that is made of a parser's own words, and of anything else."""
    pieces = st.sampled_from([*words, *"0156 ,-", "9" * 5000]) | st.text(
        st.characters(), max_size=2
    )
    return st.lists(pieces, max_size=6).map("".join)


def ours():
    return contextlib.suppress(th.ThousandError)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@given(near("⚀", "(", "٣") | values)
def test_any_dice(given_dice):
    with ours():
        assert set(read_dice(given_dice)) <= {1, 2, 3, 4, 5, 6}


@given(faces, st.booleans())
def test_dice_and_moves_read_back(roll, bank):
    assert read_dice(write_dice(roll)) == roll
    move = th.Move(keep=roll, bank=bank)
    assert th.Move.parse(str(move)) == th.Move.parse(str(move).upper()) == move


@settings(max_examples=300)
@given(near("bank", "keep", "записать", "r", "\n"))
def test_any_line_is_a_legal_move_or_refused(line):
    game = th.Game(position=th.Position(roll=(1, 5, 1, 6, 1)))
    with ours():
        assert game.check(line) in game.legal_moves()
    with ours():
        assert commands.read_move(game, *commands.split(line)) in game.legal_moves()


@settings(max_examples=300)
@given(near("threshold:", "by-dice:", "optimal", "..", ":", ".py", "~", "\0"))
def test_any_strategy_name_gives_one_that_reads_back_or_is_refused(name):
    with ours():
        for player in field([name], th.Rules())[0]:
            assert th.strategy(player.name).name == player.name


@given(st.dictionaries(st.sampled_from([*th.Rules().to_dict(), "extra_scoring"]), values))
def test_any_keys_are_rules_that_read_back_or_are_refused(keys):
    with ours():
        rules = th.Rules.from_dict(keys)
        assert th.Rules.from_dict(rules.to_dict()) == rules


@pytest.mark.parametrize("sample", READERS)
@settings(max_examples=200)
@given(
    start=st.floats(0, 1),
    cut=st.integers(0, 30),
    patch=st.binary(max_size=4)
    | near(*'[]{}"=.\n', "nan").map(lambda t: t.encode(errors="ignore")),
)
def test_any_damage_to_a_file(folder, sample, start, cut, patch):
    content = (SAMPLES / sample).read_bytes()
    place = int(start * len(content))
    (folder / sample).write_bytes(content[:place] + patch + content[place + cut :])
    with ours():
        assert repr(READERS[sample](folder / sample))


@pytest.mark.parametrize("sample", ["game-v1.json", "tournament-v1.json"])
@settings(max_examples=300)
@given(data=st.data(), value=values)
def test_any_value_anywhere_in_a_json_file(folder, sample, data, value):
    whole = inner = json.loads((SAMPLES / sample).read_bytes())
    while True:
        key = data.draw(
            st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))
        )
        if not (isinstance(inner[key], dict | list) and inner[key] and data.draw(st.booleans())):
            break
        inner = inner[key]
    inner[key] = value
    (folder / sample).write_text(json.dumps(whole))
    with ours():
        loaded = READERS[sample](folder / sample)
        assert repr(loaded)
        loaded.save(folder / "again.json")
        assert READERS[sample](folder / "again.json") == loaded


@settings(max_examples=40)
@given(small_rules(), st.integers(0, 2**64 - 1), names, names)
def test_records_read_back(folder, rules, seed, a, b):
    record = th.Record.of(played(seed, rules, ("random", "random")), [a, b])
    record.save(folder / "game.json")
    assert th.Record.load(folder / "game.json") == record


@settings(max_examples=20)
@given(small_rules(), st.lists(names, min_size=3, max_size=3, unique=True))
def test_results_read_back(folder, rules, labels):
    entrants = dict(zip(labels, ["optimal", "random", "threshold:2"], strict=True))
    result = th.tournament(entrants, rules, games=50, seed=1)
    result.save(folder / "result.json")
    loaded = th.Tournament.load(folder / "result.json")
    assert loaded == result
    assert np.array_equal(loaded.win, result.win, equal_nan=True)
