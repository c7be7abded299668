"""One strategy, examined exactly: what beats it, where it goes wrong, and how its turns go."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import regret, response
from solvers.turn.forward import fill_means, one_turn, turns_alone
from thousand.arena.matches import check_room
from thousand.arena.simulation import MAX_TURNS
from thousand.core.moves import as_move
from thousand.core.positions import Position, checked
from thousand.core.rules import Rules, as_rules
from thousand.core.scoring import write_dice
from thousand.core.tables import tables_for
from thousand.errors import whole_number
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import solved
from thousand.solving.values import Outlook
from thousand.strategies.base import name_of
from thousand.strategies.solved import Solved
from thousand.strategies.tabulating import exact_table
from thousand.system.progress import progress
from thousand.system.text import MAX_NAME
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

_MISTAKE_COLUMNS = [
    "turn",
    "roll",
    "played",
    "better",
    "per_game",
    "cost",
    "loss",
    "me",
    "opponent",
]


class BestResponse(Solved):
    """The strategy that beats a given one most, with its chance `first`, `second` and `overall`."""

    first: float
    second: float
    overall: float

    def __init__(self, name: str, outlook: Outlook, first: float, second: float) -> None:
        super().__init__(name, outlook)
        self.first, self.second, self.overall = first, second, (first + second) / 2

    def __repr__(self) -> str:
        return (
            f"The {self.name} wins {self.overall:.2%} (exact)\n"
            f"{self.first:.2%} going first, {self.second:.2%} going second"
        )


class Examination:
    """A strategy that has been asked about every position, once for all that follows."""

    def __init__(self, player: StrategyLike, rules: Rules | None) -> None:
        self.player, self.rules = strategy(player), as_rules(rules)
        check_room([self.player], self.rules)
        self.table = exact_table(self.player, self.rules)

    def best_response(self) -> BestResponse:
        model = tables_for(self.rules).model
        with progress("Finding the best response") as report:
            win, after = response.solve(model, self.table.ends, worker_count(None), report)
        name = f"best response to {name_of(self.player)}"[:MAX_NAME]
        outlook = Outlook(self.rules, after, impatient=True)
        return BestResponse(name, outlook, float(win[0, 0]), float(after[0, 0]))

    def mistakes(self, top: int | None) -> "pd.DataFrame":
        import pandas as pd

        rules, best = self.rules, strategy("optimal")
        check_room([self.player, best, best], rules)
        with progress("Weighing mistakes") as report:
            values, best_ends = solved(rules)._outlook.values, exact_table(best, rules).ends
            found = regret.mistakes(self.table.policy, self.table.ends, values, best_ends, report)
        rows = []
        for turn, kind, played, better, times, loss, me, opponent in found[:top]:
            roll = self.table.classes.rolls[kind]
            offers = tables_for(rules).offers[roll]
            moves = (str(as_move(offers[(m - 1) // 2], m % 2 == 0)) for m in (played, better))
            scores = me * rules.step, opponent * rules.step
            rows.append(
                [turn * rules.step, write_dice(roll), *moves, times, loss / times, loss, *scores]
            )
        return pd.DataFrame(rows, columns=_MISTAKE_COLUMNS)


def best_response(player: StrategyLike, rules: Rules | None = None) -> BestResponse:
    """The strategy with the highest chance against this one."""
    return Examination(player, rules).best_response()


def mistakes(
    player: StrategyLike, rules: Rules | None = None, *, top: int | None = 20
) -> "pd.DataFrame":
    """A strategy's costliest mistakes in games against `optimal`; all of them with `top=None`.

    A row is one wrong move, at all the scores where it is made, and with all the rolls that offer
    the same moves as `roll`. It comes up `per_game` times and gives up `cost` of the chance to win
    each time, which makes `loss`. `me` and `opponent` are the scores at which it loses most. All
    losses together are what the strategy lacks of a half, unless it can play on for ever.
    """
    top = None if top is None else whole_number(top, "top", 0, 10**9)
    return Examination(player, rules).mistakes(top)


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
    player: StrategyLike, rules: Rules | None = None, *, me: int = 0, opponent: int = 0
) -> Facts:
    """Exact facts about a strategy from these scores. The opponent's score stands still."""
    import pandas as pd

    rules = as_rules(rules)
    score, other = (s // rules.step for s in checked(rules, Position(scores=(me, opponent))).scores)
    examined = Examination(player, rules)
    model = examined.table.policy.model
    banked = np.zeros(model.target + int(model.points.max()))
    one_turn(examined.table.policy, score, other, np.zeros((model.target, model.dice + 1)), banked)
    means = np.zeros(model.target + 1)
    fill_means(examined.table.ends, other, means)
    finished, left = turns_alone(examined.table.ends, score, other, MAX_TURNS)
    last = max(int(np.flatnonzero(finished).max(initial=0)), 1)
    index = pd.RangeIndex(1, last + 1, name="turns")
    return Facts(
        points=float(banked @ np.arange(len(banked))) * rules.step,
        lost=max(1.0 - float(banked.sum()), 0.0),
        mean_turns=float(means[score]),
        beyond=float(left[last]),
        turns=pd.Series(finished[1 : last + 1], index=index, name="chance"),
    )
