"""The expected figures come from a separate solver, or from the papers named in docs/method.md."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings

import thousand as th
from benchmarks import reference
from solvers.game import roots
from solvers.model import ConvergenceError
from tests.helpers.brute_force import small_rules, value_iteration
from thousand.core.compiled import compile_rules
from thousand.solving import compute

PIG = th.Rules.load("pig")
BOTH = {"opening": 50, "traps": [(500, 600)]}


@pytest.mark.parametrize(
    ("changes", "first", "turns"),
    [
        ({}, 0.521833962396, 35.3971197998),
        ({"opening": 50}, 0.520838338397, 35.8780173054),
        ({"traps": [(500, 600)]}, 0.519718649955, 36.5415892661),
        (BOTH, 0.518952040875, 37.0224364236),
        ({"partial_bank": True}, 0.52277795594, 34.1205648885),
        ({"target": 200}, 0.54313102529, 9.4057477455),
    ],
)
def test_reference_solves(changes, first, turns):
    summary = th.solve(th.Rules(**changes)).summary()
    assert summary.first_player_wins == pytest.approx(first, abs=1e-9)
    assert summary.fewest_turns == pytest.approx(turns, abs=1e-9)
    assert summary.residual <= 1e-12


@pytest.mark.parametrize(
    ("changes", "position", "roll", "expected"),
    [
        (
            {},
            (0, 0, 0),
            "15233",
            {
                "keep 1": 0.514189020197,
                "keep 5": 0.50937703814,
                "keep 1 5": 0.507423912088,
                "bank 1 5": 0.499281519058,
            },
        ),
        ({}, (990, 900, 0), "15233", {"keep 5": 0.798656211871}),
        ({}, (970, 0, 0), "11134", {"keep 1 1": 0.999726626374, "keep 1": 0.999720507638}),
        (
            {},
            (400, 800, 40),
            "152",
            {
                "bank 1 5": 0.025453502848,
                "keep 1": 0.022426196165,
                "keep 1 5": 0.022125773757,
                "keep 5": 0.021703639539,
            },
        ),
        (
            BOTH,
            (530, 400, 55),
            "152",
            {"keep 1": 0.733687426245, "keep 1 5": 0.72163900662, "keep 5": 0.706441252159},
        ),
        ({}, (995, 0, 0), "15233", {}),
        ({}, (0, 0, 0), "22334", {}),
    ],
)
def test_reference_advice(changes, position, roll, expected):
    advice = th.solve(th.Rules(**changes)).advise(*position, roll=roll)
    assert [str(move) for move in advice] == list(expected)
    assert [move.win for move in advice] == pytest.approx(list(expected.values()), abs=1e-9)
    assert [move.win + move.loss for move in advice] == pytest.approx(
        [m.win for m in advice[:1]] * len(advice)
    )


def test_published_pig():
    pig = th.solve(PIG)
    assert round(pig.first_player_wins, 4) == 0.5306
    assert pig.summary()[:3].tolist() == pytest.approx(
        [0.5305927253, 12.5452323520, 8.1417948937], abs=1e-9
    )


def test_published_farkle():
    farkle = th.solve("farkle")
    assert farkle.first_player_wins == pytest.approx(0.5369530318, abs=1e-9)
    assert farkle.best_turn_points == pytest.approx(446.5714403, abs=1e-7)
    assert (farkle.win_frame().loc[0] - 0.5).abs().idxmin() == 200


def test_dead_ends_are_draws():
    pig = th.solve(PIG.replace(exact_finish=True))
    assert pig.first_player_wins == pytest.approx(0.5243529281, abs=1e-9)
    assert pig.win_probability(99, 99) == 0.5
    assert pig.win_probability(99, 0) == pytest.approx(0, abs=1e-12)
    assert math.isfinite(pig.fewest_turns)


def test_a_game_whose_turns_almost_never_count():
    # One turn must make all 200 points with 2s, so it counts with p = 2**-100.
    rules = PIG.replace(target=200, opening=200, scoring=dict.fromkeys("123", 2))
    solution = th.solve(rules)
    assert solution.first_player_wins == pytest.approx(0.5, abs=1e-12)
    assert solution.fewest_turns == pytest.approx(2.0**100, rel=1e-9)


def test_best_turn_without_risk_or_without_a_bank():
    assert th.solve(PIG.replace(scoring=dict.fromkeys("123456", 5))).best_turn_points == math.inf
    assert th.solve(PIG.replace(must_roll_hot_dice=True)).best_turn_points == 0


@settings(max_examples=50)
@given(small_rules())
def test_tuned_scalar_and_value_iteration_agree(rules):
    tuned = th.solve(rules).win_table
    assert tuned == pytest.approx(
        reference.solve(compile_rules(rules).model, compile_rules(rules).board)[0], abs=1e-11
    )
    scores = range(0, rules.target, rules.step)
    expected = value_iteration(rules, starts=itertools.product(scores, scores))
    for (seat, me, other), chance in expected.items():
        if seat == 0:
            assert th.solve(rules).win_probability(me, other) == pytest.approx(chance, abs=1e-9)


def test_tuned_and_scalar_agree_across_many_strips():
    rules = th.Rules(target=350, opening=50, traps=[(100, 200)])
    scalar, _ = reference.solve(compile_rules(rules).model, compile_rules(rules).board)
    assert th.solve(rules).win_table == pytest.approx(scalar, abs=1e-11)


def test_the_residual_is_the_bellman_error_that_the_scalar_turn_finds():
    solution = th.solve(th.Rules())
    scores = [*range(0, 1000, 35), 985, 990, 995]
    errors = [
        abs(
            solution.stop_or_roll(me, other, dice_left=5).roll - solution.win_probability(me, other)
        )
        for me in scores
        for other in scores
    ]
    assert max(errors) <= solution.residual + 1e-15


def test_threads_change_no_bit():
    tables = [compute.solve_afresh(th.Rules(target=600), n).win for n in (1, 2, 7)]
    assert all(np.array_equal(table, tables[0]) for table in tables)


@pytest.mark.parametrize("residual", [1e-11, math.nan])
def test_not_converging_is_an_error(residual):
    with pytest.raises(ConvergenceError):
        roots.accept(np.array([0.0, residual]))


def test_stop_or_roll():
    solution = th.solve(th.Rules(**BOTH))
    free = solution.stop_or_roll(me=100, opponent=0, turn=55, dice_left=1)
    assert free.stop
    assert free.bank == pytest.approx(1 - solution.win_probability(0, 155))
    assert free.risk == pytest.approx(4 / 6)
    trapped = solution.stop_or_roll(me=530, opponent=400, turn=70, dice_left=1)
    assert (trapped.bank, trapped.roll) == (None, pytest.approx(0.72163900662, abs=1e-9))
    assert solution.stop_or_roll(me=900, turn=95, dice_left=1).risk == pytest.approx(5 / 6)
    assert solution.stop_or_roll(me=100, dice_left=5).bank is None


def test_tables_are_labelled_in_points_and_cannot_spoil_the_solution():
    solution = th.solve(th.Rules())
    win = solution.win_probability(530, 400)
    assert solution.win_table[106, 80] == solution.win_frame().loc[530, 400] == win
    assert solution.to_frame().query("me == 530 and opponent == 400").win.item() == win
    with pytest.raises(ValueError, match="read-only"):
        solution.win_table[0, 0] = 0


@pytest.mark.parametrize(
    ("score", "cause"), [(-5, "negative"), (7, "step"), (1000, "target"), (5.5, "whole")]
)
def test_bad_scores(score, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        th.solve(th.Rules()).win_probability(0, score)
