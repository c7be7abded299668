"""Games played through `Game`, for strategies that have no table."""

from thousand.core.game import numbered_game
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.core.standings import Standings
from thousand.strategies.base import Bot, strategy_rng
from thousand.strategies.seat import Seat, apart
from thousand.strategies.simulator import DRAW, UNFINISHED


def play_game(
    rules: Rules,
    players: tuple[Bot, Bot],
    seed: int,
    number: int,
    max_turns: int,
    start: Standings | None = None,
) -> list[int]:
    """The simulator's row for the game of this number, from the standings `start` by seat."""
    game = numbered_game(rules, seed, number, Position(standings=start, to_move=number % 2))
    seats = [Seat(player, game) for player in apart(players)]
    rngs = [strategy_rng(seed, number, seat) for seat in range(2)]
    turns, busts = 0, [0, 0]
    while turns < max_turns and not game.over:
        mover = game.position.to_move
        if game.roll().outcome == "scored":
            game.play(seats[mover].ask(game, rngs[mover]))
        else:
            busts[mover] += 1
        turns += game.position.to_move != mover
    for seat in seats:
        seat.show(game)
    outcome = game.winner if game.winner is not None else DRAW if game.draw else UNFINISHED
    return [outcome, turns, *game.position.scores, *busts]
