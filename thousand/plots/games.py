"""Figures of played games."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from thousand.arena.simulation import simulate
from thousand.core.game import Game
from thousand.core.records import Record
from thousand.core.rules import Rules
from thousand.plots import style
from thousand.roster.loading import StrategyLike
from thousand.solving.coach import Review, review
from thousand.storage.files import FilePath

_NAMED_MISTAKES = 3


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
    """How many rounds, of a turn each, simulated games take. Call it again to add a line."""
    played = simulate(a, b, rules, games=games, seed=seed, per_game=True)
    assert played.per_game is not None
    ended = played.per_game.query("winner != 'unfinished'")
    rounds = (ended.turns.to_numpy() + 1) // 2
    shares = np.bincount(rounds, minlength=1) / played.games
    name = " v ".join(map(style.plain, played.names)) if label is None else style.plain(label)
    notes = [f"mean {rounds.mean():.1f}"] if len(rounds) else []
    notes += [f"{played.unfinished:,} unfinished"] * bool(played.unfinished)

    ax = style.axes(ax)
    ax.plot(
        shares,
        drawstyle="steps-mid",
        color=style.next_colour(ax),
        label=f" {name} ({', '.join(notes)})",  # a legend skips a label that begins with "_"
    )
    ax.set(xlabel="Rounds (a turn for each player)", ylabel="Share of games")
    ax.set_title(f"The length of {played.games:,} simulated games")
    ax.set_ylim(0, 1.3 * ax.dataLim.ymax or 1)  # room for the legend
    ax.yaxis.set_major_formatter(style.percent())
    ax.legend(frameon=False, loc="upper left")
    style.open_frame(ax)
    return ax


def game(played: Review | Record | Game | FilePath, *, ax: Axes | None = None) -> Axes:
    """The first-named player's chance through one game. A larger mark is a worse mistake."""
    found = played if isinstance(played, Review) else review(played)
    names = [style.plain(player.name) for player in found.players]
    chances = np.array([found.start, *(step.chance for step in found.steps)])
    errors = np.array([0.0, *(step.error for step in found.steps)])
    seats = np.array([-1, *(step.event.player for step in found.steps)])

    ax = style.axes(ax, 8.0, 4.0)
    ax.axhline(0.5, color=style.GREY, linewidth=0.8)
    ax.plot(chances, color=style.BLUE, linewidth=1.3)
    for seat, (marker, colour) in enumerate([("v", style.VERMILION), ("^", style.GREEN)]):
        if len(places := np.flatnonzero((seats == seat) & (errors > 0))):
            sizes = 10 + 130 * errors[places] / errors.max()
            label = f"a mistake by {names[seat]}"
            ax.scatter(places, chances[places], sizes, colour, marker=marker, label=label, zorder=3)
    for rank, place in enumerate(np.argsort(-errors)[:_NAMED_MISTAKES]):
        if errors[place]:
            ax.annotate(
                f"−{errors[place]:.1%}",
                (place, chances[place]),
                xytext=(place, (0.78 if chances[place] < 0.55 else 0.28) + 0.07 * rank),
                ha="center",
                fontsize="small",
                arrowprops={"arrowstyle": "-", "color": style.GREY},
            )
    ax.set(xlabel="Rolls and moves", ylabel=f"The chance of {names[0]}", ylim=(-0.02, 1.02))
    ax.set_title(f"{names[0]} against {names[1]}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(style.percent())
    if errors.any():
        ax.legend(frameon=False)
    style.open_frame(ax)
    return ax
