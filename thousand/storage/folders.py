"""The user's own folders. `THOUSAND_HOME` moves them all."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder in which settings and games are kept."""
    return _moved() or Path(platformdirs.user_data_dir("thousand", False))


def cache() -> Path:
    """The folder for answers that can be worked out again."""
    moved = _moved()
    return moved / "cache" if moved else Path(platformdirs.user_cache_dir("thousand", False))


def _moved() -> Path | None:
    given = os.environ.get("THOUSAND_HOME")
    # Unlike Path's, this expanduser does not raise for a user who is unknown.
    return Path(os.path.expanduser(given)) if given else None  # noqa: PTH111
