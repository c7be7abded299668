"""Threads over the pairs of standings, with no barriers.

Standings are taken by their *rank* in the board's order. Most turns lead to a pair with a higher
sum of ranks, so the pairs on one diagonal (high + low fixed) can share a vector. A *strip* is
`LANES` neighbouring values of the higher rank. It works down its diagonals, and stays behind the
strip above it. A thread takes a short run from whichever strip is ready, so one that shares its
core with another program holds nobody up for long.

Whether a pair is read before or after its own update never depends on timing, so the answers are
the same to the last bit however many threads there are.
"""

import threading
from collections.abc import Callable

import numpy as np

from solvers.model import Progress, Scoreboard
from solvers.native.jit import helper
from solvers.native.vectors import LANES

# Settles the strip that begins at this rank, on diagonals from `top` down to `bottom`.
Settle = Callable[[int, int, int], None]


@helper
def lanes_on(size: int, start: int, diagonal: int) -> tuple[int, int]:
    """The range of a strip's lanes that have a pair on this diagonal."""
    return max((diagonal + 1) // 2 - start, 0), min(LANES, size - start, diagonal - start + 1)


def gates_for(board: Scoreboard) -> list[int]:
    """For each strip, the diagonal that the one above must have passed before it begins.

    A bank that knocks the other player back leads to a pair in a higher strip, but on a lower
    diagonal. A push may even lead to a lower strip, so strips with pushes run alone.
    """
    rank, starts = np.argsort(board.order), np.arange(0, len(board.order), LANES)
    if (board.overtaken == np.arange(len(rank))).all():
        gates = np.full(len(starts), 2 * len(rank))
    else:
        gates = starts + LANES + np.minimum.reduceat(rank[board.overtaken[board.order]], starts)
    pushes = np.logical_or.reduceat(board.joined[board.order] != board.order, starts)
    listed: list[int] = np.where(pushes | np.append(pushes[1:], False), 0, gates).tolist()
    return listed


class _Front:
    def __init__(self, size: int, gates: list[int]) -> None:
        self.starts, self.gates, self.size = range(0, size, LANES), gates, size
        self.next = [2 * (min(start + LANES, size) - 1) for start in self.starts]
        self.highest = len(self.starts) - 1  # of the strips that are not finished
        self.busy: set[int] = set()
        self.failure: BaseException | None = None
        self.changed = threading.Condition()
        self.work, self.done = sum(map(self.cost, self.next, self.starts)), 0

    def cost(self, top: int, bottom: int) -> int:
        """Of a run, roughly, in rows swept: the higher the scores, the shorter the turns."""
        return (top - bottom + 1) * (4 * self.size - top - bottom)

    def ready(self) -> tuple[int, int] | None:
        """The highest strip that can go on, and the last diagonal of its run."""
        for strip in range(self.highest, -1, -1):
            run = max(4, self.starts[strip] // 16)  # a part of the strip, so the next can follow
            bottom = max(self.next[strip] - run + 1, self.starts[strip])
            if strip == self.highest or self.next[strip + 1] < min(bottom + 1, self.gates[strip]):
                if strip not in self.busy:
                    return strip, bottom
            elif self.next[strip] == 2 * (self.starts[strip] + LANES - 1):
                break  # it has not begun, so neither can those below it
        return None

    def take(self) -> tuple[int, int] | None:
        with self.changed:
            while self.failure is None and self.highest >= 0:
                if run := self.ready():
                    self.busy.add(run[0])
                    return run
                self.changed.wait(0.1)  # on Windows, Ctrl-C cannot break into a wait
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
                    if bottom == self.starts[strip]:
                        self.highest -= 1
                    self.busy.remove(strip)
                    self.changed.notify_all()
                if progress:
                    progress(self.done / self.work)
        except BaseException as error:
            with self.changed:
                self.failure = self.failure or error
                self.changed.notify_all()


def run(board: Scoreboard, settler: Callable[[], Settle], workers: int, progress: Progress) -> None:
    """Settle every pair once. `settler` equips a thread."""
    front = _Front(len(board.order), gates_for(board))
    helpers = [
        threading.Thread(target=front.serve, args=(settler, None), daemon=True)
        for _ in range(min(workers, len(front.starts) // 4) - 1)
    ]
    if helpers:
        settler()(0, 0, 1)  # an empty run: compile here, where Ctrl-C is heard
    for thread in helpers:
        thread.start()
    front.serve(settler, progress)
    for thread in helpers:
        thread.join()
    if front.failure:
        raise front.failure
