import csv
import errno
import json
import os
from pathlib import Path

import openpyxl
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK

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


def test_a_result_is_kept_beside_a_file_that_is_open_in_excel(result, tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    for name in ("x.json", "x (2).json"):
        (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(PermissionError, match=r"another program; the result is in .*x \(3\).json"):
        result.save(tmp_path / "x.json")
    assert th.Tournament.load(tmp_path / "x (3).json") == result
    assert [file.read_text() for file in tmp_path.iterdir()].count("old") == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer release"),
        ({"version": 2}, "'sources' is missing"),
        ({"version": 2, "sources": ["a"], "dropped": []}, "one for each name"),
        ({"version": 2, "sources": [], "dropped": [{"name": "a", "reason": 1}]}, "some text"),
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


def test_a_result_with_nothing_new_is_version_1_key_for_key(result, tmp_path):
    result.save(tmp_path / "x.json")
    new, old = (json.loads(path.read_bytes()) for path in (tmp_path / "x.json", SAMPLE))
    assert (list(new), list(new["sampled"][0])) == (list(old), list(old["sampled"][0]))
    assert (new["version"], new["rules"]) == (1, old["rules"])


def test_folk_rules_make_it_version_2(tmp_path):
    result = th.tournament(["easy", "threshold:20"], SMALL_FOLK)
    result.save(tmp_path / "x.json")
    assert json.loads((tmp_path / "x.json").read_bytes())["version"] == 2
    assert th.Tournament.load(tmp_path / "x.json") == result


def test_the_sample_of_version_2_opens_whole(tmp_path):
    sample = SAMPLE.with_name("tournament-v2.json")
    old = th.Tournament.load(sample)
    assert old.rules == SMALL_FOLK
    assert old.sources == {"ann": "class/ann.py:hold", "base": "optimal", "random": "random"}
    assert [each["name"] for each in old.dropped] == ["bob"]
    old.save(tmp_path / "x.json")
    assert json.loads((tmp_path / "x.json").read_bytes()) == json.loads(sample.read_bytes())


def test_a_sampled_ranking_s_interval_holds_the_exact_mean():
    def hold(turn, rng):  # which has it sampled
        return turn >= 20

    rules, others = th.Rules(target=50), ["threshold:5", "threshold:40"]
    truth = th.tournament(["threshold:20", *others], rules).ranking.overall["threshold:20"]
    results = [th.tournament([hold, *others], rules, games=50, seed=seed) for seed in range(20)]
    rows = [result.ranking.loc["hold"] for result in results]
    assert sum(row.low <= truth <= row.high for row in rows) >= 18
    assert all(row.low < row.overall < row.high < row.low + 0.3 for row in rows)
    assert f"{100 * rows[0].low:.1f} to {100 * rows[0].high:.1f}" in str(results[0])


def test_a_workbook_has_numbers_and_no_formulas(result, tmp_path):
    result.save(tmp_path / "x.xlsx")
    heading, first, *_ = openpyxl.load_workbook(tmp_path / "x.xlsx").active.rows
    assert [cell.value for cell in heading] == ["strategy", *result.names]
    assert [cell.data_type for cell in first] == ["s", "n", "n", "n"]
    assert first[2].value == pytest.approx(result.win.iloc[0, 1])


def test_a_page_stands_alone_and_keeps_names_as_text(result, tmp_path):
    result.dropped = [{"name": "<i>x", "reason": "<script>alert(1)</script>"}]
    result.save(tmp_path / "x.html")
    result.dropped = []
    page = (tmp_path / "x.html").read_text(encoding="utf-8")
    assert not any(text in page for text in ("<b>", "<i>", "<script", "http", "src=", "href="))
    assert page.count("&lt;b&gt;Маша") >= 2
    assert "&lt;script&gt;" in page
    assert f">{100 * result.win.iloc[0, 1]:.1f}<" in page


def test_a_huge_sampled_field_is_refused_where_it_would_not_fit(monkeypatch):
    monkeypatch.setenv("THOUSAND_MEMORY", "3G")  # 2.4 may be used, and it was measured at 2.7
    with pytest.raises(th.LimitError, match="a field of 2,000"):
        th.tournament(["random"] * 2000, th.Rules(target=20))
