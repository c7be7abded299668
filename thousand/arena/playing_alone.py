"""How a strategy's turns go, and how many it takes to finish alone."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import alone
from solvers.turn.forward import one_turn
from thousand.arena.analysis import Examination
from thousand.arena.lineups import MAX_TURNS
from thousand.core.compiled import compile_rules
from thousand.core.positions import Position, checked
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.roster.loading import StrategyLike
from thousand.system import memory

if TYPE_CHECKING:
    import pandas as pd


@dataclasses.dataclass(frozen=True, kw_only=True)
class Facts:
    """A turn's mean banked `points` and its chance to be `lost`; then the turns to finish alone.

    `turns[n]` is the chance to finish on turn n. `beyond` is the chance to need more turns than it
    lists, or never to finish, in which case `mean_turns` is infinite.
    """

    points: float
    lost: float
    mean_turns: float
    beyond: float
    turns: "pd.Series[float]" = dataclasses.field(repr=False, compare=False)


def facts(
    player: StrategyLike, rules: Rules | None = None, *, me: Score = 0, opponent: Score = 0
) -> Facts:
    """Exact facts about a strategy from these scores. The opponent's score stands still."""
    import pandas as pd

    rules = as_rules(rules)
    compiled, now = compile_rules(rules), checked(rules, Position(scores=(me, opponent)))
    mover, other = (compiled.number[standing] for standing in now.standings)
    table, board = Examination(player, rules).table, compiled.board
    memory.require(16 * len(board.score) ** 2, "the facts of these rules")
    banked = np.zeros(board.longest + int(compiled.model.points.max()))
    one_turn(table.policy, mover, other, np.zeros((board.longest, rules.dice + 1)), banked)
    means = alone.mean_turns(board, table.outcomes, other)
    finished, left = alone.turns_alone(board, table.outcomes, mover, other, MAX_TURNS)
    last = max(int(np.flatnonzero(finished).max(initial=0)), 1)
    index = pd.RangeIndex(1, last + 1, name="turns")
    return Facts(
        points=float(banked @ np.arange(len(banked))) * rules.step,
        lost=max(1.0 - float(banked.sum()), 0.0),
        mean_turns=float(means[mover]),
        beyond=float(left[last]),
        turns=pd.Series(finished[1 : last + 1], index=index, name="chance"),
    )
