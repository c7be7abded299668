"""What each line that is typed during a game does."""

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
from thousand.text.advice import is_estimate

Action = Callable[[], object]

_TOTAL = re.compile(r"[0-9]{1,4}")
_FIX = re.compile(r"([0-9]{1,6})\s+(.+?)\s*(\+\s*[0-9]{1,9}|(?<=\s)\S+)")
_SET = re.compile(r"(.+?)\s+([0-9]+(?:[\s,;]+[^\W\d].*)?)")


class _NotUnderstoodError(ThousandError):
    """The line is no command and no move, so it may be a slip of the finger."""


class Actions:
    """Each line is read and checked before anything is done.

    So a guess at a mistyped line can be checked too, and is never one that would be refused.
    `outer` has the commands that reach beyond this game, such as `new`.
    """

    def __init__(self, display: GameDisplay, outer: Mapping[str, Action]) -> None:
        self.display, self.screen, self.say = display, display.screen, display.say
        self.session, self.game = display.session, display.game
        self._at_real_table = self.session.record.real_dice
        shows = {"help": display.help, "rules": display.rules, "sheet": display.sheet}
        self._simple: dict[str, Action] = {**shows, **outer}

    def respond(self, line: str) -> None:
        try:
            action = self._read(line)
        except _NotUnderstoodError:
            self.screen.warn(self._puzzled(line))
        except IllegalMoveError as error:
            self.screen.warn(self.say.refusal(self.game.rules, error))
        except InvalidInputError as error:
            self.screen.warn(self.say.sentences([message_of(error)]))
        else:
            action()

    def _read(self, line: str) -> Action:
        """What a line asks for. Nothing has changed until that is called."""
        command, rest = commands.split(line, self.say.lang)
        has_roll = bool(self.game.position.roll)
        match command, rest:
            case _, "" if command in self._simple:
                return self._simple[command]
            case "undo", "":
                return _if_possible(self.session.can_undo, self._undo, Message("undo.none"))
            case "redo", "":
                return _if_possible(self.session.can_redo, self._redo, Message("redo.none"))
            case "fix", _:
                return self._read_fix(rest)
            case "set", _:
                return self._read_set(rest)
            case _ if self.game.over:
                raise _NotUnderstoodError
            case "hint", "":
                return _if_possible(has_roll, self.display.hint, Message("refused.roll_first"))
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
        """The points of a whole turn, if the line gives them; 0 is a bust."""
        between_rolls = self._at_real_table and not self.game.position.roll
        if (command, rest) == ("bust", "") or (between_rolls and (command, rest) == ("", "0")):
            return 0
        if command == "total" or (command == "bank" and between_rolls):
            found = re.fullmatch(r"\+?\s*([0-9]{1,9})(\s+(points?|очк\w+))?", rest)
            return int(found[1]) if found else None
        return None

    def _read_total(self, points: int) -> Action:
        if not self._at_real_table:
            raise InvalidInputError(Message("total.real"))
        enter_turn(copy.copy(self.game), points)
        return lambda: self.display.event(self.session.enter(points))

    def _read_roll(self, command: str, rest: str) -> Action:
        if (command, rest) == ("bank", ""):
            raise refusal("roll_first")
        if command not in ("", "keep"):
            raise _NotUnderstoodError
        now = self.game.position
        is_number = _TOTAL.fullmatch(rest) and len(rest) != now.dice_left and not now.turn
        if is_number and int(rest) % self.game.rules.step == 0:
            raise _NotUnderstoodError  # it is likelier a total than a roll with too few dice
        copy.copy(self.game).roll(rest)
        return lambda: self.display.event(self.session.roll(rest))

    def _play(self, move: Move) -> None:
        if self._tutor_allows(move):
            self.display.event(self.session.play(move))

    def _tutor_allows(self, move: Move) -> bool:
        limit = self.session.record.tutor
        if limit is None or len(self.game.legal_moves()) == 1:
            return True
        advice = self.session.hint()
        loss = next(other.loss for other in advice if other == move)
        if loss <= limit:
            return True
        key = "tutor.estimated" if is_estimate(self.game.position) else "tutor"
        self.screen.warn(self.say(key, loss=loss, better=self.say.move(advice[0])))
        self.screen.warn(self.session.why(self.say, move))
        return self.screen.confirm("ask.anyway")

    def _undo(self) -> None:
        key = "undone.fix" if self.session.ends_with_fix else "undone"
        self.display.changed(key, self.session.undo())

    def _redo(self) -> None:
        events = self.session.redo()
        self.display.changed("redone.fix" if self.session.ends_with_fix else "redone", events)

    def _read_fix(self, rest: str) -> Action:
        if not self._at_real_table:
            raise InvalidInputError(Message("fix.real"))
        if not (found := _FIX.fullmatch(rest)):
            raise InvalidInputError(Message("fix.usage"))
        command, value = commands.split(found[3])
        if (command, value) == ("bust", ""):
            value = "0"
        elif command not in ("", "total") or not re.fullmatch(r"[0-9]{1,9}", value):
            raise InvalidInputError(Message("fix.usage"))
        number, seat, names = int(found[1]), self._read_seat(found[2]), self.display.names
        events = sheet.mended(self.session.record, names, number, seat, int(value))

        def fix() -> None:
            old_scores = self.game.position.scores
            self.session.fix(events)
            self.display.mended(number, seat, int(value), old_scores)

        return fix

    def _read_set(self, rest: str) -> Action:
        if not (found := _SET.fullmatch(rest)):
            raise InvalidInputError(Message("set.usage"))
        seat, rules = self._read_seat(found[1]), self.game.rules
        standing, old = Standing.parse(found[2]), self.game.position.standings[seat]
        if found[2].isdecimal() and has_folk_rules(rules):  # a bare score keeps the counters
            tries = old.tries if on_barrel(rules, standing) else 0
            standing = old._replace(score=standing.score, tries=tries)
        set_standing(copy.copy(self.game), seat, standing)
        return lambda: self.display.event(self.session.set_standing(seat, standing))

    def _read_seat(self, typed: str) -> int:
        """The seat that is given by its number, a name as it is shown, or a part of the name."""
        names = self.display.names
        numbers = [str(seat + 1) for seat in range(len(names))]
        forms = zip(names, sheet.column_names(names), track.row_names(names), numbers, strict=True)
        labels = [[_folded(form) for form in each] for each in forms]
        for text in (typed, *(commands.retyped(typed, layout) for layout in LANGUAGES)):
            word = _folded(text)
            whole = [seat for seat, known in enumerate(labels) if word in known]
            begun = [seat for seat, known in enumerate(labels) if f" {word}" in f" {known[0]}"]
            if len(seats := whole or begun) == 1:
                return seats[0]
        if near := difflib.get_close_matches(typed.title(), names, n=1):
            raise InvalidInputError(Message("no_player.near", name=near[0]))
        raise InvalidInputError(
            Message("no_player", name=short_repr(typed), names=", ".join(names))
        )

    def _puzzled(self, line: str) -> str:
        """The answer to a line that was not understood."""
        say, now = self.say, self.game.position
        for guess in commands.near_misses(line):
            if guess and self._why_refused(guess) is None:
                return say("did_you_mean", line=guess)
        if self.game.over:
            return say("yes_or_no")
        if now.roll:
            return say("puzzled")
        if _TOTAL.fullmatch(line) and not now.turn:
            if isinstance(error := self._why_refused(f"+{line}"), IllegalMoveError):
                cause = say.refusal(self.game.rules, error)
                return say("puzzled.total.refused", points=line, left=now.dice_left, cause=cause)
            return say("puzzled.total", points=line, left=now.dice_left)
        if total := example_total(self.game):
            return say("puzzled.roll", left=now.dice_left, total=total)
        return say("puzzled.roll.begun", left=now.dice_left)

    def _why_refused(self, line: str) -> ThousandError | None:
        try:
            self._read(line)
        except (_NotUnderstoodError, IllegalMoveError, InvalidInputError) as error:
            return error
        return None


def _if_possible(possible: bool, action: Action, why_not: Message) -> Action:
    if not possible:
        raise InvalidInputError(why_not)
    return action


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
