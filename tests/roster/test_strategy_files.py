import contextlib
import functools
import os
import pickle
import shutil
import subprocess
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import thousand as th
from tests.helpers.games import write_files
from thousand.roster.scripts import OwnSettings

S = th.Rules(target=200)
TINY = th.Rules(target=60)
HOLD = "def bot(turn):\n    return turn >= "
LIB = "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))\n"
LATE = "def bot(turn):\n    {}\n    return turn >= LIMIT\n"
CACHED = "@functools.cache\ndef limit(n): return n and limit(n - 1)\n"

# These are ways for bot.py to come by a number, for which a final @ stands.
LAYOUTS = {
    "from": {"bot.py": f"from params import LIMIT\n{HOLD}LIMIT", "params.py": "LIMIT = @"},
    "module": {"bot.py": f"import params\n{HOLD}params.LIMIT", "params.py": "LIMIT = @"},
    "late": {"bot.py": LATE.format("from params import LIMIT"), "params.py": "LIMIT = @"},
    "late package": {
        "bot.py": LATE.format("from kit.inner import LIMIT"),
        "kit/__init__.py": "",
        "kit/inner.py": "from .deep import LIMIT",
        "kit/deep.py": "LIMIT = @",
    },
    "bare folder": {"bot.py": f"from kit import a\n{HOLD}a.LIMIT", "kit/a.py": "LIMIT = @"},
    "importlib": {
        "bot.py": f"import importlib, params\n{HOLD}importlib.import_module('params').LIMIT",
        "params.py": "LIMIT = @",
    },
    "own path": {"bot.py": f"{LIB}import params\n{HOLD}params.LIMIT", "lib/params.py": "LIMIT = @"},
    "set from outside": {
        "bot.py": f"import params\nparams.LIMIT = @\n{HOLD}params.limit()",
        "params.py": "import other\nLIMIT = 0\ndef limit(): return other.params.LIMIT",
        "other.py": "import params",
    },
    "set before a late import": {
        "bot.py": "import params\nparams.LIMIT = @\n" + LATE.format("from params import LIMIT"),
        "params.py": "LIMIT = 0",
    },
    "package data": {
        "bot.py": f"from kit import LIMIT\n{HOLD}LIMIT",
        "kit/__init__.py": "import importlib.resources, pkgutil\n"
        "with (importlib.resources.files(__name__) / 'limit').open() as file:\n"
        "    LIMIT = int(file.read())\n"
        "assert int(pkgutil.get_data(__name__, 'limit')) == LIMIT",
        "kit/limit": "@",
    },
    "cached": {
        "bot.py": f"import functools, params\n{CACHED}{HOLD}limit(3) + params.Own().limit",
        "params.py": "import functools\nclass Own:\n"
        "    @functools.cached_property\n    def limit(self): return @",
    },
    "lock": {
        "bot.py": f"import params\n{HOLD}params.LOCK.locked() + params.LIMIT",
        "params.py": "import threading\nLOCK, LIMIT = threading.Lock(), @",
    },
    "classes": {
        "bot.py": f"from params import OWN\n{HOLD}OWN.limit()",
        "params.py": "from __future__ import annotations\nimport dataclasses\n"
        "@dataclasses.dataclass(frozen=True)\nclass Own:\n    n: int\n"
        "    def limit(self): return self.n\nOWN = Own(@)",
    },
}


def two_versions(folder, layout):
    for version, limit in (("v1", "20"), ("v2", "45")):
        write_files(
            folder / version, {n: c.replace("@\n", f"{limit}\n") for n, c in layout.items()}
        )
    return [th.strategy(f"{version}/bot.py:bot") for version in ("v1", "v2")]


