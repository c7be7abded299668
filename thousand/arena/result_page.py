"""A tournament as one page, which needs no other file and runs no script."""

import math
import re
from collections.abc import Iterable, Sequence
from html import escape

from solvers.model import Flags, Floats

_LARGEST_MATRIX = 200  # A browser takes minutes over millions of cells.

# This matches the folders of a full path, such as `/home/ann/` in `/home/ann/bot.py`, and likewise
# after `C:` or `~`. They are removed because a page is made to be shared.
_FOLDERS = re.compile(r"""(?<![^\s('"])(?:[A-Za-z]:|~)?[\\/](?!\s)(?:(?!\.py\b)[^:"])*(?<=[\\/])""")

# A cell is blue if the row leads and orange if it trails. A larger lead is more opaque.
_BLUE, _ORANGE, _MAX_OPACITY = "0,114,178", "213,94,0", 0.55

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; margin: min(2em, 3vw); color: #1b1b1b }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin-top: 1.6em }
p { color: #555; margin: .4em 0; overflow-wrap: anywhere }
.wide { overflow-x: auto } html { background: #fff }
table { border-spacing: 0; font-variant-numeric: tabular-nums }
th, td { padding: .3em .5em; border-bottom: 1px solid #ddd; text-align: right; white-space: nowrap }
.text { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 8em }
tr > :first-child { position: sticky; left: 0; background: #fff }
"""


def page(
    about: Sequence[str],
    ranking: list[list[str]],
    names: Sequence[str],
    win: Floats,
    marked: Flags,
    dropped: Sequence[dict[str, str]],
) -> str:
    """Make the page. `ranking` begins with its headings; `names` and the matrices are in its order.

    The first two lines of `about` head the page, and the others follow the matrix.
    """
    notes = [f"<p>{escape(line)}</p>" for line in about]
    parts = ["<h1>Tournament</h1>", *notes[:2]]
    # The rank and the name share the first column, which stays in view as a table scrolls.
    ranked = [[f"{rank}. {name}" if rank else name, *rest] for rank, name, *rest in ranking]
    parts += ["<h2>Ranking</h2>", _table(ranked, ("Strategy", "From")), "<h2>Pairings</h2>"]
    if len(names) <= _LARGEST_MATRIX:
        parts += ["<p>The row's chance against the column.</p>", _matrix(names, win, marked)]
    else:
        parts.append("<p>There are too many to show; save the result as .csv or .xlsx.</p>")
    parts += notes[2:]
    if dropped:
        rows = [
            ["Strategy", "Reason"],
            *([each["name"], without_folders(each["reason"])] for each in dropped),
        ]
        parts += ["<h2>Dropped</h2>", _table(rows, rows[0])]
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>Tournament</title><style>{_STYLE}</style>"
    )
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>\n{body}\n</body></html>\n'


def percent(chance: float, sampled: bool) -> str:
    if not math.isfinite(chance):
        return "?"
    return f"~{100 * chance:.1f}" if sampled else f"{100 * chance:.1f}"


def without_folders(text: str) -> str:
    """The text with each full path cut down to the name of its file."""
    return _FOLDERS.sub("", text)


def escaped(text: str) -> str:
    """Text for a notebook. Each $ gets a span of its own, so that no two enclose a formula."""
    return escape(text).replace("$", "<span>$</span>")


def _cell(tag: str, text: str, is_text: bool) -> str:
    kind = ' class="text"' if is_text else ""
    return f"<{tag}{kind}>{escape(text)}</{tag}>"


def _scrolling_table(rows: Iterable[Iterable[str]]) -> str:
    lines = "\n".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<div class="wide"><table>\n{lines}\n</table></div>'


def _table(rows: list[list[str]], text_columns: Sequence[str]) -> str:
    is_text = [heading in text_columns for heading in rows[0]]
    return _scrolling_table(
        [_cell("td" if number else "th", *cell) for cell in zip(row, is_text, strict=True)]
        for number, row in enumerate(rows)
    )


def _matrix(names: Sequence[str], win: Floats, marked: Flags) -> str:
    def chance(a: int, b: int) -> str:
        if a == b:
            return "<td>-</td>"
        lead = win[a, b] - 0.5 if math.isfinite(win[a, b]) else 0.0
        opacity = min(2 * abs(lead), _MAX_OPACITY)
        colour = f"rgba({_BLUE if lead > 0 else _ORANGE},{opacity:.2f})"
        return f'<td style="background:{colour}">{percent(win[a, b], marked[a, b])}</td>'

    places = range(len(names))
    heading = ["<th></th>", *(f"<th>v {place + 1}</th>" for place in places)]
    starts = (_cell("td", f"{a + 1}. {names[a]}", is_text=True) for a in places)
    rows = ([start, *(chance(a, b) for b in places)] for a, start in enumerate(starts))
    return _scrolling_table([heading, *rows])
