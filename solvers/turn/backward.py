"""One turn, backwards, in plain scalar code.

`after[u]` is what it is worth to end the turn with the total u, and `after[N]` is a win. Losing the
turn is worth `lost`. Values are held as *gains* over `lost`. With u the total so far and d dice:

    gain[u, d] = sum over classes of chance * max(0, the gains of the class's legal moves)

Rolling on with a keep gains `gain[u + points, dice_left]`, and banking it gains
`after[u + points] - lost`. The 0 stands for a roll with no legal move. It is no pass: whoever may
bank short of the target may also roll on, and that never gains less than 0.
"""

from solvers.model import Floats, Model
from solvers.native.jit import helper, kernel


@helper
def wins(model: Model, keep: int, total: int) -> bool:
    """Whether banking this keep, which makes `total`, wins."""
    reached = total == model.target or (total > model.target and not model.exact)
    return reached and model.may_win[keep]


@helper
def banks(model: Model, keep: int, score: int, total: int) -> bool:
    """Whether this keep may be banked for a `total` below the target."""
    return bool(model.may_bank[keep] and total >= model.floor[score])


@kernel
def fill_gains(
    model: Model, score: int, lowest: int, after: Floats, lost: float, surplus: float, gain: Floats
) -> float:
    """Fill `gain` (N, D + 1) from the total `lowest` up, and return that of a full roll there.

    Each step by which a win passes the target is worth `surplus`.
    """
    fill_rows(model, score, lowest, model.target, after, lost, surplus, gain)
    return float(gain[lowest, model.dice])


@kernel
def fill_rows(
    model: Model,
    score: int,
    lowest: int,
    end: int,
    after: Floats,
    lost: float,
    surplus: float,
    gain: Floats,
) -> None:
    """A part of `fill_gains`, once the rows from `end` up are done."""
    for held in range(end - 1, lowest - 1, -1):
        for dice in range(1, model.dice + 1):
            mean = 0.0
            for kind in range(model.first_class[dice], model.first_class[dice + 1]):
                best = 0.0
                for keep in range(model.first_keep[kind], model.first_keep[kind + 1]):
                    total = held + model.points[keep]
                    if total < model.target:
                        best = max(best, gain[total, model.dice_left[keep]])
                        if banks(model, keep, score, total):
                            best = max(best, after[total] - lost)
                    elif wins(model, keep, total):
                        best = after[model.target] + surplus * (total - model.target) - lost
                        break
                mean += model.chance[kind] * best
            gain[held, dice] = mean


@helper
def best_end(model: Model, score: int, after: Floats) -> float:
    """The chance to win after the luckiest turn there is; 0 if no turn can leave this score."""
    if model.wins_in_turn[score]:
        return 1.0
    best = 0.0
    for total in range(max(model.floor[score], score + 1), model.target):
        if model.banks_at[total - score]:
            best = max(best, after[total])
    return best
