"""The game in a terminal."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path

from thousand.core.dice import MAX_SEED
from thousand.core.moves import Move
from thousand.core.records import Record
from thousand.errors import IllegalMoveError, InvalidInputError
from thousand.language.message import Message, message_of
from thousand.play import opening, saves
from thousand.play.session import Session, own_bots
from thousand.play.settings import Settings
from thousand.play.terminal import commands, menus, shell
from thousand.play.terminal.display import GameDisplay
from thousand.play.terminal.screen import Leave, Screen
from thousand.solving.coach import review
from thousand.system.text import locale_language, printable
from thousand.text import reviews


class Terminal:
    """Plays games until the person leaves. `tutor` is the loss above which a move is queried."""

    def __init__(
        self,
        screen: Screen,
        settings: Settings,
        seed: int,
        save: Path | None,
        tutor: float | None,
        advice: bool,
    ) -> None:
        self.screen, self.say, self.settings = screen, screen.say, settings
        self._seed, self._save, self._tutor, self._advice = seed, save, tutor, advice

    def run(
        self, resumed: Session | None, bots: Sequence[str], fits: Callable[[Record], bool] | None
    ) -> None:
        """`fits` says if an unfinished game is like the one asked for; None only mentions it."""
        self.session = resumed or self._new()  # bad settings fail before any question
        try:
            with contextlib.suppress(Leave):
                if not (resumed or self._save):
                    self.session = self._unfinished(bots, fits) or self.session
                while self._play():
                    self._say_where_saved()
                    self._seed = (self._seed + 1) & MAX_SEED
                    self.session = self._new()
        finally:
            self._say_where_saved()

    def _new(self) -> Session:
        return Session.new(self.settings, self.say, self._seed, self._save)

    def _unfinished(
        self, bots: Sequence[str], fits: Callable[[Record], bool] | None
    ) -> Session | None:
        screen, say = self.screen, self.say
        found = saves.unfinished(
            lambda error: screen.warn(Message("skipped", cause=message_of(error)))
        )
        if not found:
            return None
        record = found.record
        screen.show(say("unfinished", scores=say.scores(record, found.game)))
        question = ("ask.resume", "yes") if fits and fits(record) else ("ask.resume.other", "no")
        if fits and screen.confirm(*question):
            given = bots if own_bots(record) else ()
            try:
                session = Session.resume(record, found.path, given)
            except InvalidInputError as error:
                screen.warn(error)
            else:
                opening.follow(self.settings, session, given)
                return session
        self._say_how_to_resume(record, found.path)
        return None

    def _play(self) -> bool:
        """Play the game on the table, and say whether the person wants another."""
        session, screen = self.session, self.screen
        self.view = view = GameDisplay(screen, session, self._advice)
        view.introduce()
        while True:
            while not session.game.over:
                if event := session.advance():
                    view.event(event)
                elif self._converse():
                    return True
            screen.show()
            screen.show(self.say.ending(session.game, view.names), "bold")
            if session.record.real_dice:
                answer = screen.choose("ask.review.real", "no", "undo")
            else:
                answer = screen.choose("ask.review", "no")
            if answer != "undo":
                break
            self._undo()
        if answer == "yes":
            found = reviews.renamed(self.say, review(session.game), session.record)
            screen.show(reviews.summary(self.say, found) + "\n")
        while (answer := screen.choose("ask.again", "no", "new", "settings")) == "settings":
            menus.edit_settings(screen, self.settings)
        if answer == "new":
            menus.ask_who_begins(screen, self.settings)
        return answer != "no"

    def _converse(self) -> bool:
        """Read one line and act on it. True if the person wants a new game."""
        game, screen, say, view = self.session.game, self.screen, self.say, self.view
        now = game.position
        prompt = "ask.move" if now.roll else "ask.roll"
        line = screen.read(say(prompt, name=view.names[now.to_move], left=now.dice_left))
        match commands.split(line):
            case "new", "":
                menus.ask_who_begins(screen, self.settings)
                return True
            case "settings", "":
                if menus.edit_settings(screen, self.settings) and screen.confirm("ask.restart"):
                    return True
                view.table()
            case "help", "":
                screen.show(say("help.long"))
            case "rules", "":
                view.rules()
            case "undo", "":
                self._undo()
            case "hint", "" if now.roll:
                view.hint()
            case ("hint", "") | ("bank", _) if not now.roll:
                screen.warn(say("refused.roll_first") + ".")
            case ("total", _) | ("bust", "") if not self.session.record.real_dice:
                screen.warn(say("total.real"))
            case "", "" if len(game.legal_moves()) == 1:
                view.event(self.session.play(game.legal_moves()[0]))
            case "", "":
                view.table()
            case command, rest:
                self._act(command, rest)
        return False

    def _act(self, command: str, rest: str) -> None:
        session, now = self.session, self.session.game.position
        try:
            if command == "total" or (command, rest) == ("bust", ""):
                self.view.event(session.enter(int(rest or 0)))
            elif not now.roll:
                self.view.event(session.roll(rest if command in ("", "keep") else command))
            elif self._approved(move := commands.read_move(session.game, command, rest)):
                self.view.event(session.play(move))
        except IllegalMoveError as error:
            self.screen.warn(self.say.refusal(session.game.rules, error))
        except InvalidInputError:
            key = "puzzled" if now.roll else "puzzled.roll"
            self.screen.warn(self.say(key, left=now.dice_left))

    def _approved(self, move: Move) -> bool:
        if self._tutor is None:
            return True
        advice = self.session.hint()
        loss = next(other.loss for other in advice if other == move)
        if loss <= self._tutor:
            return True
        self.screen.warn(self.say("tutor", loss=loss, better=self.say.move(advice[0])))
        self.screen.warn(self.session.why(self.say, move))
        return self.screen.confirm("ask.anyway")

    def _undo(self) -> None:
        if not self.session.record.real_dice:
            self.screen.warn(self.say("undo.real"))
        elif self.session.undo():
            self.screen.show(self.say("undone"))
            self.view.turn()
            self.view.table()
        else:
            self.screen.warn(self.say("undo.none"))

    def _say_where_saved(self) -> None:
        session = self.session
        if not session.path or session.trouble:
            return
        if session.game.over:
            self._show_command("saved.over", "review", session.path)
        else:
            self._say_how_to_resume(session.record, session.path)

    def _say_how_to_resume(self, record: Record, path: Path) -> None:
        flags = [word for bot in own_bots(record) for word in ("--bot", bot)]
        if not self._advice:
            flags.append("--no-advice")
        self._show_command("saved", "play", *flags, "--resume", path)

    def _show_command(self, heading: str, command: str, *words: object) -> None:
        if self.say.lang != locale_language():
            words = "--lang", self.say.lang, *words
        self.screen.show(self.say(heading))
        self.screen.show(printable(f"  {shell.command(command, *words)}"), wrap=False)
