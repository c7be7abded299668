"""Matches in which scores can fall. The figures come from an independent solver."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings

import thousand as th
from tests.helpers.brute_force import small_rules
from tests.helpers.games import SMALL_FOLK, asked_and_compiled, close
from thousand.arena import lineups
from thousand.roster.names import BUILT_IN


def test_the_reference_match():
    result = th.match("threshold:20", "threshold:40", SMALL_FOLK)
    assert (result.first, result.second) == pytest.approx((0.538762147, 0.5027647675), abs=1e-9)


def test_the_reference_response_and_that_it_plays_so():
    reply = th.best_response("threshold:30", SMALL_FOLK)
    assert (reply.first, reply.second) == pytest.approx((0.5445509045, 0.5084626446), abs=1e-9)
    assert th.match(reply, "threshold:30", SMALL_FOLK).overall == pytest.approx(reply.overall)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name not in ("random", "card")])
def test_a_table_plays_the_games_of_its_strategy(name):
    assert np.array_equal(*asked_and_compiled(SMALL_FOLK, (name, "threshold:20"), 25))


@settings(max_examples=30)
@given(small_rules(steps=12, folk=True))
def test_so_it_does_under_any_rules(rules):
    assert np.array_equal(*asked_and_compiled(rules, ("max-points", "threshold:2"), 2, turns=60))


def test_a_plain_solution_can_play_the_folk_rules_but_not_the_other_way():
    plain = th.Rules(target=200)
    assert np.array_equal(*asked_and_compiled(SMALL_FOLK, (th.solve(plain), "by-dice"), 25))
    with pytest.raises(th.InvalidInputError, match="barrel at 130"):
        th.match(th.solve(SMALL_FOLK), "by-dice", plain)


def test_a_threshold_takes_the_barrel_and_rolls_past_the_truck():
    def move(name, score):
        game = th.Game("folk", position=th.Position(scores=(score, 0), roll="15233"))
        return str(th.strategy(name).choose(game, None))

    assert move("threshold:500", 870) == move("threshold:5", 535) == "bank 1 5"
    assert move("threshold:5", 540) == "keep 1 5"


@pytest.mark.parametrize("start", [None, ("70,bolts=2", "130,tries=1,falls=1")])
def test_simulation_agrees_with_the_exact_result(start):
    exact = th.match("optimal", "catch-up", SMALL_FOLK, start=start)
    sampled = th.simulate("optimal", "catch-up", SMALL_FOLK, games=400_000, seed=1, start=start)
    assert close(sampled.first, exact.first, 200_000)
    assert close(sampled.second, exact.second, 200_000)


def test_a_start_is_the_solution_s_position():
    rules = th.Rules(target=200)
    result, solution = th.match("optimal", "optimal", rules, start=(40, 150)), th.solve(rules)
    assert result.first == pytest.approx(solution.win_probability(40, 150))
    assert result.second == pytest.approx(1 - solution.win_probability(150, 40))
    assert np.array_equal(*asked_and_compiled(rules, ("easy", "hard"), 10, start=(40, 150)))


def test_a_large_game_is_sampled_unless_exact_is_asked_for(monkeypatch):
    monkeypatch.setattr(lineups, "LARGE", 30)
    monkeypatch.setattr(lineups, "GAMES_IN_PLACE_OF_EXACT", 20_000)
    pair = "threshold:20", "threshold:40"
    sampled, exact = (th.match(*pair, SMALL_FOLK, seed=1, exact=asked) for asked in (False, True))
    assert (sampled.exact, sampled.games, exact.exact) == (False, 20_000, True)
    assert close(sampled.overall, exact.overall, 20_000)
    assert th.tournament(pair, SMALL_FOLK, seed=1).win.iloc[0, 1] == sampled.overall
    assert th.tournament(pair, SMALL_FOLK, exact=True).win.iloc[0, 1] == pytest.approx(
        exact.overall
    )


def test_exact_pairings_go_to_the_executor_only_where_scores_can_fall():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *task):
            self.tasks += 1
            return super().submit(*task)

    field, plain = ["threshold:10", "catch-up"], th.Rules(target=60)
    for rules, pairings in ((plain, 0), (plain.replace(bolt_fine=10), 3)):
        with Counting(1) as executor:
            assert th.tournament(field, rules, executor=executor) == th.tournament(field, rules)
        assert executor.tasks == len(field) + pairings


def test_a_slow_table_is_made_only_when_exact_is_asked_for(monkeypatch):
    monkeypatch.setattr(lineups, "LARGE", 3)
    monkeypatch.setattr(lineups, "PYTHON_GAMES", 2)
    rules = th.Rules(dice=2, target=30, bolt_fine=5)

    def first(positions, moves):
        return moves[0]

    assert th.match(first, "easy", rules, seed=1).games == 2
    assert th.match(first, "easy", rules, exact=True).exact


def test_games_go_on_without_a_table_that_is_too_large():
    assert th.simulate("catch-up", "easy", th.Rules(target=6000), games=1, seed=1).unfinished == 0


def test_the_levels_keep_their_order():
    names = ["easy", "medium", "hard"]
    assert th.tournament(names, "folk", games=40_000, seed=1).ranking.index.tolist() == names[::-1]


@pytest.mark.parametrize("by", ["move", "phase", "kind"])
@pytest.mark.parametrize("rules", [SMALL_FOLK, th.Rules(target=200, opening=30, traps=[(80, 120)])])
def test_mistakes_add_up_to_the_whole_loss(rules, by):
    loss = th.mistakes("threshold:30", rules, top=None, by=by).loss.sum()
    assert loss == pytest.approx(0.5 - th.match("threshold:30", "optimal", rules).overall, abs=1e-9)


def test_mistakes_are_put_in_their_kind_and_phase():
    rules = th.Rules(target=200, partial_keep=False)
    timid = th.mistakes("threshold:5", rules, by="kind").set_index("kind").loss
    assert timid["stopped too soon"] == timid.sum() > 0.01
    phases = th.mistakes("threshold:5", rules, by="phase").set_index("phase").loss
    assert phases[phases > 0].index.tolist() == ["the finish", "the rest"]


def test_facts_of_a_player_alone():
    facts = th.facts("fewest-turns", SMALL_FOLK)
    assert facts.mean_turns == pytest.approx(11.67939378, abs=1e-7)
    assert (facts.turns * facts.turns.index).sum() == pytest.approx(facts.mean_turns)


def test_a_response_gets_on_against_a_player_who_always_banks_onto_the_truck():
    rules = th.Rules(dice=1, target=15, scoring={"2": 20, "4": 5}, dump_truck=5)
    reply = th.best_response("max-points", rules)
    assert th.match(reply, "max-points", rules).overall == pytest.approx(1)
    assert reply.overall == pytest.approx(1)
