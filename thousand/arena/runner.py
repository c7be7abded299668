"""Sampling the games of a `Lineup`, on threads or on an executor, and summing them up."""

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
from thousand.core.compiled import compile_rules
from thousand.errors import warn
from thousand.system import work
from thousand.system.progress import progress

_Z95 = 1.959963984540054  # 95% of a normal distribution lies within this many deviations.

# An executor gets enough tasks to keep a cluster busy, each of at most a second or two of games.
_FEWEST_TASKS, _MAX_COMPILED_TASK_GAMES, _MAX_PYTHON_TASK_GAMES = 64, 2_000_000, 200
# Each thread gets several batches, so that all finish together. A batch's games have these bounds.
_BATCHES_PER_THREAD, _SMALL_BATCH, _LARGE_BATCH = 8, 2_000, 100_000


class Played(NamedTuple):
    """The `tally` and the `rows` of some games, as `simulator.play` describes them.

    The scores in the rows are in points. `warnings` say why the seed alone did not fix the games.
    """

    tally: Ints
    rows: Ints
    warnings: list[str]

    @property
    def games(self) -> int:
        return int(self.tally.sum())

    @property
    def unfinished(self) -> int:
        return int(self.tally[:, UNFINISHED].sum())

    def share(self, player: int, began: int | None = None) -> float:
        """A player's share of the finished games, or of those that one player `began`."""
        outcomes = self.tally.sum(axis=0) if began is None else self.tally[began]
        finished = int(outcomes.sum() - outcomes[UNFINISHED])
        return self._points(outcomes, player) / finished if finished else math.nan

    def interval(self, player: int) -> tuple[float, float]:
        """The 95% interval of a player's share. Unfinished games may have gone either way."""
        points = self._points(self.tally.sum(axis=0), player)
        return wilson(points, self.games)[0], wilson(points + self.unfinished, self.games)[1]

    def _points(self, outcomes: Ints, player: int) -> float:
        """Return a player's wins, plus an equal share of the draws."""
        return float(outcomes[player] + outcomes[DRAW] / len(self.tally))


def wilson(points: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% score interval, which stays accurate for shares near 0 and 1."""
    spread = _Z95 * math.sqrt(points * (1 - points / games) + _Z95**2 / 4)
    middle, weight = points + _Z95**2 / 2, games + _Z95**2
    # With no wins or no losses, that end is set to exactly 0 or 1, which rounding could miss.
    low = (middle - spread) / weight if points else 0.0
    return low, (middle + spread) / weight if points < games else 1.0


def count_of(games: int) -> str:
    return "1 game" if games == 1 else f"{games:,} games"


def warn_if_unfinished(count: int, max_turns: int = MAX_TURNS) -> None:
    if count:
        were, verb = ("was", "counts") if count == 1 else ("were", "count")
        warn(
            f"{count_of(count)} {were} cut off after {max_turns:,} turns, and {verb} as unfinished"
        )


def sample(lineup: Lineup, workers: int = 1, executor: Executor | None = None) -> Played:
    """Play all of a lineup's games. The result does not depend on `workers` or `executor`."""
    count, done = lineup.games, 0
    with progress("Playing") as report:

        def waiting(_: float = 0.0) -> None:
            work.unless_abandoned(0.0)
            report(done / count)

        task: Callable[[range], Played | None]
        if executor:
            task = functools.partial(play_on_worker, _remade_on_workers(lineup))
            most = _MAX_COMPILED_TASK_GAMES if lineup.is_compiled else _MAX_PYTHON_TASK_GAMES
            size = min(math.ceil(count / _FEWEST_TASKS), most)
        elif lineup.is_compiled:
            task = functools.partial(play, lineup, progress=waiting)
            size = min(max(count // (_BATCHES_PER_THREAD * workers), _SMALL_BATCH), _LARGE_BATCH)
        else:  # Users' code stays on this thread, and sees the games in their order.
            task, size, workers = functools.partial(play, lineup, progress=report), count, 1
        batches = (range(count)[first : first + size] for first in range(0, count, size))
        tasks = (functools.partial(task, games) for games in batches)
        total, rows = _empty_result(lineup, 0), []
        for part in work.results(tasks, executor, workers, waiting):
            # A worker returns None if games depend on earlier ones. Start again on this thread.
            if part is None:
                return sample(Lineup([player.twin() for player in lineup.players], lineup.settings))
            total.tally[:] += part.tally
            rows += [part.rows] if len(part.rows) else []
            done += part.games
            for warning in part.warnings:
                warn(warning)
    return total._replace(rows=np.concatenate([total.rows, *rows]))


def play(
    lineup: Lineup,
    games: range,
    progress: Progress = work.unless_abandoned,
    follow: Callable[[Ints], None] | None = None,
) -> Played:
    """Play the games with these numbers, on this thread. `follow` is as in `simulator.play`."""
    settings, seats = lineup.settings, len(lineup.players)
    tally, rows, _ = _empty_result(lineup, len(games) if settings.per_game else 0)
    if not lineup.is_compiled:
        return Played(tally, rows, python_games.play(lineup, games, tally, rows, progress, follow))
    start = [compile_rules(settings.rules).number[standing] for standing in settings.start]
    valuations = {seat: values.valuation for seat, values in lineup.estimating.items()}
    tally = simulator.play(
        lineup.matchup, settings.seed, games, settings.max_turns, start, rows, progress, follow,
        valuations,
    )  # fmt: skip
    rows[:, SCORES : SCORES + seats] *= settings.rules.step
    return Played(tally, rows, [])


def _empty_result(lineup: Lineup, rows: int) -> Played:
    """Return a result of zeros, with room for this many `rows`."""
    seats = len(lineup.players)
    tally = np.zeros((seats, seats + 2), np.int64)  # Two columns count drawn and unfinished games.
    # After the first `SCORES` columns, a row has each seat's score, and then each seat's busts.
    return Played(tally, np.zeros((rows, SCORES + 2 * seats), np.int64), [])


def _remade_on_workers(lineup: Lineup) -> work.Task[Lineup]:
    """Return a task that rebuilds the lineup on a worker, which is quicker than sending tables."""
    if lineup.is_compiled:
        return work.once_per_worker(functools.partial(line_up, lineup.players, lineup.settings))
    return functools.partial(Lineup, lineup.players, lineup.settings)


def play_on_worker(make: work.Task[Lineup], games: range | None = None) -> Played | None:
    """Play some of a lineup's games, or all. Return None if the seed alone does not fix them.

    That happens if a strategy remembers earlier games. Each game then depends on the one before
    it, so the caller must play them all itself, in order.
    """
    lineup = make()
    in_python = [] if lineup.is_compiled else lineup.players
    before = [python_games.memory_of(player) for player in in_python]
    played = play(lineup, games or range(lineup.games))
    after = [python_games.memory_of(player) for player in in_python]
    return played if before == after and not played.warnings else None
