import itertools
import re

import pytest

import thousand as th
from thousand.play.terminal import commands
from thousand.text.words import Words


def game_at(roll, rules=None, turn=0, scores=(0, 0)):
    return th.Game(rules, position=th.Position(scores=scores, turn=turn, roll=roll))


def read(game, line):
    return commands.read_move(game, *commands.split(line))


def test_no_number_in_the_list_can_be_mistaken_for_dice():
    for roll, score in itertools.product(itertools.product((1, 2, 5), repeat=5), (0, 990)):
        game = game_at(roll, scores=(score, 0))
        menu = commands.menu(game) if game.position.roll else {}
        assert set(menu.values()) == set(game.legal_moves())
        if len(menu) == 1:
            assert list(menu) == ["1"]
            continue
        assert [number for number, move in menu.items() if move.bank] in ([], ["2"])
        for number, move in menu.items():
            if re.fullmatch("[15]+", number) and all(
                roll.count(int(d)) >= number.count(d) for d in number
            ):
                assert move == th.Move.parse(number)


@pytest.mark.parametrize("lang", ["en", "ru"])
@pytest.mark.parametrize(
    "game",
    [
        game_at("11552", th.Rules(partial_bank=True), turn=30),
        game_at("15", turn=40, scores=(945, 0)),
        game_at("11123", "folk", turn=10, scores=(480, 500, 520)),
    ],
)
def test_every_move_that_is_printed_can_be_typed_back(game, lang):
    say, now = Words(lang), game.position
    for move in game.legal_moves():
        key = "review.bank" if move.bank else "review.keep"
        in_review = say(key, keep=" ".join(map(str, move.keep)), points=now.turn + move.points)
        for line in (say.move(move), say.offer(game.rules, now, move), in_review, str(move)):
            found = read(game, line)  # two banks of the same points are printed alike
            assert found == move or (found.bank and move.bank and found.points == move.points)


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("отложить 1 и 5", None),
        ("отложить 1 5 и записать", "bank 1 5"),
        ("keep 1, roll 4 dice", "keep 1"),
        ("keep 5 and roll", "keep 5"),
        ("бросить 4 кубика", "keep 1"),
        ("bank 110", "bank 1 5"),
        ("bank 15", "bank 1 5"),
        ("записать 110 очков", "bank 1 5"),
        ("pfgbcfnm", "bank 1 5"),
        ("ифтл", "bank 1 5"),
        ("jnkj;bnm 1,5", "keep 1 5"),
        ("bank or not", None),
    ],
)
def test_a_move_is_read_as_people_type_it(line, move):
    game = game_at("15233", turn=95)
    if move:
        assert read(game, line) == th.Move.parse(move)
    else:
        with pytest.raises(th.InvalidInputError):
            read(game, line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bank 100", "comes to 110 points, not 100"),
        ("bank 15 points", "comes to 110 points, not 15"),
        ("keep 1, roll 3 dice", "leaves 4 dice to roll, not 3"),
        ("отложить 1 и записать", "A bank takes all that scores"),
    ],
)
def test_a_move_whose_words_are_untrue_is_refused(line, cause):
    with pytest.raises(th.IllegalMoveError, match=cause):
        read(game_at("15233", turn=95), line)


def test_a_single_letter_in_the_wrong_layout_counts_only_in_the_language_of_the_screen():
    assert commands.split("vbvj") == ("bust", "")
    assert commands.split("p", "ru") == commands.split("и", "en") == ("bank", "")
    assert commands.split("p", "en") == ("", "p")
