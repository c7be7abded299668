"""The notebook board, driven by the messages that a browser would send."""

import concurrent.futures
import html
import re
import shutil
import threading
import time

import ipywidgets
import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SMALL_FOLK
from thousand.play.notebook import background

SHORT = th.Rules(target=100)
ANN_AND_BOT = ("Ann", th.Player("easy", "easy"))


class Browser:
    """A stand-in for `board.js`. It can press only what the page holds."""

    def __init__(self, *rules, **options):
        self.board = th.board(*rules, **{"seed": 4, "pause": 0} | options)

    @property
    def page(self):
        return self.board._page

    @property
    def game(self):
        return self.board.record.replay()

    def send(self, action, item="", value="", step=None):
        step = self.page["step"] if step is None else step
        self.board._receive(
            None, {"action": action, "item": item, "value": value, "step": step}, []
        )

    def press(self, action, item="", value=""):
        assert f'data-action="{action}"' in self.page["html"]
        self.send(action, str(item), value)
        return self

    def settle(self):
        """Ask for new pages for as long as the board wants, without its pauses."""
        deadline = time.monotonic() + 600  # The solver may have to be compiled first.
        while self.page["wake"] is not None:
            assert time.monotonic() < deadline
            time.sleep(0.002)
            self.send("tick")
        return self

    def text(self, css_class=None):
        """The words of the page, or those of the first element of this class."""
        markup = self.page["html"]
        if css_class:
            markup = re.search(rf'(?s)<div class="{css_class}\b.*?</div>', markup)[0]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())

    def dice(self, mark):
        """The places of the dice that carry this mark."""
        dice = re.findall(r'<button class="th-die[^>]*>', self.page["html"])
        return [place for place, die in enumerate(dice) if mark in die]

    def play_to_the_end(self):
        while not (game := self.settle().game).over:
            move = next(iter(game.legal_moves()), None)
            wanted = list(move.keep if move else ())
            for place, face in enumerate(game.position.roll):
                if face in wanted:
                    wanted.remove(face)
                    self.press("die", place)
            self.press("bank" if move and move.bank else "roll")
        return self


@pytest.fixture(autouse=True)
def finished_jobs(monkeypatch):
    """Wait for every board's jobs, or a late solve would write to the next test's folder."""
    jobs, start = [], background.Background.start

    def start_and_note(self, work):
        jobs.append(job := start(self, work))
        return job

    monkeypatch.setattr(background.Background, "start", start_and_note)
    yield
    concurrent.futures.wait(jobs)


@pytest.fixture
def resume(tmp_path):
    """A board that goes on with a record of these fields."""

    def resume(events, rules=SHORT, players=ANN_AND_BOT, **fields):
        th.Record(rules=rules, players=players, events=events, **fields).save(tmp_path / "g.json")
        return Browser(resume=tmp_path / "g.json", pause=1)

    return resume


def test_a_game_ends_with_a_banner_the_wins_a_review_and_a_rematch():
    browser = Browser(SHORT, bot="easy", names=["<b>x"])
    assert isinstance(browser.board, ipywidgets.DOMWidget)
    wins = [0, 0]
    for first in (0, 1):
        assert browser.board.record.first == first
        wins[browser.play_to_the_end().game.winner] += 1
        assert "wins, 100 to" in browser.text("th-prompt")
        assert f"<b>x: {wins[0]}, easy: {wins[1]}" in browser.text("th-prompt")
        assert "<polyline" in browser.page["html"]
        assert "<b>x" not in browser.page["html"]
        browser.press("rematch")
    assert browser.board.record.rules == SHORT


def test_a_table_of_four_shows_estimates_in_whole_percents():
    browser = Browser(SHORT, names=["Ann", "Ben"], bot=["easy", "optimal"], seats=4).settle()
    assert [player.bot for player in browser.board.record.players] == [
        None,
        None,
        "easy",
        "optimal",
    ]
    assert "estimated chance" in browser.text()
    assert len(re.findall(r" \d+% ", browser.text())) == 4
    assert "wins" in browser.play_to_the_end().text("th-prompt")
    with pytest.raises(th.ThousandError, match="8"):
        th.board(seats=9)


def test_no_page_is_sent_from_another_thread():
    """Colab would not show such a page."""
    browser, threads = Browser(th.Rules(target=105), first="bot", pause=1), set()
    browser.board.observe(lambda change: threads.add(threading.current_thread()))
    browser.play_to_the_end()
    assert threads == {threading.current_thread()}


