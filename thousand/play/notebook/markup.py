"""The notebook board's HTML. Every text passes through `escape` here."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from thousand.core.game import Game
from thousand.play.pips import PIPS
from thousand.solving.coach import Review
from thousand.text import reviews
from thousand.text.words import Words


def style() -> str:
    def pip(place: int) -> str:
        x, y = (26 + 24 * n for n in (place % 3, place // 3))
        return f"radial-gradient(circle at {x}% {y}%, #222 5.5px, transparent 6.5px)"

    faces = (
        f".th-board button.th-face-{face} {{ background-image: {', '.join(map(pip, places))}; }}"
        for face, places in PIPS.items()
    )
    sheet = resources.files(__package__).joinpath("board.css").read_text(encoding="utf-8")
    return f"<style>{sheet}{''.join(faces)}</style>"


def scores(say: Words, game: Game, names: Sequence[str], chance: float) -> str:
    """Both seats, and the bar of the chance to win."""
    now, target = game.position, game.rules.target
    traps = "".join(
        f'<i class="th-trap" style="left:{low / target:.1%};width:{(high - low) / target:.1%}"></i>'
        for low, high in game.rules.traps
    )

    def seat(n: int) -> str:
        active = n == (game.winner if game.over else now.to_move)
        held = f"<small>+{now.turn}</small>" if active and now.turn else ""
        return (
            f'<div class="th-seat th-seat-{n}{" th-active" * active}">'
            f'<div class="th-name">{escape(names[n])}</div>'
            f'<div class="th-score"><span>{now.scores[n]}</span>{held}</div><div class="th-track">'
            f'<i class="th-fill" style="width:{now.scores[n] / target:.1%}"></i>{traps}</div></div>'
        )

    return (
        f'<div class="th-seats">{seat(0)}{seat(1)}</div><div class="th-odds"><b>{chance:.1%}</b>'
        f"<span>{say('board.chance')}</span><b>{1 - chance:.1%}</b></div>"
        f'<div class="th-chance"><i style="width:{chance:.1%}"></i></div>'
    )


def status(headline: str, detail: str) -> str:
    return f'<div class="th-status" role="status"><b>{escape(headline)}</b>{escape(detail)}</div>'


def lines(texts: Iterable[str], css_class: str) -> str:
    return f'<div class="{css_class}">{"<br>".join(map(escape, texts))}</div>'


def table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(rows[0], 'th')}{''.join(row(cells, 'td') for cells in rows[1:])}</table>"


def review(say: Words, found: Review) -> str:
    worst = [reviews.mistake(say, found, step) for step in found.worst(3)]
    return (
        f"<p><b>{escape(say('review.chart', name=found.players[0].name))}</b></p>{_chart(found)}"
        f"{table(reviews.account_rows(say, found))}<p>{escape(reviews.books(say, found))}</p>"
        f"<p><b>{say('review.worst' if worst else 'review.flawless')}</b></p>"
        + "".join(f"<p>{escape(where)}<br>{escape(better)}</p>" for where, better in worst)
    )


def _chart(found: Review) -> str:
    chances = [found.start, *(step.chance for step in found.steps)]
    points = [(5 + 590 * n / len(found.steps), 105 - 100 * c) for n, c in enumerate(chances)]
    marks = (points[found.steps.index(step) + 1] for step in found.worst(3))
    return (
        '<svg viewBox="0 0 600 110" width="100%">'
        '<path d="M5 5H595M5 55H595M5 105H595" stroke="#8886" stroke-dasharray="3 3"/>'
        '<polyline fill="none" stroke="#3a9ad9" stroke-width="2" '
        f'points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>'
        + "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="#d55e00"/>' for x, y in marks)
        + "</svg>"
    )
