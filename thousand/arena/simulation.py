"""Sampled games: compiled if both strategies have tables, or else played through `Game`."""

import dataclasses
import functools
import math
import pickle
import secrets
import threading
import warnings
from concurrent.futures import Executor
from typing import TYPE_CHECKING

import numpy as np

from solvers.model import Ints, Progress
from thousand.arena.python_games import play_game
from thousand.core.dice import seed_or_new
from thousand.core.rules import Rules, as_rules
from thousand.errors import whole_number
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies import simulator
from thousand.strategies.base import Bot, name_of
from thousand.strategies.move_table import MoveTable
from thousand.strategies.simulator import DRAW, UNFINISHED, WON_BY_0, WON_BY_1
from thousand.strategies.tabulating import table_of
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

MAX_GAMES = 10**12
MAX_TURNS = 10_000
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
            f"{self.games:,} games with seed {self.seed}: {self.wins:,} won, {self.losses:,} lost, "
            f"{self.draws:,} drawn, {self.unfinished:,} unfinished"
        )


class Pairing:
    """Two strategies, ready to play any of the numbered games."""

    def __init__(
        self, rules: Rules, players: tuple[Bot, Bot], tables: list[MoveTable | None]
    ) -> None:
        self.rules, self.players = rules, players
        a, b = tables
        self.course = simulator.lay_out(rules, (a, b)) if a and b else None

    @classmethod
    def of(cls, rules: Rules, players: tuple[Bot, Bot]) -> "Pairing":
        return cls(rules, players, [table_of(player, rules) for player in players])

    def play(self, seed: int, games: range, max_turns: int, per_game: bool) -> tuple[Ints, Ints]:
        """The outcomes counted by who began, and a row for each game if asked."""
        rows = np.zeros((len(games) * per_game, 6), np.int64)
        if self.course:
            watch: Progress = work.unless_abandoned
            tally = simulator.play(self.course, seed, games, max_turns, rows, watch)
            rows[:, [simulator.SCORE_0, simulator.SCORE_1]] *= self.rules.step
            return tally, rows
        tally = np.zeros((2, 4), np.int64)
        for place, number in enumerate(games):
            row = play_game(self.rules, self.players, seed, number, max_turns)
            tally[number % 2, row[simulator.OUTCOME]] += 1
            if per_game:
                rows[place] = row
        return tally, rows


_unpacking = threading.Lock()


@functools.lru_cache(maxsize=1)
def _unpack(serialized: bytes) -> Pairing:
    _, rules, players = pickle.loads(serialized)
    return Pairing.of(rules, players)


def _play_elsewhere(serialized: bytes, *job: object) -> tuple[Ints, Ints]:
    """A worker makes the tables once, which is quicker than being sent them with each task."""
    with _unpacking:
        pairing = _unpack(serialized)
    return pairing.play(*job)  # type: ignore[arg-type]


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
) -> Simulation:
    """Play games with fair dice. A seed gives the same result on any workers or executor.

    `games` defaults to 100,000, or 1,000 if they must be played in Python. `per_game` adds a
    DataFrame with a row for each. A game is cut off after `max_turns`, both players' together.
    """
    rules, games, seed = as_rules(rules), game_count(games), seed_or_new(seed)
    workers, executor = worker_count(workers), work.as_executor(executor)
    max_turns = turn_limit(max_turns)
    if per_game and games:
        memory.require(games * 200, f"a row for each of {games:,} games")
    pairing = Pairing.of(rules, (strategy(a), strategy(b)))
    result = sample(pairing, games, seed, workers, executor, bool(per_game), max_turns)
    warn_if_unfinished(result.unfinished, max_turns)
    return result


def warn_if_unfinished(count: int, max_turns: int = MAX_TURNS) -> None:
    if count:
        message = f"{count:,} games were cut off after {max_turns:,} turns, and count as unfinished"
        warnings.warn(message, stacklevel=3)


def sample(
    pairing: Pairing,
    games: int | None,
    seed: int,
    workers: int = 1,
    executor: Executor | None = None,
    per_game: bool = False,
    max_turns: int = MAX_TURNS,
) -> Simulation:
    """`simulate`, for arguments that have been checked."""
    compiled = pairing.course is not None
    count = games or (COMPILED_GAMES if compiled else PYTHON_GAMES)
    if executor is None:
        play = pairing.play
        length = min(max(count // (8 * workers), 2_000), 100_000) if compiled else 1
    else:  # the token keeps a worker from reusing the tables of a function that has since changed
        serialized = work.serialize((secrets.token_hex(), pairing.rules, pairing.players))
        play = functools.partial(_play_elsewhere, serialized)
        length = min(-(-count // 64), 2_000_000 if compiled else 200)
    tasks = (
        functools.partial(play, seed, range(first, min(first + length, count)), max_turns, per_game)
        for first in range(0, count, length)
    )
    tally, rows = np.zeros((2, 4), np.int64), []
    with progress("Playing") as report:
        for counted, part in work.results(tasks, executor, workers if compiled else 1):
            tally += counted
            rows += [part] * per_game
            report(int(tally.sum()) / count)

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
        ci95=(_wilson(points, count)[0], _wilson(points + total[UNFINISHED], count)[1]),
        first=_rate(tally[0].tolist()),
        second=_rate(tally[1].tolist()),
        seed=seed,
        per_game=_frame(np.concatenate(rows)) if per_game else None,
    )


def _rate(outcomes: list[int]) -> float:
    finished = sum(outcomes) - outcomes[UNFINISHED]
    return (outcomes[WON_BY_0] + outcomes[DRAW] / 2) / finished if finished else math.nan


def _wilson(points: float, games: int) -> tuple[float, float]:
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
