"""The board's dice, which a person presses to keep."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from thousand.core.rules import MAX_DICE
from thousand.core.scoring import Faces, keeps
from thousand.play.session import Session
from thousand.text.words import Words


class DiceRow:
    def __init__(self, say: Words, pressed: Callable[[], None]) -> None:
        self._say, self._drawing = say, False
        self._shown: tuple[Session, int] | None = None
        self._dice = [widgets.ToggleButton() for _ in range(MAX_DICE)]
        for die in self._dice:
            die.observe(lambda _: None if self._drawing else pressed(), "value")
        self.widget = widgets.HBox(self._dice).add_class("th-dice")

    def chosen(self, roll: Faces) -> Faces:
        return tuple(face for face, die in zip(roll, self._dice, strict=False) if die.value)

    def first_enabled(self) -> Any:
        return next((die for die in self._dice if not die.disabled), None)

    def draw(self, session: Session) -> None:
        """Lay out the last roll. The person's choice stays until the game moves on."""
        game = session.game
        if self._shown == (session, len(game.history)):
            return
        self._shown, last = (session, len(game.history)), next(reversed(game.history), None)
        roll = last.roll if last and last.roll else tuple(range(1, game.rules.dice + 1))
        waiting = bool(game.position.roll)
        found = keeps(game.rules.scoring, tuple(sorted(roll))) if waiting else ()
        scoring = {face for keep in found for face in keep.faces}
        kept = list(last.move.keep) if last and last.move else []
        self._drawing = True
        for place, die in enumerate(self._dice):
            face = roll[place] if place < len(roll) else 0
            with die.hold_sync():
                die.layout.display = None if face else "none"
                die.description, die.value = str(face), face in kept
                if die.value:
                    kept.remove(face)
                idle = not (face in scoring or die.value)
                die._dom_classes = ("th-die", f"th-face-{face}", "th-idle" if idle else "th-live")
                die.disabled = face not in scoring or bool(session.bot)
                die.tooltip = self._say("board.idle") if waiting and idle else ""
        self._drawing = False
