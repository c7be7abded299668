"""The game on a board in a notebook."""
