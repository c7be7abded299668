"""The statistics of many games, as text and as a spreadsheet."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from thousand.core.records import Player
from thousand.errors import InvalidInputError
from thousand.language.message import Message
from thousand.solving.performances import TURN_FIGURES, Performance, mean_error
from thousand.solving.statistics import COLUMNS, PlayerStats, Stats, identity, percent, row_of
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
        games = [row for game in listed for row in self._game_rows(game)]
        totals = [(name(p), p.games, p.wins, p.losses, p.best_turn) for p in found.players]
        effects = [(name(p), p.bolts, p.trucks, p.overtakes, p.falls) for p in found.players]
        records, undos = [], []
        for p in self.people:
            records += [(name(p), name(Player(r.name)), *r[1:]) for r in p.against_people]
            records += [(name(p), say.bot(r.bot), *r[1:]) for r in p.against]
            if p.undos:
                undos.append((name(p), sum(game.undos > 0 for game in p.history), p.undos))
        title = "stats.games.last" if len(listed) < found.games else "stats.games"
        return _joined(
            _table(say(title, shown=len(listed), count=found.games), games, "<<<"),
            _table(say("stats.totals"), totals, "<>>>>"),
            _table(say("stats.effects"), [row for row in effects if any(row[1:])], "<>>>>"),
            _table(say("stats.against"), records, "<<>>>"),
            _table(say("stats.undos"), undos, "<>>"),
        )

    def errors(self) -> str:
        """Everyone's error, and each person's progress and mistakes. It is empty if none chose."""
        say, found, name = self.say, self.found, self._name
        errors = [(name(p), p.decisions, percent(p.error)) for p in found.players if p.decisions]
        trend = [(name(p), *period) for p in self.people for period in _periods(p.history)]
        mistakes = [
            (name(p), say(f"kind.{kind}"), times, percent(loss))
            for p in self.people
            for kind, times, loss in p.mistakes
        ]
        accuracy = say("stats.estimated" if found.estimated else "stats.exact")
        return _joined(
            _table(say("stats.errors", accuracy=accuracy), errors, "<>>"),
            _table(say("stats.trend"), trend, "<><"),
            _table(say("stats.mistakes"), mistakes, "<<>>"),
        )

    def _name(self, player: Player | PlayerStats) -> str:
        return self._names[identity(Player(player.name, player.bot))]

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


def _table(text: str, rows: Sequence[Sequence[object]], align: str) -> str:
    """A title and a table, or nothing if there are no rows. The text's last line is the heading."""
    title, _, heading = text.rpartition("\n")
    cells = [heading.split("|"), *([*map(str, row)] for row in rows)]
    return f"{title}\n{columns(cells, align)}" if rows else ""


def _joined(*tables: str) -> str:
    return "\n\n".join(filter(None, tables))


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
