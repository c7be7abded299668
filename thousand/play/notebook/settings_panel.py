"""The notebook board's settings."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from thousand.core.switches import SWITCHES
from thousand.errors import ThousandError
from thousand.language.message import Message, message_of
from thousand.play.notebook import markup
from thousand.play.notebook.felt import show
from thousand.play.settings import RULE_SETS, TOGGLES, Settings
from thousand.roster.loading import StrategyLike, strategy
from thousand.roster.names import BUILT_IN
from thousand.strategies.base import name_of
from thousand.text.words import Words

_LOT = -1  # a dropdown takes None for "nothing chosen"
_LEVELS = ("easy", "medium", "hard", "optimal")


class SettingsPanel:
    """Widgets that change `settings`, and remember them. It is closed at first."""

    def __init__(self, say: Words, settings: Settings) -> None:
        self._say, self._settings = say, settings
        self._bots: list[StrategyLike | None] = [None, *dict.fromkeys([*_LEVELS, *BUILT_IN])]
        self.is_open = self._refreshing = False
        self._note = widgets.HTML()
        self._names, self._seats = zip(*map(self._seat, range(2)), strict=True)

        seats = [(say("settings.seat", seat=seat + 1), seat) for seat in range(2)]
        self._first = self._bound(
            widgets.Dropdown(
                options=[*seats, (say("settings.lot"), _LOT)], description=say("settings.first")
            ),
            lambda some, seat: some.begin_with(None if seat == _LOT else seat),
        )
        self._rule_set = widgets.Dropdown(description=say("settings.rule_set"))
        self._rule_set.observe(self._rule_set_chosen, "value")
        self._file = self._bound(
            widgets.Text(description=say("settings.file"), continuous_update=False),
            lambda some, path: some.choose_rules(path.strip().strip("\"'") or RULE_SETS[0]),
        )
        self._boxes = {name: self._box(name) for name in TOGGLES}

        players = [part for pair in zip(self._names, self._seats, strict=True) for part in pair]
        fields = [*players, self._first, self._rule_set, self._file]
        rules = [
            widgets.VBox(
                [box, widgets.HTML(markup.lines(say.each([SWITCHES[name].about]), "th-about"))]
            )
            for name, box in self._boxes.items()
        ]
        grids = [widgets.Box(parts).add_class("th-grid") for parts in (fields, rules)]
        self.widget = widgets.VBox([grids[0], self._note, grids[1]]).add_class("th-settings")
        show(self.widget, self.is_open)
        self.refresh()

    def toggle(self) -> None:
        self.is_open = not self.is_open
        show(self.widget, self.is_open)

    def _seat(self, seat: int) -> tuple[Any, Any]:
        say = self._say
        name = widgets.Text(
            description=say("settings.name", seat=seat + 1), continuous_update=False
        )
        who = widgets.Dropdown(description=say("settings.bot", seat=seat + 1))
        return (
            self._bound(name, lambda some, text: some.rename(seat, text.strip())),
            self._bound(who, lambda some, place: some.seat(seat, self._bots[place])),
        )

    def _box(self, name: str) -> Any:
        (label,) = self._say.each([SWITCHES[name].label])
        box = widgets.Checkbox(description=label, indent=False)
        return self._bound(box, lambda some, on: some.toggle(name, on))

    def _bound(self, widget: Any, change: Callable[[Settings, Any], None]) -> Any:
        widget.observe(lambda event: self._apply(lambda some: change(some, event.new)), "value")
        return widget

    def _rule_set_chosen(self, event: Any) -> None:
        if event.new in RULE_SETS:
            self._apply(lambda some: some.choose_rules(event.new))
        show(self._file, event.new == "file")

    def _apply(self, change: Callable[[Settings], None]) -> None:
        if self._refreshing:
            return
        try:
            change(self._settings)
        except ThousandError as error:
            self.refresh(message_of(error))
            return
        try:
            self._settings.remember(change)
        except (OSError, ThousandError) as error:
            self.refresh(Message("not_saved", cause=message_of(error)))
        else:
            self.refresh()

    def refresh(self, problem: str = "") -> None:
        """Show the settings as they are. A file's name that was refused stays, to be mended."""
        say, settings, self._refreshing = self._say, self._settings, True
        self._bots += [bot for bot in settings.bots if bot not in self._bots]
        labels = [say("settings.person"), *(self._label(bot) for bot in self._bots if bot)]
        for seat, (name, who) in enumerate(zip(self._names, self._seats, strict=True)):
            name.value = settings.names[seat]
            _offer(who, [(label, place) for place, label in enumerate(labels)])
            who.value = self._bots.index(settings.bots[seat])
        self._first.value = _LOT if settings.first is None else settings.first
        if not (problem and self._rule_set.value == "file"):
            sets = dict.fromkeys([*RULE_SETS, "file", settings.rule_set])
            _offer(self._rule_set, [(say(f"rule_set.{name}"), name) for name in sets])
            self._rule_set.value, self._file.value = settings.rule_set, settings.rules_file or ""
        show(self._file, self._rule_set.value == "file")
        for name, box in self._boxes.items():
            needs = SWITCHES[name].needs
            box.value = bool(getattr(settings.rules, name))
            box.disabled = bool(needs) and not getattr(settings.rules, needs)
        told = markup.lines([say("board.next"), say.rules(settings.rules)], "th-about")
        self._note.value = markup.lines(say.each([problem] if problem else []), "th-problem") + told
        self._refreshing = False

    def _label(self, bot: StrategyLike) -> str:
        return self._say.bot(bot) if isinstance(bot, str) else name_of(strategy(bot))


def _offer(dropdown: Any, options: list[tuple[str, Any]]) -> None:
    if tuple(options) != dropdown.options:  # new options would take the keyboard's place away
        dropdown.options = tuple(options)
