"""The built wheel and a git URL, in a clean environment outside the checkout."""

import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install(tmp_path, monkeypatch, source):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*command, typed=""):
        return subprocess.run(command, input=typed, capture_output=True, text=True, cwd=tmp_path)

    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT).check_returncode()
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        package = (
            f"git+{ROOT.as_uri()}@{run('git', '-C', ROOT, 'rev-parse', 'HEAD').stdout.strip()}"
        )
    else:
        pytest.skip("this is no git checkout")
    venv.create(tmp_path / "env", with_pip=True)
    python, thousand = (tmp_path / "env" / "bin" / name for name in ("python", "thousand"))
    run(python, "-m", "pip", "install", package).check_returncode()

    solved = json.loads(run(thousand, "solve", "--json").stdout)
    assert solved["first_player_wins"] == pytest.approx(0.521833962396)
    assert json.loads(run(thousand, "tournament", "--json").stdout)["ranking"][0] == "optimal"
    assert "optimal's turn" in run(thousand, "play", "--seed", "4", typed="bank\n").stdout

    (tmp_path / "folk.toml").write_text(SMALL_FOLK.to_toml())
    solved = json.loads(run(thousand, "solve", "--rules", "folk.toml", "--json").stdout)
    bots = "--bot=optimal", "--bot=easy", "--bot=medium", "--bot=hard", "--pause=0", "--seed=4"
    run(thousand, "play", "--rules", "folk.toml", *bots, "--save", "game.json").check_returncode()
    assert th.Record.load(tmp_path / "game.json").replay().winner is not None
    assert solved["first_player_wins"] == pytest.approx(th.solve(SMALL_FOLK).first_player_wins)

    (tmp_path / "bad.py").write_text("import os; os._exit(1)")
    field = "easy", "hard", "bad.py", "--keep-going", "--out", "t.xlsx", "--json"
    assert json.loads(run(thousand, "tournament", *field).stdout)["dropped"][0]["name"] == "bad"
    refusal = run(thousand, "tournament", "--scheduler", "127.0.0.1:1")
    assert 'pip install ".[dask]"' in refusal.stderr

    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    for name in ("board.css", "board.js", "templates/page.html"):
        assert (packages / "thousand/play/notebook" / name).exists()
    assert all((packages / name / "py.typed").exists() for name in ("thousand", "solvers"))


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_too_old_a_python_is_named_and_leaves_nothing_behind(tmp_path):
    def make(python):
        command = "make", "-f", ROOT / "Makefile", ".venv/is-recent", f"PYTHON={python}"
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    old = tmp_path / "old"
    old.write_text("#!/bin/sh\necho Python 3.9.6; exit 1\n")
    old.chmod(0o755)
    assert "needs Python 3.11 or newer" in make(old).stderr
    assert not (tmp_path / ".venv").exists()
