import json
import subprocess
import time
from types import SimpleNamespace

import psutil
import pytest

import thousand as th
from tests.helpers.games import write_files
from thousand.arena import isolation
from thousand.roster.entrants import Entrant

S = th.Rules(target=100)
# This code starts a child, and notes both process ids in a file that appears only when whole.
NOTE = (
    "import os, subprocess, sys\n"
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])\n"
    "with open('draft', 'w') as file: print(os.getpid(), child.pid, file=file)\n"
    "os.replace('draft', f'{os.getpid()}.pids')\n"
)
GOOD = {
    "ann.py": "print('noise')\ndef strategy(turn): return turn >= 20",
    "dan.py": "def strategy(turn, rng): return bool(turn >= rng.integers(40))",
}
BAD = {
    "bad.py": ("def strategy(turn)", "bad.py, line 1"),
    "exits.py": ("import sys\ndef strategy(turn):\n    sys.exit(3)", "exits.py, line 3"),
    "gone.py": (f"{NOTE}def strategy(turn, rng): os._exit(3)", "crashed"),
    "illegal.py": ("def strategy(moves, rng): return 7", "not a Move"),
}


def none_left(folder):
    def is_alive(number):
        try:
            return psutil.Process(number).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    numbers = [int(word) for file in folder.glob("*.pids") for word in file.read_text().split()]
    assert numbers
    for _ in range(600):
        if not any(map(is_alive, numbers)):
            return True
        time.sleep(0.1)
    return False


@pytest.mark.slow
def test_the_rest_play_as_if_the_broken_had_never_entered(cli):
    write_files(cli.folder / "c", GOOD | {name: code for name, (code, _) in BAD.items()})
    flags = "--keep-going", "--games", 20, "--seed", 1, "--target", 100
    done = cli("tournament", "c", "easy", *flags, "--json", "--out", "t.json")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)
    dropped = json.loads(done.stdout)["dropped"]
    assert [f"{each['name']}.py" for each in dropped] == list(BAD)
    for each, (name, (_, cause)) in zip(dropped, BAD.items(), strict=True):
        assert name in each["reason"]
        assert cause in each["reason"]
    assert none_left(cli.folder)
    result = th.Tournament.load(cli.folder / "t.json")
    alone = th.tournament([*(cli.folder / "c" / n for n in GOOD), "easy"], S, games=20, seed=1)
    assert result.to_frame().equals(alone.to_frame())
    assert "Dropped gone: " in str(result)


@pytest.mark.slow
def test_entrants_that_take_too_long_are_dropped(tmp_path, monkeypatch):
    def clock():
        """Time stands still until a file has started its child, however slow the machine is."""
        return time.monotonic() if any(tmp_path.glob("*.pids")) else 0.0

    def slow(turn, me):
        time.sleep(0.05)
        return True

    monkeypatch.setattr(isolation, "time", SimpleNamespace(monotonic=clock))
    write_files(tmp_path, {"hangs.py": f"{NOTE}def strategy(turn, rng):\n    while True: pass"})
    # The first hangs in its games, and the second is slow in giving its table.
    for entrant in ("hangs.py", slow):
        result = th.tournament([entrant, "easy", "hard"], S, keep_going=True, timeout=1, seed=1)
        assert ["timed out after 1 s" in each["reason"] for each in result.dropped] == [True]
        assert result.to_frame().equals(th.tournament(["easy", "hard"], S).to_frame())
    assert none_left(tmp_path)


def test_in_python():
    class Late(th.Strategy):
        def choose(self, game, rng):
            return game.legal_moves()[len(game.history) // 10 * 99]

    field = {"late": Late, "mine": lambda turn: turn >= 20, "same": "threshold:20"}
    result = th.tournament(field | {"typo": "treshold:5"}, S, keep_going=True, timeout=600, seed=1)
    assert [each["name"] for each in result.dropped] == ["late", "typo"]
    assert result.sources == {"mine": "Python", "same": "threshold:20"}
    assert result.win.loc["mine", "same"] == pytest.approx(0.5)


def test_an_entrant_is_not_blamed_for_what_another_did_to_the_process(tmp_path):
    gamble = "def strategy(turn, rng): return bool(turn >= rng.integers(40) + {})"
    files = {
        "a.py": "import math, numpy\nnumpy.seterr(all='raise')\nmath.floor = None\n1 / 0",
        "b.py": "import math\nassert math.floor\n" + gamble.format(0),
        "c.py": "import os, numpy\nos.chdir('c')\nnumpy.seterr(all='raise')\n" + gamble.format(0),
        "d.py": "import functools, numpy\n@functools.cache\ndef zero(): return numpy.exp(-1e4)\n"
        + gamble.format("zero()"),
    }
    write_files(tmp_path / "c", files)
    field = ["c/a.py", "c/b.py", "c/c.py", "c/d.py", th.strategy("c/d.py", name="e")]
    result = th.tournament(field, S, keep_going=True, games=4, seed=1)
    assert [each["name"] for each in result.dropped] == ["a"]


def test_the_card_is_built_in_however_it_is_given():
    assert Entrant("card").is_built_in
    assert Entrant(th.strategy("card")).is_built_in


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "options", "cause"),
    [
        ("while True: pass", {"timeout": 0.5}, r"'a' \(.*a.py\) timed out"),
        ("import ctypes; ctypes.string_at(0)", {"keep_going": True}, "two strategies.*SIGSEGV"),
        ("raise KeyboardInterrupt", {"keep_going": True}, "two strategies.*KeyboardInterrupt"),
        ("input()", {"keep_going": True}, "two strategies.*EOFError"),
    ],
)
def test_a_failure_that_ends_the_tournament(tmp_path, code, options, cause):
    write_files(tmp_path, {"a.py": code})
    with pytest.raises(th.ThousandError, match=cause):
        th.tournament([tmp_path / "a.py", "easy"], S, **options)


@pytest.mark.slow
@pytest.mark.parametrize("signal", [2, 9])
def test_an_interrupted_tournament_leaves_no_process(cli, signal):
    write_files(cli.folder, {"a.py": f"{NOTE}print('ready')\nwhile True: pass"})
    words = cli.argv("tournament", "a.py", "easy", "--keep-going")
    with subprocess.Popen(words, cwd=cli.folder, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().strip() == b"ready"
        process.send_signal(signal)
        assert none_left(cli.folder)
        said = process.stderr.read()
    assert signal == 9 or (process.returncode, said) == (130, b"")


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5", True])
def test_a_timeout_that_means_nothing(timeout):
    with pytest.raises(th.InvalidInputError, match="timeout"):
        th.tournament(["easy", "hard"], S, timeout=timeout)
