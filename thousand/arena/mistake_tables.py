"""A strategy's mistakes against best play, summed up in three ways."""

from collections.abc import Iterable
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
from thousand.solving.coach import KINDS, advice_at, kind_of
from thousand.solving.solution import solve, values_of
from thousand.strategies.base import Bot, MoveTable
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

PHASES = ("Start", "a trap", "the barrel", "the finish", "the rest")
_NEAR_GOAL_DIVISOR = 10  # A turn is near its goal if it needs at most a tenth of the target.
_COLUMNS = ["turn", "roll", "played", "better", "per_game", "cost", "loss", "me", "opponent"]

_WrongMove = tuple[int, int, int, int]  # the first four fields of a `Mistake`


def weigh(own: MoveTable, best: MoveTable, rules: Rules) -> Regret:
    """The exact mistakes of a table against `optimal`'s, when each begins half of the games."""
    compiled = compile_rules(rules)
    board, effects = compiled.board, compiled.classes("effects")
    # This is the chance that a game begins with each player to move, at each pair of standings.
    begin = np.zeros((2, len(board.score), len(board.score) + 1))
    begin[:, board.start, board.start] = 0.5
    effect_classes = np.array([effects.number[roll] for roll in own.classes.rolls])
    outcomes, valuation = (own.outcomes, best.outcomes), values_of(solve(rules)).valuation
    with progress("Following games") as report:
        turns = visits.visits(board, *outcomes, begin, report, workers=worker_count(None))[0]
    with progress("Weighing mistakes") as report:
        return regret(own.policy, effect_classes, valuation, turns, report, worker_count(None))


def sample(player: Bot, best: Bot, settings: MatchSettings, games: int) -> Regret:
    """The mistakes that a player makes in so many games against `optimal`, as means for a game."""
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
            played = next(move for move in advice if move == event.move)
            if played.loss:
                mover, other = (compiled.number[side] for side in sides(event.before))
                move = _wrong_move(compiled, event.before, played, advice[0])
                costs.setdefault(move, {}).setdefault((mover, other), []).append(played.loss)
                times[mover] += 1 / games
                loss[mover] += played.loss / games
        report((number + 1) / games)

    with progress("Playing") as report:
        for warning in play_each([player, best], settings, range(games), review):
            warn(warning)
    warn_if_unfinished(unfinished)
    found = []
    for move, by_standings in costs.items():
        losses = {standings: sum(each) / games for standings, each in by_standings.items()}
        per_game = sum(map(len, by_standings.values())) / games
        worst = max(losses, key=losses.__getitem__)
        found.append(Mistake(*move, per_game, sum(losses.values()), *worst))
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
        rows.append([mistake.turn * rules.step, roll, *moves, *figures, *scores])
    return pd.DataFrame(rows, columns=_COLUMNS)


def by_kind(found: Regret, rules: Rules) -> "pd.DataFrame":
    kinds = (kind_of(*_moves(compile_rules(rules), mistake)) for mistake in found.mistakes)
    figures = [(mistake.times, mistake.loss) for mistake in found.mistakes]
    return _summed("kind", KINDS, kinds, figures)


def by_phase(found: Regret, rules: Rules) -> "pd.DataFrame":
    compiled = compile_rules(rules)
    phases = (_phase(compiled, standing) for standing in compiled.standings)
    return _summed("phase", PHASES, phases, zip(found.times, found.loss, strict=True))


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


def _summed(
    name: str,
    labels: Iterable[str],
    label_of: Iterable[str],
    figures: Iterable[tuple[float, float]],
) -> "pd.DataFrame":
    """Return a row for each of `labels`, which sums the (times, loss) `figures` of that label.

    `label_of` gives the label of each of the figures, and `name` heads the column of labels.
    """
    import pandas as pd

    sums = {label: np.zeros(2) for label in labels}
    for label, pair in zip(label_of, figures, strict=True):
        sums[label] += pair
    rows = [(label, *pair.tolist()) for label, pair in sums.items()]
    return pd.DataFrame(rows, columns=[name, "per_game", "loss"])


TABLES = {"move": by_move, "phase": by_phase, "kind": by_kind}
