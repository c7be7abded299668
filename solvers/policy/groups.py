"""Grouping the standings that look the same to a strategy, so that it is asked once per group.

A strategy that reads only its score, for example, cannot tell apart standings that differ only in
their bolts.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solvers.model import Ints, Scoreboard


class View(NamedTuple):
    """What a strategy looks at, besides the turn's points and the dice."""

    me: Literal["score", "standing"] = "score"
    opponent: Literal["nothing", "score", "standing"] = "nothing"


class Groups(NamedTuple):
    """The groups of the player to move, and those of the opponent."""

    movers: Ints  # one standing that represents each group of movers
    mover_of: Ints  # each standing's group, as an index into `movers`
    others: Ints  # one standing that represents each group of opponents
    other_of: Ints  # each standing's index into `others`; just [0] if the opponent is ignored

    def entries(self, board: Scoreboard) -> int:
        """Return the total length of a `Policy`'s plans, if no two pairs of groups share a plan."""
        # A plan has one entry for each number of steps in hand, from 0 to the turn's `need`.
        plan_lengths = board.need[self.movers] + 1
        return int(plan_lengths.sum()) * len(self.others)


def groups_for(board: Scoreboard, view: View) -> Groups:
    """Return the groups of a strategy that has this view."""
    standings = np.arange(len(board.score))
    # `grouped` already separates movers by score, so a view of the score needs no distinct labels.
    labels = standings if view.me == "standing" else np.zeros_like(standings)
    return grouped(board, labels, view.opponent)


def grouped(board: Scoreboard, labels: NDArray[Any], opponent: str | Ints) -> Groups:
    """Group the standings by labels, which are numbers that stand for what a strategy sees of each.

    Movers share a group if they have the same score, the same least bank that the rules allow, and
    the same number in `labels`. Opponents share one if they have the same number in `opponent`,
    which may instead be "nothing", "score" or "standing", as in `View`.
    """
    standings = np.arange(len(board.score))
    # A mover's score, least bank and label are packed into one integer, for `np.unique` to compare.
    least_count, label_count = board.longest + 1, int(labels.max()) + 1
    keys = (board.score * least_count + board.least) * label_count + labels
    _, movers, mover_of = np.unique(keys, return_index=True, return_inverse=True)
    if isinstance(opponent, str):
        if opponent == "nothing":
            return Groups(movers, mover_of, np.array([board.start]), np.array([0]))
        opponent = standings if opponent == "standing" else board.score
    # No strategy is asked about an opponent on the dump truck, where nobody stays. The starting
    # standing takes the place of such an opponent.
    on_truck = np.isin(board.score, board.redirected_totals)
    seen_as = np.where(on_truck, board.start, standings)
    _, firsts, other_of = np.unique(opponent[seen_as], return_index=True, return_inverse=True)
    return Groups(movers, mover_of, others=seen_as[firsts], other_of=other_of)


def alone(board: Scoreboard) -> Groups:
    """Return the groups of a strategy that looks only at its own score."""
    return groups_for(board, View())
