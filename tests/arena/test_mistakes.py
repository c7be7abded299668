"""A strategy's mistakes, exact and sampled."""

import functools
import random

import pytest

import thousand as th
from tests.helpers.games import SMALL_FOLK

SHORT = th.Rules(target=100)


def with_chance(turn, rng):
    """It plays as `threshold:30` does, but cannot have a table."""
    return turn >= 30


@pytest.mark.parametrize("rules", [SHORT, SMALL_FOLK])
def test_sampled_mistakes_agree_with_the_exact_ones(rules):
    exact = th.mistakes("threshold:30", rules, top=None)
    sampled = th.mistakes(with_chance, rules, top=None, games=300, seed=1)
    assert list(sampled) == list(exact)
    assert sampled.loss.sum() == pytest.approx(exact.loss.sum(), rel=0.2)
    assert sampled.per_game.sum() == pytest.approx(exact.per_game.sum(), rel=0.2)
    moves = ["turn", "roll", "played", "better"]
    assert len(sampled.merge(exact, on=moves)) == len(sampled)


@pytest.mark.parametrize("by", ["move", "phase", "kind"])
def test_a_table_says_whether_it_was_sampled(by):
    sampled = th.mistakes(with_chance, SHORT, by=by, top=None, games=20, seed=1)
    assert sampled.attrs == {"exact": False, "games": 20, "seed": 1}
    assert str(sampled).startswith("(sampled)")
    again = th.mistakes("threshold:30", SHORT, top=None, games=20, seed=1)
    assert sampled.loss.sum() == pytest.approx(again.loss.sum())
    assert th.mistakes("threshold:30", SHORT, by=by).attrs["exact"]


def test_without_games_the_refusal_points_to_them():
    with pytest.raises(th.InvalidInputError, match="games="):
        th.mistakes(with_chance, SHORT)


@pytest.mark.parametrize("opponent", ["optimal", "threshold:20", with_chance])
def test_an_opponent_in_place_of_the_rules_is_named_as_one(opponent):
    sampled = functools.partial(th.mistakes, games=1)
    for examine in (th.mistakes, sampled, th.best_response, th.facts):
        with pytest.raises(th.InvalidInputError, match="second argument is the rules"):
            examine("easy", opponent)


@pytest.mark.slow
def test_the_full_folk_game():
    match = th.match("threshold:25", "threshold:45", "folk", exact=True)
    assert (match.first, match.second) == pytest.approx((0.63215530731, 0.62748713370), abs=1e-10)
    # The other figures are those of direct passes.
    reply = th.best_response("threshold:35", "folk")
    assert (reply.first, reply.second) == pytest.approx((0.64136752704, 0.63611791676), abs=1e-10)
    loss = th.mistakes("threshold:35", "folk", top=None).loss.sum()
    assert loss == pytest.approx(0.5 - (0.36558532943 + 0.36031403059) / 2, abs=1e-9)


def test_sampled_mistakes_warn_of_chance_that_the_seed_does_not_fix():
    with pytest.warns(UserWarning, match="seed does not fix"):
        th.mistakes(lambda game, moves: random.choice(moves), SHORT, games=5, seed=1)
