"""A game's review as text. `summary` and `every_move` are its two parts in a terminal.

A roll's *luck* is the change that it makes in the mover's chance to win, and a move's *error* is
the chance that it gives up. A `Step` is one roll or move, with these figures. Turns typed as totals
and standings set by hand have neither figure, and the review counts them as *passed over*.
"""

import dataclasses
import textwrap

import numpy as np

from thousand.core.records import Record
from thousand.core.scoring import write_dice
from thousand.solving.coach import Review, Step
from thousand.solving.solution import solve
from thousand.system.text import columns, shortened
from thousand.text.advice import PAGE_WIDTH, why
from thousand.text.words import Words

_CHART_WIDTH, _CHART_HEIGHT = 70, 9
_NAME_WIDTH = 8
# These are the columns of `every_move`, each aligned to the left (<) or to the right (>).
_COLUMNS = {
    "player": "<",
    "scores": ">",
    "held": ">",
    "roll": "<",
    "luck": ">",
    "move": "<",
    "loss": ">",
    "win": ">",
}


def summary(say: Words, review: Review) -> str:
    """Return the review for a terminal: a chart, the worst mistakes and each player's totals."""
    mistakes = [mistakes_heading(say, review)]
    for step in review.worst():
        where, advice = mistake(say, review, step)
        # `where` begins with a percentage, and the advice is aligned with the words after that.
        mistakes += [_wrapped(where, indent=2), _wrapped(advice, indent=9)]
    parts = [
        f"{chart_title(say, review)}\n{_chart(review)}",
        "\n".join(mistakes),
        columns(account_rows(say, review), "<>>>") if _has_rolls(review) else "",
        _wrapped(balance(say, review), indent=0),
    ]
    return "\n\n".join(filter(None, parts))


def renamed(say: Words, review: Review, record: Record) -> Review:
    """Return the review with its players' default names put into the reader's language."""
    pairs = zip(review.players, say.names(record.players), strict=True)
    accounts = (dataclasses.replace(account, name=name) for account, name in pairs)
    return dataclasses.replace(review, players=tuple(accounts))


def account_rows(say: Words, review: Review) -> list[list[str]]:
    """Return a heading, and each player's number of decisions, total error and total luck."""
    heading = [say(f"column.{name}") for name in ("player", "decisions", "error", "luck")]
    rows = [[p.name, str(p.decisions), f"{p.error:.2%}", f"{p.luck:+.2%}"] for p in review.players]
    return [heading, *rows]


def _has_rolls(review: Review) -> bool:
    """Return False if every turn was typed as a total, which leaves no luck or error to report."""
    return any(step.event.roll for step in review.steps)


def balance(say: Words, review: Review) -> str:
    """Explain how luck and errors led from player 0's starting chance to the result.

    With more than two players the figures are estimates that do not add up, and the text says so.
    """
    sentences = []
    if review.passed_over:
        sentences.append(say("review.passed_over", count=review.passed_over))
    if not _has_rolls(review):
        return " ".join(sentences)
    if review.estimated:
        return " ".join([*sentences, say("review.estimated")])
    own, other = review.players
    text = say(
        "review.balance.totals" if review.passed_over else "review.balance",
        name=own.name,
        start=review.start,
        luck=own.luck - other.luck,
        error=other.error - own.error,
        totals=review.passed_over_change,
        result=review.result,
    )
    return " ".join([*sentences, text])


def chart_title(say: Words, review: Review) -> str:
    key = "review.chart.estimated" if review.estimated else "review.chart"
    return say(key, name=review.players[0].name)


def mistakes_heading(say: Words, review: Review) -> str:
    """Return the heading of the worst mistakes, or a sentence on why there are none."""
    if review.worst():
        return say("review.worst")
    decided = any(player.decisions for player in review.players)
    return say("review.flawless" if decided else "review.no_decisions")


