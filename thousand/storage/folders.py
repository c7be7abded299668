"""The user's own folders. `THOUSAND_HOME` moves them all."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """Return the folder in which settings and games are kept."""
    return _home_override() or Path(platformdirs.user_data_dir("thousand", appauthor=False))


def cache() -> Path:
    """Return the folder for results that can be computed again."""
    override = _home_override()
    return (
        override / "cache"
        if override
        else Path(platformdirs.user_cache_dir("thousand", appauthor=False))
    )


def _home_override() -> Path | None:
    given = os.environ.get("THOUSAND_HOME")
    # Unlike Path's, this expanduser does not raise for a user who is unknown.
    return Path(os.path.expanduser(given)) if given else None  # noqa: PTH111
