"""The solved game: chances to win, and advice."""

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
from thousand.core.compiled import compile_rules
from thousand.core.moves import Move, legal_moves
from thousand.core.positions import Position, checked, other_seats, read_dice_left
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import Dice, read_dice
from thousand.core.standings import Score, Standing
from thousand.solving import compute
from thousand.solving.values import Values, best_of
from thousand.system.threads import holding, worker_count

if TYPE_CHECKING:
    import pandas as pd

_NEVER = 1e279  # The solver gives at least so many turns to a player who cannot finish.

Opponents = Score | Iterable[Score]


def _scores(me: Score, opponent: Opponents) -> tuple[Score, ...]:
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
    """Best play under one set of rules. Get it from `solve`. It can stand for a strategy, too.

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
        after = np.hstack([1.0 - win, np.ones((len(win), 1))])
        self._values = Values(rules, after)
        self._for_play = self._values.for_play()

    @property
    def first_player_wins(self) -> float:
        return self.win_probability()

    @functools.cached_property
    def fewest_turns(self) -> float:
        """The lowest mean number of turns in which a player can finish alone."""
        turns = float(compute.turns_to_finish(self.rules)[self._compiled.board.start])
        return turns if turns < _NEVER else math.inf

    @functools.cached_property
    def best_turn_points(self) -> float:
        """The highest mean of one turn, with no target, Start or Trap in the way."""
        return compute.best_turn_points(self.rules)

    @functools.cached_property
    def win_table(self) -> Floats:
        """A read-only array: `[me // step, opponent // step]` is `win_probability`.

        Under folk rules it is the slice with no bolts, tries or falls, up to the barrel. Nobody
        stays on the truck's score, whose row and column are only there to keep the indices.
        """
        table = self._win[np.ix_(self._compiled.bare_numbers, self._compiled.bare_numbers)]
        table.flags.writeable = False
        return table

    def win_probability(self, me: Score = 0, opponent: Opponents = 0) -> float:
        """My chance to win at the start of my turn."""
        return seat_chance(self, checked(self.rules, Position(scores=_scores(me, opponent))), 0)

    def advise(
        self, me: Score = 0, opponent: Opponents = 0, turn: int = 0, *, roll: Dice
    ) -> list[Advice]:
        """The legal moves, best first; none if the roll loses the turn.

        `turn` is the points set aside before this roll.
        """
        faces = read_dice(roll, self.rules.dice)
        now = checked(self.rules, Position(scores=_scores(me, opponent), turn=turn, roll=faces))
        moves = list(legal_moves(self._compiled, now.standings[0], now.turn, faces))
        chances = [self._chance(now, gain) for gain in self._values.gains(now, moves)]
        advice: list[Advice] = []
        while moves:
            place = best_of(chances)
            move, win = moves.pop(place), chances.pop(place)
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

    def stop_or_roll(
        self, me: Score = 0, opponent: Opponents = 0, turn: int = 0, *, dice_left: int
    ) -> StopOrRoll:
        """Both chances, with `turn` points in hand and `dice_left` to roll (all, on hot dice)."""
        dice = read_dice_left(self.rules, dice_left)
        now = checked(self.rules, Position(scores=_scores(me, opponent), turn=turn, dice_left=dice))
        model, mine = self._compiled.model, now.standings[0]
        limits, may_bank = self._compiled.limits(mine), self._compiled.may_bank_with(dice)
        verdict = judge_bank(now.turn, limits.need, limits.exact, limits.least, True, may_bank)
        allowed = now.turn and verdict == LEGAL
        rolls = self._compiled.classes("effects").rolls
        overshoot = sum(
            model.chance[roll]
            for roll in range(model.first_class[dice], model.first_class[dice + 1])
            if not legal_moves(self._compiled, mine, now.turn, rolls[roll])
        )
        (worths, gain), steps = self._values.turn(now), now.turn // self.rules.step
        return StopOrRoll(
            bank=float(worths[steps]) if allowed else None,
            roll=self._chance(now, gain[steps, dice]),
            risk=min(float(model.bust[dice] + overshoot), 1.0),
        )

    def _chance(self, position: Position, gain: float) -> float:
        return min(max(float(self._values.turn(position).worths[0] + gain), 0.0), 1.0)

    def summary(self) -> "pd.Series[float]":
        """The headline figures."""
        import pandas as pd

        return pd.Series(figures_of(self))

    def win_frame(self) -> "pd.DataFrame":
        """`win_table` labelled in points: a row for my score, a column for the opponent's."""
        import pandas as pd

        scores = pd.Index(np.arange(len(self.win_table)) * self.rules.step)
        return pd.DataFrame(
            self.win_table.copy(), index=scores.rename("me"), columns=scores.rename("opponent")
        )

    def to_frame(self) -> "pd.DataFrame":
        """One row for each position: `me`, `opponent`, any counters of both, and `win`."""
        from thousand.solving import frames

        return frames.chances(self._compiled, self._win)

    def stop_table(self) -> "pd.DataFrame":
        """The whole stop decision: `me`, `opponent`, any counters, `dice_left`, `low` and `high`.

        Banking is best with `low` to `high` points in hand. A position may have several rows.
        """
        from thousand.solving import frames

        return frames.stops(self._values)

    def __repr__(self) -> str:
        return f"<Solution of {self.rules!r}: the first player wins {self.first_player_wins:.2%}>"


