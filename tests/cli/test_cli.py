import json
import shlex
import subprocess
import sys

import pytest

import thousand as th
from solvers.model import ConvergenceError
from tests.helpers.games import SMALL_FOLK, write_files
from thousand.cli import explain
from thousand.language.message import translated


def test_rules_round_trip_and_flags_override_the_file(cli):
    flags = "--start", "--trap", "--trap-zone", "200-295", "--partial-bank"
    (cli.folder / "my.toml").write_text(cli.text("rules", "--toml", *flags))
    rules = cli.json("rules", "--rules", "my.toml", "--target", 700, "--no-start")
    assert (rules["target"], rules["opening"], rules["partial_bank"]) == (700, 0, True)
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


def test_a_second_score_that_is_read_as_dice_is_warned_of(cli):
    assert "repeat --opponent" in cli("advise", "--opponent", 200, 315, 1, 5).stderr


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


def test_ctrl_c_in_a_solve_leaves_no_traceback():
    """The signal comes with the solve's first report of progress, so no timing is involved."""
    code = (
        "import signal, thousand.cli\n"
        "from thousand.system.progress import reporting_to\n"
        "with reporting_to(lambda *_: signal.raise_signal(signal.SIGINT)): thousand.cli.main()"
    )
    done = subprocess.run([sys.executable, "-c", code, "solve"], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"")


def test_importing_loads_nothing_heavy():
    code = "import sys, thousand, thousand.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pandas", "matplotlib"} & set(loaded)


def test_nothing_that_a_strategy_prints_reaches_standard_output(cli):
    (cli.folder / "loud.py").write_text(
        "import atexit, os, subprocess, sys\n"
        "print('noise'); print('noise', file=sys.__stdout__); os.write(1, b'noise')\n"
        "subprocess.run([sys.executable, '-c', 'print(\"noise\")'])\n"
        "atexit.register(os.write, 1, b'noise')\n"
        "def hold(turn): return turn >= 30\n"
    )
    done = cli("match", "loud.py", "threshold:30", "--target", 100)
    assert done.stdout.startswith("loud against threshold:30: 50.00%")
    assert (done.stdout.count("noise"), done.stderr.count("noise")) == (0, 5)


def test_wildcards_are_expanded_where_the_shell_leaves_them(cli):
    write_files(cli.folder, {"class/a.py": "strategy = 'easy'", "class/b.py": "strategy = 'hard'"})
    as_on_windows = (
        "import os, types, typer.core, thousand.cli\n"
        "typer.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})\n"
        "thousand.cli.main()"
    )
    words = "tournament", "class/*.py", "--target", "50", "--json"
    printed = subprocess.check_output([sys.executable, "-c", as_on_windows, *words])
    assert json.loads(printed)["names"] == ["a", "b"]


def test_exploit_samples_the_mistakes_of_any_strategy(cli):
    assert "--games" in cli.error("exploit", "random", "--target", 100)
    found = cli.json("exploit", "random", "--target", 100, "--games", 20, "--seed", 1)
    expected = th.mistakes("random", th.Rules(target=100), top=10, games=20, seed=1)
    assert (found["exact"], found["games"], found["seed"]) == (False, 20, 1)
    assert [row["loss"] for row in found["mistakes"]] == pytest.approx(expected.loss.tolist())


def test_scores_and_exact(cli):
    words = "easy", "hard", "--target", 200, "--scores", 20, 150
    exact = th.match("easy", "hard", th.Rules(target=200), start=(20, 150)).overall
    assert cli.json("match", *words, "--exact")["overall"] == pytest.approx(exact)
    assert cli.json("simulate", *words, "--seed", 1)["win_rate"] == pytest.approx(exact, abs=0.01)
    assert "only be sampled" in cli.error("tournament", "easy", "random", "--exact")


def test_contests_under_folk_rules(cli):
    (cli.folder / "f.toml").write_text(SMALL_FOLK.to_toml())
    found = cli.json("match", "easy", "hard", "--rules", "f.toml", "--scores", "60,bolts=2", 130)
    start = th.Standing(60, bolts=2), 130
    assert found["first"] == pytest.approx(th.match("easy", "hard", SMALL_FOLK, start=start).first)
    found = cli.json("exploit", "easy", "--rules", "f.toml")
    assert found["overall"] >= th.match("optimal", "easy", SMALL_FOLK).overall
    assert found["mistakes"][0]["loss"] > 0


def test_a_failed_out_still_prints_the_tournament(cli):
    (cli.folder / "out").mkdir()
    (cli.folder / "tidy.py").write_text("import os; os.rmdir('out'); strategy = 'easy'")
    done = cli("tournament", "tidy.py", "hard", "--target", 100, "--out", "out/t.json")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "All are exact" in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [
        (">&-", 2, "Error: standard output: bad file descriptor\n"),
        (">/dev/full", 2, "Error: standard output: no space left on device\n"),
        ("<&- 2>&-", 0, ""),
    ],
)
def test_closed_and_full_streams(cli, redirection, status, said):
    line = f"{shlex.join(cli.argv('rules'))} {redirection}"
    done = subprocess.run(line, shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, said)


def test_errors_are_in_the_command_s_language(cli):
    assert cli.error("advise", "--lang=ru", "--mee").startswith("Ошибка: нет параметра --mee")
    assert cli.error("advise", 7, LC_ALL="ru_RU.UTF-8").startswith("Ошибка: на кубике")
    assert cli.error("solve", "--mee", LC_ALL="ru_RU.UTF-8").startswith("Error: No such option")
    message, status = explain(ConvergenceError(0.5))
    assert (translated(message, "ru"), status) == ("решение не сошлось: невязка 0.5", 1)


def test_help_shows_no_type_beside_a_plain_flag(cli):
    assert "bool" not in (cli.text("--help") + cli.text("tournament", "--help")).lower()


def test_a_plot_ignores_a_notebook_s_backend(cli):
    cli.text("plot", "chances", "--target", 50, "--out", "x.png", MPLBACKEND="absent_inline")
    assert (cli.folder / "x.png").read_bytes().startswith(b"\x89PNG")
