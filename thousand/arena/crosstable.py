"""The figures of a tournament: its matrix of chances, the ranking that follows, and both as text.

A strategy's *place* is its index in `names`, and in the rows and columns of every matrix.
"""

import math
from typing import NamedTuple

import numpy as np

from solvers.model import Floats
from thousand.arena.runner import count_of

_MAX_MATRIX_SHOWN = 10  # A matrix of more strategies does not fit on a screen.

Rows = list[list[str]]


class Sample(NamedTuple):
    """A pairing that was sampled, with the 95% interval of the row's chance."""

    row: int
    column: int
    games: int
    unfinished: int
    low: float
    high: float


class Crosstable:
    """The matrices of a tournament, and each strategy's mean chance against the others.

    `win` is the row's chance against the column. `games`, `unfinished`, `low` and `high` hold the
    samples as matrices, in which an exact pairing has no games, and an interval of no width.
    `order` lists the places, best first.
    """

    def __init__(self, win: Floats, samples: list[Sample]) -> None:
        self.win, self.samples = win, samples
        self.games, self.unfinished = np.zeros((2, *win.shape), np.int64)
        self.low, self.high = win.copy(), win.copy()
        for a, b, games, unfinished, low, high in samples:
            self.games[a, b] = self.games[b, a] = games
            self.unfinished[a, b] = self.unfinished[b, a] = unfinished
            self.low[a, b], self.high[a, b] = low, high
            self.low[b, a], self.high[b, a] = 1 - high, 1 - low
        self.exact = self.games == 0
        self._is_all_sampled = len(samples) == math.comb(len(win), 2)
        # A sampled chance is shown with a tilde before it, unless all of them are sampled.
        self._has_tilde = ~self.exact & (not self._is_all_sampled)

        others = ~np.eye(len(win), dtype=bool)
        counted = others & np.isfinite(win)  # A pairing's chance is NaN if no game finished.
        with np.errstate(invalid="ignore"):
            self.means = np.where(counted, win, 0).sum(axis=1) / counted.sum(axis=1)
        # Pairings share a seed, so their errors may all point one way. Averaging their intervals is
        # safe even then, because the deviation of a sum is at most the sum of the deviations.
        self.mean_lows = np.fmin(self.low.mean(axis=1, where=others), self.means)
        self.mean_highs = np.fmax(self.high.mean(axis=1, where=others), self.means)
        # Rounding keeps noise from reordering equal strategies.
        self.order: list[int] = np.argsort(-self.means.round(12), kind="stable").tolist()

    def screen_rows(self, names: list[str]) -> Rows:
        """Return the ranking as text, with the matrix beside it if that fits on a screen."""
        rows = self.ranking_rows(names)
        if len(names) <= _MAX_MATRIX_SHOWN:
            for row, cells in zip(rows, self.matrix_rows(), strict=True):
                row += cells
        return rows

    def ranking_rows(self, names: list[str]) -> Rows:
        """Return the ranking as text, under a row of headings."""
        rows = [["", "Strategy", "Mean", *(["95% interval"] if self.samples else [])]]
        for rank, a in enumerate(self.order, 1):
            row = [str(rank), names[a], _percent(self.means[a], self._has_tilde[a].any())]
            if self.samples:
                interval = f"{100 * self.mean_lows[a]:.1f} to {100 * self.mean_highs[a]:.1f}"
                row.append("exact" if self.exact[a].all() else interval)
            rows.append(row)
        return rows

    def matrix_rows(self) -> Rows:
        """Return the chances as text, in the order of the ranking, under a row of headings."""
        rows = [[f"v {rank}" for rank in range(1, len(self.order) + 1)]]
        for a in self.order:
            win, has_tilde = self.win[a], self._has_tilde[a]
            rows.append(["-" if a == b else _percent(win[b], has_tilde[b]) for b in self.order])
        return rows

    def notes(self, names: list[str], seed: int | None) -> list[str]:
        """Return lines that say what is exact, and how far the rest may be off."""
        if not self.samples:
            return ["Chances to win in percent, over both seats. All are exact."]
        widest = max(sample.high - sample.low for sample in self.samples)
        unfinished = sum(sample.unfinished for sample in self.samples)
        summary = [f"The widest 95% interval of a pairing spans {100 * widest:.1f}."]
        summary += [f"Unfinished games: {unfinished:,}."] if unfinished else []
        if self._is_all_sampled:
            counts = [sample.games for sample in self.samples]
            fewest, most = min(counts), max(counts)
            each = count_of(most) if fewest == most else f"{fewest:,} to {count_of(most)}"
            how = f"Chances to win in percent, all sampled: {each} a pairing, seed {seed}."
            return [" ".join([how, *summary])]
        notes = [f"Chances to win in percent. Exact, but for ~: sampled with seed {seed}."]
        if len(names) > _MAX_MATRIX_SHOWN:
            return notes + summary
        for a, b, games, unfinished, low, high in self.samples:
            notes.append(
                f"~ {names[a]} v {names[b]}: 95% interval {100 * low:.1f} to "
                f"{100 * high:.1f}, {count_of(games)}"
                + (f", {unfinished:,} unfinished" if unfinished else "")
            )
        return notes


def _percent(chance: float, has_tilde: bool) -> str:
    if not math.isfinite(chance):
        return "?"
    return f"~{100 * chance:.1f}" if has_tilde else f"{100 * chance:.1f}"
