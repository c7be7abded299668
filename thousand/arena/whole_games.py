"""How whole games go: between two strategies, and with best play under several rule sets.

`GameFacts` has two kinds. `_Exact` follows the chances of all games at once, and `_Sampled` keeps
the scores at every turn of the games that it plays. The players are A, who begins, and B.
"""

import abc
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from solvers.game import visits
from solvers.game.simulator import OUTCOME, SCORES, TURNS
from solvers.model import Flags, Floats, Ints, Outcomes
from thousand.arena import runner
from thousand.arena.lineups import MAX_TURNS, Lineup, line_up, read_settings
from thousand.arena.matches import match, simulate
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, short_repr, warn
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import solve
from thousand.storage.files import error_context
from thousand.strategies.base import Bot, name_of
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

    def __init__(self, lineup: Lineup, loser_chances: Floats, turns_begun: Floats) -> None:
        """The two arrays become `loser_score` and `visits`, and are indexed by scores in steps."""
        self.rules = rules = lineup.settings.rules
        self.names = tuple(name_of(player) for player in lineup.players)
        scores = pd.Index(np.arange(len(turns_begun)) * rules.step)
        self.loser_score = pd.Series(loser_chances, scores.rename("score"), name="chance")
        self.visits = pd.DataFrame(turns_begun, scores.rename("a_score"), scores.rename("b_score"))
        is_always_won = loser_chances.sum() > _CERTAIN
        self.mean_turns = float(turns_begun.sum()) if is_always_won else math.inf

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
    def _lengths(self) -> Floats:
        """Return the chance that the game is won on each turn, counted from turn 0."""

    @abc.abstractmethod
    def _chance_of(self, where: Flags) -> float:
        """Return the chance that a turn ever begins at one of the flagged pairs of scores."""

    def __repr__(self) -> str:
        how = runner.sampled_from(self.games, self.seed) if self.games else "exact"
        length = "a game may have no winner"
        if math.isfinite(self.mean_turns):
            length = f"{self.mean_turns:.2f} turns on average"
        return f"{self.names[0]} against {self.names[1]}: {length} ({how})"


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
    return _Exact(lineup) if lineup.is_exact else _Sampled(lineup)


class _Exact(GameFacts):
    exact = True

    def __init__(self, lineup: Lineup) -> None:
        compiled = compile_rules(lineup.settings.rules)
        self._board, self._start = compiled.board, lineup.start
        self._outcomes = [table.outcomes for table in lineup.tables]
        turns_by_standings, losses_by_standing = self._follow_games()
        # Standings are summed by score. Each score has one *bare* standing, with no counters set.
        score_of, score_count = self._board.score, len(compiled.bare_numbers)
        turns_begun = np.zeros((score_count, score_count))
        np.add.at(turns_begun, np.ix_(score_of, score_of), turns_by_standings)
        loser_chances = np.bincount(score_of, weights=losses_by_standing).astype(np.float64)
        super().__init__(lineup, loser_chances, turns_begun)

    def _follow_games(self, stops: Flags | None = None) -> tuple[Floats, Floats]:
        """Return the mean turns begun at each pair, and the chance of losing on each standing.

        A pair is A's standing and B's. A game is cut off at any pair that is flagged in `stops`.
        """
        # The solver's arrays are indexed by who is to move, the mover's standing and the other's.
        # Their extra last column is for games that the other has won.
        size = len(self._board.score)
        (a, b), (a_start, b_start) = self._outcomes, self._start
        begin = np.zeros((2, size, size + 1))
        begin[0, a_start, b_start] = 1.0
        with progress("Following games") as report:
            a_to_move, b_to_move = visits.visits(
                self._board, a, b, begin, report, stops, worker_count(None)
            )
        turns_begun = a_to_move[:, :-1] + b_to_move[:, :-1].T
        return turns_begun, a_to_move[:, -1] + b_to_move[:, -1]

    def _lengths(self) -> Floats:
        return _exact_lengths(self.rules, self._outcomes, self._start)

    def _chance_of(self, where: Flags) -> float:
        stops = where[np.ix_(self._board.score, self._board.score)]  # This is indexed by standings.
        turns_begun, _ = self._follow_games(stops)
        # A game ends at its first stop, so the mean number of turns begun at a stop is a chance.
        return min(float(turns_begun[stops].sum()), 1.0)


def _exact_lengths(rules: Rules, outcomes: list[Outcomes], start: list[int]) -> Floats:
    """Return the chance that a game is won on each turn. Each list has A's entry, and then B's."""
    board, (a, b), (a_start, b_start) = compile_rules(rules).board, outcomes, start
    with progress("Counting turns") as report:
        return visits.lengths(board, a, b, a_start, b_start, MAX_TURNS, report, worker_count(None))


