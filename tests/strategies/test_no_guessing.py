"""A strategy is taken at its word, or refused: no figure rests on a guess about it."""

import dataclasses
import random
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK, asked_and_compiled
from thousand.strategies import user_full, user_stop
from thousand.system import progress

S = th.Rules(target=200)
TINY = th.Rules(target=60)


def usual(me, opponent, turn, dice_left):
    return turn >= 5 * dice_left + (20 if opponent > me else 5)


@pytest.mark.parametrize(
    "rule",
    [
        lambda me, opp, turn, dice: usual(me, opp, turn, dice),
        lambda op, me, turn, dice: usual(me, op, turn, dice),
        lambda dice, turn_points, their_score, my_score: usual(
            my_score, their_score, turn_points, dice
        ),
        lambda opp, me, t, n: usual(me, opp, t, n),
        lambda score, opp_score, turn_score, left: usual(score, opp_score, turn_score, left),
        lambda m, n, t, d: usual(m, n, t, d),
        lambda i, j, k, n: usual(i, j, k, n),
        lambda rules, opp, me, turn, dice: usual(me, opp, turn, dice),
    ],
)
def test_a_name_that_says_what_it_is_gets_that_value(rule):
    assert th.match(rule, "by-dice", TINY).first == th.match(usual, "by-dice", TINY).first


@pytest.mark.parametrize(
    "rule",
    [
        lambda t, n, me, op: t >= 20,
        lambda t, d, a, b: t >= 20,
        lambda me, opp, d, t: t >= 20,
        lambda op, me, a, b: a >= 20,
        lambda me, mine, turn, dice: True,
        lambda turn, my_points_left: my_points_left > 40,
        lambda me, opp, turn_number, dice: turn_number > 3,
        lambda my_need, opp_need, turn, dice: my_need > 40,
        lambda turn, my_limit: turn >= my_limit,
    ],
)
def test_a_name_in_doubt_is_refused_with_the_names_to_use(rule):
    with pytest.raises(th.InvalidInputError, match="me, opponent, turn, dice_left"):
        th.strategy(rule)


def by_pattern(position, moves):
    match position.opponent:
        case int(o) if o > position.me:
            return moves[-1]
    return moves[0]


def despite_errors(position, moves):
    try:
        return moves[-1] if position.scores[1] > 20 else moves[0]
    except BaseException:
        return moves[0]


@pytest.mark.parametrize(
    "player",
    [
        by_pattern,
        despite_errors,
        lambda position, moves: moves[-(type(position.opponent) is int)],
        lambda position, moves: moves[-(position.opponent is position.me)],
        lambda position, moves: moves[-(max(position.scores) > position.me)],
        lambda position, moves: moves[-(position.standings[-1].score > 20)],
        lambda position, moves: moves[-(dataclasses.replace(position, turn=0).opponent > 20)],
        lambda position, moves: moves[-(type(position.scores) is tuple)],
        lambda position, moves: moves[-(hash(position) % 2)],
        lambda opponent, moves: moves[-isinstance(opponent, int)],
    ],
)
def test_a_strategy_that_may_look_at_the_opponent_is_not_taken_to_ignore_it(monkeypatch, player):
    monkeypatch.setattr(user_full, "SMALL_GAME", 0)
    assert not th.match(player, "threshold:20", TINY, games=2).exact


@pytest.mark.parametrize(
    "player",
    [
        lambda position, moves: moves[-(position.scores[position.to_move] > 20)],
        lambda position, moves: moves[-(position.standings[0].bolts == 1)],
        lambda position, moves: moves[-(6 in position.roll)],
        lambda me, opponent, bolts, moves: moves[-(me + bolts > 20)],
    ],
)
def test_one_that_ignores_the_opponent_has_the_table_of_its_own_play(monkeypatch, player):
    monkeypatch.setattr(user_full, "SMALL_GAME", 0)
    rules = TINY.replace(dice=3, bolt_fine=10)
    assert np.array_equal(*asked_and_compiled(rules, (player, "threshold:15"), 40))


own_generator = np.random.default_rng(1)


def seldom():
    return own_generator.random() < 1e-9


class Gambler:
    def __init__(self):
        self.chance = random.Random(1)

    def stops(self, turn):
        return turn >= 20 or self.chance.random() < 1e-9


