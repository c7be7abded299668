"""`thousand solve`."""

import math

from thousand.cli.options import Report, Workers, words
from thousand.core.rules import Rules
from thousand.system.text import columns


def solve(rules: Rules, workers: Workers = None) -> Report:
    """Solve the game, and print its headline figures."""
    from thousand.solving import solution

    solved = solution.solve(rules, workers=workers)

    def mean(value: float) -> str:
        return f"{value:.2f}" if math.isfinite(value) else "infinite"

    rows = [
        ("The first player wins", f"{solved.first_player_wins:.2%}"),
        ("Fewest turns to finish alone, on average", mean(solved.fewest_turns)),
        ("Most points in a turn, on average", mean(solved.best_turn_points)),
        ("Residual (the largest Bellman error)", f"{solved.residual:.1e}"),
    ]
    return Report(
        solution.figures_of(solved), f"{words('en').rules(rules)}\n\n{columns(rows, '<>')}"
    )


COMMANDS = (solve,)
