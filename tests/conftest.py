import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules have been imported, so a test's examples
# would depend on the tests that ran before it. This leaves that pool empty.
providers._get_local_constants = lambda: providers._local_constants


def pytest_configure(config):
    # Rules that are drawn at random often hold one that does nothing.
    config.addinivalue_line("filterwarnings", "ignore:.*can have no effect")


def move_into(folder, home, patch):
    """Work in `folder`, with a `home` that holds none of the user's files, settings or language."""
    home.mkdir()
    patch.chdir(folder)
    for name in ("HOME", "USERPROFILE"):
        patch.setenv(name, str(home))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        patch.setenv(name, str(home / name))
    patch.setenv("THOUSAND_HOME", str(folder / "home"))
    patch.setenv("LC_ALL", "C.UTF-8")
    patch.delenv("THOUSAND_MEMORY", raising=False)


@pytest.fixture(scope="session", autouse=True)
def private_session(tmp_path_factory):
    """Fixtures that outlive one test also stay out of the user's folders."""
    parent = tmp_path_factory.mktemp("session")
    (parent / "work").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        move_into(parent / "work", parent / "user", patch)
        # Matplotlib would otherwise list the fonts again for every test's home.
        patch.setenv("MPLCONFIGDIR", str(parent / "matplotlib"))
        yield


@pytest.fixture
def tmp_path(tmp_path):
    """The test's folder lies one level down, so that its parent is the test's own too."""
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """Every test has a working folder, a parent folder and a home of its own."""
    move_into(tmp_path, tmp_path.parent / "user", monkeypatch)


class Command:
    """The `thousand` command, run in a process of its own."""

    def __init__(self, folder):
        self.folder = folder

    def argv(self, *words):
        return [sys.executable, "-m", "thousand", *map(str, words)]

    def __call__(self, *words, typed="", **env):
        return subprocess.run(
            self.argv(*words),
            input=typed,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            cwd=self.folder,
            env=os.environ | env,
            timeout=600,
        )

    def text(self, *words, **options):
        done = self(*words, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def json(self, *words):
        return json.loads(self.text(*words, "--json"))

    def error(self, *words, **options):
        done = self(*words, **options)
        assert (done.returncode, done.stdout) == (2, "")
        assert done.stderr.count("\n") == 1
        return done.stderr


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)
