"""Tables of two to eight. The reference figures come from a separate solver."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import thousand as th
from tests.helpers.brute_force import small_rules
from tests.helpers.games import SMALL_FOLK, asked_and_compiled, close
from thousand.core.compiled import compile_rules

SHORT = th.Rules(target=200)


def thresholds(*points):
    return [f"threshold:{each}" for each in points]


@pytest.mark.parametrize(
    ("names", "wins"),
    [
        (thresholds(30, 30, 30), [0.3510323731, 0.3328942753, 0.3160733516]),
        (thresholds(20, 30, 40, 50), [0.4405728801, 0.2499103061, 0.135522218, 0.1739945958]),
    ],
)
def test_reference_races(names, wins):
    result = th.group_match(names)
    assert (result.exact, result.names, result.seed) == (True, tuple(names), None)
    assert np.diagonal(result.by_seat) == pytest.approx(wins, abs=1e-9)
    assert result.overall == pytest.approx(np.mean(result.by_seat, axis=1))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "rules", "wins", "games"),
    [
        (["optimal", *thresholds(30, 30)], SHORT, [0.5381424742, 0.2414514121, 0.2204061137], None),
        (thresholds(20, 30, 40), SMALL_FOLK, [0.34932, 0.3371, 0.31359], 10_000_000),
        (thresholds(30, 40, 50, 60), "folk", [0.34009, 0.23935, 0.22229, 0.19827], 2_000_000),
    ],
)
def test_reference_samples(names, rules, wins, games):
    result = th.group_match(names, rules, games=40_000 * len(names), seed=1)
    assert (result.exact, result.games, result.seed) == (False, 40_000 * len(names), 1)
    combined = 1 / (1 / 40_000 + 1 / (games or math.inf))
    assert all(close(result.by_seat[i][i], wins[i], combined) for i in range(len(names)))
    assert all(low < x < high for x, (low, high) in zip(result.overall, result.ci95, strict=True))


def test_a_race_of_two_is_the_match_also_for_slow_players():
    for a, b in (("easy", "hard"), thresholds(900, 1000)):
        race, match = th.group_match([a, b], start=(0, 40)), th.match(a, b, start=(0, 40))
        assert race.exact
        assert race.by_seat[0] == pytest.approx((match.first, match.second), abs=1e-10)


def test_a_race_with_draws_agrees_with_its_games_in_every_seat():
    # A first bank of 3 leaves 1 to go, which no roll makes.
    rules, start = th.Rules(dice=1, target=4, scoring={"1": 2, "2": 3}), (0, 2, 0)
    players = [lambda me, opponent, turn: turn == 3, "threshold:1", "threshold:4"]
    for table, scores in ((players, start), ([players[0]] * 3, None)):
        exact = th.group_match(table, rules, start=scores)
        assert exact.exact
        # A rule that reads the opponent, though to no effect in play, makes the games sampled.
        looking = [lambda me, opponent, turn: turn == 3 or (me, opponent) == (1, 1), *table[1:]]
        sampled = th.group_match(looking, rules, start=scores, games=90_000, seed=1)
        assert not sampled.exact
        assert np.array(sampled.by_seat) == pytest.approx(np.array(exact.by_seat), abs=0.01)
        assert sum(exact.overall) == pytest.approx(1)


@settings(max_examples=30)
@given(
    small_rules(steps=12) | small_rules(steps=12, folk=True),
    st.lists(
        st.sampled_from(["optimal", "max-points", "chaser", "threshold:2"]), min_size=3, max_size=8
    ),
)
def test_compiled_games_are_those_of_game_roll_for_roll(rules, names):
    def chaser(me, opponent, turn):
        return turn >= rules.step * (2 + 2 * (opponent > me))

    compiled = compile_rules(rules)
    if compiled.has_dead_ends and not compiled.board.rising:
        return  # Only `Game` can tell a draw here.
    players = [chaser if name == "chaser" else name for name in names]
    assert np.array_equal(*asked_and_compiled(rules, players, len(players), turns=60))


@pytest.mark.parametrize(
    "rules", [SHORT, SMALL_FOLK, SMALL_FOLK.replace(barrel_jump=True, overtake_from_level=True)]
)
def test_so_they_are_with_five_dice_and_a_start(rules):
    players, start = ["optimal", "catch-up", "hard", "optimal"], (0, 60, 60, 100)
    assert np.array_equal(*asked_and_compiled(rules, players, 24, start=start))


def test_a_strategy_that_takes_the_position_is_compiled_only_if_it_ignores_the_others():
    def alone(position, moves):
        return moves[0 if position.turn >= 10 else -1]

    def watching_the_last(position, moves):
        return moves[0 if position.me > min(other.score for other in position.others) else -1]

    def through_game(position, moves, rng):
        return watching_the_last(position, moves)

    rules, how = th.Rules(target=50), {"games": 60, "seed": 1}
    assert th.group_match([alone, "easy", "hard"], rules).exact
    own, asked = (
        th.group_match([each, "easy", "hard"], rules, **how)
        for each in (watching_the_last, through_game)
    )
    assert (own.exact, own.by_seat) == (False, asked.by_seat)


def test_a_seed_gives_the_same_result_on_an_executor():
    def gambler(turn, rng):
        return turn >= 50 * rng.random()

    with ThreadPoolExecutor(2) as threads:
        for players in (["optimal", "random", "easy"], [gambler, "optimal", "easy"]):
            how = {"games": 40, "seed": 1}
            local = th.group_match(players, SHORT, **how)
            assert th.group_match(players, SHORT, executor=threads, **how) == local


@pytest.mark.parametrize(
    ("players", "options", "cause"),
    [
        (["easy"] * 9, {}, "2 to 8 players, not 9"),
        (["easy"], {}, "2 to 8 players, not 1"),
        ("easy", {}, "a list of strategies"),
        (["easy"] * 3, {"start": (0, 0)}, "each of the 3 strategies"),
    ],
)
def test_bad_tables_are_refused(players, options, cause):
    with pytest.raises(th.InvalidInputError, match=cause):
        th.group_match(players, **options)


def test_the_command(cli):
    words = ["group-match", "easy", "easy", "random", "--target", 200, "--seed", 1, "--games", 300]
    found = cli.json(*words, "--scores", 0, "--scores", 50, "--scores", 100)
    result = th.group_match(
        ["easy", "easy", "random"], SHORT, seed=1, games=300, start=(0, 50, 100)
    )
    assert found["by_seat"] == [list(row) for row in result.by_seat]
    assert list(found) == [
        "names",
        "overall",
        "by_seat",
        "exact",
        "ci95",
        "games",
        "unfinished",
        "seed",
    ]
    assert "sampled from 300 games with seed 1" in str(result)
