import csv
import errno
import json
import os
from pathlib import Path

import pytest

import thousand as th

SAMPLE = Path(__file__).parent.parent / "samples" / "tournament-v1.json"


@pytest.fixture(scope="module")
def result():
    field = {"=1+1": "threshold:20", "<b>Маша": "optimal", "random": "random"}
    return th.tournament(field, th.Rules(target=100, opening=20), games=1000, seed=1)


def test_the_sample_of_version_1_opens_whole(result):
    old = th.Tournament.load(SAMPLE)
    assert (old.rules, old.names, old.seed, old.made_by) == (result.rules, result.names, 1, "1.0.0")
    for column in ("first", "overall", "low", "high", "games"):
        assert old.to_frame()[column].tolist() == pytest.approx(result.to_frame()[column].tolist())


def test_a_saved_result_loads_equal(result, tmp_path):
    result.save(tmp_path / "x.json")
    assert th.Tournament.load(tmp_path / "x.json") == result != th.tournament(rules=result.rules)


def test_each_cell_says_if_it_is_exact(result):
    assert result.exact.to_numpy().tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]
    cell = result.to_frame().set_index(["strategy", "opponent"]).loc["random", "=1+1"]
    assert cell.low < cell.overall < cell.high
    assert "95% interval" in str(result)


def test_names_stay_text(result, tmp_path):
    result.save(tmp_path / "x.csv")
    with (tmp_path / "x.csv").open(encoding="utf-8-sig") as file:
        heading, first, *_ = csv.reader(file)
    assert heading == ["strategy", "'=1+1", "<b>Маша", "random"]
    assert (first[0], float(first[2])) == ("'=1+1", result.win.iloc[0, 1])
    assert "<b>" not in result._repr_html_()
    assert "\x1b" not in th.strategy("easy", name="\x1b[2J").name


@pytest.mark.parametrize("trouble", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_whole(result, tmp_path, monkeypatch, trouble):
    def fail(_):
        raise trouble

    (tmp_path / "x.json").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(trouble)):
        result.save(tmp_path / "x.json")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer release"),
        ({"format": "thousand-game"}, "should be"),
        ({"names": ["a", "b"]}, "2 rows of 2"),
        ({"win": [[0.5, 7, 0]] * 3}, "holds 7"),
        ({"sampled": [{"row": 1}]}, "missing"),
    ],
)
def test_a_damaged_file_names_the_cause(tmp_path, change, cause):
    (tmp_path / "x.json").write_text(json.dumps(json.loads(SAMPLE.read_bytes()) | change))
    with pytest.raises(th.InvalidInputError, match=cause):
        th.Tournament.load(tmp_path / "x.json")
