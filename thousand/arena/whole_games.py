"""How whole games go: between two strategies, and with best play under several rule sets."""

import abc
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from solvers.game import simulator, visits
from solvers.model import Flags, Floats, Ints, Scoreboard
from solvers.turn.forward import Outcomes
from thousand.arena import runner
from thousand.arena.lineups import MAX_TURNS, Lineup, MatchSettings, line_up, read_settings
from thousand.arena.matches import match
from thousand.arena.runner import count_of
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, short_repr, warn
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import solve
from thousand.storage.files import error_context
from thousand.strategies.base import name_of
from thousand.system import memory, work
from thousand.system.progress import progress
from thousand.system.threads import worker_count

SAMPLED_GAMES = 50_000
_CERTAIN = 1 - 1e-9  # A chance above this is 1, but for rounding.
_BYTES_PER_GAME = 2_000  # This much is set aside for the turns of one sampled game.
_BATCHES_PER_MEMORY_CHECK = 256


class GameFacts(abc.ABC):
    """Facts of games that A begins: `exact`, or else sampled from so many `games` with a `seed`.

    `mean_turns` counts both players' turns, the winning one included; it is infinite if a game may
    have no winner. `loser_score` is the chance of each final score of the loser. `visits` is the
    mean number of turns begun at each pair of scores: a row for A's, and a column for B's.
    """

    exact: bool
    games: int | None = None
    seed: int | None = None
    mean_turns: float
    loser_score: "pd.Series[float]"
    visits: pd.DataFrame

    def __init__(
        self, rules: Rules, names: Sequence[str], losers: Floats, turns_begun: Floats
    ) -> None:
        self.rules, self.names = rules, tuple(names)
        scores = pd.Index(np.arange(len(turns_begun)) * rules.step)
        self.loser_score = pd.Series(losers, index=scores.rename("score"), name="chance")
        self.visits = pd.DataFrame(turns_begun, scores.rename("a_score"), scores.rename("b_score"))
        self.mean_turns = float(turns_begun.sum()) if losers.sum() > _CERTAIN else math.inf

    @functools.cached_property
    def turns(self) -> "pd.Series[float]":
        """`turns[n]` is the chance that the game is won on turn n, for n up to 10,000."""
        chances = self._lengths()[1:]
        return pd.Series(chances, pd.RangeIndex(1, len(chances) + 1, name="turns"), name="chance")

    def chance_of(self, test: Callable[[Ints, Ints], Any]) -> float:
        """The chance that a turn ever begins where `test(a_score, b_score)` holds, given arrays."""
        a_score, b_score = np.indices(self.visits.shape) * self.rules.step
        try:
            answer = np.broadcast_to(test(a_score, b_score), a_score.shape)
        except ValueError as error:
            raise InvalidInputError(
                f"the test is given arrays, so write (a >= 500) & (a <= 600): {error}"
            ) from error
        if answer.dtype != np.bool_:
            raise InvalidInputError(
                f"the test must give True or False, not {short_repr(answer[0, 0])}"
            )
        return self._chance_of(answer)

    @abc.abstractmethod
    def _lengths(self) -> Floats: ...

    @abc.abstractmethod
    def _chance_of(self, where: Flags) -> float: ...

    def __repr__(self) -> str:
        how = (
            f"sampled from {count_of(self.games)} with seed {self.seed}" if self.games else "exact"
        )
        length = f"{self.mean_turns:.2f} turns on average"
        length = length if math.isfinite(self.mean_turns) else "a game may have no winner"
        return f"{self.names[0]} against {self.names[1]}: {length} ({how})"


class _Exact(GameFacts):
    exact = True

    def __init__(
        self, settings: MatchSettings, names: Sequence[str], a: Outcomes, b: Outcomes
    ) -> None:
        compiled = compile_rules(settings.rules)
        board, size = compiled.board, len(compiled.bare_numbers)
        self._game: tuple[Scoreboard, Outcomes, Outcomes] = board, a, b
        self._start = compiled.number[settings.start[0]], compiled.number[settings.start[1]]
        found, turns_begun = self._visits(), np.zeros((size, size))
        # Sum the standings by score. B's turns are transposed, so that the rows are A's scores.
        np.add.at(
            turns_begun, np.ix_(board.score, board.score), found[0, :, :-1] + found[1, :, :-1].T
        )
        losers = np.bincount(board.score, found[:, :, -1].sum(axis=0)).astype(np.float64)
        super().__init__(settings.rules, names, losers, turns_begun)

    def _visits(self, stops: Flags | None = None) -> Floats:
        """Return the mean number of turns begun, as `[player to move, mover, opponent]`.

        The mover and the opponent are standings' numbers. The extra last column holds the chance
        that the game is lost at the mover's standing. A game is followed no further once it reaches
        one of the `stops`.
        """
        size = len(self._game[0].score)
        begin = np.zeros((2, size, size + 1))
        begin[0][self._start] = 1.0
        with progress("Following games") as report:
            return visits.visits(*self._game, begin, report, stops, worker_count(None))

    def _lengths(self) -> Floats:
        with progress("Counting turns") as report:
            return visits.lengths(*self._game, *self._start, MAX_TURNS, report, worker_count(None))

    def _chance_of(self, where: Flags) -> float:
        stops = where[np.ix_(self._game[0].score, self._game[0].score)]
        found = self._visits(stops)
        # A game ends at its first stop, so the mean number of visits to the stops is a chance.
        return min(float((found[0, :, :-1] + found[1, :, :-1].T)[stops].sum()), 1.0)


