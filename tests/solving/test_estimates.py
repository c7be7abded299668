"""Advice at a larger table. The figures are those of a separate solver."""

import pytest

import thousand as th
from tests.helpers.games import SHORT, SMALL_FOLK


@pytest.mark.parametrize(
    ("rules", "me", "opponents", "turn", "roll", "expected"),
    [
        (
            th.Rules(target=200),
            "100",
            ["150", "60"],
            10,
            "1523",
            {
                "keep 1": 0.26849397023,
                "keep 1 5": 0.2631283823,
                "keep 5": 0.2575263689,
                "bank 1 5": 0.25404517805,
            },
        ),
        (
            SMALL_FOLK,
            "60,bolts=2",
            [70, 65, 100],
            0,
            "15233",
            {"keep 1 5": 0.22986278805, "bank 1 5": 0.22812953337},
        ),
    ],
)
def test_advice_by_the_estimate(rules, me, opponents, turn, roll, expected):
    advice = th.solve(rules).advise(me, opponents, turn, roll=roll)
    assert list(map(str, advice)) == list(expected)
    assert [move.win for move in advice] == pytest.approx(list(expected.values()), abs=1e-9)


def test_the_estimated_chance_follows_from_the_chances_of_two():
    solution = th.solve(SHORT)
    odds = sum(1 / solution.win_probability(30, other) - 1 for other in (70, 10, 50))
    assert solution.win_probability(30, [70, 10, 50]) == pytest.approx(1 / (1 + odds))
    assert solution.win_probability(30, [70]) == solution.win_probability(30, 70)


def test_stop_or_roll_agrees_with_the_advice():
    solution = th.solve(SHORT)
    moves = {str(move): move.win for move in solution.advise(20, [70, 10], roll="15233")}
    answer = solution.stop_or_roll(20, [70, 10], 15, dice_left=3)
    assert (answer.bank, answer.roll) == pytest.approx((moves["bank 1 5"], moves["keep 1 5"]))


def test_the_luck_of_a_roll_averages_zero_at_a_larger_table():
    mean = 0.0
    game = th.Game(SHORT, position=th.Position(scores=(20, 70, 30), to_move=2, turn=5, dice_left=2))
    for roll, chance in game.chance_outcomes():
        game.roll(roll)
        review = th.review(game)
        mean += chance * review.players[2].luck
        game.undo()
    assert review.estimated
    assert review.players[2].luck < 0
    assert mean == pytest.approx(0, abs=1e-12)
