"""Figures. Each takes an optional matplotlib `ax`, returns it, and never calls `show`."""

from thousand.plots.contests import matrix, mistakes, ranking, thresholds
from thousand.plots.games import game, lengths
from thousand.plots.maps import banking, chances, difference
from thousand.plots.progress import stats

__all__ = [
    "banking",
    "chances",
    "difference",
    "game",
    "lengths",
    "matrix",
    "mistakes",
    "ranking",
    "stats",
    "thresholds",
]
