import codecs
import json
import statistics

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


@pytest.fixture(scope="module")
def reviews():
    return [th.review(played(seed)) for seed in range(300)]


def test_the_books_balance(reviews):
    for review in reviews:
        own, other = review.players
        assert review.result in (0, 1)
        assert review.result == pytest.approx(
            review.start + own.luck - other.luck - own.error + other.error, abs=1e-9
        )


def test_luck_averages_zero(reviews):
    for seat in range(2):
        lucks = [review.players[seat].luck for review in reviews]
        assert abs(statistics.mean(lucks)) < 3 * statistics.stdev(lucks) / len(lucks) ** 0.5


def test_best_play_makes_no_error():
    review = th.review(played(2, names=("optimal", "random")))
    assert review.players[0].error == 0 < review.players[1].error
    assert {step.event.player for step in review.worst()} == {1}


def test_a_move_s_error_is_what_it_gives_up():
    game = th.Game(dice=["15233"])
    game.roll()
    game.play("bank")
    roll, move = th.review(game).to_frame().itertuples()
    assert roll.luck == pytest.approx(0.514189020197 - 0.521833962396)
    assert (move.error, move.better) == (pytest.approx(0.514189020197 - 0.499281519058), "keep 1")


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
    ],
)
def test_only_what_is_new_needs_version_2(tmp_path, news, version):
    record = th.Record(**{"rules": SHORT} | news)
    record.save(tmp_path / "x.json")
    written = json.loads((tmp_path / "x.json").read_bytes())
    assert written["version"] == version
    assert (list(written) == list(json.loads(SAMPLE.read_bytes()))) == (version == 1)
    assert th.Record.load(tmp_path / "x.json") == record


@pytest.mark.parametrize("seed", range(8))
def test_the_books_balance_under_the_folk_rules(seed):
    review = th.review(th.Record.of(played(seed, SMALL_FOLK)))
    own, other = review.players
    assert review.result in (0, 1)
    assert review.result == pytest.approx(
        review.start + own.luck - other.luck - own.error + other.error, abs=1e-9
    )


def test_a_turn_given_by_its_total_is_neither_luck_nor_error():
    review, solution = th.review(th.Record(rules=SHORT, events=["+25", "bust"])), th.solve(SHORT)
    assert [(p.decisions, p.error, p.luck) for p in review.players] == [(0, 0, 0), (0, 0, 0)]
    assert review.passed_over == 2
    assert review.passed_over_change == pytest.approx(
        solution.win_probability(25, 0) - solution.win_probability(0, 0)
    )
    assert "passes over 2 turns" in repr(review)
