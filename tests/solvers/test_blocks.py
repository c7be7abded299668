"""Passes in blocks of layers, which only large games get, against passes over a single layer."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given, settings

import thousand as th
from solvers.game import blocks, evaluate, visits
from tests.helpers.brute_force import small_rules
from thousand.core.compiled import compile_rules


@pytest.mark.slow
@settings(max_examples=25)
@given(small_rules(dice=3, steps=12, folk=True))
def test_layers_change_no_answer(rules):
    board = compile_rules(rules).board
    a, b = (th.strategy(name).tabulate(rules).outcomes for name in ("catch-up", "max-points"))
    assume(not board.stalemate.size and evaluate.length_of(board, a, b) < 100)
    begin = np.zeros_like(evaluate.even_chances(board))
    begin[0, board.start, board.start] = 1.0

    def answers(few_standings):
        with mock.patch.object(blocks, "_FEW_STANDINGS", few_standings):
            return (
                evaluate.match(board, a, b, workers=2),
                visits.visits(board, a, b, begin, workers=2),
                visits.lengths(board, a, b, board.start, board.start, limit=8, workers=2),
            )

    for in_layers, whole in zip(answers(0), answers(len(board.score)), strict=True):
        assert in_layers == pytest.approx(whole, abs=1e-9)
