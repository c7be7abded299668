"""Sampling the games of a `Lineup`, which holds the players and settings, and summing them up.

Games are numbered, and a game's dice depend only on the seed and its number. So `sample` can cut
them into batches for threads or for an executor, and the result is the same. `play` plays a batch:
in the simulator if the lineup is *compiled* to tables of moves, and otherwise in Python.

A game's *outcome* is the winner's seat, or `DRAW` (-2), or `UNFINISHED` (-1). A game's *row* holds
its outcome, its number of turns, each seat's score in points, and each seat's number of busts.
"""

import functools
import math
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from solvers.game import simulator
from solvers.game.simulator import DRAW, OUTCOME, SCORES, UNFINISHED
from solvers.model import Ints, Progress
from thousand.arena import python_games
from thousand.arena.lineups import MAX_TURNS, Lineup, line_up
from thousand.core.game import Game
from thousand.errors import warn
from thousand.system import work
from thousand.system.progress import progress

_Z95 = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# An executor gets enough batches to keep a cluster busy, each of at most a second or two of games.
_FEWEST_REMOTE_BATCHES = 64
_LARGEST_REMOTE_BATCH, _LARGEST_REMOTE_PYTHON_BATCH = 2_000_000, 200
# Each thread gets several batches of compiled games, so that all threads finish together.
_BATCHES_PER_THREAD = 8
_SMALLEST_LOCAL_BATCH, _LARGEST_LOCAL_BATCH = 2_000, 100_000


class Played(NamedTuple):
    """The results of some games."""

    # `tally[seat, outcome]` counts the games that this seat began and that ended so. Being
    # negative, `DRAW` and `UNFINISHED` index the last two columns.
    tally: Ints
    rows: Ints  # There is a row for each game if the settings ask for that, and otherwise none.
    warnings: list[str]  # These say if a strategy's memory or a global generator affected play.

    @property
    def games(self) -> int:
        return int(self.tally.sum())

    @property
    def unfinished(self) -> int:
        return int(self.tally[:, UNFINISHED].sum())

    def share(self, player: int, began: int | None = None) -> float:
        """Return a player's share of the finished games, or of those that one seat `began`."""
        outcomes = self.tally.sum(axis=0) if began is None else self.tally[began]
        finished = int(outcomes.sum() - outcomes[UNFINISHED])
        return self._credit(outcomes, player) / finished if finished else math.nan

    def interval(self, player: int) -> tuple[float, float]:
        """Return the 95% interval of a player's share. Unfinished games may go either way."""
        credit = self._credit(self.tally.sum(axis=0), player)
        low, _ = _wilson(credit, self.games)
        _, high = _wilson(credit + self.unfinished, self.games)
        return low, high

    def _credit(self, outcomes: Ints, player: int) -> float:
        """Return a player's wins, plus an equal share of the draws."""
        seats = len(self.tally)
        return float(outcomes[player] + outcomes[DRAW] / seats)


def sample(lineup: Lineup, workers: int = 1, executor: Executor | None = None) -> Played:
    """Play all of a lineup's games. The result does not depend on `workers` or `executor`."""
    tally, no_rows = _zeros(lineup, row_count=0)
    all_rows = [no_rows]
    with progress("Playing") as report:
        for batch in _play_in_batches(lineup, workers, executor, report):
            if batch is None:  # A worker found that each game depends on the one before it.
                with_fresh_memory = [player.twin() for player in lineup.players]
                return sample(Lineup(with_fresh_memory, lineup.settings))  # Start again, in order.
            tally += batch.tally
            if lineup.settings.per_game:
                all_rows.append(batch.rows)
            for warning in batch.warnings:
                warn(warning)
    return Played(tally, np.concatenate(all_rows), warnings=[])


def _play_in_batches(
    lineup: Lineup, workers: int, executor: Executor | None, report: Progress
) -> Iterable[Played | None]:
    """Play the games on the executor, or on threads, or here, and give each batch's result."""
    games = range(lineup.games)
    if not (executor or lineup.is_compiled):
        return [play(lineup, games, report)]  # Users' code stays on this thread, in one batch.
    play_games: Callable[[range], Played | None]
    if executor:
        play_games = functools.partial(play_on_worker, _remade_on_workers(lineup))
        largest = _LARGEST_REMOTE_BATCH if lineup.is_compiled else _LARGEST_REMOTE_PYTHON_BATCH
        size = min(math.ceil(len(games) / _FEWEST_REMOTE_BATCHES), largest)
    else:
        play_games = functools.partial(play, lineup)
        size = len(games) // (_BATCHES_PER_THREAD * workers)
        size = min(max(size, _SMALLEST_LOCAL_BATCH), _LARGEST_LOCAL_BATCH)

    def play_batch(first_game: int) -> Played | None:
        return play_games(games[first_game : first_game + size])

    return work.run_each(play_batch, games[::size], executor, workers, report)


