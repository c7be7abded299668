"""The notebook board's HTML. Every text passes through `escape` here."""

from collections.abc import Iterable, Sequence
from html import escape
from importlib import resources

from thousand.core.game import Game
from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.play.pips import PIPS
from thousand.solving.coach import Review
from thousand.text import effects, reviews
from thousand.text.words import Words


def style() -> str:
    def pip(place: int) -> str:
        x, y = (26 + 24 * n for n in (place % 3, place // 3))
        return f"radial-gradient(10% 10% at {x}% {y}%, #222 85%, transparent)"

    faces = (
        f".th-board button.th-face-{face} {{ background-image: {', '.join(map(pip, places))}; }}"
        for face, places in PIPS.items()
    )
    sheet = resources.files(__package__).joinpath("board.css").read_text(encoding="utf-8")
    return f"<style>{sheet}{''.join(faces)}</style>"


def seats(say: Words, record: Record, game: Game) -> str:
    """Each player's name, score, track and counters, and the legend of the tracks."""
    now, rules, rows = game.position, game.rules, []
    for seat, (player, standing) in enumerate(zip(record.players, now.standings, strict=True)):
        active = seat == (game.winner if game.over else now.to_move)
        held = f"<small>+{now.turn}</small>" if active and now.turn else ""
        name, badge = say.name(player), ""
        if player.bot:
            title = escape(say.bot(player.bot))
            badge = f'<span class="th-bot" title="{title}">{say("board.bot")}</span>'
        counters = ", ".join(say.each(effects.counters(rules, standing)))
        has_counters = rules.traps or rules.barrel or rules.bolt_fine
        rows.append(
            f'<div class="th-seat th-seat-{seat}{" th-active" if active else ""}">'
            f'<div class="th-player"><span class="th-name">{escape(name)}</span>{badge}'
            f'<div class="th-score"><span>{standing.score}</span>{held}</div></div>'
            f"{_track(rules, standing.score)}"
            f"{lines([counters], 'th-counters') if has_counters else ''}</div>"
        )
    marks = effects.landmarks(rules)
    legend = _legend(dict(zip(marks, say.each(marks.values()), strict=True)))
    return f'<div class="th-seats">{"".join(rows)}</div>{legend}'


def _track(rules: Rules, score: int) -> str:
    def mark(kind: str, start: int, length: int | None = None) -> str:
        width = "" if length is None else f";width:{length / rules.target:.1%}"
        return f'<i class="th-{kind}" style="left:{start / rules.target:.1%}{width}"></i>'

    marks = [mark("fill", 0, score)]
    marks += [mark("trap", low, high - low + rules.step) for low, high in rules.traps]
    spots = {"truck": rules.dump_truck, "barrel": rules.barrel}
    marks += [mark(kind, where) for kind, where in spots.items() if where]
    return f'<div class="th-track">{"".join(marks)}</div>'


def _legend(texts: dict[str, str]) -> str:
    items = (
        f'<span><i class="th-{kind}"></i>{escape(text)}</span>' for kind, text in texts.items()
    )
    return f'<div class="th-legend">{"".join(items)}</div>'


def odds(caption: str, chance: float | None) -> str:
    """The bar of the chance to win, which is empty until the game is solved."""
    left, right = ("", "") if chance is None else (f"{chance:.1%}", f"{1 - chance:.1%}")
    return (
        f'<div class="th-odds"><b>{left}</b><span>{escape(caption)}</span><b>{right}</b></div>'
        f'<div class="th-chance{"" if left else " th-unknown"}">'
        f'<i style="width:{left or 0}"></i></div>'
    )


def prompt(headline: str, detail: str) -> str:
    return f'<div class="th-prompt"><b>{escape(headline)}</b>{escape(detail)}</div>'


def status(sentences: Sequence[str]) -> str:
    """What has just happened. All after the first sentence are effects, which stand out."""
    first, *more = sentences or [""]
    told = f"{escape(first)} <b>{escape(' '.join(more))}</b>"
    return f'<div class="th-status" role="status">{told}</div>'


def lines(texts: Iterable[str], css_class: str) -> str:
    return f'<div class="{css_class}">{"<br>".join(map(escape, texts))}</div>'


def log(texts: Iterable[str]) -> str:
    return f'<div class="th-log">{"".join(f"<p>{escape(text)}</p>" for text in texts)}</div>'


def table(rows: Sequence[Sequence[str]]) -> str:
    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(rows[0], 'th')}{''.join(row(cells, 'td') for cells in rows[1:])}</table>"


def review(say: Words, found: Review) -> str:
    worst = [reviews.mistake(say, found, step) for step in found.worst(3)]
    return (
        f"<p><b>{escape(say('review.chart', name=found.players[0].name))}</b></p>"
        f"{_chart(say, found)}"
        f"{table(reviews.account_rows(say, found))}<p>{escape(reviews.books(say, found))}</p>"
        f"<p><b>{reviews.verdict(say, found)}</b></p>"
        + "".join(f"<p>{escape(where)}<br>{escape(better)}</p>" for where, better in worst)
    )


def _chart(say: Words, found: Review) -> str:
    """It stretches to any width, so its words stand outside the picture and keep their size."""
    chances, count = [found.start, *(step.chance for step in found.steps)], len(found.steps)
    points = [f"{100 * n / max(count, 1):.2f},{100 - 100 * c:.2f}" for n, c in enumerate(chances)]
    marks = "".join(f"M{points[found.steps.index(step) + 1]}h0" for step in found.worst(3))
    legend = {"line": say("review.legend.chance", name=found.players[0].name)}
    if marks:
        legend["mistake"] = say("review.legend.mistake")
    return (
        '<div class="th-chart">'
        '<div class="th-scale"><span>100%</span><span>50%</span><span>0%</span></div>'
        '<svg viewBox="0 0 100 100" preserveAspectRatio="none">'
        '<path d="M0 0H100M0 50H100M0 100H100" stroke="#8888" stroke-dasharray="3 3"/>'
        f'<polyline fill="none" stroke="#3a9ad9" stroke-width="2" points="{" ".join(points)}"/>'
        f'<path d="{marks}" stroke="#d55e00" stroke-width="9" stroke-linecap="round"/></svg>'
        f'<div class="th-span"><span>0</span><span>{say("review.legend.steps")}</span>'
        f"<span>{count}</span></div></div>{_legend(legend)}"
    )
