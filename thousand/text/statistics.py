"""The statistics of many games as text."""

import math
from collections.abc import Iterator, Sequence

from thousand.core.records import Player
from thousand.solving.statistics import Performance, PlayerStats, Stats, mean_error, percent
from thousand.system.text import columns
from thousand.text.words import Words

_PERIODS, _BAR = 5, 30


def report(say: Words, found: Stats, last: int) -> str:
    """The `last` games, everyone's totals, and each person's record, progress and mistakes."""
    if not found.games:
        return say("stats.none")
    people = [player for player in found.players if not player.bot]

    def name(player: PlayerStats) -> str:
        return say.name(Player(player.name, player.bot))

    def table(title: str, heading: str, rows: Sequence[Sequence[object]], align: str) -> list[str]:
        cells = [[say(key) for key in heading.split()], *([*map(str, row)] for row in rows)]
        return [f"{title}\n{columns(cells, align)}"] if rows else []

    listed = found.history[-last:]
    title = "stats.games.last" if len(listed) < found.games else "stats.games"
    parts = [
        *table(
            say(title, shown=len(listed), count=found.games),
            "stats.date stats.seats column.scores stats.winner",
            [_game_row(say, game) for game in listed],
            "<<><",
        ),
        *table(
            say("stats.players"),
            "column.player stats.count stats.wins stats.losses column.decisions stats.error",
            [
                (name(p), p.games, p.wins, p.losses, p.decisions, percent(p.error))
                for p in found.players
            ],
            "<>>>>>",
        ),
        *table(
            say("stats.against"),
            "column.player stats.bot stats.count stats.wins stats.losses",
            [(name(p), say.bot(bot), *counts) for p in people for bot, *counts in p.against],
            "<<>>>",
        ),
        *table(
            say("stats.trend"),
            "column.player stats.span stats.error",
            [(name(p), *period) for p in people for period in _periods(p.history)],
            "<><",
        ),
        *table(
            say("stats.mistakes"),
            "column.player stats.kind stats.times stats.cost",
            [
                (name(p), say(f"kind.{kind}"), times, percent(loss))
                for p in people
                for kind, times, loss in p.mistakes
            ],
            "<<>>",
        ),
    ]
    return "\n\n".join(parts)


def _game_row(say: Words, game: Sequence[Performance]) -> list[str]:
    winners = [say.name(part.player) for part in game if part.result == "won"]
    return [
        f"{game[0].time:%Y-%m-%d %H:%M}",
        " - ".join(say.name(part.player) for part in game),
        ":".join(str(part.score) for part in game),
        winners[0] if winners else say(f"stats.{game[0].result}"),
    ]


def _periods(games: Sequence[Performance]) -> Iterator[tuple[str, str]]:
    """A player's games in a few runs, each with its error and a bar."""
    size = math.ceil(len(games) / _PERIODS)
    errors = {
        start: mean_error(games[start : start + size]) for start in range(0, len(games), size)
    }
    known = {start: error for start, error in errors.items() if not math.isnan(error)}
    for start, error in known.items():
        end = min(start + size, len(games))
        length = round(_BAR * error / max(known.values())) if error else 0
        span = f"{start + 1}-{end}" if end > start + 1 else str(end)
        yield span, f"{percent(error):>6} {'#' * length}"