def seat_chance(solution: Solution, position: Position, seat: int) -> float:
    """A seat's chance at the start of a position's turn: exact for two seats, else estimated."""
    numbers = [solution._compiled.number[standing] for standing in position.standings]
    order = [position.to_move, *other_seats(position)]
    win, mine, place = solution._win, numbers[seat], order.index(seat)
    chances = [1 - float(win[numbers[sooner], mine]) for sooner in order[:place]]
    chances += [float(win[mine, numbers[later]]) for later in order[place + 1 :]]
    return chances[0] if len(chances) == 1 else 1 / (1 + sum(map(odds_against, chances)))


def figures_of(solution: Solution) -> dict[str, float]:
    names = ("first_player_wins", "fewest_turns", "best_turn_points", "residual")
    return {name: getattr(solution, name) for name in names}


def values_of(solution: Solution, *, for_play: bool = False) -> Values:
    return solution._for_play if for_play else solution._values


def keep_on_disk(solution: Solution) -> None:
    """Store it even if it was quick to solve, so that the next process need not import numba."""
    if "numba" in sys.modules and compute.stored(solution.rules) is None:
        compute.store(solution.rules, compute.Chances(solution._win, solution.residual))


class _Slot:
    """The solution of one set of rules, with a lock so that only one thread works it out."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.solution: Solution | None = None


_slots: "weakref.WeakValueDictionary[Any, _Slot]" = weakref.WeakValueDictionary()
_slots_lock = threading.Lock()


@functools.lru_cache(maxsize=8)  # This keeps the latest slots alive.
def _slot(rules: Rules) -> _Slot:
    with _slots_lock:
        return _slots.setdefault(rules, _Slot())


def solve(rules: Rules | None = None, *, workers: int | None = None) -> Solution:
    """Solve the game exactly, on `workers` threads; by default, one for each core.

    The last few solutions are remembered, and one that took long is kept on disk.
    """
    rules, threads = as_rules(rules), worker_count(workers)
    slot = _slot(rules)
    with holding(slot.lock):
        if slot.solution is None:
            chances = compute.stored(rules) or compute.solve_afresh(rules, threads)
            slot.solution = Solution(rules, *chances)
        return slot.solution


def is_ready(rules: Rules) -> bool:
    """Whether `solve` would answer at once."""
    slot = _slots.get(rules)
    return slot is not None and slot.solution is not None
