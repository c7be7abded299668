"""What all figures share: their axes, titles, colours and names."""

import re
import textwrap

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from thousand.core.rules import Rules
from thousand.text.rules import rules_line

# These are the colours of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
LINES = (BLUE, ORANGE, GREEN, VERMILION, "#CC79A7", "#56B4E9", "#000000", "#F0E442")
GREY = "#BBBBBB"
RISING, TWO_SIDED = "viridis", "RdBu"

_NAME_START, _NAME_END = 20, 11  # A long name keeps this many letters at each end.
_TITLE_LETTERS, _NOTE_LETTERS = 11, 17  # About this many letters fit in an inch.


def axes(ax: Axes | None, width: float = 6.4, height: float = 4.0) -> Axes:
    """Return the user's axes, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def plain(name: str) -> str:
    """Return a user's name for something, with no `$` that could start a formula.

    A long name is shortened, but not in its parameters, which may be all that sets it apart.
    """
    head, parameters = re.match(r"(?s)([^(:]*)(.*)", name).groups()  # type: ignore[union-attr]
    if len(head) > _NAME_START + 1 + _NAME_END:
        head = f"{head[:_NAME_START]}…{head[-_NAME_END:]}"
    return (head + parameters).replace("$", r"\$")


def legend_label(text: str) -> str:
    """Return a label that a legend will show. Matplotlib skips one that begins with `_`."""
    return f" {text}"


def caption(rules: Rules) -> str:
    folk = Rules.load("folk")
    return "The folk rules" if rules == folk else rules_line(rules, "en")


def title(ax: Axes, text: str, note: str, share: float = 0.85) -> None:
    """Set a title with a smaller note under it, both wrapped to this share of the axes' width."""
    inches = share * ax.get_position(original=True).width * ax.figure.bbox.width / ax.figure.dpi
    lines = textwrap.wrap(note, max(int(_NOTE_LETTERS * inches), 20))
    for old in [each for each in ax.texts if each.get_gid() == "note"]:
        old.remove()
    place = {"xycoords": "axes fraction", "xytext": (0, 4), "textcoords": "offset points"}
    look = {"ha": "center", "va": "bottom", "fontsize": 8, "color": "#555555", "gid": "note"}
    ax.annotate("\n".join(lines), (0.5, 1), **place, **look)  # type: ignore[arg-type]
    heading = textwrap.fill(text, max(int(_TITLE_LETTERS * inches), 14), break_long_words=False)
    ax.set_title(heading, pad=8 + 11 * len(lines))


def percent() -> FuncFormatter:
    """Return a formatter of shares as percents, with no trailing zeros."""
    return FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%")


def next_colour(ax: Axes) -> str:
    """Return the colour for one more labelled line."""
    return LINES[len(ax.get_legend_handles_labels()[0]) % len(LINES)]


def open_frame(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
