"""The scores at the start of a turn, with a track that any console's characters can draw."""

import functools
import itertools
from collections.abc import Sequence

from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.language.message import Message
from thousand.system.text import columns, grid, shortened
from thousand.text import effects
from thousand.text.words import Words

_CELLS, _NAME_WIDTH = 28, 10
_MOST_TRACKS = 4  # with more players, the scores stand in columns so that a turn fits the screen
_MARKS = {"trap": "_", "truck": "!", "barrel": "#"}
_ROAD, _PLAYER = ".", "@"


def legend(say: Words, rules: Rules, seats: int) -> str:
    """The meaning of the track's marks. It is empty if no track is drawn."""
    marks = effects.landmarks(rules) if _has_tracks(rules, seats) else {}
    told = say.each(marks.values())
    return "   ".join(f"{_MARKS[mark]} {text}" for mark, text in zip(marks, told, strict=True))


def row_names(names: Sequence[str]) -> list[str]:
    return shortened(names, _NAME_WIDTH)


def scoreboard(
    say: Words, rules: Rules, position: Position, names: Sequence[str]
) -> list[tuple[str, bool]]:
    """The lines that show every standing, each with whether it holds the player to move."""
    rows = [
        [name, str(standing.score), ", ".join(say.each(effects.counters(rules, standing)))]
        for name, standing in zip(row_names(names), position.standings, strict=True)
    ]
    if _has_tracks(rules, len(names)):
        tracks = (draw(rules, score) for score in position.scores)
        rows = [[*row[:2], track, row[2]] for row, track in zip(rows, tracks, strict=True)]
        lines = columns(rows, "<><<", gap=1).splitlines()
        return [(line, seat == position.to_move) for seat, line in enumerate(lines)]
    if len(names) == 2:  # the heading has both scores
        return []
    for row, standing in zip(rows, position.standings, strict=True):
        counters = effects.counters(rules, standing)
        row[2] = ", ".join(say.each(each for each in counters if _is_news(each)))
    return [(line, True) for line in grid(columns(rows, "<><", gap=1).splitlines()).splitlines()]


def _is_news(counter: Message) -> bool:
    """Whether a counter is worth its room. No bolts and no falls are not, but no tries are."""
    return counter.facts.get("count") != 0 or counter.key == "count.tries"


def _has_tracks(rules: Rules, seats: int) -> bool:
    has_news = effects.landmarks(rules) or rules.bolt_fine
    return bool(has_news) and seats <= _MOST_TRACKS and len(_stretches(rules)) <= _CELLS


def draw(rules: Rules, score: int) -> str:
    """The track, with the player in a cell of the very stretch that holds the score."""
    track = ""
    for mark, scores, width in _stretches(rules):
        cells = [mark] * width
        if score in scores:
            cells[scores.index(score) * width // len(scores)] = _PLAYER
        track += "".join(cells)
    return track


@functools.lru_cache(maxsize=4)
def _stretches(rules: Rules) -> list[tuple[str, list[int], int]]:
    """The runs of scores that share a mark, each with its width. Even the shortest has a cell."""
    scores = range(0, rules.target, rules.step)
    grouped = itertools.groupby(scores, functools.partial(_mark, rules))
    runs = [(mark, list(run)) for mark, run in grouped]
    spare, stretches, passed = _CELLS - len(runs), [], 0
    for mark, run in runs:
        start, passed = passed, passed + len(run)
        share = spare * passed // len(scores) - spare * start // len(scores)
        stretches.append((mark, run, 1 + share))
    return stretches


def _mark(rules: Rules, score: int) -> str:
    if score and score in (rules.barrel, rules.dump_truck):
        return _MARKS["barrel" if score == rules.barrel else "truck"]
    return _MARKS["trap"] if effects.trap_at(rules, score) else _ROAD
