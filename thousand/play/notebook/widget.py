"""The board as a widget: it passes the browser's messages on, and answers each with a page."""

from importlib import resources
from typing import Any

import anywidget
import traitlets

from thousand.core.records import Record
from thousand.play.notebook.controller import Controller
from thousand.play.notebook.page import draw_page

_FILES = resources.files(__package__)


class Board(anywidget.AnyWidget):  # type: ignore[misc]
    """A board to play at. `record` is the game on it, for `review` or to save."""

    _esm = _FILES.joinpath("board.js").read_text(encoding="utf-8")
    _css = _FILES.joinpath("board.css").read_text(encoding="utf-8")
    _page = traitlets.Dict().tag(sync=True)

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.on_msg(self._receive)
        self._draw()

    @property
    def record(self) -> Record:
        return self._controller.state.session.record

    def __repr__(self) -> str:
        return "<A Thousand board: run this cell in Jupyter to play>"

    def _receive(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        try:
            self._controller.handle(**message)
        finally:
            self._draw()

    def _draw(self) -> None:
        """Send a new page to `board.js`, which sends a tick back after `wake` seconds."""
        self._controller.start_jobs()
        self._page = {
            "wake": self._controller.next_tick(),
            "html": draw_page(self._controller),
            "step": self._controller.step,
            "serial": self._page.get("serial", 0) + 1,  # This makes even an equal page be sent.
        }
