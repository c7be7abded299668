"""The board in a real JupyterLab of our own, on loopback. Needs chromium on the PATH."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent.parent
CLIPPED = """board => [...board.querySelectorAll(
    'button, select, input, label, td, .th-name, .th-score, .th-counters, .th-prompt, .th-odds'
)].filter(part => {
    const own = part.getBoundingClientRect(), all = board.getBoundingClientRect();
    const outside = own.left < all.left - 1 || own.right > Math.min(all.right, innerWidth) + 1;
    const cut = part.tagName != 'INPUT' && part.scrollWidth > part.clientWidth + 1;
    return own.width && (outside || cut);
}).map(part => part.outerHTML)"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The folder that is served, laid out as the project is, and the address with its token."""
    root, private = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("jupyter")
    for folder in ("notebooks", "docs"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "README.md", root)
    names = ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR", "IPYTHONDIR")
    (as_make_does,) = re.findall(r"jupyter lab (.*)", (ROOT / "Makefile").read_text())
    flags = [
        *as_make_does.split(),
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"),
        *(f"--IdentityProvider.token={secrets.token_hex()}", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    env = os.environ | {name: str(private / name) for name in names} | {"LC_ALL": "C.UTF-8"}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=root, env=env) as lab:
        try:
            for _ in range(600):
                if files := list(private.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")):
                    break
                time.sleep(0.1)
            time.sleep(1)
            yield root, json.loads(files[0].read_text())
        finally:
            lab.terminate()


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    return expect


class Tab:
    def __init__(self, page, server, home, expect):
        self.page, (self.root, self.info), self.home, self.expect = page, server, home, expect
        self.board = page.locator(".th-board")
        page.set_default_timeout(60_000)

    def visit(self, path):
        workspace = f"lab/workspaces/{secrets.token_hex(4)}"
        self.page.goto(f"{self.info['url']}{workspace}/tree/{path}?token={self.info['token']}")
        self.page.locator(".jp-Cell").first.wait_for()

    def run(self, call, width=1100):
        """Open a notebook whose one cell is this call."""
        source = f"import os; os.environ['THOUSAND_HOME'] = {str(self.home)!r}\n"
        source += f"import thousand as th; from thousand import Rules\n{call}"
        cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "id": "a"}
        notebook = {
            "cells": [cell | {"execution_count": None}],
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        }
        name = f"{secrets.token_hex(4)}.ipynb"
        (self.root / name).write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))
        self.visit(name)
        self.expect(self.page.locator("#jp-main-statusbar")).to_contain_text("Idle")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        self.page.set_viewport_size({"width": width, "height": 1100})
        self.page.locator(".jp-Cell .cm-content").first.click()
        self.page.keyboard.press("Control+Enter")
        self.board.locator(".th-seat").first.wait_for()

    def button(self, name):
        return self.board.get_by_role("button", name=name, exact=True)

    def game(self):
        """The latest game, as it is saved."""
        files = [file for file in self.home.glob("games/*.json") if file.stat().st_size]
        if not files:
            return th.Game()
        return th.Record.load(max(files, key=lambda file: file.stat().st_mtime_ns)).replay()

    def step(self, press, roll="Roll", bank="Bank"):
        """Make the first legal move, or roll, with `press`. Then wait for the next choice."""
        game = self.game()
        move = next(iter(game.legal_moves()), None)
        left = list(move.keep) if move and not move.bank else []
        for place, face in enumerate(game.position.roll):
            if face in left:
                left.remove(face)
                press(self.board.locator(".th-die").nth(place))
        press(self.button(bank if move and move.bank else roll))
        for _ in range(1200):
            now = self.game()
            if len(now.history) > len(game.history) and (now.over or not now.position.to_move):
                break
            self.page.wait_for_timeout(50)
        self.page.wait_for_timeout(300)
        return now


@pytest.fixture
def tab(server, tmp_path, expect):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 1100})
        yield Tab(page, server, tmp_path / "home", expect)
        if page.locator(".th-board").count():
            page.screenshot(path=tmp_path / "last.png")
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        browser.close()


def click(part):
    part.click()


@pytest.mark.parametrize(
    ("width", "lang", "roll", "bank", "settings", "wins"),
    [
        (390, "en", "Roll", "Bank", "Settings", "wins"),
        (360, "ru", "Бросить", "Записать", "Настройки", "побеждает"),
    ],
    ids=["390", "360"],
)
def test_a_game_on_a_phone(tab, expect, width, lang, roll, bank, settings, wins):
    tab.run(f"th.board({SMALL_FOLK!r}, seed=4, pause=0, lang={lang!r})", width)
    places = set()
    while not tab.step(click, roll, bank).over:
        assert tab.board.evaluate(CLIPPED) == []
        places.add(round(tab.button(roll).bounding_box()["y"] - tab.board.bounding_box()["y"]))
    assert len(places) == 1
    expect(tab.board.locator(".th-prompt")).to_contain_text(wins)
    expect(tab.board.locator(".th-chart")).to_contain_text("100%")
    tab.button(settings).click()
    expect(tab.board.locator(".th-settings")).to_be_visible()
    assert tab.board.evaluate(CLIPPED) == []
    for field in tab.board.locator("select:visible").all():
        assert field.bounding_box()["width"] > 150


