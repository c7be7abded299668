"""The statistics of many games, as text and as a spreadsheet.

A game is given as one `Performance` for each player. A player's *error* is the chance to win that
they give up in a decision, on average. The figures are computed in `solving/statistics.py`.
"""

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

_PERIODS = 5  # A person's games are split into at most this many periods, to show progress.
_BAR_WIDTH, _NAME_WIDTH = 30, 16
# The scores get what is left by the date, the winner, two gaps of 2 and a margin of 1.
_SCORES_WIDTH = WIDTH - len("2000-01-01 00:00") - _NAME_WIDTH - 5


class Tables:
    """The statistics as tables in one language. Only `errors` may need the rules solved."""

    def __init__(self, say: Words, stats: Stats) -> None:
        self.say, self.stats = say, stats
        self.people = [player for player in stats.players if not player.bot]
        players = [Player(player.name, player.bot) for player in stats.players]
        taken = {say.name(player).casefold() for player in players if not player.bot}
        names = [say.name(player) for player in players]
        for row, player in enumerate(players):
            if player.bot and names[row].casefold() in taken:  # A person has the bot's name.
                names[row] = say("stats.bot", name=names[row])
        names = shortened(names, _NAME_WIDTH)
        # `identity` gives a key that is the same for one player in every game.
        self._names = dict(zip(map(identity, players), names, strict=True))

    def results(self, last: int) -> str:
        """Return the `last` games, everyone's totals, and each person's record against others."""
        say, stats, name = self.say, self.stats, self._name
        if not stats.games:
            return say("stats.none")
        listed = stats.history[-last:]
        games = [row for game in listed for row in self._game_rows(game)]
        totals = [(name(p), p.games, p.wins, p.losses, p.best_turn) for p in stats.players]
        effects = [(name(p), p.bolts, p.trucks, p.overtakes, p.falls) for p in stats.players]
        undos = [(name(p), p.undos) for p in self.people if p.undos]
        records = []
        for p in self.people:
            # `against` lists the bots. The counts are the games, the wins and the losses.
            records += [(name(p), name(Player(who)), *counts) for who, *counts in p.against_people]
            records += [(name(p), say.bot(bot), *counts) for bot, *counts in p.against]
        title = "stats.games.last" if len(listed) < stats.games else "stats.games"
        return _join_tables(
            _table(say(title, shown=len(listed), count=stats.games), games, "<<<"),
            _table(say("stats.totals"), totals, "<>>>>"),
            _table(say("stats.effects"), [row for row in effects if any(row[1:])], "<>>>>"),
            _table(say("stats.against"), records, "<<>>>"),
            _table(say("stats.undos"), undos, "<>"),
        )

    def errors(self) -> str:
        """Return everyone's error, and each person's progress and mistakes.

        The text is empty if nobody has made a decision.
        """
        say, stats, name = self.say, self.stats, self._name
        errors = [(name(p), p.decisions, percent(p.error)) for p in stats.players if p.decisions]
        trend = [(name(p), *period) for p in self.people for period in _error_trend(p.history)]
        mistakes = [
            (name(p), say(f"kind.{kind}"), times, percent(loss))
            for p in self.people
            for kind, times, loss in p.mistakes
        ]
        accuracy = say("stats.estimated" if stats.estimated else "stats.exact")
        return _join_tables(
            _table(say("stats.errors", accuracy=accuracy), errors, "<>>"),
            _table(say("stats.trend"), trend, "<><"),
            _table(say("stats.mistakes"), mistakes, "<<>>"),
        )

    def _name(self, player: Player | PlayerStats) -> str:
        return self._names[identity(Player(player.name, player.bot))]

    def _game_rows(self, game: Sequence[Performance]) -> list[list[str]]:
        """Return a game's date, winner and scores. Many players' scores take several rows."""
        winners = [self._name(seat.player) for seat in game if seat.result == "won"]
        outcome = winners[0] if winners else self.say(f"stats.{game[0].result}")
        scores = [f"{self._name(seat.player)}: {seat.score}" for seat in game]
        lines = scores[:1]
        for score in scores[1:]:
            if cell_len(f"{lines[-1]}, {score},") <= _SCORES_WIDTH:
                lines[-1] += f", {score}"
            else:
                lines[-1] += ","
                lines.append(score)
        date = f"{game[0].time:%Y-%m-%d %H:%M}"
        return [[date, outcome, lines[0]], *(["", "", line] for line in lines[1:])]


def _table(text: str, rows: Sequence[Sequence[object]], align: str) -> str:
    """Return a titled table, or an empty text if there are no rows.

    The last line of `text` holds the column headings, separated by `|`. The rest is the title.
    """
    title, _, heading = text.rpartition("\n")
    cells = [heading.split("|"), *([*map(str, row)] for row in rows)]
    return f"{title}\n{columns(cells, align)}" if rows else ""


def _join_tables(*tables: str) -> str:
    return "\n\n".join(filter(None, tables))


def _error_trend(games: Sequence[Performance]) -> Iterator[tuple[str, str]]:
    """Yield each period's range of games, such as "1-4", and its mean error with a bar."""
    size = math.ceil(len(games) / _PERIODS)
    errors = {
        start: mean_error(games[start : start + size]) for start in range(0, len(games), size)
    }
    # A period without decisions has the error NaN, and is left out.
    known = {start: error for start, error in errors.items() if not math.isnan(error)}
    for start, error in known.items():
        end = min(start + size, len(games))
        length = round(_BAR_WIDTH * error / max(known.values())) if error else 0
        span = f"{start + 1}-{end}" if end > start + 1 else str(end)
        yield span, f"{percent(error):>6} {'#' * length}"


def check_spreadsheet(path: Path) -> None:
    """Check that the path names a CSV or Excel file that can be written."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InvalidInputError(Message("stats.bad_out", path=path))
    files.check_writable(path)


def write_spreadsheet(stats: Stats, path: Path) -> None:
    """Write the players' totals. A workbook also has sheets for the opponents and the games."""
    players = [
        PLAYER_COLUMNS,
        *([getattr(p, key) for key in PLAYER_COLUMNS] for p in stats.players),
    ]
    content: str | bytes
    if path.suffix.lower() == ".csv":
        content = spreadsheets.as_csv(players)
    else:
        opponents = [(p.name, *row) for p in stats.players for row in p.against_people + p.against]
        games = [list(row_of(seat).values()) for game in stats.history for seat in game]
        sheets: dict[str, spreadsheets.Rows] = {
            "players": players,
            "opponents": [("name", "opponent", "games", "wins", "losses"), *opponents],
            "games": [COLUMNS, *games],
        }
        content = spreadsheets.as_workbook(sheets, float_format="0.00%")
    files.write_atomically(path, content, keep_if_locked=True)
