"""What a strategy remembers never makes a result depend on who plays the games."""

import random
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import thousand as th
from thousand.arena import python_games

RULES = th.Rules(target=100)


class Moody(th.Strategy):
    """Banks on every third move."""

    def __init__(self):
        self.moves = 0

    def choose(self, game, rng):
        self.moves += 1
        return game.legal_moves()[0 if self.moves % 3 == 0 else -1]


class Forgetful(Moody):
    def new_game(self):
        self.moves = 0


class Counting(Moody):
    def choose(self, game, rng):
        self.moves += 1
        return game.legal_moves()[0]


@pytest.fixture(scope="module")
def pools():
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(1, get_context("spawn")) as spawned:
        yield None, threads, spawned


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*earlier games")
@pytest.mark.parametrize("make", [Moody, Forgetful, lambda: Moody])
def test_a_seed_gives_the_same_result_everywhere(pools, make):
    def played(executor):
        how = {"games": 70, "seed": 1, "executor": executor}
        field = th.tournament({"own": make(), "a": "easy", "b": "hard"}, RULES, **how)
        return th.simulate(make(), "easy", RULES, **how), field

    local, *elsewhere = map(played, pools[:2] if make is Forgetful else pools)
    assert all(result == local for result in elsewhere)


def test_play_that_depends_on_earlier_games_is_warned_of():
    with pytest.warns(UserWarning, match="'Moody' depends on its earlier games.*new_game"):
        th.simulate("easy", Moody(), RULES, games=20, seed=1)
    counting = Counting()
    with warnings.catch_warnings(action="error"):
        results = [th.simulate(p, "easy", RULES, games=20, seed=1) for p in (Moody, Forgetful())]
        th.simulate(counting, "easy", RULES, games=20, seed=1)
    assert results[0].wins == results[1].wins
    assert counting.moves > 20


class Callable:
    moves = 0

    def __call__(self, game, moves):
        self.moves += 1
        return moves[0 if self.moves % 3 == 0 else -1]


@pytest.mark.parametrize("make", [Callable, lambda: Callable().__call__, Moody])
def test_any_object_that_remembers_has_one_seat_and_is_warned_of(make):
    one = make()
    with pytest.warns(UserWarning, match="earlier games"):
        shared = th.game_facts(one, one, RULES, games=20, seed=1)
    with pytest.warns(UserWarning, match="earlier games"):
        assert th.game_facts(make(), make(), RULES, games=20, seed=1).visits.equals(shared.visits)


def test_a_global_draw_is_warned_of_although_other_threads_hide_it(monkeypatch):
    # This is the answer of `any_draws` while an executor's other threads keep drawing.
    monkeypatch.setattr(python_games, "any_draws", lambda replays: False)
    field = [lambda game, moves: random.choice(moves), "threshold:20"]
    with ThreadPoolExecutor(2) as executor, pytest.warns(UserWarning, match="seed does not fix"):
        th.tournament(field, RULES, games=20, seed=1, executor=executor)
