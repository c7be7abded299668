"""Rows as a .csv or .xlsx file, in which a user's text stays text and never becomes a formula."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence

# None, NaN and infinity are written as empty cells.
Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

_FORMULA_MARKS = ("=", "+", "-", "@")  # A spreadsheet runs a cell that begins with one of these.
_NARROWEST, _WIDEST = 14, 40  # These are column widths, in characters.


def as_csv(rows: Rows) -> str:
    """Return the rows as CSV. Text that looks like a formula gets an apostrophe before it."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_csv_cell, row) for row in rows)
    whole = text.getvalue()
    return whole if whole.isascii() else f"\ufeff{whole}"  # Excel needs this mark to read UTF-8.


def _csv_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_MARKS) else cell
    return cell if cell is not None and math.isfinite(cell) else ""


def as_workbook(sheets: Mapping[str, Rows], float_format: str = "General") -> bytes:
    """Return an .xlsx file with these named sheets, whose first row and column stay in view.

    Unlike CSV, it depends on no list separator or decimal mark. Floats are shown in `float_format`,
    which is one of Excel's, such as `0.00%`.
    """
    import xlsxwriter

    file = io.BytesIO()
    # The library would otherwise use the temporary folder, which may be full.
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        floats = workbook.add_format({"num_format": float_format})
        for name, rows in sheets.items():
            sheet, widths = workbook.add_worksheet(name), dict[int, int]()
            sheet.freeze_panes(1, 1)
            for line, row in enumerate(rows):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(line, column, cell)
                        widths[column] = max(widths.get(column, _NARROWEST), len(cell) + 2)
                    elif cell is not None and math.isfinite(cell):
                        shown_as = floats if isinstance(cell, float) else None
                        sheet.write_number(line, column, cell, shown_as)
            for column, width in widths.items():
                sheet.set_column(column, column, min(width, _WIDEST))
    return file.getvalue()
