"""Reading the `Scoreboard`: where a turn leads, and what each of its ends is worth.

`after[t, s]` is the worth of a turn that leaves the mover on the standing s and the other player on
t. A win counts as one more standing, numbered after all the others, so it is the last column.
A table with a single row is for a player who plays alone.

A turn's `worths[k]` is the worth of banking k steps. k = 0 is a lost turn, and k = need the goal.
"""

from solvers.model import Floats, Scoreboard, StepLimits
from solvers.native.plain import compilable


@compilable
def limits_at(board: Scoreboard, standing: int) -> StepLimits:
    # A win is numbered after the last standing.
    wins = board.at_goal[standing] == len(board.score)
    return StepLimits(board.need[standing], board.least[standing], board.exact[standing], wins)


@compilable
def stays(board: Scoreboard, standing: int) -> bool:
    """Whether a lost turn leaves this standing as it is."""
    return bool(board.lost[standing] == standing)


@compilable
def is_redirected(board: Scoreboard, total: int) -> bool:
    """Whether a bank to this total lands on the dump truck, which changes the score."""
    return bool(total < len(board.landing) and board.landing[total] != total)


@compilable
def is_stalemate(board: Scoreboard, mover: int, other: int) -> bool:
    """Whether neither player can ever finish from this position."""
    if not len(board.stalemate):
        return False
    mine, theirs = board.dead_end[mover], board.dead_end[other]
    return bool(mine >= 0 and theirs >= 0 and board.stalemate[mine, theirs])


@compilable
def can_overtake(board: Scoreboard, score: int, theirs: int) -> bool:
    """Whether a bank from `score` that passes `theirs` is an overtake."""
    return score < theirs or (board.from_level and score == theirs)


@compilable
def after_bank(board: Scoreboard, mover: int, other: int, steps: int) -> tuple[int, int]:
    """Return the mover's standing, which may be a win, and the other's, after banking `steps`."""
    old, theirs = board.score[mover], board.score[other]
    if steps >= board.need[mover]:
        mine = board.at_goal[mover]
        if mine == len(board.score):
            return mine, other  # The mover has won.
    elif old + steps < len(board.landing):
        mine = board.base[mover] + board.landing[old + steps]
    else:
        mine = board.at_barrel[mover]
    if can_overtake(board, old, theirs) and theirs < board.score[mine]:
        return mine, board.overtaken[other]
    return mine, board.joined[other] if theirs == board.score[mine] else other


@compilable
def _worth_of_bank(board: Scoreboard, after: Floats, mover: int, other: int, steps: int) -> float:
    mine, theirs = after_bank(board, mover, other, steps)
    return float(after[theirs if len(after) > 1 else 0, mine])


@compilable
def _copy(source: Floats, destination: Floats) -> None:
    for place in range(len(destination)):
        destination[place] = source[place]


@compilable
def runs_of(board: Scoreboard, mover: int, other: int, first: int) -> tuple[int, int]:
    """Sort the banks of `first` steps or more into three runs, and return two numbers of steps.

    Banks below the first number do not overtake the other player. Banks from there up to below the
    second number do. Larger banks that are short of the goal land on the barrel.
    """
    score, theirs = board.score[mover], board.score[other]
    end = max(min(board.need[mover], len(board.landing) - score), first)
    if not can_overtake(board, score, theirs):
        return end, end
    return min(max(theirs - score + 1, first), end), end


@compilable
def fill_worths(
    board: Scoreboard, after: Floats, mover: int, other: int, first: int, worths: Floats
) -> None:
    """Fill in a lost turn, the goal, and the banks from `first` steps up, run by run."""
    score, need, alone = board.score[mover], board.need[mover], len(after) == 1
    row, passed_row = (0, 0) if alone else (other, board.overtaken[other])
    passing, end = runs_of(board, mover, other, first)
    # An ordinary bank of k steps leads to the standing `column + k`, so each run is one slice.
    column = board.base[mover] + score
    _copy(after[row, column + first :], worths[first:passing])
    _copy(after[passed_row, column + passing :], worths[passing:end])
    for total in board.redirected_totals:
        if first <= total - score < end:
            worths[total - score] = _worth_of_bank(board, after, mover, other, total - score)
    # A player who already sits on the barrel has no bank short of the goal.
    if end < need and score < len(board.landing):
        on_barrel = _worth_of_bank(board, after, mover, other, end)
        for steps in range(end, need):
            worths[steps] = on_barrel
    worths[need] = _worth_of_bank(board, after, mover, other, need)
    worths[0] = after[row, board.lost[mover]]


@compilable
def best_end(board: Scoreboard, standing: int, worths: Floats) -> float:
    """Return the highest worth of any bank that this turn can make, or 0 if it can make none.

    It is meant only for turns whose goal wins the game.
    """
    if board.reaches_goal[standing]:
        return 1.0
    best = 0.0
    for steps in range(max(board.least[standing], 1), board.need[standing]):
        if board.banks_at[steps]:
            best = max(best, worths[steps])
    return best
