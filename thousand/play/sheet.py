"""The score sheet: a game by rounds, and the correction of a turn that was entered wrongly.

In a round every player has one turn. An event whose outcome is "set" is not part of a turn: it is a
standing that a person has set by hand. An event's *effects* are what it did to the standings
besides banking points, such as a bolt, a fine, or getting onto the barrel ("sit").
"""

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

# The sheet shows each kind of effect by one character after the score.
_MARKS = {"bolt": "/", "fine": "*", "truck": "!", "sit": "#", "fall": "\\", "set": "="}
_ROUND_WIDTH = 3  # This is the width of the column of round numbers.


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


def seat_of(event: Event) -> int:
    """Return the seat of the mover, or for a "set" event of the player whose standing was set."""
    return event.effects[0].player if event.outcome == "set" else event.player


def round_numbers(history: Sequence[Event]) -> list[int]:
    """Return each event's round, from 1. A "set" event gets the round of the event before it."""
    numbers, turns, current = [], 0, 0
    for event in history:
        if event.outcome != "set":
            current = turns // len(event.before.scores) + 1
        numbers.append(current)
        turns += ends_turn(event)
    return numbers


def rounds_of(game: Game) -> dict[int, list[Cell]]:
    """Return each round's cells by seat. Round 0 holds the starting scores, unless all are 0."""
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
    """Return the names, shortened to fit the sheet's columns."""
    return shortened(names, _column_width(len(names)))


def _column_width(seats: int) -> int:
    """Return one player's share of a line, leaving a space between columns and at the end."""
    return (WIDTH - 1 - _ROUND_WIDTH) // seats - 1


def write_sheet(say: Words, game: Game, names: Sequence[str]) -> Sheet:
    """Return the sheet, followed by a legend of its marks and of any unclear short names."""
    rounds, headings = rounds_of(game), column_names(names)
    cells_by_seat = [[cells[seat] for cells in rounds.values()] for seat in range(len(names))]
    # Each turn's points are shown beside the score only if every cell then fits its column.
    written = [_write_column(seat_cells, with_turns=True) for seat_cells in cells_by_seat]
    if any(len(text) >= _column_width(len(names)) for column in written for text in column):
        written = [_write_column(seat_cells, with_turns=False) for seat_cells in cells_by_seat]
    rows = [["", *headings], *zip(map(str, rounds), *written, strict=True)]
    for gap in (4, 2, 1):  # Stop at the widest gap between columns that fits the screen.
        heading, *lines = columns(rows, ">" + "<" * len(names), gap).splitlines()
        if all(cell_len(line) < WIDTH for line in (heading, *lines)):
            break
    used = {kind for cells in rounds.values() for cell in cells for kind in cell.marks}
    legend = [f"{mark} {say(f'sheet.{kind}')}" for kind, mark in _MARKS.items() if kind in used]
    # Similar names are shortened to the likes of Alex~2, so those are also given in full.
    pairs = zip(headings, names, strict=True)
    full_names = [f"{short}: {name}" for short, name in pairs if not name.startswith(short)]
    return Sheet(heading, [*lines, *grid(legend).splitlines(), *grid(full_names).splitlines()])


def _write_column(cells: Sequence[Cell], with_turns: bool) -> list[str]:
    """Return each cell as aligned text: the turn's points if `with_turns`, score and marks."""
    rows = []
    for cell in cells:
        turn = "" if cell.banked is None else f"+{cell.banked}" if cell.banked else "-"
        score = "" if cell.score is None else str(cell.score)
        rows.append([turn, score] if with_turns else [score])
    numbers = columns(rows, ">>", gap=1).split("\n")
    marks = ("".join(_MARKS[kind] for kind in cell.marks) for cell in cells)
    return [number + mark for number, mark in zip(numbers, marks, strict=False)]


def corrected_events(
    record: Record, names: Sequence[str], number: int, seat: int, points: int
) -> list[str]:
    """Return the record's events, with the turn of `seat` in round `number` replaced by a total.

    A total of 0 `points` is a bust. If this turn or a later one would then be illegal, an error
    names the first such turn.
    """
    history = record.replay().history
    rounds = round_numbers(history)
    turn_indices = [
        index
        for index, event in enumerate(history)
        if (rounds[index], event.player) == (number, seat) and event.outcome != "set"
    ]
    if not turn_indices or not ends_turn(history[turn_indices[-1]]):
        raise InvalidInputError(Message("fix.no_turn", name=names[seat], round=number))
    # The turn's last event becomes the total, and its other events are dropped.
    entries = dict(enumerate(record.events))
    for index in turn_indices[:-1]:
        del entries[index]
    entries[turn_indices[-1]] = f"+{points}" if points else "bust"

    # Replay the whole game, to check that every event is still legal.
    trial = dataclasses.replace(record, events=()).replay()
    for index, entry in entries.items():
        old_event = history[index]
        try:
            new_event = apply_event(trial, entry)
            # With another score, a roll may become an overshoot, or may no longer be one.
            if ends_turn(new_event) != ends_turn(old_event):
                raise InvalidInputError(Message("fix.other_roll"))
        except (InvalidInputError, IllegalMoveError) as error:
            key = "fix.refused" if index == turn_indices[-1] else "fix.later"
            cause = message_of(error)
            if isinstance(error, IllegalMoveError):
                cause = refusal_under(record.rules, error)
            facts = {"round": rounds[index], "name": names[seat_of(old_event)], "cause": cause}
            raise InvalidInputError(Message(key, **facts)) from None
    return list(entries.values())
