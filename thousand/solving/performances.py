"""What each player did in each saved game.

`read_games` summarises the games without solving anything. `weighed` then *weighs* the decisions:
it compares each with the best move, which needs the solution of the game's rules.
"""

import datetime
import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from solvers.model import TIE
from thousand.core.compiled import compile_rules
from thousand.core.game import Event, Game
from thousand.core.moves import Move, legal_moves
from thousand.core.positions import sides
from thousand.core.records import MAX_PLAYER_NAME, Player
from thousand.core.rules import Rules
from thousand.core.saved_games import SavedGame, has_begun, read_all
from thousand.errors import InvalidInputError, LimitError, warn
from thousand.language.message import Message, message_of
from thousand.solving.coach import kind_of
from thousand.solving.solution import solve, values_of
from thousand.solving.values import Values, best_of
from thousand.storage.files import FilePath
from thousand.system.progress import progress
from thousand.system.text import numbered

COUNTS = ("bolts", "trucks", "overtakes", "falls", "undos")
TURN_FIGURES = ("best_turn", *COUNTS)


class Performance(NamedTuple):
    """What one player did in one game.

    `opponent` is the best placed of the `others`. `mistakes` holds (kind, loss) pairs.
    `undos` is the number of moves that were taken back in the game, and 0 for a bot.
    """

    time: datetime.datetime
    path: Path
    player: Player
    opponent: Player
    score: int
    result: str  # won, lost, draw or unfinished
    decisions: int  # 0 until they have been weighed
    mistakes: tuple[tuple[str, float], ...]
    others: tuple[Player, ...]
    best_turn: int
    bolts: int
    trucks: int
    overtakes: int
    falls: int
    undos: int

    @property
    def loss(self) -> float:
        return sum(loss for _, loss in self.mistakes)


class Decision(NamedTuple):
    """A move, with the legal moves that it was chosen from."""

    event: Event
    moves: tuple[Move, ...]


class GameSummary(NamedTuple):
    rules: Rules
    performances: tuple[Performance, ...]  # by seat
    unweighed: tuple[Decision, ...]  # the decisions not yet compared with the best move


def mean_error(games: Sequence[Performance]) -> float:
    """Return the mean chance to win that a decision gave up, or NaN if there was none."""
    decisions = sum(game.decisions for game in games)
    return sum(game.loss for game in games) / decisions if decisions else math.nan


def read_games(
    folder: FilePath | None, wanted: Callable[[Rules], bool]
) -> tuple[list[GameSummary], list[str]]:
    """Return the games whose rules are `wanted`, the oldest first, and why any file was skipped."""
    folder_path = None if folder is None else Path(folder).expanduser()
    if folder_path and not folder_path.exists():
        raise InvalidInputError(Message("error.in", where=folder_path, error=Message("os.ENOENT")))
    skipped: list[str] = []
    games = [
        _summary(saved)
        for saved in read_all(folder_path, skipped)
        if has_begun(saved.game) and wanted(saved.game.rules)
    ]
    return games, skipped


def _summary(saved: SavedGame) -> GameSummary:
    game, record, scores = saved.game, saved.record, saved.game.position.scores
    # An older record may give two players the same name, so number them to keep them apart.
    names = numbered([player.name for player in record.players], MAX_PLAYER_NAME)
    players = [Player(name, player.bot) for name, player in zip(names, record.players, strict=True)]
    effects = Counter((kind, seat) for event in game.history for kind, seat, _ in event.effects)
    best_turns = [0] * len(players)
    for event in game.history:
        if event.move and event.move.bank:
            banked = event.before.turn + event.move.points
            best_turns[event.player] = max(best_turns[event.player], banked)

    def performance(seat: int) -> Performance:
        others = [other for other in range(len(players)) if other != seat]
        return Performance(
            time=saved.time,
            path=saved.path,
            player=players[seat],
            opponent=players[max(others, key=scores.__getitem__)],
            score=scores[seat],
            result=_result(game, seat),
            decisions=0,
            mistakes=(),
            others=tuple(players[other] for other in others),
            best_turn=best_turns[seat],
            bolts=effects["bolt", seat],
            trucks=effects["truck", seat],
            overtakes=effects["overtake", seat],
            falls=effects["fall", seat],
            undos=0 if players[seat].bot else record.undos,
        )

    return GameSummary(game.rules, tuple(map(performance, range(len(players)))), _decisions(game))


def _result(game: Game, seat: int) -> str:
    if game.winner is None:
        return "draw" if game.draw else "unfinished"
    return "won" if game.winner == seat else "lost"


def _decisions(game: Game) -> tuple[Decision, ...]:
    """Return the game's moves at which there was more than one legal choice."""
    compiled, found = compile_rules(game.rules), []
    for event in game.history:
        if event.move and event.roll:
            now = event.before
            if len(moves := legal_moves(compiled, sides(now)[0], now.turn, now.roll)) > 1:
                found.append(Decision(event, moves))
    return tuple(found)


def weighed(games: Sequence[GameSummary]) -> list[GameSummary]:
    """Return the games with their decisions and mistakes, solving only the rules that need it."""
    result = list(games)
    for rules in dict.fromkeys(game.rules for game in games if game.unweighed):
        try:
            values = values_of(solve(rules))
        except LimitError as error:  # The wins of these games still count.
            warn(Message("stats.unweighed", cause=message_of(error)))
            continue
        with progress(Message("work.weighing")) as report:
            for index, game in enumerate(games):
                if game.rules == rules:
                    result[index] = _weigh(game, values)
                report(index / len(games))
    return result


def _weigh(game: GameSummary, values: Values) -> GameSummary:
    """Find the same errors as `review`, but skip the luck, which takes most of a review's time."""
    performances = list(game.performances)
    for event, moves in game.unweighed:
        own, gains = performances[event.player], values.gains(event.before, moves)
        played, best = moves.index(event.move), best_of(gains)
        loss = gains[best] - gains[played]
        mistakes = ((kind_of(moves[played], moves[best]), loss),) if loss > TIE else ()
        performances[event.player] = own._replace(
            decisions=own.decisions + 1, mistakes=own.mistakes + mistakes
        )
    return GameSummary(game.rules, tuple(performances), ())
