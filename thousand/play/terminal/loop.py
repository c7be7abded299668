"""Playing one game after another in a terminal.

`Terminal` asks the questions before and after each game. During a game it lets the `Session` make
every step that needs no person, shows it through `GameDisplay`, and hands typed lines to `Actions`.
"""

import contextlib
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn, TypedDict

from thousand.core.records import Record
from thousand.errors import InvalidInputError
from thousand.play import launch, saves
from thousand.play.session import Session, bots_to_give, next_seed
from thousand.play.settings import Settings
from thousand.play.terminal import menus
from thousand.play.terminal.actions import Actions
from thousand.play.terminal.display import GameDisplay
from thousand.play.terminal.screen import Leave, Screen
from thousand.solving.coach import review
from thousand.system.text import locale_language, printable
from thousand.text import reviews

MatchesFlags = Callable[[Record], bool]


class CoachFlags(TypedDict, total=False):
    """The values of `--advice` and `--tutor`.

    A key is missing if its flag was not given, so that a resumed game keeps its own value.
    """

    advice: bool  # Each roll of real dice is shown with its best move.
    tutor: float | None  # A move that loses more than this must be confirmed. None turns that off.


class _NewGame(Exception):  # noqa: N818
    """The person has left the game for a new one."""


class Terminal:
    """Plays games until the person leaves. `save` is the file of `--save`, if that was given."""

    def __init__(
        self,
        screen: Screen,
        settings: Settings,
        seed: int,
        save: Path | None,
        coaching: CoachFlags,
    ) -> None:
        self.screen, self.say, self.settings = screen, screen.say, settings
        self._seed, self._save, self._coaching = seed, save, coaching

    def run(
        self, resumed: Session | None, bots: Sequence[str], matches_flags: MatchesFlags | None
    ) -> None:
        """Play the `resumed` game, or else offer the unfinished one, or else begin a new one.

        `bots` are the values of `--bot`. `matches_flags` tells whether a game is of the kind that
        the flags ask for. Without that function, the unfinished game is mentioned but not offered.
        """
        # The session is made first, so that bad settings fail before any question is asked.
        self.session = resumed or self._new_session()
        try:
            with contextlib.suppress(Leave):  # Any prompt raises `Leave` if the person quits.
                if not (resumed or self._save):
                    resumed = self._offer_unfinished(bots, matches_flags)
                if resumed:
                    self._take_up(resumed)
                while self._play():
                    self._say_where_saved()
                    self._seed = next_seed(self._seed)
                    self.session = self._new_session()
        finally:
            self._say_where_saved()

    def _new_session(self) -> Session:
        session = Session.new(self.settings, self.say, self._seed, self._save)
        session.choose_help(**self._coaching)
        return session

    def _take_up(self, resumed: Session) -> None:
        """Go on with a saved game. Its advice and tutor hold from now on, unless flags set them."""
        saved = CoachFlags(advice=resumed.record.advice, tutor=resumed.record.tutor)
        self.session, self._coaching = resumed, saved | self._coaching
        resumed.choose_help(**self._coaching)

    def _offer_unfinished(
        self, bots: Sequence[str], matches_flags: MatchesFlags | None
    ) -> Session | None:
        """Offer to resume the last unfinished game. Return its session if the person agrees."""
        screen, say = self.screen, self.say
        found = saves.unfinished(screen.warn)
        if not found:
            return None
        record = found.record
        screen.show(say("unfinished", scores=say.scores(record, found.game)))
        is_asked_for = bool(matches_flags and matches_flags(record))
        question, default = ("ask.resume", "yes") if is_asked_for else ("ask.resume.other", "no")
        if matches_flags and screen.confirm(question, default):
            given = bots if bots_to_give(record) else ()  # Built-in bots load by themselves.
            try:
                session = Session.resume(record, found.path, given)
            except InvalidInputError as error:
                screen.warn(error)
            else:
                # Later games are like this one, but only if it agrees with the flags.
                if is_asked_for:
                    launch.copy_into_settings(self.settings, session, given)
                return session
        self._say_how_to_resume(record, found.path)
        return None

    def _play(self) -> bool:
        """Play the session's game, and return whether the person wants another."""
        screen, session = self.screen, self.session
        display = GameDisplay(screen, session)
        outer_commands = {
            "new": self._leave_for_new_game,
            "settings": lambda: self._edit_settings(display),
            "quit": screen.leave,
        }
        actions = Actions(display, outer_commands)
        display.introduce()
        try:
            wants_review = None
            while wants_review is None:  # An undo or a fix at the end may reopen the game.
                self._play_to_the_end(display, actions)
                wants_review = self._ask_for_review(actions)
        except _NewGame:
            return True
        if wants_review:
            found = reviews.renamed(self.say, review(session.game), session.record)
            screen.show(reviews.summary(self.say, found) + "\n")
        return self._ask_to_play_again()

    def _ask_to_play_again(self) -> bool:
        """Return whether another game is wanted. The answer may also be "new" or "settings"."""
        screen = self.screen
        while (answer := screen.choose("ask.again", "new", "settings", default="no")) == "settings":
            menus.edit_settings(screen, self.settings)
        if answer == "new":
            menus.ask_who_begins(screen, self.settings)
        return answer != "no"

    def _play_to_the_end(self, display: GameDisplay, actions: Actions) -> None:
        game = self.session.game
        while not game.over:
            if event := self.session.advance():
                display.event(event)
            else:
                now = game.position
                facts = {"name": display.names[now.to_move], "left": now.dice_left}
                prompt = self.say("ask.move" if now.roll else "ask.roll", **facts)
                actions.respond(self.screen.read(prompt))
        display.ending()

    def _ask_for_review(self, actions: Actions) -> bool | None:
        """Return whether a review is wanted, or None if the person changed the game instead."""
        record = self.session.record
        while self.session.record.events == record.events:
            line = self.screen.read(
                self.say("ask.review.real" if record.real_dice else "ask.review")
            )
            if answer := self.screen.answer_in(line, default="no"):
                return answer == "yes"
            actions.respond(line)
        return None

    def _leave_for_new_game(self) -> NoReturn:
        menus.ask_who_begins(self.screen, self.settings)
        raise _NewGame

    def _edit_settings(self, display: GameDisplay) -> None:
        if menus.edit_settings(self.screen, self.settings) and self.screen.confirm("ask.restart"):
            raise _NewGame
        display.roll()

    def _say_where_saved(self) -> None:
        session = self.session
        if not session.path or session.save_error:
            return
        if session.game.over:
            self._show_command(self.say("saved.over"), "review", session.path)
        else:
            self._say_how_to_resume(session.record, session.path)

    def _say_how_to_resume(self, record: Record, path: Path) -> None:
        flags = [word for bot in bots_to_give(record) for word in ("--bot", bot)]
        self._show_command(self.say("saved"), "play", *flags, "--resume", path)

    def _show_command(self, caption: str, command: str, *words: object) -> None:
        """Show a command to paste into a shell, with `--lang` if the locale's language differs."""
        if self.say.lang != locale_language():
            words = "--lang", self.say.lang, *words
        self.screen.show(caption)
        self.screen.show(printable(f"  {shell_command(command, *words)}"), wrap=False)


def shell_command(*words: object) -> str:
    """Return a `thousand` command that a person can paste into their shell."""
    return " ".join(["thousand", *(_quoted(str(word)) for word in words)])


def _quoted(word: str) -> str:
    if sys.platform != "win32":
        return shlex.quote(word)
    # cmd.exe understands only double quotes. No Windows path contains one, so none is escaped.
    return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{word}"'
