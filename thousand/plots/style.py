"""The look that all figures share: their axes, titles, colours and labels."""

import re
import textwrap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter

from thousand.core.rules import Rules
from thousand.text.rules import rules_line

# These are the colours of Okabe and Ito, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
LINES = (BLUE, ORANGE, GREEN, VERMILION, "#CC79A7", "#56B4E9", "#000000", "#F0E442")
GREY = "#BBBBBB"
SEQUENTIAL, DIVERGING = "viridis", "RdBu"  # These are colour maps.

_NAME_START, _NAME_END = 20, 11  # A long name keeps this many letters at each end.
_TITLE_LETTERS_PER_INCH, _NOTE_LETTERS_PER_INCH = 11, 17
_NARROWEST_TITLE, _NARROWEST_NOTE = 14, 20  # Text is never wrapped to fewer letters than this.
_NOTE_SIZE, _NOTE_LINE_HEIGHT = 8, 11  # These are in typographic points.


def axes(ax: Axes | None, width: float = 6.4, height: float = 4.0) -> Axes:
    """Return the user's axes, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def safe_name(name: str) -> str:
    """Return a user's name for a label, with each `$` escaped so that it starts no formula.

    A long name is shortened, but its parameters are kept, since they may be all that sets it apart.
    """
    # The parameters begin at the first "(" or ":", as in "threshold:300".
    head, parameters = re.match(r"(?s)([^(:]*)(.*)", name).groups()  # type: ignore[union-attr]
    if len(head) > _NAME_START + 1 + _NAME_END:
        head = f"{head[:_NAME_START]}…{head[-_NAME_END:]}"
    return (head + parameters).replace("$", r"\$")


def legend_label(text: str) -> str:
    """Return a label that a legend will show. Matplotlib skips one that begins with `_`."""
    return f" {text}"


def caption(rules: Rules) -> str:
    """Return one line that describes the rules."""
    return "The folk rules" if rules == Rules.load("folk") else rules_line(rules, "en")


def title(ax: Axes, text: str, note: str, width_share: float = 0.85) -> None:
    """Set a title with a smaller note under it, both wrapped to `width_share` of the axes."""
    share_of_figure = width_share * ax.get_position(original=True).width
    inches = share_of_figure * ax.figure.bbox.width / ax.figure.dpi
    lines = textwrap.wrap(note, max(int(_NOTE_LETTERS_PER_INCH * inches), _NARROWEST_NOTE))
    # An earlier call may have left its note on the same axes.
    for old in [each for each in ax.texts if each.get_gid() == "note"]:
        old.remove()
    place = {"xycoords": "axes fraction", "xytext": (0, 4), "textcoords": "offset points"}
    look = {"ha": "center", "va": "bottom", "fontsize": _NOTE_SIZE, "color": "#555555"}
    ax.annotate("\n".join(lines), (0.5, 1), gid="note", **place, **look)  # type: ignore[arg-type]
    title_width = max(int(_TITLE_LETTERS_PER_INCH * inches), _NARROWEST_TITLE)
    heading = textwrap.fill(text, title_width, break_long_words=False)
    ax.set_title(heading, pad=_NOTE_SIZE + _NOTE_LINE_HEIGHT * len(lines))


def percent() -> FuncFormatter:
    """Return a formatter of shares as percents, with no trailing zeros."""
    return FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%")


def next_colour(ax: Axes) -> str:
    """Return the colour for one more labelled line."""
    return LINES[len(ax.get_legend_handles_labels()[0]) % len(LINES)]


def finish_chart(ax: Axes, percent_axis: Axis) -> Axes:
    """Label one axis in percents, hide the top and right edges of the frame, and return `ax`."""
    percent_axis.set_major_formatter(percent())
    ax.spines[["top", "right"]].set_visible(False)
    return ax
