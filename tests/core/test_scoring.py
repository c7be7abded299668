import itertools
from collections import Counter

import pytest

import thousand as th
from thousand.core.scoring import keeps, read_dice


def by_the_text(dice):
    """The points of dice that must all score, straight from the rules' table; else None."""
    total = 0
    for face, count in Counter(dice).items():
        if count >= 3:
            total += (10 if face == 1 else face) * {3: 10, 4: 20, 5: 100}[count]
        elif face in (1, 5):
            total += count * {1: 10, 5: 5}[face]
        else:
            return None
    return total


def test_every_ordered_roll_against_brute_force():
    every = [r for n in range(1, 6) for r in itertools.product(range(1, 7), repeat=n)]
    assert len(every) == 9330
    for roll in every:
        masks = itertools.product((0, 1), repeat=len(roll))
        parts = {tuple(sorted(itertools.compress(roll, mask))) for mask in masks}
        expected = {part: points for part in parts if (points := by_the_text(part))}
        found = keeps(th.Rules().scoring, tuple(sorted(roll)))
        assert {keep.faces: keep.points for keep in found} == expected
        assert th.score(roll) == max(expected.values(), default=0)


def test_five_dice_bust_600_times_in_7776():
    rules = th.Rules()
    assert sum(not th.score(r, rules) for r in itertools.product(range(1, 7), repeat=5)) == 600


@pytest.mark.parametrize(
    ("roll", "points"),
    [("11111", 1000), ("111", 100), ("1111", 200), ("12345", 15), ("23456", 5), ("22223", 40)],
)
def test_examples(roll, points):
    assert th.score(roll) == points


def test_a_group_may_be_used_twice_and_the_best_split_counts():
    farkle = th.Rules.load("farkle")
    assert th.score("222222", farkle) == 400
    assert th.score("111123", farkle) == 1100


@pytest.mark.parametrize(
    "typed", ["1 5 2 3 3", "15233", "1,5,2,3,3", " 1, 5,23 3 ", 15233, [1, 5, 2, 3, 3], "⚀⚄⚁⚂⚂"]
)
def test_dice_as_people_type_them(typed):
    assert read_dice(typed) == (1, 5, 2, 3, 3)


@pytest.mark.parametrize("typed", ["0", "1 7", "-1", "1.5", "", "x", [True], [1.0], [15], "111111"])
def test_bad_dice(typed):
    with pytest.raises(th.InvalidInputError):
        th.score(typed)
