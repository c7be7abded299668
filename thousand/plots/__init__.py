"""Figures. Each takes an optional matplotlib `ax`, returns it, and never calls `show`."""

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
