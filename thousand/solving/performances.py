"""What each player did in each saved game.

A *decision* is a move that had a legal alternative. Its *loss* is the chance to win that it gave up
against the best move. `read_games` summarises the games without solving anything. `weighed` then
*weighs* the decisions: it finds their losses, which needs the solution of the game's rules.
"""

import datetime
import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from thousand.core.compiled import compile_rules
from thousand.core.game import Event, Game
from thousand.core.moves import moves_at
from thousand.core.records import MAX_PLAYER_NAME, Player
from thousand.core.rules import Rules
from thousand.core.saved_games import SavedGame, has_begun, read_all
from thousand.errors import InvalidInputError, LimitError, warn
from thousand.language.message import Message, message_of
from thousand.solving.coach import kind_of, loss_of
from thousand.solving.solution import Solution, advice_at, solve
from thousand.storage.files import FilePath
from thousand.system.progress import progress
from thousand.system.text import numbered

# These figures count what the folk rules did to a player. Each maps to its kind of `Effect`.
_EFFECT_COUNTED = {"bolts": "bolt", "trucks": "truck", "overtakes": "overtake", "falls": "fall"}
# A player's figures for a game are their largest bank, those counts, and the moves taken back.
TURN_FIGURES = ("best_turn", *_EFFECT_COUNTED, "undos")


# Users' programs unpack this tuple, so it can never gain or lose a field.
class Performance(NamedTuple):
    """What one player did in one game.

    `opponent` is the best placed of the other players. `mistakes` holds (kind, loss) pairs.
    """

    time: datetime.datetime
    path: Path
    player: Player
    opponent: Player
    score: int
    result: str  # won, lost, draw or unfinished
    decisions: int  # 0 until they have been weighed
    mistakes: tuple[tuple[str, float], ...]

    @property
    def loss(self) -> float:
        return sum(loss for _, loss in self.mistakes)


class GameSummary(NamedTuple):
    """All that the statistics need of one game."""

    rules: Rules
    performances: tuple[Performance, ...]  # by seat
    figures: tuple[dict[str, int], ...]  # each seat's `TURN_FIGURES`
    decisions: tuple[Event, ...]  # those of all the players, for `weighed`


def mean_error(games: Sequence[Performance]) -> float:
    """Return the mean loss of a decision, or NaN if there were no decisions."""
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
    seats, performances = range(len(players)), []
    for seat in seats:
        best_placed = max((other for other in seats if other != seat), key=scores.__getitem__)
        performance = Performance(
            time=saved.time,
            path=saved.path,
            player=players[seat],
            opponent=players[best_placed],
            score=scores[seat],
            result=_result(game, seat),
            decisions=0,
            mistakes=(),
        )
        performances.append(performance)
    figures = tuple(_turn_figures(saved, seat) for seat in seats)
    return GameSummary(game.rules, tuple(performances), figures, _decisions(game))


def _result(game: Game, seat: int) -> str:
    if game.winner is None:
        return "draw" if game.draw else "unfinished"
    return "won" if game.winner == seat else "lost"


def _turn_figures(saved: SavedGame, seat: int) -> dict[str, int]:
    """Return a seat's `TURN_FIGURES`. A record has one count of undos, which each person gets."""
    history, record = saved.game.history, saved.record
    effects = (effect for event in history for effect in event.effects)
    kinds = Counter[str](effect.kind for effect in effects if effect.player == seat)
    banked = [
        event.before.turn + event.move.points
        for event in history
        if event.player == seat and event.move and event.move.bank
    ]
    return {
        "best_turn": max(banked, default=0),
        **{figure: kinds[kind] for figure, kind in _EFFECT_COUNTED.items()},
        "undos": 0 if record.players[seat].bot else record.undos,
    }


def _decisions(game: Game) -> tuple[Event, ...]:
    compiled = compile_rules(game.rules)
    moves = (event for event in game.history if event.move and event.roll)
    return tuple(event for event in moves if len(moves_at(compiled, event.before)) > 1)


def weighed(games: Sequence[GameSummary]) -> list[GameSummary]:
    """Return the games with their decisions and mistakes, solving only the rules that need it."""
    result = list(games)
    distinct_rules = dict.fromkeys(game.rules for game in games if game.decisions)
    for rules in distinct_rules:
        try:
            solution = solve(rules)
        except LimitError as error:  # These rules are too large, so their games stay unweighed.
            warn(Message("stats.unweighed", cause=message_of(error)))
            continue
        with progress(Message("work.weighing")) as report:
            for index, game in enumerate(games):
                if game.rules == rules:
                    result[index] = _weigh(game, solution)
                report(index / len(games))
    return result


def _weigh(game: GameSummary, solution: Solution) -> GameSummary:
    """Weigh one game. A full `review` would find the same losses, but takes much longer."""
    performances = list(game.performances)
    for event in game.decisions:
        assert event.move is not None
        own, advice = performances[event.player], advice_at(solution, event.before)
        mistakes = own.mistakes
        if loss := loss_of(advice, event.move):
            kind = kind_of(played=event.move, better=advice[0])
            mistakes = (*mistakes, (kind, loss))
        performances[event.player] = own._replace(decisions=own.decisions + 1, mistakes=mistakes)
    return game._replace(performances=tuple(performances))
