"""What the terminal shows of a game. Each method of `GameDisplay` prints one part of it.

An event is a roll, a move, a whole turn typed as its total, or a standing set by hand (its outcome
is "set"). Its *effects* are fines, falls and the like. With *real dice*, people type their rolls.

`say` is the screen's `Words`: `say(key, ...)` returns a text of the catalogue in the user's
language, and its methods put moves, events and rules into words. It prints nothing itself.
"""

import copy
import textwrap
from collections.abc import Sequence

from thousand.core.compiled import compile_rules
from thousand.core.game import Event, Game, enter_turn
from thousand.core.positions import own_standing
from thousand.core.scoring import keeps, write_dice
from thousand.errors import IllegalMoveError
from thousand.language.message import Message
from thousand.play import sheet
from thousand.play.session import Session
from thousand.play.terminal import commands, track
from thousand.play.terminal.screen import Screen
from thousand.system.text import WIDTH, columns
from thousand.text.advice import advice_table, is_estimate
from thousand.text.rules import rules_table

_STYLES = {"bust": "red", "overshoot": "red", "banked": "green"}
_EFFECT_STYLE = "bold magenta"
_EXAMPLE_ROLL = (1, 5, 2, 3, 3, 4)
_EXAMPLE_TOTALS = (45, 50, 100)
# The help has a line on each of these topics, in this order.
_HELP_TOPICS = (
    *("faces", "total", "bust", "number", "dice", "roll", "bank", "enter", "hint", "undo"),
    *("redo", "sheet", "fix", "set", "rules", "new", "settings", "quit"),
)
_REAL_DICE_TOPICS = ("faces", "total", "bust", "fix")  # These apply only to real dice.


def show_roll(screen: Screen, game: Game) -> None:
    """Show the dice that wait for a person's move, what the turn needs, and the legal moves."""
    say, now = screen.say, game.position
    full_keep = keeps(game.rules.scoring, tuple(sorted(now.roll)))[0]
    screen.draw(now.roll, scoring=full_keep.faces)
    screen.show(say.sentences([say("held", turn=now.turn), *say.needs(game.rules, now)]))
    menu = commands.menu(game)
    for number, move in menu.items():
        screen.show(_indented(say.offer(game.rules, now, move), f"{number:>3}) "))
    if len(menu) == 1:
        screen.show(say("help.forced"), "dim")


def _indented(text: str, start: str) -> str:
    """Return `start` and the text, wrapped so that all lines of the text are aligned."""
    return textwrap.fill(text, WIDTH - 1, initial_indent=start, subsequent_indent=" " * len(start))


def example_total(game: Game) -> int | None:
    """Return a turn's total that would be legal now, for use in a help text, or else None."""
    limits = compile_rules(game.rules).limits(own_standing(game.position))
    # If no usual total is legal, try the smallest bank allowed, and then the points to the goal.
    for points in filter(None, (*_EXAMPLE_TOTALS, limits.least, limits.need)):
        try:
            enter_turn(copy.copy(game), points)
        except IllegalMoveError:
            continue
        return points
    return None


