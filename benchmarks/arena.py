"""The time and memory of exact matches, tournaments and tuning."""

from collections.abc import Iterator

from benchmarks.measure import SECONDS, Figure, alone

_WARM_UP = """
import numba, numpy as np
def chaser(limit):
    return lambda me, opponent, turn, dice_left: turn >= limit + (10 if opponent > me else 0)
arrays = th.strategy(lambda me, opponent, turn: turn >= 30 + 10 * (opponent > me), vectorized=True)
jitted = numba.njit(chaser(30))
rated = th.strategy("threshold:30", keeps=lambda points, dice_left: points + 12 * dice_left)
def full(position, moves):
    enough = position.turn + moves[0].points >= 30
    return moves[0] if enough else next((move for move in moves if not move.bank), moves[0])
th.tournament([arrays, jitted, rated, "optimal", "threshold:400..450"])
"""
_BOLDER = """
def bolder(me, opponent, turn, *, limit):
    return turn >= limit + 10 * (opponent > me)
"""
_TRIALS = 5
_AGAINST_OPTIMAL = {
    "the same, `vectorized`": "arrays",
    "the same, with `numba.njit`": "jitted",
    "a plain stop rule that ignores the opponent": "lambda turn: turn >= 30",
    "a stop rule with a `keeps=` function": "rated",
    "a full strategy that ignores the opponent": "full",
}


def figures() -> Iterator[Figure]:
    seconds, memory = alone('th.tournament(["threshold:5..500"])', _WARM_UP, rounds=5)
    yield Figure("round robin of `threshold:5..500`", seconds, SECONDS, f"{memory:,.0f} MB")
    seconds, memory = alone("th.tournament([chaser(n) for n in range(15, 65, 5)])", _WARM_UP)
    name = "round robin of 10 plain stop rules that read the opponent"
    yield Figure(name, seconds, SECONDS, f"{memory:,.0f} MB")
    plain, _ = alone('th.match(chaser(30), "optimal")', _WARM_UP, rounds=9)
    yield Figure("one such rule against `optimal`", plain, SECONDS)
    for name, player in _AGAINST_OPTIMAL.items():
        seconds, _ = alone(f'th.match({player}, "optimal")', _WARM_UP, rounds=9)
        yield Figure(name, seconds, SECONDS, f"{seconds / plain:.2f} of that rule's time")
    tune = 'th.tune(bolder, {"limit": (10, 60)}, "folk", vectorized=True, max_trials=%d)'
    seconds, memory = alone(tune % _TRIALS, _BOLDER + tune % 1)
    name = "a trial of `tune` under `folk`, for a vectorized rule that reads the opponent"
    yield Figure(name, seconds / _TRIALS, SECONDS, f"{memory:,.0f} MB")
