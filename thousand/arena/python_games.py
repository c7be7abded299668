"""Games that are played through `Game`, because a strategy in them has no table.

Such a strategy may remember its earlier games, or draw from a global generator. The seed then does
not fix the result, so some games are played a second time to find out, and the user is warned.
"""

import collections
import contextlib
import functools
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from solvers.game.simulator import DRAW, OUTCOME, UNFINISHED
from solvers.model import Ints, Progress
from thousand.arena.lineups import Lineup, MatchSettings
from thousand.core.game import Game, numbered_game
from thousand.core.positions import Position
from thousand.errors import StrategyError
from thousand.strategies.base import Bot, name_of, strategy_rng
from thousand.strategies.global_chance import any_draws, global_generators
from thousand.strategies.seat import Seat, separate_copies
from thousand.system.pickling import serialize

_REPLAYS = 100  # At most this many games are played again to confirm a suspicion.


def play(
    lineup: Lineup,
    games: range,
    tally: Ints,
    rows: Ints,
    progress: Progress,
    follow: Callable[[Ints], None] | None,
) -> list[str]:
    """Fill `tally` and `rows` as the simulator would, but with the scores in points.

    Return the warnings of `play_each`.
    """
    seats = len(lineup.players)

    def write_down(number: int, game: Game) -> None:
        index, row = games.index(number), _row_of(game)
        tally[number % seats, row[OUTCOME]] += 1
        if lineup.settings.per_game:
            rows[index] = row
        if follow:
            follow(_turns_of(number, game))
        progress((index + 1) / len(games))

    return play_each(lineup.players, lineup.settings, games, write_down)


def play_each(
    players: Sequence[Bot],
    settings: MatchSettings,
    games: range,
    on_game: Callable[[int, Game], None],
) -> list[str]:
    """Play the games with these numbers, and hand each number and its game to `on_game`.

    Return warnings if a strategy's memory or a global generator affected the games.
    """
    fresh = [player.twin() for player in players]  # These copies remember no game.
    generators_before = global_generators()
    latest = collections.deque[tuple[int, Game]](maxlen=_REPLAYS)
    for number in games:
        game = _play_game(players, settings, number)
        latest.append((number, game))
        on_game(number, game)

    warnings = []
    if name := _who_remembers(players, fresh, settings, latest):
        warnings.append(
            f"the play of {name!r} depends on its earlier games, so the interval may mislead; "
            "reset its memory in new_game(), or give the class in place of an instance"
        )
    replays = (
        functools.partial(_play_game, [player.twin() for player in players], settings, number)
        for number in games[:_REPLAYS]
    )
    if global_generators() != generators_before and any_draws(replays):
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
        seat.show(game)
    return game


def _row_of(game: Game) -> list[int]:
    """Return a game's outcome and turns, each seat's score, and each seat's busts."""
    turns, busts = 0, [0] * len(game.position.scores)
    for event in game.history:
        turns += event.after.to_move != event.player
        busts[event.player] += event.outcome in ("bust", "overshoot")
    outcome = game.winner if game.winner is not None else DRAW if game.draw else UNFINISHED
    return [outcome, turns, *game.position.scores, *busts]


def _turns_of(number: int, game: Game) -> Ints:
    """Return a row for each turn of a game: the game's number, and the scores in steps."""
    # A turn begins with a roll that is made with no points in hand.
    before_rolls = [event.before for event in game.history if event.move is None]
    turns = [[number, *position.scores] for position in before_rolls if not position.turn]
    rows = np.array(turns, np.int64).reshape(-1, 1 + len(game.position.scores))
    rows[:, 1:] //= game.rules.step
    return rows


def _who_remembers(
    players: Sequence[Bot],
    fresh: Sequence[Bot],
    settings: MatchSettings,
    latest: Iterable[tuple[int, Game]],
) -> str | None:
    """Return the name of a player who moves differently in the latest games than a fresh copy."""
    pairs = zip(players, fresh, strict=True)
    if all(own.memory is None or memory_of(own) == memory_of(new) for own, new in pairs):
        return None  # Nobody's memory has changed since the first game, so replays are needless.
    for number, game in latest:
        again = _play_game([player.twin() for player in fresh], settings, number)
        for event, replayed in zip(game.history, again.history, strict=False):
            if event != replayed:
                return name_of(players[event.player])
    return None


def memory_of(player: Bot) -> object:
    """Return what a strategy would carry into its next game, in a form that can be compared."""
    if player.is_built_in:
        return None
    with contextlib.suppress(StrategyError):
        # A copy is started on a new game, so that whatever it would forget is left out.
        return serialize(player if player.memory is None else player.twin().for_game())
    return object()  # A memory that cannot be read is equal to no other.
