"""A tournament's result: its tables, how it prints, and its files.

A strategy's *place* is its index in `names`, and in the rows and columns of every matrix.
"""

import functools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from solvers.model import Flags, Floats, Ints
from thousand._version import __version__
from thousand.arena import result_page
from thousand.arena.lineups import MAX_GAMES
from thousand.arena.runner import count_of
from thousand.core import records
from thousand.core.dice import MAX_SEED
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.roster.names import check_count
from thousand.storage import files, spreadsheets
from thousand.system.text import columns, read_name
from thousand.text.rules import rules_line

if TYPE_CHECKING:
    import pandas as pd

FORMAT, FORMAT_VERSION = "thousand-tournament", 3
MAX_FILE_BYTES = 500 * files.MEGABYTE

_MAX_MATRIX_SHOWN = 10  # A matrix of more strategies does not fit on a screen.
_LONGEST_TEXT = 10_000  # A source or a reason in a file may have this many characters.


class Sample(NamedTuple):
    """A pairing that was sampled, with the 95% interval of the row's chance."""

    row: int
    column: int
    games: int
    unfinished: int
    low: float
    high: float


class _Cells(NamedTuple):
    """The samples as matrices. An exact cell has no games, and an interval of no width."""

    games: Ints
    unfinished: Ints
    low: Floats
    high: Floats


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
        return self._matrix(self._cells.games == 0)

    @property
    def ranking(self) -> "pd.DataFrame":
        """By name, best first: `rank`, the mean `overall` against the others, and if `exact`.

        If any pairing is sampled, `low` and `high` bound each mean with at least 95% confidence.
        """
        import pandas as pd

        table = {"overall": self._means, "exact": (self._cells.games == 0).all(axis=1)}
        if self._samples:
            table["low"], table["high"] = self._mean_intervals()
        ranked = {column: values[self._order] for column, values in table.items()}
        index = pd.Index(self._ranked_names(), name="strategy")
        return pd.DataFrame({"rank": range(1, len(index) + 1)} | ranked, index)

    def to_frame(self) -> "pd.DataFrame":
        """A row for each strategy against each other one, with both seats and the interval."""
        import pandas as pd

        games, unfinished, low, high = self._cells
        cells: dict[str, Any] = {"first": self._first, "second": 1 - self._first.T}
        cells |= {"overall": self._win, "exact": games == 0, "low": low, "high": high}
        cells |= {"games": games, "unfinished": unfinished}
        rows, others = np.nonzero(~np.eye(len(self.names), dtype=bool))
        names = np.array(self.names, dtype=object)
        pairs = {"strategy": names[rows], "opponent": names[others]}
        return pd.DataFrame(pairs | {key: cell[rows, others] for key, cell in cells.items()})

    def _matrix(self, cells: Any) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(cells.copy(), index=self.names, columns=self.names)

    @functools.cached_property
    def _means(self) -> Floats:
        """Each strategy's mean chance, over the pairings in which some game finished."""
        counted = np.isfinite(self._win) & ~np.eye(len(self.names), dtype=bool)
        with np.errstate(invalid="ignore"):
            means: Floats = np.where(counted, self._win, 0).sum(axis=1) / counted.sum(axis=1)
        return means

    @functools.cached_property
    def _order(self) -> list[int]:
        """The places, best first. Rounding keeps noise from reordering equal strategies."""
        order: list[int] = np.argsort(-self._means.round(12), kind="stable").tolist()
        return order

    def _ranked_names(self) -> list[str]:
        return [self.names[place] for place in self._order]

    @functools.cached_property
    def _cells(self) -> _Cells:
        games, unfinished = np.zeros((2, *self._win.shape), np.int64)
        low, high = self._win.copy(), self._win.copy()
        for sample in self._samples:
            a, b = sample.row, sample.column
            games[a, b] = games[b, a] = sample.games
            unfinished[a, b] = unfinished[b, a] = sample.unfinished
            low[a, b], high[a, b] = sample.low, sample.high
            low[b, a], high[b, a] = 1 - sample.high, 1 - sample.low
        return _Cells(games, unfinished, low, high)

    def _mean_intervals(self) -> tuple[Floats, Floats]:
        """Return the two ends of an interval around each mean, made from those of its pairings.

        Pairings share a seed, so their errors may all point one way. Averaging their intervals is
        safe even then, because the deviation of a sum is at most the sum of the deviations.
        """
        others = ~np.eye(len(self.names), dtype=bool)
        low = self._cells.low.mean(axis=1, where=others)
        high = self._cells.high.mean(axis=1, where=others)
        return np.fmin(low, self._means), np.fmax(high, self._means)

    def _ranking_rows(self) -> list[list[str]]:
        """Return the ranking as text, with its headings."""
        rows = [["", "Strategy", "Mean", *(["95% interval"] if self._samples else [])]]
        (low, high), marked = self._mean_intervals(), self._tilde_cells()
        for rank, a in enumerate(self._order, 1):
            row = [str(rank), self.names[a], _percent(self._means[a], marked[a].any())]
            if self._samples:
                interval = f"{100 * low[a]:.1f} to {100 * high[a]:.1f}"
                row.append(interval if self._cells.games[a].any() else "exact")
            rows.append(row)
        return rows

    def _chance_rows(self) -> list[list[str]]:
        """Return the matrix of chances as text, in the order of the ranking, with no headings."""
        order, marked = self._order, self._tilde_cells()
        return [
            ["-" if a == b else _percent(self._win[a, b], marked[a, b]) for b in order]
            for a in order
        ]

    def _is_all_sampled(self) -> bool:
        return len(self._samples) == math.comb(len(self.names), 2)

    def _tilde_cells(self) -> Flags:
        """Return the cells that are shown with a ~: the sampled ones, unless all are sampled."""
        return (self._cells.games > 0) & (not self._is_all_sampled())

    def _notes(self) -> list[str]:
        """Return lines that say what is exact, and how far the rest may be off."""
        if not self._samples:
            return ["Chances to win in percent, over both seats. All are exact."]
        widest = max(sample.high - sample.low for sample in self._samples)
        unfinished = sum(sample.unfinished for sample in self._samples)
        summary = [f"The widest 95% interval of a pairing spans {100 * widest:.1f}."]
        summary += [f"Unfinished games: {unfinished:,}."] if unfinished else []
        if self._is_all_sampled():
            counts = [sample.games for sample in self._samples]
            fewest, most = min(counts), max(counts)
            each = count_of(most) if fewest == most else f"{fewest:,} to {count_of(most)}"
            how = f"Chances to win in percent, all sampled: {each} a pairing, seed {self.seed}."
            return [" ".join([how, *summary])]
        notes = [f"Chances to win in percent. Exact, but for ~: sampled with seed {self.seed}."]
        if len(self.names) > _MAX_MATRIX_SHOWN:
            return notes + summary
        for a, b, games, unfinished, low, high in self._samples:
            notes.append(
                f"~ {self.names[a]} v {self.names[b]}: 95% interval {100 * low:.1f} to "
                f"{100 * high:.1f}, {count_of(games)}"
                + (f", {unfinished:,} unfinished" if unfinished else "")
            )
        return notes

    def _dropped_lines(self) -> list[str]:
        return [f"Dropped {each['name']}: {each['reason']}" for each in self.dropped]

    def _namesake_lines(self) -> list[str]:
        """Return the sources of namesakes (`bot`, `bot #2`), as nothing else tells them apart."""
        numbered = {name for name in self.names if " #" in name}
        namesakes = numbered | {name.rpartition(" #")[0] for name in numbered}
        return [f"{name} is {source}" for name, source in self.sources.items() if name in namesakes]

    def _display(self) -> tuple[list[list[str]], list[str]]:
        """Return the ranking's rows, with the matrix beside it if that fits, and the notes."""
        rows = self._ranking_rows()
        if len(self.names) <= _MAX_MATRIX_SHOWN:
            headings = [f"v {rank}" for rank in range(1, len(self.names) + 1)]
            for row, cells in zip(rows, [headings, *self._chance_rows()], strict=True):
                row += cells
        return rows, [*self._notes(), *self._namesake_lines(), *self._dropped_lines()]

    def __repr__(self) -> str:
        rows, notes = self._display()
        # The names, in the second column, are aligned left, and all other columns right.
        return "\n".join([columns(rows, "><".ljust(len(rows[0]), ">")), "", *notes])

    def _repr_html_(self) -> str:
        return result_page.for_notebook(*self._display())

    def _to_page(self) -> str:
        ranking = self._ranking_rows()
        if self.sources:
            sources = [self.sources.get(name, "") for name in self._ranked_names()]
            for row, source in zip(ranking, ["From", *sources], strict=True):
                row.append(result_page.without_folders(source))
        chances = self._chance_rows() if len(self.names) <= result_page.LARGEST_MATRIX else None
        win = self._win[np.ix_(self._order, self._order)]
        return result_page.page(self._summary_lines(), ranking, chances, win, self.dropped)

    def _win_rows(self) -> list[list[Any]]:
        rows = zip(self.names, self._win.tolist(), strict=True)
        return [["strategy", *self.names], *([name, *chances] for name, chances in rows)]

    def _summary_lines(self) -> list[str]:
        rules = "folk" if self.rules == Rules.load("folk") else rules_line(self.rules, "en")
        return [f"Rules: {rules}. Played by Thousand {self.made_by}.", *self._notes()]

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
                notes = [[note] for note in (*self._summary_lines(), *self._dropped_lines())]
                sheets = {"win": self._win_rows(), "notes": notes}
                content = spreadsheets.as_workbook(sheets, float_format="0.00%")
            case ".html":
                content = self._to_page()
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
                [_read_sample(table, len(names)) for table in sampled],
                None if seed is None else whole_number(seed, "the seed", 0, MAX_SEED),
                read_name(data["made_by"]),
                _read_sources(data.get("sources", []), names),
                [_read_dropped(table) for table in dropped],
            )


def _percent(chance: float, has_tilde: bool) -> str:
    if not math.isfinite(chance):
        return "?"
    return f"~{100 * chance:.1f}" if has_tilde else f"{100 * chance:.1f}"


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


def _read_sample(table: Any, size: int) -> Sample:
    files.check_keys(table, Sample._fields)
    return Sample(
        whole_number(table["row"], "a sampled row", 0, size - 1),
        whole_number(table["column"], "a sampled column", 0, size - 1),
        whole_number(table["games"], "games", 1, MAX_GAMES),
        whole_number(table["unfinished"], "unfinished", 0, MAX_GAMES),
        _read_chance(table["low"], "low"),
        _read_chance(table["high"], "high"),
    )


def _read_sources(value: object, names: list[str]) -> dict[str, str]:
    sources = [read_name(source, _LONGEST_TEXT) for source in files.as_list(value, "sources")]
    if sources and len(sources) != len(names):
        raise InvalidInputError(f"sources must be {len(names)}, one for each name")
    return dict(zip(names, sources, strict=False))


def _read_dropped(table: Any) -> dict[str, str]:
    files.check_keys(table, ("name", "reason"))
    return {"name": read_name(table["name"]), "reason": read_name(table["reason"], _LONGEST_TEXT)}
