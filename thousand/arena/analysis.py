"""One strategy, examined exactly: what beats it, where it goes wrong, and how its turns go."""

import dataclasses
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import alone, evaluate, response
from solvers.model import iteration_bytes
from solvers.turn.forward import one_turn
from thousand.arena import mistake_tables
from thousand.arena.lineups import MAX_TURNS, check_room, read_settings
from thousand.core.compiled import compile_rules
from thousand.core.positions import Position, checked
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import Score
from thousand.errors import InvalidInputError, LimitError, short_repr, unknown, whole_number
from thousand.roster.loading import StrategyLike, strategy
from thousand.roster.names import BUILT_IN
from thousand.solving.values import Values
from thousand.strategies.base import Strategy, name_of
from thousand.strategies.solved import Solved
from thousand.strategies.tabulating import SIMULATE, exact_table
from thousand.system import memory
from thousand.system.progress import progress
from thousand.system.text import MAX_NAME
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

_MANY_TURNS = 1_000  # A player is very slow if one bank, or finishing alone, takes more turns.
_CLAIM_TOLERANCE = 1e-8  # When a response is played out, its chance may be off by this much.


class BestResponse(Solved):
    """The strategy that beats a given one most, with its chance `first`, `second` and `overall`."""

    first: float
    second: float
    overall: float

    def __init__(self, name: str, values: Values, first: float, second: float) -> None:
        super().__init__(name, source=None, fixed=values)
        self.first, self.second, self.overall = first, second, (first + second) / 2

    def __repr__(self) -> str:
        return (
            f"The {self.name} wins {self.overall:.2%} (exact)\n"
            f"{self.first:.2%} going first, {self.second:.2%} going second"
        )


class Examination:
    """A strategy with its exact table, which is made once for all the questions about it."""

    def __init__(self, player: StrategyLike, rules: Rules | None, remedy: str = SIMULATE) -> None:
        """A strategy with no table is refused. `remedy` tells the user what to try instead."""
        self.player, self.rules = strategy(player), read_rules(rules)
        check_room([self.player], self.rules)
        self.table = exact_table(self.player, self.rules, remedy)

    def best_response(self) -> BestResponse:
        compiled, outcomes = compile_rules(self.rules), self.table.outcomes
        board, start = compiled.board, (compiled.board.start, compiled.board.start)
        if not board.rising:
            needed = iteration_bytes(len(board.score), seats=2, with_store=True)
            memory.require(needed, "the best response")
        with progress("Finding the best response") as report:
            win, after = response.solve(compiled.model, board, outcomes, worker_count(None), report)
        name = f"best response to {name_of(self.player)}"[:MAX_NAME]
        # `win` has the response's chances when it is to move, and `after` when the player is.
        values = Values(self.rules, after, prefers_progress=True)
        reply = BestResponse(name, values, first=float(win[start]), second=float(after[start]))
        if self._games_may_be_very_long():
            self._check_claim(reply)
        return reply

    def _games_may_be_very_long(self) -> bool:
        """Return whether the player seldom banks from some standing, or is very slow to finish."""
        compiled, outcomes = compile_rules(self.rules), self.table.outcomes
        # `plan_at` says where each turn's entries begin, and the first is its chance to bank.
        # `real` flags the standings that can occur in a game.
        bank_chances = outcomes.chances[outcomes.plan_at[compiled.real]]
        if bank_chances.min() < 1 / _MANY_TURNS:
            return True
        board = compiled.board
        return not board.rising and evaluate.length_of(board, outcomes) > _MANY_TURNS

    def _check_claim(self, reply: BestResponse) -> None:
        """Check the solved chances by playing the response, as long games magnify rounding."""
        own, board = exact_table(reply, self.rules).outcomes, compile_rules(self.rules).board
        played = evaluate.match(board, own, self.table.outcomes, workers=worker_count(None))
        if not np.allclose(played, (reply.first, reply.second), rtol=0, atol=_CLAIM_TOLERANCE):
            raise LimitError(
                f"the {reply.name} cannot be found exactly: these games last so long "
                "that rounding decides between its moves"
            )

    def mistakes(self, top: int | None, by: str = "move") -> "pd.DataFrame":
        best = strategy("optimal")
        check_room([self.player, best], self.rules)
        found = mistake_tables.weigh(self.table, exact_table(best, self.rules), self.rules)
        table = mistake_tables.to_frame(found, self.rules, by, top)
        table.attrs.update(exact=True, games=None, seed=None)
        return table


