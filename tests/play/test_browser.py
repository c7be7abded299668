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
PATIENCE = 300_000  # In milliseconds. A busy machine that compiles the solver needs this long.
CLIPPED = """board => [...board.querySelectorAll(
    'button, select, input, label, td, .th-line, .th-counters, .th-prompt, .th-caption'
)].filter(part => {
    const own = part.getBoundingClientRect(), all = board.getBoundingClientRect();
    const outside = own.left < all.left - 1 || own.right > Math.min(all.right, innerWidth) + 1;
    const cut = !part.matches('input, select') && part.scrollWidth > part.clientWidth + 1;
    return own.width && (outside || cut);
}).map(part => part.outerHTML)"""
HEIGHT_ABOVE_DICE = """board => board.querySelector('.th-banner')
    ? null : board.querySelector('.th-dice').offsetTop"""
IS_READY = """() => {
    const panel = window.jupyterapp?.shell.currentWidget;
    const kernel = panel?.sessionContext?.session?.kernel;
    return kernel?.connectionStatus == 'connected' && panel.content.widgets.length == 2;
}"""
CELLS = """() => [...jupyterapp.shell.currentWidget.content.model.cells].map(
    cell => [cell.type, cell.sharedModel.getSource()]
)"""


class Notebook:
    """An open notebook of two cells. The first makes a board, and the second is empty."""

    def __init__(self, page, address, token):
        self.page, self.address, self.token = page, address, token
        self.board = page.locator(".th-board")

    def open(self, path):
        self.page.goto(f"{self.address}lab/tree/{path}?reset&token={self.token}")
        self.page.wait_for_function(IS_READY)

    def run(self, call, width=1100):
        self.home = Path(os.environ["THOUSAND_HOME"])
        source = f"import os; os.environ['THOUSAND_HOME'] = {str(self.home)!r}\n"
        source += f"import thousand as th; from thousand import Rules\n{call}"
        self.page.set_viewport_size({"width": width, "height": 1400})
        self.page.evaluate(
            """async source => {
                const panel = jupyterapp.shell.currentWidget, cells = panel.content.model.cells;
                await Promise.all([jupyterapp.restored, panel.sessionContext.ready]);
                jupyterapp.shell.collapseLeft();
                cells.get(0).sharedModel.setSource(source);
                cells.get(1).sharedModel.setSource('');
                panel.content.widgets[0].inputHidden = true;
                panel.content.activeCellIndex = 0;
                await jupyterapp.commands.execute('notebook:run-cell');
            }""",
            source,
        )
        self.find(".th-seat").first.wait_for()

    def find(self, selector):
        return self.board.locator(selector)

    def button(self, action):
        return self.find(f"button[data-action={action}]").first

    def game(self):
        """The latest game, as it is saved."""
        files = [file for file in self.home.glob("games/*.json") if file.stat().st_size]
        return th.Record.load(max(files, key=lambda file: file.stat().st_mtime_ns)).replay()

    def wait_for_bots(self):
        """Wait until the game is over or a person must act, when the board stands still."""
        self.find(".th-banner, [data-action=hint]").wait_for()

    def take_a_step(self, press):
        """Roll, or make the first legal move, with `press`. Return False once the game is over."""
        self.wait_for_bots()
        if self.find(".th-banner").count():
            return False
        move = None
        if self.find(".th-die:enabled").count():
            game = self.game()
            move = game.legal_moves()[0]
            wanted = [] if move.bank or self.find("[aria-pressed=true]").count() else [*move.keep]
            for place, face in enumerate(game.position.roll):
                if face in wanted:
                    wanted.remove(face)
                    press(self.find("button.th-die").nth(place))
        prompt = self.find(".th-prompt").element_handle()
        press(self.button("bank" if move and move.bank else "roll"))
        prompt.wait_for_element_state("hidden")  # Each step of a person makes the prompt anew.
        return True


def start_jupyter(root, private):
    """Start JupyterLab as `make lab` does, with no look at the network."""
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
    return subprocess.Popen([sys.executable, "-m", "jupyterlab", *flags], cwd=root, env=env)


def stop_jupyter(lab):
    """Stop the server. It can hang as it shuts down, and is then killed; its kernels follow it."""
    lab.terminate()
    try:
        lab.wait(timeout=20)
    except subprocess.TimeoutExpired:
        lab.kill()


