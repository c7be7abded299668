"""`Screen`, which writes text, draws dice and reads lines. It holds no game."""

import locale
import sys
import time
from collections.abc import Collection, Sequence
from typing import NoReturn

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from thousand.core.scoring import Faces
from thousand.language.message import translated
from thousand.play import PIPS
from thousand.play.terminal import commands
from thousand.system.text import WIDTH, can_print, printable
from thousand.text.words import Words

MAX_LINE = 1_000  # A line of this many characters is discarded.
MAX_IDLE_LINES = 10_000  # Only a runaway pipe sends this many lines without making a move.


class Leave(Exception):  # noqa: N818
    """The person has quit, or the input has ended."""


def _is_interactive() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


class Screen:
    """The terminal. `pause` is the wait after each step of a bot, in seconds."""

    def __init__(self, say: Words, pause: float) -> None:
        self.say = say
        self.idle_lines = 0  # This many lines have been read since the last roll or move.
        self._typed_ahead: str | None = None  # This is a line that was typed at the pager's prompt.
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._pause = pause if pause > 0 and sys.stdout.isatty() else 0.0
        # In the C locale Python can encode anything, but the terminal may show only ASCII.
        is_ascii = locale.getencoding().lower() in ("ansi_x3.4-1968", "us-ascii", "ascii")
        is_unicode = can_print("╭●") and not is_ascii
        self._corners = list("╭╮╰╯" if is_unicode else "++++")
        self._across, self._side, self._pip = list("─│●" if is_unicode else "-|o")
        # The Russian console of Windows, cp866, has no such quotation marks or dash.
        self._replacements = {} if can_print("«—»") else str.maketrans("«»—", '""-')

    def show(self, text: str = "", style: str = "", *, wrap: bool = True) -> None:
        self._console.print(Text(text.translate(self._replacements), style), soft_wrap=not wrap)

    def show_with_notes(self, text: str, style: str, notes: Sequence[str]) -> None:
        """Show a text, and after it as many of the last notes as fit on the line."""
        # Each shorter tail drops one more note from the front, and shows "..." in its place.
        tails = [notes, *(["...", *notes[start:]] for start in range(1, len(notes)))]
        room = self._console.width - cell_len(text) - len("  ")
        tail = next((joined for joined in map(" ".join, tails) if len(joined) < room), "")
        self._console.print(
            Text.assemble((text.translate(self._replacements), style), (f"  {tail}", "dim"))
        )

    def page(self, lines: Sequence[str], heading: str | None = None) -> None:
        """Show lines a screen at a time, each screen under the `heading`. A pipe gets them all."""
        # The pager's prompt takes one line of the screen, and the heading another.
        room = self._console.height - (2 if heading else 1)
        height = max(room if _is_interactive() else len(lines), 1)
        for start in range(0, len(lines), height):
            # Between screens, Enter goes on and any other line ends the pager.
            if start and (line := self._read_line(self.say("ask.more"))):
                # The line is kept for the next `read`, unless it is the command to quit.
                self._typed_ahead = None if commands.is_just(line, "quit") else line
                return
            if heading:
                self.show(heading, "bold")
            self.show("\n".join(lines[start : start + height]))

    def warn(self, text: str | BaseException) -> None:
        """Show a warning. One with a very long path is not wrapped, so the path can be copied."""
        message = printable(translated(text, self.say.lang))
        has_long_path = any(len(word) > self._console.width for word in message.split())
        self.show(message, "yellow", wrap=not has_long_path)

    def rule(self, title: str) -> None:
        """Draw a horizontal line with a title in it."""
        self.show()
        line = Text(f"{self._across * 2} {title} ", "bold")
        line.append(self._across * (min(self._console.width, WIDTH) - line.cell_len - 1))
        self._console.print(line)

    def pause(self) -> None:
        time.sleep(self._pause)

    def draw(self, roll: Faces, scoring: Collection[int]) -> None:
        """Draw large dice, with the faces that score in colour."""
        top_left, top_right, bottom_left, bottom_right = self._corners
        across, side, pip = self._across, self._side, self._pip
        lines = [Text() for _ in range(5)]  # A die has two edges and three rows of pips.
        for face in roll:
            marks = [pip if place in PIPS[face] else " " for place in range(9)]
            die = [
                # A row of three pips, with a space around each, is 7 characters wide.
                top_left + across * 7 + top_right,
                *(f"{side} {' '.join(marks[row : row + 3])} {side}" for row in (0, 3, 6)),
                bottom_left + f"{across * 2} {face} {across * 2}" + bottom_right,
            ]
            for line, part in zip(lines, die, strict=True):
                line.append(f" {part}", "bold green" if face in scoring else "")
        self._console.print(Text("\n").join(lines), no_wrap=True, crop=True)

    def read(self, prompt: str) -> str:
        """Return the next line. Raise `Leave` at `quit` and at the end of the input."""
        line = self._typed_ahead or self._read_line(prompt)
        self._typed_ahead = None
        if commands.is_just(line, "quit"):
            raise Leave
        return line

    def leave(self) -> NoReturn:
        raise Leave

    def _read_line(self, prompt: str) -> str:
        """Show the prompt and return the answer. Raise `Leave` at the end of the input."""
        self._console.print(
            Text(prompt.translate(self._replacements), "bold"), end="", soft_wrap=True
        )
        line = chunk = self._read_chunk()
        while len(chunk) == MAX_LINE and not chunk.endswith("\n"):
            chunk = self._read_chunk()
            line = "..."  # An overlong line is skipped, and replaced by text that is no command.
        has_echoed_line_break = line.endswith("\n") and _is_interactive()
        if not has_echoed_line_break:
            self.show()
        if not line:
            raise Leave
        return line.strip()

    def _read_chunk(self) -> str:
        """Read up to `MAX_LINE` characters of a line. Return "" at the end of the input."""
        self.idle_lines += 1
        if self.idle_lines > MAX_IDLE_LINES:
            self.show(self.say("too_much_input"), "yellow")
            raise Leave
        try:
            return sys.stdin.readline(MAX_LINE) if sys.stdin else ""
        except OSError:  # The terminal has been closed.
            return ""

    def choose(self, key: str, *others: str, default: str) -> str:
        """Ask the question `key` until the answer is yes, no or one of the `others`."""
        while not (answer := self.answer_in(self.read(self.say(key)), *others, default=default)):
            self.show(self.say("yes_or_no"), "yellow")
        return answer

    def answer_in(self, line: str, *others: str, default: str) -> str | None:
        """Return "yes", "no" or one of the `others`, or else None. An empty line is `default`."""
        command, rest = commands.split(line, self.say.lang)
        if self.say.lang == "ru" and line.lower() == "y":
            return None  # This is ambiguous: y shares its key with «н», which means no.
        if rest or command not in ("", "yes", "no", *others):
            return None
        return command or default

    def confirm(self, key: str, default: str = "no") -> bool:
        return self.choose(key, default=default) == "yes"
