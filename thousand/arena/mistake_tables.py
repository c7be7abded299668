"""A strategy's mistakes against best play, summed up in three ways.

`weigh` finds them exactly, and `sample` finds them in played games. Both give a `Regret`: a list of
wrong moves, and by the mover's standing the mean `times` and `loss` of all of them in a game. Rolls
that offer the same moves form one class (of "effects"), and share one mistake. The functions in
`TABLES` turn a `Regret` into a DataFrame.
"""

from typing import TYPE_CHECKING

import numpy as np

from solvers.game import visits
from solvers.game.regret import Mistake, Regret, regret
from solvers.model import Floats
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
from thousand.solving.coach import KINDS, advice_at, kind_of, loss_of
from thousand.solving.solution import solve, values_of
from thousand.strategies.base import Bot, MoveTable
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

PHASES = ("Start", "a trap", "the barrel", "the finish", "the rest")
_NEAR_GOAL_DIVISOR = 10  # A turn is near its goal if it needs at most a tenth of the target.
_COLUMNS = ["turn", "roll", "played", "better", "per_game", "cost", "loss", "me", "opponent"]

_WrongMove = tuple[int, int, int, int]  # These are the first four fields of a `Mistake`.


def weigh(own: MoveTable, best: MoveTable, rules: Rules) -> Regret:
    """Return the exact mistakes of a table against `optimal`'s. Each begins half of the games."""
    compiled = compile_rules(rules)
    board, effects = compiled.board, compiled.classes("effects")
    # This is the chance that a game begins with each player to move, at each pair of standings.
    begin = np.zeros((2, len(board.score), len(board.score) + 1))
    begin[:, board.start, board.start] = 0.5
    with progress("Following games") as report:
        own_turns, _ = visits.visits(
            board, own.outcomes, best.outcomes, begin, report, workers=worker_count(None)
        )
    # The table may tell apart rolls that offer the same moves, so each is mapped to its class.
    effect_classes = np.array([effects.number[roll] for roll in own.classes.rolls])
    valuation = values_of(solve(rules)).valuation
    with progress("Weighing mistakes") as report:
        return regret(own.policy, effect_classes, valuation, own_turns, report, worker_count(None))


def sample(player: Bot, best: Bot, settings: MatchSettings, games: int) -> Regret:
    """Return a player's mistakes in so many games against `optimal`, as means for a game."""
    compiled, solution = compile_rules(settings.rules), solve(settings.rules)
    times, loss = np.zeros((2, len(compiled.standings)))
    # For each wrong move and each pair of standings, this lists the loss on every occasion.
    costs: dict[_WrongMove, dict[tuple[int, int], list[float]]] = {}
    unfinished = 0

    def review(number: int, game: Game) -> None:
        nonlocal unfinished
        unfinished += not game.over
        for event in game.history:
            # Only the moves of the examined player, who sits in seat 0, are reviewed.
            if event.player != 0 or event.move is None:
                continue
            advice = advice_at(solution, event.before)
            if cost := loss_of(advice, event.move):
                mover, other = (compiled.number[side] for side in sides(event.before))
                move = _wrong_move(compiled, event.before, played=event.move, better=advice[0])
                costs.setdefault(move, {}).setdefault((mover, other), []).append(cost)
                times[mover] += 1 / games
                loss[mover] += cost / games
        report((number + 1) / games)

    with progress("Playing") as report:
        for warning in play_each([player, best], settings, range(games), review):
            warn(warning)
    warn_if_unfinished(unfinished)
    found = []
    for move, by_standings in costs.items():
        losses = {standings: sum(each) / games for standings, each in by_standings.items()}
        per_game = sum(map(len, by_standings.values())) / games
        worst_standings = max(losses, key=lambda standings: losses[standings])
        found.append(Mistake(*move, per_game, sum(losses.values()), *worst_standings))
    return Regret(sorted(found, key=lambda mistake: -mistake.loss), times, loss)


def _wrong_move(compiled: CompiledRules, at: Position, played: Move, better: Move) -> _WrongMove:
    """Return a mistake's key: the turn's steps, the class of roll, and the two encoded moves."""
    roll = tuple(sorted(at.roll))
    keeps = [offer.faces for offer in compiled.offers[roll]]
    own, best = (encode(keeps.index(move.keep), move.bank) for move in (played, better))
    return at.turn // compiled.step, compiled.classes("effects").number[roll], own, best


def _moves(compiled: CompiledRules, mistake: Mistake) -> list[Move]:
    """Return the move that was played, and then the better one."""
    offers = compiled.offers[compiled.classes("effects").rolls[mistake.roll]]
    decoded = map(decode, (mistake.played, mistake.better))
    return [as_move(offers[place], bank) for place, bank in decoded]


def by_move(found: Regret, rules: Rules) -> "pd.DataFrame":
    import pandas as pd

    compiled, rows = compile_rules(rules), []
    for mistake in found.mistakes:
        roll = write_dice(compiled.classes("effects").rolls[mistake.roll])
        figures = mistake.times, mistake.loss / mistake.times, mistake.loss
        standings = (compiled.standings[number] for number in (mistake.mover, mistake.other))
        scores = (str(each) if has_folk_rules(rules) else each.score for each in standings)
        moves = map(str, _moves(compiled, mistake))
        rows.append([mistake.in_hand * rules.step, roll, *moves, *figures, *scores])
    return pd.DataFrame(rows, columns=_COLUMNS)


def by_kind(found: Regret, rules: Rules) -> "pd.DataFrame":
    sums = {kind: np.zeros(2) for kind in KINDS}
    for mistake in found.mistakes:
        sums[kind_of(*_moves(compile_rules(rules), mistake))] += mistake.times, mistake.loss
    return _frame_of_sums("kind", sums)


def by_phase(found: Regret, rules: Rules) -> "pd.DataFrame":
    compiled, sums = compile_rules(rules), {phase: np.zeros(2) for phase in PHASES}
    for standing, times, loss in zip(compiled.standings, found.times, found.loss, strict=True):
        sums[_phase(compiled, standing)] += times, loss
    return _frame_of_sums("phase", sums)


def _phase(compiled: CompiledRules, standing: Standing) -> str:
    rules, limits = compiled.rules, compiled.limits(standing)
    if not standing.opened:
        return "Start"
    if any(low <= standing.score <= high for low, high in rules.traps):
        return "a trap"
    # The barrel's phase includes the scores that are near it.
    if rules.barrel and _NEAR_GOAL_DIVISOR * (rules.barrel - standing.score) <= rules.target:
        return "the barrel"
    return "the finish" if _NEAR_GOAL_DIVISOR * limits.need <= rules.target else "the rest"


def _frame_of_sums(heading: str, sums: dict[str, Floats]) -> "pd.DataFrame":
    import pandas as pd

    rows = [(label, times, loss) for label, (times, loss) in sums.items()]
    return pd.DataFrame(rows, columns=[heading, "per_game", "loss"])


TABLES = {"move": by_move, "phase": by_phase, "kind": by_kind}
