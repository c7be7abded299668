"""Two to eight strategies at one table, each from every seat."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor

import numpy as np

from solvers.game import races
from solvers.model import Floats
from thousand.arena.lineups import line_up, read_settings
from thousand.arena.runner import sample, sampled_from, warn_if_unfinished
from thousand.core.compiled import compile_rules
from thousand.core.positions import read_seats
from thousand.core.rules import Rules
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, short_repr
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import name_of
from thousand.system import work
from thousand.system.text import columns
from thousand.system.threads import worker_count

_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th")


@dataclasses.dataclass(frozen=True, kw_only=True)
class GroupMatch:
    """Each strategy's share of the wins: `overall`, and `by_seat[strategy][seat]`.

    Seat 0 moves first. A draw is shared equally. If the result is not `exact`, it was sampled, and
    the last four fields say how; `ci95` then has an interval for each strategy's `overall`.
    """

    rules: Rules = dataclasses.field(repr=False)
    names: tuple[str, ...]
    overall: tuple[float, ...]
    by_seat: tuple[tuple[float, ...], ...]
    exact: bool = True
    ci95: tuple[tuple[float, float], ...] | None = None
    games: int | None = None
    unfinished: int = 0
    seed: int | None = None

    def __str__(self) -> str:
        ordinals = _ORDINALS[: len(self.names)]
        rows = [["Strategy", "Wins", *(f"As {ordinal}" for ordinal in ordinals)]]
        for name, overall, by_seat in zip(self.names, self.overall, self.by_seat, strict=True):
            rows.append([name, *map(_percent, (overall, *by_seat))])
        how = "exact"
        if self.games and self.ci95:
            how = sampled_from(self.games, self.seed)
            intervals = (f"{low:.2%} to {high:.2%}" for low, high in self.ci95)
            for row, interval in zip(rows, ["95% interval", *intervals], strict=True):
                row.insert(2, interval)  # This column comes after the wins.
        alignments = "<" + ">" * (len(rows[0]) - 1)
        table = columns(rows, alignments)
        return f"Shares of the wins at a table of {len(self.names)} ({how})\n{table}"


def _percent(share: float) -> str:
    return f"{share:.2%}" if math.isfinite(share) else "-"


def group_match(
    strategies: Iterable[StrategyLike],
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    start: Sequence[Score] | None = None,
    executor: Executor | None = None,
) -> GroupMatch:
    """Seat two to eight strategies in this order round a table. Each begins a game in turn.

    The result is exact for a race: no score can fall, nobody looks at the others or uses chance,
    and games are not extremely long. Otherwise `games` are sampled in all: 100,000 by default, or
    1,000 if they must be played in Python. `start` has a score for each strategy. A seed gives the
    same result on any executor.
    """
    if isinstance(strategies, str | Mapping) or not isinstance(strategies, Iterable):
        raise InvalidInputError(
            f"a group match takes a list of strategies, not {short_repr(strategies)}"
        )
    given, executor = list(strategies), work.as_executor(executor)
    seats = read_seats(len(given))
    # `always_sample` turns off the exact match of two players. A race is still exact, below.
    settings = read_settings(rules, games, seed, start, always_sample=True, seats=seats)
    lineup = line_up([strategy(source) for source in given], settings)
    names, players = tuple(map(name_of, lineup.players)), range(seats)
    rules = settings.rules
    if lineup.is_race:
        outcomes = [table.outcomes for table in lineup.tables]
        chances = races.group_chances(compile_rules(rules).board, outcomes, lineup.start)
        if chances is not None:  # It is None if the race is too long to be exact.
            overall = tuple(chances.mean(axis=1).tolist())
            return GroupMatch(rules=rules, names=names, overall=overall, by_seat=_by_seat(chances))
    played = sample(lineup, worker_count(None), executor)
    warn_if_unfinished(played.unfinished)
    shares = np.array([[played.share(player, began) for began in players] for player in players])
    return GroupMatch(
        rules=rules,
        names=names,
        overall=tuple(played.share(player) for player in players),
        by_seat=_by_seat(shares),
        exact=False,
        ci95=tuple(played.interval(player) for player in players),
        games=played.games,
        unfinished=played.unfinished,
        seed=settings.seed,
    )


def _by_seat(shares: Floats) -> tuple[tuple[float, ...], ...]:
    """Turn shares by player and by who began into shares by player and by that player's seat."""
    seats = range(len(shares))
    # A player sits in `seat` when number `player - seat` begins. A negative index wraps round.
    return tuple(tuple(float(shares[player, player - seat]) for seat in seats) for player in seats)
