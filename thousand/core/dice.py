"""Seeded fair dice.

A roll depends only on (seed, game number, roll number), through the SplitMix64 mixer. So a saved
game resumes with the rolls it would have had, and games can be shared among workers in any way.
The compiled simulator draws the very same rolls.
"""

import functools
import hashlib
import itertools
import math
import secrets
from collections import Counter
from collections.abc import Iterable

from solvers.splitmix import DRAW_BITS, MASK, STRIDE, mix
from thousand.core.scoring import FACES, Dice, Faces, read_dice
from thousand.errors import InvalidInputError, whole_number

MAX_SEED = MASK


def seed_or_new(seed: int | None) -> int:
    """Return the checked seed, or a random one if it is None."""
    return secrets.randbits(32) if seed is None else whole_number(seed, "the seed", 0, MAX_SEED)


class FairDice:
    """The dice of one game."""

    def __init__(self, seed: int, game: int = 0) -> None:
        self.key = mix(mix(seed + STRIDE) + game * STRIDE)

    def roll(self, number: int, size: int) -> Faces:
        """Return the game's roll with this `number`, counted from 0, as `size` faces."""
        # SplitMix64 advances by one `STRIDE` before each output, hence `number + 1`.
        draw = mix(self.key + (number + 1) * STRIDE) >> (64 - DRAW_BITS)
        # The draw is a fraction of 2**DRAW_BITS, which picks one of the ordered rolls.
        return nth_roll((draw * len(FACES) ** size) >> DRAW_BITS, size)


def nth_roll(index: int, size: int) -> Faces:
    """Return one of the 6**size ordered rolls, whose faces are the base-six digits of `index`."""
    faces = []
    for _ in range(size):
        index, digit = divmod(index, len(FACES))
        faces.append(digit + 1)
    return tuple(faces)


def orders_of(roll: Faces) -> int:
    """Return the number of ordered rolls that show these faces."""
    return math.factorial(len(roll)) // math.prod(map(math.factorial, Counter(roll).values()))


@functools.cache
def distinct_rolls(size: int) -> tuple[tuple[Faces, float], ...]:
    """Return every sorted roll of `size` dice, with its chance."""
    rolls = itertools.combinations_with_replacement(FACES, size)
    return tuple((roll, orders_of(roll) / len(FACES) ** size) for roll in rolls)


def unrelated_seed(*numbers: int) -> int:
    """Hash these numbers into a seed, from which they cannot be recovered."""
    return int.from_bytes(hashlib.blake2b(repr(numbers).encode(), digest_size=8).digest())


class GivenDice:
    """Rolls that a caller gives. They are remembered, so that they can come again after an undo."""

    def __init__(self, rolls: Iterable[Dice]) -> None:
        self._rest, self._seen = iter(rolls), list[Faces]()

    def roll(self, number: int) -> Faces:
        if number == len(self._seen):
            faces = next(self._rest, None)
            if faces is None:
                raise InvalidInputError("the dice given to this game have run out")
            self._seen.append(read_dice(faces))
        return self._seen[number]
