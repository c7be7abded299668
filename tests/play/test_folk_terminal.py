"""The folk rules, the kitchen table and Russian, in the terminal."""

import json
import re
import shutil
import subprocess

import pytest

import thousand as th
from tests.helpers.games import SAMPLE, SMALL_FOLK, played
from thousand.play.settings import Settings

FOLK = th.Rules.load("folk")
TABLE = "--rules", "folk", "--real-dice", "--no-advice", "--save", "game.json"


def saved(cli, name="game.json"):
    return th.Record.load(cli.folder / name)


def english(screen):
    """The Latin words on a screen, but for commands to paste and the names of files."""
    return re.findall(r"[A-Za-z]+", re.sub(r"(?m)^  thousand .*|\S*(\.json|/)\S*", "", screen))


def eventful_game(rules):
    """A game with every effect in it, which player 0 begins."""
    for seed in range(0, 2000, 2):
        game = played(seed, rules, ("threshold:25", "easy"))
        if len({effect.kind for event in game.history for effect in event.effects}) == 6:
            return game
    pytest.fail("no such game")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "rules", "expected"),
    [
        ("en", FOLK, "bolts 2/3|A fine|dump truck!|overtakes|sits on|falls off|tries 0/3|wins"),
        ("ru", SMALL_FOLK, "болты 2/3|Штраф:|Самосвал!|Обгон:|садится|слетает|Почему|побеждает"),
    ],
    ids=["en", "ru"],
)
def test_a_whole_folk_game(cli, lang, rules, expected):
    game = eventful_game(rules)
    (cli.folder / "rules.toml").write_text(rules.to_toml())
    lines = []
    for event in game.history:
        if event.move and event.player == 0:
            forced = len(th.Game(rules, position=event.before).legal_moves()) == 1
            lines.append("" if forced else str(event.move).replace("keep", "hold"))
    if lang == "ru":  # the small game is solved in a moment
        lines = ["подсказка", "правила", "помощь", "настройки", "", "66", "+5", *lines, "д"]
    flags = "--rules", "rules.toml", "--bot", "easy", "--seed", game.seed, "--lang", lang
    screen = cli.text("play", *flags, typed="\n".join([*lines, "n", ""]))
    (path,) = (cli.folder / "home" / "games").iterdir()
    assert th.Record.load(path).replay().history == game.history
    assert [words for words in expected.split("|") if words not in screen] == []
    if lang == "ru":
        screen += cli.text("review", "--lang", "ru") + cli.text("stats", LC_ALL="ru_RU.UTF-8")
        assert english(screen) == []
        assert "игрока Игрок" not in screen
    assert max(len(line) for line in screen.splitlines() if "thousand" not in line) <= 80


@pytest.mark.slow
def test_a_game_killed_on_the_barrel_resumes_there(cli):
    flags = "--rules", "folk", "--two-players", "--scores", "880,tries=1,falls=2", "480,bolts=2"
    argv = cli.argv("play", *flags, "--seed", 4, "--save", "game.json")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=cli.folder, **pipes) as process:
        process.stdin.write(b"roll\n")
        process.stdin.flush()
        seen = b""
        while len(re.findall(rb"Player \d> ", seen)) < 2:
            seen += process.stdout.read1() or pytest.fail(seen.decode())
        process.kill()
    standing = saved(cli).replay().position.standings[0]
    assert (standing.score, standing.falls) == (880, 2)
    screen = cli.text("play", "--resume", "game.json", typed="roll\n" * 30)
    assert f"falls 2/3, tries {standing.tries}/3" in screen
    cli.text("play", *flags, "--seed", 4, "--save", "straight.json", typed="roll\n" * 31)
    assert saved(cli) == saved(cli, "straight.json")


def test_keeping_the_score_by_whole_turns(cli):
    typed = "+55\n+7\n+30\n+45\n+ 100\nundo\n+45\nмимо\n+50\n1-5-2-3-3\nbank\nhold 1-5\nbust\n"
    screen = cli.text("play", *TABLE, "--scores", 500, 850, typed=typed)
    assert saved(cli).events == (
        *("+55", "+30", "+45", "bust", "+50"),
        *("roll 1 5 2 3 3", "keep 1 5", "bust"),
    )
    assert saved(cli).replay().position.standings == (th.Standing(95), th.Standing(880, tries=2))
    assert "No turn can bank 7 points" in screen
    assert "On the barrel: 120 are needed, and you have 100" in screen
    assert "Best" not in screen
    assert not (cli.folder / "home" / "cache").exists()


@pytest.mark.slow
def test_a_hint_is_given_when_asked_and_the_review_tells_what_it_left_out(cli):
    flags = "--real-dice", "--no-advice", "--target", 100
    screen = cli.text("play", *flags, typed="+45\n15233\nhint\nbank\n+60\n+55\nn\n")
    assert ("Best:" in screen, "Why:" in screen, "Overshoot" in screen) == (False, True, True)
    review = cli.text("review")
    assert "passes over 2 turns" in review
    assert "Win is always the chance of Player 1" in review


def test_scores_that_cannot_stand_are_refused_in_russian(cli):
    error = cli.error("play", "--rules", "folk", "--scores", 555, 0, "--lang", "ru")
    assert ("самосвал" in error, english(error)) == (True, [])


def test_a_game_left_at_nothing_is_not_offered_and_a_damaged_one_is_named(cli):
    cli.text("play", "--seed", 4, "--two-players")
    (cli.folder / "home" / "games" / "torn.json").write_text("{")
    screen = cli.text("play", "--two-players", "--lang", "ru")
    assert ("torn.json" in screen, "незаконченная" in screen, english(screen)) == (True, False, [])


def test_the_rule_set_and_its_switches_are_remembered(cli):
    cli.text("play", "--two-players", "--save", "a.json", typed="settings\n8\nfolk\ndump truck\n")
    cli.text("play", "--two-players", "--save", "game.json")
    assert saved(cli).rules == FOLK.replace(dump_truck=0)


def test_the_settings_are_written_in_the_oldest_version_that_holds_them(tmp_path):
    (tmp_path / "home").mkdir()
    path = tmp_path / "home" / "settings.json"
    for sample in (SAMPLE.with_name(f"settings-v{version}.json") for version in (1, 2)):
        shutil.copy(sample, path)
        Settings().apply(lambda settings: None)
        assert json.loads(path.read_bytes()) == json.loads(sample.read_bytes())
    assert Settings.recall() == Settings(FOLK.replace(dump_truck=0), ["Маша", ""])
    Settings().apply(lambda settings: settings.choose_rules("thousand"))
    assert json.loads(path.read_bytes())["version"] == 1


def test_a_pit_that_is_turned_off_and_on_is_the_same_pit():
    for rules in (FOLK, SMALL_FOLK):
        settings = Settings(rules)
        for name in ("traps", "barrel"):
            settings.toggle(name, False)
            assert not getattr(settings.rules, name)
            settings.toggle(name, True)
        assert settings.rules == rules


def test_a_failed_save_is_explained_in_russian_on_an_old_console(cli):
    (cli.folder / "home").write_text("a file, where the folder should be")
    flags = "--real-dice", "--no-advice", "--lang", "ru"
    printed = cli.text("play", *flags, typed="+45\nhelp\n", PYTHONIOENCODING="cp866")
    screen = printed.encode("utf-8", "surrogateescape").decode("cp866")
    assert "Не сохранено" in screen
    assert '"мимо"' in screen
    assert english(screen) == []
