"""The folk rules, and the reasons for a move, in words. The cases are those of the manual."""

import sys

import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK
from thousand.core.game import enter_turn
from thousand.play.terminal import loop
from thousand.text.advice import why
from thousand.text.words import Words

FOLK, SAY = th.Rules.load("folk"), Words("en")


@pytest.mark.parametrize(
    ("scores", "points", "before", "after"),
    [
        ((480, 500), 20, "", "A banks 20 points and has 500."),
        ((480, 500), 40, "overtakes: the opponent drops to 450", "B drops from 500 to 450."),
        ((500, 520), 55, "that is 555, the dump truck, and you drop to 0", "from 555 to 0."),
        (
            (590, 605),
            30,
            "overtakes: the opponent drops to 0; that is 620, in the pit 600-695",
            "A fine: B drops from 605 to 555. The dump truck! B drops from 555 to 0.",
        ),
        (
            (860, 880),
            150,
            "you sit on the barrel, at 880; the opponent falls off it, to 780",
            "B is pushed, and falls off the barrel. A fine: B drops from 880 to 780.",
        ),
        (("60,bolts=2", 0), 0, "", "A gets a third bolt. A fine: A drops from 60 to 0."),
        ((60, 0), 0, "", "A gets a bolt: 1 of 3."),
        ((880, 0), 0, "", "A has used 1 of 3 tries on the barrel."),
        (("880,tries=2,falls=2", 0), 0, "", "That is the third fall: A drops to 0."),
    ],
)
def test_the_end_of_a_turn_is_told_before_and_after(scores, points, before, after):
    game = th.Game(FOLK, position=th.Position(scores=scores))
    if points:
        assert SAY.bank_effects(FOLK, game.position, points) == before
    assert " ".join(SAY.event(FOLK, enter_turn(game, points), "AB")).endswith(after)


@pytest.mark.parametrize(
    ("rules", "scores", "turn", "roll", "reason"),
    [
        (None, (0, 0), 40, "13", "rolling 1 die risks 50 points, lost 67% of the time"),
        (None, (0, 0), 0, "15233", "4 dice left and a risk of 16%, against 15 with 3 dice and 28%"),
        (th.Rules(opening=50), (0, 0), 0, "12346", "Start: 40 more to bank"),
        (SMALL_FOLK, (60, 100), 10, "15233", "bank 25: that is 85, the dump truck"),
        (SMALL_FOLK, ("100,bolts=2", 30), 10, "123", "third bolt, fined down to 70"),
        (None, (900, 980), 40, "13", "it leaves exactly 50 to win"),
        (None, (990, 0), 0, "12346", "it wins the game"),
    ],
)
def test_why(rules, scores, turn, roll, reason):
    game = th.Game(rules, position=th.Position(scores=scores, turn=turn, roll=roll))
    assert reason in why(SAY, th.solve(game.rules), game.position)


def test_a_command_is_quoted_for_the_shell_in_use(monkeypatch):
    words = "play", "--resume", r"C:\My games\a&b.json"
    monkeypatch.setattr(sys, "platform", "linux")
    assert loop._shell_command(*words) == r"thousand play --resume 'C:\My games\a&b.json'"
    monkeypatch.setattr(sys, "platform", "win32")
    assert loop._shell_command(*words) == r'thousand play --resume "C:\My games\a&b.json"'
    assert loop._shell_command("review", r"C:\games\a.json") == r"thousand review C:\games\a.json"
