import codecs
import json

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SHORT, SMALL_FOLK, played


def test_the_sample_of_version_1_opens_whole():
    record = th.Record.load(SAMPLE)
    assert (record.rules, record.first, record.seed, record.real_dice) == (SHORT, 0, 7, False)
    assert record.players == (th.Player("Маша"), th.Player("easy", "easy"))
    assert record.replay().position == th.Position(
        scores=(50, 0), dice_left=5, roll=(1, 5, 2, 3, 3)
    )


def test_a_record_reads_back_equal(tmp_path):
    game = played(1)
    record = th.Record.of(game, ["A", "Б"])
    record.save(tmp_path / "game.json")
    assert th.Record.load(tmp_path / "game.json") == record
    assert record.replay().history == game.history


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
        lambda text: (
            text.replace("roll 1 5", " ROLL  1,5").replace('"events"', '"Events"').encode()
        ),
    ],
)
def test_a_record_reads_the_same_however_it_is_saved(tmp_path, save):
    (tmp_path / "x.json").write_bytes(save(SAMPLE.read_text(encoding="utf-8")))
    assert th.Record.load(tmp_path / "x.json") == th.Record.load(SAMPLE)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-20].encode(), r"damaged JSON at line \d+"),
        (lambda text: b"", "empty"),
        (lambda text: text.encode("cp1251"), "save the file as UTF-8"),
        (
            lambda text: text.replace('"version": 1,\n', '"version": 99,\n').encode(),
            "newer release",
        ),
        (lambda text: text.replace("keep 1", "bank 1 5").encode(), "event 2, 'bank 1 5': Start"),
        (lambda text: text.replace("roll 1", "roll 7").encode(), "event 1, .*no such face"),
        (lambda text: text.replace('"first": 0', '"first": 2').encode(), "first must be at most 1"),
        (lambda text: b"[" * 100_000, "nested"),
    ],
)
def test_a_damaged_record_says_where_and_why(tmp_path, damage, cause):
    (tmp_path / "x.json").write_bytes(damage(SAMPLE.read_text(encoding="utf-8")))
    with pytest.raises(th.InvalidInputError, match=f"x.json: .*{cause}"):
        th.Record.load(tmp_path / "x.json")


def test_a_record_that_could_not_be_loaded_is_not_saved(tmp_path):
    record = th.Record(rules="pig", players=["A", "B"], events=["roll 3", "keep 4"])
    with pytest.raises(th.InvalidInputError, match="event 2"):
        record.save(tmp_path / "x.json")
    assert not list(tmp_path.iterdir())


def test_the_sample_of_version_2_opens_whole(tmp_path):
    sample = SAMPLE.with_name("game-v2.json")
    record = th.Record.load(sample)
    assert (record.rules, record.scores) == (
        th.Rules.load("folk"),
        (th.Standing(480, bolts=2), 860),
    )
    assert record.replay().position.standings == (th.Standing(420), th.Standing(880, tries=1))
    record.save(tmp_path / "x.json")
    assert (tmp_path / "x.json").read_bytes() == sample.read_bytes()


@pytest.mark.parametrize(
    ("news", "version"),
    [
        ({}, 1),
        ({"scores": ("0", 0)}, 1),
        ({"scores": (50, 0)}, 2),
        ({"events": ["+45"]}, 2),
        ({"events": ["bust"]}, 2),
        ({"rules": SMALL_FOLK}, 2),
        ({"rules": SMALL_FOLK.replace(barrel_jump=True)}, 3),
        ({"players": "ABC"}, 3),
        ({"events": ["set 1 50"]}, 3),
        ({"undos": 1}, 3),
        ({"advice": False}, 3),
        ({"tutor": 0}, 3),
    ],
)
def test_a_record_is_written_in_the_oldest_version_that_holds_it(tmp_path, news, version):
    record = th.Record(**{"rules": SHORT} | news)
    record.save(tmp_path / "x.json")
    written = json.loads((tmp_path / "x.json").read_bytes())
    assert written["version"] == version
    assert (list(written) == list(json.loads(SAMPLE.read_bytes()))) == (version == 1)
    assert th.Record.load(tmp_path / "x.json") == record


def test_the_sample_of_version_3_opens_whole(tmp_path):
    sample = SAMPLE.with_name("game-v3.json")
    record = th.Record.load(sample)
    assert record.rules == th.Rules.load("folk", overtake_from_level=True)
    assert (len(record.players), record.undos, record.advice, record.tutor) == (3, 1, False, 0.01)
    standings = th.Standing(520), th.Standing(310, bolts=1), th.Standing(430, bolts=1)
    assert record.replay().position.standings == standings
    record.save(tmp_path / "x.json")
    assert (tmp_path / "x.json").read_bytes() == sample.read_bytes()
