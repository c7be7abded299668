"""Rule sets side by side."""

from collections.abc import Mapping

import pandas as pd

from thousand.arena.matches import match
from thousand.arena.whole_games import game_facts
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, short_repr
from thousand.solving.solution import solve
from thousand.storage.files import error_context
from thousand.system.progress import progress


def compare_rules(rule_sets: Mapping[str, Rules | str], *, seed: int = 0) -> pd.DataFrame:
    """A row for each named rule set, with best play on both sides.

    `first_player_wins` is that player's chance, and `head_start` the second player's score that
    brings it nearest a half. `mean_turns` counts both players' turns. `skill` is how often best
    play beats `by-dice`, over both seats. Where a row is not `exact`, the last two were sampled.
    """
    if not isinstance(rule_sets, Mapping) or not rule_sets:
        raise InvalidInputError(
            f"rule sets are like {{'plain': Rules(), 'folk': 'folk'}}, not {short_repr(rule_sets)}"
        )
    checked, rows = [], []
    for name, rules in rule_sets.items():
        with error_context(short_repr(name)):
            checked.append(compile_rules(as_rules(rules)).rules)
    with progress("Comparing rules") as report:
        for rules in checked:
            solution = solve(rules)
            chances = solution.win_frame().loc[0]
            if rules.dump_truck:
                chances = chances.drop(rules.dump_truck)
            skill = match("optimal", "by-dice", rules, seed=seed)
            games = game_facts("optimal", "optimal", rules, seed=seed)
            rows.append(
                {
                    "first_player_wins": solution.first_player_wins,
                    "head_start": (chances - 0.5).abs().idxmin(),
                    "mean_turns": games.mean_turns,
                    "skill": skill.overall,
                    "exact": skill.exact and games.exact,
                }
            )
            report(len(rows) / len(checked))
    return pd.DataFrame(rows, index=pd.Index(list(rule_sets), name="rules"))
