"""The score track, drawn in characters that any console has."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from thousand.core.positions import Position
from thousand.core.rules import Rules
from thousand.text import effects
from thousand.text.words import Words

_CELLS, _NAME_WIDTH = 32, 10
_MARKS = {"trap": "_", "truck": "!", "barrel": "#"}
_ROAD, _PLAYER = ".", "@"


def legend(say: Words, rules: Rules) -> str:
    marks = effects.landmarks(rules)
    told = say.each(marks.values())
    return "   ".join(f"{_MARKS[mark]} {text}" for mark, text in zip(marks, told, strict=True))


def tracks(say: Words, rules: Rules, position: Position, names: Sequence[str]) -> list[str]:
    """A line for each player; none where the rules have nothing to mark or to count."""
    if not (effects.landmarks(rules) or rules.bolt_fine):
        return []

    def cell(score: int) -> int:
        return min(score * _CELLS // rules.target, _CELLS - 1)

    road = dict.fromkeys(range(_CELLS), _ROAD)
    for low, high in rules.traps:
        if low < rules.target:
            road |= dict.fromkeys(range(cell(low), cell(high) + 1), _MARKS["trap"])
    for mark, score in (("truck", rules.dump_truck), ("barrel", rules.barrel)):
        if score:
            road[cell(score)] = _MARKS[mark]
    width, lines = min(max(map(cell_len, names)), _NAME_WIDTH), []
    for name, standing in zip(names, position.standings, strict=True):
        track = "".join((road | {cell(standing.score): _PLAYER}).values())
        counters = ", ".join(say.each(effects.counters(rules, standing)))
        lines.append(f"{set_cell_size(name, width)} {track} {counters}".rstrip())
    return lines
