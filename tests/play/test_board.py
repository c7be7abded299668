"""The notebook board, as widgets."""

import re
import shutil
import threading

import ipywidgets as widgets

import thousand as th
from tests.helpers.games import SAMPLE, SMALL_FOLK
from thousand.play.notebook import background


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


def test_settings_apply_to_the_next_game_and_are_remembered():
    board = th.board(bot=lambda turn: turn >= 20, seed=4, pause=0)
    control(board, "Trap").value = True
    control(board, "Who begins").value = 1
    control(board, "New game").click()
    assert (board.record.rules.traps, board.record.first) == (((500, 600),), 1)
    assert board.record.events
    control(board, "Rule set").value = "folk"
    assert control(board, "Barrel").value
    control(board, "Dump truck").value = False
    assert th.board(two_players=True).record.rules == th.Rules.load("folk", dump_truck=0)


def test_a_rules_file_and_a_switch_that_does_not_fit(tmp_path):
    (tmp_path / "short.toml").write_text("target = 200")
    board = th.board(two_players=True)
    control(board, "Rule set").value = "file"
    control(board, "Rules file").value = str(tmp_path / "missing.toml")
    assert "cannot read it" in page(board)
    control(board, "Rules file").value = str(tmp_path / "short.toml")
    control(board, "Barrel").value = True
    assert "must be below the target" in page(board)
    assert not control(board, "Barrel").value
    assert th.board(two_players=True).record.rules == th.Rules(target=200)


def test_a_game_against_your_own_function_is_offered_again(tmp_path):
    def hold(turn):
        return turn >= 20

    board = th.board(th.Rules(target=200), bot=hold, names=["A", "B"], seed=4, pause=0)
    assert 'class="th-bot"' in page(board)
    for label in ("Roll", "Bank", "New game", "No"):
        control(board, label).click()
    (tmp_path / "home" / "games" / "torn.json").write_text("{")
    assert "To continue the game against hold" in page(th.board(pause=0))
    later = th.board(bot=hold, pause=0)
    assert "torn.json" in page(later)
    control(later, "Continue").click()
    assert later.record == board.record
    control(later, "New game").click()
    assert later.record == board.record
    control(later, "Yes").click()
    assert (later.record.rules.target, later.record.events) == (200, ())


def test_a_bot_that_begins_moves_unasked_and_cannot_see_the_dice():
    seeds = []

    def peek(game, moves):
        seeds.append(game.seed)
        return moves[0]

    board = th.board(bot=peek, first="bot", seed=4, pause=0)
    assert board.record.replay().position.to_move == 0
    assert seeds
    assert 4 not in seeds


def test_two_bots_can_be_stopped():
    board = th.board(th.Rules(target=100), bot="easy", pause=60)
    control(board, "Player 1 is").label = "medium"
    control(board, "New game").click()
    assert control(board, "Roll").disabled
    control(board, "Pause").click()
    assert not control(board, "Roll").disabled
    assert not control(board, "New game").disabled
    watched = th.board(th.Rules(target=100), pause=0)  # the seats are remembered
    assert watched.record.replay().over


def test_the_board_is_live_while_the_rules_are_solved(monkeypatch):
    begun, go_on, asked = threading.Event(), threading.Event(), []

    def held_up(rules):
        asked.append(rules)
        begun.set()
        go_on.wait(60)
        raise th.LimitError("too large")

    monkeypatch.setattr(background, "solve", held_up)
    board = th.board(th.Rules.load("folk", dump_truck=505), bot="easy", seed=4, pause=0)
    control(board, "Roll").click()
    assert not asked
    control(board, "Hint").click()
    assert begun.wait(60)
    assert "Solving these rules" in page(board)
    control(board, "New game").click()
    assert "start a new one?" in page(board)
    go_on.set()


def test_the_board_speaks_only_russian():
    board = th.board(SMALL_FOLK, seed=4, pause=0, lang="ru")
    for label in ("Бросить", "Подсказка"):
        control(board, label).click()
    texts = [re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", page(board))]
    texts += [f"{w.description} {w.tooltip or ''}" for w in parts(board, widgets.ValueWidget)]
    texts += [label for w in parts(board, widgets.Dropdown) for label, _ in w.options]
    assert "Почему" in texts[0]
    assert re.findall("[A-Za-z]+", " ".join(texts)) == []


def test_two_boards_on_one_file_lose_no_move(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "game.json")
    boards = [th.board(resume=path, pause=0) for _ in range(2)]
    control(boards[0], "Bank").click()
    parts(boards[1], widgets.ToggleButton)[0].value = True
    control(boards[1], "Roll").click()
    saved = [th.Record.load(tmp_path / name) for name in ("game.json", "game-2.json")]
    assert saved == [board.record for board in boards]
