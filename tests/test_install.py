"""The built wheel, in a clean environment outside the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.slow
def test_the_wheel(tmp_path):
    def run(*command, typed=""):
        return subprocess.run(command, input=typed, capture_output=True, text=True, cwd=tmp_path)

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT).check_returncode()
    venv.create(tmp_path / "env", with_pip=True)
    python, thousand = (tmp_path / "env" / "bin" / name for name in ("python", "thousand"))
    run(python, "-m", "pip", "install", *tmp_path.glob("*.whl")).check_returncode()

    solved = json.loads(run(thousand, "solve", "--json").stdout)
    assert solved["first_player_wins"] == pytest.approx(0.521833962396)
    assert json.loads(run(thousand, "tournament", "--json").stdout)["ranking"][0] == "optimal"
    assert "optimal's turn" in run(thousand, "play", "--seed", "4", typed="bank\n").stdout
    refusal = run(thousand, "tournament", "--scheduler", "127.0.0.1:1")
    assert 'pip install ".[dask]"' in refusal.stderr

    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    for name in ("thousand/play/notebook/board.css", "thousand/py.typed", "solvers/py.typed"):
        assert (packages / name).exists()
