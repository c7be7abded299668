"""Figures of played games: their lengths, the course of one game, and a player's progress.

A review has a *step* for each roll and move. A move's *error* is the chance to win that it gave up.
Sizes and margins were set by eye.
"""

import itertools
import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from solvers.model import Floats
from thousand.arena.whole_games import winning_turns
from thousand.core.game import Game
from thousand.core.records import Record
from thousand.core.rules import Rules, as_rules
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving import statistics
from thousand.solving.coach import Review, chances_in, review
from thousand.solving.performances import mean_error
from thousand.solving.statistics import Stats
from thousand.storage.files import FilePath
from thousand.strategies.base import name_of

_LABELLED_MISTAKES = 3  # This many of a game's worst mistakes are labelled with their cost.
_ROUNDING_ERROR = 1e-9
_LEAST_VISIBLE = 1e-3  # A value below this share of a line's peak cannot be told from 0.
_SMALLEST_MARK, _MARK_GROWTH = 10, 130  # These are areas, in square typographic points.
_WINDOW = 10  # The running mean of the error is over this many games.
_DASHES = ("solid", "dashed", "dotted", "dashdot")
_NAMES_PER_COLUMN = 16


def lengths(
    a: StrategyLike = "optimal",
    b: StrategyLike = "optimal",
    rules: Rules | None = None,
    *,
    games: int | None = None,
    seed: int = 0,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw how many rounds the games between A and B take. Call it again to add a line.

    The shares are exact where they can be, unless a number of `games` is given. Each player begins
    half of the games.
    """
    rules, a, b = as_rules(rules), strategy(a), strategy(b)
    by_turn, sampled_games = winning_turns(a, b, rules, games, seed)
    round_of_turn = (np.arange(len(by_turn)) + 1) // 2  # Turns 1 and 2 make round 1.
    shares = np.bincount(round_of_turn, weights=by_turn)
    notes = []
    if shares.any():
        notes.append(f"mean {shares @ np.arange(len(shares)) / shares.sum():.1f}")
    notes.append(f"sampled from {sampled_games:,}" if sampled_games else "exact")
    if (no_winner := 1 - shares.sum()) > _ROUNDING_ERROR:
        notes.append(f"{no_winner:.2%} with no winner")
    name = " v ".join(style.safe_name(name_of(player)) for player in (a, b))
    name = name if label is None else style.safe_name(label)

    ax = style.axes(ax)
    ax.plot(
        shares,
        drawstyle="steps-mid",
        color=style.next_colour(ax),
        gid=style.caption(rules),
        label=style.legend_label(f"{name} ({', '.join(notes)})"),
    )
    ax.set(xlabel="Rounds (a turn for each player)", ylabel="Share of games")
    # Each line carries its rules as its `gid`, so the title can list those of earlier calls too.
    captions = dict.fromkeys(str(each.get_gid()) for each in ax.lines if each.get_gid())
    style.title(ax, "The length of games", " | ".join(captions))
    last = max(_last_visible_round(np.asarray(each.get_ydata())) for each in ax.lines)
    ax.set_xlim(0, last + 1)
    ax.set_ylim(0, 1.45 * ax.dataLim.ymax or 1)  # The top of the figure is left for the legend.
    ax.legend(frameon=False, loc="upper left")
    return style.finish_chart(ax, percent_axis=ax.yaxis)


def _last_visible_round(shares: Floats) -> int:
    """Return the last round whose share can be seen, since exact shares never quite reach 0."""
    return int(np.flatnonzero(shares >= _LEAST_VISIBLE * shares.max()).max())


def game(played: Review | Record | Game | FilePath, *, ax: Axes | None = None) -> Axes:
    """Draw the chances to win through one game. A larger mark is a worse mistake.

    With two players, one line shows the first one's chance. With more, each player has a line that
    shows their estimated chance.
    """
    found = played if isinstance(played, Review) else review(played)
    names = [style.safe_name(player.name) for player in found.players]
    # Index 0 stands for the start of the game, at which nobody has moved.
    errors = np.array([0.0, *(step.error for step in found.steps)])
    movers = np.array([-1, *(step.event.player for step in found.steps)])

    ax = style.axes(ax, 8.0, 4.0)
    ax.axhline(1 / len(names), color=style.GREY, linewidth=0.8)
    if len(names) == 2:
        heights = np.array([found.start, *(step.chance for step in found.steps)])
        ax.plot(heights, color=style.BLUE, linewidth=1.3)
        marks = [
            {"marker": "v", "color": style.VERMILION, "label": f"a mistake by {names[0]}"},
            {"marker": "^", "color": style.GREEN, "label": f"a mistake by {names[1]}"},
        ]
        ax.set(title=f"{names[0]} against {names[1]}", ylabel=f"The chance of {names[0]}")
    else:
        chances = _estimated_chances(found)
        heights = chances[np.arange(len(chances)), movers]  # A mark lies on its mover's line.
        for name, line, colour in zip(names, chances.T, style.LINES, strict=False):
            ax.plot(line, color=colour, linewidth=1.3, label=style.legend_label(name))
        marks = [{"marker": "v", "color": colour} for colour in style.LINES[: len(names)]]
        ax.set(title=f"A game of {len(names)}; triangles are mistakes", ylabel="Estimated chance")
    for seat, mark in enumerate(marks):
        if len(places := np.flatnonzero((movers == seat) & (errors > 0))):
            sizes = _SMALLEST_MARK + _MARK_GROWTH * errors[places] / errors.max()
            ax.scatter(places, heights[places], sizes, zorder=3, **mark)  # type: ignore[arg-type]
    _label_worst_mistakes(ax, heights, errors)
    ax.set(xlabel="Rolls and moves", ylim=(-0.02, 1.02))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(names) > 2:
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    elif errors.any():
        ax.legend(frameon=False)
    return style.finish_chart(ax, percent_axis=ax.yaxis)


def _estimated_chances(found: Review) -> Floats:
    """Return every seat's chance at the start and after each step."""
    seats, events = range(len(found.players)), [step.event for step in found.steps]
    if not events:
        return np.full((1, len(seats)), np.nan)
    rows = [chances_in(Game(found.rules, position=events[0].before))]
    for event in events:
        if event.outcome == "won":
            rows.append([float(seat == event.player) for seat in seats])
        else:
            rows.append(chances_in(Game(found.rules, position=event.after)))
    return np.array(rows)


def _label_worst_mistakes(ax: Axes, heights: Floats, errors: Floats) -> None:
    """Label the worst mistakes with their cost, in the half of the figure away from each mark."""
    for rank, place in enumerate(np.argsort(-errors)[:_LABELLED_MISTAKES]):
        if errors[place]:
            lowest_label = 0.78 if heights[place] < 0.55 else 0.28
            ax.annotate(
                f"−{errors[place]:.1%}",
                (place, heights[place]),
                xytext=(place, lowest_label + 0.07 * rank),  # The labels are staggered.
                ha="center",
                fontsize="small",
                arrowprops={"arrowstyle": "-", "color": style.GREY},
            )


def stats(played: Stats | FilePath | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each person's mean error per decision, game by game, by default from saved games."""
    found = played if isinstance(played, Stats) else statistics.stats(played)
    with_decisions = [player for player in found.players if player.decisions]
    shown = [player for player in with_decisions if not player.bot] or with_decisions

    legend_columns = math.ceil(len(shown) / _NAMES_PER_COLUMN)
    ax = style.axes(ax, 8.0 + 1.5 * max(legend_columns - 1, 0), 4.0)
    # Once all the colours are taken, they are used again with another pattern of dashes.
    looks = itertools.cycle(itertools.product(_DASHES, style.LINES))
    for player, (dashes, colour) in zip(shown, looks, strict=False):
        games, numbers = player.history, range(1, player.games + 1)
        ax.scatter(numbers, [mean_error([game]) for game in games], s=12, c=colour, alpha=0.4)
        running = [mean_error(games[max(end - _WINDOW, 0) : end]) for end in numbers]
        label = style.legend_label(style.safe_name(player.name))
        ax.plot(numbers, running, color=colour, linestyle=dashes, label=label)
    ax.set(xlabel="The player's games", ylabel="Chance to win given up at a decision")
    ax.set_title(f"Error in each game, and over the last {_WINDOW}")
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    if shown:
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), ncols=legend_columns)
    else:
        ax.text(0.5, 0.5, "No decisions yet", ha="center", transform=ax.transAxes)
    return style.finish_chart(ax, percent_axis=ax.yaxis)
