"""The statistics of many games, as text and as a spreadsheet."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from thousand.core.records import Player
from thousand.errors import InvalidInputError
from thousand.language.message import Message
from thousand.solving.performances import COUNTS, Performance, mean_error
from thousand.solving.statistics import (
    COLUMNS,
    TURN_FIGURES,
    PlayerStats,
    Stats,
    identity,
    percent,
    row_of,
)
from thousand.storage import files, spreadsheets
from thousand.system.text import WIDTH, columns, shortened
from thousand.text.words import Words

PLAYER_COLUMNS = ("name", "bot", "games", "wins", "losses", "decisions", "error", *TURN_FIGURES)

_PERIODS, _BAR_WIDTH, _NAME_WIDTH = 5, 30, 16
_SCORES_WIDTH = WIDTH - len("2000-01-01 00:00") - _NAME_WIDTH - 5  # two gaps and the last column


class Tables:
    """The statistics in one language. The `results` need no solve, and the `errors` may."""

    def __init__(self, say: Words, found: Stats) -> None:
        self.say, self.found = say, found
        self.people = [player for player in found.players if not player.bot]
        players = [Player(player.name, player.bot) for player in found.players]
        names = shortened([say.name(player) for player in players], _NAME_WIDTH)
        self._names = dict(zip(map(identity, players), names, strict=True))

    def results(self, last: int) -> str:
        """The `last` games, everyone's totals, and each person's record against the others."""
        say, found, name = self.say, self.found, self._name
        if not found.games:
            return say("stats.none")
        listed = found.history[-last:]
        title = "stats.games.last" if len(listed) < found.games else "stats.games"
        has_effects = any(getattr(player, count) for player in found.players for count in COUNTS)
        parts = [
            self._table(
                say(title, shown=len(listed), count=found.games),
                "stats.date stats.winner stats.scores",
                [row for game in listed for row in self._game_rows(game)],
                "<<<",
            ),
            self._table(
                say("stats.players"),
                "stats.player stats.count stats.wins stats.losses stats.best_turn",
                [(name(p), p.games, p.wins, p.losses, p.best_turn) for p in found.players],
                "<>>>>",
            ),
            self._table(
                say("stats.effects"),
                "stats.player stats.bolts stats.trucks stats.overtakes stats.falls",
                [(name(p), *(getattr(p, c) for c in COUNTS)) for p in found.players if has_effects],
                "<>>>>",
            ),
            self._table(
                say("stats.against_people"),
                "stats.player stats.rival stats.count stats.wins stats.losses",
                [
                    (name(p), name(Player(other)), *record)
                    for p in self.people
                    for other, *record in p.against_people
                ],
                "<<>>>",
            ),
            self._table(
                say("stats.against"),
                "stats.player stats.bot stats.count stats.wins stats.losses",
                [
                    (name(p), say.bot(bot), *record)
                    for p in self.people
                    for bot, *record in p.against
                ],
                "<<>>>",
            ),
            self._table(
                say("stats.undos"),
                "stats.player stats.count stats.times",
                [
                    (name(p), sum(bool(game.undos) for game in p.history), p.undos)
                    for p in self.people
                    if p.undos
                ],
                "<>>",
            ),
        ]
        return "\n\n".join(filter(None, parts))

    def errors(self) -> str:
        """Everyone's error, and each person's progress and mistakes. It is empty if none chose."""
        say, name = self.say, self._name
        parts = [
            self._table(
                say("stats.errors.estimated" if self.found.estimated else "stats.errors"),
                "stats.player column.decisions stats.error",
                [
                    (name(p), p.decisions, percent(p.error))
                    for p in self.found.players
                    if p.decisions
                ],
                "<>>",
            ),
            self._table(
                say("stats.trend"),
                "stats.player stats.span stats.error",
                [(name(p), *period) for p in self.people for period in _periods(p.history)],
                "<><",
            ),
            self._table(
                say("stats.mistakes"),
                "stats.player stats.kind stats.times stats.cost",
                [
                    (name(p), say(f"kind.{kind}"), times, percent(loss))
                    for p in self.people
                    for kind, times, loss in p.mistakes
                ],
                "<<>>",
            ),
        ]
        return "\n\n".join(filter(None, parts))

    def _name(self, player: Player | PlayerStats) -> str:
        return self._names[identity(Player(player.name, player.bot))]

    def _table(self, title: str, keys: str, rows: Sequence[Sequence[object]], align: str) -> str:
        cells = [[self.say(key) for key in keys.split()], *([*map(str, row)] for row in rows)]
        return f"{title}\n{columns(cells, align)}" if rows else ""

    def _game_rows(self, game: Sequence[Performance]) -> list[list[str]]:
        """A game's date, winner and scores. The scores of a large table take several rows."""
        winners = [self._name(part.player) for part in game if part.result == "won"]
        outcome = winners[0] if winners else self.say(f"stats.{game[0].result}")
        first, *others = (f"{self._name(part.player)}: {part.score}" for part in game)
        rows = [[f"{game[0].time:%Y-%m-%d %H:%M}", outcome, first]]
        for score in others:
            rows[-1][-1] += ","
            if cell_len(f"{rows[-1][-1]} {score},") <= _SCORES_WIDTH:
                rows[-1][-1] += f" {score}"
            else:
                rows.append(["", "", score])
        return rows


def _periods(games: Sequence[Performance]) -> Iterator[tuple[str, str]]:
    """A player's games in a few runs, each with its error and a bar."""
    size = math.ceil(len(games) / _PERIODS)
    errors = {
        start: mean_error(games[start : start + size]) for start in range(0, len(games), size)
    }
    known = {start: error for start, error in errors.items() if not math.isnan(error)}
    for start, error in known.items():
        end = min(start + size, len(games))
        length = round(_BAR_WIDTH * error / max(known.values())) if error else 0
        span = f"{start + 1}-{end}" if end > start + 1 else str(end)
        yield span, f"{percent(error):>6} {'#' * length}"


def check_spreadsheet(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InvalidInputError(Message("stats.bad_out", path=path))
    files.check_writable(path)


def write_spreadsheet(found: Stats, path: Path) -> None:
    """Write the players' totals. A workbook also has sheets for the opponents and the games."""
    players = [
        PLAYER_COLUMNS,
        *([getattr(p, key) for key in PLAYER_COLUMNS] for p in found.players),
    ]
    content: str | bytes
    if path.suffix.lower() == ".csv":
        content = spreadsheets.as_csv(players)
    else:
        opponents = [(p.name, *row) for p in found.players for row in p.against_people + p.against]
        games = [list(row_of(part).values()) for game in found.history for part in game]
        sheets: dict[str, spreadsheets.Rows] = {
            "players": players,
            "opponents": [("name", "opponent", "games", "wins", "losses"), *opponents],
            "games": [COLUMNS, *games],
        }
        content = spreadsheets.as_workbook(sheets, float_format="0.00%")
    files.write_atomically(path, content, keep_if_locked=True)
