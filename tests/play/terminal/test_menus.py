"""The settings, as the terminal edits them."""

import pytest

import thousand as th
from thousand.play.settings import Settings

FOLK = th.Rules.load("folk")


def saved(name="game.json"):
    return th.Record.load(name)


def test_settings_are_changed_in_the_game_and_remembered(play):
    typed = ["settings", "1", "2", "4", "[red]x", "7", "person", "", "n", "new game", "2"]
    play("--seed", 4, "--save", "game.json", typed=typed)
    screen = play("--save", "later.json")
    assert saved().rules == th.Rules()
    for record in (saved("game-2.json"), saved("later.json")):
        assert (record.rules, record.first) == (th.Rules(opening=50, traps=[(500, 600)]), 1)
        assert record.players == (th.Player("[red]x"), th.Player("Player 2"))
    assert "[red]x: 0  |" in screen


def test_a_family_enters_its_own_rules_and_seats(play):
    rules = ["8", "folk", "dump truck", "10 50", "ямы 300-395", "target", "1100", "стриты 100 200"]
    seats = ["players 8", "name 3 Cy", "player 8 is easy", "who begins cy"]
    screen = play("--two-players", "--save", "a.json", typed=["settings", *rules, *seats])
    play("--save", "game.json")
    changes = {"dump_truck": 0, "bolt_fine": 50, "traps": [(300, 395)], "target": 1100}
    assert saved().rules == FOLK.replace(**changes, extra_scoring={"12345": 100, "23456": 200})
    assert (saved().first, saved().players[2].name, saved().players[7].bot) == (2, "Cy", "easy")
    last = screen[screen.rindex("Settings") : screen.rindex("A number to change")]
    assert len(last.splitlines()) < 24


def test_a_flag_holds_for_one_run(play):
    play("--trap", "--bot", "easy", "--save", "a.json", typed=["settings", "4", "Ann"])
    play("--seats", 3, "--real-dice", "--save", "b.json", typed=["settings", "1"])
    play("--save", "game.json")
    assert saved().rules == th.Rules(opening=50)
    assert saved().players == (th.Player("Ann"), th.Player("optimal", "optimal"))


def test_a_bot_never_plays_under_a_friend_s_name(play):
    play("--two-players", "--save", "a.json", typed=["settings", "5", "Ben"])
    play("--save", "bot.json")
    play("--two-players", "--save", "friend.json")
    assert saved("bot.json").players[1] == th.Player("optimal", "optimal")
    assert saved("friend.json").players[1] == th.Player("Ben")


@pytest.mark.parametrize(
    ("flags", "typed"),
    [
        ([], ["start 75", "start", "start"]),
        ([], ["start 75", "start off", "start on"]),
        (["--set", "opening=75"], ["start on"]),
    ],
)
def test_a_rule_that_is_turned_on_is_stored_with_the_value_in_use(play, flags, typed):
    play("--two-players", "--save", "a.json", *flags, typed=["settings", *typed])
    assert Settings.recall().rules.opening == 75


def test_a_trap_beyond_the_target_is_warned_of(play):
    screen = play("--two-players", "--trap", typed=["settings", "target 300"])
    assert "trap 500-600 can have no effect" in screen
