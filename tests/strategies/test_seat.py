"""What a strategy is handed."""

import copy
import functools
import threading

import numpy as np
import pytest

import thousand as th
from thousand.strategies.base import strategy_rng
from thousand.strategies.seat import Seat, separate_copies

TINY = th.Rules(target=50)


def by_undo(game, move):
    game.play(move)
    roll = game.roll().roll
    game.undo()
    game.undo()
    return roll


def by_copy(game, move):
    other = copy.deepcopy(game)
    other.play(move)
    return other.roll().roll


def by_seed(game, move):
    other = th.Game(game.rules, seed=game.seed)
    other.roll(game.position.roll)
    other.play(move)
    return other.roll().roll


@pytest.mark.parametrize("peek", [by_undo, by_copy, by_seed])
def test_looking_ahead_does_not_show_the_real_dice(peek):
    guesses = []

    def cheat(game):
        guesses.append(peek(game, game.legal_moves()[-1]))
        return game.legal_moves()[-1]

    right = 0
    for seed in range(100):
        game = th.Game(seed=seed)
        game.roll("15233")
        game.play(Seat(th.strategy(cheat), game).ask(game, strategy_rng(seed)))
        right += game.roll().roll == guesses[-1]
    assert right <= 2


def test_the_generator_has_the_real_stream_and_not_the_seed():
    drawn, entropies = [], []

    def gambler(moves, rng):
        drawn.append(rng.random())
        entropies.append(rng.bit_generator.seed_seq.entropy)
        return moves[0]

    game = th.Game(seed=12345, position=th.Position(roll="15233"))
    seat, rng = Seat(th.strategy(gambler), game), strategy_rng(12345, 0, 1)
    for _ in range(3):
        seat.ask(game, rng)
    assert [*drawn, rng.random()] == np.random.default_rng([12345, 0, 1]).random(4).tolist()
    assert "12345" not in repr(entropies)


def test_each_seat_of_each_game_has_one_instance_and_one_game():
    started = []

    class Keeper(th.Strategy):
        def new_game(self):
            self.games = []
            started.append(self)

        def choose(self, game, rng):
            self.games.append(game)
            return game.legal_moves()[0]

    th.simulate(Keeper, Keeper, TINY, games=10, seed=1)
    assert len(set(map(id, started))) == len(started) == 20
    assert max(len(set(map(id, keeper.games))) for keeper in started) == 1
    assert all(keeper.games[0].over for keeper in started if keeper.games)


class Locked(th.Strategy):
    def __init__(self):
        self.lock, self.seen, self.new_game = threading.Lock(), [], True

    def choose(self, game, rng):
        self.seen.append(game.position.to_move)
        return game.legal_moves()[0]


def test_one_object_never_sits_in_two_seats():
    own = Locked()
    th.simulate(own, own, TINY, games=10, seed=1)
    assert set(own.seen) == {0}
    assert separate_copies([None, th.strategy(own)])[1].own is own


def test_a_partial_does_not_share_its_memory_between_seats():
    def remembering(game, seats):
        seats.add(game.position.to_move)
        return game.legal_moves()[0]

    own = functools.partial(remembering, seats=set())
    th.simulate(own, own, TINY, games=6, seed=1)
    assert own.keywords["seats"] == {0}
