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
    return secrets.randbits(32) if seed is None else whole_number(seed, "the seed", 0, MAX_SEED)


class FairDice:
    """The dice of one game."""

    def __init__(self, seed: int, game: int = 0) -> None:
        self.key = mix(mix(seed + STRIDE) + game * STRIDE)

    def roll(self, number: int, size: int) -> Faces:
        """The game's roll with this `number`, counted from 0, of `size` dice."""
        draw = mix(self.key + (number + 1) * STRIDE) >> (64 - DRAW_BITS)
        # The draw is a fraction of 2**DRAW_BITS, which picks one of the ordered rolls.
        return nth_roll((draw * len(FACES) ** size) >> DRAW_BITS, size)


def nth_roll(index: int, size: int) -> Faces:
    """One of the 6**size ordered rolls: the digits of `index` in base six."""
    faces = []
    for _ in range(size):
        index, digit = divmod(index, len(FACES))
        faces.append(digit + 1)
    return tuple(faces)


def orders_of(roll: Faces) -> int:
    """The number of ordered rolls that show these faces."""
    return math.factorial(len(roll)) // math.prod(map(math.factorial, Counter(roll).values()))


@functools.cache
def distinct_rolls(size: int) -> tuple[tuple[Faces, float], ...]:
    """Every sorted roll of so many dice, with its chance."""
    rolls = itertools.combinations_with_replacement(FACES, size)
    return tuple((roll, orders_of(roll) / len(FACES) ** size) for roll in rolls)


def unrelated_seed(*numbers: int) -> int:
    """A seed that follows from these numbers, and from which they cannot be worked out."""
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
