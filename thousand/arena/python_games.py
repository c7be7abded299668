"""Games that are played through `Game`, because a strategy in them has no table.

Such a strategy may remember its earlier games, or draw from a global generator. The seed then does
not fix the result, so some games are played a second time to find out, and the user is warned.

`player.memory` is the user's object that lives on from game to game, or None if there is none.
`player.twin()` is the same strategy with a separate object, which the player's games leave alone.
"""

import collections
import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from solvers.game.simulator import DRAW, UNFINISHED
from solvers.model import Ints
from thousand.arena.lineups import MatchSettings
from thousand.core.game import Game, numbered_game
from thousand.core.positions import Position
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, name_of, strategy_rng
from thousand.strategies.global_chance import any_draws, global_generators
from thousand.strategies.seat import Seat, separate_copies
from thousand.system.pickling import serialize

_REPLAYS = 100  # At most this many games are played again to confirm a suspicion.


def play_each(
    players: Sequence[Bot],
    settings: MatchSettings,
    games: range,
    on_game: Callable[[int, Game], None],
) -> list[str]:
    """Play the games with these numbers, and hand each number and its game to `on_game`.

    Return warnings if a strategy's memory or a global generator affected the games.
    """
    players_before = [player.twin() for player in players]
    generators_before = global_generators()
    latest_games: collections.deque[tuple[int, Game]] = collections.deque(maxlen=_REPLAYS)
    for number in games:
        game = _play_game(players, settings, number)
        latest_games.append((number, game))
        on_game(number, game)

    # A changed memory or generator is only a suspicion, which replays must confirm.
    warnings = []
    memory_changed = any(
        memory_of(player) != memory_of(before)
        for player, before in zip(players, players_before, strict=True)
        if player.memory is not None
    )
    if memory_changed and (name := _first_to_deviate(players_before, settings, latest_games)):
        warnings.append(
            f"the play of {name!r} depends on its earlier games, so the interval may mislead; "
            "reset its memory in new_game(), or give the class in place of an instance"
        )
    if global_generators() != generators_before:
        replays = (functools.partial(_replay, players, settings, n) for n in games[:_REPLAYS])
        # `any_draws` can miss a strategy's draws if another thread keeps using the generators. So a
        # replay that deviates is evidence too, unless the warning about memory already explains it.
        if any_draws(replays) or (
            not warnings and _first_to_deviate(players_before, settings, latest_games)
        ):
            warnings.append(
                "a strategy draws from the global generator of random or numpy, so the seed "
                "does not fix this result; it should take the argument rng"
            )
    return warnings


def _play_game(players: Sequence[Bot], settings: MatchSettings, number: int) -> Game:
    """Play the game with this number, which also says who begins it."""
    start = Position(standings=settings.start, to_move=number % len(players))
    game = numbered_game(settings.rules, settings.seed, number, start)
    seats = [Seat(player, game) for player in separate_copies(players)]
    rngs = [strategy_rng(settings.seed, number, seat) for seat in range(len(seats))]
    turns = 0
    while turns < settings.max_turns and not game.over:
        mover = game.position.to_move
        if game.roll().outcome == "scored":
            game.play(seats[mover].ask(game, rngs[mover]))
        if game.position.to_move != mover:
            turns += 1
    for seat in seats:
        seat.show(game)  # Each strategy gets to see how the game ended.
    return game


def _replay(players: Sequence[Bot], settings: MatchSettings, number: int) -> Game:
    """Play a game with copies of the players, so that their own memories stay as they are."""
    return _play_game([player.twin() for player in players], settings, number)


def _first_to_deviate(
    players: Sequence[Bot], settings: MatchSettings, games: Iterable[tuple[int, Game]]
) -> str | None:
    """Replay the games, and name the first player whose move differs from the original."""
    for number, game in games:
        again = _replay(players, settings, number)
        for event, replayed in zip(game.history, again.history, strict=False):
            if event != replayed:
                return name_of(players[event.player])
    return None


def memory_of(player: Bot) -> object:
    """Return a snapshot of all that a strategy would carry into its next game, for comparing."""
    if player.is_built_in:
        return None
    try:
        if player.memory is None:  # A plain function may still keep values in its closure.
            return serialize(player)
        # `for_game` calls the twin's `new_game`, so whatever that resets is not counted as memory.
        return serialize(player.twin().for_game())
    except StrategyError:
        return object()  # The memory cannot be read, so it must compare as unequal to any other.


def row_of(game: Game) -> list[int]:
    """Return the winner's seat (or a code for none), the turns, the scores, and the busts."""
    turns, busts = 0, [0] * len(game.position.scores)
    for event in game.history:
        turns += event.after.to_move != event.player
        busts[event.player] += event.outcome in ("bust", "overshoot")
    without_winner = DRAW if game.draw else UNFINISHED
    outcome = without_winner if game.winner is None else game.winner
    return [outcome, turns, *game.position.scores, *busts]


def turns_of(number: int, game: Game) -> Ints:
    """Return a row for each turn of a game: the game's number, and the scores in steps."""
    # A turn begins with a roll that is made with no points in hand.
    before_rolls = [event.before for event in game.history if event.move is None]
    turns = [[number, *position.scores] for position in before_rolls if not position.turn]
    rows = np.array(turns, np.int64).reshape(-1, 1 + len(game.position.scores))
    rows[:, 1:] //= game.rules.step
    return rows
