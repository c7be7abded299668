"""Exact results. The figures come from a separate solver, or the papers in docs/method.md."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings

import thousand as th
from tests.helpers.brute_force import from_the_start, small_rules

PIG = th.Rules.load("pig")
SHORT = th.Rules(target=200, opening=30, traps=[(80, 120)])


@pytest.mark.parametrize(
    ("a", "b", "first", "second"),
    [
        ("threshold:30", "threshold:40", 0.661542475, 0.634609087),
        ("threshold:20", "optimal", 0.312857377, 0.275932048),
        ("fewest-turns", "optimal", 0.516300985, 0.472585227),
    ],
)
def test_reference_matches(a, b, first, second):
    result = th.match(a, b)
    assert (result.first, result.second) == pytest.approx((first, second), abs=1e-9)


def test_reference_best_response_and_that_it_plays_so():
    reply = th.best_response("threshold:30")
    assert (reply.first, reply.second) == pytest.approx((0.807268917, 0.779398931), abs=1e-9)
    assert th.match(reply, "threshold:30").overall == pytest.approx(reply.overall, abs=1e-9)


def test_published_pig():
    assert round(th.match("threshold:20", "threshold:20", PIG).first, 4) == 0.5347
    assert round(th.facts("threshold:20", PIG).lost, 6) == 0.624541
    assert round(th.match("optimal", "threshold:20", PIG).first, 5) == 0.57150


@settings(max_examples=40)
@given(small_rules() | small_rules(dice=2, steps=5, folk=True))
def test_matches_and_best_responses_against_value_iteration(rules):
    a = th.strategy(lambda me, opponent, turn: turn >= rules.step * (2 + (opponent > me)))
    b = th.strategy("max-points")
    players = [lambda game, player=player: player.choose(game, None) for player in (a, b)]
    result, reply = th.match(a, b, rules), th.best_response(b, rules)
    assert [result.first, result.second] == pytest.approx(from_the_start(rules, players))
    best = from_the_start(rules, (None, players[1]))
    assert [reply.first, reply.second] == pytest.approx(best)


@settings(max_examples=40)
@given(small_rules(dice=5, steps=40, groups=12))
def test_the_methods_agree_on_rules_too_large_for_value_iteration(rules):
    names = ["optimal", "by-dice", *(f"threshold:{n * rules.step}" for n in range(1, 30, 3))]
    first, reply = th.tournament(names, rules).first, th.best_response(names[-1], rules)
    assert first.iloc[0, 0] == pytest.approx(th.solve(rules).first_player_wins, abs=1e-9)
    for a, b in itertools.pairwise(names):
        assert first.loc[a, b] == pytest.approx(th.match(a, b, rules).first, abs=1e-9)
    assert th.match(reply, names[-1], rules).overall == pytest.approx(reply.overall, abs=1e-9)


def test_the_response_to_a_player_who_never_finishes_is_sure_to_win_where_scores_fall():
    # The chances are 1 only to within the error of the passes, which must not decide the moves.
    rules = th.Rules(
        dice=1, target=4, exact_finish=False, opening=1, partial_keep=False,
        scoring={"1": 1}, bolt_fine=1, bolts_in_a_row=True, overtake_fine=1, dump_truck=1,
    )  # fmt: skip
    reply = th.best_response("max-points", rules)
    assert th.match(reply, "max-points", rules).overall == pytest.approx(1, abs=1e-9)


def test_nothing_beats_optimal():
    assert th.best_response("optimal", SHORT).overall == pytest.approx(0.5, abs=1e-9)


def test_a_strategy_against_itself_against_value_iteration():
    # Its overall chance is a half under any error that treats both seats alike.
    rules, player = th.Rules(dice=2, target=40), th.strategy("catch-up")
    result = th.match(player, player, rules)
    expected = from_the_start(rules, [lambda game: player.choose(game, None)] * 2)
    assert [result.first, result.second] == pytest.approx(expected)


def test_optimal_against_itself_is_the_solution():
    first = th.match("optimal", "optimal", SHORT).first
    assert first == pytest.approx(th.solve(SHORT).first_player_wins, abs=1e-11)


@pytest.mark.parametrize(
    "rules",
    [
        th.Rules(target=40, scoring={"5": 3, "6": 3, "46": 1}),
        th.Rules(
            dice=2,
            target=165,
            opening=11,
            traps=[(19, 31), (75, 124)],
            must_roll_hot_dice=True,
            scoring={"4": 15, "14": 10, "36": 20, "55": 20},
        ),
    ],
)
def test_solved_players_finish_against_one_who_is_stuck(rules):
    assert th.best_response("optimal", rules).overall == pytest.approx(0.5, abs=1e-9)
    for name in ("max-points", "threshold:1"):
        reply = th.best_response(name, rules)
        assert th.match(reply, name, rules).overall == pytest.approx(reply.overall, abs=1e-9)


def test_chances_stay_chances_where_no_roll_busts():
    rules = th.Rules(dice=2, target=10, exact_finish=False, scoring={n: n for n in range(1, 7)})
    first = th.tournament(rules=rules).first.to_numpy()
    assert 0 <= first.min() <= first.max() <= 1


def test_players_who_almost_never_bank():
    # Each must make the 200 in one turn: with chance 2**-100, which 1 - p cannot hold.
    rules = PIG.replace(target=200, scoring=dict.fromkeys("123", 2))
    assert th.match("threshold:200", "threshold:200", rules).first == pytest.approx(0.5)
    # Banking at 198 and then rolling a 2 takes half as many turns as making all 200.
    assert th.match("threshold:198", "threshold:200", rules).first == pytest.approx(2 / 3)


def test_players_who_cannot_finish_draw():
    # A first bank of 3 leaves 1 to go, which no roll makes.
    rules = th.Rules(dice=1, target=4, scoring={"1": 2, "2": 3})
    only_threes = th.strategy(lambda turn: turn == 3)
    exact = th.match(only_threes, "optimal", rules)
    sampled = th.simulate(only_threes, only_threes, rules, seed=1)
    assert exact.overall == pytest.approx(
        th.simulate(only_threes, "optimal", rules, seed=1).win_rate, abs=0.005
    )
    assert sampled.draws / sampled.games == pytest.approx((6 / 7) ** 2, abs=0.005)
    dead_end = th.facts("threshold:20", PIG.replace(exact_finish=True))
    assert dead_end.mean_turns == math.inf
    assert dead_end.beyond == pytest.approx(1 - dead_end.turns.sum())
    assert dead_end.beyond > 1e-6


def test_facts():
    facts = th.facts("fewest-turns")
    assert facts.mean_turns == pytest.approx(35.3971197998, abs=1e-9)
    assert (facts.turns * facts.turns.index).sum() == pytest.approx(facts.mean_turns)
    assert th.facts("max-points", PIG).points == pytest.approx(8.1417948937, abs=1e-9)
    assert th.facts("threshold:5").lost == pytest.approx(600 / 7776)
    assert th.facts("threshold:5", PIG, me=99).points == pytest.approx(20 / 6)


def test_mistakes_account_for_the_whole_shortfall():
    found = th.mistakes("catch-up", SHORT, top=None)
    assert found.loss.sum() == pytest.approx(0.5 - th.match("catch-up", "optimal", SHORT).overall)
    assert found.loss.is_monotonic_decreasing
    worst = found.iloc[0]
    advice = th.solve(SHORT).advise(worst.me, worst.opponent, worst.turn, roll=worst.roll)
    assert str(advice[0]) == worst.better != worst.played
    assert th.mistakes("optimal", SHORT).empty


def test_a_tournament_agrees_with_single_matches_slow_players_included():
    names = [f"threshold:{n}" for n in (5, 20, 25, 30, 60, 200, 900, 950, 1000)]
    result = th.tournament(names).to_frame().set_index(["strategy", "opponent"])
    for a, b in itertools.permutations(names[2:], 2):
        assert result.loc[(a, b), "first"] == pytest.approx(th.match(a, b).first, abs=1e-12)


def test_families_namesakes_and_ties():
    field = [lambda turn: turn >= 20, "threshold:10..20", lambda turn: turn >= 90]
    result = th.tournament(field, SHORT)
    assert result.names == ["lambda", "threshold:10", "threshold:15", "threshold:20", "lambda #2"]
    ranking = result.ranking.index.tolist()
    assert ranking.index("lambda") + 1 == ranking.index("threshold:20")
    assert np.allclose(result.win + result.win.T, 1)
    assert result.ranking.overall["lambda"] == pytest.approx(result.win.loc["lambda"][1:].mean())


def test_sweep():
    def hold(turn, dice_left, *, many, few):
        return turn >= (many if dice_left > 2 else few)

    table = th.sweep(hold, {"many": [20, 40], "few": range(10, 30, 10)}, SHORT, against="by-dice")
    assert table[["many", "few"]].to_numpy().tolist() == [[20, 10], [20, 20], [40, 10], [40, 20]]
    assert table.overall[1] == th.match("threshold:20", "by-dice", SHORT).overall
    assert table.exact.all()


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        (lambda: th.tournament(["optimal"]), "at least two"),
        (lambda: th.tournament(["threshold:5..99999999"]), "limit of 2,000"),
        (lambda: th.tournament(["optimal"] * 50, th.Rules(target=10_000)), "GB"),
        (lambda: th.sweep(lambda a: True, {"a": range(10**9)}), "limit"),
        (lambda: th.sweep(lambda first: True, {"first": [1]}), "column of the result"),
        (lambda: th.simulate("easy", "hard", games=0), "at least 1"),
        (lambda: th.simulate("easy", "hard", games=10**11, per_game=True), "GB"),
        (lambda: th.simulate("easy", "hard", workers=10**6), "at most 256"),
        (lambda: th.simulate("easy", "hard", seed=-1), "negative"),
    ],
)
def test_limits(work, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        work()
