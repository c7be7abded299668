"""A strategy's mistakes against best play: finding them, and summing them up in a DataFrame.

`weigh` finds them exactly, and `sample` finds them in played games. Both return a `Regret`, which
lists each `Mistake` and also has their totals for each standing of the mover. `times` is how often
a mistake is made in a game, and `loss` is the chance to win that it gives up in a game.

Rolls whose moves give the same points and dice left form one class of *effects*. A `Mistake` is one
wrong move in such a class, summed over all standings. Its `roll` is the class's number, its moves
are the integers that `encode` makes, and `mover` and `other` are the standings where it loses most.
"""

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import visits
from solvers.game.regret import Mistake, Regret, regret
from solvers.policy.table import decode, encode
from thousand.arena.lineups import MatchSettings
from thousand.arena.python_games import play_each
from thousand.arena.runner import warn_if_unfinished
from thousand.core.compiled import CompiledRules, compile_rules
from thousand.core.game import Game
from thousand.core.moves import Move, as_move
from thousand.core.positions import Position, sides
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.standings import Standing, has_folk_rules
from thousand.errors import warn
from thousand.solving.coach import KINDS, kind_of, loss_of
from thousand.solving.solution import advice_at, solve, values_of
from thousand.strategies.base import Bot, MoveTable
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

WAYS_TO_SUM = ("move", "phase", "kind")
PHASES = ("Start", "a trap", "the barrel", "the finish", "the rest")
_NEAR_GOAL_DIVISOR = 10  # A turn is near its goal if it needs at most a tenth of the target.
_COLUMNS = ["turn", "roll", "played", "better", "per_game", "cost", "loss", "me", "opponent"]

# A wrong move is the steps in hand, the class of the roll, the move played and the better move.
_WrongMove = tuple[int, int, int, int]


def weigh(own: MoveTable, best: MoveTable, rules: Rules) -> Regret:
    """Return the exact mistakes of a table against `optimal`'s. Each begins half of the games."""
    compiled = compile_rules(rules)
    board, effects = compiled.board, compiled.classes("effects")
    # `begin[player to move, mover's standing, other's standing]` is the chance of that start. The
    # solver wants one more column, for games that are over.
    begin = np.zeros((2, len(board.score), len(board.score) + 1))
    begin[:, board.start, board.start] = 0.5
    with progress("Following games") as report:
        # `own_turns` is the mean number of turns that the examined player begins at each position.
        own_turns, _ = visits.visits(
            board, own.outcomes, best.outcomes, begin, report, workers=worker_count(None)
        )
    # A strategy that looks at the faces has finer classes, so map its classes to those of effects.
    effect_classes = np.array([effects.number[roll] for roll in own.classes.rolls])
    valuation = values_of(solve(rules)).valuation
    with progress("Weighing mistakes") as report:
        return regret(own.policy, effect_classes, valuation, own_turns, report, worker_count(None))


def sample(player: Bot, best: Bot, settings: MatchSettings, games: int) -> Regret:
    """Return a player's mistakes in so many games against `best`, as means for a game."""
    compiled, solution = compile_rules(settings.rules), solve(settings.rules)
    times_at, loss_at = np.zeros((2, len(compiled.standings)))  # The index is the mover's standing.
    times_made: Counter[_WrongMove] = Counter()
    # For each wrong move, this sums its costs at each pair of standings.
    costs: dict[_WrongMove, dict[tuple[int, int], float]] = defaultdict(lambda: defaultdict(float))
    unfinished = 0

    def review(number: int, game: Game) -> None:
        """Add up the mistakes of a game that has just been played."""
        nonlocal unfinished
        unfinished += not game.over
        for event in game.history:
            # Only the moves of the examined player, who sits in seat 0, are reviewed.
            if event.player != 0 or event.move is None:
                continue
            advice = advice_at(solution, event.before)  # These are the legal moves, best first.
            if cost := loss_of(advice, event.move):
                mover, other = (compiled.number[side] for side in sides(event.before))
                move = _wrong_move(compiled, event.before, played=event.move, better=advice[0])
                times_made[move] += 1
                costs[move][mover, other] += cost
                times_at[mover] += 1 / games
                loss_at[mover] += cost / games
        report((number + 1) / games)

    with progress("Playing") as report:
        for warning in play_each([player, best], settings, range(games), review):
            warn(warning)
    warn_if_unfinished(unfinished)
    found = []
    for move, cost_at in costs.items():
        loss = sum(cost / games for cost in cost_at.values())
        mover, other = max(cost_at, key=lambda standings: cost_at[standings])
        found.append(Mistake(*move, times_made[move] / games, loss, mover, other))
    return Regret(sorted(found, key=lambda mistake: -mistake.loss), times_at, loss_at)


