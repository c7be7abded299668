"""The figures. Each function draws on an optional matplotlib `ax`, and returns the axes.

None of them calls `show`.
"""

from thousand.plots.contests import matrix, mistakes, ranking, seats, thresholds
from thousand.plots.games import game, lengths, stats
from thousand.plots.maps import banking, chances, difference

__all__ = [
    "banking",
    "chances",
    "difference",
    "game",
    "lengths",
    "matrix",
    "mistakes",
    "ranking",
    "seats",
    "stats",
    "thresholds",
]
