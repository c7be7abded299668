"""Whole games: best play, matches, responses and the simulator."""