def _wrong_move(compiled: CompiledRules, at: Position, played: Move, better: Move) -> _WrongMove:
    roll = tuple(sorted(at.roll))
    keeps = [offer.faces for offer in compiled.offers[roll]]
    played_code, better_code = (encode(keeps.index(m.keep), m.bank) for m in (played, better))
    roll_class = compiled.classes("effects").number[roll]
    return at.turn // compiled.step, roll_class, played_code, better_code


def to_frame(found: Regret, rules: Rules, by: str, top: int | None) -> "pd.DataFrame":
    """Return a row for each of the `top` wrong moves, or for each kind of mistake or phase."""
    import pandas as pd

    compiled = compile_rules(rules)
    if by == "move":
        rows = [_row_of(compiled, mistake) for mistake in found.mistakes]
        return pd.DataFrame(rows, columns=_COLUMNS).iloc[:top]
    # Each kind or phase gets two sums: of the times, and of the losses.
    sums = {label: np.zeros(2) for label in (KINDS if by == "kind" else PHASES)}
    if by == "kind":
        for mistake in found.mistakes:
            sums[kind_of(*_moves(compiled, mistake))] += mistake.times, mistake.loss
    else:
        for standing, times, loss in zip(compiled.standings, found.times, found.loss, strict=True):
            sums[_phase(compiled, standing)] += times, loss
    rows = [[label, times, loss] for label, (times, loss) in sums.items()]
    return pd.DataFrame(rows, columns=[by, "per_game", "loss"])


def _row_of(compiled: CompiledRules, mistake: Mistake) -> list[object]:
    """Return a mistake's value for each of the `_COLUMNS`."""
    turn = mistake.in_hand * compiled.step
    roll = write_dice(compiled.classes("effects").rolls[mistake.roll])
    played, better = map(str, _moves(compiled, mistake))
    cost = mistake.loss / mistake.times
    standings = compiled.standings[mistake.mover], compiled.standings[mistake.other]
    me, opponent = (str(s) if has_folk_rules(compiled.rules) else s.score for s in standings)
    return [turn, roll, played, better, mistake.times, cost, mistake.loss, me, opponent]


def _moves(compiled: CompiledRules, mistake: Mistake) -> list[Move]:
    """Return the move that was played and the better one, for one example roll of their class."""
    offers = compiled.offers[compiled.classes("effects").rolls[mistake.roll]]
    decoded = decode(mistake.played), decode(mistake.better)
    return [as_move(offers[keep_index], bank) for keep_index, bank in decoded]


def _phase(compiled: CompiledRules, standing: Standing) -> str:
    """Return the first of the `PHASES` that a player on this standing is in."""
    rules, limits = compiled.rules, compiled.limits(standing)
    if not standing.opened:
        return "Start"
    if any(low <= standing.score <= high for low, high in rules.traps):
        return "a trap"
    # The barrel's phase includes the scores that are near it.
    if rules.barrel and _NEAR_GOAL_DIVISOR * (rules.barrel - standing.score) <= rules.target:
        return "the barrel"
    return "the finish" if _NEAR_GOAL_DIVISOR * limits.need <= rules.target else "the rest"
