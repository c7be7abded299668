"""Whole games in the terminal: seats, saving, resuming and the two languages."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SHORT, SMALL_FOLK, played
from thousand.play.terminal import loop

HOUSE = th.Rules(opening=50, traps=[(500, 600)])
FOLK = th.Rules.load("folk")
SAVE = "--save", "game.json"


def saved(name="game.json"):
    return th.Record.load(name)


def own_games():
    return sorted(Path("home", "games").iterdir())


def latin_words(screen):
    """The Latin words on a screen, except in commands to paste and in the names of files."""
    return re.findall(r"[A-Za-z]+", re.sub(r"(?m)^  thousand .*|\S*(\.json|/)\S*", "", screen))


def rules_flags(rules):
    Path("rules.toml").write_text(rules.to_toml(), encoding="utf-8")
    return "--rules", "rules.toml"


@pytest.mark.parametrize(
    ("lang", "bank", "yes", "expected"),
    [
        ("en", "Bank", "y", ["Start: ", "Trap: ", "Bust", "Hot dice", "wins, 1000 to", "Luck"]),
        ("ru", "ЗАПИСАТЬ", "да", ["Старт: ", "Ловушка: ", "сгорают", "счётом 1000:", "Удача"]),
    ],
    ids=["en", "ru"],
)
def test_a_whole_game_against_the_bot(play, lang, bank, yes, expected):
    game = played(4, HOUSE, ("threshold:25", "optimal"))
    moves = [event.move for event in game.history if event.move and event.player == 0]
    lines = [bank if move.bank else " ".join(map(str, move.keep)) for move in moves]
    screen = play("--start", "--trap", "--seed", 4, "--lang", lang, *SAVE, typed=[*lines, yes, "n"])
    assert saved().replay().history == game.history
    assert [words for words in expected if words not in screen] == []
    assert not re.search(r"; [A-ZА-Я]", screen.split("\n", 2)[2])


@pytest.mark.slow
def test_a_whole_folk_game_in_russian(play, cli):
    def has_every_effect(game):
        return len({effect.kind for event in game.history for effect in event.effects}) == 6

    games = (played(seed, SMALL_FOLK, ("threshold:25", "easy")) for seed in range(0, 2000, 2))
    game = next(filter(has_every_effect, games))
    moves = [str(event.move) for event in game.history if event.move and event.player == 0]
    asides = ["подсказка", "правила", "помощь", "таблица", "настройки", "", "66", "+5"]
    flags = *rules_flags(SMALL_FOLK), "--bot", "новичок", "--seed", game.seed, "--lang", "ru"
    screen = play(*flags, typed=[*asides, *moves, "д", "н"])
    assert saved(*own_games()).replay().history == game.history
    expected = "болты 2/3", "Штраф:", "Самосвал!", "Обгон:", "садится", "слетает", "побеждает"
    assert [words for words in expected if words not in screen] == []
    screen += cli.text("review", "--lang", "ru") + cli.text("stats", LC_ALL="ru_RU.UTF-8")
    assert latin_words(screen) == []
    assert max(len(line) for line in screen.splitlines() if "thousand" not in line) <= 80


@pytest.mark.parametrize(
    ("flags", "players"),
    [
        ("--name Ann --name Ben --bot easy", "Ann, Ben=easy"),
        ("--name Ann --name Ben --name Cy", "Ann, Ben, Cy"),
        ("--seats 4 --name Ann --bot easy --bot easy", "Ann, Player 2, easy 1=easy, easy 2=easy"),
        ("--seats 3", "Player, optimal 1=optimal, optimal 2=optimal"),
        ("--seats 3 --real-dice --no-advice", "Player 1, Player 2, Player 3"),
        ("--two-players --name Cy --name cy", "Cy 1, cy 2"),
        ("--name Cy --name Cy --name Cy\\x201", "Cy 2, Cy 3, Cy 1"),
    ],
)
def test_who_sits_where(play, flags, players):
    words = [word.replace("\\x20", " ") for word in flags.split()]
    play(*words, "--target", 100, *SAVE, typed=["bust"])
    found = (f"{p.name}={p.bot}" if p.bot else p.name for p in saved().players)
    assert ", ".join(found) == players


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--seats 9", "2 to 8 players, not 9"),
        ("--seats 2 --name A --name B --name C", "too few"),
        ("--seats 3 --scores 10 20", "2 scores for 3 seats"),
        ("--seats 4 --first 5", "who begins"),
        ("folk", "unexpected word 'folk'"),
    ],
)
def test_a_table_that_cannot_be_is_refused(play, flags, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        play(*flags.split())


def test_scores_and_first_cover_every_seat(play):
    flags = "--seats", 4, "--real-dice", "--scores", 10, 20, "30,bolts=1", 40, "--first", 3
    play("--rules", "folk", *flags, *SAVE, typed=["bust"])
    assert (saved().first, saved().scores) == (2, (10, 20, th.Standing(30, bolts=1), 40))


def test_the_scores_imply_the_seats(play):
    play("--real-dice", "--scores", 10, 20, 30, *SAVE, typed=["bust"])
    assert saved().scores == (10, 20, 30)


def test_a_run_of_bots_and_the_next_turn_fit_one_screen(play):
    flags = "--seats", 8, *["--bot", "easy"] * 7, "--first", "bot", "--seed", 5, *SAVE
    lines = play("--rules", "folk", "--name", "A" * 40, *flags).splitlines()
    start = next(n for n, line in enumerate(lines) if "[" in line)
    end = next(n for n, line in enumerate(lines) if line.endswith("> "))
    assert sum("[" in line for line in lines[start:end]) == 7
    assert end - start < 24


@pytest.mark.slow
def test_a_killed_game_resumes_with_the_same_dice(cli, play):
    flags = "--rules", "folk", "--two-players", "--scores", "880,tries=1,falls=2", "480,bolts=2"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(cli.argv("play", *flags, "--seed", 4, *SAVE), **pipes) as process:
        process.stdin.write(b"roll\n")
        process.stdin.flush()
        seen = b""
        while len(re.findall(rb"Player \d> ", seen)) < 2:
            seen += process.stdout.read1() or pytest.fail(seen.decode())
        process.kill()
    standing = saved().replay().position.standings[0]
    screen = play("--resume", "game.json", typed=["roll"] * 30)
    assert f"falls 2/3, tries {standing.tries}/3" in screen
    play(*flags, "--seed", 4, "--save", "straight.json", typed=["roll"] * 31)
    assert saved() == saved("straight.json")


@pytest.mark.parametrize(
    "typed",
    [
        [],
        ["7", "0", "-1", "bank 9", "keep\x00", "\x1b[2J", "\udcff", "redo", "fix", "set \x1b 5"],
        ["x" * 3_000_000],
        ["?!"] * 200,
    ],
    ids=["none", "nonsense", "long", "many"],
)
def test_bad_input_changes_nothing(play, monkeypatch, typed):
    monkeypatch.setattr("thousand.play.terminal.screen.MAX_IDLE_LINES", 100)
    shutil.copy(SAMPLE, "game.json")
    screen = play("--resume", "game.json", typed=typed)
    assert "\x1b" not in screen
    assert ("Too much input" in screen) == (len("".join(typed)) > 100)
    assert Path("game.json").read_bytes() == SAMPLE.read_bytes()


def test_the_unfinished_game_is_offered_and_never_overwritten(play):
    play("--bot", "easy", "--seed", 4, typed=["roll"])
    (first,) = own_games()
    before = first.read_bytes()
    assert saved(first).replay().position.scores == (0, 0)
    assert "Continue it?" in play(typed=["y"])
    assert len(own_games()) == 1
    play(typed=["n"])
    assert len(own_games()) == 2
    with pytest.raises(th.InvalidInputError, match="will not overwrite"):
        play("--save", first)
    assert first.read_bytes() == before


def test_a_game_with_no_move_is_not_offered_and_a_damaged_one_is_named(play):
    play("--seed", 4, "--two-players")
    Path("home", "games", "torn.json").write_text("{")
    screen = play("--two-players", "--lang", "ru")
    assert ("torn.json" in screen, "незаконченная" in screen) == (True, False)


def test_flags_are_not_dropped_for_a_saved_game(play):
    play("--target", 100, "--seed", 4, typed=["roll"])
    (game,) = own_games()
    assert "Trap 500-600" in play("--trap", typed=[""])
    with pytest.raises(th.InvalidInputError, match="the flags ask for others"):
        play("--resume", game, "--real-dice")
    play("--resume", game, "--bot", "easy", typed=["bank"])
    assert saved(game).players[1] == th.Player("easy", "easy")


def test_a_resumed_game_keeps_its_help_and_shows_the_points_in_hand(play):
    flags = "--real-dice", "--no-advice", "--tutor", *rules_flags(SHORT)
    play(*flags, typed=["15233", "1 5", "y"])
    for how, answer in ((["--resume", *own_games()], []), ([], ["y"])):
        screen = play(*how, typed=[*answer, "112", "1", "n", "undo"])
        assert "This turn: 15 points" in screen.split("your roll")[0]
        assert ("Best:" in screen, "Tutor:" in screen) == (False, True)
    screen = play("--resume", *own_games(), "--advice", "--no-tutor", typed=["112", "1"])
    assert ("Best:" in screen, "Tutor:" in screen) == (True, False)


def test_a_record_never_runs_code(play):
    Path("mine.py").write_text("open('ran', 'w').close()\ndef hold(turn):\n    return turn >= 20\n")
    th.Record(rules=SHORT, players=["Ann", th.Player("hold", "mine.py:hold")]).save("game.json")
    with pytest.raises(th.InvalidInputError, match="--bot"):
        play("--resume", "game.json")
    th.review("game.json")
    assert not Path("ran").exists()
    assert "--bot mine.py:hold" in play("--resume", "game.json", "--bot", "mine.py:hold")
    assert Path("ran").exists()


@pytest.mark.slow
def test_two_bots_on_an_ascii_terminal_without_pauses(cli):
    flags = "--bot", "easy", "--bot", "random", "--pause", 60, "--seed", 1
    assert "easy wins" in cli.text("play", *flags, typed="n\nn\n")
    assert cli.text("play", "--seed", 1, LC_ALL="C").isascii()
    assert "New game" in cli.text("play", "--seed", 1, "--lang", "ru", PYTHONIOENCODING="ascii")


def test_a_failed_save_is_explained_in_russian_on_an_old_console(cli):
    Path("home").write_text("a file, where the folder should be")
    flags = "--real-dice", "--no-advice", "--lang", "ru"
    printed = cli.text("play", *flags, typed="+45\nhelp\n", PYTHONIOENCODING="cp866")
    screen = printed.encode("utf-8", "surrogateescape").decode("cp866")
    assert "Не сохранено" in screen
    assert '"мимо"' in screen
    assert latin_words(screen) == []


def test_a_command_is_quoted_for_the_shell_in_use(monkeypatch):
    words = "play", "--resume", r"C:\My games\a&b.json"
    monkeypatch.setattr(sys, "platform", "linux")
    assert loop.shell_command(*words) == r"thousand play --resume 'C:\My games\a&b.json'"
    monkeypatch.setattr(sys, "platform", "win32")
    assert loop.shell_command(*words) == r'thousand play --resume "C:\My games\a&b.json"'
    assert loop.shell_command("review", r"C:\games\a.json") == r"thousand review C:\games\a.json"
