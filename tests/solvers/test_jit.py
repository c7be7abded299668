"""The cache of compiled kernels, on a tiny one."""

import importlib.util
import os
import pickle
import subprocess
import sys

import numba
import pytest

TINY = """
from solvers.native.jit import helper, inlined, kernel, kernel_with

@inlined
def double(x):
    return 2 * x

@helper
def more(x):
    return double(x) + 1

@kernel
def tiny(x):
    return more(x)

@kernel_with(reorder=True)
def other(x):
    return -x
"""

DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[:-40],
    "zeroed inside": lambda content: content[:200] + bytes(4096) + content[4296:],
    "one bit": lambda content: content[:-99] + bytes([content[-99] ^ 1]) + content[-98:],
    "another pickle": lambda content: pickle.dumps(7),
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import the kernels afresh, so that they know only what is on disk."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "tiny.py").write_text(TINY)

    def load():
        spec = importlib.util.spec_from_file_location("tiny", tmp_path / "tiny.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "tiny", module)
        spec.loader.exec_module(module)
        return module

    return load


def compiles(load):
    tiny = load().tiny
    assert tiny(20) == 41
    return len(tiny.stats.cache_misses)


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_any_damage_costs_one_compile(load, tmp_path, files):
    assert [compiles(load), compiles(load)] == [1, 0]
    [file] = tmp_path.rglob(files)
    for name, damage in DAMAGE.items():
        file.write_bytes(damage(file.read_bytes()))
        assert [compiles(load), compiles(load)] == [1, 0], name
    file.unlink()
    assert [compiles(load), compiles(load)] == [1, 0]


def test_another_kernel_s_file_is_not_run(load, tmp_path):
    assert (compiles(load), load().other(20)) == (1, -20)
    [tiny], [other] = tmp_path.rglob("*.tiny-*.nbc"), tmp_path.rglob("*.other-*.nbc")
    tiny.write_bytes(other.read_bytes())
    assert [compiles(load), compiles(load)] == [1, 0]


def test_code_for_other_types_is_not_run(load, tmp_path):
    """Two first runs at once can leave the index of one with the code of the other."""
    compiles(load)
    [index] = tmp_path.rglob("*.nbi")
    for_integers = index.read_bytes()
    index.unlink()
    assert load().tiny(0.25) == 1.5
    index.write_bytes(for_integers)
    assert [compiles(load), compiles(load)] == [1, 0]


def test_a_file_that_cannot_be_written_costs_only_the_compile(load, tmp_path):
    compiles(load)
    [file] = tmp_path.rglob("*.nbc")
    file.unlink()
    file.mkdir()
    assert compiles(load) == 1
    assert len(list(file.parent.iterdir())) == 2


def test_with_the_compiler_off_every_decorator_gives_the_plain_function(load, tmp_path):
    code = (
        "from tiny import *\n"
        "print(tiny(20), other(1), *{type(f).__name__ for f in (double, more, tiny, other)})"
    )
    env = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)
    assert printed.split() == [b"41", b"-1", b"function"]
