"""The scores that are shown at the start of a turn, each with a track.

A track is a line of ASCII characters from 0 to the target, such as `..@..___....!....#..`. The
player is `@`, traps are `_`, the dump truck is `!` and the barrel is `#`.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.system.text import columns, grid, shortened
from thousand.text import effects
from thousand.text.words import Words

_TRACK_WIDTH, _NAME_WIDTH = 28, 10
_MOST_TRACKS = 4  # With more players there are no tracks, so that a turn fits the screen.
_MARKS = {"trap": "_", "truck": "!", "barrel": "#"}
_ROAD, _PLAYER = ".", "@"


class _Stretch(NamedTuple):
    """A run of scores that have the same mark, and its width in characters."""

    mark: str
    scores: list[int]
    width: int


def legend(say: Words, rules: Rules, seats: int) -> str:
    """Return the meaning of the track's marks, or an empty text if no track is drawn."""
    marks = effects.landmarks(rules) if _has_tracks(rules, seats) else {}
    labels = say.each(marks.values())
    return "   ".join(f"{_MARKS[mark]} {text}" for mark, text in zip(marks, labels, strict=True))


def row_names(names: Sequence[str]) -> list[str]:
    return shortened(names, _NAME_WIDTH)


def scoreboard(
    say: Words, rules: Rules, position: Position, names: Sequence[str]
) -> list[tuple[str, bool]]:
    """Return the lines that show the standings, each with whether to show it bright.

    With tracks, only the line of the player to move is bright.
    """
    has_tracks = _has_tracks(rules, len(names))
    if not has_tracks and len(names) == 2:  # The turn's heading already has both scores.
        return []
    rows = []
    for name, standing in zip(row_names(names), position.standings, strict=True):
        row = [name, str(standing.score)]
        counters = effects.counters(rules, standing)  # These are the bolts, falls and tries.
        if has_tracks:
            row.append(draw(rules, standing.score))
        else:
            counters = list(filter(effects.is_worth_showing, counters))
        rows.append([*row, ", ".join(say.each(counters))])
    if has_tracks:
        lines = columns(rows, "<><<", gap=1).splitlines()
        return [(line, seat == position.to_move) for seat, line in enumerate(lines)]
    cells = columns(rows, "<><", gap=1).splitlines()
    return [(line, True) for line in grid(cells).splitlines()]


def _has_tracks(rules: Rules, seats: int) -> bool:
    has_something_to_show = bool(effects.landmarks(rules) or rules.bolt_fine)
    fits = seats <= _MOST_TRACKS and len(_stretches(rules)) <= _TRACK_WIDTH
    return has_something_to_show and fits


def draw(rules: Rules, score: int) -> str:
    """Return the track for a score. Rounding never moves the player into another stretch."""
    track = ""
    for mark, scores, width in _stretches(rules):
        cells = [mark] * width
        if score in scores:
            cells[scores.index(score) * width // len(scores)] = _PLAYER
        track += "".join(cells)
    return track


@functools.lru_cache(maxsize=4)
def _stretches(rules: Rules) -> list[_Stretch]:
    """Divide the track into stretches.

    Every stretch gets one character, and the spare ones are shared out in proportion to length.
    """
    scores = range(0, rules.target, rules.step)
    grouped = itertools.groupby(scores, functools.partial(_mark, rules))
    runs = [(mark, list(run)) for mark, run in grouped]
    spare = _TRACK_WIDTH - len(runs)
    stretches, end = [], 0
    for mark, run in runs:
        start, end = end, end + len(run)
        # Rounding both ends, and not the length, makes the shares add up to exactly `spare`.
        share = spare * end // len(scores) - spare * start // len(scores)
        stretches.append(_Stretch(mark, run, width=1 + share))
    return stretches


def _mark(rules: Rules, score: int) -> str:
    # A barrel or a truck of 0 is turned off, so the score 0 gets neither mark.
    if score and score in (rules.barrel, rules.dump_truck):
        return _MARKS["barrel" if score == rules.barrel else "truck"]
    return _MARKS["trap"] if effects.trap_at(rules, score) else _ROAD
