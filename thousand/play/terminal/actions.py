"""What each line that is typed during a game does.

`Actions._read` parses and checks a line without changing the game, and returns a function that
carries it out. To check a roll or a total, it tries it on a copy of the game, where an illegal one
raises its error.

With real dice a person types each roll, or a whole turn's *total* such as "+45". The command `fix`
corrects the total of an earlier turn, and `set` gives a player any standing.
"""

import copy
import difflib
import functools
import re
from collections.abc import Callable, Mapping

from thousand.core.game import enter_turn, set_standing
from thousand.core.moves import Move, refusal
from thousand.core.standings import Standing, has_folk_rules, on_barrel
from thousand.errors import IllegalMoveError, InvalidInputError, ThousandError, short_repr
from thousand.language.message import LANGUAGES, Message, message_of
from thousand.play import sheet
from thousand.play.terminal import commands, track
from thousand.play.terminal.display import GameDisplay, example_total
from thousand.solving.coach import loss_of
from thousand.text.advice import is_estimate

Action = Callable[[], object]

# A bare number such as 45 may be a turn's total whose plus sign was forgotten.
_BARE_NUMBER = re.compile(r"[0-9]{1,4}")
# The arguments of `fix` look like "3 Anna +45", "3 Anna 45" or "3 Anna bust". The total is a number
# after a plus sign, or else the last word.
_FIX = re.compile(
    r"(?P<round>[0-9]{1,6})\s+(?P<player>.+?)\s*(?P<total>\+\s*[0-9]{1,9}|(?<=\s)\S+)"
)
# The arguments of `set` look like "Anna 480" or "Anna 480,bolts=2".
_SET = re.compile(r"(?P<player>.+?)\s+(?P<standing>[0-9]+(?:[\s,;]+[^\W\d].*)?)")


class _NotUnderstoodError(ThousandError):
    """The line is neither a command nor a move, so it may contain a typo."""


