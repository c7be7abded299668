"""The user's own folders."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    return Path(os.environ.get("THOUSAND_HOME") or platformdirs.user_data_dir("thousand", False))
