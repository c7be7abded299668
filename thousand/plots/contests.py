"""Figures of tournaments."""

from collections.abc import Iterable

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from thousand.arena import analysis
from thousand.arena.results import Tournament
from thousand.arena.sweeps import sweep
from thousand.core.rules import Rules, as_rules
from thousand.errors import InvalidInputError, short_repr, unknown
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.strategies.base import name_of

_CELLS_WITH_FIGURES = 12
_MOST_NAMES = 100  # of a larger field, every second or tenth is named


def matrix(result: Tournament, *, sort: bool = True, ax: Axes | None = None) -> Axes:
    """Each strategy's chance against each other one. `~` marks a sampled cell.

    The best comes first; with `sort=False`, the field keeps its own order.
    """
    ranked = _order(result)
    order = ranked if sort else result.names
    win, exact = (table.loc[order, order].to_numpy() for table in (result.win, result.exact))
    side = min(4.2 + 0.25 * len(order), 13.0)
    ax = style.axes(ax, side + 1.3 + _room_for(order), side + 0.3 + _room_for(order))
    colours = colormaps[style.TWO_SIDED].with_extremes(bad=style.GREY)
    image = ax.imshow(win, colours, vmin=0, vmax=1, interpolation="nearest")
    label = "The row's chance against the column"
    ax.figure.colorbar(image, ax=ax, format=style.percent(), label=label, shrink=0.7)
    places, names, size = _labels(order)
    ax.set_yticks(places, names, fontsize=size)
    if len(order) > _CELLS_WITH_FIGURES:
        ax.set_xticks(places, names, fontsize=size, rotation=90)
    else:
        ax.set_xticks(places, names, rotation=40, ha="right", rotation_mode="anchor")
        for (row, column), chance in np.ndenumerate(win):
            if row != column and np.isfinite(chance):
                text = f"{'' if exact[row, column] else '~'}{100 * chance:.1f}"
                ink = "white" if abs(chance - 0.5) > 0.3 else "black"
                ax.text(column, row, text, ha="center", va="center", color=ink, fontsize="small")
    style.title(ax, "Chances to win, over both seats", style.caption(result.rules), 0.65)
    return ax


def ranking(result: Tournament, *, ax: Axes | None = None) -> Axes:
    """Each strategy's mean chance against the others. `~` marks one that is partly sampled."""
    order, table = _order(result), result.ranking
    ax = style.axes(ax, 6.8 + _room_for(order), min(1.5 + 0.3 * len(order), 13.0))
    bars = ax.barh(range(len(order)), table.overall, 0.75, color=style.BLUE)
    places, names, size = _labels(order)
    ax.set_yticks(places, names, fontsize=size)
    if len(order) <= _MOST_NAMES:
        pairs = zip(table.overall, table.exact, strict=True)
        figures = [f"{'' if exact else '~'}{mean:.1%}" for mean, exact in pairs]
        ax.bar_label(bars, figures, padding=3, fontsize=size)
    ax.set(ylim=(len(order) - 0.4, -0.6), xlabel="Mean chance to win against the others")
    ax.margins(x=0.13)
    ax.xaxis.set_major_formatter(style.percent())
    style.title(ax, "Ranking", style.caption(result.rules))
    style.open_frame(ax)
    return ax


def thresholds(
    against: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    points: Iterable[int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The chance of `threshold:N`, for each N in `points`: by default, 40 scoring steps."""
    against, rules = strategy(against), as_rules(rules)
    usual = range(rules.step, min(rules.target, 40 * rules.step) + 1, rules.step) or [rules.step]
    table = sweep(
        lambda turn, n: turn >= n,
        {"n": usual if points is None else points},
        rules,
        against=against,
    )
    ax, best = style.axes(ax), int(table.overall.argmax())
    label = f"against {style.plain(name_of(against))}{'' if table.exact.all() else ' (sampled)'}"
    ax.plot(table.n, table.overall, "o-", markersize=3.5, color=style.next_colour(ax), label=label)
    peak = table.n[best], table.overall[best]
    ax.annotate(f"{peak[1]:.1%} at {peak[0]}", peak, xytext=(6, 5), textcoords="offset points")
    ax.set(xlabel="Threshold, in points", ylabel="Chance to win")
    style.title(ax, "Strength by threshold", style.caption(rules))
    ax.margins(y=0.1)
    ax.yaxis.set_major_formatter(style.percent())
    ax.legend(frameon=False)
    style.open_frame(ax)
    return ax


def mistakes(
    player: StrategyLike, rules: Rules | None = None, *, by: str = "kind", ax: Axes | None = None
) -> Axes:
    """What a strategy loses against `optimal`, by the `kind` of mistake or the game's `phase`."""
    if by not in ("kind", "phase"):
        raise unknown("way to sum up mistakes", str(by), ("kind", "phase"))
    player, rules = strategy(player), as_rules(rules)
    table = analysis.mistakes(player, rules, by=by)
    ax = style.axes(ax, 6.4, 1.7 + 0.4 * len(table))
    bars = ax.barh(table[by], table.loss, 0.7, color=style.VERMILION)
    ax.bar_label(bars, [f"{loss:.2%}" for loss in table.loss], padding=3)
    ax.set(ylim=(len(table) - 0.4, -0.6), xlabel="Chance to win that is lost in a game (exact)")
    ax.set_xlim(0, 1.15 * table.loss.max() or 0.01)
    ax.xaxis.set_major_formatter(style.percent())
    heading = f"Where {style.plain(name_of(player))} loses {table.loss.sum():.2%} to optimal"
    style.title(ax, heading, style.caption(rules))
    style.open_frame(ax)
    return ax


def _room_for(names: list[str]) -> float:
    """The inches that long names need, beyond the usual."""
    return 0.085 * max(max(len(style.plain(name)) for name in names) - 24, 0)


def _order(result: Tournament) -> list[str]:
    if not isinstance(result, Tournament):
        raise InvalidInputError(f"{short_repr(result)} is no result of a tournament")
    return result.ranking.index.tolist()


def _labels(order: list[str]) -> tuple[range, list[str], float]:
    """The places that get a name, those names, and a size of type at which they fit."""
    places = range(0, len(order), -(-len(order) // _MOST_NAMES))
    return places, [style.plain(order[place]) for place in places], min(10, 700 / len(places))
