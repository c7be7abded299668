"""The notebooks run, and their words agree with their outputs."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent.parent / "notebooks"
FIGURE = re.compile(r"\d+\.\d+")
each_notebook = pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem
)


def unfounded_figures(path):
    """Return the decimal figures in a notebook's words that none of its outputs shows."""
    said, shown = "", ""
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            said += "".join(cell["source"]) + "\n"
        for output in cell.get("outputs", ()):
            assert output["output_type"] != "error"
            assert output.get("name") != "stderr"
            shown += "".join(output.get("text") or output["data"]["text/plain"]) + "\n"
    assert FIGURE.search(said)
    return set(FIGURE.findall(said)) - set(FIGURE.findall(shown))


@each_notebook
def test_the_stored_outputs(path):
    assert unfounded_figures(path) == set()
    text = path.read_text("utf-8")
    assert "assert " in text
    assert not re.search(r"/(tmp|home|Users)/|import solvers|from (thousand|solvers)", text)


@pytest.mark.slow
@each_notebook
def test_a_fresh_run(path, tmp_path):
    fresh = Path(shutil.copy(path, tmp_path))
    subprocess.run([sys.executable, FOLDER / "run.py", fresh], check=True, timeout=600)
    assert unfounded_figures(fresh) == set()
