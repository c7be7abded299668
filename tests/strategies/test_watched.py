"""A strategy is taken to ignore the other players only if it never asks about them."""

import dataclasses

import numpy as np
import pytest

import thousand as th
from tests.helpers.games import asked_and_compiled
from thousand.strategies import user_full
from thousand.strategies.tabulating import table_of

TINY = th.Rules(target=60)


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
        lambda position, moves: moves[-(position.others[0].score > 20)],
        lambda position, moves: moves[-(len(position.scores) == 2)],
        lambda opponent_bolts, moves: moves[-(opponent_bolts == 0)],
        lambda opponent, moves: moves[-isinstance(opponent, int)],
    ],
)
def test_a_strategy_that_may_look_at_the_opponent_is_not_taken_to_ignore_it(monkeypatch, player):
    monkeypatch.setattr(user_full, "MAX_POSITIONS", 0)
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
    monkeypatch.setattr(user_full, "MAX_POSITIONS", 0)
    rules = TINY.replace(dice=3, bolt_fine=10)
    assert np.array_equal(*asked_and_compiled(rules, (player, "threshold:15"), 40))


def test_opponents_who_make_no_difference_are_not_asked_about():
    def questions_of(player):
        asked.clear()
        table_of(th.strategy(player), th.Rules(target=200), brief_audit=True)
        return len(asked)

    asked = []
    # To ask about each of the 40 opponents would take about 40 times as many questions.
    assert questions_of(lambda position, moves: asked.append(1) or moves[-1]) < 150_000
    assert questions_of(lambda me, opponent, turn, dice: asked.append(1) or turn >= 60) < 10_000


@pytest.mark.parametrize(
    ("player", "holds"),
    [
        (lambda position, moves: moves[-(position.me > 20)], True),
        (lambda position, moves: moves[-(position.opponent > 20)], False),
        (lambda position, moves: moves[-(len(position.scores) > 2)], False),
        (lambda opponent, moves: moves[-(opponent > 20)], True),
        (lambda positions, moves: (positions.opponent > 20) * (len(moves) - 1), True),
        (lambda opponent, turn: turn > opponent, True),
        ("fewest-turns", True),
    ],
)
def test_which_tables_hold_at_a_larger_table(player, holds):
    rules = TINY.replace(dice=3)
    assert table_of(th.strategy(player), rules) is not None
    assert (table_of(th.strategy(player), rules, seats=4) is not None) == holds


def test_what_each_kind_sees_at_a_larger_table():
    rules, seen = th.Rules.load("folk"), []
    scores = 100, "500,bolts=1", 400, "500,bolts=2"
    game = th.Game(rules, position=th.Position(scores=scores, to_move=2, roll="15233"))
    for player in (
        lambda me, opponent, opponent_bolts: bool(seen.append((me, opponent, opponent_bolts))),
        lambda positions: seen.append((*positions.me, *positions.standings[1].bolts)) or 0,
        lambda position, moves: seen.append((position.me, position.others)) or moves[0],
        lambda position, game, moves: seen.append(position) or moves[0],
    ):
        th.strategy(player).choose(game, None)
    assert seen == [(400, 500, 2), (400, 2), (400, game.position.others), game.position]
