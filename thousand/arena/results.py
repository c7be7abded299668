"""A tournament's result, and its files. `crosstable.py` works out the ranking and its text."""

import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from solvers.model import Floats
from thousand._version import __version__
from thousand.arena import result_page
from thousand.arena.crosstable import Crosstable, Sample
from thousand.arena.lineups import MAX_GAMES
from thousand.core import records
from thousand.core.dice import MAX_SEED
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.roster.names import check_count
from thousand.storage import files, spreadsheets
from thousand.system.text import columns, read_name
from thousand.text.rules import name_or_line

if TYPE_CHECKING:
    import pandas as pd

FORMAT, FORMAT_VERSION = "thousand-tournament", 3
MAX_FILE_BYTES = 500 * files.MEGABYTE

_LONGEST_TEXT = 10_000  # A source or a reason in a file may have this many characters.


class Tournament:
    """The result of `tournament`. Every chance is the row's against the column.

    `seed` is None if all is exact. `made_by` is the version of Thousand that computed it.
    `dropped` has the `name` and the `reason` of each entrant that failed. `sources` says by name
    where each of the others came from. It may be empty, as in version 1 of the file.
    """

    rules: Rules
    names: list[str]
    seed: int | None
    made_by: str
    sources: dict[str, str]
    dropped: list[dict[str, str]]

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        win: Floats,
        first: Floats,
        samples: Sequence[Sample],
        seed: int | None,
        made_by: str = __version__,
        sources: Mapping[str, str] | None = None,
        dropped: Sequence[dict[str, str]] = (),
    ) -> None:
        self.rules, self.names, self.seed, self.made_by = rules, list(names), seed, made_by
        self._win, self._first, self._samples = win, first, list(samples)
        self.sources, self.dropped = dict(sources or {}), list(dropped)

    @functools.cached_property
    def _table(self) -> Crosstable:
        return Crosstable(self._win, self._samples)

    @property
    def win(self) -> "pd.DataFrame":
        """The overall chances: the mean of both seats."""
        return self._matrix(self._win)

    @property
    def first(self) -> "pd.DataFrame":
        """The chances going first."""
        return self._matrix(self._first)

    @property
    def exact(self) -> "pd.DataFrame":
        """True where a cell is exact, and False where it is sampled."""
        return self._matrix(self._table.exact)

    @property
    def ranking(self) -> "pd.DataFrame":
        """By name, best first: `rank`, the mean `overall` against the others, and if `exact`.

        If any pairing is sampled, `low` and `high` bound each mean with at least 95% confidence.
        """
        import pandas as pd

        table = self._table
        by_place = {"overall": table.means, "exact": table.exact.all(axis=1)}
        if self._samples:
            by_place |= {"low": table.mean_lows, "high": table.mean_highs}
        ranked = {column: values[table.order] for column, values in by_place.items()}
        index = pd.Index(self._ranked_names(), name="strategy")
        return pd.DataFrame({"rank": range(1, len(index) + 1)} | ranked, index)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each strategy against each other one, with both seats and the interval."""
        import pandas as pd

        table = self._table
        cells: dict[str, Any] = {"first": self._first, "second": 1 - self._first.T}
        cells |= {"overall": self._win, "exact": table.exact, "low": table.low, "high": table.high}
        cells |= {"games": table.games, "unfinished": table.unfinished}
        rows, others = np.nonzero(~np.eye(len(self.names), dtype=bool))
        names = np.array(self.names, dtype=object)
        pairs = {"strategy": names[rows], "opponent": names[others]}
        return pd.DataFrame(pairs | {key: cell[rows, others] for key, cell in cells.items()})

    def _matrix(self, cells: Any) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(cells.copy(), index=self.names, columns=self.names)

    def _ranked_names(self) -> list[str]:
        return [self.names[place] for place in self._table.order]

    def _dropped_lines(self) -> list[str]:
        return [f"Dropped {each['name']}: {each['reason']}" for each in self.dropped]

    def _screen_notes(self) -> list[str]:
        """Return the lines that stand under the table in a terminal or a notebook."""
        notes = self._table.notes(self.names, self.seed)
        # Namesakes (`bot`, `bot #2`) are given their sources, as nothing else tells them apart.
        numbered = {name for name in self.names if " #" in name}
        namesakes = numbered | {name.rpartition(" #")[0] for name in numbered}
        notes += [f"{name} is {text}" for name, text in self.sources.items() if name in namesakes]
        return notes + self._dropped_lines()

    def __repr__(self) -> str:
        rows = self._table.screen_rows(self.names)
        # The names, in the second column, are aligned left, and all other columns right.
        return "\n".join([columns(rows, "><".ljust(len(rows[0]), ">")), "", *self._screen_notes()])

    def _repr_html_(self) -> str:
        return result_page.for_notebook(self._table.screen_rows(self.names), self._screen_notes())

    def _file_notes(self) -> list[str]:
        """Return the lines that describe the result in a workbook or on a page."""
        rules = name_or_line(self.rules, "en")
        heading = f"Rules: {rules}. Played by Thousand {self.made_by}."
        return [heading, *self._table.notes(self.names, self.seed)]

    def _win_rows(self) -> list[list[Any]]:
        rows = zip(self.names, self._win.tolist(), strict=True)
        return [["strategy", *self.names], *([name, *chances] for name, chances in rows)]

    def _to_dict(self) -> dict[str, Any]:
        def with_nulls(matrix: Floats) -> Any:  # JSON has no NaN.
            return np.where(np.isfinite(matrix), matrix.astype(object), np.array(None)).tolist()

        rules = self.rules.to_dict()
        # Write the oldest version that can hold this result, so that older releases can read it.
        version = max(rules["version"], 2 if self.sources or self.dropped else 1)
        data = {
            "format": FORMAT,
            "version": version,
            "made_by": self.made_by,
            "rules": rules,
            "seed": self.seed,
            "names": self.names,
            "ranking": self._ranked_names(),
            "win": with_nulls(self._win),
            "first": with_nulls(self._first),
            "sampled": [sample._asdict() for sample in self._samples],
        }
        if version > 1:
            data["sources"] = list(self.sources.values())
            data["dropped"] = [{"name": d["name"], "reason": d["reason"]} for d in self.dropped]
        return data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tournament) and self._to_dict() == other._to_dict()

    def save(self, path: files.FilePath) -> None:
        """Write the whole result as `.json`, its chances as `.csv` or `.xlsx`, or a `.html` page.

        If the file is open in another program, the result is kept under another name, which the
        `PermissionError` gives.
        """
        content: str | bytes
        match check_destination(path):
            case ".csv":
                content = spreadsheets.as_csv(self._win_rows())
            case ".xlsx":
                notes = [[note] for note in (*self._file_notes(), *self._dropped_lines())]
                sheets = {"win": self._win_rows(), "notes": notes}
                content = spreadsheets.as_workbook(sheets, float_format="0.00%")
            case ".html":
                content = result_page.page(
                    self._table, self.names, self.sources, self.dropped, self._file_notes()
                )
            case _:
                content = files.dump_json(self._to_dict())
        files.write_atomically(path, content, keep_if_locked=True)

    @classmethod
    def load(cls, path: files.FilePath) -> "Tournament":
        """A result that `save` wrote as JSON."""
        with files.error_context(path):
            if (suffix := Path(path).suffix.lower()) in (".csv", ".xlsx", ".html"):
                kind = "a page" if suffix == ".html" else f"a {suffix[1:].upper()} table"
                raise InvalidInputError(f"{kind} holds too little to load; save as .json")
            data = files.read_json(path, MAX_FILE_BYTES, FORMAT, FORMAT_VERSION)
            keys = ("format", "version", "made_by", "rules", "seed", "names", "win", "first")
            since_version_2 = ("sources", "dropped") if data["version"] > 1 else ()
            files.check_keys(data, (*keys, "sampled", *since_version_2), optional=["ranking"])
            names = [read_name(name) for name in files.as_list(data["names"], "names")]
            check_count(len(names))
            if len(names) < 2 or len(set(names)) < len(names):
                raise InvalidInputError("names must be two or more, and all different")
            seed, sampled = data["seed"], files.as_list(data["sampled"], "sampled")
            dropped = files.as_list(data.get("dropped", []), "dropped")
            return cls(
                Rules.from_dict(data["rules"]),
                names,
                _read_matrix(data["win"], "win", len(names)),
                _read_matrix(data["first"], "first", len(names)),
                [_read_sample(entry, len(names)) for entry in sampled],
                None if seed is None else whole_number(seed, "the seed", 0, MAX_SEED),
                read_name(data["made_by"]),
                _read_sources(data.get("sources", []), names),
                [_read_dropped(entry) for entry in dropped],
            )


def check_destination(path: files.FilePath) -> str:
    """Check that results can be written to this path, and return its ending."""
    if (real := files.check_writable(path)).exists():
        with real.open("rb") as file:
            if records.FORMAT.encode() in file.read(100):  # A saved game names its format first.
                raise InvalidInputError(f"{path} is a saved game, which results will not overwrite")
    if (suffix := Path(path).suffix.lower()) not in (".json", ".csv", ".xlsx", ".html"):
        raise InvalidInputError(
            f"{path}: results are saved as .json or .csv, as .xlsx for Excel, or as a page, .html"
        )
    return suffix


def _read_chance(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise InvalidInputError(
            f"{name} holds {short_repr(value)}, which is not a chance from 0 to 1"
        )
    return float(value)


def _read_matrix(value: object, name: str, size: int) -> Floats:
    rows = [files.as_list(row, f"a row of {name}") for row in files.as_list(value, name)]
    if {len(rows), *map(len, rows)} != {size}:
        raise InvalidInputError(f"{name} must be {size} rows of {size}, as there are {size} names")
    return np.array(
        [[math.nan if cell is None else _read_chance(cell, name) for cell in row] for row in rows]
    )


def _read_sample(entry: Any, size: int) -> Sample:
    files.check_keys(entry, Sample._fields)
    return Sample(
        whole_number(entry["row"], "a sampled row", 0, size - 1),
        whole_number(entry["column"], "a sampled column", 0, size - 1),
        whole_number(entry["games"], "games", 1, MAX_GAMES),
        whole_number(entry["unfinished"], "unfinished", 0, MAX_GAMES),
        _read_chance(entry["low"], "low"),
        _read_chance(entry["high"], "high"),
    )


def _read_sources(value: object, names: list[str]) -> dict[str, str]:
    sources = [read_name(source, _LONGEST_TEXT) for source in files.as_list(value, "sources")]
    if sources and len(sources) != len(names):
        raise InvalidInputError(f"sources must be {len(names)}, one for each name")
    return dict(zip(names, sources, strict=False))


def _read_dropped(entry: Any) -> dict[str, str]:
    files.check_keys(entry, ("name", "reason"))
    return {"name": read_name(entry["name"]), "reason": read_name(entry["reason"], _LONGEST_TEXT)}
