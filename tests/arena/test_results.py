import csv
import errno
import json
import os
from pathlib import Path

import openpyxl
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK, write_files
from thousand.arena.result_page import without_folders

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
        ({"version": 4}, "newer release"),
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


def test_rules_of_version_3_make_it_version_3_and_its_sample_opens_whole(tmp_path):
    rules = SMALL_FOLK.replace(barrel_jump=True)
    result = th.tournament(["threshold:20", "threshold:40"], rules)
    result.save(tmp_path / "x.json")
    assert json.loads((tmp_path / "x.json").read_bytes())["version"] == 3
    old = th.Tournament.load(SAMPLE.with_name("tournament-v3.json"))
    assert (old.rules, old.names, old.sources) == (rules, result.names, result.sources)
    for each in (old, result):  # The figure comes from a separate solver.
        assert each.first.iloc[0, 1] == pytest.approx(0.5431936595, abs=1e-9)


def test_a_wholly_sampled_result_says_so_in_one_line():
    result = th.tournament(["random"] * 4, th.Rules(target=50), games=100, seed=1)
    table, notes = str(result).split("\n\n")
    assert notes.startswith("Chances to win in percent, all sampled: 100 games a pairing, seed 1.")
    assert "\n" not in notes
    assert "~" not in table


def test_a_page_has_no_full_paths_and_names_its_rules_in_words(tmp_path):
    folder = tmp_path / "Mrs O'Hara (7b)"
    write_files(folder, {"ann.py": "def hold(turn): return turn > 20", "bob.py": "1 / 0"})
    result = th.tournament([folder, "easy"], th.Rules(target=50), keep_going=True)
    result.save(tmp_path / "x.html")
    page = (tmp_path / "x.html").read_text(encoding="utf-8")
    assert all(text in page for text in (">ann.py:hold<", "bob.py", "Rules: 5 dice", "50"))
    assert not any(text in page for text in ("Hara", tmp_path.parent.name, "Rules("))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"'x' (C:\Users\Ann Lee\x.py:3) raised", "'x' (x.py:3) raised"),
        (r"\\school\share\x.py", "x.py"),
        ("~/class/x.py failed: no file '/home/ann/data.txt'", "x.py failed: no file 'data.txt'"),
        ("/home/ann/w.csv has 3/4 of the rows", "w.csv has 3/4 of the rows"),
        ("/home/ann/w.csv, and/or more", "w.csv, and/or more"),
        ("/home/ann/data has 3/4, or 6 / 8", "data has 3/4, or 6 / 8"),
        ("no '/home/ann/data' to read/write", "no 'data' to read/write"),
        ("/home/ann/data is not ~/data", "data is not data"),
        ("/home/ann.lee/O'Neil 3/4/v1.2 final/x.py", "x.py"),
        ("class/x.py:3: 1 / 0 and 1/2", "class/x.py:3: 1 / 0 and 1/2"),
    ],
)
def test_only_full_paths_lose_their_folders(text, shown):
    assert without_folders(text) == shown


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
