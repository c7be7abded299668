"""Reading dice as people type them, and finding a roll's keeps and their points.

A *keep* is a part of a roll that splits wholly into scoring groups, and is worth its best split.
The *full* keep is the one worth most.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from thousand.core.rules import Rules, as_rules
from thousand.core.switches import MAX_DICE
from thousand.errors import InvalidInputError, LimitError, short_repr
from thousand.language.message import Message

Faces = tuple[int, ...]
Dice = str | int | Iterable[int]

FACES = range(1, 7)
_DIGITS = {str(face): face for face in FACES} | dict(zip("⚀⚁⚂⚃⚄⚅", FACES, strict=True))
# A dash separates dice only if it stands between two of them, so "-1" is still refused.
_SEPARATORS = re.compile(r"[\s,;()\[\]]|(?<=[^\s,])\s*[-–—](?=\s*\d)")
_MAX_DICE_READ = 1000  # An endless iterator of dice is read no further than this.


class Keep(NamedTuple):
    faces: Faces
    points: int
    full: bool  # whether no keep of the roll is worth more


def read_dice(dice: Dice, most: int = MAX_DICE) -> Faces:
    """Read faces, in order, from `"1 5 2"`, `"152"`, `"1,5,2"`, `"1-5-2"`, `152` or `(1, 5, 2)`."""
    if (  # A tuple that is already right needs no reading, which keeps games fast.
        type(dice) is tuple
        and 0 < len(dice) <= most
        and all(type(f) is int and f in FACES for f in dice)
    ):
        return dice
    given: list[object]
    if isinstance(dice, str):
        given = list(_SEPARATORS.sub("", dice))
    elif isinstance(dice, Iterable):
        given = list(itertools.islice(dice, _MAX_DICE_READ))
    else:
        given = list(short_repr(dice))  # A number such as 152 is read digit by digit.
    for face in given:
        if str(face) not in _DIGITS:
            raise InvalidInputError(Message("dice.no_face", face=short_repr(face)))
    if not given:
        raise InvalidInputError(Message("dice.none"))
    if len(given) > most:
        raise LimitError(Message("dice.too_many", given=len(given), most=most))
    return tuple(_DIGITS[str(face)] for face in given)


def write_dice(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces))


def score(roll: Dice, rules: Rules | None = None) -> int:
    """Return the points of a roll's full keep, or 0 for a bust."""
    rules = as_rules(rules)
    found = keeps(rules.scoring, tuple(sorted(read_dice(roll, rules.dice))))
    return found[0].points if found else 0


@functools.lru_cache(maxsize=1 << 14)
def keeps(scoring: Mapping[str, int], roll: Faces) -> tuple[Keep, ...]:
    """Return the keeps of a sorted roll, ordered by more points and then by fewer dice."""
    points = _points_by_faces(scoring)
    parts = {
        part
        for size in range(1, len(roll) + 1)
        for part in itertools.combinations(roll, size)
        if part in points
    }
    ordered = sorted(parts, key=lambda part: (-points[part], len(part), part))
    return tuple(Keep(part, points[part], points[part] == points[ordered[0]]) for part in ordered)


def contains(roll: Iterable[int], part: Iterable[int]) -> bool:
    """Return whether the roll has all the dice of `part`, counting repeats."""
    return not Counter(part) - Counter(roll)


@functools.lru_cache(maxsize=64)
def _points_by_faces(scoring: Mapping[str, int]) -> dict[Faces, int]:
    """Return the points of the best split for every set of dice that splits wholly into groups."""
    groups = [(tuple(map(int, group)), points) for group, points in scoring.items()]
    # A set of dice is one group, added to a smaller set whose best split is already known.
    by_size: list[dict[Faces, int]] = [{(): 0}]
    for size in range(1, MAX_DICE + 1):
        best: dict[Faces, int] = {}
        for group, points in groups:
            if len(group) <= size:
                for rest, rest_points in by_size[size - len(group)].items():
                    faces = tuple(sorted(group + rest))
                    best[faces] = max(best.get(faces, 0), points + rest_points)
        by_size.append(best)
    return {faces: points for best in by_size[1:] for faces, points in best.items()}
