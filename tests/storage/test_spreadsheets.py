import io
import math
import tempfile

import openpyxl

from thousand.storage import spreadsheets

ROWS = [["name", "games", "share"], ["=1+1", 3, 0.25], ["", None, math.nan]]


def test_a_csv_file_has_no_formulas_and_leaves_gaps_empty():
    assert spreadsheets.as_csv(ROWS).splitlines()[1:] == ['"\'=1+1",3,0.25', '"","",""']


def test_a_workbook_needs_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    content = spreadsheets.as_workbook({"people": ROWS}, float_format="0.00%")
    row = openpyxl.load_workbook(io.BytesIO(content))["people"][2]
    assert [(cell.value, cell.data_type) for cell in row] == [("=1+1", "s"), (3, "n"), (0.25, "n")]
    assert [cell.number_format for cell in row[1:]] == ["General", "0.00%"]
