"""The figure of a player's progress."""

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from thousand.plots import style
from thousand.solving import statistics
from thousand.solving.statistics import Stats, mean_error
from thousand.storage.files import FilePath

_WINDOW = 10


def stats(played: Stats | FilePath | None = None, *, ax: Axes | None = None) -> Axes:
    """Each person's error for a decision, game by game. By default, from your saved games."""
    found = played if isinstance(played, Stats) else statistics.stats(played)
    deciders = [player for player in found.players if player.decisions]
    shown = [player for player in deciders if not player.bot] or deciders

    ax = style.axes(ax, 8.0, 4.0)
    for player, colour in zip(shown, style.LINES, strict=False):
        games, numbers = player.history, range(1, player.games + 1)
        ax.scatter(numbers, [mean_error([game]) for game in games], 12, colour, alpha=0.4)
        running = [mean_error(games[max(end - _WINDOW, 0) : end]) for end in numbers]
        # A legend skips a label that begins with "_".
        ax.plot(numbers, running, color=colour, label=f" {style.plain(player.name)}")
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
