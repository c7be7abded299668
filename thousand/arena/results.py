"""A tournament's result: its tables, how it prints, and its files."""

import csv
import html
import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from solvers.model import Floats
from thousand._version import __version__
from thousand.arena.simulation import MAX_GAMES
from thousand.core import records
from thousand.core.dice import MAX_SEED
from thousand.core.rules import Rules
from thousand.errors import InvalidInputError, shown, whole_number
from thousand.roster.names import check_count
from thousand.storage import files
from thousand.system.text import columns, read_name

if TYPE_CHECKING:
    import pandas as pd

FORMAT, FORMAT_VERSION = "thousand-tournament", 1
MAX_FILE_BYTES = 500 * files.MEGABYTE

_SHOWN_IN_FULL = 10  # a wider matrix does not fit a screen


class Sample(NamedTuple):
    """A pairing that was sampled, with the 95% interval of the row's chance."""

    row: int
    column: int
    games: int
    unfinished: int
    low: float
    high: float


class Tournament:
    """The result of `tournament`. Every chance is the row's against the column.

    `seed` is None if all is exact. `made_by` is the version of Thousand that computed it.
    """

    rules: Rules
    names: list[str]
    seed: int | None
    made_by: str

    def __init__(
        self,
        rules: Rules,
        names: Sequence[str],
        win: Floats,
        first: Floats,
        samples: Sequence[Sample],
        seed: int | None,
        made_by: str = __version__,
    ) -> None:
        self.rules, self.names, self.seed, self.made_by = rules, list(names), seed, made_by
        self._win, self._first, self._samples = win, first, list(samples)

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
        return self._matrix(self._cells()[0] == 0)

    @property
    def ranking(self) -> "pd.DataFrame":
        """By name, best first: `rank`, the mean `overall` against the others, and if `exact`."""
        import pandas as pd

        order, means = self._standings()
        exact = (self._cells()[0] == 0).all(axis=1)
        return pd.DataFrame(
            {"rank": range(1, len(order) + 1), "overall": means[order], "exact": exact[order]},
            index=pd.Index([self.names[place] for place in order], name="strategy"),
        )

    def to_frame(self) -> "pd.DataFrame":
        """A row for each strategy against each other one, with both seats and the interval."""
        import pandas as pd

        games, unfinished, low, high = self._cells()
        cells = {"first": self._first, "second": 1 - self._first.T, "overall": self._win}
        cells |= {"exact": games == 0, "low": low, "high": high}
        cells |= {"games": games, "unfinished": unfinished}
        rows, others = np.nonzero(~np.eye(len(self.names), dtype=bool))
        names = np.array(self.names, dtype=object)
        pairs = {"strategy": names[rows], "opponent": names[others]}
        return pd.DataFrame(pairs | {key: cell[rows, others] for key, cell in cells.items()})

    def _matrix(self, cells: Any) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(cells.copy(), index=self.names, columns=self.names)

    def _standings(self) -> tuple[list[int], Floats]:
        """Places best first, and each one's mean. Rounding keeps noise from breaking a tie."""
        counted = np.isfinite(self._win) & ~np.eye(len(self.names), dtype=bool)
        with np.errstate(invalid="ignore"):
            means = np.where(counted, self._win, 0).sum(axis=1) / counted.sum(axis=1)
        return np.argsort(-means.round(12), kind="stable").tolist(), means

    def _cells(self) -> tuple[Any, ...]:
        """Matrices of the games sampled, the unfinished ones, and the interval's two ends."""
        games, unfinished = np.zeros((2, *self._win.shape), np.int64)
        low, high = self._win.copy(), self._win.copy()
        for a, b, *counts, bottom, top in self._samples:
            games[a, b], unfinished[a, b] = games[b, a], unfinished[b, a] = counts
            low[a, b], high[a, b], low[b, a], high[b, a] = bottom, top, 1 - top, 1 - bottom
        return games, unfinished, low, high

    def _display(self) -> tuple[list[list[str]], list[str]]:
        """The ranking, with the matrix beside it if that fits; and notes."""
        (order, means), (games, _, low, high) = self._standings(), self._cells()
        others = order if len(order) <= _SHOWN_IN_FULL else []

        def cell(chance: float, sampled: bool) -> str:
            return f"{'~' * sampled}{100 * chance:.1f}" if math.isfinite(chance) else "?"

        rows = [["", "Strategy", "Mean", *(f"v {rank}" for rank in range(1, len(others) + 1))]]
        for rank, a in enumerate(order, 1):
            against = ("-" if a == b else cell(self._win[a, b], bool(games[a, b])) for b in others)
            rows.append([str(rank), self.names[a], cell(means[a], bool(games[a].any())), *against])
        if not self._samples:
            return rows, ["Chances to win in percent, over both seats. All are exact."]
        notes = [f"Chances to win in percent. Exact, but for ~: sampled with seed {self.seed}."]
        for a, b, count, unfinished, *_ in self._samples if others else ():
            notes.append(
                f"~ {self.names[a]} v {self.names[b]}: 95% interval {100 * low[a, b]:.1f} to "
                f"{100 * high[a, b]:.1f}, {count:,} games"
                + f", {unfinished:,} unfinished"
                * bool(unfinished)
            )
        if not others:
            widest = max(sample.high - sample.low for sample in self._samples)
            notes.append(f"The widest 95% interval of a pairing spans {100 * widest:.1f}.")
        return rows, notes

    def __repr__(self) -> str:
        rows, notes = self._display()
        return "\n".join([columns(rows, "><" + ">" * (len(rows[0]) - 2)), "", *notes])

    def _repr_html_(self) -> str:
        def text(
            words: str,
        ) -> str:  # in a span of its own, no $ finds a partner to start a formula
            return html.escape(words).replace("$", "<span>$</span>")

        rows, notes = self._display()
        body = "".join(
            "<tr>" + "".join(f"<{tag}>{text(cell)}</{tag}>" for cell in row) + "</tr>"
            for row, tag in zip(rows, ["th"] + ["td"] * (len(rows) - 1), strict=True)
        )
        return f"<table>{body}</table><p>{'<br>'.join(map(text, notes))}</p>"

    def _to_dict(self) -> dict[str, Any]:
        def nulls(matrix: Floats) -> Any:
            return np.where(np.isfinite(matrix), matrix.astype(object), np.array(None)).tolist()

        return {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "made_by": self.made_by,
            "rules": self.rules.to_dict(),
            "seed": self.seed,
            "names": self.names,
            "ranking": [self.names[place] for place in self._standings()[0]],
            "win": nulls(self._win),
            "first": nulls(self._first),
            "sampled": [sample._asdict() for sample in self._samples],
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tournament) and self._to_dict() == other._to_dict()

    def save(self, path: files.FilePath) -> None:
        """Write `x.json`, which `load` reads, or `x.csv`: the win matrix, for a spreadsheet."""
        as_csv = check_destination(path) == ".csv"
        files.write_atomically(path, self._to_csv() if as_csv else files.dump_json(self._to_dict()))

    def _to_csv(self) -> str:
        # A spreadsheet takes a cell that begins with one of these for a formula.
        names = ["'" * (name[0] in "=+-@") + name for name in self.names]
        text = io.StringIO()
        table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(["strategy", *names])
        for name, chances in zip(names, self._win.tolist(), strict=True):
            table.writerow([name, *(chance if math.isfinite(chance) else "" for chance in chances)])
        return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()  # Excel needs the mark

    @classmethod
    def load(cls, path: files.FilePath) -> "Tournament":
        """A result that `save` wrote as JSON."""
        with files.error_context(path):
            if Path(path).suffix.lower() == ".csv":
                raise InvalidInputError("a CSV table holds too little to load; save as .json")
            data = files.read_json(path, MAX_FILE_BYTES, FORMAT, FORMAT_VERSION)
            keys = ("format", "version", "made_by", "rules", "seed", "names", "win", "first")
            files.check_keys(data, (*keys, "sampled"), ["ranking"])
            names = [read_name(name) for name in files.as_list(data["names"], "names")]
            check_count(len(names))
            if len(set(names)) < max(len(names), 2):
                raise InvalidInputError("names must be two or more, and all different")
            return cls(
                Rules.from_dict(data["rules"]),
                names,
                _read_matrix(data["win"], "win", len(names)),
                _read_matrix(data["first"], "first", len(names)),
                [_read_sample(s, len(names)) for s in files.as_list(data["sampled"], "sampled")],
                None
                if data["seed"] is None
                else whole_number(data["seed"], "the seed", 0, MAX_SEED),
                read_name(data["made_by"]),
            )