class _Sampled(GameFacts):
    exact = False
    games: int

    def __init__(self, lineup: Lineup, names: Sequence[str]) -> None:
        rules = lineup.settings.rules
        size = len(compile_rules(rules).bare_numbers)
        self.games, self.seed, self._turns = lineup.games, lineup.settings.seed, list[Ints]()

        def note(turns: Ints) -> None:
            """Keep a batch of turns as two rows: the game, and the pair of scores as one index."""
            # Only the even games are played, so halving their numbers counts them from 0.
            self._turns.append(
                np.array([turns[:, 0] // 2, turns[:, 1] * size + turns[:, 2]], np.int32)
            )
            if len(self._turns) % _BATCHES_PER_MEMORY_CHECK == 0:
                memory.require(
                    2 * sum(part.nbytes for part in self._turns), "following these games"
                )

        memory.require(_BYTES_PER_GAME * self.games, f"following {count_of(self.games)}")
        with progress("Playing") as report:
            even = range(0, 2 * self.games, 2)  # the games that A begins
            played = runner.play(lineup, even, report, note)
        for warning in played.warnings:
            warn(warning)
        runner.warn_if_unfinished(played.unfinished)
        # Drawn and unfinished games have negative outcomes.
        self._won = played.rows[played.rows[:, simulator.OUTCOME] >= 0]
        lower = self._won[:, simulator.SCORES : simulator.SCORES + 2].min(axis=1) // rules.step
        turns_begun = np.zeros(size * size)
        for _, pairs in self._turns:
            turns_begun += np.bincount(pairs, minlength=len(turns_begun))
        losers = np.bincount(lower, minlength=size) / self.games
        super().__init__(rules, names, losers, turns_begun.reshape(size, size) / self.games)

    def _lengths(self) -> Floats:
        return np.bincount(self._won[:, simulator.TURNS], minlength=2) / self.games

    def _chance_of(self, where: Flags) -> float:
        seen, flat = np.zeros(self.games, np.bool_), where.ravel()
        for games, pairs in self._turns:
            seen[games[flat[pairs]]] = True
        return float(seen.mean())


def game_facts(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    start: Sequence[Score] | None = None,
    games: int | None = None,
    seed: int | None = None,
    exact: bool = False,
) -> GameFacts:
    """The length and the course of games that A begins. They are exact where `match` is."""
    settings = read_settings(rules, games, seed, start, exact=exact)
    settings = settings._replace(compiled_games=SAMPLED_GAMES, per_game=True)
    lineup = line_up([strategy(a), strategy(b)], settings)
    names = [name_of(player) for player in lineup.players]
    if lineup.is_exact:
        return _Exact(settings, names, *(table.outcomes for table in lineup.tables))
    return _Sampled(lineup, names)


def compare_rules(
    rule_sets: Mapping[str, Rules | str], *, seed: int = 0, executor: Executor | None = None
) -> pd.DataFrame:
    """A row for each named rule set, with best play on both sides.

    `first_player_wins` is that player's chance, and `head_start` the second player's score that
    brings it nearest a half. `mean_turns` counts both players' turns. `skill` is how often best
    play beats `by-dice`, over both seats. Where a row is not `exact`, the last two were sampled.
    With an `executor`, each rule set is one task.
    """
    if not isinstance(rule_sets, Mapping) or not rule_sets:
        raise InvalidInputError(
            f"rule sets are like {{'plain': Rules(), 'folk': 'folk'}}, not {short_repr(rule_sets)}"
        )
    checked, rows = list[Rules](), list[dict[str, object]]()
    for name, rules in rule_sets.items():
        with error_context(short_repr(name)):
            checked.append(compile_rules(as_rules(rules)).rules)
    with progress("Comparing rules") as report:

        def waiting() -> None:
            report(len(rows) / len(checked))

        tasks = (functools.partial(_row_for, rules, seed) for rules in checked)
        for row in work.results(tasks, work.as_executor(executor), 1, waiting):
            rows.append(row)
            waiting()
    return pd.DataFrame(rows, index=pd.Index(list(rule_sets), name="rules"))


def _row_for(rules: Rules, seed: int) -> dict[str, object]:
    solution = solve(rules)
    chances = solution.win_frame().loc[0]
    if rules.dump_truck:  # Nobody can start on the truck.
        chances = chances.drop(rules.dump_truck)
    skill = match("optimal", "by-dice", rules, seed=seed)
    games = game_facts("optimal", "optimal", rules, seed=seed)
    return {
        "first_player_wins": solution.first_player_wins,
        "head_start": (chances - 0.5).abs().idxmin(),
        "mean_turns": games.mean_turns,
        "skill": skill.overall,
        "exact": skill.exact and games.exact,
    }
