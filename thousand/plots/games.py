"""Figures of played games."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from solvers.model import Floats
from thousand.arena.lineups import is_small
from thousand.arena.matches import simulate
from thousand.arena.whole_games import game_facts
from thousand.core.game import Game
from thousand.core.records import Record
from thousand.core.rules import Rules, as_rules
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving import statistics
from thousand.solving.coach import Review, chances_in, review
from thousand.solving.statistics import Stats, mean_error
from thousand.storage.files import FilePath
from thousand.strategies.base import Bot, name_of

_NAMED_MISTAKES = 3
_WINDOW = 10  # The running mean of the error is over this many games.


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
    rules, players = as_rules(rules), [strategy(a), strategy(b)]
    turns, sampled = _turns(players, rules, games, seed)
    shares = np.bincount((np.arange(len(turns)) + 1) // 2, turns)
    mean, unwon = shares @ np.arange(len(shares)) / (shares.sum() or 1), 1 - shares.sum()
    notes = [f"mean {mean:.1f}", f"sampled from {sampled:,}" if sampled else "exact"]
    if unwon > 1e-9:
        notes = [*(notes if shares.any() else notes[1:]), f"{unwon:.2%} with no winner"]
    name = " v ".join(style.plain(name_of(player)) for player in players)
    name = name if label is None else style.plain(label)

    ax = style.axes(ax)
    ax.plot(
        shares,
        drawstyle="steps-mid",
        color=style.next_colour(ax),
        gid=style.caption(rules),
        label=style.legend_label(f"{name} ({', '.join(notes)})"),
    )
    ax.set(xlabel="Rounds (a turn for each player)", ylabel="Share of games")
    captions = dict.fromkeys(str(each.get_gid()) for each in ax.lines if each.get_gid())
    style.title(ax, "The length of games", " | ".join(captions))
    last = max(_last_in_sight(np.asarray(each.get_ydata())) for each in ax.lines)
    ax.set_xlim(0, last + 1)
    ax.set_ylim(0, 1.45 * ax.dataLim.ymax or 1)  # The top of the figure is left for the legend.
    ax.yaxis.set_major_formatter(style.percent())
    ax.legend(frameon=False, loc="upper left")
    style.open_frame(ax)
    return ax


def _turns(players: list[Bot], rules: Rules, games: int | None, seed: int) -> tuple[Floats, int]:
    """Return the chance that a game is won on each turn, and the number of games sampled."""
    a, b = players
    if games is None and is_small(rules) and a.is_exact and b.is_exact:
        # If the facts cannot be exact after all, only one game is wasted.
        facts = game_facts(a, b, rules, games=1, seed=seed)
        if facts.exact:
            both = facts.turns.add(game_facts(b, a, rules).turns, fill_value=0.0) / 2
            return np.append(0.0, both.to_numpy()), 0
    played = simulate(a, b, rules, games=games, seed=seed, per_game=True)
    assert played.per_game is not None
    won = played.per_game.query("winner in ('a', 'b')").turns.to_numpy()
    return np.bincount(won, minlength=1) / played.games, played.games


def _last_in_sight(shares: Floats) -> int:
    """Return the last round whose share can be seen. An exact tail goes on far beyond it."""
    return int(np.flatnonzero(shares >= 1e-3 * shares.max()).max())


def game(played: Review | Record | Game | FilePath, *, ax: Axes | None = None) -> Axes:
    """Draw the chances to win through one game. A larger mark is a worse mistake.

    With two players the line is the first-named one's chance. With more, each has an estimate.
    """
    found = played if isinstance(played, Review) else review(played)
    names = [style.plain(player.name) for player in found.players]
    errors = np.array([0.0, *(step.error for step in found.steps)])
    movers = np.array([-1, *(step.event.player for step in found.steps)])

    ax = style.axes(ax, 8.0, 4.0)
    ax.axhline(1 / len(names), color=style.GREY, linewidth=0.8)
    if len(names) == 2:
        heights = np.array([found.start, *(step.chance for step in found.steps)])
        ax.plot(heights, color=style.BLUE, linewidth=1.3)
        marks = [
            {"marker": marker, "color": colour, "label": f"a mistake by {name}"}
            for marker, colour, name in zip(
                "v^", (style.VERMILION, style.GREEN), names, strict=True
            )
        ]
        ax.set(title=f"{names[0]} against {names[1]}", ylabel=f"The chance of {names[0]}")
    else:
        chances = _estimated_chances(found)
        heights = chances[np.arange(len(chances)), movers]
        for name, line, colour in zip(names, chances.T, style.LINES, strict=False):
            ax.plot(line, color=colour, linewidth=1.3, label=style.legend_label(name))
        marks = [{"marker": "v", "color": colour} for colour in style.LINES[: len(names)]]
        ax.set(title=f"A game of {len(names)}; triangles are mistakes", ylabel="Estimated chance")
    for seat, mark in enumerate(marks):
        if len(places := np.flatnonzero((movers == seat) & (errors > 0))):
            sizes = 10 + 130 * errors[places] / errors.max()
            ax.scatter(places, heights[places], sizes, zorder=3, **mark)  # type: ignore[arg-type]
    _name_worst(ax, heights, errors)
    ax.set(xlabel="Rolls and moves", ylim=(-0.02, 1.02))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(style.percent())
    if len(names) > 2:
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    elif errors.any():
        ax.legend(frameon=False)
    style.open_frame(ax)
    return ax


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


def _name_worst(ax: Axes, heights: Floats, errors: Floats) -> None:
    """Write what the worst mistakes cost, in the half of the figure that their marks are not in."""
    for rank, place in enumerate(np.argsort(-errors)[:_NAMED_MISTAKES]):
        if errors[place]:
            ax.annotate(
                f"−{errors[place]:.1%}",
                (place, heights[place]),
                xytext=(place, (0.78 if heights[place] < 0.55 else 0.28) + 0.07 * rank),
                ha="center",
                fontsize="small",
                arrowprops={"arrowstyle": "-", "color": style.GREY},
            )


def stats(played: Stats | FilePath | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw each person's error for a decision, game by game. The default is your saved games."""
    found = played if isinstance(played, Stats) else statistics.stats(played)
    deciders = [player for player in found.players if player.decisions]
    shown = [player for player in deciders if not player.bot] or deciders

    ax = style.axes(ax, 8.0, 4.0)
    for player, colour in zip(shown, style.LINES, strict=False):
        games, numbers = player.history, range(1, player.games + 1)
        ax.scatter(numbers, [mean_error([game]) for game in games], 12, colour, alpha=0.4)
        running = [mean_error(games[max(end - _WINDOW, 0) : end]) for end in numbers]
        ax.plot(numbers, running, color=colour, label=style.legend_label(style.plain(player.name)))
    ax.set(xlabel="The player's games", ylabel="Chance to win given up at a decision")
    ax.set_title(f"Error in each game, and over the last {_WINDOW}")
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(style.percent())
    if shown:
        ax.legend(frameon=False)
    else:
        ax.text(0.5, 0.5, "No decisions yet", ha="center", transform=ax.transAxes)
    style.open_frame(ax)
    return ax
