"""Many games together: who won, how well each player chose, and what went wrong most."""

import dataclasses
import datetime
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from solvers.model import TIE
from thousand.core.game import Game
from thousand.core.moves import legal_moves
from thousand.core.positions import sides
from thousand.core.records import Player
from thousand.core.rules import Rules
from thousand.core.saved_games import SavedGame, has_begun, newest_first
from thousand.errors import InvalidInputError, warn
from thousand.language.catalogue import TEXTS
from thousand.language.message import Message, message_of
from thousand.solving.coach import kind_of
from thousand.solving.solution import solve, values_of
from thousand.solving.values import Values, best_of
from thousand.storage.files import FilePath, error_context
from thousand.system.progress import progress
from thousand.system.text import columns

if TYPE_CHECKING:
    import pandas as pd


class Performance(NamedTuple):
    """What one player did in one game. `mistakes` are each one's kind and loss."""

    time: datetime.datetime
    path: Path
    player: Player
    opponent: Player
    score: int
    result: str  # won, lost, draw or unfinished
    decisions: int
    mistakes: tuple[tuple[str, float], ...]

    @property
    def loss(self) -> float:
        return sum(loss for _, loss in self.mistakes)


def mean_error(games: Sequence[Performance]) -> float:
    """The chance to win that a decision gave up, on average."""
    decisions = sum(game.decisions for game in games)
    return sum(game.loss for game in games) / decisions if decisions else math.nan


class Versus(NamedTuple):
    bot: str
    games: int
    wins: int
    losses: int


class Habit(NamedTuple):
    """A `kind` of mistake, how many `times` it was made, and the mean `loss` by it."""

    kind: str
    times: int
    loss: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class PlayerStats:
    """One player's totals. `error` is the mean for a decision, and NaN if there was none."""

    name: str
    bot: str | None
    games: int
    wins: int
    losses: int
    decisions: int
    error: float
    against: tuple[Versus, ...]  # each bot
    mistakes: tuple[Habit, ...]  # the commonest first
    history: tuple[Performance, ...] = dataclasses.field(repr=False)  # the oldest first


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Stats:
    """How many `games` there are, finished or not; their `players`, people first; the `history`,
    which has both players' part in each game; and why any file was `skipped`."""

    games: int
    players: tuple[PlayerStats, ...]
    history: tuple[tuple[Performance, ...], ...]
    skipped: tuple[str, ...]

    def to_frame(self) -> "pd.DataFrame":
        """A row for each player in each game, the oldest first."""
        import pandas as pd

        rows = [row_of(part) for game in self.history for part in game]
        return pd.DataFrame(rows, columns=_COLUMNS).astype({"time": "datetime64[ns]"})

    def __repr__(self) -> str:
        rows = [[p.name, str(p.games), str(p.wins), percent(p.error)] for p in self.players]
        return columns([["Player", "Games", "Wins", "Error"], *rows], "<>>>")


_COLUMNS = ("time", "file", "name", "opponent", "score", "result", "decisions", "error")


def row_of(part: Performance) -> dict[str, object]:
    where = part.time.isoformat(timespec="seconds"), str(part.path)
    names = part.player.name, part.opponent.name
    figures = part.score, part.result, part.decisions, mean_error([part])
    return dict(zip(_COLUMNS, (*where, *names, *figures), strict=True))


def percent(error: float) -> str:
    return "-" if math.isnan(error) else f"{error:.2%}"


def stats(folder: FilePath | None = None) -> Stats:
    """The statistics of your saved games, or of those in another `folder`.

    A record that cannot be read is skipped, with a warning that names it.
    """
    return gather(folder, lambda rules: True)


def gather(folder: FilePath | None, wanted: Callable[[Rules], bool]) -> Stats:
    """The statistics of the games whose rules are `wanted`."""
    place = None if folder is None else Path(folder).expanduser()
    if place and not place.exists():
        raise InvalidInputError(Message("error.in", where=place, error=Message("os.ENOENT")))
    paths, skipped = newest_first(place)[::-1], []
    history, values = [], dict[Rules, Values]()
    with progress(Message("work.reading")) as report:
        for done, path in enumerate(paths):
            try:
                saved = SavedGame.load(path)
                if has_begun(saved.game) and wanted(rules := saved.game.rules):
                    if rules not in values:
                        with error_context(path):
                            values[rules] = values_of(solve(rules))
                    history.append(_performances(saved, values[rules]))
            except InvalidInputError as error:
                skipped.append(message_of(error))
            report(done / len(paths))
    for cause in skipped:
        warn(Message("skipped", cause=cause))
    by_player = defaultdict(list)
    for game in history:
        for part in game:
            by_player[_identity(part.player)].append(part)
    players = sorted(map(_totals, by_player.values()), key=lambda p: (bool(p.bot), -p.games))
    return Stats(
        games=len(history), players=tuple(players), history=tuple(history), skipped=tuple(skipped)
    )


def _identity(player: Player) -> tuple[str, bool]:
    """Whoever gave no name is the same person in either language."""
    english, russian = TEXTS["player"]
    usual = player.name in (russian, f"{russian} 1", f"{russian} 2")
    return player.name.replace(russian, english) if usual else player.name, bool(player.bot)


def _performances(saved: SavedGame, values: Values) -> tuple[Performance, ...]:
    game, players = saved.game, saved.record.players
    decisions, mistakes = [0 for _ in players], [list[tuple[str, float]]() for _ in players]
    # The errors of `review`, without its luck, which takes most of its time.
    for event in game.history:
        now = event.before
        if not (event.move and event.roll):
            continue
        moves = legal_moves(values.compiled, sides(now)[0], now.turn, now.roll)
        if len(moves) > 1:
            decisions[event.player] += 1
            gains = values.gains(now, moves)
            best = best_of(gains)
            if (loss := gains[best] - gains[moves.index(event.move)]) > TIE:
                mistakes[event.player].append((kind_of(event.move, moves[best]), loss))
    return tuple(
        Performance(
            saved.time,
            saved.path,
            player,
            opponent,
            game.position.scores[seat],
            _result(game, seat),
            decisions[seat],
            tuple(mistakes[seat]),
        )
        for seat, (player, opponent) in enumerate(zip(players, reversed(players), strict=True))
    )


def _result(game: Game, seat: int) -> str:
    if game.winner is None:
        return "draw" if game.draw else "unfinished"
    return "won" if game.winner == seat else "lost"


def _count(games: Iterable[Performance], result: str) -> int:
    return sum(game.result == result for game in games)


def _totals(games: Sequence[Performance]) -> PlayerStats:
    by_bot, by_kind = defaultdict(list), defaultdict(list)
    for game in games:
        if game.opponent.bot:
            by_bot[game.opponent.bot].append(game)
        for kind, loss in game.mistakes:
            by_kind[kind].append(loss)
    against = (
        Versus(bot, len(g), _count(g, "won"), _count(g, "lost")) for bot, g in by_bot.items()
    )
    habits = (Habit(kind, len(each), sum(each) / len(each)) for kind, each in by_kind.items())
    return PlayerStats(
        name=games[-1].player.name,
        bot=games[-1].player.bot,
        games=len(games),
        wins=_count(games, "won"),
        losses=_count(games, "lost"),
        decisions=sum(game.decisions for game in games),
        error=mean_error(games),
        against=tuple(sorted(against, key=lambda versus: -versus.games)),
        mistakes=tuple(sorted(habits, key=lambda habit: -habit.times)),
        history=tuple(games),
    )
