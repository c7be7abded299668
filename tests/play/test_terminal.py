"""The terminal game, through standard input."""

import itertools
import re
import shutil
import string
import subprocess
from pathlib import Path

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, played
from thousand.language.catalogue import TEXTS
from thousand.language.message import plural
from thousand.play.settings import Settings
from thousand.play.terminal import commands

HOUSE = th.Rules(opening=50, traps=[(500, 600)])
SETTINGS = Path(__file__).parent.parent / "samples" / "settings-v1.json"


def saved(cli, name="game.json"):
    return th.Record.load(cli.folder / name)


@pytest.mark.parametrize(
    ("lang", "bank", "yes", "expected"),
    [
        ("en", "Bank", "y", ["Start: ", "Trap: ", "Bust", "Hot dice", "wins, 1000 to", "Luck"]),
        ("ru", "ЗАПИСАТЬ", "да", ["Старт: ", "Ловушка: ", "сгорают", "счётом 1000:", "Удача"]),
    ],
)
def test_a_whole_game_against_the_bot(cli, lang, bank, yes, expected):
    game = played(4, HOUSE, ("threshold:25", "optimal"))
    moves = [event.move for event in game.history if event.move and event.player == 0]
    lines = [bank if move.bank else " ".join(map(str, move.keep)) for move in moves]
    flags = "--start", "--trap", "--seed", 4, "--lang", lang, "--save", "game.json"
    screen = cli.text("play", *flags, typed="\n".join([*lines, yes, "n", ""]))
    assert saved(cli).replay().history == game.history
    assert [words for words in expected if words not in screen] == []
    review = cli.text("review", "game.json", "--lang", lang)
    assert max(len(line) for line in (screen + review).splitlines()) <= 80
    players = cli.json("review", "game.json")["players"]
    assert players[0]["error"] > players[1]["error"] == 0


@pytest.mark.slow
def test_a_killed_game_resumes_with_the_same_dice(cli):
    argv = cli.argv("play", "--seed", 4, "--save", "game.json")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=cli.folder, **pipes) as process:
        process.stdin.write(b"bank\n")
        process.stdin.flush()
        seen = b""
        while seen.count(b"Player> ") < 2:
            seen += process.stdout.read1() or pytest.fail(seen.decode())
        process.kill()
    before = saved(cli)
    assert before.replay().position.roll
    cli.text("play", "--resume", "game.json", typed="quit\n")
    assert saved(cli) == before
    cli.text("play", "--resume", "game.json", typed="bank\n")
    cli.text("play", "--seed", 4, "--save", "straight.json", typed="bank\nbank\n")
    assert saved(cli) == saved(cli, "straight.json") != before


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "7\n0\n-1\nbank 9\nkeep\x00\n\x1b[2J\n\udcff\nredo\n1 1 1 1 1 1 1\n",
        "x" * 3_000_000,
        "?!\n" * 20_000,
    ],
    ids=["none", "nonsense", "long", "many"],
)
def test_bad_input_changes_nothing(cli, typed):
    shutil.copy(SAMPLE, cli.folder / "game.json")
    assert "\x1b" not in cli.text("play", "--resume", "game.json", typed=typed)
    assert (cli.folder / "game.json").read_bytes() == SAMPLE.read_bytes()


def test_the_unfinished_game_is_offered_and_never_overwritten(cli):
    cli.text("play", "--seed", 4, typed="bank\n")
    (first,) = (cli.folder / "home" / "games").iterdir()
    before = first.read_bytes()
    assert "Continue it?" in cli.text("play", typed="y\n")
    assert len(list(first.parent.iterdir())) == 1
    cli.text("play", typed="n\n")
    assert len(list(first.parent.iterdir())) == 2
    assert "will not overwrite" in cli.error("play", "--save", first)
    assert first.read_bytes() == before


def test_a_record_never_runs_code(cli):
    code = "open('ran', 'w').close()\ndef hold(turn):\n    return turn >= 20\n"
    (cli.folder / "mine.py").write_text(code)
    cli.text("play", "--bot", "mine.py:hold", "--first", "bot", "--save", "game.json")
    (cli.folder / "ran").unlink()
    assert "--bot" in cli.error("play", "--resume", "game.json")
    cli.text("review", "game.json")
    assert not (cli.folder / "ran").exists()
    cli.text("play", "--resume", "game.json", "--bot", "mine.py:hold")
    assert (cli.folder / "ran").exists()