class GameDisplay:
    """One game on the screen."""

    def __init__(self, screen: Screen, session: Session) -> None:
        self.screen, self.say, self.session = screen, screen.say, session
        self.game, self.names = session.game, screen.say.names(session.record.players)
        self._reported_save_error: str | None = None

    def introduce(self) -> None:
        """Show the rules, the bots, a short help and the position, as a game begins or resumes."""
        screen, say, record = self.screen, self.say, self.session.record
        if not record.events:
            screen.show(say("new"), "bold")
        screen.show(say.rules(record.rules))
        if legend := track.legend(say, record.rules, len(self.names)):
            screen.show(legend, "dim")
        for name, player in zip(self.names, record.players, strict=True):
            # Say which bot plays a seat only if the seat's name does not already show it.
            if player.bot and not name.startswith(bot := say.bot(player.bot)):
                screen.show(say("is_bot", name=name, bot=bot))
        has_people = not all(self.session.bots)  # `bots` has None for each person's seat.
        if has_people and record.real_dice:
            if total := example_total(self.game):
                roll = write_dice(_EXAMPLE_ROLL[: record.rules.dice])
                screen.show(say("help.real", roll=roll, total=total), "dim")
            screen.show(say("help.short.real"), "dim")
        elif has_people:
            screen.show(say("help.short"), "dim")
        self._show_position()

    def event(self, event: Event) -> None:
        """Show what an event did, and then whose turn it is if that changed."""
        self.screen.idle_lines = 0  # The screen stops reading if too many typed lines do nothing.
        self._report_save_error()
        by_bot = bool(self.session.bots[event.player]) and event.outcome != "set"
        if by_bot and len(self.names) > 2:
            self._show_bot_turn(event)
        else:
            self._show_step(event, by_bot)
        if event.outcome == "set":
            self._show_position()
        elif sheet.ends_turn(event) and not self.game.over and self._has_heading():
            self._show_turn_heading()

    def _show_step(self, event: Event, by_bot: bool) -> None:
        """Show one event in full: its dice, its outcome and its effects."""
        screen = self.screen
        is_roll = event.roll and event.move is None  # A move's event holds its roll too.
        if is_roll and by_bot:
            screen.show(" " + " ".join(f"[{face}]" for face in event.roll), "cyan")
        elif event.outcome == "scored":  # A person's roll has scored, and waits for their move.
            self.roll()
        elif is_roll:  # A person's roll has lost the turn.
            screen.draw(event.roll, scoring=())
        # The first sentence is the outcome, and the others are its effects.
        for place, text in enumerate(self.say.event(self.game.rules, event, self.names)):
            screen.show(text, _EFFECT_STYLE if place else _STYLES.get(event.outcome, ""))
        # Pause after a bot's step, and after a roll that loses the turn, so that it can be read.
        if by_bot or (is_roll and sheet.ends_turn(event)):
            screen.pause()

    def _show_bot_turn(self, event: Event) -> None:
        """Show a bot's whole turn on one line once it ends. This is for three or more players."""
        if not sheet.ends_turn(event):
            return
        rolls: list[str] = []
        for earlier in reversed(self.game.history):
            if earlier.player != event.player:
                break
            if earlier.roll and earlier.move is None:
                rolls.insert(0, f"[{write_dice(earlier.roll)}]")
        outcome, *effects = self.say.event(self.game.rules, event, self.names)
        self.screen.show_with_notes(outcome, _STYLES.get(event.outcome, ""), rolls)
        if effects:
            self.screen.show(_indented(" ".join(effects), "  "), _EFFECT_STYLE)
        self.screen.pause()

    def _is_bots_turn(self) -> bool:
        return bool(self.session.bot)

    def _has_heading(self) -> bool:
        """Return whether the turn that now begins gets a heading.

        With more than two players a bot's turn gets none, except once a round if only bots play.
        """
        session = self.session
        if len(self.names) == 2 or not self._is_bots_turn():
            return True
        return all(session.bots) and self.game.position.to_move == session.record.first

    def _report_save_error(self) -> None:
        """Warn that the game could not be saved, unless the same warning was just given."""
        save_error = self.session.save_error
        if save_error and save_error != self._reported_save_error:
            self.screen.warn(Message("not_saved", cause=save_error))
        self._reported_save_error = save_error

    def _show_position(self) -> None:
        """Show the scores and any waiting roll anew, as after a change other than a move."""
        if not self.game.over:
            self._show_turn_heading()
            self.roll()

    def _show_turn_heading(self) -> None:
        game, say, names, screen = self.game, self.say, self.names, self.screen
        now = game.position
        if len(names) == 2:
            heading = [f"{name}: {score}" for name, score in zip(names, now.scores, strict=True)]
        else:
            turns = sum(map(sheet.ends_turn, game.history))
            heading = [say("round", number=turns // len(names) + 1)]
        screen.rule("  |  ".join([*heading, say("turn", name=names[now.to_move])]))
        for line, is_bright in track.scoreboard(say, game.rules, now, names):
            screen.show(line, "" if is_bright else "dim")
        if self.session.record.real_dice and not self._is_bots_turn() and not now.roll:
            held = [say("held", turn=now.turn)] if now.turn else []
            screen.show(say.sentences([*held, *say.needs(game.rules, now)]))

    def roll(self) -> None:
        """Show the dice that wait for a person's move, if any do."""
        record, say = self.session.record, self.say
        if not self.game.position.roll or self._is_bots_turn():
            return
        show_roll(self.screen, self.game)
        if record.real_dice and record.advice:
            best = self.session.hint()[0]
            key = "best_move.estimated" if is_estimate(self.game.position) else "best_move"
            self.screen.show(say(key, move=say.move(best), win=best.win), "cyan")

    def report_undo_or_redo(self, key: str, events: Sequence[Event]) -> None:
        """Say what was undone or redone: what a person typed, and any bots' events after it.

        `key` is "undone" or "redone", with ".fix" added if the person corrected an earlier turn.
        """
        self._report_save_error()
        first, say = events[0], self.say
        name = self.names[sheet.seat_of(first)]
        sentences = [say(key, name=name, entry=say.entry(self.game.rules, first))]
        if not key.endswith(".fix") and any(self.session.bots[e.player] for e in events[1:]):
            sentences.append(say("undone.bots"))
        self.screen.show(" ".join(sentences))
        self._show_position()

    def report_fix(self, number: int, seat: int, points: int, old_scores: Sequence[int]) -> None:
        """Show how a turn of round `number` was corrected, and which scores changed."""
        self._report_save_error()
        entry = f"+{points}" if points else self.say("entry.bust")
        self.screen.show(self.say("fixed", round=number, name=self.names[seat], entry=entry))
        for name, old, new in zip(self.names, old_scores, self.game.position.scores, strict=True):
            if old != new:
                self.screen.show(self.say("fixed.score", name=name, old=old, new=new))
        self._show_position()

    def ending(self) -> None:
        self.screen.show()
        if self.session.record.real_dice:
            self.sheet()
            self.screen.show()
        self.screen.show(self.say.ending(self.game, self.names), "bold")

    def hint(self) -> None:
        now = self.game.position
        self.screen.show(advice_table(self.say, now.turn, self.session.hint(), is_estimate(now)))
        self.screen.show(self.session.why(self.say), "cyan")

    def help(self) -> None:
        left_out = () if self.session.record.real_dice else _REAL_DICE_TOPICS
        topics = [topic for topic in _HELP_TOPICS if topic not in left_out]
        # Each text has the form "what to type|what it does", which gives two left-aligned columns.
        rows = [self.say(f"help.{topic}").split("|") for topic in topics]
        self.screen.page(columns(rows, "<<").splitlines())

    def rules(self) -> None:
        lines = rules_table(self.game.rules, self.say.lang).splitlines()
        legend = track.legend(self.say, self.game.rules, len(self.names))
        self.screen.page([*lines, legend] if legend else lines)

    def sheet(self) -> None:
        heading, lines = sheet.write_sheet(self.say, self.game, self.names)
        self.screen.page(lines or [self.say("sheet.empty")], heading)
