"""Arguments are bound by a closed list of names, and any other name is refused."""

from pathlib import Path

import pytest

import thousand as th
from thousand.strategies import arguments

ME, OPPONENT, TURN, DICE = USUAL = 100, 200, 45, 3


def values_given(signature, **parameters):
    """What a stop rule with these arguments is given, at a position that tells them all apart."""
    seen = []
    rule = eval(f"lambda {signature}: bool(seen.extend(locals().values()))", {"seen": seen})
    position = th.Position(scores=(ME, OPPONENT), turn=30, roll="15233")
    th.strategy(rule, **parameters).choose(th.Game(position=position), None)
    return tuple(seen)


@pytest.mark.parametrize(
    "signature",
    [
        "me, opp, turn, dice",
        "m, o, t, n",
        "m, n, t, d",
        "a, b, c, d",
        "i, j, k, n",
        "me, op, tp, dl",
        "me, opponent, turn, n",
        "_, _unused, turn, dice",
        "score, opp, held, left",
        "score, opp_score, turn_score, remaining",
        "my_score, opp, points, n_dice",
        "myscore, oppscore, turnpoints, numdice",
        "myScore, theirScore, turnTotal, diceLeft",
        "player_score, other_player_score, points_this_turn, dice_to_roll",
        "me, you, round_points, num_left",
        "me, opp, tp, k",
        "my_bank, opp_bank, round_score, n_dice",
        "score, best_opponent, turn_value, dices",
        "me, opp, running_total, dice_rem",
        "me, opp, accumulated_points, dice_avail",
        "me, opp, kept_points, remain",
        "me, opp, pts_at_risk, dice",
        "me, opp, my_turn_points, diceInHand",
        "me, opp, points_in_hand, dice_in_hand",
    ],
)
def test_names_in_the_usual_order(signature):
    assert values_given(signature) == USUAL


@pytest.mark.parametrize(
    ("signature", "expected"),
    [
        ("opp, my_score, turn_points, dice", (OPPONENT, ME, TURN, DICE)),
        ("opp, me, t, n", (OPPONENT, ME, TURN, DICE)),
        ("dice, turn_points, their_score", (DICE, TURN, OPPONENT)),
        ("turn, opp=0, me=0", (TURN, OPPONENT, ME)),
        ("turn, *, n_dice=None", (TURN, DICE)),
        # These defaults are the function's own.
        ("turn, bolts=7, opened=7, opponent_falls=7", (TURN, 7, 7, 7)),
        ("turn, stop_at=7, t=7, left=7, score=7, other=7", (TURN, 7, 7, 7, 7, 7)),
        ("turn, dice_left, dice=5, rival='easy'", (TURN, DICE, 5, "easy")),
        ("turn, dice_left, few=15, others=30", (TURN, DICE, 15, 30)),
        ("turn, own=0.5, rival=0.3, dice=4", (TURN, 0.5, 0.3, 4)),
        ("turn, own=0.0, rival=False, turn_risk=0", (TURN, 0, 0, 0)),
    ],
)
def test_other_orders_and_defaults(signature, expected):
    assert values_given(signature) == expected


def test_a_given_value_is_kept():
    assert values_given("turn, opp, bolts", opp=7, bolts=8) == (TURN, 7, 8)


@pytest.mark.parametrize(
    ("signature", "doubtful"),
    [
        ("me, stop_at, turn, dice_left", "stop_at"),
        ("me, theta, turn, dice_left", "theta"),
        ("me, opponent, turn, dice_kept", "dice_kept"),
        ("me, opponent, turns_played, dice_left", "turns_played"),
        ("me, opponent, turns, dice_left", "turns"),
        ("me, opponent, turn, limit", "limit"),
        ("me, opponent, turn, k", "k"),
        ("me, opp, turn_number, dice", "turn_number"),
        ("my_need, opp_need, turn, dice", "my_need"),
        ("t, n, me, op", "t"),
        ("t, d, a, b", "t"),
        ("o, m, t, n", "o"),
        ("me, opp, d, t", "d"),
        ("op, me, a, b", "a"),
        ("me, mine, turn, dice", "mine"),
        ("points, dice, mine, theirs", "points"),
        ("turn, my_points_left", "my_points_left"),
        ("turn, n", "n"),
    ],
)
def test_a_name_in_doubt_is_refused_with_the_names_to_use(signature, doubtful):
    with pytest.raises(th.InvalidInputError, match=f"'{doubtful}'.*me, opponent, turn, dice_left"):
        values_given(signature)


def test_the_manual_prints_the_whole_list():
    manual = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text(encoding="utf-8")
    for meaning in arguments.STOP:
        lists = arguments.WORDS, arguments.WORDS_IN_PLACE, arguments.EXTRA_WORDS
        assert f"| `{meaning}` | {' | '.join(words[meaning] for words in lists)} |" in manual