def test_settings_are_changed_in_the_game_and_remembered(cli):
    typed = "settings\n1\n2\n4\n[red]x\n7\nperson\n\nn\nnew game\n2\n"
    cli.text("play", "--seed", 4, "--save", "game.json", typed=typed)
    screen = cli.text("play", "--save", "later.json")
    assert saved(cli).rules == th.Rules()
    for record in (saved(cli, "game-2.json"), saved(cli, "later.json")):
        assert (record.rules, record.first) == (HOUSE, 1)
        assert record.players == (th.Player("[red]x"), th.Player("Player 2"))
    assert "[red]x: 0  |" in screen


def test_the_settings_sample_of_version_1_opens(tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(SETTINGS, tmp_path / "home" / "settings.json")
    assert Settings.recall() == Settings(HOUSE, ["Маша", ""], [None, "hard"], None)


def test_real_dice_with_advice_and_undo(cli):
    typed = "1523\n15233\nundo\n11123\nbank\nundo\n1\n22 34\n1,1,1,2,3\nbank\n"
    screen = cli.text("play", "--real-dice", "--target", 100, "--save", "game.json", typed=typed)
    assert "takes 5 dice, not 4" in screen
    assert "Best: bank 1 1 1" in screen
    events = "roll 1 1 1 2 3", "keep 1", "roll 2 2 3 4", "roll 1 1 1 2 3", "bank 1 1 1"
    assert saved(cli).events == events


def test_the_tutor_warns_and_the_hint_lists(cli):
    flags = "--real-dice", "--tutor", "--save", "game.json"
    screen = cli.text("play", *flags, typed="15233\nhint\nbank\nn\n5\n")
    assert "51.42%" in screen
    assert "gives up 1.49%" in screen
    assert saved(cli).events[-1] == "keep 5"


@pytest.mark.slow
def test_two_bots_on_an_ascii_terminal_without_pauses(cli):
    flags = "--bot", "easy", "--bot", "random", "--pause", 60, "--seed", 1
    assert "easy wins" in cli.text("play", *flags, typed="n\nn\n")
    assert cli.text("play", "--seed", 1, LC_ALL="C").isascii()
    assert "New game" in cli.text("play", "--seed", 1, "--lang", "ru", PYTHONIOENCODING="ascii")


def test_no_number_in_the_list_can_be_mistaken_for_dice():
    for roll, score in itertools.product(itertools.product((1, 2, 5), repeat=5), (0, 990)):
        game = th.Game(position=th.Position(scores=(score, 0), roll=roll))
        menu = commands.menu(game) if game.position.roll else {}
        assert set(menu.values()) == set(game.legal_moves())
        banks = [number for number, move in menu.items() if move.bank]
        assert banks in ([], ["2"]) or len(menu) == 1
        for number, move in menu.items():
            if re.fullmatch("[15]+", number) and all(
                roll.count(int(d)) >= number.count(d) for d in number
            ):
                assert move == th.Move.parse(number)


def test_russian_plurals():
    forms = "очко", "очка", "очков"
    found = [plural(n, forms).split()[1] for n in (1, 2, 5, 11, 12, 21, 24, 111, 0)]
    assert found == ["очко", "очка", "очков", "очков", "очков", "очко", "очка", "очков", "очков"]


def test_a_translation_asks_for_no_other_facts():
    def fields(text):
        return {name for _, name, _, _ in string.Formatter().parse(text) if name}

    for english, russian in TEXTS.values():
        assert english.isascii()
        quotes_a_library = english == "{text}" or "{detail}" in english  # Russian has its own words
        if not quotes_a_library:
            assert fields(russian) <= fields(english)


def test_a_flag_holds_for_one_run(cli):
    cli.text("play", "--trap", "--bot", "easy", "--save", "a.json", typed="settings\n4\nAnn\n")
    cli.text("play", "--save", "game.json")
    assert saved(cli).rules == th.Rules()
    assert saved(cli).players == (th.Player("Ann"), th.Player("optimal", "optimal"))


@pytest.mark.slow
def test_flags_are_not_dropped_for_a_saved_game(cli):
    cli.text("play", "--seed", 4)
    (game,) = (cli.folder / "home" / "games").iterdir()
    assert "Trap 500-600" in cli.text("play", "--trap", typed="\n")
    assert "the flags ask for others" in cli.error("play", "--resume", game, "--real-dice")
    cli.text("play", "--resume", game, "--bot", "easy", typed="bank\n")
    assert th.Record.load(game).players[1] == th.Player("easy", "easy")
    assert "is a saved game" in cli.error("tournament", "--out", game)
