"""The game in a terminal."""

import contextlib
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from thousand.core.dice import MAX_SEED
from thousand.core.game import Event
from thousand.core.moves import Move
from thousand.core.records import Record
from thousand.core.scoring import keeps
from thousand.errors import IllegalMoveError, InvalidInputError
from thousand.play import saves
from thousand.play.session import Session
from thousand.play.settings import Settings, is_built_in
from thousand.play.terminal import commands, menus
from thousand.play.terminal.screen import Leave, Screen
from thousand.solving.coach import review
from thousand.system.text import printable
from thousand.text import reviews
from thousand.text.advice import advice_table


class Terminal:
    """Plays games until the person leaves. `tutor` is the loss above which a move is queried."""

    def __init__(
        self, screen: Screen, settings: Settings, seed: int, save: Path | None, tutor: float | None
    ) -> None:
        self.screen, self.say, self.settings = screen, screen.say, settings
        self._seed, self._save, self._tutor = seed, save, tutor
        self._told: str | None = None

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
        try:
            if not (found := saves.unfinished()):
                return None
            record, path = found
            self.screen.show(self.say.unfinished(record))
            question = (
                ("ask.resume", "yes") if fits and fits(record) else ("ask.resume.other", "no")
            )
            if fits and self.screen.confirm(*question):
                own = any(player.bot and not is_built_in(player.bot) for player in record.players)
                return Session.resume(record, path, bots if own else ())
            self.screen.show(self.say("saved"))
            self._show_command("play --resume", path)
        except InvalidInputError as error:
            self.screen.show(printable(str(error)), "yellow")
        return None

    def _introduce(self) -> None:
        session = self.session
        if not session.record.events:
            self.screen.show(self.say("new"), "bold")
        self.screen.show(self.say.rules(session.game.rules))
        if not all(session.bots):
            self.screen.show(self.say("help.short"), "dim")
        if not session.game.over:
            self._show_turn()
            if session.game.position.roll:
                self._show_roll(session.game.history[-1])

    def _play(self) -> bool:
        """Play the game on the table, and say whether the person wants another."""
        session, screen = self.session, self.screen
        self._introduce()
        while True:
            while not session.game.over:
                if event := session.advance(roll_for_people=True):
                    self._show(event)
                elif self._converse():
                    return True
            screen.show()
            screen.show(self.say.ending(session.game, session.names), "bold")
            if session.record.real_dice:
                answer = screen.choose("ask.review.real", "no", "undo")
            else:
                answer = screen.choose("ask.review", "no")
            if answer != "undo":
                break
            self._undo()
        if answer == "yes":
            screen.show(reviews.summary(self.say, review(session.record)) + "\n")
        while (answer := screen.choose("ask.again", "no", "new", "settings")) == "settings":
            menus.edit_settings(screen, self.settings)
        if answer == "new":
            menus.ask_who_begins(screen, self.settings)
        return answer != "no"

    def _converse(self) -> bool:
        """Read one line and act on it. True if the person wants a new game."""
        session, screen, say = self.session, self.screen, self.say
        now = session.game.position
        prompt = "ask.move" if now.roll else "ask.roll"
        line = screen.read(say(prompt, name=session.names[now.to_move], left=now.dice_left))
        match commands.split(line):
            case "new", "":
                menus.ask_who_begins(screen, self.settings)
                return True
            case "settings", "":
                if menus.edit_settings(screen, self.settings) and screen.confirm("ask.restart"):
                    return True
                self._show_table()
            case "help", "":
                screen.show(say("help.long"))
            case "undo", "":
                self._undo()
            case "hint", "" if now.roll:
                screen.show(advice_table(say, now.turn, session.hint()))
            case ("hint", "") | ("bank", _) if not now.roll:
                screen.show(say("refused.roll_first") + ".", "yellow")
            case "", "":
                self._show_table()
            case command, rest:
                self._act(command, rest)
        return False

    def _act(self, command: str, rest: str) -> None:
        session = self.session
        try:
            if not session.game.position.roll:
                self._show(session.roll(rest if command in ("", "keep") else command))
            elif self._approved(move := commands.read_move(session.game, command, rest)):
                self._show(session.play(move))
        except IllegalMoveError as error:
            self.screen.show(self.say.refusal(session.game.rules, error), "yellow")
        except InvalidInputError:
            key = "puzzled" if session.game.position.roll else "puzzled.roll"
            self.screen.show(self.say(key, left=session.game.position.dice_left), "yellow")

    def _approved(self, move: Move) -> bool:
        if self._tutor is None:
            return True
        advice = self.session.hint()
        loss = next(other.loss for other in advice if other == move)
        if loss <= self._tutor:
            return True
        self.screen.show(self.say("tutor", loss=loss, better=self.say.move(advice[0])), "yellow")
        return self.screen.confirm("ask.anyway")

    def _undo(self) -> None:
        if not self.session.record.real_dice:
            self.screen.show(self.say("undo.real"), "yellow")
        elif self.session.undo():
            self.screen.show(self.say("undone"))
            self._show_turn()
            self._show_table()
        else:
            self.screen.show(self.say("undo.none"), "yellow")

    def _show(self, event: Event) -> None:
        session, screen = self.session, self.screen
        screen.idle = 0
        if session.trouble and session.trouble != self._told:
            screen.show(self.say("not_saved", cause=printable(session.trouble)), "yellow")
        self._told = session.trouble
        if event.move is None:
            self._show_roll(event)
        if text := " ".join(self.say.event(session.game.rules, event, session.names)):
            screen.show(
                text, {"bust": "red", "overshoot": "red", "banked": "green"}.get(event.outcome, "")
            )
        passed = session.game.position.to_move != event.player
        if session.bots[event.player] or (passed and event.move is None):
            screen.pause()
        if passed and not session.game.over:
            self._show_turn()

    def _show_turn(self) -> None:
        names, now = self.session.names, self.session.game.position
        scores = f"{names[0]}: {now.scores[0]}  |  {names[1]}: {now.scores[1]}"
        self.screen.rule(f"{scores}  |  {self.say('turn', name=names[now.to_move])}")

    def _show_roll(self, event: Event) -> None:
        if self.session.bots[event.player]:
            self.screen.show(" " + " ".join(f"[{face}]" for face in event.roll), "cyan")
        elif event.outcome == "scored":
            self._show_table()
        else:
            self.screen.draw(event.roll, ())

    def _show_table(self) -> None:
        """The dice that wait for a person's move, what is needed, and the moves."""
        game, screen, say = self.session.game, self.screen, self.say
        now = game.position
        if not now.roll:
            return
        screen.draw(now.roll, keeps(game.rules.scoring, tuple(sorted(now.roll)))[0].faces)
        screen.show("; ".join([say("held", turn=now.turn), *say.needs(game.rules, now)]) + ".")
        for number, move in commands.menu(game).items():
            screen.show(f"{number:>3}) {say.offer(game.rules, now, move)}")
        if self.session.record.real_dice:
            best = self.session.hint()[0]
            screen.show(say("best_move", move=say.move(best), win=best.win), "cyan")

    def _say_where_saved(self) -> None:
        session = self.session
        if session.path and not session.trouble:
            over = session.game.over
            self.screen.show(self.say("saved.over" if over else "saved"))
            bots = [player.bot for player in session.record.players if player.bot]
            again = [] if over or all(map(is_built_in, bots)) else bots
            flags = "".join(f"--bot {shlex.quote(bot)} " for bot in again)
            self._show_command("review" if over else f"play {flags}--resume", session.path)

    def _show_command(self, words: str, path: Path) -> None:
        self.screen.show(printable(f"  thousand {words} {shlex.quote(str(path))}"), wrap=False)
