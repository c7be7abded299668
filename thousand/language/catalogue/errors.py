"""Errors in input, files and the machine."""

TEXTS: dict[str, tuple[str, str]] = {}
