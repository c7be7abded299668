"""Any input gives a value or our own error, and what is written reads back equal."""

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
from thousand.roster.names import built_in, family

SAMPLES = Path(__file__).parent.parent / "samples"
KINDS = {"rules": th.Rules, "game": th.Record, "tournament": th.Tournament}
READERS = {
    path.name: kind.load
    for name, kind in KINDS.items()
    for path in sorted(SAMPLES.glob(f"{name}-v*"))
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


def accepted(read, *given):
    """A list of what `read` makes of its input; empty if that is refused with our own error."""
    try:
        return [read(*given)]
    except th.ThousandError:
        return []


def assert_reads_back(loaded, folder):
    if isinstance(loaded, th.Rules):
        (folder / "again.toml").write_text(loaded.to_toml(), encoding="utf-8")
        assert th.Rules.load(folder / "again.toml") == loaded
    else:
        loaded.save(path := folder / f"{type(loaded).__name__}.json")
        assert type(loaded).load(path) == loaded


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("files")


@given(near("⚀", "(", "٣") | values)
def test_any_dice(given_dice):
    for roll in accepted(read_dice, given_dice):
        assert set(roll) <= {1, 2, 3, 4, 5, 6}


@given(faces, st.booleans())
def test_dice_and_moves_read_back(roll, bank):
    assert read_dice(write_dice(roll)) == roll
    move = th.Move(keep=roll, bank=bank)
    assert th.Move.parse(str(move)) == th.Move.parse(str(move).upper()) == move


@settings(max_examples=300)
@given(near("bank", "keep", "записать", "r", "\n"))
def test_any_line_is_a_legal_move_or_refused(line):
    game = th.Game(position=th.Position(roll=(1, 5, 1, 6, 1)))
    typed = accepted(lambda: commands.read_move(game, *commands.split(line)))
    for move in accepted(game.check, line) + typed:
        assert move in game.legal_moves()


def read_strategy_name(name):
    """Only built-in names are parsed here, because any other text may name a path to load."""
    for players in accepted(lambda: [built_in(member) for member in family(name, th.Rules())]):
        for player in players:
            assert built_in(player.name).name == player.name


@settings(max_examples=300)
@given(near("threshold:", "by-dice:", "optimal", "..", ":", ".py", "~", "\0"))
def test_any_strategy_name_gives_one_that_reads_back_or_is_refused(name):
    read_strategy_name(name)


def test_drawn_names_run_no_script_in_the_working_parent_or_home_folder(tmp_path):
    marker = tmp_path / "ran"
    for place in (Path.cwd(), Path.cwd().parent, Path.home()):
        assert place.resolve().is_relative_to(tmp_path.parent.resolve())
        (place / "planted.py").write_text(f"open({str(marker)!r}, 'w').close()")
    for name in (".", "..", "~", "planted.py", "../planted.py", "~/planted.py"):
        read_strategy_name(name)
    assert not marker.exists()

    accepted(th.strategy, "~/planted.py")  # Loading the script does leave the marker.
    assert marker.exists()


@given(
    st.dictionaries(
        st.sampled_from([*th.Rules.load("folk").to_dict(), "extra_scoring", "base"]), values
    )
)
def test_any_keys_are_rules_that_read_back_or_are_refused(keys):
    for rules in accepted(th.Rules.from_dict, keys):
        assert th.Rules.from_dict(rules.to_dict()) == rules


@pytest.mark.parametrize("sample", READERS)
@settings(max_examples=120)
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
    for loaded in accepted(READERS[sample], folder / sample):
        assert_reads_back(loaded, folder)


@pytest.mark.parametrize("sample", [name for name in READERS if name.endswith(".json")])
@settings(max_examples=150)
@given(data=st.data(), value=values)
def test_any_value_anywhere_in_a_json_file(folder, sample, data, value):
    content = inner = json.loads((SAMPLES / sample).read_bytes())
    while True:
        key = data.draw(
            st.sampled_from(list(inner if isinstance(inner, dict) else range(len(inner))))
        )
        if not (isinstance(inner[key], dict | list) and inner[key] and data.draw(st.booleans())):
            break
        inner = inner[key]
    inner[key] = value
    (folder / sample).write_text(json.dumps(content))
    for loaded in accepted(READERS[sample], folder / sample):
        assert_reads_back(loaded, folder)


@settings(max_examples=40)
@given(small_rules() | small_rules(folk=True), st.integers(0, 2**64 - 1), names, names)
def test_records_read_back(folder, rules, seed, a, b):
    record = th.Record.of(played(seed, rules, ("random", "random"), 200), [a, b])
    record.save(folder / "game.json")
    assert th.Record.load(folder / "game.json") == record


@pytest.mark.filterwarnings("ignore:.*cut off")
@settings(max_examples=20)
@given(small_rules() | small_rules(folk=True), st.lists(names, min_size=3, max_size=3, unique=True))
def test_results_read_back(folder, rules, labels):
    entrants = dict(zip(labels, ["optimal", "random", "threshold:2"], strict=True))
    result = th.tournament(entrants, rules, games=50, seed=1)
    result.save(folder / "result.json")
    loaded = th.Tournament.load(folder / "result.json")
    assert loaded == result
    assert np.array_equal(loaded.win, result.win, equal_nan=True)


@pytest.mark.parametrize("sample", READERS)
def test_each_sample_reads_back(folder, sample):
    assert_reads_back(READERS[sample](SAMPLES / sample), folder)


@given(st.integers(0, 999), st.booleans(), *[st.integers(0, 3)] * 3)
def test_standings_read_back(score, opened, bolts, tries, falls):
    standing = th.Standing(score, opened, bolts, tries, falls)
    assert th.Standing.parse(str(standing)) == standing


@given(near("bolts", "opened", "=", "болты"))
def test_any_text_is_a_standing_that_reads_back_or_is_refused(text):
    for standing in accepted(th.Standing.parse, text):
        assert th.Standing.parse(str(standing)) == standing
