"""Valuing one turn backwards from its goal, in scalar code that runs compiled or as Python.

`worths[k]` is the worth of banking k steps, and `worths[0]` that of a lost turn. Values are held as
*gains* over a lost turn. With k steps in hand and d dice to roll:

    gain[k, d] = sum over classes of chance * max(the gains of the class's legal moves)

Rolling on with a keep gains `gain[k + points, dice_left]`, and banking it gains
`worths[k + points] - worths[0]`. A roll with no legal move gains 0.

In the code, `roll` is the index of a class, and `mover` and `other` are the players' standings.
"""

import math
from typing import NamedTuple

from solvers.legality import may_bank, may_roll
from solvers.model import MAX_TOTAL_ERROR, TIE, Floats, Model, Scoreboard, StepLimits
from solvers.native.plain import compilable
from solvers.scoreboard import best_bank_worth, fill_worths, is_redirected, limits_at

_RELATIVE_TIE = 1e-9  # a share of the whole turn's gain; see `tie_for`


class Valuation(NamedTuple):
    """How a player values the ends of turns, and the game that the turns are planned for."""

    model: Model
    board: Scoreboard
    after: Floats  # [other, mover]: the worth of an end that leaves the players on these standings
    by_points: bool = False  # whether an end is worth the steps banked, whatever `after` says
    prefers_progress: bool = False  # whether to apply `prefer_progress` to the worths


@compilable
def bank_gain(limits: StepLimits, worths: Floats, by_points: bool, points: int) -> float:
    """Return what banking these points gains over a lost turn."""
    return float(points if by_points else worths[min(points, limits.need)] - worths[0])


@compilable
def fill_gains(
    model: Model,
    limits: StepLimits,
    worths: Floats,
    by_points: bool,
    lowest: int,
    end: int,
    gain: Floats,
) -> float:
    """Fill the rows of `gain` from `end - 1` down to `lowest`.

    `gain` has a row for each number of steps in hand, and a column for each number of dice. Return
    the gain of rolling all the dice with `lowest` steps in hand.
    """
    for in_hand in range(end - 1, lowest - 1, -1):
        for dice in range(1, model.dice + 1):
            mean = 0.0
            for roll in range(model.first_class[dice], model.first_class[dice + 1]):
                best = -math.inf
                for keep in range(model.first_keep[roll], model.first_keep[roll + 1]):
                    points = in_hand + model.points[keep]
                    if may_roll(limits, points):
                        best = max(best, gain[points, model.dice_left[keep]])
                        if may_bank(model, limits, keep, points):
                            best = max(best, bank_gain(limits, worths, by_points, points))
                    elif may_bank(model, limits, keep, points):  # The keep reaches the goal.
                        best = max(best, bank_gain(limits, worths, by_points, points))
                        if limits.wins:
                            break  # No other keep can beat a win.
                if best > -math.inf:
                    mean += model.chance[roll] * best
            gain[in_hand, dice] = mean
    return float(gain[lowest, model.dice])


@compilable
def value_ends(valuation: Valuation, mover: int, other: int, worths: Floats) -> None:
    """Fill in a turn's `worths`. On the barrel, banks that do not win are skipped.

    Even banks that are too small for the valuation's rules are valued. A strategy may play by this
    valuation under other rules, which allow them.
    """
    fill_worths(valuation.board, valuation.after, mover, other, first=1, worths=worths)
    if valuation.prefers_progress:
        prefer_progress(valuation.board, mover, worths)


@compilable
def prefer_progress(board: Scoreboard, mover: int, worths: Floats) -> None:
    """Change the worths so that the best moves never wait for ever.

    A chance to win is known only to within rounding. If a lost turn seemed slightly better than it
    is, the player would refuse every bank and wait. So a lost turn is made slightly worse.

    Against an opponent who cannot finish, even the best bank may be worth no more than a lost turn.
    Then the worths are replaced by rewards: -1 for a bank that really is worse than a lost turn,
    0 for a lost turn or the dump truck, and 1 for any other bank, since it raises the score.
    """
    lost = worths[0]
    worths[0] = lost - TIE / 2
    error = TIE if board.rising else MAX_TOTAL_ERROR  # Repeated passes leave a larger error.
    if limits_at(board, mover).wins and best_bank_worth(board, mover, worths) <= lost + error:
        for steps in range(1, board.need[mover] + 1):
            if worths[steps] >= lost - error:
                on_truck = is_redirected(board, board.score[mover] + steps)
                worths[steps] = 0.0 if on_truck else 1.0
            else:
                worths[steps] = -1.0
        worths[0] = 0.0


@compilable
def value_turn(valuation: Valuation, mover: int, other: int, worths: Floats, gain: Floats) -> float:
    """Fill a turn's `worths` and `gain`, and return the gain of the whole turn."""
    value_ends(valuation, mover, other, worths)
    limits = limits_at(valuation.board, mover)
    return fill_gains(
        valuation.model, limits, worths, valuation.by_points, lowest=0, end=limits.need, gain=gain
    )


@compilable
def tie_for(turn_gain: float) -> float:
    """Return how near two moves' gains must be to count as equal, given the whole turn's gain.

    Where turns seldom bank, all gains are tiny, and a tiny loss is repeated in countless turns. So
    the margin shrinks with the turn's gain.
    """
    return min(TIE, _RELATIVE_TIE * abs(turn_gain))
