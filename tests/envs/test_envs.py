"""The learning environments, learnt policies and datasets."""

import warnings

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from pettingzoo.test import api_test, seed_test

import thousand as th
from tests.helpers.brute_force import small_rules
from tests.helpers.games import close

SHORT = th.Rules(target=150, opening=20, traps=[(50, 80)])
RULES = [
    th.Rules(),
    SHORT.replace(partial_bank=True, must_roll_hot_dice=True),
    th.Rules.load("pig", exact_finish=True),
    th.Rules.load("farkle", target=1000),
]
BANK = 0


def timid(observations, masks):
    """Banks when it may, and else takes the last keep."""
    return np.where(masks[:, BANK], BANK, masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))


@pytest.mark.parametrize("rules", RULES, ids=range(len(RULES)))
def test_the_libraries_own_checks(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(th.gymnasium_env("random", rules))
        warnings.simplefilter("ignore")  # it advises against masks in all but its own games
        api_test(th.pettingzoo_env(rules), num_cycles=300)
        seed_test(lambda: th.pettingzoo_env(rules))


@settings(max_examples=30)
@given(small_rules())
def test_the_mask_holds_the_legal_moves_and_any_other_action_raises(rules):
    env = th.pettingzoo_env(rules, max_turns=30)
    env.reset(seed=1)
    for agent in env.agent_iter():
        seen, _, over, cut_off, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        if over or cut_off:
            env.step(None)
            continue
        game, mask = env._episode.game, seen["action_mask"]
        allowed = [game.check(env.moves[action]) for action in np.flatnonzero(mask)]
        assert sorted(map(str, allowed)) == sorted(map(str, game.legal_moves()))
        before = game.position
        for action in np.flatnonzero(mask == 0):
            with pytest.raises(th.IllegalMoveError):
                env.step(action)
        assert game.position is before
        env.step(env.action_space(agent).sample(mask))


def test_version_0_of_observations_and_actions():
    env = th.gymnasium_env(rules=th.Rules(opening=50), render_mode="ansi")
    assert len(env.moves) == 61
    assert [str(move) for move in env.moves[:5]] == [
        *("bank", "keep 1", "keep 5", "keep 1 1", "keep 1 5")
    ]
    seen = env.reset(seed=1)[0]
    assert seen.tolist() == [0, 0, 0, 5, 0, 0, 0, 0, 0, 0]
    seen, *_, info = env.step(17)
    assert env.render() == "0 : 0, player 0 holds 0, roll 6 4 1 4 5"
    assert seen.tolist() == [0, 0, 0, 5, 1, 0, 0, 0, 1, 0]
    assert np.flatnonzero(info["action_mask"]).tolist() == [1, 2, 4]
    with pytest.raises(th.IllegalMoveError, match="Start: you need 50"):
        env.step(BANK)
    for action in (61, -1, 1.0, "1", [1, 2]):
        with pytest.raises(th.InvalidInputError, match="whole number from 0 to 60"):
            env.step(action)


def test_episodes_pay_what_the_exact_grade_says():
    rules = th.Rules(target=60, exact_finish=False)  # the opponent often wins at its first turn
    env, wins = th.gymnasium_env("by-dice", rules), 0
    for episode in range(1500):
        (seen, _), over = env.reset(seed=episode), False
        while not over:
            seen, reward, over, _, _ = env.step(timid(seen[None], env.action_masks()[None])[0])
        wins += reward == 1
    assert close(wins / 1500, th.match(th.from_policy(timid), "by-dice", rules).overall, 1500)


def test_an_endless_game_is_truncated():
    env = th.gymnasium_env("threshold:999", max_turns=6)
    env.reset(seed=1)
    reward, over, cut_off = 0, False, False
    while not (over or cut_off):
        _, reward, over, cut_off, _ = env.step(env.action_space.sample())
    assert (reward, over, cut_off) == (0, False, True)
    with pytest.raises(th.IllegalMoveError, match="over"):
        env.step(BANK)


def test_a_policy_that_has_learnt_everything_is_graded_a_half():
    rules = th.Rules(target=50, opening=20)
    solution, moves = th.solve(rules), th.pettingzoo_env(rules).moves

    def oracle(observations, masks):
        ratings = np.zeros(masks.shape)
        for row, (me, opponent, turn, dice, *counts) in enumerate(observations.tolist()):
            kept = np.repeat(range(1, 7), counts).tolist()
            roll = kept + [face for face in (2, 3, 4, 6) if face not in kept][: dice - len(kept)]
            for move in solution.advise(me, opponent, turn, roll=roll):
                ratings[row, BANK if move.bank else moves.index(move)] = move.win
        return ratings

    result = th.match(th.from_policy(oracle), "optimal", rules)
    assert (result.exact, result.overall) == (True, pytest.approx(0.5, abs=1e-9))
    grade = th.dataset(solution, 300, seed=1).grade(th.from_policy(oracle))
    assert (grade.loss, grade.best) == (pytest.approx(0, abs=1e-12), 1)


def test_a_slow_policy_is_asked_only_about_the_sample():
    asked = []

    def slow(observations, masks):
        asked.append(len(observations))
        return timid(observations, masks)

    data = th.dataset(th.solve(SHORT), 500, seed=1)
    grade = data.grade(th.from_policy(slow))
    assert asked == [grade.decisions]
    assert grade.loss > data.grade("fewest-turns").loss > data.grade("optimal").loss
    assert not th.match(th.from_policy(slow, exact=False), "easy", SHORT, games=10).exact
    assert sum(asked) < 1000


@pytest.mark.parametrize(
    ("policy", "complaint"),
    [
        (lambda seen, masks: masks.argmin(axis=1), "illegal action"),
        (lambda seen, masks: np.full(len(seen), -1), "illegal action -1"),
        (lambda seen, masks: np.zeros(len(seen)), "returned float64"),
        (lambda seen, masks: masks * np.nan, "NaN"),
        (lambda seen, masks: 1 / 0, "raised ZeroDivisionError"),
        (lambda seen, masks: np.random.random(masks.shape), "differently twice"),
    ],
)
def test_a_faulty_policy_is_named_with_the_position(policy, complaint):
    with pytest.raises(th.StrategyError, match=f"'net', at me=.*{complaint}"):
        th.match(th.from_policy(policy, name="net"), "easy", th.Rules(target=50))


def test_a_dataset_holds_the_true_values():
    solution = th.solve(SHORT)
    data = th.dataset(solution, 200, seed=1)
    assert (len(data), data.observations.shape, data.values.shape) == (200, (200, 10), (200, 61))
    assert np.array_equal(data.values, th.dataset(solution, 200, seed=1).values, equal_nan=True)
    for row in data.to_frame().itertuples():
        if row.move != "bank":
            keep = th.Move.parse(row.move).keep
            after = row.turn + th.score(keep)
            left = row.dice - len(keep) or 5
            rolled = solution.stop_or_roll(row.me, row.opponent, after, dice_left=left).roll
            assert row.win == pytest.approx(rolled)
    with pytest.raises(th.LimitError, match="at most"):
        th.dataset(solution, 10**9)
