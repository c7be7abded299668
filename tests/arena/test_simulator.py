from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import thousand as th
from tests.helpers.games import close
from thousand.core.dice import FairDice

HOUSE = th.Rules(opening=50, traps=[(500, 600)])
SHORT = th.Rules(target=100)


@pytest.mark.parametrize(
    ("a", "b", "rules"),
    [
        ("threshold:30", "threshold:40", th.Rules()),
        ("threshold:20", "optimal", HOUSE),
        (
            "catch-up",
            "max-points",
            th.Rules(target=300, partial_bank=True, must_roll_hot_dice=True),
        ),
        ("by-dice", "threshold:300", th.Rules.load("farkle")),
        ("optimal", "threshold:20", th.Rules.load("pig").replace(exact_finish=True)),
    ],
)
def test_simulation_agrees_with_the_exact_result(a, b, rules):
    exact, sampled = th.match(a, b, rules), th.simulate(a, b, rules, games=400_000, seed=1)
    assert close(sampled.first, exact.first, 200_000)
    assert close(sampled.second, exact.second, 200_000)
    assert sampled.ci95[1] - sampled.ci95[0] == pytest.approx(0.003, abs=0.0003)


def test_each_face_comes_up_a_sixth_of_the_time():
    rolls = [FairDice(1, game).roll(n, 5) for game in range(300) for n in range(200)]
    for die in zip(*rolls, strict=True):
        assert all(close(Counter(die)[face] / len(die), 1 / 6, len(die)) for face in range(1, 7))


def test_each_face_comes_up_a_sixth_of_the_time_in_compiled_games():
    # Every roll wins at once, so the winner's score is the face.
    rules = th.Rules(dice=1, target=1, exact_finish=False, scoring={str(n): n for n in range(1, 7)})
    games = th.simulate("random", "random", rules, games=600_000, seed=2, per_game=True).per_game
    shares = (games.score_a + games.score_b).value_counts(normalize=True)
    assert all(close(shares[face], 1 / 6, len(games)) for face in range(1, 7))


def test_the_compiled_random_player_is_the_python_one():
    def by_hand(moves, rng):
        return moves[rng.integers(len(moves))]

    compiled = th.simulate("random", "threshold:20", SHORT, seed=1).win_rate
    assert close(
        th.simulate(by_hand, "threshold:20", SHORT, games=2000, seed=1).win_rate, compiled, 2000
    )


def test_rows_for_each_game():
    result = th.simulate("easy", "hard", games=1001, seed=3, per_game=True)
    games = result.per_game
    assert (games.winner == "a").sum() == (games.score_a == 1000).sum() == result.wins
    assert games.began.tolist()[:3] == ["a", "b", "a"]
    assert ((games.turns % 2 == 1) == (games.winner.astype(str) == games.began.astype(str))).all()
    assert games.busts_a.mean() > games.busts_b.mean()


def test_a_seed_gives_the_same_games_whoever_plays_them():
    def run(**options):
        return th.simulate(
            lambda turn: turn > 20, "random", SHORT, games=30_001, per_game=True, **options
        )

    drawn = run(workers=1)
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(1, get_context("spawn")) as spawned:
        for options in ({"workers": 5}, {"executor": threads}, {"executor": spawned}):
            again = run(seed=drawn.seed, **options)
            assert again == drawn
            assert again.per_game.equals(drawn.per_game)
    assert not run().per_game.equals(drawn.per_game)


def test_a_game_that_is_cut_off_is_no_draw():
    with pytest.warns(UserWarning, match="cut off after 20 turns"):
        result = th.simulate("threshold:999", "threshold:999", games=2000, seed=1, max_turns=20)
    assert result.draws == 0
    assert 1900 < result.unfinished == 2000 - result.wins - result.losses
    assert result.ci95[0] < 0.05 < 0.95 < result.ci95[1]
