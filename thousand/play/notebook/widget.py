"""The board as a widget.

It hands each message from `board.js` to the `Controller`, and answers with a new page of HTML. The
templates escape all text, so a player's name never becomes markup.
"""

from importlib import resources
from typing import Any

import anywidget
import jinja2
import traitlets

from thousand.core.positions import MAX_SEATS
from thousand.core.records import Record
from thousand.language.message import translated
from thousand.play import PIPS, house_rules
from thousand.play.notebook.controller import QUICK_RULES, Controller
from thousand.play.notebook.game_view import GameView
from thousand.text import advice, effects, reviews, rules

_FILES = resources.files(__package__)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("thousand.play.notebook"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(translated=translated, percent=lambda share: f"{share:.1%}")
_TEMPLATES.globals.update(MAX_SEATS=MAX_SEATS, PIPS=PIPS, QUICK_RULES=QUICK_RULES)
_TEMPLATES.globals.update(
    advice=advice, effects=effects, house_rules=house_rules, reviews=reviews, rules_text=rules
)


def _draw_page(controller: Controller) -> str:
    say, state = controller.say, controller.state
    return _TEMPLATES.get_template("page.html").render(
        board=controller, say=say, state=state, game=state.game, view=GameView(controller)
    )


class Board(anywidget.AnyWidget):  # type: ignore[misc]
    """A board to play at. `record` is the game on it, for `review` or to save."""

    # anywidget runs `_esm` in the browser, styles it with `_css`, and sends it every new `_page`.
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
        """Handle a message from the browser. ipywidgets calls this, with these three arguments."""
        try:
            self._controller.handle(**message)
        finally:
            self._draw()

    def _draw(self) -> None:
        """Send a new page to `board.js`."""
        self._controller.start_jobs()
        self._page = {
            "wake": self._controller.next_tick(),  # The browser asks again after these seconds.
            "html": _draw_page(self._controller),
            "step": self._controller.version,  # Each press returns this, so stale ones show.
            "serial": self._page.get("serial", 0) + 1,  # This makes even an equal page be sent.
        }