def wait_for_server(private):
    deadline = time.monotonic() + PATIENCE / 1000
    # Jupyter writes the page that opens it last, after the file that holds its address.
    while not list(private.glob("JUPYTER_RUNTIME_DIR/jpserver-*-open.html")):
        assert time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.1)
    return json.loads(next(private.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")).read_text())


def lay_out_project(root):
    for folder in ("notebooks", "docs"):
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "README.md", root)
    cell = {"cell_type": "code", "source": "", "metadata": {}, "outputs": []}
    notebook = {
        "cells": [cell | {"id": name, "execution_count": None} for name in "ab"],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    }
    (root / "board.ipynb").write_text(json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}))


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """One page and one kernel serve all the tests. The page can reach only our own server."""
    from playwright.sync_api import sync_playwright

    root, private = tmp_path_factory.mktemp("root"), tmp_path_factory.mktemp("jupyter")
    lay_out_project(root)
    with start_jupyter(root, private) as lab, sync_playwright() as playwright:
        try:
            server = wait_for_server(private)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(PATIENCE)
            page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
            notebook = Notebook(page, server["url"], server["token"])
            notebook.open("board.ipynb")
            yield notebook
        finally:
            stop_jupyter(lab)


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect


def click(part):
    part.click()


def test_the_end_of_a_bot_s_turn_leaves_the_keyboard_in_the_next_cell(notebook, expect, tmp_path):
    """The bot thinks until the test lets it go, so its turn surely ends in mid-line."""
    gate = tmp_path / "gate"
    notebook.run(
        "import time\n"
        "def slow(game, moves):\n"
        f"    while not os.path.exists({str(gate)!r}): time.sleep(0.05)\n"
        "    return moves[0]\n"
        "th.board(Rules(target=200), bot=slow, seed=12, pause=0.05)"
    )
    notebook.button("roll").click()
    notebook.button("bank").click()
    expect(notebook.find(".th-prompt")).to_contain_text("slow's turn")
    next_cell = notebook.page.locator(".jp-Cell .cm-content").last
    next_cell.click()
    expect(next_cell).to_be_focused()
    notebook.page.keyboard.type("total = ")
    gate.touch()
    expect(notebook.find(".th-prompt")).to_contain_text("Player's turn")
    notebook.page.keyboard.type("rmbx")
    expect(next_cell).to_have_text("total = rmbx")
    first, second = notebook.page.evaluate(CELLS)
    assert (first[0], second) == ("code", ["code", "total = rmbx"])


def test_keys_on_the_board_do_not_act_on_the_notebook(notebook, expect):
    notebook.run("th.board(Rules(target=200), bot='easy', seed=12)")
    cells = notebook.page.evaluate(CELLS)
    notebook.button("roll").click()
    notebook.find(".th-die:enabled").first.click()
    notebook.page.keyboard.type("rmbxdd")
    notebook.find(".th-caption").click()
    notebook.page.keyboard.type("rmbxdd")
    notebook.board.get_by_role("button", name="Settings").click()
    notebook.board.get_by_label("Player 2 is").focus()
    notebook.page.keyboard.type("mbx")
    expect(notebook.board.get_by_label("Player 2 is")).to_be_focused()
    assert notebook.page.evaluate(CELLS) == cells


def test_a_game_by_keyboard_alone_and_a_rematch(notebook, expect):
    notebook.run("th.board(Rules(target=200), names=['<b>Ann'], seed=4, pause=0.05)")
    notebook.button("new").focus()

    def by_keys(part):
        expect(part).to_be_enabled()
        for _ in range(notebook.find("button").count() + 1):
            if part.evaluate("part => part == document.activeElement"):
                return notebook.page.keyboard.press("Enter")
            is_ahead = part.evaluate("p => p.compareDocumentPosition(document.activeElement) & 2")
            notebook.page.keyboard.press("Tab" if is_ahead else "Shift+Tab")
        pytest.fail("Tab does not get there")

    while notebook.take_a_step(by_keys):
        expect(notebook.find("[data-focus]").first).to_be_focused()
    expect(notebook.find(".th-banner")).to_contain_text(re.compile("wins.* <b>Ann: [01], optimal"))
    expect(notebook.find(".th-chart")).to_be_visible()
    by_keys(notebook.button("rematch"))
    expect(notebook.find(".th-banner")).to_have_count(0)


