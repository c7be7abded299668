"""Maps over both scores: the chance to win, where a strategy banks, and how two differ."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from solvers.model import Floats
from solvers.policy.table import least_banks
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import counter_ranges
from thousand.errors import InvalidInputError, whole_number
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import Solution, solve
from thousand.strategies.base import Bot, name_of
from thousand.strategies.tabulating import exact_table

# A few far-out cells must not take the whole colour scale.
_IN_SCALE = 97
_MOST_MARKS = 12


def chances(solution: Solution | Rules | None = None, *, ax: Axes | None = None) -> Axes:
    """The chance to win of the player to move, with best play on both sides."""
    solution = solution if isinstance(solution, Solution) else solve(as_rules(solution))
    ax, win = style.axes(ax, 6.2, 5.2), solution.win_table.copy()
    if truck := solution.rules.dump_truck // solution.rules.step:
        win[truck] = win[:, truck] = np.nan  # nobody stays there
    image = _map(ax, solution.rules, win, style.TWO_SIDED, vmin=0, vmax=1)
    ax.figure.colorbar(image, ax=ax, format=style.percent(), label="My chance to win")
    if len(win) > 1:
        scores = np.arange(len(win)) * solution.rules.step
        lines = ax.contour(scores, scores, win.T, [0.5], colors="black", linewidths=0.6)
        for label in ax.clabel(lines, fmt={0.5: "even"}, fontsize="small")[1:]:
            label.set_visible(False)
    style.title(ax, "My chance, with me to move", _note(solution.rules))
    return ax


def banking(
    player: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    dice_left: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The fewest points of a turn that a strategy banks, with so many dice left to roll.

    Grey is where it never does short of a win, if only because its play never gets there.
    Without `dice_left`, each number gets a panel.
    """
    player, rules = strategy(player), as_rules(rules)
    counts = _counts(rules, dice_left)
    limits = _limits(player, rules)

    def draw(panel: Axes, dice: int) -> None:
        found = limits[dice][np.isfinite(limits[dice])]
        low, high = np.percentile(found, [0, _IN_SCALE], method="higher") if found.size else (0, 0)
        _scaled_map(panel, rules, limits[dice], style.RISING, low, high, "Least points banked")

    return _panels(ax, counts, f"Where {style.plain(name_of(player))} banks", rules, draw)


