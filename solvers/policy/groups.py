"""Standings that look the same to a strategy, so that it is asked once for them all."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import Ints, Scoreboard


class View(NamedTuple):
    """What a strategy looks at, besides the turn and the dice. A standing includes the counters."""

    me: Literal["score", "standing"] = "score"
    opponent: Literal["nothing", "score", "standing"] = "nothing"


class Groups(NamedTuple):
    """One standing from each group of movers and of opponents, and the group of every standing."""

    movers: Ints
    mover_of: Ints  # (S,)
    others: Ints
    other_of: Ints  # (S,), or (1,) if the opponent makes no difference

    def entries(self, board: Scoreboard) -> int:
        """How many row numbers all the plans would hold, if no two plans were shared."""
        return int((board.need[self.movers] + 1).sum()) * len(self.others)


def groups_for(board: Scoreboard, view: View) -> Groups:
    every = np.arange(len(board.score))
    return grouped(board, every if view.me == "standing" else 0 * every, view.opponent)


def grouped(board: Scoreboard, labels: NDArray[Any], opponent: str | Ints) -> Groups:
    """Movers share a group if they have the same score, limits and label.

    `opponent` is as in `View`, or it is a label for each standing, which a group of opponents has
    in common.
    """
    every = np.arange(len(board.score))
    mine = (board.score * (board.longest + 1) + board.least) * (int(labels.max()) + 1) + labels
    _, movers, mover_of = np.unique(mine, return_index=True, return_inverse=True)
    if isinstance(opponent, str):
        if opponent == "nothing":
            return Groups(movers, mover_of, np.array([board.start]), np.array([0]))
        opponent = every if opponent == "standing" else board.score
    # Nobody stays on the dump truck, so no strategy is asked about an opponent there.
    theirs = np.where(np.isin(board.score, board.redirected_totals), board.start, every)
    _, places, other_of = np.unique(opponent[theirs], return_index=True, return_inverse=True)
    return Groups(movers, mover_of, theirs[places], other_of)


def alone(board: Scoreboard) -> Groups:
    """The groups of a strategy that looks only at its own score."""
    return groups_for(board, View())
