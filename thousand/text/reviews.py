"""A game's review as text."""

import textwrap

import numpy as np
from rich.cells import cell_len, set_cell_size

from thousand.core.scoring import write_dice
from thousand.solving.coach import Review, Step
from thousand.system.text import columns
from thousand.text.words import Words

_CHART_WIDTH, _CHART_HEIGHT = 70, 9


def account_rows(say: Words, review: Review) -> list[list[str]]:
    heading = [say(f"column.{name}") for name in ("player", "decisions", "error", "luck")]
    rows = [[p.name, str(p.decisions), f"{p.error:.2%}", f"{p.luck:+.2%}"] for p in review.players]
    return [heading, *rows]


def books(say: Words, review: Review) -> str:
    """How player 0's starting chance became the result."""
    own, other = review.players
    return say(
        "review.books",
        name=own.name,
        start=review.start,
        luck=own.luck - other.luck,
        error=other.error - own.error,
        result=review.result,
    )


def mistake(say: Words, review: Review, step: Step) -> tuple[str, str]:
    """Where a mistake was made, and what was better."""
    before, played, better = step.event.before, step.event.move, step.better
    where = say(
        "review.mistake",
        loss=step.error,
        name=review.players[before.to_move].name,
        me=before.me,
        opponent=before.opponent,
        turn=before.turn,
        roll=write_dice(before.roll),
    )
    return where, say(
        "review.better", played=played and say.move(played), better=better and say.move(better)
    )


def summary(say: Words, review: Review) -> str:
    worst = [
        f"{_fill(a, 2)}\n{_fill(b, 9)}"
        for a, b in (mistake(say, review, s) for s in review.worst())
    ]
    parts = [
        f"{say('review.chart', name=review.players[0].name)}\n{_chart(review)}",
        "\n".join([say("review.worst"), *worst]) if worst else say("review.flawless"),
        columns(account_rows(say, review), "<>>>"),
        _fill(books(say, review), 0),
    ]
    return "\n\n".join(parts)


def _fill(text: str, indent: int) -> str:
    return textwrap.indent(textwrap.fill(text, 79 - indent), " " * indent)


def _chart(review: Review) -> str:
    chances = np.array([review.start, *(step.chance for step in review.steps)])
    picked = np.linspace(0, len(chances) - 1, min(len(chances), _CHART_WIDTH)).round().astype(int)
    top = _CHART_HEIGHT - 1
    heights, labels = (chances[picked] * top).round(), {top: "100%", top // 2: "50%", 0: "0%"}
    return "\n".join(
        f"{labels.get(row, ''):>5} |"
        + "".join("*" if h == row else "." if row == top // 2 else " " for h in heights).rstrip()
        for row in range(top, -1, -1)
    )


def every_move(say: Words, review: Review) -> str:
    """A line for each roll: its luck, the move made with it, and player 0's chance after that."""
    names = ("player", "scores", "held", "roll", "luck", "move", "loss", "win")
    rows = [[say(f"column.{name}") for name in names]]
    for step in review.steps:
        before, move = step.event.before, step.event.move
        if move is None:
            name = review.players[before.to_move].name
            where = [set_cell_size(name, min(cell_len(name), 10)), f"{before.me}:{before.opponent}"]
            roll = "".join(map(str, step.event.roll))
            rows.append([*where, str(before.turn), roll, f"{step.luck:+.1%}", "", "", ""])
        else:
            verb = say.move(move).split()[0]
            rows[-1][5:7] = (
                f"{verb} {''.join(map(str, move.keep))}",
                f"{step.error:.2%}" * bool(step.error),
            )
        rows[-1][-1] = f"{step.chance:.1%}"
    return columns(rows, "<>><><>>")