def difference(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    dice_left: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """How many more points A wants than B before it banks. Grey is where one never banks."""
    a, b, rules = strategy(a), strategy(b), as_rules(rules)
    counts = _counts(rules, dice_left)
    gaps = _limits(a, rules) - _limits(b, rules)

    def draw(panel: Axes, dice: int) -> None:
        found = abs(gaps[dice][np.isfinite(gaps[dice])])
        most = max(
            np.percentile(found, _IN_SCALE, method="higher") if found.size else 0, rules.step
        )
        _scaled_map(panel, rules, gaps[dice], "PuOr_r", -most, most, "Points later")

    names = (style.plain(name_of(player)) for player in (a, b))
    return _panels(ax, counts, "Where {} banks later than {}".format(*names), rules, draw)


def _note(rules: Rules) -> str:
    counters = any(len(values) > 1 for values in counter_ranges(rules).values())
    return style.caption(rules) + ("; shown with no bolts, tries or falls" if counters else "")


def _counts(rules: Rules, dice_left: int | None) -> list[int]:
    if dice_left is None:
        return [n for n in range(1, rules.dice + 1) if compile_rules(rules).may_bank_with(n)] or [1]
    return [whole_number(dice_left, "dice left", 1, rules.dice)]


def _limits(player: Bot, rules: Rules) -> Floats:
    standings = np.array(compile_rules(rules).bare_numbers)
    return least_banks(exact_table(player, rules).policy, standings) * rules.step


def _panels(
    ax: Axes | None, counts: list[int], title: str, rules: Rules, draw: Callable[[Axes, int], None]
) -> Axes:
    """Draw on the axes; or, for several numbers of dice, on panels that take their place."""

    def left(dice: int) -> str:
        return "1 die left" if dice == 1 else f"{dice} dice left"

    if len(counts) == 1:
        ax = style.axes(ax, 6.2, 5.0)
        draw(ax, counts[0])
        style.title(ax, f"{title}, with {left(counts[0])}", _note(rules))
        return ax
    columns = 2 if len(counts) in (2, 4) else 3
    rows = -(-len(counts) // columns)
    ax = style.axes(ax, 4.1 * columns, 3.2 * rows + 0.7)
    if (place := ax.get_subplotspec()) is None:
        raise InvalidInputError("these axes cannot be split into panels; give dice_left")
    part = ax.figure.add_subfigure(place, facecolor="none")
    note = textwrap.fill(f"{_note(rules)}. Each panel has its own colour scale.", 45 * columns)
    part.suptitle(f"{title}\n{note}", fontsize="medium")
    for number, dice in enumerate(counts, 1):
        panel = part.add_subplot(rows, columns, number)
        draw(panel, dice)
        panel.set_title(left(dice), fontsize="medium")
    ax.set_axis_off()
    ax.set_in_layout(False)
    return ax


def _scaled_map(
    ax: Axes, rules: Rules, cells: Floats, colours: str, low: float, high: float, label: str
) -> None:
    """A map of points, with one colour for each scoring step."""
    half, steps = rules.step / 2, round((high - low) / rules.step) + 1
    scale = colormaps[colours].resampled(min(max(steps, 2), 255))
    image = _map(ax, rules, cells, scale, vmin=low - half, vmax=high + half)
    beyond = {(False, False): "neither", (False, True): "max", (True, False): "min"}
    extend = beyond.get((bool((cells < low).any()), bool((cells > high).any())), "both")
    ticks = MaxNLocator(6, integer=True, min_n_ticks=1).tick_values(
        low / rules.step, high / rules.step
    )
    shown = [tick for tick in np.unique(np.round(ticks)) * rules.step if low <= tick <= high]
    if np.isnan(cells).any():
        label += "; grey: never"
    ticks = shown if np.isfinite(cells).any() else []
    ax.figure.colorbar(image, ax=ax, label=label, extend=extend, ticks=ticks)


def _map(ax: Axes, rules: Rules, cells: Floats, colours: Any, **scale: Any) -> AxesImage:
    """`cells[me, opponent]`, or `cells[me, 0]` if the opponent makes no difference."""
    edges = -rules.step / 2, (len(cells) - 0.5) * rules.step
    ax.set(xlabel="My score", ylabel="The opponent's score")
    _mark_rules(ax, rules, edges[1])
    return ax.imshow(
        cells.T,
        colormaps.get_cmap(colours).with_extremes(bad=style.GREY),
        origin="lower",
        extent=(*edges, *edges),
        interpolation="nearest",
        **scale,
    )


def _mark_rules(ax: Axes, rules: Rules, top: float) -> None:
    """Dotted lines on both axes around each trap, and at the barrel and the truck."""
    half = rules.step / 2
    marks = [
        ("trap", [low - half, min(high + half, top)]) for low, high in rules.traps if low < top
    ]
    if rules.barrel:
        marks.append(("barrel", [rules.barrel - half]))
    if rules.dump_truck:
        marks.append(("truck", [rules.dump_truck]))
    box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    for name, scores in marks[-_MOST_MARKS:]:
        for score in scores:
            ax.axvline(score, color="black", linewidth=0.6, linestyle=":")
            ax.axhline(score, color="black", linewidth=0.6, linestyle=":")
        side = "right" if name == "barrel" else "center"
        label = ax.text(float(np.mean(scores)), 0.02, name, rotation=90, ha=side, va="bottom")
        label.set(transform=ax.get_xaxis_transform(), fontsize=7, bbox=box)
