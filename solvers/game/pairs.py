"""The equations of a *circle*: a pair of standings that no lost turn changes.

The pair's two positions depend on each other. Let x and y be A's chance with A and with B to move.

With *fixed policies*, let A's and B's turns bank with the chances a and b, and let p and q sum A's
chances over those banks. If neither turn can bank, play is endless and x = y = 1/2. Otherwise

    x = p + (1 - a) y        y = q + (1 - b) x

With *best play*, let G and H be the gains of A's and B's turns (see `turn.backward`). Then

    x = y + G(lost = y)      1 - y = 1 - x + H(lost = 1 - x)

Given x, the second equation yields y, and the first then holds if the two gains are equal. Their
difference falls as x grows, and its root is sought.
"""

from solvers.game import roots
from solvers.model import Floats, Scoreboard
from solvers.native.jit import helper
from solvers.scoreboard import best_end, limits_at, stays


@helper
def is_circle(board: Scoreboard, a: int, b: int) -> bool:
    return stays(board, a) and stays(board, b)


@helper
def either_counts(a: float, b: float) -> float:
    """Return the chance that at least one of two turns banks, and so leaves the pair."""
    return a + b - a * b


@helper
def fixed_chance(p: float, a: float, q: float, b: float) -> float:
    """Solve the equations of fixed policies for x."""
    either = either_counts(a, b)
    return (p + (1.0 - a) * q) / either if either > 0.0 else 0.5


@helper
def pin_if_stuck(
    board: Scoreboard, a: int, a_worths: Floats, b: int, b_worths: Floats, search: Floats
) -> None:
    """If neither player gains by leaving this pair, many x fit, so take the one nearest a half.

    Nobody can refuse a goal that may be passed, so nobody is stuck below the barrel.
    """
    if limits_at(board, a).wins and limits_at(board, b).wins:
        least, most = best_end(board, a, a_worths), 1.0 - best_end(board, b, b_worths)
        if least <= most:
            roots.pin(search, min(max(0.5, least), most))


@helper
def advance(search: Floats, mine: float, theirs: float) -> bool:
    """Give the search both turns' gains, and return whether it has ended.

    A gain changes with the worth of a lost turn at a rate equal to the turn's chance to bank. No
    gain exceeds that chance, so the gains' sizes serve as a lower bound on the slope.
    """
    return roots.advance(search, mine - theirs, abs(mine) + abs(theirs))


@helper
def first_guess(table: Floats, i: int, j: int) -> float:
    """Guess `table[i, j]` from the three entries a step higher. Scores must only rise.

    The guess takes the log-odds to be linear in the two scores.
    """
    last = len(table) - 1
    if i == last or j == last:
        return float(table[min(i + 1, last), min(j + 1, last)])
    higher_i, higher_j, higher_both = table[i + 1, j], table[i, j + 1], table[i + 1, j + 1]
    for_win, against_win = (
        higher_i * higher_j * (1.0 - higher_both),
        (1.0 - higher_i) * (1.0 - higher_j) * higher_both,
    )
    return float(for_win / (for_win + against_win) if for_win + against_win > 0.0 else higher_j)


@helper
def write_pair(after: Floats, a: int, b: int, x: float, mine: float, theirs: float) -> float:
    """Write down a pair that was settled with best play, and return its Bellman error."""
    y = min(max(x - theirs, 0.0), 1.0)
    after[b, a], after[a, b] = y, 1.0 - x
    # On equal standings the two positions are one, so x and y must also sum to 1.
    return roots.size_of(max(abs(mine - theirs), abs(1.0 - y - x) if a == b else 0.0))
