"""The board's widgets, and how they show a game. `Board` says what the buttons do."""

import dataclasses
import threading
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from thousand.core.moves import Move
from thousand.core.saved_games import SavedGame
from thousand.errors import IllegalMoveError
from thousand.language.message import Message
from thousand.play.notebook import markup
from thousand.play.notebook.dice_row import DiceRow
from thousand.play.session import Session
from thousand.solving import coach
from thousand.solving.solution import is_ready
from thousand.text import reviews
from thousand.text.advice import advice_rows
from thousand.text.words import Words

_LOG_LINES = 8
_LABELS = {"new": "new", "settings": "settings"} | {
    name: f"button.{name}"
    for name in ("roll", "bank", "hint", "resume", "yes", "no", "pause", "open")
}


@dataclasses.dataclass
class Scene:
    """All that is on the board."""

    session: Session
    offered: SavedGame | None = None  # an unfinished game, to continue
    on_yes: Callable[[], None] | None = None  # set while the question is open
    bots_run: object = None  # a token that the thread which plays for them holds
    # A bot that was paused in mid-thought must not be asked again until it has answered.
    thinking: threading.Lock = dataclasses.field(default_factory=threading.Lock)
    handing_over: bool = False
    wants_hint: bool = False
    problem: str = ""


def show(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


class Felt:
    """Whatever stands above the buttons has a fixed height, so that they never move."""

    def __init__(self, say: Words, die_pressed: Callable[[], None]) -> None:
        self._say = say
        self._review: tuple[Session, str] | None = None
        self.dice = DiceRow(say, die_pressed)
        self.buttons = {name: widgets.Button(description=say(key)) for name, key in _LABELS.items()}
        self.buttons["resume"].add_class("th-main")
        self._scores, self._status, self._why, self.notes = (widgets.HTML() for _ in range(4))
        self._prompt = widgets.HTML()
        self._prompt.tabbable = False  # so that it can hold the focus while a bot plays
        self._answers = self._row("resume", "yes", "no")
        parts = [
            self._scores,
            widgets.VBox([self._prompt, self._answers]).add_class("th-stage"),
            self.dice.widget,
            self._row("roll", "bank", "hint"),
            widgets.VBox([self._status, self._why]).add_class("th-messages"),
        ]
        self.widget = widgets.VBox(parts).add_class("th-felt")
        self.menu = self._row("new", "settings", "pause").add_class("th-menu")

    def _row(self, *names: str) -> Any:
        return widgets.HBox([self.buttons[name] for name in names]).add_class("th-buttons")

    def moves(self, session: Session) -> dict[str, Move]:
        """What the buttons would play. A bank takes the dice chosen only where the rules let it."""
        chosen = self.dice.chosen(session.game.position.roll)
        bank = {"bank": Move(keep=chosen if session.game.rules.partial_bank else (), bank=True)}
        return {"roll": Move(keep=chosen)} | bank if chosen else bank

    def focus(self, scene: Scene) -> None:
        """Put the keyboard where the next step is: a disabled button would drop it."""
        roll, die = self.buttons["roll"], self.dice.first_enabled()
        if scene.on_yes or scene.offered:
            target = self.buttons["no" if scene.on_yes else "resume"]
        else:
            target = die or (self._prompt if roll.disabled else roll)
        if hasattr(target, "focus"):  # since ipywidgets 8
            target.focus()

    def draw(self, scene: Scene, solving: tuple[float, str] | None, notes: list[str]) -> None:
        """`solving` is the share of the solve that is done and the time left, if one is running."""
        session, say, game = scene.session, self._say, scene.session.game
        names, ready = session.names(say), is_ready(game.rules)
        caption = (
            "board.chance" if ready else "board.chance.soon" if solving else "board.chance.later"
        )
        self._scores.value = markup.seats(say, session.record, game) + markup.odds(
            say(caption), coach.chance_in(game) if ready else None
        )
        self._prompt.value = markup.prompt(*self._headline(scene))
        self.dice.draw(session)
        self.draw_buttons(scene)

        told = [say.event(game.rules, event, names) for event in game.history[-40:]]
        log = [" ".join(sentences) for sentences in told if sentences]
        self._status.value = markup.status(told[-1] if told else [])
        if session.trouble:
            notes = [Message("not_saved", cause=session.trouble), *notes]
        html = markup.lines(say.each(filter(None, [scene.problem, *notes])), "th-problem")
        if solving and (scene.wants_hint or game.over or session.bot):
            done = ", ".join(say.each(filter(None, [f"{solving[0]:.0%}", solving[1]])))
            html += markup.lines([say("work.solving_once"), done], "th-solving")
        if scene.wants_hint and ready:
            html += markup.table(advice_rows(say, game.position.turn, session.hint()))
            html += markup.lines([session.why(say)], "th-reason")
        if game.over and ready:
            html += self._reviewed(session)
        html += markup.log(log[: -_LOG_LINES - 1 : -1] or [say.rules(game.rules)])
        self.notes.value = f'<div class="th-notes">{html}</div>'

    def _headline(self, scene: Scene) -> tuple[str, str]:
        say, game, names = self._say, scene.session.game, scene.session.names(self._say)
        if scene.on_yes:
            return say("board.sure"), ""
        if scene.offered:
            return "", say(
                "unfinished", scores=say.scores(scene.offered.record, scene.offered.game)
            )
        if game.over:
            return say.ending(game, names), ""
        now = game.position
        details = [say("held", turn=now.turn), *say.needs(game.rules, now)]
        return say("turn", name=names[now.to_move]), "; ".join(details)

    def _reviewed(self, session: Session) -> str:
        if self._review is None or self._review[0] is not session:
            found = reviews.renamed(self._say, coach.review(session.game), session.record)
            self._review = session, markup.review(self._say, found)
        return self._review[1]

    def draw_buttons(self, scene: Scene) -> None:
        say, reasons, session = self._say, self._reasons(scene), scene.session
        buttons, game = self.buttons, session.game
        by_reason: dict[str, list[str]] = {}
        for name in ("roll", "bank", "hint"):
            buttons[name].disabled, buttons[name].tooltip = name in reasons, reasons.get(name, "")
            if name in reasons:
                by_reason.setdefault(reasons[name], []).append(say(f"button.{name}"))
        if scene.offered:
            buttons["roll"].remove_class("th-main")
        else:
            buttons["roll"].add_class("th-main")
        show(buttons["resume"], scene.offered and not scene.on_yes)
        show(buttons["yes"], scene.on_yes)
        show(buttons["no"], scene.on_yes)
        show(buttons["pause"], all(session.bots))
        buttons["pause"].disabled = not scene.bots_run

        why = [f"{', '.join(names)}: {reason}" for reason, names in by_reason.items()]
        if session.bot and "roll" not in reasons and not scene.offered:
            why = [say("board.paused")]
        if game.position.roll and not session.bot:
            legal = (
                game.check(m) for name, m in self.moves(session).items() if name not in reasons
            )
            offers = (say.offer(game.rules, game.position, move) for move in legal)
            why += [f"{offer[0].upper()}{offer[1:]}." for offer in offers]
        self._why.value = markup.lines([] if game.over else why, "th-why")

    def _reasons(self, scene: Scene) -> dict[str, str]:
        """Why each disabled button is so."""
        say, session, game = self._say, scene.session, scene.session.game
        every, but_roll = ("roll", "bank", "hint"), ("bank", "hint")
        if game.over:
            return dict.fromkeys(every, say("refused.over") + ".")
        if scene.handing_over:
            return dict.fromkeys(every, say("board.handover"))
        if session.bot:
            return dict.fromkeys(every if scene.bots_run else but_roll, say("board.wait"))
        if not game.position.roll:
            return dict.fromkeys(but_roll, say("refused.roll_first") + ".")
        moves = self.moves(session)
        reasons = {} if "roll" in moves else {"roll": say("board.pick")}
        if all(move.bank for move in game.legal_moves()):  # no choice of dice would help
            moves["roll"] = Move(keep=game.legal_moves()[0].keep)
        for name, move in moves.items():
            try:
                game.check(move)
            except IllegalMoveError as error:
                reasons[name] = say.refusal(game.rules, error)
        return reasons
