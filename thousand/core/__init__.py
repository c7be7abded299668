"""The game itself: rules, scoring, standings, moves, `Game` and its records."""
