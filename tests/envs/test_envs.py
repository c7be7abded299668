"""The learning environments, learnt policies and datasets."""

import warnings

import numpy as np
import pandas as pd
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, render_test, seed_test
from sklearn.linear_model import RidgeClassifier
from sklearn.tree import DecisionTreeClassifier

import thousand as th
from tests.helpers.brute_force import small_rules
from tests.helpers.games import SMALL_FOLK, close

SHORT = th.Rules(target=150, opening=20, traps=[(50, 80)])
RULES = [
    th.Rules(),
    SHORT.replace(partial_bank=True, must_roll_hot_dice=True),
    th.Rules.load("pig", exact_finish=True),
    th.Rules.load("farkle", target=1000),
    SMALL_FOLK.replace(barrel_jump=True, overtake_from_level=True),
]
BANK = 0


def timid(observations, masks):
    """Banks when it may, and else takes the last keep."""
    return np.where(masks[:, BANK], BANK, masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1))


@pytest.mark.parametrize(
    ("rules", "seats"), [*((rules, 2) for rules in RULES), (SHORT, 8), (SMALL_FOLK, 4)]
)
def test_the_libraries_own_checks(rules, seats):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(th.gymnasium_env(["random"] * (seats - 1), rules))
        warnings.simplefilter("ignore")  # it advises against masks in all but its own games
        api_test(th.pettingzoo_env(rules, seats=seats), num_cycles=300)
        seed_test(lambda: th.pettingzoo_env(rules, seats=seats))
        render_test(lambda **options: th.pettingzoo_env(rules, seats=seats, **options))


@settings(max_examples=30)
@given(small_rules() | small_rules(folk=True), st.integers(2, 4))
def test_the_mask_holds_the_legal_moves_and_any_other_action_raises(rules, seats):
    env = th.pettingzoo_env(rules, seats=seats, max_turns=30)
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
        for listed, real in zip(np.take(env.moves, np.flatnonzero(mask)), allowed, strict=True):
            assert listed.points == (real.points if listed.keep else 0)
            assert listed.dice_left == (real.dice_left if len(listed.keep) == rules.dice else 0)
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


def test_folk_rules_add_both_players_counters():
    env = th.pettingzoo_env(SMALL_FOLK)
    position = th.Position(scores=("0,opened,bolts=2", "130,tries=2,falls=1"), roll=(1, 2, 3, 3, 4))
    env.reset(options={"position": position})
    mine, theirs = (env.observe(agent)["observation"].tolist() for agent in env.agents)
    assert mine == [0, 130, 0, 5, 1, 0, 0, 0, 0, 0, 1, 2, 0, 0, 1, 0, 2, 1]
    assert (theirs[:2], theirs[10:]) == ([130, 0], [1, 0, 2, 1, 1, 2, 0, 0])


def test_a_larger_table_shows_the_leader_and_then_the_others_in_the_order_of_play():
    env = th.pettingzoo_env(SMALL_FOLK, seats=3)
    position = th.Position(scores=(30, "60,bolts=1", "100,bolts=2"), roll=(1, 2, 3, 3, 4))
    env.reset(options={"position": position})
    seen = env.observe("player_1")["observation"].tolist()
    assert (seen[:2], seen[10:18]) == ([60, 100], [1, 1, 0, 0, 1, 2, 0, 0])
    assert seen[18:] == [100, 1, 2, 0, 0, 30, 1, 0, 0, 0]
    with pytest.raises(th.InvalidInputError, match="3 seats"):
        env.reset(options={"position": th.Position()})
    with pytest.raises(th.InvalidInputError, match="8"):
        th.gymnasium_env(["easy"] * 8)


def test_listed_opponents_sit_in_order_and_only_the_winner_is_paid():
    asked = []

    def seated(name):
        def player(game, moves):
            asked.append((name, game.position.to_move))
            return moves[0]

        return player

    env, rewards = th.gymnasium_env([seated("a"), seated("b")], th.Rules(target=60)), set()
    for episode in range(12):
        (seen, _), over = env.reset(seed=episode), False
        while not over:
            seen, reward, over, _, _ = env.step(timid(seen[None], env.action_masks()[None])[0])
        assert reward == (1 if seen[0] == 60 else -1)
        rewards.add(reward)
    assert (set(asked), rewards) == ({("a", 1), ("b", 2)}, {1, -1})


def test_a_folk_dataset_s_observations_fix_its_values():
    data, values = th.dataset(th.solve(SMALL_FOLK), 3000, seed=1), {}
    for seen, row in zip(data.observations, data.values, strict=True):
        assert np.array_equal(values.setdefault(seen.tobytes(), row), row, equal_nan=True)
    assert len(values) < len(data)
    assert data.to_frame().opponent_bolts.max() == 2
    assert data.grade("optimal").loss == pytest.approx(0, abs=1e-12)


def test_a_policy_sees_the_counters_that_a_stop_rule_sees():
    rules = SMALL_FOLK.replace(barrel=0, dump_truck=0, target=100, traps=[])

    def policy(seen, masks):
        banks = masks[:, BANK] & (seen[:, 11] + seen[:, 2] // 20 > seen[:, 15])
        return np.where(banks | ~masks[:, 1:].any(axis=1), BANK, 1 + masks[:, 1:].argmax(axis=1))

    def same(positions, moves):
        mine, theirs = positions.standings
        return np.where(mine.bolts + positions.turn // 20 > theirs.bolts, 0, len(moves) - 1)

    found = th.match(th.from_policy(policy), "easy", rules)
    assert (found.exact, found.first) == (True, pytest.approx(th.match(same, "easy", rules).first))


@pytest.mark.parametrize("kind", ["tree", "columns", "margins", "two classes"])
def test_a_classifier_plays_its_likeliest_legal_move(kind):
    rules = th.Rules(target=50)
    data = th.dataset(th.solve(rules), 300, seed=1)
    seen, best = data.observations, np.nanargmax(data.values, axis=1)
    model = DecisionTreeClassifier(max_depth=4, random_state=0)
    if kind in ("margins", "two classes"):
        model, best = RidgeClassifier(), best if kind == "margins" else np.minimum(best, 1)

    def features(rows):
        frame = pd.DataFrame({"turn": rows[:, 2], "ones": rows[:, 4], "me": rows[:, 0]})
        return frame if kind == "columns" else rows

    model.fit(features(seen), best)
    assert len(model.classes_) < len(data.moves)

    def by_hand(rows, masks):
        rate = getattr(model, "predict_proba", None) or model.decision_function
        actions, unseen = [], 0 if hasattr(model, "predict_proba") else -np.inf
        for found, mask in zip(rate(features(rows)), masks, strict=True):
            rated = dict(zip(model.classes_, found if found.ndim else (-found, found), strict=True))
            actions.append(max(np.flatnonzero(mask), key=lambda a: rated.get(a, unseen)))
        return actions

    own, reference = th.from_policy(model), th.from_policy(by_hand)
    assert data.grade(own) == data.grade(reference)
    if kind == "tree":
        assert th.match(own, "easy", rules) == th.match(reference, "easy", rules)


def test_a_classifier_that_cannot_play_is_refused():
    with pytest.raises(th.InvalidInputError, match="fitted"):
        th.from_policy(DecisionTreeClassifier())
    model = DecisionTreeClassifier().fit(np.eye(10)[:2], [0, 61])
    with pytest.raises(th.InvalidInputError, match="class 61"):
        th.match(th.from_policy(model), "easy", SHORT)
