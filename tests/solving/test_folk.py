"""Games in which scores can fall. The figures come from a solver that shares no code with ours."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, reject, settings

import thousand as th
from solvers.game import equilibrium
from solvers.model import ConvergenceError, TooSlowError
from solvers.policy import greedy, table
from tests.helpers.brute_force import small_rules, value_iteration
from tests.helpers.games import SMALL_FOLK, asked_and_compiled
from thousand.core.compiled import compile_rules
from thousand.solving import compute
from thousand.storage import folders
from thousand.strategies import solved


@pytest.mark.parametrize(
    ("rules", "first", "turns"),
    [
        (th.Rules(target=150, min_bank=30), 0.54241466505, 8.18367023),
        (th.Rules(target=150, bolt_fine=20), 0.54104119041, 8.46254821),
        (th.Rules(target=150, overtake_fine=25, dump_truck=55), 0.53219019589, 7.76780351),
        (th.Rules(target=150, barrel=100, barrel_fine=30), 0.51223965894, 17.263583),
        (SMALL_FOLK, 0.51790666418, 11.67939378),
        (SMALL_FOLK.replace(barrel_jump=True), 0.5260678179, 9.24831586),
        (SMALL_FOLK.replace(overtake_from_level=True), 0.51814229433, 11.67939378),
        pytest.param("folk", 0.50361476811, 68.85375757, marks=pytest.mark.slow),
    ],
)
def test_reference_solves(rules, first, turns):
    solution = th.solve(rules)
    assert solution.first_player_wins == pytest.approx(first, abs=1e-9)
    assert solution.fewest_turns == pytest.approx(turns, abs=1e-7)
    assert solution.residual <= 1e-12


@pytest.mark.parametrize(
    ("rules", "scores", "expected"),
    [
        (SMALL_FOLK, ("70,bolts=2", 100), {"keep 1 5": 0.48433125759, "bank 1 5": 0.34056404573}),
        pytest.param(
            "folk",
            (th.Standing(480, bolts=2), 490),
            {"bank 1 5": 0.48776320619, "keep 1 5": 0.48361486172},
            marks=pytest.mark.slow,
        ),
    ],
)
def test_reference_advice(rules, scores, expected):
    advice = th.solve(rules).advise(*scores, roll="1-5-2-3-3")
    assert [str(move) for move in advice] == list(expected)
    assert [move.win for move in advice] == pytest.approx(list(expected.values()), abs=1e-9)


@pytest.mark.parametrize(("target", "first"), [(2, "4/7"), (3, "6/11"), (4, "2236/4165")])
def test_published_piglet(target, first):
    rules = th.Rules(dice=1, target=target, scoring=dict.fromkeys("456", 1))
    assert th.solve(rules).first_player_wins == pytest.approx(float(Fraction(first)), abs=1e-12)


@pytest.mark.slow
def test_published_zilch():
    sets = {
        str(face) * count: (1000 if face == 1 else 100 * face) * 2 ** (count - 3)
        for face in range(1, 7)
        for count in range(3, 7)
    }
    scoring = {"1": 100, "5": 50, "123456": 1500, "aabbcc": 1500, "aaaabb": 1500}
    for group, points in th.Rules(dice=6, scoring=scoring).scoring.items():
        sets.setdefault(group, points)
    rules = th.Rules(dice=6, exact_finish=False, scoring=sets)
    rolls = (roll for roll, offers in compile_rules(rules).offers.items() if not offers)
    nothing = {"".join(map(str, roll)): 500 for roll in rolls if len(roll) == 6}
    zilch = rules.replace(extra_scoring=nothing, min_bank=300, bolt_fine=500, bolts_in_a_row=True)
    far, near = (
        compute.turns_to_finish(zilch.replace(target=target))[0] for target in (30_000, 20_000)
    )
    assert 10_000 / (far - near) == pytest.approx(620.855, abs=5e-4)


@settings(max_examples=60)
@given(small_rules(dice=2, steps=6, folk=True))
def test_the_tuned_solver_agrees_with_value_iteration_over_game(rules):
    try:
        solution = th.solve(rules)
    except TooSlowError:
        reject()
    for (seat, me, other), chance in value_iteration(rules).items():
        if seat == 0:
            assert solution.win_probability(me, other) == pytest.approx(chance, abs=1e-9)


@pytest.mark.parametrize(
    "rules",
    [th.Rules(target=300, opening=50, traps=[(100, 150)]), th.Rules.load("pig", exact_finish=True)],
)
def test_iteration_gives_what_backward_induction_does(rules):
    model, board = compile_rules(rules).model, compile_rules(rules).board
    assert board.rising
    iterated = equilibrium.solve(model, board._replace(rising=False))
    assert iterated.passes > 1
    assert iterated.win == pytest.approx(th.solve(rules).win_table, abs=1e-11)


def test_the_reference_match_when_the_barrel_may_be_jumped():
    result = th.match("threshold:20", "threshold:40", SMALL_FOLK.replace(barrel_jump=True))
    assert (result.first, result.second) == pytest.approx((0.5431936595, 0.4974599478), abs=1e-9)


def test_the_variants_hold_for_mistakes_facts_and_solved_tables():
    rules = SMALL_FOLK.replace(barrel_jump=True, overtake_from_level=True)
    match = th.match("max-points", "optimal", rules)
    loss = th.mistakes("max-points", rules, top=None).loss.sum()
    assert loss == pytest.approx(0.5 - match.overall, abs=1e-9)
    facts = th.game_facts("max-points", "optimal", rules)
    assert facts.turns[::2].sum() == pytest.approx(match.first)
    assert (facts.turns * facts.turns.index).sum() == pytest.approx(facts.mean_turns)
    assert th.facts("fewest-turns", rules).mean_turns == pytest.approx(9.24831586, abs=1e-7)
    assert np.array_equal(*asked_and_compiled(rules, ("optimal", "max-points"), 25))
    with pytest.raises(th.InvalidInputError, match="barrel_jump"):
        th.match(th.solve(SMALL_FOLK), "by-dice", rules)


def test_threads_change_no_bit():
    tables = [compute.solve_afresh(SMALL_FOLK, workers).win for workers in (1, 2, 5)]
    assert all(np.array_equal(table, tables[0]) for table in tables)


def test_the_residual_bounds_the_bellman_error():
    solution, rng = th.solve(SMALL_FOLK), np.random.default_rng(1)
    real = [s for s in compile_rules(SMALL_FOLK).standings if s.score != SMALL_FOLK.dump_truck]
    for i, j in rng.integers(len(real), size=(500, 2)):
        rolled = solution.stop_or_roll(real[i], real[j], dice_left=5).roll
        assert abs(rolled - solution.win_probability(real[i], real[j])) <= solution.residual + 1e-15


def test_a_game_too_long_for_the_residual_to_mean_anything_is_an_error():
    rules = th.Rules(dice=1, target=30, min_bank=30, bolt_fine=1, scoring={"1": 1})
    with pytest.raises(ConvergenceError, match="too long"):
        th.solve(rules)


def test_rules_too_large_for_memory_are_refused_with_the_estimate():
    with pytest.raises(th.LimitError, match=r"needs about [\d,.]+ GB"):
        th.solve(th.Rules.load("folk", target=10_000, barrel=9_000, barrel_falls=9))


def test_the_slice_and_the_frame():
    solution = th.solve(SMALL_FOLK)
    assert solution.win_table.shape == (27, 27)
    assert solution.win_frame().loc[130, 0] == solution.win_probability(130, 0)
    frame = solution.to_frame()
    assert len(frame) == (25 * 6 + 18 + 1) ** 2
    row = frame.query("me == 70 and bolts == 2 and falls == 1 and opponent_tries == 2").iloc[0]
    assert row.win == solution.win_probability("70,bolts=2,falls=1", "130,tries=2")


@pytest.mark.parametrize(
    "rules",
    [
        th.Rules(target=200, opening=30),
        SMALL_FOLK.replace(barrel_jump=True, overtake_from_level=True),
    ],
)
def test_the_stop_table_agrees_with_stop_or_roll(rules):
    solution, rng = th.solve(rules), np.random.default_rng(2)
    table, positions = solution.stop_table(), solution.to_frame().drop(columns="win")
    for position in positions.sample(25, random_state=rng).to_dict("records"):
        rows = table[(table[list(position)] == list(position.values())).all(axis=1)]
        me, other = (
            th.Standing(
                position[score],
                *(position.get(prefix + name, 0) for name in th.Standing._fields[1:]),
            )
            for score, prefix in (("me", ""), ("opponent", "opponent_"))
        )
        for dice in range(1, 6):
            ranges = rows.loc[rows.dice_left == dice, ["low", "high"]].to_numpy().tolist()
            for turn in range(0, compile_rules(rules).limits(me).need, 5):
                listed = any(low <= turn <= high for low, high in ranges)
                assert listed == solution.stop_or_roll(me, other, turn, dice_left=dice).stop


def test_a_long_solve_is_kept_and_solved_again_if_damaged(monkeypatch):
    monkeypatch.setattr(compute, "STORE_AFTER_SECONDS", 0.0)
    found = compute.solve_afresh(SMALL_FOLK, 1)
    assert np.array_equal(compute.stored(SMALL_FOLK).win, found.win)
    assert compute.stored(SMALL_FOLK.replace(bolt_fine=35)) is None
    (path,) = folders.cache().iterdir()
    content = path.read_bytes()
    path.write_bytes(content[:5000] + bytes(8) + content[5008:])
    assert compute.stored(SMALL_FOLK) is None
    path.write_bytes(content)
    monkeypatch.setattr(compute, "SOLVER_VERSION", compute.SOLVER_VERSION + 1)
    assert compute.stored(SMALL_FOLK) is None


def test_the_table_of_optimal_is_kept_beside_a_large_solution(monkeypatch):
    monkeypatch.setattr(solved, "LARGE", 0)
    games = []
    for _ in range(2):
        solved.greedy_table.cache_clear()
        games.append(th.simulate("optimal", "threshold:20", SMALL_FOLK, games=2_000, seed=1))
        monkeypatch.setattr(greedy, "tabulate", None)
    assert games[0] == games[1]
    policy = th.strategy("optimal").tabulate(SMALL_FOLK).policy
    arrays = {name: getattr(policy, name) for name in table.ARRAYS}
    for name, array in arrays.items():
        assert table.from_arrays(policy.model, policy.board, arrays | {name: array[:-1]}) is None


def test_threads_that_ask_together_solve_once(monkeypatch):
    calls, solve = [], compute.solve_afresh

    def slowly(*given):
        calls.append(time.sleep(0.1))
        return solve(*given)

    monkeypatch.setattr(compute, "solve_afresh", slowly)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(th.solve, [th.Rules(target=85, opening=35)] * 4))) == 1
    assert len(calls) == 1


def test_advice_from_the_cache_needs_no_numba_and_says_what_a_bank_does(cli):
    (cli.folder / "small.toml").write_text(SMALL_FOLK.to_toml())
    words = ["advise", "--rules", "small.toml", "--me", "60,bolts=2", "--opponent", "70", "15233"]
    solved = cli.text(*words)
    assert "overtakes: the opponent drops to 55" in solved
    command = [sys.executable, "-X", "importtime", *cli.argv(*words)[1:]]
    again = subprocess.run(command, cwd=cli.folder, capture_output=True, text=True)
    assert again.stdout == solved
    assert "numpy" in again.stderr
    assert "numba" not in again.stderr


@pytest.mark.slow
def test_the_readme_shows_what_the_folk_solve_prints(cli):
    compute.store(th.Rules.load("folk"), compute.Chances(th.solve("folk")._win, 0.0))
    readme = (Path(__file__).parents[2] / "README.md").read_text("utf-8")
    shown = readme.partition("$ thousand solve --rules folk\n...\n")[2].partition("```")[0]
    assert "50.36%" in shown
    assert shown in cli.text("solve", "--rules", "folk")
