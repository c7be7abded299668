"""What is typed during a game: the score keeper, undo, and slips of the finger."""

import re
from pathlib import Path

import pytest

import thousand as th

SAVE = "--save", "game.json"
TABLE = "--rules", "folk", "--real-dice", "--no-advice", *SAVE
FAMILY = *TABLE, "--name", "Ann", "--name", "Ben", "--name", "Аня Б"


def saved():
    return th.Record.load("game.json")


def flat(screen):
    return " ".join(screen.split())


def test_keeping_the_score_by_whole_turns(play):
    typed = ["+55", "+7", "+30", "+45", "+ 100", "undo", "bank 45", "мимо", "+50"]
    screen = play(*TABLE, "--scores", 500, 850, typed=[*typed, "1-5-2-3-3", "bank", "hold 15", "0"])
    assert saved().events == (
        "+55",
        "+30",
        "+45",
        "bust",
        "+50",
        "roll 1 5 2 3 3",
        "keep 1 5",
        "bust",
    )
    assert saved().replay().position.standings == (th.Standing(95), th.Standing(880, tries=2))
    assert "No turn can bank 7 points" in screen
    assert "On the barrel: 120 are needed, and you have 100" in screen
    assert "Best" not in screen
    assert not Path("home", "cache").exists()


def test_real_dice_with_advice_and_undo(play):
    typed = ["1523", "15233", "undo", "11123", "bank", "undo", "1", "22 34", "1,1,1,2,3", "bank"]
    screen = play("--real-dice", "--target", 100, *SAVE, typed=typed)
    assert "takes 5 dice, not 4" in screen
    assert "Best: bank 1 1 1" in screen
    assert "Taken back: Player 1, the roll 1 5 2 3 3." in screen
    events = "roll 1 1 1 2 3", "keep 1", "roll 2 2 3 4", "roll 1 1 1 2 3", "bank 1 1 1"
    assert (saved().events, saved().undos) == (events, 0)


def test_the_tutor_warns_and_the_hint_lists(play):
    screen = play("--real-dice", "--tutor", *SAVE, typed=["15233", "hint", "bank", "n", "5"])
    assert "51.42%" in screen
    assert "gives up 1.49%" in screen
    assert saved().events[-1] == "keep 5"


def test_figures_at_a_larger_table_are_called_estimates(play):
    flags = "--real-dice", "--seats", 3, "--target", 100, "--tutor-limit", 0
    screen = flat(play(*flags, typed=["15233", "hint", "bank"]))
    assert re.search(r"an estimated \d+% to win", screen)
    assert re.search(r"gives up an estimated \d+\.\d\d%", screen)


@pytest.mark.parametrize(
    ("lang", "answer", "is_played"),
    [
        ("ru", "y", False),
        ("ru", "ytn", False),
        ("ru", "l", True),
        ("en", "н", False),
        ("en", "y", True),
    ],
)
def test_the_wrong_layout_never_turns_a_no_into_a_yes(play, lang, answer, is_played):
    play("--real-dice", "--tutor", "--lang", lang, *SAVE, typed=["15233", "bank", answer])
    assert (saved().events[-1] == "bank 1 5") == is_played


def test_an_early_turn_is_mended_and_the_rest_is_replayed(play):
    turns = ["+50", "+60", "+55", "15233", "1 5", "223", "+10", "+10"]
    play(*FAMILY, typed=[*turns, "исправить 2 an +70"])
    assert saved().events == ("+50", "+60", "+55", "+70", "+10", "+10")
    assert saved().replay().position.scores == (70, 20, 15)  # Ann now overtakes both
    screen = play("--resume", "game.json", typed=["fix 2 аня б bust", "undo", "undo", "redo"])
    assert "The fix is taken back: Аня Б, bust." in screen
    assert "Restored: Аня Б, +10." in screen
    assert saved().replay().position.scores == (70, 20, 15)