class Actions:
    """Carries out the lines that a person types during one game.

    `outer_commands` are those that the caller carries out, such as `new` and `quit`.
    """

    def __init__(self, display: GameDisplay, outer_commands: Mapping[str, Action]) -> None:
        self.display, self.screen, self.say = display, display.screen, display.say
        self.session, self.game = display.session, display.game
        self._has_real_dice = self.session.record.real_dice
        show_commands = {"help": display.help, "rules": display.rules, "sheet": display.sheet}
        self._simple_commands: dict[str, Action] = {**show_commands, **outer_commands}

    def respond(self, line: str) -> None:
        """Carry out a line, or tell the person what is wrong with it."""
        try:
            action = self._read(line)
        except _NotUnderstoodError:
            self.screen.warn(self._explain_unknown_line(line))
        except IllegalMoveError as error:
            self.screen.warn(self.say.refusal(self.game.rules, error))
        except InvalidInputError as error:
            self.screen.warn(self.say.sentences([message_of(error)]))
        else:
            action()

    def _read(self, line: str) -> Action:
        """Return the function that carries out a line, or raise an error. This changes nothing."""
        # "bank 1 5" splits into "bank" and "1 5". Bare dice or a menu number have the command "".
        command, rest = commands.split(line, self.say.lang)
        has_roll = bool(self.game.position.roll)
        match command, rest:
            case _, "" if command in self._simple_commands:
                return self._simple_commands[command]
            case "undo", "" if not self.session.can_undo:
                raise InvalidInputError(Message("undo.none"))
            case "redo", "" if not self.session.can_redo:
                raise InvalidInputError(Message("redo.none"))
            case "undo" | "redo", "":
                return self._undo if command == "undo" else self._redo
            case "fix", _:
                return self._read_fix(rest)
            case "set", _:
                return self._read_set(rest)
            case _ if self.game.over:
                raise _NotUnderstoodError
            case "hint", "" if has_roll:
                return self.display.hint
            case "hint" | "bank", "" if not has_roll:
                raise refusal("roll_first")
            # An empty line makes the only legal move, or else shows the roll again.
            case "", "" if len(self.game.legal_moves()) == 1:
                return functools.partial(self._play, self.game.legal_moves()[0])
            case "", "":
                return self.display.roll
        if (points := self._total_in(command, rest)) is not None:
            return self._read_total(points)
        try:
            if has_roll:
                return functools.partial(self._play, commands.read_move(self.game, command, rest))
            return self._read_roll(command, rest)
        except InvalidInputError:
            raise _NotUnderstoodError from None

    def _total_in(self, command: str, rest: str) -> int | None:
        """Return the points if the line gives a whole turn's total, as in "+45"; 0 is a bust."""
        between_rolls = self._has_real_dice and not self.game.position.roll
        if (command, rest) == ("bust", "") or (between_rolls and (command, rest) == ("", "0")):
            return 0
        if command == "total" or (command == "bank" and between_rolls):
            return commands.read_total(rest)
        return None

    def _read_total(self, points: int) -> Action:
        if not self._has_real_dice:
            raise InvalidInputError(Message("total.real"))
        enter_turn(copy.copy(self.game), points)  # This raises an error if the total is illegal.
        return lambda: self.display.event(self.session.enter(points))

    def _read_roll(self, command: str, rest: str) -> Action:
        """Return the action for a line that gives the faces of real dice."""
        if command not in ("", "keep"):  # The word "roll" is a spelling of the command "keep".
            raise _NotUnderstoodError
        now = self.game.position
        is_number_but_no_roll = _BARE_NUMBER.fullmatch(rest) and len(rest) != now.dice_left
        if is_number_but_no_roll and not now.turn and int(rest) % self.game.rules.step == 0:
            # This is probably a total without its plus sign, and the reply will suggest that.
            raise _NotUnderstoodError
        copy.copy(self.game).roll(rest)  # This raises an error if the roll is impossible.
        return lambda: self.display.event(self.session.roll(rest))

    def _play(self, move: Move) -> None:
        if self._tutor_allows(move):
            self.display.event(self.session.play(move))

    def _tutor_allows(self, move: Move) -> bool:
        """Return whether to make a move. If it loses more than the tutor's limit, ask first."""
        limit = self.session.record.tutor
        if limit is None or len(self.game.legal_moves()) == 1:
            return True
        advice = self.session.hint()
        loss = loss_of(advice, move)
        if loss <= limit:
            return True
        key = "tutor.estimated" if is_estimate(self.game.position) else "tutor"
        self.screen.warn(self.say(key, loss=loss, better=self.say.move(advice[0])))
        self.screen.warn(self.session.why(self.say, move))
        return self.screen.confirm("ask.anyway")

    def _undo(self) -> None:
        key = "undone.fix" if self.session.ends_with_fix else "undone"
        self.display.report_undo_or_redo(key, self.session.undo())

    def _redo(self) -> None:
        events = self.session.redo()
        key = "redone.fix" if self.session.ends_with_fix else "redone"
        self.display.report_undo_or_redo(key, events)

    def _read_fix(self, rest: str) -> Action:
        if not self._has_real_dice:
            raise InvalidInputError(Message("fix.real"))
        if not (found := _FIX.fullmatch(rest)):
            raise InvalidInputError(Message("fix.usage"))
        total = found["total"]
        points = 0 if commands.is_just(total, "bust") else commands.read_total(total)
        if points is None:
            raise InvalidInputError(Message("fix.usage"))
        round_number, seat = int(found["round"]), self._read_seat(found["player"])
        record, names = self.session.record, self.display.names
        events = sheet.corrected_events(record, names, round_number, seat, points)

        def fix() -> None:
            old_scores = self.game.position.scores
            self.session.fix(events)
            self.display.report_fix(round_number, seat, points, old_scores)

        return fix

    def _read_set(self, rest: str) -> Action:
        if not (found := _SET.fullmatch(rest)):
            raise InvalidInputError(Message("set.usage"))
        seat, rules = self._read_seat(found["player"]), self.game.rules
        standing, old = Standing.parse(found["standing"]), self.game.position.standings[seat]
        if found["standing"].isdecimal() and has_folk_rules(rules):
            # A bare score keeps the player's bolts and falls, and the tries while on the barrel.
            tries = old.tries if on_barrel(rules, standing) else 0
            standing = old._replace(score=standing.score, tries=tries)
        set_standing(copy.copy(self.game), seat, standing)  # This raises an error if it is illegal.
        return lambda: self.display.event(self.session.set_standing(seat, standing))

    def _read_seat(self, typed: str) -> int:
        """Return the seat that is given by its number, a displayed name, or a part of the name.

        The part must begin at the start of a word, and may be typed in the wrong keyboard layout.
        """
        names = self.display.names
        numbers = [str(seat + 1) for seat in range(len(names))]
        # A seat's labels are its name, the two shortened forms on the screen, and its number.
        forms = zip(names, sheet.column_names(names), track.row_names(names), numbers, strict=True)
        labels = [[_normalised(form) for form in each] for each in forms]
        for text in (typed, *(commands.retyped(typed, layout) for layout in LANGUAGES)):
            word = _normalised(text)
            exact_matches = [seat for seat, seat_labels in enumerate(labels) if word in seat_labels]
            prefix_matches = [
                seat for seat, name in enumerate(names) if f" {word}" in f" {_normalised(name)}"
            ]
            # An exact match beats the start of a word, and a text that fits two seats is refused.
            if len(seats := exact_matches or prefix_matches) == 1:
                return seats[0]
        if near := difflib.get_close_matches(typed.title(), names, n=1):
            raise InvalidInputError(Message("no_player.near", name=near[0]))
        raise InvalidInputError(
            Message("no_player", name=short_repr(typed), names=", ".join(names))
        )

    def _explain_unknown_line(self, line: str) -> str:
        """Return the reply to a line that was not understood.

        The reply suggests a similar line that would be accepted, or else says what is expected now.
        """
        say, now = self.say, self.game.position
        for guess in commands.near_misses(line):
            if guess and self._error_in(guess) is None:
                return say("did_you_mean", line=guess)
        if self.game.over:  # The line answered the question of whether to review the game.
            return say("yes_or_no")
        if now.roll:
            return say("not_understood")
        if _BARE_NUMBER.fullmatch(line) and not now.turn:
            facts = {"points": line, "left": now.dice_left}
            if isinstance(error := self._error_in(f"+{line}"), IllegalMoveError):
                cause = say.refusal(self.game.rules, error)
                return say("not_understood.total.refused", cause=cause, **facts)
            return say("not_understood.total", **facts)
        if total := example_total(self.game):
            return say("not_understood.roll", left=now.dice_left, total=total)
        return say("not_understood.roll.begun", left=now.dice_left)

    def _error_in(self, line: str) -> ThousandError | None:
        """Return the error that a line would cause, or None if it would be accepted."""
        try:
            self._read(line)
        except (_NotUnderstoodError, IllegalMoveError, InvalidInputError) as error:
            return error
        return None


def _normalised(name: str) -> str:
    return " ".join(name.casefold().split())