@pytest.mark.parametrize(
    "player",
    [
        lambda turn: turn >= 20 or random.random() < 1e-9,
        lambda turn: turn >= 20 or np.random.rand() < 1e-9,
        lambda me, turn: turn >= 20 or (me == 35 and random.random() < 1e-9),
        lambda turn: turn >= 20 or own_generator.random() < 1e-9,
        lambda turn: turn >= 20 or seldom(),
        Gambler().stops,
        numba.njit(lambda turn: turn >= 20 or random.random() < 1e-9),
        numba.njit(lambda turn: turn >= 20 or np.random.rand() < 1e-9),
        lambda moves: moves[-(random.random() < 1e-9)],
        th.strategy("threshold:20", keeps=lambda points: points + random.random() // 1),
    ],
)
def test_chance_from_elsewhere_is_noticed(player):
    with pytest.raises(th.StrategyError, match="rng"):
        th.match(player, "threshold:20", TINY.replace(dice=3))


def test_a_sampled_strategy_that_bypasses_rng_is_warned_of():
    def at_random(game):
        return random.choice(game.legal_moves())

    with ThreadPoolExecutor(1) as pool:
        for executor in (None, pool):
            with pytest.warns(UserWarning, match="seed does not fix"):
                th.simulate(at_random, "easy", TINY, games=5, seed=1, executor=executor)


def test_a_response_plays_what_it_claims_where_turns_seldom_count():
    rules = th.Rules(
        dice=3,
        target=3750,
        exact_finish=False,
        traps=[(984, 2694)],
        partial_keep=False,
        must_roll_hot_dice=True,
        scoring={"345": 150, "33": 100},
    )
    reply = th.best_response("easy", rules)
    assert th.match(reply, "easy", rules).overall == pytest.approx(reply.overall, abs=1e-8)
    assert th.match("optimal", "easy", rules).overall >= 0.5


def test_solved_for_holds_for_a_solution_too():
    trap = S.replace(traps=[(50, 150)])
    players = (th.strategy(source, solved_for=trap) for source in (th.solve(S), "optimal"))
    assert th.match(*players, S).overall == pytest.approx(0.5, abs=1e-12)
    assert th.match(th.strategy(th.solve(S), solved_for=trap), "optimal", S).overall < 0.499
    with pytest.raises(th.InvalidInputError, match="its own rules"):
        th.strategy(th.best_response("easy", S), solved_for=trap)


def test_strategies_that_play_alike_have_the_same_mistakes():
    def as_threshold(position, moves):
        if position.me + position.turn + moves[0].points == 60:
            return moves[0]
        keep = next(move for move in moves if not move.bank)
        bank = th.Move(keep=keep.keep, bank=True)
        return bank if bank in moves and position.turn + keep.points >= 30 else keep

    own, built_in = (th.mistakes(p, TINY, top=8) for p in (as_threshold, "threshold:30"))
    words = ["turn", "roll", "played", "better", "me", "opponent"]
    assert own[words].equals(built_in[words])
    assert own.loss.tolist() == pytest.approx(built_in.loss.tolist())


def test_one_game_is_said_plainly():
    said = str(th.match("random", "easy", TINY, games=1))
    assert "from 1 game with" in said
    assert "nan" not in said


def test_a_stop_rule_gets_its_own_counters_unless_it_has_a_value_for_them():
    def wary(turn, bolts, tries, falls):
        return turn >= 30 - 10 * bolts + 5 * falls + tries

    assert np.array_equal(*asked_and_compiled(SMALL_FOLK, (wary, "by-dice"), 30))
    plain = th.match("threshold:20", "by-dice", TINY).first
    given = th.strategy(lambda turn, bolts: turn >= bolts, bolts=20)
    for rule in (lambda turn, bolts=20: turn >= bolts, given):
        assert th.match(rule, "by-dice", TINY).first == plain


def on_arrays(me, opponent, turn, dice_left):
    return turn >= 5 * dice_left + np.where(opponent > me, 20, 5)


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


def test_a_slow_stop_rule_is_told_the_quicker_way_once(monkeypatch, capsys):
    monkeypatch.setattr(user_stop, "_SLOW", 0.0)
    monkeypatch.setattr(progress, "_said", set())
    monkeypatch.setattr(progress, "on_terminal", lambda: True)
    th.match(usual, "by-dice", TINY)
    assert capsys.readouterr().err.count("vectorized=True") == 1