def test_undo_passes_back_through_fixes_that_cancel_each_other(play):
    play(*FAMILY, typed=["+50", "fix 1 ann +60", "fix 1 ann +50", "undo", "undo", "undo"])
    assert saved().events == ()


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("fix 1 Ann bust", "a later turn would be illegal: round 2, Ann. Start: you need 50"),
        ("fix 1 Ann +45", "not allowed in round 1. Start: you need 50 to bank, and have 45."),
        ("fix 1 Ann +200", "round 2, Ann. You are in a pit"),
        ("fix 2 Ben +50", "Round 2 has no finished turn by Ben"),
        ("fix 1 Cy +50", "'cy' does not name one of the players: Ann, Ben, Аня Б"),
        ("fix Ann", "Type: fix ROUND NAME"),
        ("set Ann 910", "no score passes the barrel, 880"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(play, line, answer):
    turns = ("+50", "+50", "bust", "+10")
    assert answer in flat(play(*FAMILY, typed=[*turns, line]))
    assert saved().events == turns


def test_a_standing_is_set_by_hand(play):
    typed = ["+50", "0", "0", "0", "поставить ann 310", "set 2 0,opened,bolts=2", "sheet"]
    screen = play(*FAMILY, typed=typed)
    assert saved().events[-2:] == ("set 0 310,bolts=1", "set 1 0,opened,bolts=2")
    assert "310/=" in screen


def test_a_second_player_is_set_on_the_barrel_only_if_it_is_shared(play):
    typed = ["set Ann 880", "set Ben 880"]
    assert "The barrel holds one player" in play(*FAMILY, typed=typed)
    assert saved().replay().position.scores == (880, 0, 0)
    play(*FAMILY, "--set", "barrel_push=off", "--save", "shared.json", typed=typed)
    assert th.Record.load("shared.json").replay().position.scores == (880, 880, 0)


def test_the_last_turn_can_be_mended_after_the_end(play):
    flags = "--real-dice", "--target", 100, *SAVE
    screen = play(*flags, typed=["+60", "+30", "+40", "fix 2 Player 1 +30", "+70", "n", "n"])
    assert saved().replay().position.scores == (90, 100)
    assert re.search(r"2 +\+30 90 +\+70 100\n+Player 2 wins", screen)


def test_a_game_of_totals_has_no_decisions_to_review(play):
    screen = play("--real-dice", "--target", 100, typed=["+60", "bust", "+40", "y"])
    assert "There were no decisions to review." in screen
    assert "0.0" not in screen.split("Review the game?")[1].split("Another game?")[0]


def test_undo_against_a_bot_brings_the_same_dice(play):
    flags = "--bot", "easy", "--seed", 4
    play(*flags, "--save", "straight.json", typed=["bank", "roll"])
    screen = play(*flags, *SAVE, typed=["undo", "roll", "undo", "bank", "undo", "redo", "roll"])
    assert saved().events == th.Record.load("straight.json").events
    assert saved().undos == 2
    assert "There is nothing to take back" in screen
    assert "That includes the bots' play after it" in flat(screen)


@pytest.mark.parametrize(
    ("before", "line", "guess"),
    [
        (["11123"], "записат", "записать"),
        (["11123"], "pfgbcfn", "записать"),
        ([], "hlep", "help"),
        ([], "мимо.", "мимо"),
        ([], "+50.", "+50"),
        (["+50"], "fxi 1 ann +60", "fix 1 ann +60"),
        (["15233"], "записат", None),
        ([], "undoo", None),
        ([], "hnit", None),
    ],
)
def test_a_guess_is_offered_only_if_it_would_be_accepted(play, before, line, guess):
    screen = play(*FAMILY, typed=[*before, line])
    assert re.findall(r'Did you mean "(.*)"', screen) == ([guess] if guess else [])


def test_the_totals_that_are_suggested_can_be_typed(play):
    screen = flat(
        play(*TABLE, "--scores", 0, 200, typed=["45", "55", "+55", "x", "15233", "15", "x"])
    )
    assert "as +50 or bust" in screen
    assert "a whole turn of +45 is not allowed. Start" in screen
    assert "type +55" in screen
    assert "whole turn as +100 or bust" in screen
    assert "or bust if the turn was lost" in screen
