"""Games played through `Game`, for strategies that have no table."""

from thousand.core.game import numbered_game
from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.strategies.base import Bot, ask, strategy_rng
from thousand.strategies.simulator import DRAW, UNFINISHED


def play_game(
    rules: Rules, players: tuple[Bot, Bot], seed: int, number: int, max_turns: int
) -> list[int]:
    game = numbered_game(rules, seed, number, Position(to_move=number % 2))
    rngs = [strategy_rng(seed, number, seat) for seat in range(2)]
    turns, busts = 0, [0, 0]
    while turns < max_turns and not game.over:
        seat = game.position.to_move
        if game.roll().outcome == "scored":
            game.play(ask(players[seat], game, rngs[seat]))
        else:
            busts[seat] += 1
        turns += game.position.to_move != seat
    outcome = game.winner if game.winner is not None else DRAW if game.draw else UNFINISHED
    return [outcome, turns, *game.position.scores, *busts]
