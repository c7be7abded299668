"""A table of players who ignore each other, where scores only rise, evaluated exactly.

Each then plays as if alone. A player wins in round n by finishing on their n-th turn while those
who move earlier are still playing after n turns, and those who move later after n - 1.
"""

from collections.abc import Sequence

import numpy as np

from solvers.game.alone import turns_alone
from solvers.model import Floats, Scoreboard
from solvers.turn.forward import Outcomes

# The race is followed for more and more rounds, until all but this much of it is decided.
_ROUNDS = (1 << 10, 1 << 14, 1 << 18)
_UNDECIDED = 1e-12


def chances(board: Scoreboard, players: Sequence[Outcomes], start: Sequence[int]) -> Floats | None:
    """Each player's share of the wins, by the player who begins; None if the race is too long."""
    runners = list(zip(players, start, strict=True))
    draw = np.prod([_never_finishes(board, outcomes)[score] for outcomes, score in runners])
    for rounds in _ROUNDS:
        alone = [turns_alone(board, outcomes, score, 0, rounds) for outcomes, score in runners]
        finished, left = np.array(alone).transpose(1, 0, 2)
        if left[:, -1].prod() - draw < _UNDECIDED:
            wins = [_wins(finished, left, began) for began in range(len(players))]
            shares: Floats = np.clip(np.array(wins).T + draw / len(players), 0.0, 1.0)
            return shares
    return None


def _wins(finished: Floats, left: Floats, began: int) -> Floats:
    turn_order = (np.arange(len(left)) - began) % len(left)
    wins = np.zeros(len(left))
    for player, own in enumerate(turn_order):
        earlier, later = left[turn_order < own, 1:], left[turn_order > own, :-1]
        wins[player] = finished[player, 1:] @ (earlier.prod(axis=0) * later.prod(axis=0))
    return wins


def _never_finishes(board: Scoreboard, outcomes: Outcomes) -> Floats:
    """By score, the chance that a player comes to a score from which no turn ever counts."""
    never = np.zeros(len(board.score) + 1)
    for score in reversed(range(len(board.score))):
        counts, *banks = outcomes.chances[outcomes.plan_at[score, 0] :][: board.need[score] + 1]
        never[score] = np.dot(banks, never[score + 1 :]) / counts if counts else 1.0
    return never
