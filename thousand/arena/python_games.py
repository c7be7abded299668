"""Games played through `Game`, for strategies that have no table."""

import contextlib
from collections.abc import Sequence

from solvers.game.simulator import DRAW, UNFINISHED
from thousand.core.game import Game, numbered_game
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.standings import Standings
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, strategy_rng
from thousand.strategies.seat import Seat, separate_copies
from thousand.system import work


def play_game(
    rules: Rules,
    players: Sequence[Bot],
    seed: int,
    number: int,
    max_turns: int,
    start: Standings | None = None,
) -> Game:
    """The game of this number, from the standings `start` by seat."""
    game = numbered_game(rules, seed, number, Position(standings=start, to_move=number % 2))
    seats = [Seat(player, game) for player in separate_copies(players)]
    rngs = [strategy_rng(seed, number, seat) for seat in range(2)]
    turns = 0
    while turns < max_turns and not game.over:
        mover = game.position.to_move
        if game.roll().outcome == "scored":
            game.play(seats[mover].ask(game, rngs[mover]))
        turns += game.position.to_move != mover
    for seat in seats:
        seat.show(game)
    return game


def row_of(game: Game) -> list[int]:
    """What the simulator would write down of a game, with the scores in points."""
    turns, busts = 0, [0, 0]
    for event in game.history:
        turns += event.after.to_move != event.player
        busts[event.player] += event.outcome in ("bust", "overshoot")
    outcome = game.winner if game.winner is not None else DRAW if game.draw else UNFINISHED
    return [outcome, turns, *game.position.scores, *busts]


def memory_of(player: Bot) -> object:
    """What a strategy would carry into its next game, in a form that can be compared."""
    if player.is_built_in:
        return None
    with contextlib.suppress(StrategyError):
        return work.serialize(player if player.memory is None else player.twin().for_game())
    return object()  # unknown, and so equal to nothing
