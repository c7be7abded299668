"""The notebook board: as widgets, and in a real JupyterLab."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import ipywidgets as widgets
import pytest

import thousand as th
from tests.helpers.games import SAMPLE


def parts(widget, kind):
    own = [widget] if isinstance(widget, kind) else []
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def control(board, label):
    (found,) = (w for w in parts(board, widgets.Widget) if getattr(w, "description", "") == label)
    return found


def page(board):
    return "".join(html.value for html in parts(board, widgets.HTML))


def test_a_whole_game_ends_with_its_review():
    board = th.board(th.Rules(target=100), names=["<b>x"], seed=4, pause=0)
    while not (game := board.record.replay()).over:
        move = next(iter(game.legal_moves()), None)
        left = list(move.keep if move else ())
        for face, die in zip(game.position.roll, parts(board, widgets.ToggleButton), strict=False):
            if face in left:
                left.remove(face)
                die.value = True
        control(board, "Bank" if move and move.bank else "Roll").click()
    assert "wins, 100 to" in page(board)
    assert "<polyline" in page(board)
    assert "<b>x" not in page(board)
    assert "&lt;b&gt;x" in page(board)


def test_a_disabled_button_says_why(tmp_path):
    board = th.board(resume=SAMPLE, save=tmp_path / "copy.json", pause=0)
    roll, dice = control(board, "Roll"), parts(board, widgets.ToggleButton)
    assert (roll.disabled, roll.tooltip) == (True, "Click the dice that you keep.")
    assert [die.disabled for die in dice[:5]] == [False, False, True, True, True]
    dice[1].value = True
    control(board, "Hint").click()
    assert not roll.disabled
    assert "0 + 15 = 15" in page(board)
    assert "Keep 5, roll 4 dice (holding 5).<br>Bank 15, for a score of 65." in page(board)
    trapped = th.board(th.Rules(opening=500), seed=4, lang="ru")
    control(trapped, "Бросить").click()
    assert control(trapped, "Записать").disabled
    assert "Старт: для записи нужно 500 очков" in page(trapped)


def test_settings_apply_to_the_next_game_and_the_last_one_is_offered():
    board = th.board(bot=lambda turn: turn >= 20, seed=4, pause=0)
    control(board, "Trap").value = True
    control(board, "Who begins").value = 1
    control(board, "New game").click()
    assert (board.record.rules.traps, board.record.first) == (((500, 600),), 1)
    assert board.record.events
    later = th.board(seed=4, pause=0)
    control(later, "Roll").click()
    assert later.record.rules == board.record.rules
    latest = th.board(pause=0)
    control(latest, "Continue").click()
    assert latest.record == later.record


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook with one cell, in a JupyterLab of our own on loopback."""
    source = "import thousand as th\nth.board(th.Rules(target=200), seed=4, pause=0.1)"
    cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": [], "id": "a"}
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = {"cells": [cell | {"execution_count": None}], "metadata": {"kernelspec": kernel}}
    (tmp_path / "play.ipynb").write_text(
        json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5})
    )
    folders = (
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_CONFIG_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "IPYTHONDIR",
    )
    env = os.environ | {name: str(tmp_path / name) for name in folders}
    flags = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--expose-app-in-browser"),
        *(f"--IdentityProvider.token={secrets.token_hex()}", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *flags], cwd=tmp_path, env=env
    ) as server:
        try:
            for _ in range(600):
                if files := list(tmp_path.glob("JUPYTER_RUNTIME_DIR/jpserver-*.json")):
                    break
                time.sleep(0.1)
            time.sleep(1)
            info = json.loads(files[0].read_text())
            yield f"{info['url']}lab/tree/play.ipynb?token={info['token']}"
        finally:
            server.terminate()


@pytest.mark.slow
def test_in_jupyterlab(lab, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1200, "height": 1100})
        tab.goto(lab)
        expect(tab.locator(".jp-StatusBar-Widget, #jp-main-statusbar").first).to_contain_text(
            "Idle"
        )
        tab.locator(".jp-Cell .cm-content").first.click()
        tab.keyboard.press("Control+Enter")
        board = tab.locator(".th-board")

        def button(name):
            return board.get_by_role("button", name=name, exact=True)

        expect(button("Bank")).to_be_disabled()
        button("Roll").click()
        expect(board.locator(".th-why")).to_contain_text("Click the dice")
        for die in board.locator(".th-die:enabled").all():
            die.click()
        expect(button("Roll")).to_be_enabled()
        button("Hint").click()
        expect(board.locator(".th-notes")).to_contain_text("best")
        button("Bank").click()
        expect(board.locator(".th-seat-0 .th-score span")).not_to_have_text("0")
        expect(board.locator(".th-log").first).to_contain_text("optimal")
        expect(button("New game")).to_be_enabled()
        browser.close()


def test_two_boards_on_one_file_lose_no_move(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "game.json")
    boards = [th.board(resume=path, pause=0) for _ in range(2)]
    control(boards[0], "Bank").click()
    parts(boards[1], widgets.ToggleButton)[0].value = True
    control(boards[1], "Roll").click()
    saved = [th.Record.load(tmp_path / name) for name in ("game.json", "game-2.json")]
    assert saved == [board.record for board in boards]