def read_rules(rules: object) -> Rules:
    """Check the `rules` of a call like `mistakes(player, rules)`, and refuse an opponent there."""
    try:
        return as_rules(rules)  # type: ignore[arg-type]
    except InvalidInputError:
        is_name = isinstance(rules, str) and rules.partition(":")[0] in {*BUILT_IN, "threshold"}
        if not (is_name or callable(rules) or isinstance(rules, Strategy)):
            raise
        raise InvalidInputError(
            f"the second argument is the rules, but {short_repr(rules)} is a strategy; "
            "this takes no opponent, so leave it out"
        ) from None


def best_response(player: StrategyLike, rules: Rules | None = None) -> BestResponse:
    """The strategy with the highest chance against this one."""
    return Examination(player, rules).best_response()


def mistakes(
    player: StrategyLike,
    rules: Rules | None = None,
    *,
    top: int | None = 20,
    by: str = "move",
    games: int | None = None,
    seed: int | None = None,
) -> "pd.DataFrame":
    """A strategy's costliest mistakes in games against `optimal`; all of them with `top=None`.

    A row is one wrong move, at all the scores where it is made, and with all the rolls that offer
    the same moves as `roll`. The mistake is made `per_game` times, and each time lowers the chance
    to win by `cost`; `loss` is their product. `me` and `opponent` are the scores at which it loses
    most. The losses add up to a half minus the strategy's chance, unless it can play on for ever.

    `by="phase"` and `by="kind"` share out that whole loss, among the parts of the game or among
    wrong dice, stopping too soon and rolling too long.

    Given `games`, it samples that many with `seed`, which works for any strategy. The table's
    heading then says so. Its `attrs` always hold `exact`, `games` and `seed`.
    """
    if str(by) not in mistake_tables.WAYS_TO_SUM:
        raise unknown("way to sum up mistakes", str(by), mistake_tables.WAYS_TO_SUM)
    top = None if top is None else whole_number(top, "top", 0, 10**9)
    own = strategy(player)
    if games is None:
        remedy = "mistakes(..., games=1000) will sample its mistakes"
        return Examination(own, rules, remedy).mistakes(top, by)
    settings = read_settings(read_rules(rules), games, seed, always_sample=True)
    own.check(settings.rules)
    found = mistake_tables.sample(own, strategy("optimal"), settings, int(games))
    table = mistake_tables.to_frame(found, settings.rules, by, top)
    table.attrs.update(exact=False, games=int(games), seed=settings.seed)
    # pandas prints this in the corner of the table, where more words would crowd out the columns.
    return table.rename_axis(columns="(sampled)")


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

    rules = read_rules(rules)
    compiled, position = compile_rules(rules), checked(rules, Position(scores=(me, opponent)))
    mover, other = (compiled.number[standing] for standing in position.standings)
    table, board = Examination(player, rules).table, compiled.board
    # `mean_turns` holds two matrices of 8-byte floats, with an entry for each pair of standings.
    memory.require(16 * len(board.score) ** 2, "the facts of these rules")
    # `one_turn` fills `banked` with the chance of banking each number of steps. A turn needs at
    # most `longest` steps, but its last keep may go beyond them.
    banked = np.zeros(board.longest + int(compiled.model.points.max()))
    scratch = np.zeros((board.longest, rules.dice + 1))
    one_turn(table.policy, mover, other, scratch, banked)
    means = alone.mean_turns(board, table.outcomes, other)
    finished, still_playing = alone.turns_alone(board, table.outcomes, mover, other, MAX_TURNS)
    # `turns` ends at the last turn on which the player can finish, and has at least one entry.
    last = max(int(np.flatnonzero(finished).max(initial=0)), 1)
    index = pd.RangeIndex(1, last + 1, name="turns")
    return Facts(
        points=float(banked @ np.arange(len(banked))) * rules.step,
        lost=max(1.0 - float(banked.sum()), 0.0),
        mean_turns=float(means[mover]),
        beyond=float(still_playing[last]),
        turns=pd.Series(finished[1 : last + 1], index=index, name="chance"),
    )
