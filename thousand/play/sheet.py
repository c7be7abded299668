"""The score sheet: a game by rounds, and mending a turn that was entered wrongly."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from thousand.core.game import Event, Game
from thousand.core.records import Record, apply_event
from thousand.errors import IllegalMoveError, InvalidInputError
from thousand.language.message import Message, message_of
from thousand.system.text import WIDTH, columns, grid, shortened
from thousand.text.words import Words, refusal_under

_MARKS = {"bolt": "/", "fine": "*", "truck": "!", "sit": "#", "fall": "\\", "set": "="}
_ROUND_WIDTH = 3


@dataclasses.dataclass
class Cell:
    """One player's round. `score` is the score after it, and `marks` are the kinds of effect."""

    score: int | None = None  # None if nothing has happened to the player in this round
    banked: int | None = None  # 0 for a lost turn, and None if the turn is still to come
    marks: list[str] = dataclasses.field(default_factory=list)


class Sheet(NamedTuple):
    """The sheet as lines of text. A pager repeats the `heading` above the `lines` of each page."""

    heading: str
    lines: list[str]


def ends_turn(event: Event) -> bool:
    return event.after.to_move != event.player


def round_numbers(history: Sequence[Event]) -> list[int]:
    """The round of each event, from 1. A standing that is set between rounds joins the earlier."""
    numbers, turns, current = [], 0, 0
    for event in history:
        if event.outcome != "set":
            current = turns // len(event.before.scores) + 1
        numbers.append(current)
        turns += ends_turn(event)
    return numbers


def rounds_of(game: Game) -> dict[int, list[Cell]]:
    """A cell for each seat in each round. Round 0 holds the starting scores, if any is above 0."""
    history, seats = game.history, range(len(game.position.scores))
    start = history[0].before if history else game.position
    rounds = {0: [Cell(score) for score in start.scores]} if any(start.scores) else {}
    for number, event in zip(round_numbers(history), history, strict=True):
        if not (ends_turn(event) or event.effects):
            continue
        cells = rounds.setdefault(number, [Cell() for _ in seats])
        if ends_turn(event):
            cell = cells[event.player]
            cell.score = event.after.scores[event.player]
            cell.banked = event.before.turn + event.move.points if event.move else 0
        for kind, seat, _ in event.effects:
            cells[seat].score = event.after.scores[seat]
            if kind in _MARKS and kind not in cells[seat].marks:
                cells[seat].marks.append(kind)
    return rounds


def column_names(names: Sequence[str]) -> list[str]:
    """The names as they head the sheet's columns."""
    return shortened(names, _column_width(len(names)))


def _column_width(seats: int) -> int:
    return (WIDTH - 1 - _ROUND_WIDTH) // seats - 1


def write_sheet(say: Words, game: Game, names: Sequence[str]) -> Sheet:
    """The sheet, and under it the meaning of its marks and of any name that was given a number."""
    rounds, short = rounds_of(game), column_names(names)
    stacks = [[cells[seat] for cells in rounds.values()] for seat in range(len(names))]
    written = [_write_column(stack, with_turns=True) for stack in stacks]
    if any(len(text) >= _column_width(len(names)) for column in written for text in column):
        written = [_write_column(stack, with_turns=False) for stack in stacks]
    rows = [["", *short], *zip(map(str, rounds), *written, strict=True)]
    for gap in (4, 2, 1):
        heading, *lines = columns(rows, ">" + "<" * len(names), gap).splitlines()
        if all(cell_len(line) < WIDTH for line in (heading, *lines)):
            break
    used = {kind for stack in stacks for cell in stack for kind in cell.marks}
    notes = [f"{mark} {say(f'sheet.{kind}')}" for kind, mark in _MARKS.items() if kind in used]
    cut = [f"{a}: {b}" for a, b in zip(short, names, strict=True) if not b.startswith(a)]
    return Sheet(heading, [*lines, *grid(notes).splitlines(), *grid(cut).splitlines()])


def _write_column(cells: Sequence[Cell], with_turns: bool) -> list[str]:
    """Each cell as the turn's points, the score and the marks, with the numbers aligned."""
    rows = [
        [
            "" if cell.banked is None else f"+{cell.banked}" if cell.banked else "-",
            "" if cell.score is None else str(cell.score),
        ]
        for cell in cells
    ]
    numbers = columns(rows, ">>", 1) if with_turns else columns([row[1:] for row in rows], ">")
    marks = ("".join(_MARKS[kind] for kind in cell.marks) for cell in cells)
    return [number + mark for number, mark in zip(numbers.split("\n"), marks, strict=False)]


def mended(record: Record, names: Sequence[str], number: int, seat: int, points: int) -> list[str]:
    """The record's events with a player's turn in one round replaced by a total; 0 is a bust.

    It raises an error that names the first turn which would no longer be legal.
    """
    history = record.replay().history
    rounds = round_numbers(history)
    places = [
        place
        for place, event in enumerate(history)
        if (rounds[place], event.player) == (number, seat) and event.outcome != "set"
    ]
    if not places or not ends_turn(history[places[-1]]):
        raise InvalidInputError(Message("fix.no_turn", name=names[seat], round=number))
    entries = dict(enumerate(record.events))
    for place in places[:-1]:
        del entries[place]
    entries[places[-1]] = f"+{points}" if points else "bust"

    trial = dataclasses.replace(record, events=()).replay()
    for place, entry in entries.items():
        was = history[place]
        try:
            now = apply_event(trial, entry)
            if ends_turn(now) != ends_turn(was):  # a roll has become an overshoot, or ceased to
                raise InvalidInputError(Message("fix.other_roll"))
        except (InvalidInputError, IllegalMoveError) as error:
            key = "fix.refused" if place == places[-1] else "fix.later"
            whose = was.effects[0].player if was.outcome == "set" else was.player
            cause = message_of(error)
            if isinstance(error, IllegalMoveError):
                cause = refusal_under(record.rules, error)
            facts = {"round": rounds[place], "name": names[whose], "cause": cause}
            raise InvalidInputError(Message(key, **facts)) from None
    return list(entries.values())