def ended(layout):
    return {name: code.replace("(@)", "(\n@\n)") + "\n" for name, code in layout.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_has_its_own_neighbours(tmp_path, layout):
    path = list(sys.path)
    found = th.match(*two_versions(tmp_path, ended(LAYOUTS[layout])), S).overall
    assert found == pytest.approx(th.match("threshold:20", "threshold:45", S).overall)
    assert sys.path == path
    assert not [m for m in sys.modules.values() if str(tmp_path) in str(vars(m).get("__file__"))]
    assert not {"params", "kit", "other"} & {*sys.modules}


def test_they_can_be_pickled_for_a_process_that_cannot_see_the_files(tmp_path):
    pairs = [two_versions(tmp_path, ended(layout)) for layout in LAYOUTS.values()]
    for version in ("v1", "v2"):
        shutil.rmtree(version)
    code = (
        "import pickle, sys, thousand as th\n"
        "for pair in pickle.load(sys.stdin.buffer): print(th.match(*pair).overall)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(pairs))
    assert list(map(float, printed.split())) == pytest.approx([0.7239] * len(pairs), abs=5e-5)


def test_the_program_s_own_module_of_that_name_is_left_alone(tmp_path, monkeypatch):
    write_files(tmp_path, {"params.py": "LIMIT = 5"})
    monkeypatch.syspath_prepend(tmp_path)
    import params

    try:
        for layout in ("module", "late"):
            pair = pickle.loads(pickle.dumps(two_versions(tmp_path, ended(LAYOUTS[layout]))))
            assert th.match(pair[0], "threshold:20", S).overall == pytest.approx(0.5)
    finally:
        assert sys.modules.pop("params") is params


def test_a_file_that_adds_the_program_s_folder_takes_none_of_its_modules(tmp_path, monkeypatch):
    code = f"import sys\nsys.path.append({str(tmp_path)!r})\n{HOLD}20"
    write_files(tmp_path, {"own.py": "", "c/a.py": code})
    monkeypatch.setitem(sys.modules, "own", own := types.ModuleType("own"))
    th.strategy("c/a.py")
    assert sys.modules["own"] is own


def test_a_neighbour_hides_no_library(tmp_path):
    write_files(tmp_path, dict.fromkeys(["colorsys.py", "numpy.py"], "1 / 0"))
    write_files(tmp_path, {"a.py": f"import colorsys, numpy\n{HOLD}numpy.int64(20)"})
    assert th.match("a.py", "threshold:20", S).overall == pytest.approx(0.5)


@pytest.mark.parametrize(
    "code",
    [
        f"from math import floor\ndef limit(dice_left): return 20\ndef main(): 0\n{HOLD}limit(1)",
        f"{HOLD}5\ndef strategy(turn): return turn >= 20",
        "from thousand import strategy\ndef f(turn, n): return turn >= n\nmine = strategy(f, n=20)",
        "class Hold:\n    def __init__(self): self.n = 20\n"
        "    def __call__(self, turn): return turn >= self.n",
        "class Hold:\n    def __call__(self, turn): return turn >= 20\nmine = Hold()",
        f"import numba\n@numba.njit\n{HOLD}20",
    ],
)
def test_a_bare_file_with_one_strategy(tmp_path, code):
    write_files(tmp_path, {"ann.py": code})
    found = th.match("ann.py", "threshold:20", S)
    assert (found.names[0], found.overall) == ("ann", pytest.approx(0.5))


def test_a_built_in_strategy_from_a_file_plays_as_itself_at_a_larger_table(tmp_path):
    write_files(tmp_path, {"a.py": "strategy = 'optimal'"})
    own, named = (
        th.group_match([first, "easy", "easy"], TINY, games=200, seed=1)
        for first in ("a.py", "optimal")
    )
    assert list(own.overall) == list(named.overall)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(tmp_path, encoding):
    (tmp_path / "a.py").write_text(f"# ход\n{HOLD}20\n", encoding, newline="\r\n")
    assert th.match(tmp_path / "a.py", "threshold:20", S).overall == pytest.approx(0.5)


def test_a_callable_class_starts_each_game_afresh():
    class Tiring:
        def __init__(self, start=30):
            self.limit = start

        def __call__(self, turn, game):
            self.limit -= 1
            return turn >= self.limit

    def fresh(turn, game, memory={}):  # noqa: B006
        memory[game] = memory.get(game, 25) - 1
        return turn >= memory[game]

    players = th.strategy(Tiring, start=25), fresh
    own, reference = (th.simulate(p, "easy", S, games=60, seed=1, per_game=True) for p in players)
    assert own.per_game.equals(reference.per_game)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\ndef bot(turn:\n", "a.py, line 2"),
        ("x = 1\n\nimport absent", "a.py, line 3"),
        ("import sys\nsys.exit(1)", "a.py, line 2"),
        ("import helper", r"helper.py, line 2"),
        ("import json\ndef bot(turn):\n    return json.loads('')", r"a.py, line 3.*JSONDecode"),
        ("\ndef bot(turn):\n    return 'yes'", r"a.py, line 2.*'yes'"),
        ("\n\ndef bot(x):\n    return True", r"a.py, line 3.*'x'"),
        ("class A:\n  def __init__(self): 1 / 0\n  def __call__(self, turn): 0", "a.py, line 2"),
        (f"{HOLD}5\ndef other(turn): return True", "several strategies"),
        ("LIMIT = 5", "no strategy was found in a.py"),
        ("class B:\n def choose(self, game, rng): pass", "subclass of thousand.Strategy"),
        ("class strategy:\n def choose(self, game, rng): pass", "has choose, but is no subclass"),
    ],
)
def test_errors_name_the_file_and_the_line(tmp_path, code, cause):
    write_files(tmp_path, {"a.py": code, "helper.py": "\n1 / 0"})
    with pytest.raises(th.ThousandError, match=cause):
        th.match("a.py", "easy", S)


def test_a_field_of_folders_files_and_names(tmp_path):
    files = {"c/bob.py": f"from params import N\n{HOLD}N", "c/params.py": "N = 45"}
    files |= {"c/ann.py": f"{HOLD}20", "c/_draft.py": "1 / 0", "c/._ann.py": "\0"}
    write_files(tmp_path, files | {"n=5/ann.py": f"{HOLD}5", "easy/x.py": "1 / 0"})
    result = th.tournament(["c", "n=5/ann.py", "Eve=c/bob.py:bot", "best=optimal", "easy"], S)
    assert result.sources == {
        "ann": "c/ann.py:bot",
        "bob": "c/bob.py:bot",
        "ann #2": "n=5/ann.py:bot",
        "Eve": "c/bob.py:bot",
        "best": "optimal",
        "easy": "easy",
    }
    assert result.win.loc["bob", "Eve"] == pytest.approx(0.5)
    assert "ann #2 is n=5/ann.py:bot" in str(result)
    assert th.tournament(tmp_path / "c", S).names == ["ann", "bob"]


def test_a_compiled_rule_that_asks_for_a_cache(tmp_path):
    files = {"a.py": f"import numba\nfrom params import N\n@numba.njit(cache=True)\n{HOLD}N"}
    write_files(tmp_path, files)
    for limit in (20, 45):
        write_files(tmp_path, {"params.py": f"N = {limit}"})
        assert th.match("a.py", f"threshold:{limit}", S).overall == pytest.approx(0.5)


def test_a_package_reads_its_data_and_unpickles_its_classes_during_play(tmp_path):
    code = (
        "import importlib.resources, pickle\n"
        "class Limit(int): pass\n"
        "def limit():\n"
        "    text = importlib.resources.files('kit').joinpath('limit').read_text()\n"
        "    return pickle.loads(pickle.dumps(Limit(text)))"
    )
    files = {"a.py": f"import kit\n{HOLD}kit.limit()", "kit/__init__.py": code, "kit/limit": "20"}
    write_files(tmp_path, files)
    own = th.strategy("a.py")
    for player in (own, pickle.loads(pickle.dumps(own))):
        assert th.match(player, "threshold:20", TINY).overall == pytest.approx(0.5)


def test_a_file_may_use_a_process_pool_as_it_loads(tmp_path):
    code = (
        "import multiprocessing, table\n"
        "from concurrent.futures import ProcessPoolExecutor\n"
        "with ProcessPoolExecutor(1, multiprocessing.get_context('spawn')) as pool:\n"
        "    LIMIT = pool.submit(table.double, 10).result()\n"
    )
    write_files(
        tmp_path, {"c/a.py": f"{code}{HOLD}LIMIT", "c/table.py": "def double(n): return 2 * n"}
    )
    assert th.match("c/a.py", "threshold:20", TINY).overall == pytest.approx(0.5)
    assert not th.tournament(["c/a.py", "easy", "threshold:20"], TINY, keep_going=True).dropped


def test_caches_travel_from_a_program_too():
    class Own:
        @functools.cached_property
        def limit(self):
            return 10

    double, own = functools.lru_cache(4)(lambda n: 2 * n), Own()
    field = [lambda turn: turn >= double(own.limit), "threshold:20"]
    with ThreadPoolExecutor(1) as pool:
        assert th.tournament(field, TINY, executor=pool).win.iloc[0, 1] == pytest.approx(0.5)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_a_program_s_annotations_may_name_types_that_are_not_imported():
    def rule(turn: Absent):  # noqa: F821
        return turn >= 20

    with ThreadPoolExecutor(1) as pool:
        found = th.tournament([rule, "threshold:20"], TINY, executor=pool)
    assert found.win.iloc[0, 1] == pytest.approx(0.5)


def test_options_given_later_travel_with_a_file_that_must_be_run_again(tmp_path):
    code = "import threading\nL = threading.Lock()\ndef bot(turn, n): return turn >= n + L.locked()"
    write_files(tmp_path, {"a.py": code})
    own = th.strategy(th.strategy("a.py:bot", n=20), name="mine", keeps="fewest-turns")
    found = th.match(pickle.loads(pickle.dumps(own)), "easy", TINY)
    same = th.match(th.strategy("threshold:20", keeps="fewest-turns"), "easy", TINY)
    assert (found.names[0], found.overall) == ("mine", same.overall)


def test_annotations_may_name_types_that_are_not_imported(tmp_path):
    code = (
        "from __future__ import annotations\n"
        * (sys.version_info < (3, 14))
        + "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from absent import Points\n"
        "class Own:\n    limit: Points = 20\n"
        "def bot(turn: Points) -> bool: return turn >= Own.limit"
    )
    write_files(tmp_path, {"a.py": code})
    own = th.strategy("a.py")
    for player in (own, pickle.loads(pickle.dumps(own))):
        assert th.match(player, "threshold:20", TINY).overall == pytest.approx(0.5)


def test_a_file_s_working_folder_and_numpy_errors_are_its_own(tmp_path):
    code = "import os, numpy\nos.chdir('c')\nnumpy.seterr(all='raise')\n"
    reads = "len(os.listdir()) + 18 * (numpy.geterr()['under'] == 'raise')"
    write_files(tmp_path, {"c/a.py": f"{code}{HOLD}{reads}", "c/b.py": f"{HOLD}20"})
    errors = np.geterr()
    assert th.tournament(["c"], TINY).win.iloc[0, 1] == pytest.approx(0.5)
    assert (Path.cwd(), np.geterr()) == (tmp_path, errors)


def test_settings_that_a_strategy_puts_back_stay_put_back(tmp_path):
    (tmp_path / "c").mkdir()
    settings = OwnSettings()
    with settings.applied():
        os.chdir("c")
    with settings.applied():
        os.chdir("..")
    with settings.applied():
        assert Path.cwd() == tmp_path


def test_settings_are_not_forgotten_when_the_caller_has_the_same(tmp_path):
    (tmp_path / "c").mkdir()
    settings = OwnSettings()
    with settings.applied():
        os.chdir("c")
        np.seterr(all="raise")
    with contextlib.chdir("c"), np.errstate(all="raise"), settings.applied():
        pass
    with settings.applied():
        assert (Path.cwd().name, np.geterr()["under"]) == ("c", "raise")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot remove a working folder")
def test_a_file_may_remove_the_folder_that_it_worked_in(tmp_path):
    code = "import os\nos.mkdir('c')\nos.chdir('c')\nos.rmdir('../c')\n"
    write_files(tmp_path, {"a.py": f"{code}{HOLD}20"})
    assert th.strategy("a.py").name == "a"
    assert Path.cwd() == tmp_path


def test_a_file_is_no_folder_where_a_path_may_go_on_after_it(tmp_path, monkeypatch):
    """Windows tidies a path before it looks, so `a.py/.` exists there."""
    write_files(tmp_path, {"a.py": f"{HOLD}20"})
    stat = os.stat
    monkeypatch.setattr(os, "stat", lambda path, **more: stat(os.path.normpath(path), **more))
    assert th.tournament(["a.py", "easy"], TINY).names == ["a", "easy"]
