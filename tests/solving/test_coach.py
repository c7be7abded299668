"""The review of a game."""

import statistics

import pytest

import thousand as th
from tests.helpers.games import SHORT, SMALL_FOLK, played
from thousand.solving.coach import chances_in
from thousand.text import reviews as text
from thousand.text.words import Words


@pytest.fixture(scope="module")
def reviews():
    return [th.review(played(seed)) for seed in range(300)]


def test_the_books_balance(reviews):
    for review in reviews:
        own, other = review.players
        assert review.result in (0, 1)
        assert review.result == pytest.approx(
            review.start + own.luck - other.luck - own.error + other.error, abs=1e-9
        )


def test_luck_averages_zero(reviews):
    for seat in range(2):
        lucks = [review.players[seat].luck for review in reviews]
        assert abs(statistics.mean(lucks)) < 3 * statistics.stdev(lucks) / len(lucks) ** 0.5


def test_best_play_makes_no_error():
    review = th.review(played(2, names=("optimal", "random")))
    assert review.players[0].error == 0 < review.players[1].error
    assert {step.event.player for step in review.worst()} == {1}


def test_a_move_s_error_is_what_it_gives_up():
    game = th.Game(dice=["15233"])
    game.roll()
    game.play("bank")
    roll, move = th.review(game).to_frame().itertuples()
    assert roll.luck == pytest.approx(0.514189020197 - 0.521833962396)
    assert (move.error, move.better) == (pytest.approx(0.514189020197 - 0.499281519058), "keep 1")


@pytest.mark.parametrize("seed", range(8))
def test_the_books_balance_under_the_folk_rules(seed):
    review = th.review(th.Record.of(played(seed, SMALL_FOLK)))
    own, other = review.players
    assert review.result in (0, 1)
    assert review.result == pytest.approx(
        review.start + own.luck - other.luck - own.error + other.error, abs=1e-9
    )


def test_a_turn_given_by_its_total_is_neither_luck_nor_error():
    review, solution = th.review(th.Record(rules=SHORT, events=["+25", "bust"])), th.solve(SHORT)
    assert [(p.decisions, p.error, p.luck) for p in review.players] == [(0, 0, 0), (0, 0, 0)]
    assert review.passed_over == 2
    assert review.passed_over_change == pytest.approx(
        solution.win_probability(25, 0) - solution.win_probability(0, 0)
    )
    assert "passes over 2 turns" in repr(review)


def test_each_score_stays_in_its_own_column():
    record = th.Record(rules=SHORT, players="ABC", events=["+25", "+30", "set 0 70", "bust"])
    lines = text.every_move(Words("en"), th.review(record)).splitlines()[-4:]
    assert [line[8:16] for line in lines] == [" 0: 0: 0", "25: 0: 0", "25:30: 0", "70:30: 0"]
    assert "set to 70" in lines[2]


def test_a_larger_table_s_review_gives_reasons_and_claims_no_sum():
    record = th.Record(rules=SHORT, players="ABC", events=["roll 1 1 1 2 3", "keep 1"])
    told = text.summary(Words("en"), th.review(record))
    assert "Why: it wins the game." in " ".join(told.split())
    assert "estimates" in told
    assert "which gives" not in told


def test_among_four_the_mover_s_chance_is_that_of_the_best_move():
    rules = th.Rules(target=200)
    game = th.Game(rules, seats=4)
    game.roll((1, 1, 1, 2, 3))
    chances = chances_in(game)
    assert chances[0] == pytest.approx(th.solve(rules).advise(0, [0, 0, 0], roll="11123")[0].win)
    assert sum(chances) == pytest.approx(1)
    assert chances[1] > chances[2] > chances[3]
