"""Reading the `Scoreboard`: where a turn leads, and what each of its ends is worth.

A standing, such as `mover` or `other`, is an index into the board's arrays, which `model.py` lists.
Below the barrel, those that differ only in score are consecutive. A win has the index after the
last standing. Scores are in steps, and a *total* is the old score plus a bank.

The array `after[other, mover]` holds the worth, to the mover, of a turn that leaves the players on
these standings. Its last column is for a win. For a player who plays alone, it has a single row.

A turn's `worths[k]` is the worth of banking k steps. `worths[0]` is that of a lost turn, and
`worths[need]` that of reaching the goal.

`board.landing[total]` is the score after a bank to that total: the same, or 0 on the dump truck.
Its length is the barrel's score, or the target if there is no barrel. The new standing is that
score plus `board.base[mover]`, the standing on 0 with the bolts and falls that the bank leaves.
"""

from solvers.model import Floats, Scoreboard, StepLimits
from solvers.native.plain import compilable


@compilable
def limits_at(board: Scoreboard, standing: int) -> StepLimits:
    win_index = len(board.score)
    wins = board.at_goal[standing] == win_index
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
    # A dead end has an index into `board.stalemate`, and any other standing has -1.
    mover_index = board.dead_end[mover]
    other_index = board.dead_end[other]
    return bool(mover_index >= 0 and other_index >= 0 and board.stalemate[mover_index, other_index])


@compilable
def can_overtake(board: Scoreboard, score: int, other_score: int) -> bool:
    """Whether a bank from `score` that passes `other_score` is an overtake."""
    return score < other_score or (board.from_level and score == other_score)


@compilable
def after_bank(board: Scoreboard, mover: int, other: int, steps: int) -> tuple[int, int]:
    """Return the mover's standing, which may be a win, and the other's, after banking `steps`."""
    score = board.score[mover]
    other_score = board.score[other]
    if steps >= board.need[mover]:
        new_standing = board.at_goal[mover]
        if new_standing == len(board.score):
            return new_standing, other  # The mover has won.
    elif score + steps < len(board.landing):
        new_standing = board.base[mover] + board.landing[score + steps]
    else:  # Only under the rule `barrel_jump` can a bank reach the barrel but not the goal.
        new_standing = board.at_barrel[mover]
    if can_overtake(board, score, other_score) and other_score < board.score[new_standing]:
        return new_standing, board.overtaken[other]
    # `board.pushed` changes only the standings on the barrel, so landing level elsewhere is safe.
    is_level = other_score == board.score[new_standing]
    return new_standing, (board.pushed[other] if is_level else other)


@compilable
def _worth_of_bank(board: Scoreboard, after: Floats, mover: int, other: int, steps: int) -> float:
    new_mover, new_other = after_bank(board, mover, other, steps)
    return float(after[new_other if len(after) > 1 else 0, new_mover])


@compilable
def _copy(source: Floats, destination: Floats) -> None:
    for place in range(len(destination)):
        destination[place] = source[place]


@compilable
def _bank_boundaries(board: Scoreboard, mover: int, other: int, first: int) -> tuple[int, int]:
    """Return the least bank that overtakes and the least that lands on the barrel, in steps.

    Both are clamped, to cut the banks from `first` into the three runs of `fill_worths`.
    """
    score = board.score[mover]
    other_score = board.score[other]
    to_barrel_or_target = len(board.landing) - score
    barrel_from = max(min(board.need[mover], to_barrel_or_target), first)
    if not can_overtake(board, score, other_score):
        return barrel_from, barrel_from
    overtake_from = min(max(other_score - score + 1, first), barrel_from)
    return overtake_from, barrel_from


@compilable
def fill_worths(
    board: Scoreboard, after: Floats, mover: int, other: int, first: int, worths: Floats
) -> None:
    """Fill in the worths of a lost turn, of the goal, and of the banks from `first` steps up.

    The banks form three runs, any of which may be empty: those that do not overtake, those that do,
    and those that stop on the barrel short of the goal, which needs the rule `barrel_jump`.
    """
    score = board.score[mover]
    need = board.need[mover]
    alone = len(after) == 1
    row, overtaken_row = (0, 0) if alone else (other, board.overtaken[other])
    overtake_from, barrel_from = _bank_boundaries(board, mover, other, first)
    # Below the barrel, a bank of k steps leads to the standing `column + k`, so a run is a slice.
    column = board.base[mover] + score
    _copy(after[row, column + first :], worths[first:overtake_from])
    _copy(after[overtaken_row, column + overtake_from :], worths[overtake_from:barrel_from])
    for total in board.redirected_totals:  # The bank that lands on the dump truck is an exception.
        if first <= total - score < barrel_from:
            worths[total - score] = _worth_of_bank(board, after, mover, other, total - score)
    # A player who already sits on the barrel has no bank short of the goal.
    if barrel_from < need and score < len(board.landing):
        on_barrel = _worth_of_bank(board, after, mover, other, barrel_from)
        for steps in range(barrel_from, need):
            worths[steps] = on_barrel
    worths[need] = _worth_of_bank(board, after, mover, other, need)
    worths[0] = after[row, board.lost[mover]]


@compilable
def best_bank_worth(board: Scoreboard, standing: int, worths: Floats) -> float:
    """Return the highest worth of any bank that this turn can make, or 0 if it can make none.

    The turn's goal must be a win, so a turn that can reach it has a bank worth 1.
    """
    if board.reaches_goal[standing]:
        return 1.0
    best = 0.0
    for steps in range(max(board.least[standing], 1), board.need[standing]):
        if board.banks_at[steps]:  # The dice can add up to a bank of exactly these steps.
            best = max(best, worths[steps])
    return best
