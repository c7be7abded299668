"""Checks of a tournament's file: where it may be written, and what it holds when it is read."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from solvers.model import Floats
from thousand.arena.lineups import MAX_GAMES
from thousand.core import records
from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.storage import files
from thousand.system.text import read_name

SAMPLE_KEYS = ("row", "column", "games", "unfinished", "low", "high")
_LONGEST_TEXT = 10_000


class Sample(NamedTuple):
    """A pairing that was sampled, with the 95% interval of the row's chance."""

    row: int
    column: int
    games: int
    unfinished: int
    low: float
    high: float


def check_destination(path: files.FilePath) -> str:
    """Check that results can be written to this path, and return its ending."""
    if (real := files.check_writable(path)).exists():
        with real.open("rb") as file:
            if records.FORMAT.encode() in file.read(100):
                raise InvalidInputError(f"{path} is a saved game, which results will not overwrite")
    if (suffix := Path(path).suffix.lower()) not in (".json", ".csv", ".xlsx", ".html"):
        raise InvalidInputError(
            f"{path}: results are saved as .json or .csv, as .xlsx for Excel, or as a page, .html"
        )
    return suffix


def _chance(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise InvalidInputError(
            f"{name} holds {short_repr(value)}, which is not a chance from 0 to 1"
        )
    return float(value)


def read_matrix(value: object, name: str, size: int) -> Floats:
    rows = [files.as_list(row, f"a row of {name}") for row in files.as_list(value, name)]
    if {len(rows), *map(len, rows)} != {size}:
        raise InvalidInputError(f"{name} must be {size} rows of {size}, as there are {size} names")
    return np.array([[math.nan if c is None else _chance(c, name) for c in row] for row in rows])


def read_sample(table: Any, size: int) -> Sample:
    files.check_keys(table, SAMPLE_KEYS)
    return Sample(
        whole_number(table["row"], "a sampled row", 0, size - 1),
        whole_number(table["column"], "a sampled column", 0, size - 1),
        whole_number(table["games"], "games", 1, MAX_GAMES),
        whole_number(table["unfinished"], "unfinished", 0, MAX_GAMES),
        _chance(table["low"], "low"),
        _chance(table["high"], "high"),
    )


def read_sources(value: object, names: list[str]) -> dict[str, str]:
    sources = [read_name(source, _LONGEST_TEXT) for source in files.as_list(value, "sources")]
    if sources and len(sources) != len(names):
        raise InvalidInputError(f"sources must be {len(names)}, one for each name")
    return dict(zip(names, sources, strict=False))


def read_dropped(table: Any) -> dict[str, str]:
    files.check_keys(table, ("name", "reason"))
    return {"name": read_name(table["name"]), "reason": read_name(table["reason"], _LONGEST_TEXT)}
