import pytest

import thousand as th

START_AND_TRAP = th.Rules(opening=50, traps=[(500, 600)])
PIG_EXACT = th.Rules.load("pig").replace(exact_finish=True)


def at(roll, me=0, turn=0, rules=None):
    game = th.Game(rules, position=th.Position(scores=(me, 0), turn=turn, dice_left=len(roll)))
    game.roll(roll)
    return game


def moves(*args, **options):
    return [str(move) for move in at(*args, **options).legal_moves()]


def test_the_four_moves_of_the_rules_example():
    found = [(m.keep, m.bank, m.points, m.dice_left) for m in at("15233").legal_moves()]
    assert found == [
        ((1, 5), True, 15, 3),
        ((1, 5), False, 15, 3),
        ((1,), False, 10, 4),
        ((5,), False, 5, 4),
    ]


def test_keeps_of_sets():
    assert moves("22223") == ["bank 2 2 2 2", "keep 2 2 2 2", "keep 2 2 2"]
    assert moves("11134") == ["bank 1 1 1", "keep 1 1 1", "keep 1 1", "keep 1"]


def test_near_the_target():
    assert moves("15233", me=990) == ["keep 5"]
    assert moves("52233", me=995) == ["bank 5"]
    assert at("15233", me=995).history[-1].outcome == "overshoot"
    assert moves("15233", me=995, rules=th.Rules(partial_bank=True)) == ["bank 5"]
    assert moves("11134", me=995, rules=th.Rules(exact_finish=False)) == ["bank 1 1 1"]


def test_switches():
    whole = th.Rules(partial_keep=False, partial_bank=True)
    assert moves("15233", rules=whole) == ["bank 1 5", "keep 1 5"]
    hot = th.Rules(must_roll_hot_dice=True)
    assert moves("1", turn=40, rules=hot) == ["keep 1"]
    assert moves("1", me=950, turn=40, rules=hot) == ["bank 1"]


def test_tied_full_keeps_may_each_be_banked():
    rules = th.Rules(dice=3, scoring={"12": 10, "23": 10})
    assert moves("123", rules=rules) == ["bank 1 2", "bank 2 3", "keep 1 2", "keep 2 3"]


def test_banking_into_the_trap_and_out_of_it():
    game = at("44423", me=490, rules=START_AND_TRAP)
    game.play("bank")
    assert game.position.scores == (530, 0)
    assert "bank 5" not in moves("52", me=530, turn=65, rules=START_AND_TRAP)
    assert "bank 5" in moves("52", me=530, turn=70, rules=START_AND_TRAP)
    assert "bank 5" in moves("52233", me=605, rules=START_AND_TRAP)


def test_each_hurdle_must_be_met_and_a_win_is_always_allowed():
    rules = th.Rules(opening=22, traps=[(0, 33), (35, 2000)])
    assert moves("5", turn=25, rules=rules) == ["keep 5"]
    assert moves("5", turn=30, rules=rules) == ["bank 5", "keep 5"]
    assert moves("5", me=35, turn=960, rules=rules) == ["bank 5"]


@pytest.mark.parametrize(
    ("where", "move", "reason"),
    [
        (("15", 0, 20, START_AND_TRAP), "bank", "Start: you need 50 to bank, and have 35"),
        (("44423", 530, 0, START_AND_TRAP), "bank", "Trap: 75 are needed, and you have 40"),
        (("15233", 990), "bank", "Overshoot: that makes 1005"),
        (("15233", 990), "keep 1", "reaches the target"),
        (("15233",), "bank 1", "takes all that scores: 1 5"),
        (("15233",), "keep 1 2", "must score"),
        (("15233",), "keep 1 1", "does not hold 1 1"),
        (("15233", 0, 0, th.Rules(partial_keep=False)), "keep 1", "keep all"),
        (("1", 0, 40, th.Rules(must_roll_hot_dice=True)), "bank", "Hot dice"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(where, move, reason):
    game = at(*where)
    before = game.position, game.history
    with pytest.raises(th.IllegalMoveError, match=reason):
        game.play(move)
    assert (game.position, game.history) == before


def test_a_recorded_playthrough():
    game = th.Game(th.Rules(target=100), dice=["15233", "2234", "22215", "52346", "11134"])
    for move in ["1", None, "2 2 2 1 5", "bank", "bank"]:
        game.roll()
        if move:
            game.play(move)
    assert [event.outcome for event in game.history if event.outcome != "scored"] == [
        *("kept", "bust", "hot dice", "banked", "won")
    ]
    assert (game.position.scores, game.winner, game.over) == ((100, 40), 0, True)
    for late in (game.roll, lambda: game.play("bank")):
        with pytest.raises(th.IllegalMoveError, match="over"):
            late()


def test_rolls_and_moves_must_alternate():
    with pytest.raises(th.IllegalMoveError, match="Roll the dice first"):
        th.Game().play("bank")
    with pytest.raises(th.IllegalMoveError, match="Choose a move"):
        at("15233").roll()
    with pytest.raises(th.IllegalMoveError, match="5 dice, not 2"):
        th.Game().roll("15")


def test_a_draw_once_neither_can_finish():
    game = th.Game(PIG_EXACT, position=th.Position(scores=(97, 99), roll=(2,)))
    assert not game.over
    game.play("bank")
    assert (game.over, game.draw, game.winner) == (True, True, None)


def test_undo_gives_no_second_roll():
    game = th.Game(seed=3)
    first = game.roll()
    game.undo()
    assert game.roll() == first == th.Game(seed=3).roll()


def test_games_with_different_rules_do_not_affect_each_other():
    games = [at("15233", rules=rules) for rules in (START_AND_TRAP, None, START_AND_TRAP)]
    assert [len(game.legal_moves()) for game in games] == [3, 4, 3]
