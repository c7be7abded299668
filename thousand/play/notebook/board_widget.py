"""The game as ipywidgets."""

import contextlib
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from thousand.core.dice import MAX_SEED
from thousand.core.game import Event
from thousand.core.moves import Move
from thousand.core.records import Record
from thousand.core.rules import MAX_DICE
from thousand.core.scoring import Faces, keeps
from thousand.errors import IllegalMoveError, ThousandError
from thousand.play import saves
from thousand.play.notebook import markup
from thousand.play.notebook.settings_panel import settings_panel
from thousand.play.session import Session
from thousand.play.settings import Settings
from thousand.solving import coach
from thousand.text.advice import advice_rows
from thousand.text.words import Words

_LOG_LINES = 6


class Board(widgets.VBox):  # type: ignore[misc]
    """A table to play at. `record` is the game on it, for `review` or to save."""

    def __init__(
        self, say: Words, settings: Settings, session: Session, save: Path | None, pause: float
    ) -> None:
        self._say, self._settings, self._session = say, settings, session
        self._save, self._pause, self._seed = save, pause, session.game.seed
        self._hint = self._problem = ""
        self._drawing = False
        self._waiting: Session | None = None
        if not (save or session.record.events):
            with contextlib.suppress(ThousandError):  # damaged, or with a bot that is not built in
                found = saves.unfinished()
                self._waiting = Session.resume(*found) if found and not found[0].real_dice else None

        self._scores, self._status, self._why, self._notes = (widgets.HTML() for _ in range(4))
        self._dice = [widgets.ToggleButton() for _ in range(MAX_DICE)]
        for die in self._dice:
            die.observe(lambda _: None if self._drawing else self._draw_buttons(), "value")
        self._buttons = {
            "roll": self._button("button.roll", self._roll),
            "bank": self._button("button.bank", self._bank),
            "hint": self._button("button.hint", self._give_hint),
            "new": self._button("new", self._new_game),
            "resume": self._button("button.resume", self._resume),
        }
        self._buttons["roll"].add_class("th-main")
        dice = widgets.HBox(self._dice).add_class("th-dice")
        buttons = widgets.HBox(list(self._buttons.values())).add_class("th-buttons")
        felt = widgets.VBox([self._scores, self._status, dice, buttons, self._why])
        parts = [felt.add_class("th-felt"), self._notes, settings_panel(say, settings)]
        super().__init__([widgets.HTML(markup.style()), *parts])
        self.add_class("th-board")
        self._draw()

    @property
    def record(self) -> Record:
        return self._session.record

    def __repr__(self) -> str:
        return "<A Thousand board: run this cell in Jupyter to play>"

    def _button(self, key: str, action: Callable[[], None]) -> Any:
        def clicked(button: Any) -> None:
            if button.disabled:  # a second click that was already on its way
                return
            self._hint = self._problem = ""
            try:
                action()
            except ThousandError as error:
                self._problem = str(error)
            finally:
                self._draw(keep_choice=bool(self._hint))

        button = widgets.Button(description=self._say(key))
        button.on_click(clicked)
        return button

    def _chosen(self) -> Faces:
        roll = self._session.game.position.roll
        return tuple(face for face, die in zip(roll, self._dice, strict=False) if die.value)

    def _roll(self) -> None:
        self._waiting = None
        if not self._session.bot:
            if self._session.game.position.roll:
                self._session.play(Move(keep=self._chosen()))
            self._session.roll()
        self._let_bots_play()

    def _bank(self) -> None:
        self._session.play(self._moves()["bank"])
        self._let_bots_play()

    def _moves(self) -> dict[str, Move]:
        """What the buttons would play. A bank takes the dice chosen only where the rules let it."""
        chosen, any_keep = self._chosen(), self._session.game.rules.partial_bank
        bank = {"bank": Move(keep=chosen if any_keep else (), bank=True)}
        return {"roll": Move(keep=chosen)} | bank if chosen else bank

    def _give_hint(self) -> None:
        session = self._session
        self._hint = markup.table(
            advice_rows(self._say, session.game.position.turn, session.hint())
        )

    def _new_game(self) -> None:
        self._seed = (self._seed + 1) & MAX_SEED
        self._session = Session.new(self._settings, self._say, self._seed, self._save)
        self._waiting = None
        self._let_bots_play()

    def _resume(self) -> None:
        self._session, self._waiting = self._waiting or self._session, None
        self._let_bots_play()

    def _let_bots_play(self) -> None:
        while self._session.bot and not self._session.game.over:
            self._draw(busy=True)
            time.sleep(self._pause)
            self._session.advance(roll_for_people=False)

    def _draw(self, *, busy: bool = False, keep_choice: bool = False) -> None:
        session, say, game = self._session, self._say, self._session.game
        last = game.history[-1] if game.history else None
        self._scores.value = markup.scores(say, game, session.names, coach.chance_in(game))
        if game.over:
            self._status.value = markup.status(say.ending(game, session.names), "")
        else:
            turn = say("turn", name=session.names[game.position.to_move])
            needs = "; ".join([turn, *say.needs(game.rules, game.position)])
            told = (
                " ".join(say.event(game.rules, last, session.names)) if last else say("new")
            ) or say("held", turn=game.position.turn)
            self._status.value = markup.status(told, needs)
        if not keep_choice:
            self._draw_dice(last)
        self._draw_buttons(busy)

        log = [
            text
            for event in game.history[-40:]
            if (text := " ".join(say.event(game.rules, event, session.names)))
        ]
        problems = [self._problem, session.trouble and say("not_saved", cause=session.trouble)]
        notes = markup.lines(filter(None, problems), "th-problem") + self._hint
        if game.over:
            notes += markup.review(say, coach.review(session.record))
        else:
            notes += markup.lines(log[: -_LOG_LINES - 1 : -1] or [say.rules(game.rules)], "th-log")
        self._notes.value = f'<div class="th-notes">{notes}</div>'

    def _draw_dice(self, last: Event | None) -> None:
        game = self._session.game
        roll = last.roll if last else tuple(range(1, game.rules.dice + 1))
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
                die._dom_classes = ("th-die", f"th-face-{face}", *["th-idle"] * idle)
                die.disabled = face not in scoring or bool(self._session.bot)
                die.tooltip = self._say("board.idle") if waiting and idle else ""
        self._drawing = False

    def _draw_buttons(self, busy: bool = False) -> None:
        say, reasons = self._say, self._reasons(busy)
        for name, button in self._buttons.items():
            button.disabled, button.tooltip = name in reasons, reasons.get(name, "")
        self._buttons["resume"].layout.display = None if self._waiting else "none"
        by_reason: dict[str, list[str]] = {}
        for name in ("roll", "bank", "hint"):
            if name in reasons:
                by_reason.setdefault(reasons[name], []).append(say(f"button.{name}"))
        why = [f"{', '.join(names)}: {reason}" for reason, names in by_reason.items()]
        game = self._session.game
        if game.position.roll and not self._session.bot:
            moves = (
                game.check(move) for name, move in self._moves().items() if name not in reasons
            )
            why += [say.offer(game.rules, game.position, move).capitalize() + "." for move in moves]
        if self._waiting:
            why.append(say.unfinished(self._waiting.record))
        self._why.value = markup.lines(why, "th-why")

    def _reasons(self, busy: bool) -> dict[str, str]:
        """Why each disabled button is so."""
        say, game = self._say, self._session.game
        if game.over:
            return dict.fromkeys(("roll", "bank", "hint"), say("refused.over") + ".")
        if busy:
            return dict.fromkeys(self._buttons, say("board.wait"))
        if self._session.bot:  # Roll sets it going
            return dict.fromkeys(("bank", "hint"), say("board.wait"))
        if not game.position.roll:
            return dict.fromkeys(("bank", "hint"), say("refused.roll_first") + ".")
        reasons = {} if self._chosen() else {"roll": say("board.pick")}
        for name, move in self._moves().items():
            try:
                game.check(move)
            except IllegalMoveError as error:
                reasons[name] = say.refusal(game.rules, error)
        return reasons