def test_a_folk_game_of_four_on_a_phone(notebook, expect):
    bots = ["easy", "medium", "optimal"]
    notebook.run(f"th.board({SMALL_FOLK!r}, bot={bots}, seats=4, seed=4, pause=0, lang='ru')", 360)
    expect(notebook.find(".th-percent").first).to_contain_text("%")  # The solve is done.
    heights = set()
    while notebook.take_a_step(click):
        notebook.wait_for_bots()
        assert notebook.board.evaluate(CLIPPED) == []
        heights.add(notebook.board.evaluate(HEIGHT_ABOVE_DICE))
    expect(notebook.find(".th-banner")).to_contain_text("побеждает")
    expect(notebook.find(".th-chart")).to_be_visible()
    assert notebook.board.evaluate(CLIPPED) == []
    assert len(heights - {None}) == 1  # The dice and the buttons stay under the thumb.


def test_the_settings_seat_eight_and_take_numbers_on_a_phone(notebook, expect):
    notebook.run("th.board('folk', bot='easy', seed=4)", 360)
    notebook.board.get_by_role("button", name="Settings").click()
    for seats in range(3, 9):
        notebook.button("add_seat").click()
        expect(notebook.find(".th-seat")).to_have_count(seats)
    notebook.board.get_by_label("Name 1").fill("Alexandra the Very Great")
    barrel = notebook.find("[type=text][data-item=barrel]")
    barrel.fill("1200")
    barrel.press("Enter")
    expect(notebook.find(".th-settings .th-problem:not(:empty)")).to_contain_text("1000")
    expect(barrel).to_have_value("1200")
    barrel.fill("900")
    barrel.press("Enter")
    expect(notebook.find(".th-legend")).to_contain_text("barrel 900")
    expect(notebook.find(".th-name").first).to_have_text("Alexandra the Very Great")
    assert notebook.board.evaluate(CLIPPED) == []


def test_a_second_click_or_enter_does_not_roll_for_the_next_person(notebook, expect):
    notebook.run("th.board(Rules(target=200), two_players=True, names=['Ann', 'Ben'], seed=12)")
    notebook.button("roll").dblclick(delay=100)
    expect(notebook.button("bank")).to_be_enabled()
    notebook.button("bank").press("Enter")
    expect(notebook.find(".th-prompt")).to_contain_text("Ben's turn")
    notebook.page.keyboard.press("Enter")
    notebook.button("language").click()  # Its answer shows that all before it has been handled.
    expect(notebook.find(".th-prompt")).to_contain_text("Ходит Ben")
    assert [event.outcome for event in notebook.game().history] == ["scored", "banked"]


def test_the_dice_roll_unless_motion_is_unwanted(notebook, expect):
    notebook.run("th.board(Rules(target=200), seed=12)")
    notebook.button("roll").click()
    die = notebook.find("button.th-die").first
    expect(die).to_have_css("animation-name", "th-roll")
    notebook.page.emulate_media(reduced_motion="reduce")
    expect(die).to_have_css("animation-name", "none")


def test_every_notebook_s_links_are_alive(notebook, expect):
    links = [
        f"notebooks/{link}"
        for path in (ROOT / "notebooks").glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "markdown"
        for link in re.findall(r"\]\((?!http)([^)#]+)", "".join(cell["source"]))
    ]
    page = notebook.page
    for link in links:
        assert page.request.get(f"{notebook.address}api/contents/{link}?content=0").ok, link
    assert "notebooks/../docs/rules.md" in links
    page.set_viewport_size({"width": 1100, "height": 1400})
    page.evaluate(
        "path => { jupyterapp.commands.execute('docmanager:open', {path}) }",
        "notebooks/1-start-here.ipynb",
    )
    # JupyterLab handles clicks on a link only once it has pointed the link at /files/.
    page.locator(".jp-MarkdownCell a[href*='/files/'][href*='rules.md']").first.click()
    expect(page.locator(".lm-TabBar-tabLabel", has_text="rules.md")).to_be_visible()
