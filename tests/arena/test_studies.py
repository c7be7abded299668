"""Tuning a family, the facts of whole games, and rule sets side by side."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK, close
from thousand.arena import lineups

SHORT = th.Rules(target=200, traps=[(80, 120)])


def hold(turn, dice_left, *, many, few):
    return turn >= (many if dice_left > 2 else few)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [SHORT, pytest.param(None, marks=pytest.mark.slow)])
def test_tune_finds_the_grid_s_best_in_a_fifth_of_its_matches(rules):
    most = 130 if rules else 300
    grid = {"few": range(10, 41, 5), "many": range(30, most + 1, 5)}
    grid = th.sweep(hold, grid, rules, keeps="fewest-turns")
    found = th.tune(hold, {"few": (10, 40), "many": (30, most)}, rules, keeps="fewest-turns")
    assert found.overall == pytest.approx(grid.overall.max(), abs=1e-12)
    assert len(found.trials) <= len(grid) / 5
    assert {type(value) for value in found.best.values()} == {int}
    assert th.match(found.strategy, "optimal", rules).overall == found.overall


@pytest.mark.slow
def test_tune_takes_ten_parameters_fractions_a_list_and_an_executor():
    def limits(me, turn, dice_left, **own):
        return turn >= own[f"{'late' if me > 50 else 'early'}{dice_left}"]

    rules, rivals = th.Rules(target=100), ["by-dice", "threshold:20"]
    bounds = {f"{part}{dice}": (5.0, 90.0) for part in ("early", "late") for dice in range(1, 6)}
    with ThreadPoolExecutor(2) as threads:
        found = th.tune(limits, bounds, rules, against=rivals, seed=1, executor=threads)
    chances = [th.match(found.strategy, rival, rules).overall for rival in rivals]
    assert found.overall == pytest.approx(np.mean(chances))
    assert chances[0] > 0.5


def test_tune_begins_at_a_guess_and_stops_after_max_trials():
    bounds = {"few": (10, 40), "many": (30.0, 130.0)}
    found = th.tune(hold, bounds, SHORT, guess={"many": 61.7}, max_trials=4)
    assert found.trials[["few", "many"]].iloc[0].tolist() == [25, 61.7]
    assert (len(found.trials), found.overall) == (4, found.trials.overall.max())
    assert len(th.tune(hold, bounds, SHORT, max_trials=2).trials) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"guess": {"few": 45}}, "from 10 to 40, not 45"),
        ({"guess": {"few": 12.5}}, "whole number"),
        ({"guess": {"fwe": 20}}, "'few'"),
        ({"guess": [20]}, "a guess is like"),
        ({"max_trials": 0}, "at least 1"),
    ],
)
def test_bad_guesses_and_limits(options, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        th.tune(hold, {"few": (10, 40)}, SHORT, fixed={"many": 50}, **options)


def test_tune_and_sweep_call_a_vectorized_rule_on_arrays():
    def on_arrays(turn, *, limit):
        return turn.clip(0) >= limit  # A plain number has no `clip`.

    best = th.tune(on_arrays, {"limit": (20, 20)}, SHORT, vectorized=True).overall
    swept = th.sweep(on_arrays, {"limit": [20]}, SHORT, vectorized=True).overall[0]
    assert best == swept == pytest.approx(th.match("threshold:20", "optimal", SHORT).overall)


def test_tune_keeps_its_best_on_ctrl_c():
    seen = set()

    def interrupted(turn, *, limit):
        seen.add(limit)
        if len(seen) > 2:
            raise KeyboardInterrupt
        return turn >= limit

    with pytest.warns(UserWarning, match="stopped"):
        found = th.tune(interrupted, {"limit": (5, 100)}, SHORT)
    assert (len(found.trials), found.overall) == (2, found.trials.overall.max())


@pytest.mark.parametrize(
    "bounds", [{}, {"few": (40, 10)}, {"few": range(9)}, {"few": (1, math.inf)}]
)
def test_bad_bounds(bounds):
    with pytest.raises(th.InvalidInputError, match="bounds"):
        th.tune(hold, bounds, SHORT, fixed={"many": 50})


def test_a_sweep_on_an_executor():
    grid = {"few": [15, 25], "many": [40]}
    with ThreadPoolExecutor(2) as threads:
        assert th.sweep(hold, grid, SHORT, executor=threads).equals(th.sweep(hold, grid, SHORT))


@pytest.mark.parametrize(("rules", "start"), [(SHORT, (40, 10)), (SMALL_FOLK, None)])
def test_exact_facts_agree_with_sampled_games(monkeypatch, rules, start):
    players, count = ("catch-up", "threshold:25"), 100_000
    exact = th.game_facts(*players, rules, start=start)
    assert exact.exact
    assert (exact.turns * exact.turns.index).sum() == pytest.approx(exact.mean_turns)
    assert exact.visits.to_numpy().sum() == pytest.approx(exact.mean_turns)
    assert exact.turns[::2].sum() == pytest.approx(th.match(*players, rules, start=start).first)

    games = th.simulate(*players, rules, games=2 * count, seed=1, per_game=True, start=start)
    games = games.per_game.query("began == 'a'")
    assert abs(games.turns.mean() - exact.mean_turns) < 4 * games.turns.sem()
    losers = games[["score_a", "score_b"]].min(axis=1)
    assert close((losers >= 100).mean(), exact.loser_score.loc[100:].sum(), count)

    monkeypatch.setattr(lineups, "_is_large", lambda rules, pairs: True)
    sampled = th.game_facts(*players, rules, start=start, games=count, seed=1)
    assert (sampled.exact, sampled.mean_turns) == (False, pytest.approx(games.turns.mean()))
    assert abs(sampled.visits - exact.visits).to_numpy().max() < 0.02
    assert close(sampled.turns[9], exact.turns[9], count)
    for test in (lambda a, b: (a >= 80) & (a <= 120), lambda a, b: b - a > 50):
        assert close(sampled.chance_of(test), exact.chance_of(test), count)


def test_facts_of_a_strategy_with_no_table():
    def in_python(turn, rng):
        return turn >= 25

    own = th.game_facts(in_python, "easy", SHORT, games=30, seed=1)
    games = th.simulate("threshold:25", "easy", SHORT, games=60, seed=1, per_game=True).per_game
    assert own.mean_turns == pytest.approx(games.turns[::2].mean())
    assert own.chance_of(lambda a, b: a == 0) == 1
    with pytest.raises(th.InvalidInputError, match="given arrays"):
        own.chance_of(lambda a, b: 80 <= a <= 120)


def test_a_game_that_may_have_no_winner_has_no_mean_length():
    rules = th.Rules(dice=1, target=4, scoring={"1": 2, "2": 3})
    facts = th.game_facts(*[lambda turn: turn == 3] * 2, rules)
    assert facts.mean_turns == math.inf
    assert facts.turns.sum() == pytest.approx(1 - (6 / 7) ** 2)


def test_compare_rules():
    with ThreadPoolExecutor(1) as thread:
        table = th.compare_rules(
            {"plain": th.Rules(target=200), "folk": SMALL_FOLK}, executor=thread
        )
    assert table.first_player_wins.tolist() == pytest.approx([0.54313102529, 0.51790666418])
    assert table.skill["folk"] == th.match("optimal", "by-dice", SMALL_FOLK).overall
    solution, start = th.solve(th.Rules(target=200)), table.head_start["plain"]
    gaps = [abs(solution.win_probability(0, start + more) - 0.5) for more in (-5, 0, 5)]
    assert min(gaps) == gaps[1]


@pytest.mark.parametrize(("name", "read"), [("x.csv", pd.read_csv), ("x.parquet", pd.read_parquet)])
def test_export(cli, name, read):
    solution = th.solve(th.Rules(target=100))
    table, frame = (
        ("stops", solution.stop_table()) if "csv" in name else ("chances", solution.to_frame())
    )
    assert cli.json("export", table, "--target", 100, "--out", name)["rows"] == len(frame)
    pd.testing.assert_frame_equal(read(cli.folder / name), frame)


def test_a_search_in_which_no_game_finishes_has_no_chance():
    def never(turn, rng, n=0):
        return False

    rules = th.Rules(target=10_000, dice=1, scoring={"1": 100})
    with pytest.warns(UserWarning, match="unfinished"):
        found = th.tune(never, {"n": (1, 2)}, rules, against=never, games=1, max_trials=1)
    assert math.isnan(found.overall)
    assert repr(found).endswith("no game finished")
