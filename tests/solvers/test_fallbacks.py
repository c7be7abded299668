"""The solver without numba's internals, and without numba's compiler."""

import os
import subprocess
import sys

import pytest

import thousand as th
from solvers.game import equilibrium
from solvers.native import rows
from tests.helpers.games import SMALL_FOLK
from thousand.core.compiled import compile_rules


@pytest.mark.parametrize(
    ("rules", "first"), [(th.Rules(target=200), 0.54313102529), (SMALL_FOLK, 0.51790666418)]
)
def test_a_plain_loop_stands_in_for_the_generated_row(monkeypatch, rules, first):
    monkeypatch.setattr(rows, "cpu_target", None)
    monkeypatch.setattr("solvers.turn.lanes.compile_row", rows.compile_row.__wrapped__)
    model, board = compile_rules(rules).model, compile_rules(rules).board
    with pytest.warns(RuntimeWarning, match="slower"):
        win = equilibrium.solve(model, board).win
    assert win[board.start, board.start] == pytest.approx(first, abs=1e-9)


STUDY = """
import thousand as th
figures = []
for more in ({}, {"barrel": 20, "barrel_fine": 10, "barrel_tries": 1, "barrel_falls": 0}):
    rules = th.Rules(dice=2, target=30, **more)
    figures += [
        th.solve(rules).first_player_wins,
        th.match("optimal", "threshold:10", rules).first,
        th.best_response("threshold:10", rules).first,
        th.mistakes("threshold:10", rules, top=None).loss.sum(),
        th.simulate("random", "threshold:10", rules, games=10, seed=1, workers=1).wins,
    ]
"""


def test_a_small_game_runs_with_the_compiler_off():
    command = [sys.executable, "-c", f"{STUDY}print(*figures)"]
    printed = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    exec(STUDY, compiled := {})
    assert list(map(float, printed.split())) == pytest.approx(compiled["figures"], abs=1e-10)
