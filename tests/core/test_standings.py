"""The folk rules, by the examples of docs/rules.md."""

import dataclasses
import pickle

import numpy as np
import pytest
from hypothesis import given, settings

import thousand as th
from solvers.scoreboard import after_bank, fill_worths
from tests.helpers.brute_force import small_rules
from thousand.core.compiled import compile_rules
from thousand.core.game import enter_turn
from thousand.core.standings import end_turn

FOLK = th.Rules.load("folk")


def game_at(*scores, rules=FOLK, **more):
    return th.Game(rules, position=th.Position(scores=scores, **more))


@pytest.mark.parametrize(
    ("changes", "before", "banked", "after", "effects"),
    [
        ({}, "480 500", 40, "520 450", "overtake fine"),
        ({}, "480 500", 20, "500 500", ""),
        ({}, "500 520", 55, "0,opened 520", "truck"),
        ({}, "590 605", 30, "620 0,opened", "overtake fine truck"),
        ({}, "60,bolts=2 0", 0, "0,opened 0", "bolt fine"),
        ({}, "250,bolts=2 0", 0, "250,bolts=2 0", ""),
        ({}, "860 880", 150, "880 780,falls=1", "sit fall fine"),
        ({}, "880,tries=2,falls=2 0", 0, "0,opened 0", "fall"),
        ({}, "880,bolts=1 0", 0, "880,bolts=1,tries=1 0", ""),
        ({}, "0 0", 0, "0 0", ""),
        ({}, "0,opened 0", 5, "5 0", ""),
        ({"bolts_when_stuck": True}, "0 0", 0, "0,bolts=1 0", "bolt"),
        ({"bolts_in_a_row": True}, "60,bolts=2 0", 5, "65 0", ""),
        ({"barrel_push": False}, "860 880", 20, "880 880", "sit"),
        ({"barrel_tries": 0}, "880 0", 0, "880 0", ""),
        ({"barrel_falls": 0}, "880,tries=2 0", 0, "780 0", "fall fine"),
        ({"barrel_jump": True}, "860 880", 250, "1110 880", ""),
        ({"barrel_jump": True}, "860 880", 135, "880 780,falls=1", "sit fall fine"),
        ({"overtake_from_level": True}, "400 400", 10, "410 350", "overtake fine"),
        ({"overtake_from_level": True}, "500 500", 55, "0,opened 500", "truck"),
        ({"overtake_from_level": True}, "0 0", 50, "50 0", ""),
        ({}, "480 490 500 520", 40, "520 440 450 520", "overtake fine overtake fine"),
        ({}, "590 605 600 100", 30, "620 0,opened 550 100", "overtake fine truck overtake fine"),
        ({}, "860 880 870 605", 20, "880 780,falls=1 820 605", "sit fall fine overtake fine"),
    ],
)
def test_the_end_of_a_turn(changes, before, banked, after, effects):
    event = enter_turn(game_at(*before.split(), rules=FOLK.replace(**changes)), banked)
    assert " ".join(map(str, event.after.standings)) == after
    assert " ".join(map(str, event.effects)) == effects


@pytest.mark.parametrize(
    ("score", "turn", "roll", "move", "reason"),
    [
        (880, 30, "15233", "bank", "On the barrel: 120 are needed, and you have 45"),
        (870, 0, "15233", "keep 1 5", "reaches the barrel"),
        (100, 30, "15", "bank", "Hot dice"),
        (0, 0, "15233", "bank", "Start"),
        (250, 0, "15233", "bank", "50 are needed"),
    ],
)
def test_each_refusal_has_its_own_reason(score, turn, roll, move, reason):
    with pytest.raises(th.IllegalMoveError, match=reason):
        game_at(score, 0, turn=turn, roll=roll).play(move)


def test_the_barrel_may_be_taken_with_hot_dice_and_never_wins():
    game = game_at(100, 0, roll="11111")
    game.play("bank")
    assert (game.winner, game.position.scores) == (None, (880, 0))


@pytest.mark.parametrize("score", ["555", "900", "100,tries=1", "100,bolts=3", "0,falls=1", "x"])
def test_standings_that_cannot_be(score):
    with pytest.raises(th.InvalidInputError):
        game_at(score, 0)


@settings(max_examples=40)
@given(small_rules(steps=6, folk=True))
def test_the_arrays_say_what_end_turn_does(rules):
    compiled = compile_rules(rules)
    board, size = compiled.board, len(compiled.standings)
    after = np.arange(size * (size + 1.0)).reshape(size, size + 1)
    for mine, mover in compiled.number.items():
        for theirs, other in compiled.number.items():
            worths, least = np.zeros(board.need[mover] + 1), max(board.least[mover], 1)
            fill_worths(board, after, mover, other, least, worths)
            for steps in range(least, len(worths)):
                if steps == board.need[mover] and compiled.limits(mine).wins:
                    assert worths[steps] == after[other, size]
                    continue
                new = end_turn(rules, (mine, theirs), 0, steps * rules.step)[0]
                i, j = after_bank(board, mover, other, steps)
                assert (compiled.standings[i], compiled.standings[j]) == new
                assert worths[steps] == after[j, i]


def test_plain_scores_stay_plain_when_they_are_carried_elsewhere():
    start = th.Game().position
    assert th.Position(**dataclasses.asdict(start)) == start
    assert not th.Game(th.Rules(opening=50), position=start).position.standings[0].opened
    assert not game_at(*start.scores).position.standings[0].opened


def test_a_position_keeps_its_counters_when_it_is_copied():
    position = game_at("480,bolts=2", "0,opened").position
    for copied in (pickle.loads(pickle.dumps(position)), dataclasses.replace(position, turn=0)):
        assert copied.standings == position.standings


def test_a_copy_s_seed_never_gives_the_real_dice():
    game = th.Game(seed=1)
    assert game.copy(seed=1).roll().roll == game.copy(seed=1).roll().roll != game.roll().roll
