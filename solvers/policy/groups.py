"""Grouping the standings that look the same to a strategy, so that it is asked once per group.

A strategy that reads only its score, for example, cannot tell apart standings that differ only in
their bolts.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import Ints, Scoreboard


class View(NamedTuple):
    """What a strategy looks at, besides the turn and the dice. A standing includes the counters."""

    me: Literal["score", "standing"] = "score"
    opponent: Literal["nothing", "score", "standing"] = "nothing"


class Groups(NamedTuple):
    """The groups of the player to move, and those of the opponent."""

    movers: Ints  # one standing that represents each group of movers
    mover_of: Ints  # (S,) each standing's group, as an index into `movers`
    others: Ints  # one standing that represents each group of opponents
    other_of: Ints  # (S,) likewise, or (1,) if the opponent makes no difference

    def entries(self, board: Scoreboard) -> int:
        """Return how many row numbers all the plans would hold, if no two plans were shared."""
        return int((board.need[self.movers] + 1).sum()) * len(self.others)


def groups_for(board: Scoreboard, view: View) -> Groups:
    """Return the groups of a strategy that has this view."""
    standings = np.arange(len(board.score))
    labels = standings if view.me == "standing" else np.zeros_like(standings)
    return grouped(board, labels, view.opponent)


def grouped(board: Scoreboard, labels: NDArray[Any], opponent: str | Ints) -> Groups:
    """Return groups in which movers have the same score, least bank and entry of `labels`.

    `opponent` is a word as in `View`. It may instead be an array with a label for each standing,
    and opponents with equal labels then form a group.
    """
    standings = np.arange(len(board.score))
    # The three values are packed into one integer, so that `np.unique` can compare them.
    keys = (board.score * (board.longest + 1) + board.least) * (int(labels.max()) + 1) + labels
    _, movers, mover_of = np.unique(keys, return_index=True, return_inverse=True)
    if isinstance(opponent, str):
        if opponent == "nothing":
            return Groups(movers, mover_of, np.array([board.start]), np.array([0]))
        opponent = standings if opponent == "standing" else board.score
    # Nobody stays on the dump truck, so no strategy is asked about an opponent there.
    theirs = np.where(np.isin(board.score, board.redirected_totals), board.start, standings)
    _, places, other_of = np.unique(opponent[theirs], return_index=True, return_inverse=True)
    return Groups(movers, mover_of, theirs[places], other_of)


def alone(board: Scoreboard) -> Groups:
    """Return the groups of a strategy that looks only at its own score."""
    return groups_for(board, View())
