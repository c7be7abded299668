"""One strategy against another, from both seats: `match` and `simulate`."""

import dataclasses
import math
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import numpy as np

from solvers.game import evaluate
from solvers.game.simulator import DRAW, OUTCOME
from solvers.model import Ints
from thousand.arena.lineups import MAX_TURNS, Lineup, line_up, read_settings, turn_limit
from thousand.arena.runner import Played, count_of, sample, sampled_from, warn_if_unfinished
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.core.standings import Score
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import name_of
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

_ROW_BYTES = 200  # One game's row takes this much on its way into a DataFrame.
_A, _B = 0, 1  # These number the two strategies in a lineup, and in the results of its games.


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
        if self.games and self.ci95:
            low, high = self.ci95
            how = f"{sampled_from(self.games, self.seed)}; 95% interval {low:.2%} to {high:.2%}"
        seats = ((self.first, "first"), (self.second, "second"))
        known = [f"{chance:.2%} going {seat}" for chance, seat in seats if math.isfinite(chance)]
        overall = f"{self.overall:.2%}" if math.isfinite(self.overall) else "no game finished"
        heading = f"{self.names[0]} against {self.names[1]}: {overall} ({how})"
        return f"{heading}\n{', '.join(known)}".rstrip()


@dataclasses.dataclass(frozen=True, kw_only=True)
class Simulation:
    """The first-named strategy's results in some games. It began games 0, 2, 4 and so on.

    `win_rate` counts a draw as half and leaves `unfinished` games out; `ci95` allows for them to
    have gone either way. `first` and `second` are the win rates in each seat.
    """

    names: tuple[str, str]
    games: int
    wins: int
    losses: int
    draws: int
    unfinished: int
    win_rate: float
    ci95: tuple[float, float]
    first: float
    second: float
    seed: int
    per_game: "pd.DataFrame | None" = dataclasses.field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        rate = f"{self.win_rate:.2%}" if self.unfinished < self.games else "no game finished"
        return (
            f"{self.names[0]} against {self.names[1]}: {rate} "
            f"(sampled; 95% interval {self.ci95[0]:.2%} to {self.ci95[1]:.2%})\n"
            f"{count_of(self.games)} with seed {self.seed}: {self.wins:,} won, "
            f"{self.losses:,} lost, {self.draws:,} drawn, {self.unfinished:,} unfinished"
        )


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
    settings = read_settings(rules, games, seed, start, exact=exact)
    return play_match(line_up([strategy(a), strategy(b)], settings))


def play_match(lineup: Lineup) -> Match:
    """Evaluate two seated players exactly if their lineup allows it, or else sample games."""
    names = name_of(lineup.players[_A]), name_of(lineup.players[_B])
    if not lineup.is_exact:
        played = sample(lineup, worker_count(None))
        warn_if_unfinished(played.unfinished)
        return Match(
            names=names, overall=played.share(_A), exact=False, **_sampled_fields(lineup, played)
        )
    board = compile_rules(lineup.settings.rules).board
    a, b = (table.outcomes for table in lineup.tables)
    start_a, start_b = lineup.start
    with progress("Playing") as report:
        first, second = evaluate.match(board, a, b, report, (start_a, start_b), worker_count(None))
    return Match(names=names, first=first, second=second, overall=(first + second) / 2)


def simulate(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    per_game: bool = False,
    max_turns: int = MAX_TURNS,
    start: Sequence[Score] | None = None,
) -> Simulation:
    """Play games with fair dice. A seed gives the same result on any workers or executor.

    `games` defaults to 100,000, or 1,000 if they must be played in Python. `per_game` adds a
    DataFrame with a row for each. A game is cut off after `max_turns`, both players' together.
    `start` is A's and B's scores as each game begins.
    """
    settings = read_settings(rules, games, seed, start, always_sample=True)
    settings = settings._replace(max_turns=turn_limit(max_turns), per_game=bool(per_game))
    workers, executor = worker_count(workers), work.as_executor(executor)
    if per_game and settings.games:
        memory.require(settings.games * _ROW_BYTES, f"a row for each of {settings.games:,} games")
    lineup = line_up([strategy(a), strategy(b)], settings)
    played = sample(lineup, workers, executor)
    warn_if_unfinished(played.unfinished, settings.max_turns)
    counts = played.tally.sum(axis=0).tolist()  # The index is the winner, or `DRAW`.
    return Simulation(
        names=(name_of(lineup.players[_A]), name_of(lineup.players[_B])),
        wins=counts[_A],
        losses=counts[_B],
        draws=counts[DRAW],
        win_rate=played.share(_A),
        per_game=_frame(played.rows) if per_game else None,
        **_sampled_fields(lineup, played),
    )


def _sampled_fields(lineup: Lineup, played: Played) -> dict[str, Any]:
    """Return the fields that a sampled `Match` and a `Simulation` share."""
    return {
        "first": played.share(_A, began=_A),
        "second": played.share(_A, began=_B),
        "ci95": played.interval(_A),
        "games": played.games,
        "unfinished": played.unfinished,
        "seed": lineup.settings.seed,
    }


def _frame(rows: Ints) -> "pd.DataFrame":
    """Turn the rows of numbers, one for each game, into `Simulation.per_game`."""
    import pandas as pd

    columns = ["winner", "turns", "score_a", "score_b", "busts_a", "busts_b"]
    frame = pd.DataFrame(rows, columns=columns).rename_axis("game")
    outcomes = pd.Index(["a", "b", "draw", "unfinished"])
    # A draw is coded -2 and an unfinished game -1, so the modulo gives them the last two labels.
    frame["winner"] = pd.Categorical.from_codes(rows[:, OUTCOME] % len(outcomes), outcomes)
    frame["began"] = pd.Categorical.from_codes(np.arange(len(rows)) % 2, outcomes[:2])
    return frame[["winner", "began", *columns[1:]]]