def mistake(say: Words, review: Review, step: Step) -> tuple[str, str]:
    """Return two texts: the position of a mistake, and the better move with its reason."""
    before, played, better = step.event.before, step.event.move, step.better
    assert played is not None
    assert better is not None
    where = say(
        "review.mistake",
        loss=step.error,
        name=review.players[before.to_move].name,
        me=before.me,
        opponent=", ".join(str(other.score) for other in before.others),
        turn=before.turn,
        roll=write_dice(before.roll),
    )
    advice = say("review.better", played=say.move(played), better=say.move(better))
    return where, f"{advice} {why(say, solve(review.rules), before, played)}"


def _wrapped(text: str, indent: int) -> str:
    return textwrap.indent(textwrap.fill(text, PAGE_WIDTH - indent), " " * indent)


def _chart(review: Review) -> str:
    """Draw player 0's chance over the game in asterisks, with a dotted line at 50%."""
    chances = np.array([review.start, *(step.chance for step in review.steps)])
    # A long game shows only evenly spaced steps, so that it fits the width.
    shown = np.linspace(0, len(chances) - 1, min(len(chances), _CHART_WIDTH)).round().astype(int)
    top, middle = _CHART_HEIGHT - 1, _CHART_HEIGHT // 2
    heights = (chances[shown] * top).round()
    labels, lines = {top: "100%", middle: "50%", 0: "0%"}, []
    for row in reversed(range(_CHART_HEIGHT)):
        background = "." if row == middle else " "
        marks = "".join("*" if height == row else background for height in heights)
        lines.append(f"{labels.get(row, ''):>5} |{marks}".rstrip())
    return "\n".join(lines)


def every_move(say: Words, review: Review) -> str:
    """Return a table with a line for each roll: the scores, the roll's luck, and the move made.

    With two players, the line ends with player 0's chance after that move.
    """
    names = shortened([player.name for player in review.players], _NAME_WIDTH)
    digits = len(str(review.rules.target - 1))  # The widest score short of a win has this many.
    lines: list[dict[str, str]] = []  # Each line maps the names of `_COLUMNS` to its cells.
    for step in review.steps:
        event = step.event
        # A move goes on the line of its roll. Any other event begins a line.
        continues_line = event.roll and event.move
        if not continues_line:
            scores = ":".join(f"{score:{digits}}" for score in event.before.scores)
            held = str(event.before.turn) if event.roll or event.before.turn else ""
            seat = event.effects[0].player if event.outcome == "set" else event.player
            lines.append({"player": names[seat], "scores": scores, "held": held})
        lines[-1] |= _cells(say, step) | {"win": f"{step.chance:.1%}"}

    caption = say("review.whose", names=", ".join(player.name for player in review.players))
    shown = dict(_COLUMNS)
    if review.estimated:
        del shown["win"]
    else:
        caption += " " + say("review.whose.chance", name=review.players[0].name)
    rows = [[say(f"column.{name}") for name in shown]]
    rows += [[line.get(name, "") for name in shown] for line in lines]
    return f"{_wrapped(caption, indent=0)}\n\n{columns(rows, ''.join(shown.values()))}"


def _cells(say: Words, step: Step) -> dict[str, str]:
    """Return the cells of `every_move` that say what happened in one step."""
    event, move = step.event, step.event.move
    if event.outcome == "set":
        return {"roll": "-", "move": say("review.set", score=event.effects[0].standing.score)}
    if not event.roll:  # A whole turn was typed as its total.
        text = say("review.total", points=move.points) if move else say("review.bust")
        return {"roll": "-", "move": text}
    if move is None:
        return {"roll": "".join(map(str, event.roll)), "luck": f"{step.luck:+.1%}"}
    key = "review.bank" if move.bank else "review.keep"
    text = say(key, keep=write_dice(move.keep), points=event.before.turn + move.points)
    return {"move": text, "loss": f"{step.error:.2%}" if step.error else ""}