def check_destination(path: files.FilePath) -> str:
    """The ending of a file that results can be written to."""
    if (real := files.check_writable(path)).exists():
        with real.open("rb") as file:
            if records.FORMAT.encode() in file.read(100):
                raise InvalidInputError(f"{path} is a saved game, which results will not overwrite")
    if (suffix := Path(path).suffix.lower()) not in (".json", ".csv"):
        raise InvalidInputError(f"{path}: results are saved as .json or .csv")
    return suffix


def _chance(value: Any, name: str) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise InvalidInputError(f"{name} holds {shown(value)}, which is no chance from 0 to 1")
    return float(value)


def _read_matrix(value: object, name: str, size: int) -> Floats:
    rows = [files.as_list(row, f"a row of {name}") for row in files.as_list(value, name)]
    if {len(rows), *map(len, rows)} != {size}:
        raise InvalidInputError(f"{name} must be {size} rows of {size}, as there are {size} names")
    return np.array([[math.nan if c is None else _chance(c, name) for c in row] for row in rows])


def _read_sample(table: Any, size: int) -> Sample:
    files.check_keys(table, Sample._fields)
    return Sample(
        whole_number(table["row"], "a sampled row", 0, size - 1),
        whole_number(table["column"], "a sampled column", 0, size - 1),
        whole_number(table["games"], "games", 1, MAX_GAMES),
        whole_number(table["unfinished"], "unfinished", 0, MAX_GAMES),
        _chance(table["low"], "low"),
        _chance(table["high"], "high"),
    )
