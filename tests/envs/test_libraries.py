"""The environments as learning libraries use them."""

import copy
import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import thousand as th

ID, SHORT = "thousand:Thousand-v0", th.Rules(target=100)


def finish(env):
    """The observations and the reward of the rest of an episode, by the first legal action."""
    seen = []
    while True:
        observation, reward, over, _, _ = env.step(np.flatnonzero(env.action_masks())[0])
        seen.append(observation.tolist())
        if over:
            return seen, reward


class Counter(th.Strategy):
    games = 0

    def new_game(self):
        self.games += 1

    def choose(self, game, rng):
        return game.legal_moves()[0]


@pytest.mark.parametrize(
    "first", ["pass", "import thousand, pkgutil; assert pkgutil.get_data('gymnasium', 'core.py')"]
)
def test_make_in_a_new_process(first):
    code = f"{first}; import gymnasium; gymnasium.make('{ID}', opponent='easy').reset()"
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", code], check=True)


@pytest.mark.parametrize("make", [th.gymnasium_env, lambda **options: gym.make(ID, **options)])
def test_the_spec_goes_through_json(make):
    env = make(opponent=["easy", "by-dice"], rules=SHORT, max_turns=50)
    again = gym.make(EnvSpec.from_json(env.spec.to_json()))
    for each in (env, again):
        each.reset(seed=np.int64(3))
    assert finish(env.unwrapped) == finish(again.unwrapped)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_environment_always_has_an_action(mode):
    envs, rng = gym.make_vec(ID, 2, mode, opponent="easy", rules=SHORT), np.random.default_rng(1)
    info, ended = envs.reset(seed=1)[1], 0
    for _ in range(100):
        actions = [rng.choice(np.flatnonzero(mask)) for mask in info["action_mask"]]
        _, _, over, _, info = envs.step(actions)
        ended += over.sum()
    envs.close()
    assert ended > 2


def test_each_copy_has_its_own_opponent():
    own = Counter()
    envs = gym.make_vec(ID, 3, opponent=own, rules=SHORT)
    for _ in range(2):
        envs.reset(seed=1)
    assert own.games == 2


def test_the_opponent_cannot_see_the_dice():
    guesses = []

    def peeker(game, moves):
        ahead = copy.deepcopy(game)
        ahead.play(moves[-1])
        guesses.append((len(game.history) + 1, None if ahead.over else ahead.roll().roll))
        return moves[-1]

    env = th.gymnasium_env(peeker, th.Rules(target=300))
    env.reset(seed=1)
    finish(env)
    rolls = dict(enumerate(event.roll for event in env._episode.game.history))
    assert sum(rolls.get(place) == roll for place, roll in guesses) < len(guesses) / 2


def test_a_copy_can_be_given_new_dice():
    env = th.gymnasium_env("easy")
    env.reset(seed=1)
    env.step(0)
    twins = [env.copy(seed=seed) for seed in (5, 5, 6)] + [copy.deepcopy(env) for _ in range(2)]
    twins[3].np_random = np.random.default_rng(5)
    assert {twin.position for twin in twins} == {env.position}
    assert all(env.action_masks()[twins[0].action_space.sample()] for _ in range(20))
    a, b, c, d, same = map(finish, twins)
    assert a == b == d != c != same == finish(env) != a

    env = th.pettingzoo_env()
    env.reset(seed=1)
    twins = [env.copy(seed=seed) for seed in range(5)]
    for twin in twins:
        twin.step(0)
    assert len({twin.position for twin in twins}) > 2


def test_the_action_space():
    env = th.gymnasium_env("easy")
    env.reset(seed=1)
    env.step(0)
    env.action_space.seed(np.int32(1))
    assert env.action_masks()[env.action_space.sample(env.action_masks())]
    saved = pickle.dumps(env.action_space)
    assert b"thousand.envs.one_learner" in saved
    assert b"_Actions" in saved
    space = pickle.loads(saved)
    assert len({space.sample() for _ in range(200)}) > 40


def test_an_illegal_action_speaks_of_masks_or_loses():
    options = {"position": th.Position(scores=(340, 500), turn=20, roll=(5, 2, 3))}
    env = th.gymnasium_env("easy")
    assert env.reset(options=options)[0].tolist() == [340, 500, 20, 3, 0, 0, 0, 0, 1, 0]
    with pytest.raises(th.IllegalMoveError, match=r"action mask.*on_illegal"):
        env.step(1)
    env = th.gymnasium_env("easy", on_illegal="lose")
    env.reset(options=options)
    assert env.step(1)[1:4] == (-1, True, False)

    env = th.pettingzoo_env(on_illegal="lose")
    env.reset(options=options)
    env.step(1)
    assert env.rewards == {"player_0": -1, "player_1": 1}
    for _ in env.agent_iter():
        env.step(None)
    with pytest.raises(th.IllegalMoveError, match="over"):
        env.step(None)


def test_a_position_to_start_from():
    env, position = th.gymnasium_env("easy"), th.Position(scores=(340, 500), to_move=1)
    env.reset(seed=1, options={"position": position})
    assert (env.position.scores, env.position.to_move) == ((340, 500), 1)
    assert env.step(0)[0][0] == 340
    for wrong in (th.Position(scores=(7, 0)), (340, 500)):
        with pytest.raises(th.InvalidInputError):
            env.reset(options={"position": wrong})
    with pytest.warns(UserWarning, match="ignores the option 'positon'"):
        env.reset(options={"positon": position})
