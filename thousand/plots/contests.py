"""Figures that compare strategies.

Bare numbers in calls to `style.axes` are sizes in inches. They, and the margins, were set by eye.
"""

import math
import string
from collections.abc import Iterable

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from thousand.arena import analysis
from thousand.arena.group_matches import GroupMatch
from thousand.arena.results import Tournament
from thousand.arena.sweeps import sweep
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import has_folk_rules
from thousand.errors import InvalidInputError, unknown
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import name_of

_MOST_WITH_NUMBERS = 12  # A matrix of more strategies has no room for numbers in its cells.
_MOST_NAMES = 100  # With more strategies than this, only every n-th one is labelled.
_MOST_INCHES = 13.0  # A figure stops growing with the number of strategies at this size.
_USUAL_LETTERS = 24  # Every figure has room for names of this length.
_INCHES_PER_LETTER = 0.085
_LARGEST_FONT = 10
_AXIS_LENGTH = 700  # The names along one axis share this many typographic points.
_DARK_CELL = 0.6  # A cell this far towards either end of the colour scale needs white text.
_DEFAULT_THRESHOLDS = 40


def matrix(result: Tournament, *, sort: bool = True, ax: Axes | None = None) -> Axes:
    """Draw each strategy's chance against each other one. `~` marks a sampled cell.

    The best strategy comes first. With `sort=False`, they keep the order in which they were given.
    """
    _check_result(result, Tournament, "tournament")
    order = result.ranking.index.tolist() if sort else result.names
    win, exact = (table.loc[order, order].to_numpy() for table in (result.win, result.exact))
    side = min(4.2 + 0.25 * len(order), _MOST_INCHES)
    ax = style.axes(ax, side + 1.3 + _extra_inches(order), side + 0.3 + _extra_inches(order))
    colours = colormaps[style.DIVERGING].with_extremes(bad=style.GREY)
    # The scale is centred on an even match, and reaches only as far as the results do.
    spread = np.nanmax(abs(win - 0.5), initial=0.01)
    image = ax.imshow(win, colours, vmin=0.5 - spread, vmax=0.5 + spread, interpolation="nearest")
    label = "The row's chance against the column"
    ax.figure.colorbar(image, ax=ax, format=style.percent(), label=label, shrink=0.7)
    places, names, font_size = _tick_labels(order)
    ax.set_yticks(places, names, fontsize=font_size)
    if len(order) > _MOST_WITH_NUMBERS:
        ax.set_xticks(places, names, fontsize=font_size, rotation=90)
    else:
        ax.set_xticks(places, names, rotation=40, ha="right", rotation_mode="anchor")
        for (row, column), chance in np.ndenumerate(win):
            if row != column and np.isfinite(chance):
                text = f"{'' if exact[row, column] else '~'}{100 * chance:.1f}"
                ink = "white" if abs(chance - 0.5) > _DARK_CELL * spread else "black"
                ax.text(column, row, text, ha="center", va="center", color=ink, fontsize="small")
    style.title(
        ax, "Chances to win, over both seats", style.caption(result.rules), width_share=0.65
    )
    return ax


def ranking(result: Tournament, *, ax: Axes | None = None) -> Axes:
    """Draw each strategy's mean chance against the others, with its 95% interval if sampled."""
    _check_result(result, Tournament, "tournament")
    table = result.ranking
    order = table.index.tolist()
    ax = style.axes(ax, 6.8 + _extra_inches(order), min(1.7 + 0.3 * len(order), _MOST_INCHES))
    means, rows = table.overall.to_numpy(), np.arange(len(order))
    places, names, font_size = _tick_labels(order)
    ax.plot(means, rows, "o", color=style.BLUE, markersize=font_size / 2)
    label, right_ends = "Mean chance to win against the others", means
    if table.exact.all():
        label += " (exact)"
    else:
        sampled, right_ends = ~table.exact.to_numpy(), table.high.to_numpy()
        ax.hlines(rows[sampled], table.low[sampled], table.high[sampled], color=style.BLUE)
        label += " (~ sampled, with a 95% interval)"
    if len(order) <= _MOST_NAMES:
        for row in np.flatnonzero(np.isfinite(means)):
            text = f"{'' if table.exact.iloc[row] else '~'}{means[row]:.1%}"
            place = right_ends[row], row
            ax.annotate(
                text, place, (6, 0), textcoords="offset points", va="center", fontsize=font_size
            )
    ax.set_yticks(places, names, fontsize=font_size)
    ax.set(ylim=(len(order) - 0.4, -0.6), xlabel=label)
    ax.margins(x=0.15)
    ax.grid(axis="x", color=style.GREY, linewidth=0.4)
    style.title(ax, "Ranking", style.caption(result.rules))
    return style.finish_chart(ax, percent_axis=ax.xaxis)


