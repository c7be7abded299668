"""The notebook board's settings."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from thousand.errors import ThousandError
from thousand.play.notebook import markup
from thousand.play.settings import Settings
from thousand.roster.loading import strategy
from thousand.roster.names import BUILT_IN
from thousand.strategies.base import name_of
from thousand.text.words import Words

_LOT = -1  # a dropdown takes None for "nothing chosen"
_LEVELS = ("easy", "medium", "hard", "optimal")


def settings_panel(say: Words, settings: Settings) -> Any:
    """Widgets that change `settings`, and remember them."""
    note = widgets.HTML(markup.lines([say("board.next")], "th-log"))

    def bound(widget: Any, change: Callable[[Any], None]) -> Any:
        def changed(event: Any) -> None:
            text, before = say("board.next"), settings.as_stored()
            try:
                change(event.new)
                settings.remember(before)
            except (OSError, ThousandError) as error:
                text = say("not_saved", cause=error)
            note.value = markup.lines([text], "th-log")

        widget.observe(changed, "value")
        widget.style.description_width, widget.layout.width = "95px", "48%"
        return widget

    def seat_row(seat: int) -> Any:
        own = settings.bots[seat]
        bots = [None, *dict.fromkeys([*_LEVELS, *BUILT_IN, own or "easy"])]
        labels = [name_of(strategy(bot)) if bot else say("settings.person") for bot in bots]
        name = widgets.Text(
            settings.names[seat],
            description=say("settings.name", seat=seat + 1),
            continuous_update=False,
        )
        who = widgets.Dropdown(
            options=[(label, place) for place, label in enumerate(labels)],
            value=bots.index(own),
            description=say("settings.bot", seat=seat + 1),
        )
        return widgets.HBox(
            [
                bound(name, lambda text: settings.rename(seat, text.strip())),
                bound(who, lambda place: settings.bots.__setitem__(seat, bots[place])),
            ]
        )

    def switch(name: str) -> Any:
        box = widgets.Checkbox(getattr(settings, name), description=say(f"settings.{name}"))
        return bound(box, lambda on: setattr(settings, name, on))

    seats = [(say("settings.seat", seat=seat + 1), seat) for seat in range(2)]
    first = widgets.Dropdown(
        options=[*seats, (say("settings.lot"), _LOT)],
        value=_LOT if settings.first is None else settings.first,
        description=say("settings.first"),
    )
    bound(first, lambda seat: setattr(settings, "first", None if seat == _LOT else seat))
    rows = [seat_row(0), seat_row(1), first, widgets.HBox([switch("start"), switch("trap")]), note]
    return widgets.Accordion([widgets.VBox(rows)], titles=[say("settings")])
