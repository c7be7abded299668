"""`solve`, and the `Solution` that it returns, which gives chances to win and advice.

The methods of `Solution` check a user's arguments. The functions below it serve the rest of the
toolkit, and take a `Position` that is already known to be valid.
"""

import dataclasses
import functools
import math
import sys
import threading
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from solvers.estimate import odds_against
from solvers.legality import LEGAL, judge_bank
from solvers.model import TIE, Floats
from thousand.core.compiled import CompiledRules, compile_rules
from thousand.core.moves import Move, legal_moves, moves_at
from thousand.core.positions import Position, checked, other_seats, read_dice_left
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import Dice, read_dice
from thousand.core.standings import Score, Standing
from thousand.solving import compute
from thousand.solving.values import Values, best_of
from thousand.system.threads import holding, worker_count

if TYPE_CHECKING:
    import pandas as pd

_INFINITE_TURNS = 1e279  # The solver gives at least this many turns to one who cannot finish.

Opponents = Score | Iterable[Score]


def _scores(me: Score, opponent: Opponents) -> tuple[Score, ...]:
    """Return every player's score, the mover's first. `opponent` is one score or several."""
    is_one = isinstance(opponent, str | Standing) or not np.iterable(opponent)
    return (me, opponent) if is_one else (me, *opponent)  # type: ignore[misc, return-value]


@dataclasses.dataclass(frozen=True, kw_only=True, slots=True, eq=False)
class Advice(Move):
    """A legal move, the mover's chance to `win` after it, and its `loss` against the best move."""

    win: float
    loss: float


@dataclasses.dataclass(frozen=True, kw_only=True)
class StopOrRoll:
    """The chance to win by banking (None if that is not allowed) and by rolling on.

    `risk` is the chance that the next roll loses the turn, by a bust or an overshoot.
    """

    bank: float | None
    roll: float
    risk: float

    @property
    def stop(self) -> bool:
        """Whether banking is the best move."""
        return self.bank is not None and self.bank >= self.roll - TIE


class Solution:
    """Best play under one set of rules. Get it from `solve`. It can be used as a strategy, too.

    `residual` bounds the Bellman error over all positions. Wherever a score is wanted, a
    `Standing` or its text will do. `opponent` may be a list of the other players in the order of
    play; with more than one of them, every chance is an estimate.
    """

    rules: Rules
    residual: float

    def __init__(self, rules: Rules, win: Floats, residual: float) -> None:
        self.rules, self.residual = rules, residual
        self._win = win
        self._compiled = compile_rules(rules)
        # `win[s, t]` is the chance of the player to move, on the standing s against t. So a player
        # who has just ended a turn on s has `after[t, s] = 1 - win[t, s]`. The last column is 1,
        # for a turn that wins.
        after = np.hstack([1.0 - win, np.ones((len(win), 1))])
        self._values = Values(rules, after)
        self._values_for_play = Values(rules, after, prefers_progress=True)

    @property
    def first_player_wins(self) -> float:
        return self.win_probability()

    @functools.cached_property
    def fewest_turns(self) -> float:
        """The lowest mean number of turns in which a player can finish alone."""
        turns = float(compute.turns_to_finish(self.rules)[self._compiled.board.start])
        return turns if turns < _INFINITE_TURNS else math.inf

    @functools.cached_property
    def best_turn_points(self) -> float:
        """The highest mean of one turn, with no target, Start or Trap in the way."""
        return compute.best_turn_points(self.rules)

    @functools.cached_property
    def win_table(self) -> Floats:
        """A read-only array: `[me // step, opponent // step]` is `win_probability`.

        Under folk rules it covers the scores up to the barrel, with no bolts, tries or falls. The
        truck's score cannot occur, and has a row and a column only to keep the indices regular.
        """
        chances = self._win[np.ix_(self._compiled.bare_numbers, self._compiled.bare_numbers)]
        chances.flags.writeable = False
        return chances

    def win_probability(self, me: Score = 0, opponent: Opponents = 0) -> float:
        """Return my chance to win at the start of my turn."""
        position = checked(self.rules, Position(scores=_scores(me, opponent)))
        return seat_chance(self, position, seat=0)

    def advise(
        self, me: Score = 0, opponent: Opponents = 0, turn: int = 0, *, roll: Dice
    ) -> list[Advice]:
        """Return the legal moves, the best first, or none if the roll loses the turn.

        `turn` is the points set aside before this roll.
        """
        faces = read_dice(roll, self.rules.dice)
        now = checked(self.rules, Position(scores=_scores(me, opponent), turn=turn, roll=faces))
        return advice_at(self, now)

    def stop_or_roll(
        self, me: Score = 0, opponent: Opponents = 0, turn: int = 0, *, dice_left: int
    ) -> StopOrRoll:
        """Return the chances of banking `turn` points and of rolling `dice_left` dice.

        After hot dice, `dice_left` is all the dice.
        """
        dice = read_dice_left(self.rules, dice_left)
        now = checked(self.rules, Position(scores=_scores(me, opponent), turn=turn, dice_left=dice))
        mine = now.standings[0]
        limits, may_bank = self._compiled.limits(mine), self._compiled.may_bank_with(dice)
        verdict = judge_bank(
            now.turn, limits.need, limits.exact, limits.least, may_finish=True, may_bank=may_bank
        )
        values, steps = self._values.turn(now), now.turn // self.rules.step
        return StopOrRoll(
            bank=float(values.worths[steps]) if steps and verdict == LEGAL else None,
            roll=values.chance(values.gain[steps, dice]),
            risk=risk_of_roll(self._compiled, mine, now.turn, dice),
        )

    def summary(self) -> "pd.Series[float]":
        """Return the headline figures."""
        import pandas as pd

        return pd.Series(figures_of(self))

    def win_frame(self) -> "pd.DataFrame":
        """Return `win_table` labelled in points: my score in rows, the opponent's in columns."""
        import pandas as pd

        scores = pd.Index(np.arange(len(self.win_table)) * self.rules.step)
        return pd.DataFrame(
            self.win_table.copy(), index=scores.rename("me"), columns=scores.rename("opponent")
        )

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each position: `me`, `opponent`, the rest of both standings, `win`."""
        from thousand.solving import frames

        return frames.chances_frame(self._compiled, self._win)

    def stop_table(self) -> "pd.DataFrame":
        """Return where to bank: a position as in `to_frame`, `dice_left`, `low` and `high`.

        Banking is best with `low` to `high` points in hand. A position may have several rows.
        """
        from thousand.solving import frames

        return frames.stops_frame(self._values)

    def __repr__(self) -> str:
        return f"<Solution of {self.rules!r}: the first player wins {self.first_player_wins:.2%}>"


def advice_at(solution: Solution, position: Position) -> list[Advice]:
    """Return the legal moves for a position's roll, the best first."""
    values = solution._values
    moves = list(moves_at(values.compiled, position))
    turn = values.turn(position)
    chances = [turn.chance(gain) for gain in values.gains(position, moves)]
    advice: list[Advice] = []
    # Picking the best each time, unlike sorting, keeps moves that tie in their usual order.
    while moves:
        index = best_of(chances)
        move, win = moves.pop(index), chances.pop(index)
        loss = advice[0].win - win if advice else 0.0
        advice.append(
            Advice(
                keep=move.keep,
                bank=move.bank,
                points=move.points,
                dice_left=move.dice_left,
                win=win,
                loss=loss if loss > TIE else 0.0,
            )
        )
    return advice