def test_the_dice_are_chosen_hinted_and_kept_in_the_tray(resume):
    browser = resume(["roll 1 1 3 4 6", "keep 1 1", "roll 2 5 1"], th.Rules(target=200)).settle()
    assert re.findall(r'role="img" aria-label="(\d)"', browser.page["html"]) == ["1", "1"]
    assert browser.dice("disabled") == [0]
    assert "click the dice to keep" in browser.press("roll").text("th-guide")
    assert "Keep 5, roll 2 dice (holding 25)" in browser.press("die", 1).text("th-guide")
    best = th.solve(th.Rules(target=200)).advise(0, 0, 20, roll="2 5 1")[0]
    browser.press("hint")
    assert sorted((2, 5, 1)[place] for place in browser.dice("th-best")) == sorted(best.keep)
    assert browser.text("th-prompt").startswith("Best: ")
    assert f"{best.win:.2%}" in browser.text("th-hint")


def test_a_forced_keep_is_selected_and_a_refused_bank_is_explained(resume):
    browser = resume(["roll 2 3 1 4 6"], th.Rules(target=100, opening=50))
    assert browser.dice('aria-pressed="true"') == [2]
    assert "your first bank needs 50 points, and you have 10." in browser.press("bank").text()
    assert browser.press("roll").board.record.events[1] == "keep 1"


def test_a_press_on_an_outdated_page_is_dropped(resume):
    browser = resume(["roll 2 3 1 4 6"], players=("Ann", "Ben"))
    step = browser.page["step"]
    browser.press("bank").send("roll", step=step)
    assert browser.board.record.events[-1] == "bank 1"


def test_undo_takes_back_a_move_and_the_same_dice_come(resume):
    browser = resume(["roll 2 3 1 4 6"], th.Rules(target=200))
    played = browser.press("bank").settle().board.record.events
    assert browser.press("undo").board.record.events == ("roll 2 3 1 4 6",)
    assert browser.press("bank").settle().board.record.events == played
    assert browser.board.record.undos == 1


def test_a_fine_stays_in_sight_while_the_bot_plays(resume):
    browser = resume(
        ["roll 2 3 4 6 6"], th.Rules(target=200, bolt_fine=20), scores=("50,bolts=2", 0)
    )
    assert browser.page["wake"] == 2
    assert "Ann drops from 50 to 30" in browser.settle().text("th-status")
    assert len(browser.game.history) > 1


def test_settings_apply_at_once_until_a_person_has_rolled():
    browser = Browser(SHORT, bot="easy").press("panel", "settings")
    browser.press("number", "target", "200").press("add_seat").press("name", 0, "Ann")
    record = browser.board.record
    assert (record.rules.target, len(record.players), record.players[0].name) == (200, 3, "Ann")
    browser.press("roll").press("remove_seat", 2).press("toggle", "opening", True)
    assert browser.board.record.rules == record.rules
    assert browser.press("new").press("no").board.record.events
    record = browser.press("new").press("yes").board.record
    assert (record.rules.opening, len(record.players)) == (50, 2)
    assert th.board().record.rules == th.Rules(target=200, opening=50)
    browser.press("panel", "settings").press("number", "opening", "")
    assert browser.board.record.rules.opening == 0


def test_a_wrong_setting_is_explained_and_changes_nothing(tmp_path):
    (tmp_path / "short.toml").write_text("target = 200")
    browser = Browser(two_players=True).press("panel", "settings").press("rule_set", value="file")
    assert "cannot read it" in browser.press("file", value=str(tmp_path / "missing.toml")).text()
    browser.press("file", value=str(tmp_path / "short.toml")).press("number", "dump_truck", "555")
    (problem,) = re.findall(r'role="alert">([^<\s][^<]*)', browser.page["html"])
    assert "200" in problem
    assert "dump_truck" not in problem
    assert browser.board.record.rules == th.board().record.rules == th.Rules(target=200)


def test_a_bot_does_not_take_a_friend_s_name():
    browser = Browser(SHORT, two_players=True).press("panel", "settings").press("name", 1, "Ben")
    assert browser.press("player", 1, "1").board.record.players[1] == th.Player("easy", "easy")


def test_the_quick_game_leaves_the_settings_alone():
    browser = Browser(SHORT, bot="easy").press("quick").press("panel", "settings").press("add_seat")
    assert browser.board.record.rules == th.Rules(target=300)
    assert browser.press("new").board.record.rules == SHORT


def test_a_game_at_nil_is_offered_and_continuing_it_keeps_new_settings():
    left = Browser(SHORT, bot="easy").press("roll").board.record
    browser = Browser(bot="easy").press("panel", "settings").press("number", "target", "200")
    assert "start a new one?" in browser.press("roll").text("th-prompt")
    path = re.search(r'data-action="open" data-item="(.*?)"', browser.press("no").page["html"])[1]
    assert browser.press("open", path).board.record == left
    assert browser.press("new").press("yes").board.record.rules.target == 200
    assert path in browser.settle().page["html"]


