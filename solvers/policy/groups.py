"""Standings that look the same to a strategy, so that it is asked once for them all."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import Ints, Scoreboard


class View(NamedTuple):
    """What a strategy looks at, beside the turn and the dice. A standing has counters too."""

    me: Literal["score", "standing"] = "score"
    opponent: Literal["nothing", "score", "standing"] = "nothing"


class Groups(NamedTuple):
    """One standing from each group, and each standing's group."""

    movers: Ints
    mover_of: Ints  # (S,)
    others: Ints
    other_of: Ints  # (S,), or (1,) if the opponent makes no difference

    def entries(self, board: Scoreboard) -> int:
        """The row numbers in all the plans, if none were shared."""
        return int((board.need[self.movers] + 1).sum()) * len(self.others)


def groups_for(board: Scoreboard, view: View) -> Groups:
    every = np.arange(len(board.score))
    return grouped(board, every if view.me == "standing" else 0 * every, view.opponent)


def grouped(board: Scoreboard, marks: NDArray[Any], opponent: str) -> Groups:
    """Movers share a group if they have the same score, limits and mark."""
    every = np.arange(len(board.score))
    mine = (board.score * (board.longest + 1) + board.least) * len(every) + marks
    _, movers, mover_of = np.unique(mine, return_index=True, return_inverse=True)
    if opponent == "nothing":
        return Groups(movers, mover_of, np.array([board.start]), np.array([0]))
    # Nobody stays on a score that slips, so no strategy is asked about an opponent there.
    theirs = np.where(np.isin(board.score, board.redirected_totals), board.start, every)
    seen = theirs if opponent == "standing" else board.score[theirs]
    _, places, other_of = np.unique(seen, return_index=True, return_inverse=True)
    return Groups(movers, mover_of, theirs[places], other_of)


def alone(board: Scoreboard) -> Groups:
    """The groups of a strategy that looks at its own score and no more."""
    return groups_for(board, View())
