"""The board: what its buttons do."""

import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from thousand.core.dice import MAX_SEED
from thousand.core.records import Record
from thousand.errors import ThousandError
from thousand.language.message import message_of
from thousand.play import opening
from thousand.play.notebook import markup
from thousand.play.notebook.background import Background
from thousand.play.notebook.felt import Felt, Scene, show
from thousand.play.notebook.settings_panel import SettingsPanel
from thousand.play.notebook.shelf import Shelf
from thousand.play.session import Session
from thousand.play.settings import Settings
from thousand.roster.loading import StrategyLike
from thousand.text.words import Words

_HANDOVER = 0.6  # seconds, which outlast a double click


class Board(widgets.VBox):  # type: ignore[misc]
    """A table to play at. `record` is the game on it, for `review` or to save.

    Bots play in a thread of their own, so every change and every drawing holds the lock.
    """

    def __init__(
        self,
        say: Words,
        settings: Settings,
        session: Session,
        bots: Sequence[StrategyLike],
        save: Path | None,
        pause: float,
    ) -> None:
        self._say, self._settings, self._scene = say, settings, Scene(session)
        self._save, self._pause, self._seed = save, pause, session.game.seed
        self._lock, self._background = threading.RLock(), Background(say.lang, self._job_done)
        self._felt, self._shelf = Felt(say, self._die_pressed), Shelf(say, bots)
        self._panel = SettingsPanel(say, settings)
        self._pressed = False  # until then the keyboard is the notebook's, and is left alone
        actions = {
            "roll": self._roll,
            "bank": self._bank,
            "hint": self._hint,
            "new": self._ask_for_new_game,
            "settings": self._panel.toggle,
            "pause": self._stop_bots,
            "resume": self._continue,
            "open": lambda: self._open(self._shelf.choice.value),
            "yes": lambda: None,
            "no": lambda: None,
        }
        for name, action in actions.items():
            self._bind(name, action)
        self._older = widgets.HBox([self._shelf.choice, self._felt.buttons["open"]])
        parts = [self._felt.widget, self._felt.menu, self._panel.widget, self._felt.notes]
        super().__init__([widgets.HTML(markup.style()), *parts, self._older.add_class("th-older")])
        self.add_class("th-board")

        with self._lock:
            if not (save or session.path):
                self._scene.offered = self._shelf.latest()
            self._background.start(self._find_older)
            self._begin()
            self._draw()
        self._background.settle(session.game.rules)

    @property
    def record(self) -> Record:
        return self._scene.session.record

    def __repr__(self) -> str:
        return "<A Thousand board: run this cell in Jupyter to play>"

    def _bind(self, name: str, action: Callable[[], None]) -> None:
        def clicked(button: Any) -> None:
            with self._lock:
                if button.disabled:  # a second click that was already on its way
                    return
                scene, self._pressed = self._scene, True
                on_yes, scene.on_yes = scene.on_yes, None
                scene.problem, scene.wants_hint = "", False
                try:
                    (on_yes if name == "yes" and on_yes else action)()
                except ThousandError as error:
                    scene.problem = message_of(error)
                finally:
                    self._draw()
                if name not in ("hint", "settings"):
                    self._felt.focus(self._scene)
            self._background.settle(self.record.rules)

        self._felt.buttons[name].on_click(clicked)

    def _die_pressed(self) -> None:
        with self._lock:
            self._felt.draw_buttons(self._scene)

    def _roll(self) -> None:
        scene, session = self._scene, self._scene.session
        if scene.offered:
            scene.on_yes = self._decline_and_roll
            return
        if not session.bot:
            if session.game.position.roll:
                session.play(self._felt.moves(session)["roll"])
            if session.roll().outcome != "scored" and not session.bot:
                self._hand_over()
        self._start_bots()

    def _decline_and_roll(self) -> None:
        self._scene.offered = None
        self._shelf.clear_notes()
        self._roll()

    def _hand_over(self) -> None:
        """Hold Roll for a moment, or the second half of a double click rolls for the other."""
        scene = self._scene
        scene.handing_over = True

        def release() -> None:
            time.sleep(_HANDOVER)
            with self._lock:
                scene.handing_over = False
                self._give_back()

        self._background.start(release, awaited=False)

    def _bank(self) -> None:
        self._scene.session.play(self._felt.moves(self._scene.session)["bank"])
        self._start_bots()

    def _hint(self) -> None:
        self._scene.wants_hint = True

    def _ask_for_new_game(self) -> None:
        scene, game = self._scene, self._scene.session.game
        if scene.offered or (game.history and not game.over):
            scene.on_yes = self._new_game
        else:
            self._new_game()

    def _new_game(self) -> None:
        self._seed = (self._seed + 1) & MAX_SEED
        self._lay(Session.new(self._settings, self._say, self._seed, self._save))

    def _continue(self) -> None:
        if self._scene.offered:
            self._open(self._scene.offered.path)

    def _open(self, path: Path | None) -> None:
        if path:
            session, bots = self._shelf.open(path)
            opening.follow(self._settings, session, bots)
            self._panel.refresh()
            self._lay(session)

    def _lay(self, session: Session) -> None:
        """Put another game on the table."""
        self._stop_bots()
        self._shelf.clear_notes()
        self._shelf.put_back(self._scene.session)
        self._scene = Scene(session)
        self._begin()

    def _begin(self) -> None:
        session = self._scene.session
        if any(bot and bot.is_built_in and bot.name == "optimal" for bot in session.bots):
            self._background.solve(session.game.rules)  # while the person takes the first turn
        else:
            self._background.solve_if_quick(session.game.rules)
        if not self._scene.offered:
            self._start_bots()

    def _start_bots(self) -> None:
        scene, session = self._scene, self._scene.session
        if session.bot and not session.game.over:
            scene.bots_run = token = object()
            is_a_show = self._pause > 0 and (all(session.bots) or not self._pressed)
            self._background.start(lambda: self._play_bots(scene, token), awaited=not is_a_show)

    def _stop_bots(self) -> None:
        self._scene.bots_run = None

    def _play_bots(self, scene: Scene, token: object) -> None:
        session = scene.session
        try:
            while True:
                time.sleep(self._pause)
                with scene.thinking:
                    move = session.think() if scene.bots_run is token else None
                with self._lock:
                    if scene.bots_run is not token:
                        return
                    if move:
                        session.play(move)
                    else:
                        session.roll()
                    if session.game.over or not session.bot:
                        scene.bots_run = None
                        self._give_back()
                        return
                    self._draw()
        finally:
            with self._lock:
                if scene.bots_run is token:  # the bot has failed; Roll asks it again
                    scene.bots_run = None

    def _give_back(self) -> None:
        """A wait is over, and it is for a person to act."""
        self._draw()
        busy = self._scene.on_yes or self._panel.is_open or all(self._scene.session.bots)
        if self._pressed and not busy:
            self._felt.focus(self._scene)

    def _find_older(self) -> None:
        games = self._shelf.find_older()
        with self._lock:
            self._shelf.add(games)

    def _job_done(self, problem: str) -> None:
        with self._lock:
            self._scene.problem = problem or self._scene.problem
            self._draw()

    def _draw(self) -> None:
        scene, game = self._scene, self._scene.session.game
        if scene.wants_hint or game.over:
            self._background.solve(game.rules)
        notes = self._shelf.notes if scene.offered or not game.history else []
        solving = self._background.progress if self._background.is_solving(game.rules) else None
        self._felt.draw(scene, solving, notes)
        show(self._older, self._shelf.show(scene.session.path))
