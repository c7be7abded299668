import json
import signal
import subprocess
import sys
import time

import pytest


def test_rules_round_trip_and_flags_override_the_file(cli):
    flags = "--start", "--trap", "--trap-zone", "200-295", "--partial-bank"
    (cli.folder / "my.toml").write_text(cli.text("rules", "--toml", *flags))
    rules = cli.json("rules", "--rules", "my.toml", "--target", 500, "--no-start")
    assert (rules["target"], rules["opening"], rules["partial_bank"]) == (500, 0, True)
    assert rules["traps"] == [[200, 295], [500, 600]]


def test_solve(cli):
    assert "52.18%" in cli.text("solve")
    assert cli.json("solve", "--rules", "pig")["fewest_turns"] == pytest.approx(12.545232352)


def test_an_infinite_figure_is_null(cli):
    table = "\n".join(f'"{face}" = 1' for face in range(1, 7))
    (cli.folder / "safe.toml").write_text(f"dice = 1\ntarget = 9\n[scoring]\n{table}")
    assert cli.json("solve", "--rules", "safe.toml")["best_turn_points"] is None


def test_advise(cli):
    assert "55 + 15 = 70" in cli.text("advise", "--turn", 55, "2,5", 1)
    assert "отложить 1, бросить 4 кубика" in cli.text("advise", 15233, LC_ALL="ru_RU.UTF-8")
    best = cli.json("advise", 3, 3, 2, 5, 1)["moves"][0]
    assert best == {"keep": [1], "points": 10, "bank": False, "loss": 0} | {
        "win": pytest.approx(0.514189020197)
    }
    assert cli.json("advise", "--start", "--turn", 45, "--dice-left", 1)["bank"] is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("advise 1 7", "'7' is no such face"),
        ("advise 111111", "too many dice"),
        ("advise --me -5 1", "negative"),
        ("advise --opponent 7 1", "opponent's score is 7"),
        ("advise --me 1000 1", "below the target"),
        ("advise --dice-left 0", "at least 1"),
        ("advise", "either the dice"),
        ("solve --target 1003", "never be hit"),
        ("solve --target 50000", "2,000"),
        ("solve --target many", "--target"),
        ("solve --trap-zone 600-500", "reversed"),
        ("solve --rules pigg", "did you mean 'pig'"),
        ("solve --rules absent.toml", "no such file"),
        ("slove", "slove"),
        ("match optimal treshold:30", "did you mean"),
        ("tournament --out absent/x.json", "folder does not exist"),
        ("tournament --out x.txt", ".json or .csv"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(cli, words, cause):
    assert cause in cli.error(*words.split())


def test_contests_with_a_strategy_from_a_file(cli):
    (cli.folder / "mine.py").write_text("print('noise')\ndef hold(turn):\n    return turn >= 30\n")
    done = cli("match", "mine.py:hold", "threshold:40", "--json")
    assert json.loads(done.stdout)["first"] == pytest.approx(0.661542475)
    result = cli.json(
        "tournament", "threshold:5..15", "optimal", "--target", 100, "--out", "t.json"
    )
    assert result["ranking"][0] == "optimal"
    assert result == json.loads((cli.folder / "t.json").read_text())
    assert cli.json("exploit", "threshold:30", "--target", 100)["mistakes"][0]["loss"] > 0
    assert "1,000 games with seed 4" in cli.text(
        "simulate", "easy", "hard", "--games", 1000, "--seed", 4
    )
    assert "catch-up" in cli.text("strategies")


def test_ctrl_c_leaves_no_traceback(cli):
    with subprocess.Popen(cli.argv("solve", "--target", 10000), stderr=subprocess.PIPE) as process:
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=20), process.stderr.read()) == (130, b"")


def test_importing_loads_nothing_heavy():
    code = "import sys, thousand, thousand.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pandas", "matplotlib"} & set(loaded)
