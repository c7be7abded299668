"""Finding the standings, and the positions, from which nobody can win.

A *dead end* is a standing from which a player alone can never reach the target, as when an exact
finish needs points that no turn makes. Another player may still *free* them, with a fine or a push
to a lower score. A *stalemate* is a position in which all are at dead ends and nobody can be freed.
Standings are given by their indices in the `Scoreboard`, which `solvers.model` describes.
"""

import numpy as np

from solvers.model import Flags, Ints, Scoreboard
from solvers.scoreboard import after_bank


def _own_outcomes(board: Scoreboard, standing: int) -> Ints:
    """Return the standings that one turn can lead to, with that of a lost turn last.

    A win has the index after the last standing.
    """
    allowed = np.arange(max(board.least[standing], 1), board.need[standing])
    totals = board.score[standing] + allowed[board.banks_at[allowed]]
    goal = [board.at_goal[standing]] if board.reaches_goal[standing] else []
    # Only with `barrel_jump` can a bank that is short of the goal reach the barrel.
    below_barrel = totals < len(board.landing)
    banked = board.base[standing] + board.landing[totals[below_barrel]]
    barrel = [] if below_barrel.all() else [board.at_barrel[standing]]
    return np.array([*banked.tolist(), *barrel, *goal, board.lost[standing]])


def with_dead_ends(board: Scoreboard) -> Scoreboard:
    """Return the scoreboard with its arrays `dead_end` and `stalemate` filled in."""
    size = len(board.score)
    # The extra entry at the end stands for a win.
    can_finish = np.append(board.reaches_goal & (board.at_goal == size), True)
    changed = True
    while changed:
        changed = False
        for standing in board.order[::-1]:
            if not can_finish[standing] and can_finish[_own_outcomes(board, standing)].any():
                can_finish[standing] = changed = True
    dead = np.flatnonzero(~can_finish)
    dead_end = np.full(size, -1)  # Dead ends are numbered from 0, and all other standings get -1.
    dead_end[dead] = range(len(dead))
    board = board._replace(dead_end=dead_end)
    return board._replace(stalemate=_stalemates(board, dead))


def _stalemates(board: Scoreboard, dead: Ints) -> Flags:
    """Return whether each pair of dead ends is a stalemate, with a row for each mover.

    Every pair starts as a stalemate, and is cleared once a turn can lead to a pair that is not one.
    Each mover is tried against all the other dead ends at once.
    """
    stalemate, dead_index = np.ones((len(dead), len(dead)), np.bool_), board.dead_end
    other_scores = board.score[dead]
    changed = not board.rising  # If no score can fall, nobody can be freed.
    while changed:
        count_before = stalemate.sum()
        for mover in dead[::-1]:
            *banks, lost = _own_outcomes(board, mover)
            row = stalemate[dead_index[mover]]  # Changing this row changes `stalemate`.
            # After a turn the other player is to move, so the mover's standing is the column.
            row &= stalemate[:, dead_index[lost]]
            mover_score = board.score[mover]
            other_is_ahead = (
                mover_score <= other_scores if board.from_level else mover_score < other_scores
            )
            for end in banks:
                # The bank may land level with the other player, or pass them.
                passed = other_is_ahead & (other_scores < board.score[end])
                other = np.where(other_scores == board.score[end], board.pushed[dead], dead)
                other = dead_index[np.where(passed, board.overtaken[dead], other)]
                # `other` is -1 where this bank has freed the other player.
                row &= (other >= 0) & stalemate[other, dead_index[end]]
        changed = stalemate.sum() != count_before
    return stalemate


def can_be_freed(board: Scoreboard, standings: tuple[int, ...]) -> bool:
    """Return whether, with all players at dead ends, some run of turns can free one of them.

    The standings are in the order of play. `Scoreboard.stalemate` holds the answer for two players;
    more can free each other in ways that no pair can, so this searches the positions that follow.
    """
    seen, waiting = {standings}, [standings]
    while waiting:
        mover, *others = waiting.pop()
        following = [(*others, int(board.lost[mover]))]
        for steps in range(max(board.least[mover], 1), board.need[mover] + 1):
            at_goal = steps == board.need[mover]
            if board.reaches_goal[mover] if at_goal else board.banks_at[steps]:
                pairs = [after_bank(board, mover, other, steps) for other in others]
                mover_after, _ = pairs[0]  # It is the same in every pair.
                following.append((*(int(theirs) for _, theirs in pairs), int(mover_after)))
        for position in set(following) - seen:
            if any(board.dead_end[standing] < 0 for standing in position):
                return True
            seen.add(position)
            waiting.append(position)
    return False
