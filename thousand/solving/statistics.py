"""Many games together: who won, how well each player chose, and what went wrong most."""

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
    """The `games` at one table with a bot, the player's `wins` in them, and the bot's."""

    bot: str
    games: int
    wins: int
    losses: int


class Rivalry(NamedTuple):
    """The `games` at one table with another person, the player's `wins` in them, and theirs."""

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

    In `players`, people come first. `history` has every player's part in each game, and `skipped`
    says why any file was left out.
    """

    games: int
    players: tuple[PlayerStats, ...]
    history: tuple[tuple[Performance, ...], ...]
    skipped: tuple[str, ...]

    @property
    def estimated(self) -> bool:
        """Whether any error is an estimate, as it is in a game of more than two players."""
        return any(len(game) > 2 and part.decisions for game in self.history for part in game)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each player in each game, the oldest first."""
        import pandas as pd

        rows = [row_of(part) for game in self.history for part in game]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"time": "datetime64[ns]"})

    def __repr__(self) -> str:
        rows = [[p.name, str(p.games), str(p.wins), percent(p.error)] for p in self.players]
        error = "Estimated error" if self.estimated else "Error"
        return columns([["Player", "Games", "Wins", error], *rows], "<>>>")


def row_of(part: Performance) -> dict[str, Any]:
    where = part.time.isoformat(timespec="seconds"), str(part.path)
    names = part.player.name, part.opponent.name
    figures = part.score, part.result, part.decisions, mean_error([part])
    turns = (getattr(part, name) for name in TURN_FIGURES)
    return dict(zip(COLUMNS, (*where, *names, *figures, *turns), strict=True))


def percent(error: float) -> str:
    return "-" if math.isnan(error) else f"{error:.2%}"


def stats(folder: FilePath | None = None, *, errors: bool = True) -> Stats:
    """The statistics of your saved games, or of those in another `folder`.

    A record that cannot be read is skipped, with a warning that names it. Without `errors`, no
    decision is weighed, and so no game is solved.
    """
    return gather(folder, lambda rules: True, switch(errors, "errors"))


def gather(folder: FilePath | None, wanted: Callable[[Rules], bool], errors: bool = True) -> Stats:
    """The statistics of the games whose rules are `wanted`."""
    games, skipped = read_games(folder, wanted)
    return totals(weighed(games) if errors else games, skipped)


def totals(games: Sequence[GameSummary], skipped: Sequence[str]) -> Stats:
    history = tuple(game.performances for game in games)
    by_player = defaultdict(list)
    for game in history:
        for part in game:
            by_player[identity(part.player)].append(part)
    players = sorted(map(_player_totals, by_player.values()), key=lambda p: (bool(p.bot), -p.games))
    return Stats(games=len(games), players=tuple(players), history=history, skipped=tuple(skipped))


def identity(player: Player) -> tuple[str, bool]:
    """What tells players apart. Letter case does not, nor does the language of a default name."""
    english, russian = (name.casefold() for name in TEXTS["player"])
    name = unicodedata.normalize("NFC", player.name).casefold()
    return re.sub(rf"^{russian}(?=( [1-8])?$)", english, name), bool(player.bot)


def _records(games: Sequence[Performance], bots: bool) -> list[tuple[Player, int, int, int]]:
    """For each bot, or for each other person: the player, the games, the wins and the losses."""

    def who(player: Player) -> Hashable:
        return player.bot or identity(player)

    shared = defaultdict(list)
    latest: dict[Hashable, Player] = {}
    for game in games:
        others = {who(other): other for other in game.others if bool(other.bot) == bots}
        latest |= others
        for key in others:
            shared[key].append(game)
    records = []
    for key, some in shared.items():
        wins = sum(game.result == "won" for game in some)
        losses = sum(game.result == "lost" and who(game.opponent) == key for game in some)
        records.append((latest[key], len(some), wins, losses))
    return sorted(records, key=lambda record: -record[1])


def _player_totals(games: Sequence[Performance]) -> PlayerStats:
    by_kind = defaultdict(list)
    for game in games:
        for kind, loss in game.mistakes:
            by_kind[kind].append(loss)
    habits = (Habit(kind, len(each), sum(each) / len(each)) for kind, each in by_kind.items())
    bots, people = _records(games, bots=True), _records(games, bots=False)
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