class _Sampled(GameFacts):
    """Facts from played games.

    Their turns are kept in `_batches`. A batch has two rows, which give each turn's game and its
    *cell*: the index of its pair of scores in the flattened matrix `visits`.
    """

    exact = False
    games: int

    def __init__(self, lineup: Lineup) -> None:
        rules = lineup.settings.rules
        self.games, self.seed = lineup.games, lineup.settings.seed
        self._score_count = size = len(compile_rules(rules).bare_numbers)
        self._batches: list[Ints] = []

        memory.require(_BYTES_PER_GAME * self.games, f"following {runner.count_of(self.games)}")
        with progress("Playing") as report:
            begun_by_a = range(0, 2 * self.games, 2)  # B would begin the games with odd numbers.
            played = runner.play(lineup, begun_by_a, report, on_turns=self._keep_turns)
        for warning in played.warnings:
            warn(warning)
        runner.warn_if_unfinished(played.unfinished)

        # Each game has a row. Its outcome is the winner's seat, or negative if nobody won.
        won = played.rows[played.rows[:, OUTCOME] >= 0]
        self._game_lengths = won[:, TURNS]
        loser_steps = won[:, SCORES : SCORES + 2].min(axis=1) // rules.step
        loser_chances = np.bincount(loser_steps, minlength=size) / self.games
        turns_begun = np.zeros(size * size)
        for _, cells in self._batches:
            turns_begun += np.bincount(cells, minlength=size * size)
        super().__init__(lineup, loser_chances, turns_begun.reshape(size, size) / self.games)

    def _keep_turns(self, turns: Ints) -> None:
        """Store the latest turns, as the runner hands them over. Their scores are in steps."""
        game_numbers, a_scores, b_scores = turns.T
        cells = a_scores * self._score_count + b_scores
        # Only the even games are played, so halving their numbers counts them from 0.
        self._batches.append(np.array([game_numbers // 2, cells], np.int32))
        if len(self._batches) % _BATCHES_PER_MEMORY_CHECK == 0:
            so_far = sum(batch.nbytes for batch in self._batches)
            memory.require(2 * so_far, "following these games")  # As much again must still fit.

    def _lengths(self) -> Floats:
        return np.bincount(self._game_lengths, minlength=2) / self.games

    def _chance_of(self, where: Flags) -> float:
        was_reached, is_flagged = np.zeros(self.games, np.bool_), where.ravel()
        for games, cells in self._batches:
            was_reached[games[is_flagged[cells]]] = True
        return float(was_reached.mean())


def winning_turns(a: Bot, b: Bot, rules: Rules, games: int | None, seed: int) -> tuple[Floats, int]:
    """Return the chance that a game is won on each turn, and the games sampled (0 if exact).

    Each of the two players begins half of the games. Given a number of `games`, it samples them.
    """
    settings = read_settings(rules, games, seed, always_sample=games is not None)
    if settings.allows_exact(a, b) and (lineup := line_up([a, b], settings)).is_exact:
        outcomes = [table.outcomes for table in lineup.tables]
        a_begins = pd.Series(_exact_lengths(rules, outcomes, lineup.start))
        b_begins = pd.Series(_exact_lengths(rules, outcomes[::-1], lineup.start))
        return a_begins.add(b_begins, fill_value=0.0).to_numpy() / 2, 0  # Their lengths may differ.
    played = simulate(a, b, rules, games=games, seed=seed, per_game=True)
    assert played.per_game is not None
    lengths = played.per_game.query("winner in ('a', 'b')").turns.to_numpy()
    return np.bincount(lengths, minlength=1) / played.games, played.games


def compare_rules(
    rule_sets: Mapping[str, Rules | str], *, seed: int = 0, executor: Executor | None = None
) -> pd.DataFrame:
    """A row for each named rule set, with best play on both sides.

    `first_player_wins` is that player's chance, and `head_start` the second player's score that
    brings it nearest a half. `mean_turns` counts both players' turns. `skill` is how often best
    play beats `by-dice`, over both seats. Where a row is not `exact`, `mean_turns` and `skill`
    were sampled. With an `executor`, each rule set is one task.
    """
    if not isinstance(rule_sets, Mapping) or not rule_sets:
        raise InvalidInputError(
            f"rule sets are like {{'plain': Rules(), 'folk': 'folk'}}, not {short_repr(rule_sets)}"
        )
    checked = []
    for name, rules in rule_sets.items():
        with error_context(short_repr(name)):
            checked.append(compile_rules(as_rules(rules)).rules)  # Compiling checks the limits.
    row_for, executor = functools.partial(_row_for, seed=seed), work.as_executor(executor)
    with progress("Comparing rules") as report:
        rows = list(work.run_each(row_for, checked, executor, report=report))
    return pd.DataFrame(rows, index=pd.Index(list(rule_sets), name="rules"))


def _row_for(rules: Rules, seed: int) -> dict[str, object]:
    """Return the row of `compare_rules` for one rule set."""
    solution = solve(rules)
    chances = solution.win_frame().loc[0]  # The first player is on 0, and the second on any score.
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