def test_a_game_against_your_own_function_is_offered_only_with_it(tmp_path):
    def hold(turn):
        return turn >= 20

    Browser(SHORT, bot=hold).press("roll")
    (tmp_path / "home" / "games" / "torn.json").write_text("{")
    assert "To continue the game against hold" in Browser(SHORT).text()
    later = Browser(SHORT, bot=hold).settle()
    assert "unfinished game" in later.text("th-prompt")
    assert "torn.json" in later.text()


def test_a_bot_that_begins_moves_unasked_and_cannot_see_the_dice():
    seeds = []

    def peek(game, moves):
        seeds.append(game.seed)
        return moves[0]

    assert Browser(SHORT, bot=peek, first="bot").game.position.to_move == 0
    assert seeds
    assert 4 not in seeds


def test_a_bot_that_fails_is_asked_again_only_on_a_press():
    def broken(game, moves):
        raise RuntimeError("out of ideas")

    browser = Browser(SHORT, bot=broken, first="bot").settle()
    assert "out of ideas" in browser.text("th-problem")
    assert browser.press("roll").page["wake"] == 0


def test_bots_alone_can_be_paused_and_skipped():
    browser = Browser(SHORT, bot=["easy", "medium"], pause=30)
    assert browser.page["wake"] == 15  # Several bots take half the pause.
    assert not browser.press("pause").settle().game.history
    assert browser.press("roll").press("skip").page["wake"] == 0
    assert browser.settle().game.over


def test_the_board_is_live_while_the_rules_are_solved(monkeypatch):
    go_on, asked = threading.Event(), []

    def held_up(rules):
        asked.append(rules)
        go_on.wait(600)
        raise th.LimitError("too large")

    monkeypatch.setattr(background, "solve", held_up)
    browser = Browser(th.Rules.load("folk", dump_truck=505), bot="easy").press("roll").settle()
    assert not asked
    prompts = [browser.press(action).text("th-prompt") for action in ("hint", "new")]
    go_on.set()
    assert "Solving these rules" in prompts[0]
    assert "start a new one?" in prompts[1]
    assert "Too large." in browser.settle().text("th-problem")


def test_the_board_changes_to_russian_throughout():
    browser = Browser(SMALL_FOLK).press("language").press("roll").press("hint").settle()
    texts = [browser.press("panel", panel).text() for panel in ("rules", "settings")]
    texts += re.findall(r'(?:title|aria-label|placeholder)="(.*?)"', browser.page["html"])
    texts.append(browser.play_to_the_end().text())
    assert set(re.findall("[A-Za-z]+", " ".join(texts))) == {"English"}


def test_two_boards_on_one_file_lose_no_move(tmp_path):
    path = shutil.copy(SAMPLE, tmp_path / "game.json")
    first, second = (Browser(resume=path, pause=1) for _ in range(2))
    first.press("bank")
    second.press("die", 0).press("roll")
    saved = [th.Record.load(tmp_path / name) for name in ("game.json", "game-2.json")]
    assert saved == [first.board.record, second.board.record]


@pytest.mark.parametrize("other", [{"rules": SHORT}, {"seats": 3}, {"two_players": True}])
def test_a_game_that_is_refused_is_not_copied(tmp_path, other):
    th.Record(rules=th.Rules(), players=ANN_AND_BOT).save(tmp_path / "old.json")
    with pytest.raises(th.InvalidInputError, match="other rules or players"):
        th.board(resume=tmp_path / "old.json", save=tmp_path / "new.json", **other)
    assert not (tmp_path / "new.json").exists()


def test_names_that_a_saved_game_overrides_are_warned_of(tmp_path):
    th.Record(rules=SHORT, players=("Ann", "Ben")).save(tmp_path / "g.json")
    with pytest.warns(UserWarning, match="holds its own names"):
        board = th.board(resume=tmp_path / "g.json", names=["Cat", "Dan"])
    assert [player.name for player in board.record.players] == ["Ann", "Ben"]


def test_a_score_that_is_set_by_hand_leaves_the_dice_on_the_table(resume):
    page = resume(["roll 1 1 3 4 6", "keep 1 1", "roll 2 5 1", "set 1 30"]).page["html"]
    assert re.findall(r'aria-label="(\d)" aria-pressed', page) == ["2", "5", "1"]
    assert re.findall(r'role="img" aria-label="(\d)"', page) == ["1", "1"]


def test_a_usual_value_that_does_not_suit_a_low_target_is_explained():
    browser = Browser(SHORT, two_players=True).press("panel", "settings")
    assert "trap 500-600 can have no effect" in browser.press("toggle", "traps", True).text()
    assert "no effect" not in browser.press("number", "traps", "50-60").text()
    assert 'type another value for "Barrel"' in browser.press("toggle", "barrel", True).text()


def test_an_offered_game_is_shown_with_its_own_rules():
    Browser(SHORT, two_players=True).press("roll")
    assert "Rules" not in Browser(SHORT, two_players=True).text("th-prompt")
    assert "to exactly 100." in Browser(th.Rules(target=200), two_players=True).text("th-prompt")
