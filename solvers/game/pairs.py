"""The equations of a *circle*: a pair of standings that no lost turn changes.

The pair's two positions depend on each other. Call the players A and B, and let x and y be A's
chance to win with A and with B to move.

With *fixed turns*, let `a_banks` be the chance that A's turn banks. Let `a_worth` be the sum, over
those banks, of each bank's chance times A's chance to win after it. `b_banks` and `b_worth` are the
same for B's turn, still with A's chance to win. If neither turn can bank, play is endless and
x = y = 1/2. Otherwise

    x = a_worth + (1 - a_banks) y        y = b_worth + (1 - b_banks) x

With *best play*, a turn is worth a lost turn plus its gain (see `turn.backward`). A's lost turn is
worth y to A, and B's is worth 1 - x to B. Each gain depends on that worth, so

    x = y + a_gain(y)        1 - y = 1 - x + b_gain(1 - x)

Given x, the second equation yields y, and the first then holds if the two gains are equal. Their
difference falls as x grows. The module `roots` finds where it is 0, and keeps the state of that
search in the array `search`.
"""

from solvers.game import roots
from solvers.model import Floats, Scoreboard
from solvers.native.jit import helper
from solvers.scoreboard import best_bank_worth, limits_at, stays


@helper
def is_circle(board: Scoreboard, a: int, b: int) -> bool:
    return stays(board, a) and stays(board, b)


@helper
def chance_either_banks(a_banks: float, b_banks: float) -> float:
    """Return the chance that at least one of two turns banks, and so leaves the pair."""
    return a_banks + b_banks - a_banks * b_banks


@helper
def fixed_chance(a_worth: float, a_banks: float, b_worth: float, b_banks: float) -> float:
    """Solve the equations of fixed turns for x."""
    either_banks = chance_either_banks(a_banks, b_banks)
    return (a_worth + (1.0 - a_banks) * b_worth) / either_banks if either_banks > 0.0 else 0.5


@helper
def pin_if_stuck(
    board: Scoreboard, a: int, a_worths: Floats, b: int, b_worths: Floats, search: Floats
) -> None:
    """End the search if neither player gains by leaving the pair of standings `a` and `b`.

    That is so if A's best bank leaves A no better off than B's best bank would. Both then wait, so
    every x between those two chances fits the equations, and the one nearest a half is taken. A
    player whose goal is the barrel cannot wait for ever, because a turn that reaches it must bank.
    """
    if limits_at(board, a).wins and limits_at(board, b).wins:
        x_if_a_banks = best_bank_worth(board, a, a_worths)
        x_if_b_banks = 1.0 - best_bank_worth(board, b, b_worths)
        if x_if_a_banks <= x_if_b_banks:
            roots.pin(search, min(max(0.5, x_if_a_banks), x_if_b_banks))


@helper
def advance(search: Floats, a_gain: float, b_gain: float) -> bool:
    """Give the search both turns' gains at the x that it is trying, and return whether it is done.

    As x grows, `a_gain - b_gain` falls at a rate equal to the chance that either turn banks. That
    chance is not known here, but neither gain can exceed it, so their sizes give a rough bound.
    """
    return roots.advance(search, a_gain - b_gain, least_slope=abs(a_gain) + abs(b_gain))


@helper
def first_guess(chances: Floats, row: int, column: int) -> float:
    """Guess `chances[row, column]` from the three entries a step higher, which are solved.

    This is only for games where scores only rise. It takes the log-odds to be linear in the two
    scores, so the odds are those of `next_row` times those of `next_column`, over `next_both`'s.
    """
    last = len(chances) - 1
    if row == last or column == last:
        return float(chances[min(row + 1, last), min(column + 1, last)])
    next_row = chances[row + 1, column]
    next_column = chances[row, column + 1]
    next_both = chances[row + 1, column + 1]
    for_win = next_row * next_column * (1.0 - next_both)
    against_win = (1.0 - next_row) * (1.0 - next_column) * next_both
    both = for_win + against_win
    return float(for_win / both if both > 0.0 else next_column)


@helper
def write_pair(after: Floats, a: int, b: int, x: float, a_gain: float, b_gain: float) -> float:
    """Store a circle that was solved with best play, and return its Bellman error.

    `after[b, a]` is A's chance once A's turn has ended, and `after[a, b]` is B's once B's has.
    """
    y = min(max(x - b_gain, 0.0), 1.0)
    after[b, a] = y
    after[a, b] = 1.0 - x
    # On equal standings the two positions are one, so x and y must also sum to 1.
    asymmetry = abs(1.0 - y - x) if a == b else 0.0
    return roots.size_of(max(abs(a_gain - b_gain), asymmetry))
