"""Thousand under threads, in children, on other processors, and with its cache in trouble."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import thousand as th

ROOT = Path(__file__).parent.parent
FIRST_PLAYER = "0.543131025"
SOLVE = "import thousand as th; print(th.solve(th.Rules(target=200)).first_player_wins)"


def start(code, folder, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    env = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=env, text=True, **pipes)


def printed(process):
    return process.communicate(timeout=600)[0].strip()


def study(dice=5):
    rules = th.Rules(dice=dice, target=150)
    result = th.tournament(["optimal", "threshold:20", "random"], rules, games=5000, seed=1)
    return th.solve(rules).first_player_wins, result.win.to_numpy().tolist()


def test_several_threads_at_once():
    dice = [2, 3, 4, 5, 6] * 2  # each number needs code of its own, which the threads race to make
    with ThreadPoolExecutor(len(dice)) as threads:
        assert list(threads.map(study, dice)) == list(map(study, dice))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_children(method):
    expected = study()
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as child:
        assert child.submit(study).result(timeout=600) == expected


@pytest.mark.slow
def test_a_generic_processor_gives_the_same_answers(tmp_path):
    code = "import numpy, thousand; numpy.save('win', thousand.solve().win_table)"
    assert not printed(start(code, tmp_path, NUMBA_CPU_NAME="generic", NUMBA_CACHE_DIR=tmp_path))
    assert np.load(tmp_path / "win.npy") == pytest.approx(th.solve().win_table, abs=1e-11)


@pytest.mark.slow
def test_two_first_runs_at_once_and_then_a_damaged_cache(tmp_path):
    both = [start(SOLVE, tmp_path, NUMBA_CACHE_DIR=tmp_path) for _ in range(2)]
    assert [printed(process)[:11] for process in both] == [FIRST_PLAYER] * 2
    files = list(tmp_path.rglob("*.nb?"))
    assert files
    for file in files:
        file.write_bytes(b"")
    assert printed(start(SOLVE, tmp_path, NUMBA_CACHE_DIR=tmp_path))[:11] == FIRST_PLAYER


@pytest.fixture
def copy(tmp_path):
    """A folder with both packages, which Python takes in place of the installed ones."""
    for name in ("thousand", "solvers"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


@pytest.mark.slow
def test_an_edit_in_another_file_is_never_served_from_the_cache(copy):
    code = (
        SOLVE
        + "; from solvers.game.equilibrium import _settle; print(len(_settle.stats.cache_hits))"
    )
    cold, warm = (printed(start(code, copy)).split() for _ in range(2))
    assert (cold[0][:11], cold[1], warm[1]) == (FIRST_PLAYER, "0", "1")
    roots = copy / "solvers" / "game" / "roots.py"
    roots.write_text(roots.read_text().replace("_MAX_ROUNDS = 200", "_MAX_ROUNDS = 1"))
    assert "did not converge" in printed(start(code, copy))


@pytest.mark.slow
def test_importing_from_a_zip(copy, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    archive = shutil.make_archive(elsewhere / "packages", "zip", copy)
    code = f"{SOLVE}; print(th.__file__, th.Rules.load('pig').target)"
    done = printed(start(code, elsewhere, PYTHONPATH=archive, XDG_CACHE_HOME=elsewhere))
    assert done.startswith(FIRST_PLAYER)
    assert done.endswith(f"{Path(archive, 'thousand', '__init__.py')} 100")


@pytest.mark.slow
def test_nowhere_to_write(copy):
    # Permissions would not stop root, but nobody can make a folder where a file stands.
    for package in list(copy.rglob("__init__.py")):
        package.with_name("__pycache__").touch()
    (copy / "home").touch()
    home = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "THOUSAND_HOME"), copy / "home")
    play = "from thousand.cli import main; sys.argv[1:] = ['play', '--seed', '4']; main()"
    code = f"import io, sys; sys.stdin = io.StringIO('bank\\n'); {SOLVE}; {play}"
    screen = printed(start(code, copy, NUMBA_CACHE_DIR="", **home))
    assert screen.startswith(FIRST_PLAYER)
    assert "Not saved" in screen
    assert "Player banks" in screen
    assert "Traceback" not in screen
    assert not list(copy.rglob("*.nbi"))


def test_a_user_s_own_solvers_py(cli):
    (cli.folder / "solvers.py").write_text("def hold(turn):\n    return turn >= 20\n")
    result = cli.json("match", "solvers.py:hold", "threshold:20", "--target", 100)
    assert result["overall"] == pytest.approx(0.5)
    assert "solvers.py shadows the package" in printed(start(SOLVE, cli.folder))


@pytest.mark.parametrize(
    ("module", "use", "extra"),
    [
        ("ipywidgets", th.board, "notebooks"),
        ("pettingzoo", th.pettingzoo_env, "rl"),
        ("gymnasium", th.gymnasium_env, "rl"),
    ],
)
def test_a_missing_extra_gives_the_line_that_installs_it(monkeypatch, module, use, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        use()
