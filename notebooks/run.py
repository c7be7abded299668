"""Runs the notebooks that are named, and stores their outputs in them."""

import os
import sys
import tempfile

import nbformat
from nbclient import NotebookClient

# Neither a progress bar nor a live widget means anything in a stored notebook.
NO_BARS = "--InteractiveShellApp.exec_lines=import thousand.system.progress as _p; _p.DELAY = 1e999"
WIDGET = "application/vnd.jupyter.widget-view+json"


def run(path: str) -> None:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        extra_arguments=[NO_BARS, "--IPKernelApp.log_level=ERROR"],
        record_timing=False,
        store_widget_state=False,
    )
    with tempfile.TemporaryDirectory() as home:  # It holds nobody's saved games or settings.
        client.execute(env=os.environ | {"THOUSAND_HOME": home})
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            output.get("data", {}).pop(WIDGET, None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        run(name)
