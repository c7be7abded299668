"""Valuing one turn backwards from its goal, and following it forwards to its outcomes."""
