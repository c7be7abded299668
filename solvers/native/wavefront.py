"""Threads over the table of score pairs, with no barriers.

A pair needs only pairs with a higher sum, so those on one diagonal (i + j fixed) can share a
vector. A *strip* is `LANES` neighbouring values of i. It works down its diagonals, and need only
stay behind the strip above it. A thread takes a short run from whichever strip is ready, so one
that shares its core with another program holds nobody up for long. The lanes are grouped in the
same way however many threads there are, so the answers are the same to the last bit.
"""

import threading
from collections.abc import Callable

from solvers.model import Progress
from solvers.native.vectors import LANES

# Settles the strip that begins at this score, on diagonals from `top` down to `bottom`.
Settle = Callable[[int, int, int], None]

_RUN = 16


class _Front:
    def __init__(self, size: int, triangle: bool) -> None:
        self.starts = range(0, size, LANES)
        self.next = [min(start + LANES, size) - 1 + size - 1 for start in self.starts]
        self.last = [2 * start if triangle else start for start in self.starts]
        self.size = size
        self.busy: set[int] = set()
        self.failure: BaseException | None = None
        self.changed = threading.Condition()
        self.work, self.done = sum(map(self.cost, self.next, self.last)), 0

    def cost(self, top: int, bottom: int) -> int:
        """Of a run, roughly, in rows swept: a diagonal s costs 2N - s."""
        return (top - bottom + 1) * (4 * self.size - top - bottom)

    def finished(self, strip: int) -> bool:
        return strip == len(self.starts) or self.next[strip] < self.last[strip]

    def take(self) -> tuple[int, int] | None:
        """Wait for a strip that is ready, and return it with the last diagonal of its run."""
        with self.changed:
            while self.failure is None and not self.finished(0):
                # The lowest strips have the longest turns, so they go first.
                for strip in range(len(self.starts)):
                    if strip in self.busy or self.finished(strip):
                        continue
                    bottom = max(self.next[strip] - _RUN + 1, self.last[strip])
                    if self.finished(strip + 1) or self.next[strip + 1] <= bottom:
                        self.busy.add(strip)
                        return strip, bottom
                self.changed.wait()
        return None

    def serve(self, settler: Callable[[], Settle], progress: Progress | None) -> None:
        try:
            settle = settler()
            while run := self.take():
                strip, bottom = run
                settle(self.starts[strip], self.next[strip], bottom)
                with self.changed:
                    self.done += self.cost(self.next[strip], bottom)
                    self.next[strip] = bottom - 1
                    self.busy.remove(strip)
                    self.changed.notify_all()
                if progress:
                    progress(self.done / self.work)
        except BaseException as error:
            with self.changed:
                self.failure = self.failure or error
                self.changed.notify_all()


def run(
    size: int, settler: Callable[[], Settle], *, triangle: bool, workers: int, progress: Progress
) -> None:
    """Settle every pair, or with `triangle` those with i <= j. `settler` equips a thread."""
    front = _Front(size, triangle)
    helpers = [
        threading.Thread(target=front.serve, args=(settler, None), daemon=True)
        for _ in range(min(workers, len(front.starts)) - 1)
    ]
    settler()(0, 0, 1)  # an empty run: compile here, where Ctrl-C is heard
    for thread in helpers:
        thread.start()
    front.serve(settler, progress)
    for thread in helpers:
        thread.join()
    if front.failure:
        raise front.failure