def seats(result: GroupMatch, *, ax: Axes | None = None) -> Axes:
    """Draw each strategy's share of the wins in a `group_match`: from each seat, and overall."""
    _check_result(result, GroupMatch, "group_match")
    count = len(result.names)
    ax = style.axes(ax, 7.4 + _extra_inches(result.names), 4.2)
    ax.axhline(1 / count, color=style.GREY, linewidth=0.8)
    # Each strategy is shifted sideways a little, so that equal shares do not hide each other.
    shifts = np.linspace(-0.03 * count, 0.03 * count, count)
    for place, (name, colour) in enumerate(zip(result.names, style.LINES, strict=False)):
        overall, columns = result.overall[place], np.arange(count + 1) + shifts[place]
        label = f"{string.ascii_uppercase[place]}. {style.safe_name(name)}: {overall:.1%}"
        ax.plot(columns[:-1], result.by_seat[place], "o-", color=colour, markersize=4, label=label)
        ax.plot(columns[-1], overall, "D", color=colour, markersize=4)
        if result.ci95:
            ax.vlines(columns[-1], *result.ci95[place], color=colour)
    ax.set_xticks(range(count + 1), [*map(str, range(1, count + 1)), "overall"])
    ax.set(xlabel="Place in the order of play", ylabel="Share of the wins")
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    method = "Exact" if result.exact else f"From {result.games:,} games; bars are 95% intervals"
    note = f"{style.caption(result.rules)}. {method}. The grey line is an equal share."
    style.title(ax, f"A table of {count}", note)
    return style.finish_chart(ax, percent_axis=ax.yaxis)


def thresholds(
    against: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    points: Iterable[int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the chance of `threshold:N` for each N in `points`.

    By default, N runs over the first 40 multiples of the rules' scoring step.
    """
    against, rules = strategy(against), as_rules(rules)
    highest = min(rules.target, _DEFAULT_THRESHOLDS * rules.step)
    default_points = range(rules.step, highest + 1, rules.step) or [rules.step]
    table = sweep(
        lambda turn, n: turn >= n,
        {"n": default_points if points is None else points},
        rules,
        against=against,
    )
    ax, best = style.axes(ax), int(table.overall.argmax())
    label = f"against {style.safe_name(name_of(against))}"
    if not table.exact.all():
        label += " (sampled)"
    ax.plot(table.n, table.overall, "o-", markersize=3.5, color=style.next_colour(ax), label=label)
    best_points, best_chance = table.n[best], table.overall[best]
    text = f"{best_chance:.1%} at {best_points}"
    ax.annotate(text, (best_points, best_chance), xytext=(6, 5), textcoords="offset points")
    ax.set(xlabel="Threshold, in points", ylabel="Chance to win")
    style.title(ax, "Strength by threshold", style.caption(rules))
    ax.margins(y=0.1)
    ax.legend(frameon=False)
    return style.finish_chart(ax, percent_axis=ax.yaxis)


def mistakes(
    player: StrategyLike,
    rules: Rules | None = None,
    *,
    by: str = "kind",
    games: int | None = None,
    seed: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw what a strategy loses against `optimal`, by the `kind` of mistake or the `phase`.

    The losses are exact, unless a number of `games` is given to sample them from.
    """
    if by not in ("kind", "phase"):
        raise unknown("way to sum up mistakes", str(by), ("kind", "phase"))
    player, rules = strategy(player), analysis.read_rules(rules)
    table = analysis.mistakes(player, rules, by=by, games=games, seed=seed)
    if by == "phase":
        table = table[~table.phase.isin(_impossible_phases(rules)) | (table.loss > 0)]
    ax = style.axes(ax, 6.4, 1.7 + 0.4 * len(table))
    labels = table[by].replace({"a trap": "a pit" if has_folk_rules(rules) else "the Trap"})
    bars = ax.barh(labels, table.loss, height=0.7, color=style.VERMILION)
    ax.bar_label(bars, [f"{loss:.2%}" for loss in table.loss], padding=3)
    method = "exact" if games is None else f"sampled from {games:,} games"
    ax.set(ylim=(len(table) - 0.4, -0.6), xlabel=f"Chance to win lost in a game ({method})")
    ax.set_xlim(0, 1.15 * table.loss.max() or 0.01)
    heading = f"Where {style.safe_name(name_of(player))} loses {table.loss.sum():.2%} to optimal"
    style.title(ax, heading, style.caption(rules))
    return style.finish_chart(ax, percent_axis=ax.xaxis)


def _impossible_phases(rules: Rules) -> list[str]:
    """Return the phases that these rules do not have. A barrel takes the place of the finish."""
    present = {"Start": rules.opening, "a trap": rules.traps, "the barrel": rules.barrel}
    present["the finish"] = not rules.barrel
    return [phase for phase, is_there in present.items() if not is_there]


def _extra_inches(names: Iterable[str]) -> float:
    """Return the inches that long names need, beyond what every figure allows for names."""
    longest = max(len(style.safe_name(name)) for name in names)
    return _INCHES_PER_LETTER * max(longest - _USUAL_LETTERS, 0)


def _check_result(result: object, kind: type, function: str) -> None:
    if not isinstance(result, kind):
        given = type(result).__name__
        raise InvalidInputError(f"this figure draws the result of {function}(), not a {given}")


def _tick_labels(order: list[str]) -> tuple[range, list[str], float]:
    """Return the indices that get a label, those labels, and a font size at which they fit."""
    places = range(0, len(order), math.ceil(len(order) / _MOST_NAMES))
    font_size = min(_LARGEST_FONT, _AXIS_LENGTH / len(places))
    return places, [style.safe_name(order[place]) for place in places], font_size
