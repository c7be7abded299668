"""A tournament in HTML: as a table in a notebook, or as a page that needs no other file.

A table is first made as rows of text, of which the first row has the headings.
"""

import math
import re
from collections.abc import Callable, Sequence
from html import escape

from thousand.arena.crosstable import Crosstable, Rows

_LARGEST_MATRIX = 200  # A browser takes minutes over millions of cells.

# This matches the folders of a full path, such as `/home/ann/` in `/home/ann/bot.py`, and likewise
# after `C:` or `~`. They are removed because a page is made to be shared. A folder's name may hold
# spaces, so the match runs on until something shows that the path has ended.
_FOLDERS = re.compile(
    r"""
    (?<![^\s('"])                         # The path begins the text, a word, or a quotation.
    (?:[A-Za-z]:|~)? [\\/] (?!\s)         # Its root is not the slash of "1 / 2".
    (?:
        (?! [:"] | '\W                    # It ends at a colon or a closing quote,
          | \.[a-z]\w* [,;.)]* \s         # at a file's ending, such as ".csv",
          | \s [('~]* [\\/]               # where another path begins,
          | \s \d+/\d+ (?!\.?[\w\\/])     # or at a fraction, such as "3/4".
        ) .
    )*
    (?<=[\\/])                            # The match ends with the last slash before that.
    """,
    re.VERBOSE,
)

# A cell is blue if the row leads and orange if it trails. A larger lead is more opaque.
_BLUE, _ORANGE, _MAX_OPACITY = "0,114,178", "213,94,0", 0.55

# The cells of these columns are aligned left, and may wrap.
_TEXT_COLUMNS, _AS_TEXT = ("Strategy", "From", "Reason"), ' class="text"'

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


def for_notebook(rows: Rows, notes: Sequence[str]) -> str:
    """Return a table with lines of notes under it."""
    html = f"{_table(rows)}<p>{'<br>'.join(map(escape, notes))}</p>"
    # Each $ gets a span of its own, or a notebook would take the text between two for a formula.
    return html.replace("$", "<span>$</span>")


def page(
    table: Crosstable,
    names: list[str],
    sources: dict[str, str],
    dropped: list[dict[str, str]],
    about: list[str],
) -> str:
    """Return the whole page. `about` has a line on the rules, one on the method, and any notes."""
    on_rules, on_method, *notes = (f"<p>{escape(line)}</p>" for line in about)
    # The rank and the name share the first column, which stays in view as a table scrolls.
    headings, *rows = table.ranking_rows(names)
    headings, rows = headings[1:], [[f"{rank}. {name}", *rest] for rank, name, *rest in rows]
    if sources:
        headings.append("From")
        # `order` has the indices of the names, best first.
        for row, place in zip(rows, table.order, strict=True):
            row.append(without_folders(sources.get(names[place], "")))
    parts = ["<h1>Tournament</h1>", on_rules, on_method]
    parts += ["<h2>Ranking</h2>", _text_table([headings, *rows]), "<h2>Pairings</h2>"]
    if len(names) <= _LARGEST_MATRIX:
        labels = [row[0] for row in rows]
        parts += ["<p>The row's chance against the column.</p>", _matrix(table, labels)]
    else:
        parts.append("<p>There are too many to show; save the result as .csv or .xlsx.</p>")
    parts += notes
    if dropped:
        reasons = [[each["name"], without_folders(each["reason"])] for each in dropped]
        parts += ["<h2>Dropped</h2>", _text_table([["Strategy", "Reason"], *reasons])]
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>Tournament</title><style>{_STYLE}</style>"
    )
    body = "\n".join(parts)
    return f'<!doctype html>\n<html lang="en"><head>{head}</head>\n<body>\n{body}\n</body></html>\n'


def without_folders(text: str) -> str:
    """Return the text with each full path cut down to the name of its file."""
    return _FOLDERS.sub("", text)


def _table(rows: Rows, attributes: Callable[[int, int], str] = lambda row, column: "") -> str:
    """Return a table that scrolls sideways. `attributes(row, column)` goes in a cell's tag."""
    lines = []
    for row, texts in enumerate(rows):
        tag = "td" if row else "th"
        cells = (f"<{tag}{attributes(row, n)}>{escape(t)}</{tag}>" for n, t in enumerate(texts))
        lines.append(f"<tr>{''.join(cells)}</tr>\n")
    return f'<div class="wide"><table>\n{"".join(lines)}</table></div>'


def _text_table(rows: Rows) -> str:
    return _table(rows, lambda _, column: _AS_TEXT if rows[0][column] in _TEXT_COLUMNS else "")


def _matrix(table: Crosstable, labels: list[str]) -> str:
    """Return the shaded chances, best first. Row 0 has the headings, and column 0 the labels."""

    def attributes(row: int, column: int) -> str:
        if row == 0 or row == column:
            return ""
        if column == 0:
            return _AS_TEXT
        return _shade(table.win[table.order[row - 1], table.order[column - 1]])

    rows = zip(["", *labels], table.matrix_rows(), strict=True)
    return _table([[label, *cells] for label, cells in rows], attributes)


def _shade(chance: float) -> str:
    lead = chance - 0.5 if math.isfinite(chance) else 0.0
    colour, opacity = _BLUE if lead > 0 else _ORANGE, min(2 * abs(lead), _MAX_OPACITY)
    return f' style="background:rgba({colour},{opacity:.2f})"'
