"""Figures of played games."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from solvers.model import Floats
from thousand.arena.matches import is_small
from thousand.arena.simulation import simulate
from thousand.arena.whole_games import game_facts
from thousand.core.game import Game
from thousand.core.records import Record
from thousand.core.rules import Rules, as_rules
from thousand.plots import style
from thousand.roster.loading import StrategyLike, strategy
from thousand.solving.coach import Review, review
from thousand.storage.files import FilePath
from thousand.strategies.base import Bot, name_of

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
    """How many rounds, of a turn each, games take. Call it again to add a line.

    It is exact where it can be, unless a number of `games` is given. Each begins half the games.
    """
    rules, players = as_rules(rules), [strategy(a), strategy(b)]
    turns, sampled = _turns(players, rules, games, seed)
    shares = np.bincount((np.arange(len(turns)) + 1) // 2, turns)
    mean, unwon = shares @ np.arange(len(shares)) / (shares.sum() or 1), 1 - shares.sum()
    notes = [f"mean {mean:.1f}", f"sampled from {sampled:,}" if sampled else "exact"]
    if unwon > 1e-9:
        notes = [*(notes if shares.any() else notes[1:]), f"{unwon:.2%} with no winner"]
    name = " v ".join(style.plain(name_of(player)) for player in players)

    ax = style.axes(ax)
    ax.plot(
        shares,
        drawstyle="steps-mid",
        color=style.next_colour(ax),
        gid=style.caption(rules),
        # A legend skips a label that begins with "_".
        label=f" {name if label is None else style.plain(label)} ({', '.join(notes)})",
    )
    ax.set(xlabel="Rounds (a turn for each player)", ylabel="Share of games")
    captions = dict.fromkeys(str(each.get_gid()) for each in ax.lines if each.get_gid())
    style.title(ax, "The length of games", " | ".join(captions))
    last = max(_last_in_sight(np.asarray(each.get_ydata())) for each in ax.lines)
    ax.set_xlim(0, last + 1)
    ax.set_ylim(0, 1.45 * ax.dataLim.ymax or 1)  # room for the legend
    ax.yaxis.set_major_formatter(style.percent())
    ax.legend(frameon=False, loc="upper left")
    style.open_frame(ax)
    return ax


def _turns(players: list[Bot], rules: Rules, games: int | None, seed: int) -> tuple[Floats, int]:
    """The chance that a game is won on each turn, and the games that this was sampled from."""
    a, b = players
    if games is None and is_small(rules) and a.is_exact and b.is_exact:
        facts = game_facts(a, b, rules, games=1, seed=seed)  # one game, if it cannot be exact
        if facts.exact:
            both = facts.turns.add(game_facts(b, a, rules).turns, fill_value=0.0) / 2
            return np.append(0.0, both.to_numpy()), 0
    played = simulate(a, b, rules, games=games, seed=seed, per_game=True)
    assert played.per_game is not None
    won = played.per_game.query("winner in ('a', 'b')").turns.to_numpy()
    return np.bincount(won, minlength=1) / played.games, played.games


def _last_in_sight(shares: Floats) -> int:
    """An exact tail goes on long after it can be seen."""
    return int(np.flatnonzero(shares >= 1e-3 * shares.max()).max())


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
