import numba
import numpy as np
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK, asked_and_compiled
from thousand.strategies import audit
from thousand.system import progress

S = th.Rules(target=200)
TINY = th.Rules(target=60)


def usual(me, opponent, turn, dice_left):
    return turn >= 5 * dice_left + (20 if opponent > me else 5)


def counting(turn, opened, bolts, tries, falls, opponent_bolts, opponent_tries, opponent_falls):
    theirs = 10 * opponent_bolts + 15 * opponent_tries - 10 * opponent_falls
    return turn >= 40 - 15 * opened - 10 * bolts + 5 * falls + tries + theirs


@pytest.mark.parametrize(
    "rule",
    [
        counting,
        th.strategy(counting, vectorized=True),
        numba.njit(counting),
        lambda turn, opened: turn >= (15 if opened else 45),
        lambda turn, opponent_bolts: turn >= 15 + 20 * opponent_bolts,
    ],
)
def test_the_table_of_a_rule_that_reads_counters_holds_its_own_play(rule):
    assert np.array_equal(*asked_and_compiled(SMALL_FOLK, (rule, "by-dice"), 30))


def test_each_input_comes_from_the_right_standing():
    seen = []

    def rule(opened, bolts, falls, opponent, opponent_bolts, opponent_tries, opponent_falls):
        seen.append(
            (opened, bolts, falls, opponent, opponent_bolts, opponent_tries, opponent_falls)
        )
        return True

    for mine in ("0", "0,opened,bolts=2,falls=1"):
        scores = "880,bolts=1,tries=2,falls=0", mine
        position = th.Position(scores=scores, to_move=1, roll="11123")
        th.strategy(rule).choose(th.Game("folk", position=position), None)
    assert seen == [(False, 0, 0, 880, 1, 2, 0), (True, 2, 1, 880, 1, 2, 0)]


def test_a_bank_onto_a_barrel_that_may_be_jumped_is_asked_about():
    position = th.Position(scores=(860, 0), roll="11234")
    for jump, expected in ((False, ["bank 1 1"] * 2), (True, ["bank 1 1", "keep 1 1"])):
        game = th.Game(th.Rules.load("folk", barrel_jump=jump), position=position)
        players = "threshold:20", lambda turn: turn >= 25
        assert [str(th.strategy(p).choose(game, None)) for p in players] == expected
    players = (lambda me, turn: turn >= 20 + me // 2), "threshold:15"
    assert np.array_equal(*asked_and_compiled(SMALL_FOLK.replace(barrel_jump=True), players, 40))


def on_arrays(me, opponent, turn, dice_left):
    return turn >= 5 * dice_left + np.where(opponent > me, 20, 5)


def test_a_vectorized_rule_that_uses_and_is_told_what_to_write():
    rule = th.strategy(lambda turn, dice_left: turn >= 20 and dice_left <= 2, vectorized=True)
    with pytest.raises(th.StrategyError, match=r"\(a\) & \(b\) for and"):
        th.match(rule, "threshold:20", th.Rules(target=100))


def test_vectorized_and_jitted_rules_play_as_the_plain_one():
    @numba.njit
    def jitted(me, opponent, turn, dice_left, behind, ahead=5):
        return turn >= 5 * dice_left + (behind if opponent > me else ahead)

    expected = th.match(usual, "by-dice", S).first
    for rule in (th.strategy(on_arrays, vectorized=True), th.strategy(jitted, behind=20)):
        assert th.match(rule, "by-dice", S).first == expected
        assert np.array_equal(*asked_and_compiled(S, (rule, "by-dice"), 10))
    for wrong in (th.strategy(lambda turn: turn, vectorized=True), numba.njit(lambda turn: turn)):
        with pytest.raises(th.StrategyError, match="True or False"):
            th.match(wrong, "by-dice", S)


def test_a_function_rates_the_keeps():
    def rated(rate):
        return th.strategy("threshold:30", keeps=rate)

    assert th.match(rated(lambda points: points), "threshold:30", S).overall == pytest.approx(0.5)
    few = rated(lambda points, dice_left, me, turn: points + dice_left * (turn + me < 20) * 12)
    game = th.Game(S, position=th.Position(roll="15233"))
    assert str(few.choose(game, None)) == "keep 1"
    assert np.array_equal(*asked_and_compiled(S, (few, "by-dice"), 30))
    with pytest.raises(th.StrategyError, match="rated a keep None"):
        th.match(rated(lambda points: None), "by-dice", S)
    with pytest.raises(th.InvalidInputError, match="no value for its argument 'opponent'"):
        rated(lambda opponent: 1)


def test_a_rating_too_large_for_a_float_is_the_strategy_s_fault():
    player = th.strategy("threshold:30", keeps=lambda points: 10**400)
    with pytest.raises(th.StrategyError, match="rated a keep"):
        player.choose(th.Game(S, position=th.Position(roll="15233")), None)
    with pytest.raises(th.StrategyError, match="rated a keep"):
        player.fill_table(S)


def test_a_slow_stop_rule_is_told_the_quicker_way_once(monkeypatch, capsys):
    monkeypatch.setattr(audit, "_SECONDS_BEFORE_HINT", -1)
    monkeypatch.setattr(progress, "_said", set())
    monkeypatch.setattr(progress, "_is_watched", lambda: True)
    th.match(usual, "by-dice", TINY)
    assert capsys.readouterr().err.count("vectorized=True") == 1
