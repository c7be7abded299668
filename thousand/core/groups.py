"""Scoring tables, which give the points for each group of faces.

A group is written as its sorted faces, such as "222". A pattern has letters for faces, so "aabb"
stands for every group of two pairs. A `ScoringTable` holds only groups: its patterns are expanded.
"""

import itertools
import re
from collections.abc import Iterator, Mapping

from thousand.errors import InvalidInputError, short_repr, whole_number
from thousand.language.message import Message

MAX_POINTS = 10**9
_FACES = "123456"


class ScoringTable(Mapping[str, int]):
    """Groups of faces and their points, such as `{"1": 10, "222": 20}`. Frozen and hashable."""

    def __init__(self, table: object) -> None:
        patterns, groups = _read_table(table)
        ordered = sorted((patterns | groups).items(), key=lambda item: int(item[0]))
        self._points = {group: points for group, points in ordered if points}
        # Groups are hashed as numbers, since the hash of a string differs between processes.
        self._hash = hash(frozenset((int(group), p) for group, p in self._points.items()))

    def __getitem__(self, group: str) -> int:
        return self._points[group]

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return repr(self._points)


def extended(table: object, extra: object) -> ScoringTable:
    """Return `table` with the entries of `extra` added or replaced.

    If `table` is already a `ScoringTable`, as a preset's is, everything in `extra` overrides it. If
    it is a mapping that the user wrote, its explicit groups override the patterns in `extra`.
    """
    (patterns, groups), (more_patterns, more_groups) = _read_table(table), _read_table(extra)
    if isinstance(table, ScoringTable):
        return ScoringTable(groups | more_patterns | more_groups)
    return ScoringTable(patterns | more_patterns | groups | more_groups)


def _read_table(table: object) -> tuple[dict[str, int], dict[str, int]]:
    """Split a table into the groups that its patterns stand for, and those given by their faces."""
    if not isinstance(table, Mapping):
        raise InvalidInputError(Message("groups.not_a_table", value=short_repr(table)))
    given: dict[str, int] = {}
    for key, points in table.items():
        written = key if isinstance(key, str) else short_repr(key)
        group = "".join(sorted(re.sub(r"[\s,_\-–—]", "", written.lower())))
        # Only a few letters are allowed, or a word such as "pairs" would pass for a pattern.
        if not re.fullmatch(r"[1-6a-fx-z]{1,20}", group) or len(set(group)) > len(_FACES):
            raise InvalidInputError(Message("groups.bad", group=short_repr(key)))
        # A key such as "1-5" is ambiguous: it may mean two dice, or the straight from 1 to 5.
        if re.fullmatch(r"\s*[1-6]\s*[-–—]\s*[1-6]\s*", written) and _could_be_straight(group):
            raise InvalidInputError(Message("groups.range", group=short_repr(key), pair=group))
        if group in given:
            raise InvalidInputError(Message("groups.twice", group=group))
        given[group] = whole_number(points, Message("groups.points", group=group), 0, MAX_POINTS)
    groups = {group: points for group, points in given.items() if group.isdigit()}
    patterns: dict[str, int] = {}
    for pattern in sorted(given.keys() - groups.keys()):
        for group in _groups_of(pattern):
            # Two patterns may give a group different points only if an entry by faces settles it.
            if patterns.setdefault(group, given[pattern]) != given[pattern] and group not in groups:
                raise InvalidInputError(Message("groups.clash", group=group))
    return patterns, groups


def _could_be_straight(pair: str) -> bool:
    """Return whether two sorted faces are far enough apart to be the ends of a straight."""
    return int(pair[1]) - int(pair[0]) >= 4


def _groups_of(pattern: str) -> Iterator[str]:
    """Yield every group that a pattern such as `aabb` stands for. Its letters differ in face."""
    letters = "".join(sorted(set(pattern) - set(_FACES)))
    for faces in itertools.permutations(sorted(set(_FACES) - set(pattern)), len(letters)):
        yield "".join(sorted(pattern.translate(str.maketrans(letters, "".join(faces)))))


def alike(count: int, points_per_pip: int) -> dict[str, int]:
    """Return the groups of `count` equal faces, each worth its face times `points_per_pip`.

    The face 1 counts as ten pips.
    """
    return {face * count: points_per_pip * (10 if face == "1" else int(face)) for face in _FACES}
