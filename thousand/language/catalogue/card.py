"""The pocket card."""

TEXTS: dict[str, tuple[str, str]] = {}
