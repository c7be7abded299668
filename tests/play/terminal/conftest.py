import io
import sys

import pytest

from thousand.cli.app import app


@pytest.fixture
def play(monkeypatch, capsys):
    """Run `thousand play` in this process with these typed lines, and return the screen."""

    def run(*flags, typed=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        monkeypatch.setenv("COLUMNS", "80")
        app(["play", *map(str, flags)], standalone_mode=False)
        return capsys.readouterr().out

    return run
