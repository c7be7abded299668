"""Games of more than two players."""

import itertools
import warnings

import pytest
from hypothesis import given, settings

import thousand as th
from tests.helpers.brute_force import rolls, small_rules
from thousand.core.compiled import compile_rules
from thousand.core.dead_ends import can_be_freed
from thousand.core.game import enter_turn, set_standing
from thousand.core.positions import sides
from thousand.text import effects

FOLK = th.Rules.load("folk")


def test_turns_go_round_the_table():
    game = th.Game(seats=4, first=2)
    movers = [enter_turn(game, 10).player for _ in range(5)]
    assert (movers, game.position.scores) == ([2, 3, 0, 1, 2], (10, 10, 20, 10))


def test_the_opponent_is_the_leader_who_moves_soonest():
    position = th.Position(scores=("300,bolts=1", 900, 100, "300,bolts=2"), to_move=1)
    assert list(map(str, position.others)) == ["100", "300,bolts=2", "300,bolts=1"]
    assert (position.opponent, str(sides(position)[1])) == (300, "300,bolts=2")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"seats": 9}, "2 to 8 players, not 9"),
        ({"seats": 1}, "2 to 8 players, not 1"),
        ({"seats": "4"}, "whole number"),
        ({"position": th.Position(scores=[0] * 9)}, "2 to 8 players, not 9"),
        ({"seats": 3, "position": th.Position()}, "3 seats and 2 scores"),
        ({"seats": 3, "first": 3}, "at most 2"),
    ],
)
def test_tables_that_cannot_be(arguments, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        th.Game(**arguments)


@pytest.mark.parametrize("first", [0, 1])
def test_a_first_player_who_is_ignored_gives_a_warning(first):
    position = th.Position(to_move=1 - first)
    with pytest.warns(UserWarning, match=f"first={first} is ignored"):
        assert th.Game(first=first, position=position).position.to_move == 1 - first
    with warnings.catch_warnings(action="error"):
        th.Game(position=position)
        th.Game(first=1 - first, position=position)


def test_effects_name_each_player_who_is_overtaken():
    position = th.Position(scores=(490, 520, 480, 500), to_move=2)
    event = enter_turn(th.Game(FOLK, position=position), 40)
    assert effects.happened(FOLK, event, "ABCD") == [
        "A is overtaken, and drops from 490 to 440.",
        "D is overtaken, and drops from 500 to 450.",
    ]
    assert effects.of_bank(FOLK, position, 40) == [
        "overtakes: the player on 500 drops to 450",
        "overtakes: the player on 490 drops to 440",
    ]


def test_a_draw_needs_every_player_to_be_stuck():
    rules = th.Rules(dice=1, target=6, scoring={"1": 2, "2": 3})
    assert th.Game(rules, position=th.Position(scores=(5, 5, 5))).draw
    assert not th.Game(rules, position=th.Position(scores=(5, 5, 4))).draw


@settings(max_examples=60)
@given(small_rules(dice=1, folk=True))
def test_the_search_for_a_way_out_agrees_with_the_table_of_stalemates(rules):
    board = compile_rules(rules).board
    stuck = [number for number, place in enumerate(board.dead_end) if place >= 0][:6]
    for pair in itertools.product(stuck, repeat=2):
        assert can_be_freed(board, pair) != board.stalemate[tuple(board.dead_end[[*pair]])]


def test_chance_outcomes_are_the_rolls_to_come():
    game = th.Game(position=th.Position(turn=10, dice_left=3))
    assert dict(game.chance_outcomes()) == pytest.approx(dict(rolls(3)))
    game.roll(game.chance_outcomes()[0][0])
    assert (game.position.roll, game.chance_outcomes()) == ((1, 1, 1), ())


def test_a_standing_can_be_set_by_hand_and_is_replayed(tmp_path):
    game = th.Game(FOLK, seats=3)
    enter_turn(game, 50)
    set_standing(game, 2, "410,bolts=1")
    assert (game.position.to_move, game.position.scores) == (1, (50, 0, 410))
    th.Record.of(game).save(tmp_path / "game.json")
    assert th.Record.load(tmp_path / "game.json").replay().position == game.position
    game.undo()
    assert game.position.scores == (50, 0, 0)


def test_a_standing_that_leaves_the_roll_no_move_is_refused():
    game = th.Game(position=th.Position(roll=(1, 2, 3, 3, 4)))
    with pytest.raises(th.IllegalMoveError, match="finish this turn"):
        set_standing(game, 0, 995)


def test_a_second_player_cannot_be_set_on_a_barrel_that_holds_one():
    start = th.Position(scores=(880, 0, 0))
    with pytest.raises(th.IllegalMoveError, match="barrel holds one player"):
        set_standing(th.Game(FOLK, position=start), 1, 880)
    shared = th.Game(FOLK.replace(barrel_push=False), position=start)
    assert set_standing(shared, 1, 880).after.scores == (880, 880, 0)
