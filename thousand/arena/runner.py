"""The runner, which samples the games of any `Lineup` and sums them up.

Games are numbered, and a game's dice depend only on the seed and its number. So `sample` can cut
them into batches for threads or for an executor, and the result is the same. `play` plays a batch.
"""

import functools
import math
from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from solvers.game import simulator
from solvers.game.simulator import DRAW, SCORES, UNFINISHED
from solvers.model import Ints, Progress
from thousand.arena import python_games
from thousand.arena.lineups import MAX_TURNS, Lineup, line_up
from thousand.errors import warn
from thousand.system import work
from thousand.system.progress import progress

_Z95 = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# An executor gets enough batches to keep a cluster busy, each of at most a second or two of games.
_FEWEST_REMOTE_BATCHES = 64
_LARGEST_REMOTE_COMPILED_BATCH, _LARGEST_REMOTE_PYTHON_BATCH = 2_000_000, 200
# Each thread gets several batches of compiled games, so that all threads finish together.
_BATCHES_PER_THREAD = 8
_SMALLEST_LOCAL_BATCH, _LARGEST_LOCAL_BATCH = 2_000, 100_000


class Played(NamedTuple):
    """The results of some games. An *outcome* is the winner's seat, `DRAW` or `UNFINISHED`."""

    tally: Ints  # This counts the games by the seat that began and by outcome.
    rows: Ints  # If asked for, each game has its outcome, turns, scores in points, and busts.
    warnings: list[str]  # These say why the seed alone did not fix the games.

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
        return self._points(outcomes, player) / finished if finished else math.nan

    def interval(self, player: int) -> tuple[float, float]:
        """Return the 95% interval of a player's share. Unfinished games may go either way."""
        points = self._points(self.tally.sum(axis=0), player)
        low, _ = _wilson(points, self.games)
        _, high = _wilson(points + self.unfinished, self.games)
        return low, high

    def _points(self, outcomes: Ints, player: int) -> float:
        """Return a player's wins, plus an equal share of the draws."""
        seats = len(self.tally)
        return float(outcomes[player] + outcomes[DRAW] / seats)


def _wilson(points: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval, which stays accurate for shares near 0 and 1."""
    spread = _Z95 * math.sqrt(points * (1 - points / games) + _Z95**2 / 4)
    middle, weight = points + _Z95**2 / 2, games + _Z95**2
    # With no wins or no losses, that end is set to exactly 0 or 1, which rounding could miss.
    low = (middle - spread) / weight if points else 0.0
    high = (middle + spread) / weight if points < games else 1.0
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


def sample(lineup: Lineup, workers: int = 1, executor: Executor | None = None) -> Played:
    """Play all of a lineup's games. The result does not depend on `workers` or `executor`."""
    games = range(lineup.games)
    total, all_rows = _empty_result(lineup, row_count=0), []
    with progress("Playing") as report:
        play_batch: Callable[[range], Played | None]
        if executor:
            play_batch = functools.partial(play_on_worker, _remade_on_workers(lineup))
            size = _remote_batch_size(lineup)
        elif lineup.is_compiled:
            play_batch = functools.partial(play, lineup)
            size = len(games) // (_BATCHES_PER_THREAD * workers)
            size = min(max(size, _SMALLEST_LOCAL_BATCH), _LARGEST_LOCAL_BATCH)
        else:  # Users' code stays on this thread, and sees all the games in their order.
            play_batch = functools.partial(play, lineup, progress=report)
            size, workers = len(games), 1
        play_from = functools.partial(_play_from, play_batch, games, size)
        for batch in work.run_each(play_from, games[::size], executor, workers, report):
            if batch is None:  # The games depend on earlier ones, so start again on this thread.
                return sample(Lineup([player.twin() for player in lineup.players], lineup.settings))
            total.tally[:] += batch.tally
            if lineup.settings.per_game:
                all_rows.append(batch.rows)
            for warning in batch.warnings:
                warn(warning)
    return total._replace(rows=np.concatenate([total.rows, *all_rows]))


def _remote_batch_size(lineup: Lineup) -> int:
    most = _LARGEST_REMOTE_COMPILED_BATCH if lineup.is_compiled else _LARGEST_REMOTE_PYTHON_BATCH
    return min(math.ceil(lineup.games / _FEWEST_REMOTE_BATCHES), most)


def _play_from(
    play_batch: Callable[[range], Played | None], games: range, size: int, first: int
) -> Played | None:
    return play_batch(games[first : first + size])


def play(
    lineup: Lineup,
    games: range,
    progress: Progress = work.unless_abandoned,
    follow: Callable[[Ints], None] | None = None,
) -> Played:
    """Play the games with these numbers, on this thread.

    `follow` is called with batches of turns. A turn is the game's number and the scores in steps.
    """
    settings, seats = lineup.settings, len(lineup.players)
    tally, rows, _ = _empty_result(lineup, len(games) if settings.per_game else 0)
    if not lineup.is_compiled:
        return Played(tally, rows, python_games.play(lineup, games, tally, rows, progress, follow))
    valuations = {seat: values.valuation for seat, values in lineup.estimating.items()}
    tally = simulator.play(
        lineup.matchup, settings.seed, games, settings.max_turns, lineup.start, rows, progress,
        follow, valuations,
    )  # fmt: skip
    rows[:, SCORES : SCORES + seats] *= settings.rules.step  # The simulator counts in steps.
    return Played(tally, rows, [])


def _empty_result(lineup: Lineup, row_count: int) -> Played:
    """Return a result of zeros, with room for the rows of so many games."""
    seats = len(lineup.players)
    tally = np.zeros((seats, seats + 2), np.int64)  # Two columns count drawn and unfinished games.
    # After the first `SCORES` columns, a row has each seat's score, and then each seat's busts.
    return Played(tally, np.zeros((row_count, SCORES + 2 * seats), np.int64), [])


def _remade_on_workers(lineup: Lineup) -> work.Task[Lineup]:
    """Return a task that rebuilds the lineup on a worker, which is quicker than sending tables."""
    if lineup.is_compiled:
        return work.once_per_worker(functools.partial(line_up, lineup.players, lineup.settings))
    return functools.partial(Lineup, lineup.players, lineup.settings)


def play_on_worker(make_lineup: work.Task[Lineup], games: range | None = None) -> Played | None:
    """Play some of a lineup's games, or all. Return None if the seed alone does not fix them.

    That happens if a strategy remembers earlier games. Each game then depends on the one before
    it, so the caller must play them all itself, in order.
    """
    lineup = make_lineup()
    in_python = [] if lineup.is_compiled else lineup.players
    before = [python_games.memory_of(player) for player in in_python]
    played = play(lineup, games or range(lineup.games))
    after = [python_games.memory_of(player) for player in in_python]
    return played if before == after and not played.warnings else None