def risk_of_roll(compiled: CompiledRules, standing: Standing, turn: int, dice: int) -> float:
    """Return the chance that rolling so many `dice` is a bust or an overshoot."""
    # The scoring rolls of a class offer the same moves, so one example of each class is tried.
    model, example_rolls = compiled.model, compiled.classes("effects").rolls
    overshoot = sum(
        model.chance[roll_class]
        for roll_class in range(model.first_class[dice], model.first_class[dice + 1])
        if not legal_moves(compiled, standing, turn, example_rolls[roll_class])
    )
    return min(float(model.bust[dice] + overshoot), 1.0)


def seat_chance(solution: Solution, position: Position, seat: int) -> float:
    """Return a seat's chance at the start of a turn: exact for two seats, and else estimated.

    The estimate combines the seat's chances in games of two against each other player, in which the
    one who moves sooner has the move. docs/rules.md gives the formula.
    """
    indices = [solution._compiled.number[standing] for standing in position.standings]
    win, mine = solution._win, indices[seat]
    order = [position.to_move, *other_seats(position)]
    place = order.index(seat)
    moving_sooner, moving_later = order[:place], order[place + 1 :]
    chances = [1 - float(win[indices[other], mine]) for other in moving_sooner]
    chances += [float(win[mine, indices[other]]) for other in moving_later]
    return chances[0] if len(chances) == 1 else 1 / (1 + sum(map(odds_against, chances)))


def figures_of(solution: Solution) -> dict[str, float]:
    """Return the headline figures by their names."""
    names = ("first_player_wins", "fewest_turns", "best_turn_points", "residual")
    return {name: getattr(solution, name) for name in names}


def values_of(solution: Solution, *, for_play: bool = False) -> Values:
    """Return a solution's `Values`, the object that values the moves of any turn.

    With `for_play`, ties are tilted towards raising the score, so that a strategy never waits for
    ever. Such values are for choosing moves only, and are not true chances.
    """
    return solution._values_for_play if for_play else solution._values


def keep_on_disk(solution: Solution) -> None:
    """Store a solution even if it was quick to find, so the next process need not import numba."""
    # If numba was never imported, the solution was not computed here but read from the disk.
    if "numba" in sys.modules and compute.stored(solution.rules) is None:
        compute.store(solution.rules, compute.Chances(solution._win, solution.residual))


class _CacheEntry:
    """The solution of one set of rules, with a lock so that only one thread works it out."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.solution: Solution | None = None


# The `lru_cache` below keeps the latest entries alive. This weak table also finds an older entry
# that a thread is still solving, so that no second thread solves the same rules.
_entries: "weakref.WeakValueDictionary[Any, _CacheEntry]" = weakref.WeakValueDictionary()
_entries_lock = threading.Lock()


@functools.lru_cache(maxsize=8)
def _entry_for(rules: Rules) -> _CacheEntry:
    with _entries_lock:
        return _entries.setdefault(rules, _CacheEntry())


def solve(rules: Rules | None = None, *, workers: int | None = None) -> Solution:
    """Solve the game exactly, on `workers` threads; by default, one for each core.

    The last few solutions are remembered, and one that took long is kept on disk.
    """
    rules, threads = as_rules(rules), worker_count(workers)
    entry = _entry_for(rules)
    with holding(entry.lock):
        if entry.solution is None:
            chances = compute.stored(rules) or compute.solve_afresh(rules, threads)
            entry.solution = Solution(rules, chances.win, chances.residual)
        return entry.solution


def is_ready(rules: Rules) -> bool:
    """Return whether the solution is in memory, so that `solve` would answer at once."""
    entry = _entries.get(rules)
    return entry is not None and entry.solution is not None
