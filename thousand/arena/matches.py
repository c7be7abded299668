"""One strategy against another, from both seats."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

from solvers.game import bundles, evaluate
from solvers.turn.forward import Outcomes
from thousand.arena.pairing import GameSettings, Pairing, read_start
from thousand.arena.simulation import Simulation, count_of, game_count, sample, warn_if_unfinished
from thousand.core.compiled import compile_rules
from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.errors import switch
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import Bot, name_of
from thousand.strategies.move_table import MoveTable
from thousand.strategies.tabulating import exact_table, table_bytes, table_of
from thousand.system import memory
from thousand.system.progress import progress
from thousand.system.threads import worker_count

GAMES_IN_PLACE_OF_EXACT = 1_000_000
_PAIRING_BYTES = 1_500  # for the result of one that is sampled, and for its place in a file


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
                f"sampled from {count_of(self.games or 0)} with seed {self.seed}; "
                f"95% interval {self.ci95[0]:.2%} to {self.ci95[1]:.2%}"
            )
        seats = ((self.first, "first"), (self.second, "second"))
        known = [f"{chance:.2%} going {seat}" for chance, seat in seats if math.isfinite(chance)]
        overall = f"{self.overall:.2%}" if math.isfinite(self.overall) else "no game finished"
        heading = f"{self.names[0]} against {self.names[1]}: {overall} ({how})"
        return f"{heading}\n{', '.join(known)}".rstrip()


class MatchSettings(NamedTuple):
    """How the pairings of one piece of work are to be measured."""

    rules: Rules
    terms: GameSettings
    games: int | None
    exact: bool  # whether to try for exact results
    require_exact: bool  # whether a strategy that can only be sampled is an error

    def games_for(self, pairing: Pairing) -> int | None:
        too_large = pairing.matchup is not None and not is_small(self.rules)
        return self.games or (GAMES_IN_PLACE_OF_EXACT if too_large else None)


def is_small(rules: Rules) -> bool:
    """Whether matches are exact by default."""
    return evaluate.is_quick(compile_rules(rules).board)


def method_for(
    rules: Rules | None,
    games: int | None,
    seed: int | None,
    exact: bool = False,
    start: Sequence[Score] | None = None,
) -> MatchSettings:
    rules, games, exact = as_rules(rules), game_count(games), switch(exact, "exact")
    terms = GameSettings(seed_or_new(seed), read_start(rules, start))
    return MatchSettings(rules, terms, games, exact or is_small(rules), exact)


class Ready(NamedTuple):
    """A strategy made ready: `outcomes` if it is to be evaluated exactly, `table` if it has one."""

    outcomes: Outcomes | None
    table: MoveTable | None


def prepare(player: Bot, method: MatchSettings, keep_table: bool = True) -> Ready:
    exact = method.exact and player.is_exact
    if not (exact or keep_table or method.require_exact):
        return Ready(None, None)
    if method.require_exact:
        table: MoveTable | None = exact_table(player, method.rules)
    else:
        table = table_of(player, method.rules, with_outcomes=exact)
    return Ready(table.outcomes if table and exact else None, table if keep_table else None)


def as_match(found: Simulation) -> Match:
    same = ("names", "first", "second", "ci95", "games", "unfinished", "seed")
    return Match(overall=found.win_rate, exact=False, **{key: getattr(found, key) for key in same})


def sampled_match(pairing: Pairing, method: MatchSettings, workers: int) -> Match:
    return as_match(sample(pairing, method.terms, method.games_for(pairing), workers))


def _sampled_here(pairing: Pairing, method: MatchSettings) -> Match:
    found = sampled_match(pairing, method, worker_count(None))
    warn_if_unfinished(found.unfinished)
    return found


def play_match(players: Sequence[Bot], a: Ready, b: Ready, method: MatchSettings) -> Match:
    if a.outcomes is None or b.outcomes is None:
        return _sampled_here(Pairing(method.rules, players, [a.table, b.table]), method)
    compiled = compile_rules(method.rules)
    i, j = (compiled.number[standing] for standing in method.terms.start)
    with progress("Playing") as report:
        first, second = evaluate.match(compiled.board, a.outcomes, b.outcomes, report, (i, j))
    names = name_of(players[0]), name_of(players[1])
    return Match(names=names, first=first, second=second, overall=(first + second) / 2)


def match(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    start: Sequence[Score] | None = None,
    exact: bool = False,
) -> Match:
    """A's chance against B: exact if both allow it, or else sampled by `games` and `seed`.

    A large game in which scores can fall is sampled too, unless `exact` is True. `start` is A's
    and B's scores as the game begins.
    """
    method, players = method_for(rules, games, seed, exact, start), [strategy(a), strategy(b)]
    if not method.exact:
        return _sampled_here(Pairing.of(method.rules, players, method.games), method)
    check_room(players, method.rules)
    return play_match(players, prepare(players[0], method), prepare(players[1], method), method)


def check_room(players: list[Bot], rules: Rules, at_once: int = 2, exact: bool = True) -> None:
    """Refuse a field that cannot play these rules, or whose tables would not fit in memory."""
    for player in players:
        player.check(rules)
    board = compile_rules(rules).board
    making, keeping = zip(*(table_bytes(player, rules) for player in players), strict=True)
    size = sum(sorted(making)[-at_once:])
    if exact:
        size += sum(keeping) + evaluate.memory(board) * (at_once if len(players) > 2 else 1)
    if len(players) > 2 and board.rising:
        size += at_once * bundles.memory(board.longest)
    if not (exact and all(player.is_exact for player in players)):
        size += sum(keeping)  # the tables are kept too, with their rows
    size += _PAIRING_BYTES * len(players) ** 2 // 2
    memory.require(size, "this work" if len(players) < 3 else f"a field of {len(players):,}")
