"""Heat maps over both scores: the chance to win, where a strategy banks, and how two differ.

A strategy's *limit* is the fewest points of a turn that it banks, at given scores and dice left.
The sizes of figures are in inches, and were set by eye.
"""

import math
import textwrap
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import LogLocator, MaxNLocator

from solvers.model import Floats
from solvers.policy.table import least_banks
from thousand.arena.analysis import read_rules
from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules, as_rules
from thousand.core.standings import counter_ranges, has_folk_rules
from thousand.errors import InvalidInputError, whole_number
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.solution import Solution, solve
from thousand.strategies.base import Bot, name_of
from thousand.strategies.tabulating import exact_table

# A colour scale covers this percentile of the cells, so that a few extreme ones do not take it all.
_SCALE_PERCENTILE = 97
_MOST_MARKS = 12  # At most this many traps and other special scores are marked on a map.
_LOG_TICKS_RATIO = 4  # A scale gets logarithmic ticks if its ends differ by more than this factor.
_LETTERS_PER_PANEL = 40
_LIMIT_TICKS = (1, 2, 5)  # A logarithmic scale is labelled at these multiples of a power of ten.


def chances(solution: Solution | Rules | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the chance to win of the player to move, with best play. The black line is at 50%."""
    solution = solution if isinstance(solution, Solution) else solve(as_rules(solution))
    ax, win = style.axes(ax, 6.2, 5.2), solution.win_table.copy()
    if truck := solution.rules.dump_truck // solution.rules.step:
        win[truck] = win[:, truck] = np.nan  # A player who lands on the truck drops to 0.
    image = _draw_map(ax, solution.rules, win, style.DIVERGING, Normalize(0, 1))
    bar = ax.figure.colorbar(image, ax=ax, format=style.percent(), label="My chance to win")
    if len(win) > 1:
        scores = np.arange(len(win)) * solution.rules.step
        ax.contour(scores, scores, win.T, [0.5], colors="black", linewidths=0.6)
    bar.ax.axhline(0.5, color="black", linewidth=0.6)
    style.title(ax, "My chance, with me to move", _note(solution.rules))
    return ax


def banking(
    player: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    dice_left: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the fewest points of a turn that a strategy banks, with `dice_left` to roll.

    Grey marks the scores at which it banks only to win, or never has that many dice left.
    Without `dice_left`, each number of dice gets a panel.
    """
    player, rules = strategy(player), read_rules(rules)
    dice_counts = _dice_counts(rules, dice_left)
    limits = _limits(player, rules)[dice_counts]
    found = limits[np.isfinite(limits)]
    low, high = np.percentile(found if found.size else [rules.step], [100 - _SCALE_PERCENTILE, 100])
    # The limits with one die and with five differ tenfold, so the shared scale is logarithmic.
    scale = LogNorm(low - rules.step / 2, high + rules.step / 2)
    title = f"Where {style.safe_name(name_of(player))} banks"
    label = "Least points banked"
    return _draw_panels(ax, rules, dice_counts, limits, title, style.SEQUENTIAL, scale, label)


def difference(
    a: StrategyLike,
    b: StrategyLike,
    rules: Rules | None = None,
    *,
    dice_left: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw how many more points A needs than B before it banks. Grey is where one never banks."""
    a, b, rules = strategy(a), strategy(b), as_rules(rules)
    dice_counts = _dice_counts(rules, dice_left)
    gaps = (_limits(a, rules) - _limits(b, rules))[dice_counts]
    sizes = abs(gaps[np.isfinite(gaps)])
    usual = np.percentile(sizes, _SCALE_PERCENTILE, method="higher") if sizes.size else 0
    most = max(usual, rules.step)
    title = f"Where {style.safe_name(name_of(a))} banks later than {style.safe_name(name_of(b))}"
    colours, scale = "PuOr_r", Normalize(-most, most)
    return _draw_panels(ax, rules, dice_counts, gaps, title, colours, scale, label="Points later")


def _note(rules: Rules) -> str:
    """Return the note under a map's title, which names the rules and what the map leaves out."""
    has_counters = any(len(values) > 1 for values in counter_ranges(rules).values())
    return style.caption(rules) + ("; shown with no bolts, tries or falls" if has_counters else "")


def _dice_counts(rules: Rules, dice_left: int | None) -> list[int]:
    """Return the numbers of dice left to draw: the one given, or all that a bank can leave."""
    if dice_left is not None:
        return [whole_number(dice_left, "dice left", 1, rules.dice)]
    counts = [n for n in range(1, rules.dice + 1) if compile_rules(rules).may_bank_with(n)]
    return counts or [1]  # If only a win can be banked, one grey panel shows that.


def _limits(player: Bot, rules: Rules) -> Floats:
    """Return the player's limits in points, indexed by dice left, own score and opponent's."""
    standings = np.array(compile_rules(rules).bare_numbers)  # These have no bolts, tries or falls.
    return least_banks(exact_table(player, rules).policy, standings) * rules.step


def _draw_panels(
    ax: Axes | None,
    rules: Rules,
    dice_counts: list[int],
    maps: Floats,
    title: str,
    colours: str,
    scale: Normalize,
    label: str,
) -> Axes:
    """Draw a map for each number of dice left, with one colour scale for them all.

    A single map goes on the axes. Several go on panels that take the place of the axes.
    """
    headings = ["1 die left" if dice == 1 else f"{dice} dice left" for dice in dice_counts]
    if len(dice_counts) == 1:
        ax = style.axes(ax, 6.2, 5.0)
        panels = [ax]
        style.title(ax, f"{title}, with {headings[0]}", _note(rules))
    else:
        columns = 2 if len(dice_counts) in (2, 4) else 3
        rows = math.ceil(len(dice_counts) / columns)
        ax = style.axes(ax, 3.3 * columns + 1.0, 3.3 * rows + 0.6)
        if (place := ax.get_subplotspec()) is None:
            raise InvalidInputError("these axes cannot be split into panels; give dice_left")
        subfigure = ax.figure.add_subfigure(place, facecolor="none")
        note = textwrap.fill(_note(rules), _LETTERS_PER_PANEL * columns)
        subfigure.suptitle(f"{title}\n{note}", fontsize="medium")
        panels = [subfigure.add_subplot(rows, columns, n + 1) for n in range(len(dice_counts))]
        for panel, heading in zip(panels, headings, strict=True):
            panel.set_title(heading, fontsize="medium")
        ax.set_axis_off()  # The axes are still returned, but only the panels show.
        ax.set_in_layout(False)
    for panel, cells in zip(panels, maps, strict=True):
        image = _draw_map(panel, rules, cells, colours, scale)
    _add_colour_bar(panels, image, maps, label)
    return ax


def _add_colour_bar(panels: list[Axes], image: AxesImage, maps: Floats, label: str) -> None:
    """Add a scale of points, with an arrow at each end that some cells lie beyond."""
    low, high = image.get_clim()
    below, above = (maps < low).any(), (maps > high).any()
    extend = "both" if below and above else "min" if below else "max" if above else "neither"
    if np.isnan(maps).any():
        label += "; grey: never"
    is_log = isinstance(image.norm, LogNorm) and high > _LOG_TICKS_RATIO * low
    ticks = (
        LogLocator(subs=_LIMIT_TICKS) if is_log else MaxNLocator(6, steps=[1, 5, 10], integer=True)
    )
    look: Any = {"label": label, "extend": extend, "ticks": ticks, "format": "%d", "aspect": 30}
    panels[0].figure.colorbar(image, ax=panels, **look).minorticks_off()


def _draw_map(ax: Axes, rules: Rules, cells: Floats, colours: str, scale: Normalize) -> AxesImage:
    """Draw `cells[me, opponent]`, or `cells[me, 0]` if the opponent makes no difference."""
    edges = -rules.step / 2, (len(cells) - 0.5) * rules.step
    ax.set(xlabel="My score", ylabel="The opponent's score")
    _mark_rules(ax, rules, top=edges[1])
    return ax.imshow(
        cells.T,
        colormaps[colours].with_extremes(bad=style.GREY),
        origin="lower",
        extent=(*edges, *edges),
        interpolation="nearest",
        norm=scale,
    )


def _mark_rules(ax: Axes, rules: Rules, top: float) -> None:
    """Draw dotted lines around each trap, and at the barrel and the truck."""
    half_step, trap = rules.step / 2, "pit" if has_folk_rules(rules) else "Trap"
    marks = [  # Each mark has a name, and the scores at which its lines are drawn.
        (trap, [low - half_step, min(high + half_step, top)])
        for low, high in rules.traps
        if low < top
    ]
    if rules.barrel:
        marks.append(("barrel", [rules.barrel - half_step]))
    if rules.dump_truck:
        marks.append(("truck", [rules.dump_truck]))
    marks = marks[-_MOST_MARKS:]
    for _, scores in marks:
        for score in scores:
            ax.axvline(score, color="black", linewidth=0.4, linestyle=":")
            ax.axhline(score, color="black", linewidth=0.4, linestyle=":")
    if marks:  # The names stand outside the map, so that they hide none of it.
        side = ax.secondary_yaxis("right")
        side.set_yticks([np.mean(scores) for _, scores in marks], [name for name, _ in marks])
        side.tick_params(labelsize="x-small", length=0)
