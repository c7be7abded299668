"""The pocket card: a strategy that a person can play from one printed page."""
