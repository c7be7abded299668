"""Sampled games, here or on an executor."""

import dataclasses
import functools
import math
import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import simulator
from solvers.game.simulator import DRAW, UNFINISHED, WON_BY_0, WON_BY_1
from solvers.model import Ints, Progress
from thousand.arena.pairing import MAX_TURNS, GameSettings, Pairing, Played, read_start
from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.errors import warn, whole_number
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import name_of
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 10**12
COMPILED_GAMES, PYTHON_GAMES = 100_000, 1_000

_Z95 = 1.959963984540054


@dataclasses.dataclass(frozen=True, kw_only=True)
class Simulation:
    """What the first-named strategy made of some games. It began the even ones.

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


def count_of(games: int) -> str:
    return "1 game" if games == 1 else f"{games:,} games"


def game_count(games: int | None) -> int | None:
    return None if games is None else whole_number(games, "games", 1, MAX_GAMES)


def turn_limit(max_turns: int) -> int:
    return whole_number(max_turns, "max_turns", 1, 10**9)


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
    rules, games, seed = as_rules(rules), game_count(games), seed_or_new(seed)
    workers, executor = worker_count(workers), work.as_executor(executor)
    terms = GameSettings(seed, read_start(rules, start), turn_limit(max_turns), bool(per_game))
    if per_game and games:
        memory.require(games * 200, f"a row for each of {games:,} games")
    pairing = Pairing.of(rules, (strategy(a), strategy(b)), games)
    result = sample(pairing, terms, games, workers, executor)
    warn_if_unfinished(result.unfinished, terms.max_turns)
    return result


def warn_if_unfinished(count: int, max_turns: int = MAX_TURNS) -> None:
    if count == 1:
        warn(f"1 game was cut off after {max_turns:,} turns, and counts as unfinished")
    elif count:
        warn(f"{count:,} games were cut off after {max_turns:,} turns, and count as unfinished")


def sample(
    pairing: Pairing,
    terms: GameSettings,
    games: int | None,
    workers: int = 1,
    executor: Executor | None = None,
) -> Simulation:
    """`simulate`, for arguments that have been checked."""
    count = games or (COMPILED_GAMES if pairing.matchup else PYTHON_GAMES)
    with progress("Playing") as report:
        parts = _elsewhere(pairing, terms, count, executor, report) if executor else None
        if parts is None and executor:  # each game needs the one before it
            pairing = Pairing(pairing.rules, [p.twin() for p in pairing.players], [])
        if parts is None:
            parts = _here(pairing, terms, count, workers, report)
    return summed_up(pairing, terms, parts)


def _batches(count: int, length: int) -> Iterator[range]:
    return (range(first, min(first + length, count)) for first in range(0, count, length))


def _add(parts: list[Played], part: Played) -> int:
    """Note a batch, and return the games so far. Only batches with rows are worth keeping apart."""
    if parts and not len(part.rows):
        parts[0].tally[:] += part.tally
    else:
        parts.append(part)
    return sum(int(each.tally.sum()) for each in parts)


def _here(
    pairing: Pairing, terms: GameSettings, count: int, workers: int, report: Progress
) -> list[Played]:
    if not pairing.matchup:
        return [pairing.play_and_warn(terms, range(count), report)]
    parts, done = list[Played](), 0

    def watch(_: float = 0.0) -> None:
        work.unless_abandoned(0.0)
        report(done / count)

    batches = _batches(count, min(max(count // (8 * workers), 2_000), 100_000))
    tasks = (functools.partial(pairing.play, terms, games, watch) for games in batches)
    for part in work.results(tasks, None, workers, waiting=watch):
        done = _add(parts, part)
    return parts


def _elsewhere(
    pairing: Pairing, terms: GameSettings, count: int, executor: Executor, report: Progress
) -> list[Played] | None:
    """None if a strategy turns out to depend on more than the seed."""
    rules, players = pairing.rules, pairing.players
    if pairing.matchup:  # making the tables there is quicker than sending them with each task
        made = work.once_per_worker(functools.partial(Pairing.of, rules, players))
        play = functools.partial(_play_compiled, made)
    else:
        play = functools.partial(_play_in_python, work.serialize((rules, players)))
    batches = _batches(count, min(-(-count // 64), 2_000_000 if pairing.matchup else 200))
    tasks = (functools.partial(play, terms, games) for games in batches)
    parts: list[Played] = []
    for part in work.results(tasks, executor, 1):
        if part is None:
            return None
        report(_add(parts, part) / count)
    return parts


def _play_compiled(pairing: work.Task[Pairing], terms: GameSettings, games: range) -> Played | None:
    return pairing().play(terms, games)


def _play_in_python(serialized: bytes, terms: GameSettings, games: range) -> Played | None:
    rules, players = pickle.loads(serialized)  # each task has players of its own
    return Pairing(rules, players, []).play_if_stateless(terms, games)


def summed_up(pairing: Pairing, terms: GameSettings, parts: list[Played]) -> Simulation:
    tally = np.sum([part.tally for part in parts], axis=0)
    count = int(tally.sum())
    total = tally.sum(axis=0).tolist()
    points = total[WON_BY_0] + total[DRAW] / 2
    return Simulation(
        names=(name_of(pairing.players[0]), name_of(pairing.players[1])),
        games=count,
        wins=total[WON_BY_0],
        losses=total[WON_BY_1],
        draws=total[DRAW],
        unfinished=total[UNFINISHED],
        win_rate=_rate(total),
        ci95=(wilson(points, count)[0], wilson(points + total[UNFINISHED], count)[1]),
        first=_rate(tally[0].tolist()),
        second=_rate(tally[1].tolist()),
        seed=terms.seed,
        per_game=_frame(np.concatenate([part.rows for part in parts])) if terms.per_game else None,
    )


def _rate(outcomes: list[int]) -> float:
    finished = sum(outcomes) - outcomes[UNFINISHED]
    return (outcomes[WON_BY_0] + outcomes[DRAW] / 2) / finished if finished else math.nan


def wilson(points: float, games: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest near 0 and 1."""
    spread = _Z95 * math.sqrt(points * (1 - points / games) + _Z95**2 / 4)
    middle, weight = points + _Z95**2 / 2, games + _Z95**2
    low = (middle - spread) / weight if points else 0.0
    return low, (middle + spread) / weight if points < games else 1.0


def _frame(rows: Ints) -> "pd.DataFrame":
    import pandas as pd

    def labels(codes: Ints, *names: str) -> "pd.Categorical[str]":
        return pd.Categorical.from_codes(codes, pd.Index(names))

    return pd.DataFrame(
        {
            "winner": labels(rows[:, simulator.OUTCOME], "a", "b", "draw", "unfinished"),
            "began": labels(np.arange(len(rows)) % 2, "a", "b"),
            "turns": rows[:, simulator.TURNS],
            "score_a": rows[:, simulator.SCORE_0],
            "score_b": rows[:, simulator.SCORE_1],
            "busts_a": rows[:, simulator.BUSTS_0],
            "busts_b": rows[:, simulator.BUSTS_1],
        }
    ).rename_axis("game")