def play(
    lineup: Lineup,
    games: range,
    report: Progress = work.unless_abandoned,
    on_turns: Callable[[Ints], None] | None = None,
) -> Played:
    """Play the games with these numbers, on this thread.

    `report` is told the share done. The default only raises if the caller has given the work up.
    If `on_turns` is given, it is called now and then with an array of the latest turns. For each
    turn, that holds the game's number and the scores, in steps, at which the turn began.
    """
    settings, seats = lineup.settings, len(lineup.players)
    tally, rows = _zeros(lineup, row_count=len(games) if settings.per_game else 0)
    if lineup.is_compiled:
        # With three or more players, the simulator estimates `optimal`'s moves from these values.
        valuations = {seat: values.valuation for seat, values in lineup.estimating.items()}
        tally = simulator.play(
            lineup.matchup, settings.seed, games, settings.max_turns, lineup.start, rows, report,
            on_turns, valuations,
        )  # fmt: skip
        rows[:, SCORES : SCORES + seats] *= settings.rules.step  # The simulator counts in steps.
        return Played(tally, rows, warnings=[])

    def write_down(number: int, game: Game) -> None:
        index, row = games.index(number), python_games.row_of(game)
        seat_that_began = number % seats
        tally[seat_that_began, row[OUTCOME]] += 1
        if settings.per_game:
            rows[index] = row
        if on_turns:
            on_turns(python_games.turns_of(number, game))
        report((index + 1) / len(games))

    warnings = python_games.play_each(lineup.players, settings, games, write_down)
    return Played(tally, rows, warnings)


def _zeros(lineup: Lineup, row_count: int) -> tuple[Ints, Ints]:
    """Return an empty tally, and room for the rows of so many games."""
    seats = len(lineup.players)
    tally = np.zeros((seats, seats + 2), np.int64)
    # `SCORES` is the column of the first score. Each seat has a score and a number of busts.
    return tally, np.zeros((row_count, SCORES + 2 * seats), np.int64)


def _remade_on_workers(lineup: Lineup) -> work.Task[Lineup]:
    """Return a task that rebuilds the lineup on a worker, which is quicker than sending tables."""
    if lineup.is_compiled:
        return work.once_per_worker(functools.partial(line_up, lineup.players, lineup.settings))
    return functools.partial(Lineup, lineup.players, lineup.settings)


def play_on_worker(make_lineup: work.Task[Lineup], games: range | None = None) -> Played | None:
    """Play some of a lineup's games, or all. Return None if more than the seed decides them.

    That happens if a strategy remembers earlier games, or draws from a global generator. Each game
    then depends on the one before it, so the caller must play them all itself, in order.
    """
    lineup = make_lineup()
    players_in_python = [] if lineup.is_compiled else lineup.players
    memories_before = [python_games.memory_of(player) for player in players_in_python]
    played = play(lineup, games or range(lineup.games))
    memories_after = [python_games.memory_of(player) for player in players_in_python]
    return played if memories_before == memories_after and not played.warnings else None


def _wilson(wins: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval, which stays accurate for shares near 0 and 1."""
    spread = _Z95 * math.sqrt(wins * (1 - wins / games) + _Z95**2 / 4)
    middle, weight = wins + _Z95**2 / 2, games + _Z95**2
    # With no wins or no losses, that end is set to exactly 0 or 1, which rounding could miss.
    low = (middle - spread) / weight if wins else 0.0
    high = (middle + spread) / weight if wins < games else 1.0
    return low, high


def count_of(games: int) -> str:
    return "1 game" if games == 1 else f"{games:,} games"


def sampled_from(games: int, seed: int | None) -> str:
    return f"sampled from {count_of(games)} with seed {seed}"


def warn_if_unfinished(count: int, max_turns: int = MAX_TURNS) -> None:
    if count:
        were, verb = ("was", "counts") if count == 1 else ("were", "count")
        warn(
            f"{count_of(count)} {were} cut off after {max_turns:,} turns, and {verb} as unfinished"
        )
