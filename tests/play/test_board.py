"""The notebook board: as widgets, and in a real JupyterLab."""

import shutil

import ipywidgets as widgets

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


def test_two_boards_on_one_file_lose_no_move(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "game.json")
    boards = [th.board(resume=path, pause=0) for _ in range(2)]
    control(boards[0], "Bank").click()
    parts(boards[1], widgets.ToggleButton)[0].value = True
    control(boards[1], "Roll").click()
    saved = [th.Record.load(tmp_path / name) for name in ("game.json", "game-2.json")]
    assert saved == [board.record for board in boards]
