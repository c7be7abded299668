"""The manual's examples run, and print what it says. `...` stands for any text."""

import doctest
import re
import shlex
import tomllib
from pathlib import Path

import matplotlib
import pytest

import thousand as th

matplotlib.use("agg")

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, "", 0
    )
    failed, attempted = doctest.DocTestRunner(optionflags=LOOSELY).run(test)
    assert failed == 0 < attempted


@pages_with("console")
def test_command_examples(page, cli):
    for example in re.split(r"(?m)^\$ thousand ", "".join(blocks(page, "console")))[1:]:
        command, _, expected = example.partition("\n")
        printed = cli.text(*shlex.split(command))
        assert doctest.OutputChecker().check_output(expected, printed, LOOSELY), printed


def test_file_examples(tmp_path):
    (rules,) = blocks(ROOT / "docs" / "rules.md", "toml")
    assert th.score("224466", th.Rules.from_dict(tomllib.loads(rules))) == 750
    (record,) = blocks(ROOT / "docs" / "formats.md", "json")
    (tmp_path / "game.json").write_text(record)
    assert th.Record.load(tmp_path / "game.json").replay().position.scores == (50, 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            heading = rf"(?im)^#+ {anchor.replace('-', ' ')}$"
            assert re.search(heading, target.read_text(encoding="utf-8"))
