"""The switches, and what can be wrong with rules."""

TEXTS: dict[str, tuple[str, str]] = {}
