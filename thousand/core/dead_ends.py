"""Finding the standings, and the positions, from which nobody can win.

A *dead end* is a standing from which a player alone can never reach the target, as when an exact
finish needs points that no turn makes. Another player may still *free* them, with a fine or a push
to a lower score. A *stalemate* is a position in which all are at dead ends and nobody can be freed.

Points count in scoring steps, and a standing s is an index into the arrays of the `Scoreboard`.
`lost[s]` is what s becomes after a lost turn, and likewise for `at_goal`, `at_barrel`, `overtaken`
and `pushed`. A turn from s reaches its goal with `need[s]` steps, and may bank no fewer than
`least[s]` short of it. `dead_end[s]` is the index of s among the dead ends, or -1 if s is not one.
"""

import numpy as np

from solvers.model import Flags, Ints, Scoreboard
from solvers.scoreboard import after_bank


def with_dead_ends(board: Scoreboard) -> Scoreboard:
    """Return the scoreboard with its arrays `dead_end` and `stalemate` filled in."""
    dead_standings = np.flatnonzero(~_can_finish(board))
    dead_end = np.full(len(board.score), -1)
    dead_end[dead_standings] = range(len(dead_standings))
    board = board._replace(dead_end=dead_end)
    return board._replace(stalemate=_stalemates(board, dead_standings))


def _can_finish(board: Scoreboard) -> Flags:
    """Return whether a player alone can reach the target, for each standing and then for a win."""
    win = len(board.score)  # A win has the index after the last standing.
    wins_in_one_turn = board.reaches_goal & (board.at_goal == win)
    can_finish = np.append(wins_in_one_turn, True)
    # Mark each standing from which a turn can lead to a marked one, until there are no more.
    changed = True
    while changed:
        changed = False
        for standing in board.order[::-1]:  # The highest scores come first.
            if can_finish[standing]:
                continue
            if can_finish[[*_after_banks(board, standing), board.lost[standing]]].any():
                can_finish[standing] = changed = True
    return can_finish


def _possible_banks(board: Scoreboard, standing: int) -> Ints:
    """Return each number of steps that a turn from this standing can bank."""
    need = board.need[standing]
    least_bank = max(board.least[standing], 1)
    allowed = np.arange(least_bank, need)
    short_of_goal = allowed[board.banks_at[allowed]]  # These are the ones that the dice can make.
    return np.append(short_of_goal, need) if board.reaches_goal[standing] else short_of_goal


def _after_banks(board: Scoreboard, standing: int) -> list[int]:
    """Return the standings that a player's own bank can lead to."""
    steps = _possible_banks(board, standing)
    totals = board.score[standing] + steps[steps < board.need[standing]]
    # `landing` has an entry for each total below the barrel, or below the target if there is none.
    below_barrel = totals < len(board.landing)
    new_scores = board.landing[totals[below_barrel]]  # The dump truck's total becomes 0.
    # Standings that differ only in score are consecutive, and `base` gives the one on 0.
    found: list[int] = (board.base[standing] + new_scores).tolist()
    if not below_barrel.all():  # With `barrel_jump`, a bank short of the goal may reach the barrel.
        found.append(board.at_barrel[standing])
    if board.reaches_goal[standing]:
        found.append(board.at_goal[standing])
    return found


def _stalemates(board: Scoreboard, dead_standings: Ints) -> Flags:
    """Return the table of stalemates, whose index is `[dead_end[mover], dead_end[other]]`.

    Every pair starts as a stalemate. A pair is struck out if a turn from it can free the other
    player, or can lead to a pair that is struck out. A mover's whole row is updated at once.
    """
    stalemate = np.ones((len(dead_standings), len(dead_standings)), np.bool_)
    changed = not board.rising  # If no score can fall, nobody can be freed.
    while changed:
        count_before = stalemate.sum()
        for mover in dead_standings[::-1]:
            row = stalemate[board.dead_end[mover]]  # Changing this row changes `stalemate`.
            # After a turn the other player is to move, so the mover's new standing is the column.
            row &= stalemate[:, board.dead_end[board.lost[mover]]]
            for mover_after in _after_banks(board, mover):
                others_after = _others_after_bank(board, mover, mover_after, dead_standings)
                next_rows = board.dead_end[others_after]
                still_dead = next_rows >= 0  # A freed player has -1, which strikes the pair out.
                row &= still_dead & stalemate[next_rows, board.dead_end[mover_after]]
        changed = stalemate.sum() != count_before
    return stalemate


def _others_after_bank(board: Scoreboard, mover: int, mover_after: int, others: Ints) -> Ints:
    """Return what each of `others` becomes when a bank takes `mover` to `mover_after`."""
    old, new, theirs = board.score[mover], board.score[mover_after], board.score[others]
    can_overtake = old <= theirs if board.from_level else old < theirs  # `overtake_from_level`
    # `pushed` changes only a standing on the barrel, so landing level elsewhere does nothing.
    if_not_overtaken = np.where(theirs == new, board.pushed[others], others)
    return np.where(can_overtake & (theirs < new), board.overtaken[others], if_not_overtaken)


def can_be_freed(board: Scoreboard, standings: tuple[int, ...]) -> bool:
    """Return whether, with all players at dead ends, some run of turns can free one of them.

    The standings are in the order of play. `Scoreboard.stalemate` holds the answer for two players;
    more can free each other in ways that no pair can, so this searches the positions that follow.
    """
    seen, waiting = {standings}, [standings]
    while waiting:
        mover, *others = waiting.pop()
        following = {(*others, int(board.lost[mover]))}  # The mover goes to the end of the order.
        for steps in _possible_banks(board, mover).tolist():
            # Each pair is the mover's new standing, which is the same in all, and one other's.
            pairs = [after_bank(board, mover, other, steps) for other in others]
            mover_after, _ = pairs[0]
            following.add((*(int(other_after) for _, other_after in pairs), int(mover_after)))
        for position in following - seen:
            if any(board.dead_end[standing] < 0 for standing in position):
                return True
            seen.add(position)
            waiting.append(position)
    return False
