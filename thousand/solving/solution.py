"""The solved game: chances to win, and advice."""

import dataclasses
import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import equilibrium, solitaire
from solvers.model import TIE, Floats
from thousand.core.moves import Move, legal_moves
from thousand.core.positions import Position, checked, read_dice_left, sides
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import Dice, read_dice
from thousand.core.tables import tables_for
from thousand.solving.values import Outlook, best_of
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd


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

    `residual` is the largest Bellman error over all pairs of scores.
    """

    rules: Rules
    residual: float

    def __init__(self, rules: Rules, win: Floats, residual: float) -> None:
        self.rules, self.residual = rules, residual
        self._win = win
        self._tables = tables_for(rules)
        after = np.hstack([1.0 - win, np.ones((len(win), 1))])
        self._outlook, self._for_play = Outlook(rules, after), Outlook(rules, after, impatient=True)

    @property
    def first_player_wins(self) -> float:
        return float(self._win[0, 0])

    @functools.cached_property
    def fewest_turns(self) -> float:
        """The lowest mean number of turns in which a player can finish alone."""
        turns = float(turns_to_finish(self.rules)[0])
        return turns if turns < solitaire.NEVER / 2 else math.inf

    @functools.cached_property
    def best_turn_points(self) -> float:
        """The highest mean of one turn, with no target, Start or Trap in the way."""
        with progress("Finding the best turn") as report:
            return solitaire.best_turn(self._tables.model, report) * self.rules.step

    @property
    def win_table(self) -> Floats:
        """A read-only array: `[me // step, opponent // step]` is `win_probability`."""
        view = self._win.view()
        view.flags.writeable = False
        return view

    def win_probability(self, me: int = 0, opponent: int = 0) -> float:
        """My chance to win at the start of my turn."""
        me, opponent = checked(self.rules, Position(scores=(me, opponent))).scores
        return float(self._win[me // self._tables.step, opponent // self._tables.step])

    def advise(self, me: int = 0, opponent: int = 0, turn: int = 0, *, roll: Dice) -> list[Advice]:
        """The legal moves, best first; none if the roll loses the turn.

        `turn` is the points set aside before this roll.
        """
        faces = read_dice(roll, self.rules.dice)
        now = checked(self.rules, Position(scores=(me, opponent), turn=turn, roll=faces))
        moves = list(legal_moves(self._tables, sides(now)[0], now.turn, faces))
        chances = [self._chance(now, gain) for gain in self._outlook.gains(now, moves, self.rules)]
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
        self, me: int = 0, opponent: int = 0, turn: int = 0, *, dice_left: int
    ) -> StopOrRoll:
        """Both chances, with `turn` points in hand and `dice_left` to roll (all, on hot dice)."""
        dice = read_dice_left(self.rules, dice_left)
        now = checked(self.rules, Position(scores=(me, opponent), turn=turn, dice_left=dice))
        model, step = self._tables.model, self._tables.step
        total = (now.me + now.turn) // step
        must_roll = not now.turn or (self.rules.must_roll_hot_dice and dice == self.rules.dice)
        allowed = not must_roll and total >= model.floor[now.me // step]
        rolls = self._tables.classes("effects").rolls
        overshoot = sum(
            model.chance[kind]
            for kind in range(model.first_class[dice], model.first_class[dice + 1])
            if not legal_moves(self._tables, sides(now)[0], now.turn, rolls[kind])
        )
        return StopOrRoll(
            bank=float(self._outlook.ends(now.me, now.opponent)[total]) if allowed else None,
            roll=self._chance(now, self._outlook.roll_gains(now.me, now.opponent)[total, dice]),
            risk=min(float(model.bust[dice] + overshoot), 1.0),
        )

    def _chance(self, position: Position, gain: float) -> float:
        step = self._tables.step
        lost = self._outlook.after[position.opponent // step, position.me // step]
        return min(max(float(lost + gain), 0.0), 1.0)

    def _figures(self) -> dict[str, float]:
        names = ("first_player_wins", "fewest_turns", "best_turn_points", "residual")
        return {name: getattr(self, name) for name in names}

    def summary(self) -> "pd.Series[float]":
        """The headline figures."""
        import pandas as pd

        return pd.Series(self._figures())

    def win_frame(self) -> "pd.DataFrame":
        """The win table labelled in points: a row for my score, a column for the opponent's."""
        import pandas as pd

        scores = pd.Index(np.arange(len(self._win)) * self.rules.step)
        return pd.DataFrame(
            self._win.copy(), index=scores.rename("me"), columns=scores.rename("opponent")
        )

    def to_frame(self) -> "pd.DataFrame":
        """One row for each pair of scores: `me`, `opponent` and `win`."""
        import pandas as pd

        me, opponent = np.indices(self._win.shape).reshape(2, -1) * self.rules.step
        return pd.DataFrame({"me": me, "opponent": opponent, "win": self._win.flatten()})

    def __repr__(self) -> str:
        return f"<Solution of {self.rules!r}: the first player wins {self.first_player_wins:.2%}>"


def solve(rules: Rules | None = None, *, workers: int | None = None) -> Solution:
    """Solve the game exactly, on `workers` threads; by default, one for each core."""
    rules, threads = as_rules(rules), worker_count(workers)
    with progress("Solving") as report:
        return Solution(rules, *equilibrium.solve(tables_for(rules).model, threads, report))


@functools.lru_cache(maxsize=8)
def solved(rules: Rules) -> Solution:
    """`solve`, remembered, for the many parts that need the same solution."""
    return solve(rules)


@functools.lru_cache(maxsize=8)
def turns_to_finish(rules: Rules) -> Floats:
    with progress("Counting turns") as report:
        return solitaire.fewest_turns(tables_for(rules).model, report)
