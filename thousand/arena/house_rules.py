"""`compare_rules`, which sets the figures of several rule sets side by side."""

import functools
from collections.abc import Mapping
from concurrent.futures import Executor

import pandas as pd

from thousand.arena.matches import match
from thousand.arena.whole_games import game_facts
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, short_repr
from thousand.solving.solution import solve
from thousand.storage.files import error_context
from thousand.system import work
from thousand.system.progress import progress


def compare_rules(
    rule_sets: Mapping[str, Rules | str], *, seed: int = 0, executor: Executor | None = None
) -> pd.DataFrame:
    """A row for each named rule set, with best play on both sides.

    `first_player_wins` is that player's chance, and `head_start` the second player's score that
    brings it nearest a half. `mean_turns` counts both players' turns. `skill` is how often best
    play beats `by-dice`, over both seats. Where a row is not `exact`, the last two were sampled.
    With an `executor`, each rule set is one task.
    """
    if not isinstance(rule_sets, Mapping) or not rule_sets:
        raise InvalidInputError(
            f"rule sets are like {{'plain': Rules(), 'folk': 'folk'}}, not {short_repr(rule_sets)}"
        )
    checked, rows = list[Rules](), list[dict[str, object]]()
    for name, rules in rule_sets.items():
        with error_context(short_repr(name)):
            checked.append(compile_rules(as_rules(rules)).rules)
    with progress("Comparing rules") as report:

        def waiting() -> None:
            report(len(rows) / len(checked))

        tasks = (functools.partial(_row_for, rules, seed) for rules in checked)
        for row in work.results(tasks, work.as_executor(executor), 1, waiting):
            rows.append(row)
            waiting()
    return pd.DataFrame(rows, index=pd.Index(list(rule_sets), name="rules"))


def _row_for(rules: Rules, seed: int) -> dict[str, object]:
    solution = solve(rules)
    chances = solution.win_frame().loc[0]
    if rules.dump_truck:  # Nobody can start on the truck.
        chances = chances.drop(rules.dump_truck)
    skill = match("optimal", "by-dice", rules, seed=seed)
    games = game_facts("optimal", "optimal", rules, seed=seed)
    return {
        "first_player_wins": solution.first_player_wins,
        "head_start": (chances - 0.5).abs().idxmin(),
        "mean_turns": games.mean_turns,
        "skill": skill.overall,
        "exact": skill.exact and games.exact,
    }
