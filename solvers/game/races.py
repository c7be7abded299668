"""Exact chances in a *race*: a game of players who ignore each other, where scores only rise.

Each of them plays as if alone. A player wins in round n by finishing on their n-th turn, while
those who move earlier are still playing after n turns, and those who move later after n - 1.

Here a standing is just a score, in steps. Opponents make no difference, so the code puts them on 0.
"""

from collections.abc import Sequence

import numpy as np

from solvers.game.alone import turns_alone
from solvers.model import Flags, Floats, Outcomes, Scoreboard

# A group's race is followed for each number of `_ROUNDS` in turn, until the chance that somebody
# would still win later is below `_UNDECIDED`.
_ROUNDS = (1 << 10, 1 << 14, 1 << 18)
_UNDECIDED = 1e-12
# A pair's race is followed for this many turns for each step to the target, or for `_LEAST_TURNS`
# if that is more.
_TURNS_PER_STEP = 8
_LEAST_TURNS = 256
_NEGLIGIBLE = 1e-15  # A pair's chances are exact if both are still playing with a lower chance.


def finishing_turns(board: Scoreboard, outcomes: Outcomes) -> Floats:
    """Return two rows, for a player on score 0: the chances to finish on turn n, and to play on."""
    steps_to_target = board.longest
    limit = max(_TURNS_PER_STEP * steps_to_target, _LEAST_TURNS)
    return np.array(turns_alone(board, outcomes, mover=0, other=0, limit=limit))


def pair_chances(players: Floats) -> tuple[Floats, Flags]:
    """Return each player's chance going first (a row) against each player (a column).

    `players` holds their `finishing_turns`. Also return flags for the pairs whose chance is exact,
    because their game is all but sure to end within those turns.
    """
    finished = players[:, 0]
    still_playing = players[:, 1]
    first_wins = np.clip(finished[:, 1:] @ still_playing[:, :-1].T, 0.0, 1.0)
    return first_wins, np.outer(still_playing[:, -1], still_playing[:, -1]) < _NEGLIGIBLE


def group_chances(
    board: Scoreboard, players: Sequence[Outcomes], start: Sequence[int]
) -> Floats | None:
    """Return each player's share of the wins, indexed by that player and the one who begins.

    `start` holds their scores. A draw, in which nobody ever finishes, is shared equally. Return
    None if the race is too long.
    """
    starters = list(zip(players, start, strict=True))
    draw = np.prod([_never_finishes(board, outcomes)[score] for outcomes, score in starters])
    for rounds in _ROUNDS:
        alone = [
            turns_alone(board, outcomes, score, other=0, limit=rounds)
            for outcomes, score in starters
        ]
        # Both arrays are indexed by the player and the number of turns played.
        finished, unfinished = np.array(alone).transpose(1, 0, 2)
        if unfinished[:, -1].prod() - draw < _UNDECIDED:
            wins = [
                _wins(finished, unfinished, first_player) for first_player in range(len(players))
            ]
            shares: Floats = np.clip(np.array(wins).T + draw / len(players), 0.0, 1.0)
            return shares
    return None


def _wins(finished: Floats, unfinished: Floats, first_player: int) -> Floats:
    """Return each player's chance to finish first, when `first_player` begins."""
    turn_order = (np.arange(len(unfinished)) - first_player) % len(unfinished)
    wins = np.zeros(len(unfinished))
    for player, place in enumerate(turn_order):
        earlier = unfinished[turn_order < place, 1:]
        later = unfinished[turn_order > place, :-1]
        wins[player] = finished[player, 1:] @ (earlier.prod(axis=0) * later.prod(axis=0))
    return wins


def _never_finishes(board: Scoreboard, outcomes: Outcomes) -> Floats:
    """Return, by score, the chance to get stuck on a score from which the player never banks."""
    # The extra entry is for having won, and stays 0.
    never = np.zeros(len(board.score) + 1)
    for score in reversed(range(len(board.score))):
        offset = outcomes.plan_at[score, 0]
        # These are the turn's chance to bank at all, and its chances to bank 1, 2, ... steps.
        any_bank, *banks = outcomes.chances[offset : offset + board.need[score] + 1]
        # A lost turn is simply played again, so the banks' chances are scaled to sum to 1.
        never[score] = np.dot(banks, never[score + 1 :]) / any_bank if any_bank else 1.0
    return never
