"""Work that must not hold up the board: bots' turns, solving, and reading old games."""

import sys
import threading
import time
from collections.abc import Callable

from thousand.core.compiled import compile_rules
from thousand.core.rules import Rules
from thousand.errors import ThousandError
from thousand.language.message import Message, message_of
from thousand.solving.compute import stored
from thousand.solving.solution import is_ready, solve
from thousand.system.progress import reporting_to
from thousand.system.text import speaking

_LARGE = 500  # standings; a game with more takes a while to solve
_GLANCE, _PATIENCE = 1.0, 120.0  # seconds


def is_slow(rules: Rules) -> bool:
    return len(compile_rules(rules).standings) > _LARGE and not is_ready(rules)


class Background:
    """Runs each job in a thread, and then calls `done` with what went wrong, or "".

    `done` is also called as a solve gets on, with its share and the time left in `progress`.
    """

    def __init__(self, lang: str, done: Callable[[str], None]) -> None:
        self._lang, self._done = lang, done
        self.progress, self._drawn = (0.0, ""), 0.0
        self._awaited: list[threading.Thread] = []
        self._solving: set[Rules] = set()
        self._refused: set[Rules] = set()

    def start(self, job: Callable[[], None], *, awaited: bool = True) -> None:
        def run() -> None:
            problem = ""
            try:
                with speaking(self._lang), reporting_to(self._report):
                    job()
            except MemoryError:
                problem = Message("memory.out")
            except (ThousandError, ArithmeticError) as error:
                problem = message_of(error)
            finally:
                self._done(problem)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        if awaited:
            self._awaited.append(thread)

    def _report(self, label: str, done: float, left: str) -> None:
        if label == Message("work.solving") and time.monotonic() > self._drawn + _GLANCE:
            self.progress, self._drawn = (done, left), time.monotonic()
            self._done("")

    def is_solving(self, rules: Rules) -> bool:
        return rules in self._solving

    def solve(self, rules: Rules) -> None:
        """Have the solution found, unless it is there, on its way, or beyond us."""
        if is_ready(rules) or rules in self._solving | self._refused:
            return

        def job() -> None:
            try:
                solve(rules)
            except BaseException:
                self._refused.add(rules)
                raise
            finally:
                self._solving.discard(rules)

        self._solving.add(rules)
        self.progress = 0.0, ""
        self.start(job)

    def solve_if_quick(self, rules: Rules) -> None:
        if not is_slow(rules) or stored(rules):
            self.solve(rules)

    def settle(self, rules: Rules) -> None:
        """Outside a notebook, a program presses the buttons, and expects their work to be done."""
        shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
        wait = 0.0 if hasattr(shell, "kernel") else _GLANCE if is_slow(rules) else _PATIENCE
        deadline = time.monotonic() + wait
        while self._awaited:
            self._awaited.pop().join(max(deadline - time.monotonic(), 0))
