"""Policy iteration, against direct passes and against value iteration over `Game`."""

import contextlib
import math
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings

import thousand as th
from solvers.game import blocks, equilibrium, evaluate, improvement, response, store, visits
from tests.helpers.brute_force import from_the_start, small_rules, value_iteration
from tests.helpers.games import SMALL_FOLK
from thousand.core.compiled import compile_rules

# Only policy iteration needs these kernels, which take half a minute to compile.
pytestmark = pytest.mark.slow


def outcomes(name, rules):
    return th.strategy(name).tabulate(rules).outcomes


@contextlib.contextmanager
def by_policy_iteration(**changes):
    """Use the method however small the game is, and list the direct passes that are made."""
    repeat_passes, fallbacks = improvement._repeat_passes, []

    def watched(model, board, other, chances, direct_pass, *rest):
        def noted(progress):
            fallbacks.append(direct_pass(progress))

        return repeat_passes(model, board, other, chances, noted, *rest)

    with (
        mock.patch.multiple(improvement, LEAST_ROWS=0, LEAST_KEEPS=0, **changes),
        mock.patch.object(improvement, "_repeat_passes", watched),
        mock.patch.object(blocks, "_FEW_STANDINGS", 0),
    ):
        yield fallbacks


def solved(rules, workers=1):
    return equilibrium.solve(compile_rules(rules).model, compile_rules(rules).board, workers)


def is_suited(rules):
    board = compile_rules(rules).board
    return (
        not board.rising
        and board.reaches_goal.all()
        and th.facts("fewest-turns", rules).mean_turns < 500
    )


@settings(max_examples=30)
@given(small_rules(dice=2, steps=6, folk=True).filter(is_suited))
def test_it_agrees_with_value_iteration_over_game(rules):
    compiled, rival = compile_rules(rules), th.strategy("max-points")
    with by_policy_iteration():
        win = solved(rules).win
        reply = th.best_response(rival, rules)
    for (seat, *standings), chance in value_iteration(rules).items():
        if seat == 0:
            mover, other = map(compiled.number.get, standings)
            assert win[mover, other] == pytest.approx(chance, abs=1e-9)
    expected = from_the_start(rules, (None, lambda game: rival.choose(game, None)))
    assert [reply.first, reply.second] == pytest.approx(expected, abs=1e-9)


@settings(max_examples=30)
@given(small_rules(dice=4, steps=25, groups=9, folk=True))
def test_it_agrees_with_direct_passes_on_larger_rules(rules):
    assume(is_suited(rules))
    with by_policy_iteration():
        found = solved(rules)
    assert found.residual <= 1e-12
    assert found.win == pytest.approx(solved(rules).win, abs=1e-10)


def test_it_solves_a_game_in_which_both_players_wait_below_the_barrel():
    solution = th.solve(SMALL_FOLK)
    assert solution.advise(120, 120, roll="52233")[0].bank  # It banks 5, and stays off the barrel.
    with by_policy_iteration() as fallbacks:
        found = solved(SMALL_FOLK)
    assert not fallbacks
    assert found.win == pytest.approx(solved(SMALL_FOLK).win, abs=1e-11)


def test_a_store_that_is_too_small_costs_rounds_but_not_accuracy():
    rules = SMALL_FOLK.replace(partial_keep=True)
    with by_policy_iteration():
        roomy = solved(rules)
    with by_policy_iteration(), mock.patch.object(store, "_MOST_TURNS_IN_SECTION", 40):
        cramped = solved(rules)
    assert cramped.passes > roomy.passes
    assert cramped.win == pytest.approx(roomy.win, abs=1e-11)


def test_rounds_that_stop_gaining_fall_back_on_direct_passes():
    with by_policy_iteration(_MOST_CHEAP_PASSES=0) as fallbacks:
        found = solved(SMALL_FOLK)
    assert fallbacks
    assert found.win == pytest.approx(solved(SMALL_FOLK).win, abs=1e-11)


def test_rules_with_dead_ends_get_direct_passes():
    rules = th.Rules.load("pig", target=20, exact_finish=True, overtake_fine=3)
    with by_policy_iteration() as fallbacks:
        assert solved(rules).win[19, 19] == 0.5
    assert fallbacks


def test_threads_change_no_bit():
    rules = SMALL_FOLK.replace(target=300, barrel=230, barrel_falls=3)  # It has several strips.
    model, board = compile_rules(rules).model, compile_rules(rules).board
    a, b = outcomes("catch-up", rules), outcomes("threshold:30", rules)
    begin = np.zeros_like(evaluate.even_chances(board))
    begin[0, board.start, board.start] = 1.0

    def answers(workers):
        with by_policy_iteration():
            best, reply = solved(rules, workers).win, response.solve(model, board, b, workers)[0]
        match = evaluate.match(board, a, b, workers=workers)
        return best, reply, match, visits.visits(board, a, b, begin, workers=workers)

    alone = answers(1)
    assert all(map(np.array_equal, alone, answers(3)))
    assert math.isclose(alone[3][1, :, -1].sum(), alone[2][0], abs_tol=1e-9)
