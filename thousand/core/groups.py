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

    def __init__(self, scoring: object) -> None:
        by_pattern, by_faces = _read_groups(scoring)
        ordered = sorted((by_pattern | by_faces).items(), key=lambda item: int(item[0]))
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


def extended(scoring: object, extra: object) -> ScoringTable:
    """Return `scoring` with the entries of `extra` added or replaced.

    A group that the user gave by its faces beats a pattern, even a pattern in `extra`. But a
    finished `ScoringTable`, such as a preset's, gives way to everything in `extra`.
    """
    by_pattern, by_faces = _read_groups(scoring)
    extra_by_pattern, extra_by_faces = _read_groups(extra)
    if isinstance(scoring, ScoringTable):
        return ScoringTable(by_faces | extra_by_pattern | extra_by_faces)
    return ScoringTable(by_pattern | extra_by_pattern | by_faces | extra_by_faces)


def _read_groups(scoring: object) -> tuple[dict[str, int], dict[str, int]]:
    """Return two tables of points by group: the expanded patterns, and the entries by faces."""
    if not isinstance(scoring, Mapping):
        raise InvalidInputError(Message("groups.not_a_table", value=short_repr(scoring)))
    given: dict[str, int] = {}
    for key, points in scoring.items():
        group = _read_key(key)
        if group in given:
            raise InvalidInputError(Message("groups.twice", group=group))
        given[group] = whole_number(points, Message("groups.points", group=group), 0, MAX_POINTS)
    by_faces = {group: points for group, points in given.items() if group.isdigit()}
    by_pattern: dict[str, int] = {}
    for pattern in sorted(given.keys() - by_faces.keys()):
        for group in _groups_of(pattern):
            by_pattern.setdefault(group, given[pattern])
            # Refuse two patterns that disagree on a group, unless an entry by faces overrides both.
            if by_pattern[group] != given[pattern] and group not in by_faces:
                raise InvalidInputError(Message("groups.clash", group=group))
    return by_pattern, by_faces


def _read_key(key: object) -> str:
    """Return a group or a pattern in its usual form, so that "5 1" and "5,1" are both "15"."""
    written = key if isinstance(key, str) else short_repr(key)
    group = "".join(sorted(re.sub(r"[\s,_\-–—]", "", written.lower())))
    # Only a to f and x to z are allowed, so that a word such as "pairs" is not taken for a pattern.
    if not re.fullmatch(r"[1-6a-fx-z]{1,20}", group) or len(set(group)) > len(_FACES):
        raise InvalidInputError(Message("groups.bad", group=short_repr(key)))
    # A key such as "1-5" is ambiguous: it may mean two dice, or the straight from 1 to 5.
    if group in ("15", "16", "26") and re.fullmatch(r"\s*\d\s*[-–—]\s*\d\s*", written):
        raise InvalidInputError(Message("groups.range", group=short_repr(key), pair=group))
    return group


def _groups_of(pattern: str) -> Iterator[str]:
    """Yield every group that a pattern stands for, by giving each letter a face of its own."""
    letters = "".join(sorted(set(pattern) - set(_FACES)))
    unused_faces = sorted(set(_FACES) - set(pattern))
    for faces in itertools.permutations(unused_faces, len(letters)):
        yield "".join(sorted(pattern.translate(str.maketrans(letters, "".join(faces)))))


def alike(count: int, points_per_pip: int) -> dict[str, int]:
    """Return the groups of `count` equal faces, each worth its face times `points_per_pip`.

    The face 1 counts as ten pips.
    """
    return {face * count: points_per_pip * (10 if face == "1" else int(face)) for face in _FACES}
