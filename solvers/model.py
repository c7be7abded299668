"""The arrays that describe a turn and the scoreboard, and a policy, which is a table of moves.

Points count in scoring steps. The points of a turn so far are `in_hand`, and a *total* is a score
plus those. A *standing* is all that a player carries from turn to turn, and is known by its index.
Rolls that offer the same keeps form a *class*. In a *kernel*, which is a compiled function, `roll`
is the index of a class, and `keep` the index of a keep. docs/method.md defines the other terms.

A comment such as (D + 1,) gives an array's shape. Throughout `solvers`, D is the number of dice,
S the number of standings, and N the most steps that any turn needs.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
# Indices are unsigned, so that numba skips its check for negative ones. Kernels cast them with
# `np.int64` before mixing them with signed numbers, because numba could make the result a float.
Counts = NDArray[np.uint32]

# This is called now and then with the share of the work that is done. It may raise to stop it.
Progress = Callable[[float], None]

# Moves whose values differ by less than this are equally good.
TIE = 1e-12
# Repeated passes go on until their error, summed over all the turns of a game, is below this.
MAX_TOTAL_ERROR = 1e-10

# Policy iteration remembers the outcomes of turns in a *store*, whose size is counted in chances.
_CHANCES_PER_POSITION = 8
_SMALL_GAME_STORE = 40_000_000  # Even a game with few positions may store this many (320 MB).


class ConvergenceError(ArithmeticError):
    """An equation was not solved to the promised accuracy. Its argument is the residual."""

    def __str__(self) -> str:
        return f"the solver did not converge: its residual is {self.args[0]:.3g}"


class TooSlowError(ConvergenceError):
    """Games last too long for a small residual to prove anything. Its argument is their turns."""

    def __str__(self) -> str:
        return f"games of about {self.args[0]:.1g} turns are too long for an exact answer"


class Model(NamedTuple):
    """The dice of one turn, for D dice, C classes of scoring rolls and K keeps."""

    dice: int
    bust: Floats  # (D + 1,) by the number of dice rolled, the chance that none scores
    first_class: Counts  # (D + 2,) the classes of d dice are first_class[d] to first_class[d + 1]
    chance: Floats  # (C,) the chance of the class, when its number of dice is rolled
    first_keep: Counts  # (C + 1,) where each class's keeps start; the most points come first
    points: Counts  # (K,) what the keep scores
    dice_left: Counts  # (K,) the size of the next roll
    may_finish: Flags  # (K,) whether the keep may be banked at the goal
    may_bank: Flags  # (K,) whether it may be banked short of it


class StepLimits(NamedTuple):
    """What one turn must make. These are one standing's entries in the `Scoreboard`."""

    need: int
    least: int
    exact: bool
    wins: bool  # whether reaching the goal wins


class Scoreboard(NamedTuple):
    """The scoreboard: what a turn must make from each of S standings, and where it then leads.

    A turn's *goal* is the total at which it must end: the target, or the barrel. Below the barrel,
    standings that differ only in score are consecutive and form a *layer*. So a bank that stays
    below the barrel and the target leads to the standing `base[standing] + landing[total]`.
    """

    start: int  # the standing in which a game begins
    longest: int  # N, the greatest `need`
    rising: bool  # whether a standing is its score, and only one's own banks change it
    from_level: bool  # whether a bank from the other player's score overtakes them
    score: Ints  # (S,)
    need: Ints  # (S,) the turn's points that reach the goal
    least: Ints  # (S,) the least that may be banked short of it
    exact: Flags  # (S,) whether passing the goal loses the turn
    base: Ints  # (S,) the first standing, with score 0, of the layer that a bank leads into
    landing: Ints  # by total, the score after a bank: the total itself, or 0 on the dump truck
    redirected_totals: Ints  # the dump truck's total, or empty if there is no truck
    at_goal: Ints  # (S,) the standing after reaching the goal; S for a win
    at_barrel: Ints  # (S,) the standing after a bank that stops on the barrel, with `barrel_jump`
    lost: Ints  # (S,) the standing after a lost turn
    overtaken: Ints  # (S,) the standing after the other player's bank has passed this score
    pushed: Ints  # (S,) the standing after the other lands on this score; only the barrel pushes
    order: Ints  # (S,) the standings, ordered so that most turns lead to a later one
    banks_at: Flags  # (N,) by points, whether some turn can bank exactly that many
    reaches_goal: Flags  # (S,) whether a single turn can reach the goal
    dead_end: Ints  # (S,) the standing's index among those that cannot finish alone, or -1
    stalemate: Flags  # [the mover's `dead_end`, the other's] whether neither can ever finish


def store_size(standings: int) -> int:
    """Return how many chances policy iteration may store (see `game.store`)."""
    # No game can use more than standings**3, which gives every position its own stored turn.
    return max(_CHANCES_PER_POSITION * standings**2, min(_SMALL_GAME_STORE, standings**3))


def iteration_bytes(standings: int, seats: int, *, with_store: bool) -> int:
    """Return the most bytes that repeated passes take.

    `seats` is 1 if both players play alike, and 2 if each needs their own chance in every position.
    `with_store` adds the memory that only policy iteration needs.
    """
    positions = standings**2
    # Each chance takes three float64 values, and twelve float32 values of history for mixing.
    table_bytes = (3 * 8 + 12 * 4) * seats * positions
    # With a store, a position also has the index of its turn (4 bytes) and its correction (8).
    store_bytes = 8 * store_size(standings) + (4 + 8) * positions
    return table_bytes + store_bytes if with_store else table_bytes


def silent(done: float) -> None:
    """Ignore the progress of work that nobody watches."""


# A move is one byte: 1 + 2 * (the keep's place in its class) + (1 for a bank), or a code below.
NO_MOVE = 0  # The turn is lost, or the decision never comes up.
ANY_MOVE = 127  # The simulator chooses the move: at random, or by `solvers.estimate`.


class Policy(NamedTuple):
    """A move for every decision that can come up when the policy is followed.

    A *row* holds the move for each class of roll. A *plan* is for one turn, and holds a row's
    number for each amount of points in hand, from 0 to the turn's need. Equal rows and equal plans
    are stored once. `plan_at` has a single column if the opponent makes no difference.
    """

    model: Model
    board: Scoreboard
    plan_at: Counts  # by the mover's standing and the other's: where the plan starts in `plans`
    plans: Counts  # all the plans, one after another
    starts: Counts  # where each plan starts, and then where the last one ends
    rows: Bytes  # by row and class; row 0, and the columns after the last class, hold NO_MOVE


class Outcomes(NamedTuple):
    """For each of a policy's plans, the chance of each way for the turn to end.

    If a plan starts at `offset`, then `chances[offset + k]` is the chance to bank k steps, and the
    last k is the goal. `chances[offset]` is their sum, the chance to bank at all. The chance of a
    lost turn is not stored, since it would round to 1 for a player who almost never banks.
    """

    plan_at: Counts  # by the mover's standing and the other's, as in the policy
    chances: Floats  # as long as the policy's `plans`

    @property
    def ignore_opponent(self) -> bool:
        return bool(self.plan_at.shape[1] == 1)
