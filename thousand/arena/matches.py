"""One strategy against another, from both seats."""

import dataclasses
from typing import NamedTuple

from solvers.game import bundles, evaluate
from solvers.turn.forward import Ends
from thousand.arena.simulation import Pairing, game_count, sample, warn_if_unfinished
from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.core.tables import tables_for
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import Bot, name_of
from thousand.strategies.move_table import MoveTable
from thousand.strategies.tabulating import table_bytes, table_of
from thousand.system import memory
from thousand.system.progress import progress
from thousand.system.threads import worker_count


@dataclasses.dataclass(frozen=True, kw_only=True)
class Match:
    """The first-named strategy's chance going `first` and `second`, and `overall`.

    If it is not `exact`, it was sampled, and the last four fields say how.
    """

    names: tuple[str, str]
    first: float
    second: float
    overall: float
    exact: bool = True
    ci95: tuple[float, float] | None = None
    games: int | None = None
    unfinished: int = 0
    seed: int | None = None

    def __str__(self) -> str:
        how = "exact"
        if self.ci95:
            how = (
                f"sampled from {self.games:,} games with seed {self.seed}; "
                f"95% interval {self.ci95[0]:.2%} to {self.ci95[1]:.2%}"
            )
        return (
            f"{self.names[0]} against {self.names[1]}: {self.overall:.2%} ({how})\n"
            f"{self.first:.2%} going first, {self.second:.2%} going second"
        )


class Entrant(NamedTuple):
    """A strategy made ready: `ends` if it can be evaluated exactly, `table` if it has one."""

    ends: Ends | None
    table: MoveTable | None


def prepare(player: Bot, rules: Rules, keep_table: bool = True) -> Entrant:
    table = table_of(player, rules)
    ends = table.ends if table and player.is_exact else None
    return Entrant(ends, table if keep_table else None)


def sampled_match(pairing: Pairing, games: int | None, seed: int, workers: int) -> Match:
    found = sample(pairing, games, seed, workers)
    same = ("names", "first", "second", "ci95", "games", "unfinished", "seed")
    return Match(overall=found.win_rate, exact=False, **{key: getattr(found, key) for key in same})


def play_match(
    players: tuple[Bot, Bot],
    entrants: tuple[Entrant, Entrant],
    rules: Rules,
    games: int | None,
    seed: int,
) -> Match:
    a, b = entrants
    if a.ends is None or b.ends is None:
        found = sampled_match(
            Pairing(rules, players, [a.table, b.table]), games, seed, worker_count(None)
        )
        warn_if_unfinished(found.unfinished)
        return found
    with progress("Playing") as report:
        first, second = evaluate.match(a.ends, b.ends, report)
    names = name_of(players[0]), name_of(players[1])
    return Match(names=names, first=first, second=second, overall=(first + second) / 2)


def match(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
) -> Match:
    """A's chance against B: exact if both allow it, or else sampled by `games` and `seed`."""
    rules, games, seed = as_rules(rules), game_count(games), seed_or_new(seed)
    players = strategy(a), strategy(b)
    check_room(list(players), rules)
    entrants = prepare(players[0], rules), prepare(players[1], rules)
    return play_match(players, entrants, rules, games, seed)


def check_room(players: list[Bot], rules: Rules, at_once: int = 2) -> None:
    """Refuse a field that cannot play these rules, or whose tables would not fit in memory."""
    for player in players:
        player.check(rules)
    making, keeping = zip(*(table_bytes(rules, p._opponents(rules)) for p in players), strict=True)
    copies = 1 if all(player.is_exact for player in players) else 2
    size = sum(sorted(making)[-at_once:]) + copies * sum(keeping)
    if len(players) > 2:
        size += at_once * bundles.memory(tables_for(rules).steps)
    memory.require(size, "this work" if len(players) < 3 else f"a field of {len(players):,}")