def test_a_game_by_keyboard_alone(tab, expect):
    tab.run("th.board(Rules(target=100), seed=4, pause=0.05)")

    def by_keys(part):
        expect(part).to_be_enabled()
        for _ in range(12):
            if part.evaluate("part => part == document.activeElement"):
                return tab.page.keyboard.press("Enter")
            tab.page.keyboard.press("Tab")
        pytest.fail("Tab does not get there")

    while not (game := tab.step(by_keys)).over:
        waiting = tab.board.locator(".th-die:enabled").first
        expect(waiting if game.position.roll else tab.button("Roll")).to_be_focused()
        assert tab.page.evaluate("getComputedStyle(document.activeElement).outlineWidth") == "3px"
    expect(tab.board.locator(".th-prompt")).to_contain_text("wins, 100 to")
    by_keys(tab.button("Settings"))
    expect(tab.board.locator(".th-settings")).to_be_visible()
    tab.page.keyboard.press("Tab")
    expect(tab.board.get_by_label("Name 1")).to_be_focused()


def test_the_question_before_a_new_game(tab, expect):
    (tab.home / "games").mkdir(parents=True)
    record = th.Record(rules=th.Rules(target=200), events=["roll 1 1 1 2 3", "bank"])
    record.save(tab.home / "games" / "left.json")
    tab.run("th.board(seed=4, pause=0)")
    score, prompt = tab.board.locator(".th-seat-0 .th-score span"), tab.board.locator(".th-prompt")
    expect(tab.board.locator(".th-main")).to_have_text("Continue")
    place = tab.button("Roll").bounding_box()
    tab.button("Roll").click()
    expect(prompt).to_contain_text("start a new one?")
    tab.button("No").click()
    tab.button("Continue").click()
    expect(score).to_have_text("100")
    tab.button("New game").dblclick()
    expect(tab.button("No")).to_be_focused()
    expect(score).to_have_text("100")
    assert tab.button("Roll").bounding_box() == place
    tab.button("Yes").click()
    expect(score).to_have_text("0")
    expect(prompt).to_contain_text("exactly 200 to win")
    tab.button("Open").click()
    expect(score).to_have_text("100")


def test_a_bolt_s_fine_and_a_fall_are_shown(tab, expect, tmp_path):
    def busts_twice(seed):
        game = th.Game("folk", seed=seed)
        return game.roll().outcome == "bust" == game.roll().outcome

    scores, seed = ("480,bolts=2", "880,tries=2"), next(filter(busts_twice, range(10_000)))
    th.Record(rules="folk", players=["Ann", "Ben"], scores=scores, seed=seed).save(tmp_path / "g")
    tab.run(f"th.board(resume={str(tmp_path / 'g')!r})")
    ann, ben, status = map(tab.board.locator, (".th-seat-0", ".th-seat-1", ".th-status"))
    expect(ann).to_contain_text("bolts 2/3")
    expect(ben).to_contain_text("tries 2/3")
    for mark, count in ((".th-trap", 2), (".th-truck", 1), (".th-barrel", 1)):
        expect(ann.locator(mark)).to_have_count(count)
    tab.button("Roll").dblclick(delay=60)
    expect(status).to_contain_text("Ann gets a third bolt. A fine: Ann drops from 480 to 380.")
    expect(tab.button("Roll")).to_be_enabled()
    assert len(th.Record.load(tmp_path / "g").events) == 1
    tab.button("Roll").click()
    expect(status).to_contain_text("Ben falls off the barrel. A fine: Ben drops from 880 to 780.")
    expect(ben).to_contain_text("falls 1/3")


def test_every_notebook_s_links_are_alive(tab):
    links = [
        f"notebooks/{link}"
        for notebook in (ROOT / "notebooks").glob("*.ipynb")
        for cell in json.loads(notebook.read_bytes())["cells"]
        if cell["cell_type"] == "markdown"
        for link in re.findall(r"\]\((?!http)([^)#]+)", "".join(cell["source"]))
    ]
    tab.visit("notebooks/1-start-here.ipynb")
    for link in links:
        assert tab.page.request.get(f"{tab.info['url']}api/contents/{link}?content=0").ok, link
    assert "notebooks/../docs/rules.md" in links
    tab.page.locator(".jp-MarkdownCell a[href*='rules.md']").first.click()
    tab.expect(tab.page.locator(".lm-TabBar-tabLabel", has_text="rules.md")).to_be_visible()
