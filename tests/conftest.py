import json
import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Rules that are drawn at random often hold one that does nothing.
    config.addinivalue_line("filterwarnings", "ignore:.*can have no effect")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test sees the user's own settings, saved games or language."""
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("THOUSAND_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("THOUSAND_MEMORY", raising=False)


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
            timeout=120,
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
