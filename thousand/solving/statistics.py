"""Statistics of many saved games: who won, how well each player chose, and their mistakes.

A `GameSummary` holds a `Performance` for each seat, and this module adds those up for each player.
A *decision* is a move that had a legal alternative. Its *loss* is the chance to win that it gave up
against the best move, and a player's *error* is their mean loss for a decision.
"""

import dataclasses
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from thousand.core.records import Player
from thousand.core.rules import Rules
from thousand.errors import true_or_false
from thousand.language.catalogue import TEXTS
from thousand.solving.performances import GameSummary, Performance, mean_error, read_games, weighed
from thousand.storage.files import FilePath
from thousand.system.text import columns

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("time", "file", "name", "opponent", "score", "result", "decisions", "error")

Appearance = tuple[GameSummary, int]  # This is a game, and the seat that a player had in it.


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
    """One player's totals. `error` is the mean loss of a decision, or NaN if they made none.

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
        larger_games = (game for game in self.history if len(game) > 2)
        return any(performance.decisions for game in larger_games for performance in game)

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
    return {
        "time": performance.time.isoformat(timespec="seconds"),
        "file": str(performance.path),
        "name": performance.player.name,
        "opponent": performance.opponent.name,
        "score": performance.score,
        "result": performance.result,
        "decisions": performance.decisions,
        "error": mean_error([performance]),
    }


def percent(error: float) -> str:
    return "-" if math.isnan(error) else f"{error:.2%}"


def stats(folder: FilePath | None = None, *, errors: bool = True) -> Stats:
    """Return the statistics of your saved games, or of those in another `folder`.

    A record that cannot be read is skipped, with a warning that names it. Without `errors`, no
    decision is compared with the best move, and so no game is solved.
    """
    return gather(folder, lambda rules: True, true_or_false(errors, "errors"))


def gather(folder: FilePath | None, wanted: Callable[[Rules], bool], errors: bool = True) -> Stats:
    """Return the same as `stats`, but only for the games whose rules are `wanted`."""
    games, skipped = read_games(folder, wanted)
    return totals(weighed(games) if errors else games, skipped)


def totals(games: Sequence[GameSummary], skipped: Sequence[str]) -> Stats:
    """Add up the games for each player. People come before bots, and then the most games first."""
    appearances = defaultdict(list)
    for game in games:
        for seat, performance in enumerate(game.performances):
            appearances[identity(performance.player)].append((game, seat))
    players = map(_player_totals, appearances.values())
    return Stats(
        games=len(games),
        players=tuple(sorted(players, key=lambda player: (bool(player.bot), -player.games))),
        history=tuple(game.performances for game in games),
        skipped=tuple(skipped),
    )


def identity(player: Player) -> tuple[str, bool]:
    """Return the key that tells players apart: the name, and whether it is a bot.

    Letter case is ignored, and so is the language of a default name: "Игрок 2" is "Player 2".
    """
    english, russian = (name.casefold() for name in TEXTS["player"])
    name = unicodedata.normalize("NFC", player.name).casefold()
    if re.fullmatch(rf"{russian}( [1-8])?", name):
        name = name.replace(russian, english)
    return name, bool(player.bot)


def _head_to_head(appearances: Sequence[Appearance]) -> Iterator[Versus | Rivalry]:
    """Yield a player's record against each opponent, the most often met first."""

    def key_of(player: Player) -> Hashable:
        return player.bot or identity(player)  # Bots of one strategy count as one opponent.

    performances_against = defaultdict(list)
    opponents: dict[Hashable, Player] = {}  # Each is named as in their latest game.
    for game, seat in appearances:
        own = game.performances[seat]
        others = {key_of(each.player): each.player for each in game.performances if each is not own}
        opponents |= others
        for key in others:
            performances_against[key].append(own)
    for key, performances in sorted(performances_against.items(), key=lambda item: -len(item[1])):
        wins = sum(own.result == "won" for own in performances)
        # A lost game counts only against its winner, who is `own.opponent`.
        losses = sum(own.result == "lost" and key_of(own.opponent) == key for own in performances)
        opponent = opponents[key]
        if opponent.bot:
            yield Versus(opponent.bot, len(performances), wins, losses)
        else:
            yield Rivalry(opponent.name, len(performances), wins, losses)


def _habits(performances: Sequence[Performance]) -> tuple[Habit, ...]:
    """Return the kinds of mistake that were made in these games, the commonest first."""
    by_kind = defaultdict(list)
    for performance in performances:
        for kind, loss in performance.mistakes:
            by_kind[kind].append(loss)
    habits = (Habit(kind, len(each), sum(each) / len(each)) for kind, each in by_kind.items())
    return tuple(sorted(habits, key=lambda habit: -habit.times))


def _player_totals(appearances: Sequence[Appearance]) -> PlayerStats:
    performances = [game.performances[seat] for game, seat in appearances]
    figures = [game.figures[seat] for game, seat in appearances]
    records = list(_head_to_head(appearances))
    return PlayerStats(
        name=performances[-1].player.name,
        bot=performances[-1].player.bot,
        games=len(performances),
        wins=sum(each.result == "won" for each in performances),
        losses=sum(each.result == "lost" for each in performances),
        decisions=sum(each.decisions for each in performances),
        error=mean_error(performances),
        against=tuple(record for record in records if isinstance(record, Versus)),
        against_people=tuple(record for record in records if isinstance(record, Rivalry)),
        mistakes=_habits(performances),
        best_turn=max(each["best_turn"] for each in figures),
        bolts=sum(each["bolts"] for each in figures),
        trucks=sum(each["trucks"] for each in figures),
        overtakes=sum(each["overtakes"] for each in figures),
        falls=sum(each["falls"] for each in figures),
        undos=sum(each["undos"] for each in figures),
        history=tuple(performances),
    )
