"""Statistics of many saved games: who won, how well each player chose, and their mistakes."""

import dataclasses
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from thousand.core.records import Player
from thousand.core.rules import Rules
from thousand.errors import switch
from thousand.language.catalogue import TEXTS
from thousand.solving.performances import (
    COUNTS,
    TURN_FIGURES,
    GameSummary,
    Performance,
    read_games,
    weighed,
)
from thousand.solving.performances import mean_error as mean_error
from thousand.storage.files import FilePath
from thousand.system.text import columns

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = (
    *("time", "file", "name", "opponent", "score", "result", "decisions", "error"),
    *TURN_FIGURES,
)


class Versus(NamedTuple):
    """A player's record against one bot: their `games` together, `wins`, and `losses` to it."""

    bot: str
    games: int
    wins: int
    losses: int


class Rivalry(NamedTuple):
    """A player's record against a person: their `games` together, `wins`, and `losses` to them."""

    name: str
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
    """One player's totals. `error` is the mean for a decision, and NaN if there was none.

    `best_turn` is the most points banked in one turn, and `undos` counts the moves that were taken
    back in the player's games.
    """

    name: str
    bot: str | None
    games: int
    wins: int
    losses: int
    decisions: int
    error: float
    against: tuple[Versus, ...]  # each bot
    against_people: tuple[Rivalry, ...]
    mistakes: tuple[Habit, ...]  # the commonest first
    best_turn: int
    bolts: int
    trucks: int
    overtakes: int
    falls: int
    undos: int
    history: tuple[Performance, ...] = dataclasses.field(repr=False)  # the oldest first


@dataclasses.dataclass(frozen=True, kw_only=True, repr=False)
class Stats:
    """The statistics of a number of `games`, finished or not.

    In `players`, people come first. `history` has every player's performance in each game, and
    `skipped` says why any file was left out.
    """

    games: int
    players: tuple[PlayerStats, ...]
    history: tuple[tuple[Performance, ...], ...]
    skipped: tuple[str, ...]

    @property
    def estimated(self) -> bool:
        """Whether any error is an estimate, as it is in a game of more than two players."""
        return any(
            len(game) > 2 and performance.decisions for game in self.history for performance in game
        )

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each player in each game, the oldest first."""
        import pandas as pd

        rows = [row_of(performance) for game in self.history for performance in game]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"time": "datetime64[ns]"})

    def __repr__(self) -> str:
        rows = [[p.name, str(p.games), str(p.wins), percent(p.error)] for p in self.players]
        error = "Estimated error" if self.estimated else "Error"
        return columns([["Player", "Games", "Wins", error], *rows], "<>>>")


def row_of(performance: Performance) -> dict[str, Any]:
    """Return a performance as a row with the keys of `COLUMNS`."""
    time_and_file = performance.time.isoformat(timespec="seconds"), str(performance.path)
    names = performance.player.name, performance.opponent.name
    figures = (
        performance.score,
        performance.result,
        performance.decisions,
        mean_error([performance]),
    )
    turns = (getattr(performance, name) for name in TURN_FIGURES)
    return dict(zip(COLUMNS, (*time_and_file, *names, *figures, *turns), strict=True))


def percent(error: float) -> str:
    return "-" if math.isnan(error) else f"{error:.2%}"


def stats(folder: FilePath | None = None, *, errors: bool = True) -> Stats:
    """Return the statistics of your saved games, or of those in another `folder`.

    A record that cannot be read is skipped, with a warning that names it. Without `errors`, no
    decision is compared with the best move, and so no game is solved.
    """
    return gather(folder, lambda rules: True, switch(errors, "errors"))


def gather(folder: FilePath | None, wanted: Callable[[Rules], bool], errors: bool = True) -> Stats:
    """Return the statistics of the games whose rules are `wanted`."""
    games, skipped = read_games(folder, wanted)
    return totals(weighed(games) if errors else games, skipped)


def totals(games: Sequence[GameSummary], skipped: Sequence[str]) -> Stats:
    """Add up the games for each player. People come before bots, and then the most games first."""
    history = tuple(game.performances for game in games)
    by_player = defaultdict(list)
    for game in history:
        for performance in game:
            by_player[identity(performance.player)].append(performance)
    players = sorted(map(_player_totals, by_player.values()), key=lambda p: (bool(p.bot), -p.games))
    return Stats(games=len(games), players=tuple(players), history=history, skipped=tuple(skipped))


def identity(player: Player) -> tuple[str, bool]:
    """Return the key that tells players apart: the name, and whether it is a bot.

    Letter case is ignored, and a default name in Russian is the same as its English "Player 2".
    """
    english, russian = (name.casefold() for name in TEXTS["player"])
    name = unicodedata.normalize("NFC", player.name).casefold()
    return re.sub(rf"^{russian}(?=( [1-8])?$)", english, name), bool(player.bot)


def _head_to_head(games: Sequence[Performance], bots: bool) -> list[tuple[Player, int, int, int]]:
    """Return (opponent, games, wins, losses) for each bot, or else for each other person."""

    def key_of(player: Player) -> Hashable:
        return player.bot or identity(player)

    games_by_opponent = defaultdict(list)
    latest: dict[Hashable, Player] = {}
    for game in games:
        others = {key_of(other): other for other in game.others if bool(other.bot) == bots}
        latest |= others
        for key in others:
            games_by_opponent[key].append(game)
    records = []
    for key, games_together in games_by_opponent.items():
        wins = sum(game.result == "won" for game in games_together)
        # At a larger table, a loss counts only against the winner, who is the `opponent`.
        losses = sum(
            game.result == "lost" and key_of(game.opponent) == key for game in games_together
        )
        records.append((latest[key], len(games_together), wins, losses))
    return sorted(records, key=lambda record: -record[1])


def _player_totals(games: Sequence[Performance]) -> PlayerStats:
    by_kind = defaultdict(list)
    for game in games:
        for kind, loss in game.mistakes:
            by_kind[kind].append(loss)
    habits = (
        Habit(kind, len(losses), sum(losses) / len(losses)) for kind, losses in by_kind.items()
    )
    bots, people = _head_to_head(games, bots=True), _head_to_head(games, bots=False)
    return PlayerStats(
        name=games[-1].player.name,
        bot=games[-1].player.bot,
        games=len(games),
        wins=sum(game.result == "won" for game in games),
        losses=sum(game.result == "lost" for game in games),
        decisions=sum(game.decisions for game in games),
        error=mean_error(games),
        against=tuple(Versus(str(other.bot), *counts) for other, *counts in bots),
        against_people=tuple(Rivalry(other.name, *counts) for other, *counts in people),
        mistakes=tuple(sorted(habits, key=lambda habit: -habit.times)),
        best_turn=max(game.best_turn for game in games),
        history=tuple(games),
        **{name: sum(getattr(game, name) for game in games) for name in COUNTS},
    )
