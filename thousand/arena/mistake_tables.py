"""A strategy's mistakes against best play, summed up in three ways."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from solvers.game import visits
from solvers.game.regret import Mistake, Regret, regret
from solvers.policy.moves import decode
from thousand.core.compiled import CompiledRules, compile_rules
from thousand.core.moves import Move, as_move
from thousand.core.rules import Rules
from thousand.core.scoring import write_dice
from thousand.core.standings import Standing, has_folk_rules
from thousand.solving.coach import KINDS, kind_of
from thousand.solving.solution import solve, values_of
from thousand.strategies.move_table import MoveTable
from thousand.system.progress import progress
from thousand.system.threads import worker_count

if TYPE_CHECKING:
    import pandas as pd

PHASES = ("Start", "a trap", "the barrel", "the finish", "the rest")
_NEAR = 10  # a turn is near its goal if that is within this part of the target
_COLUMNS = ["turn", "roll", "played", "better", "per_game", "cost", "loss", "me", "opponent"]


def weigh(own: MoveTable, best: MoveTable, rules: Rules) -> Regret:
    """With each seat half the time."""
    compiled = compile_rules(rules)
    board, effects = compiled.board, compiled.classes("effects")
    begin = np.zeros((2, len(board.score), len(board.score) + 1))
    begin[:, board.start, board.start] = 0.5
    merged = np.array([effects.number[roll] for roll in own.classes.rolls])
    outcomes, valuation = (own.outcomes, best.outcomes), values_of(solve(rules)).valuation
    with progress("Following games") as report:
        turns = visits.visits(board, *outcomes, begin, report, workers=worker_count(None))[0]
    with progress("Weighing mistakes") as report:
        return regret(own.policy, merged, valuation, turns, report)


def _moves(compiled: CompiledRules, mistake: Mistake) -> list[Move]:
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
    if limits.hurdle == "barrel" or (not limits.wins and _NEAR * limits.need <= rules.target):
        return "the barrel"
    return "the finish" if _NEAR * limits.need <= rules.target else "the rest"


def _summed(
    name: str,
    labels: Iterable[str],
    label_of: Iterable[str],
    figures: Iterable[tuple[float, float]],
) -> "pd.DataFrame":
    import pandas as pd

    sums = {label: np.zeros(2) for label in labels}
    for label, pair in zip(label_of, figures, strict=True):
        sums[label] += pair
    rows = [(label, *pair.tolist()) for label, pair in sums.items()]
    return pd.DataFrame(rows, columns=[name, "per_game", "loss"])


TABLES = {"move": by_move, "phase": by_phase, "kind": by_kind}
