"""The folk rules in words. The cases are those of the manual."""

import pytest

import thousand as th
from thousand.core.game import enter_turn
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


def test_with_the_jump_both_the_barrel_and_the_target_are_told():
    position = th.Position(scores=(860, 0), turn=10)
    needs = SAY.needs(FOLK.replace(barrel_jump=True), position)
    assert needs == ["10 to the barrel, 130 to win"]
