"""Running kernel calls on several threads, with no barriers.

A thread takes the first call whose prerequisites are done, so a thread that shares its core with
another program holds nobody up for long. A call is known by its *place*, its index in the schedule.
"""

import heapq
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from solvers.model import Progress, silent

Call = Callable[..., object]


class Schedule(NamedTuple):
    """Calls to make, listed in an order in which one thread could make them."""

    arguments: Sequence[tuple[object, ...]]  # of each call
    waits_for: Sequence[Sequence[int]]  # the places of the calls that must be done before each
    costs: Sequence[float]  # in any unit, for the progress bar

    @classmethod
    def independent(cls, arguments: Iterable[tuple[int, ...]]) -> Self:
        listed = list(arguments)
        return cls(listed, waits_for=[()] * len(listed), costs=[1.0] * len(listed))

    @classmethod
    def chains(cls, chains: Iterable[Iterable[tuple[object, ...]]]) -> Self:
        """Schedule independent chains of calls. In a chain, each waits for the one before."""
        arguments = list[tuple[object, ...]]()
        waits_for = []
        for chain in chains:
            for number, call in enumerate(chain):
                waits_for.append([len(arguments) - 1] if number > 0 else [])
                arguments.append(call)
        return cls(arguments, waits_for, costs=[1.0] * len(arguments))

    def followers(self) -> list[list[int]]:
        """For each call, the places of the calls that wait for it."""
        followers: list[list[int]] = [[] for _ in self.arguments]
        for place, earlier in enumerate(self.waits_for):
            for other in earlier:
                followers[other].append(place)
        return followers

    def backwards(self) -> "Schedule":
        """The same calls in the opposite order, so that each waits for its former followers."""
        last = len(self.arguments) - 1
        waits_for = [[last - place for place in places] for places in self.followers()]
        return Schedule(self.arguments[::-1], waits_for[::-1], self.costs[::-1])


def run(
    schedule: Schedule, make_worker: Callable[[], Call], workers: int, progress: Progress = silent
) -> None:
    """Make every call of the schedule, on up to `workers` threads.

    `make_worker` returns the function to call with the schedule's arguments. Each thread gets a
    new one, so that the function can have its own scratch space.
    """
    queue = _Queue(schedule)
    call = make_worker()
    # The first call may have to compile, so it runs on this thread, where Ctrl-C is heard.
    queue.serve(call, progress, most=1)
    # The calling thread is one of the workers, so one fewer is started.
    helpers = [
        threading.Thread(target=queue.serve, args=(make_worker(), silent), daemon=True)
        for _ in range(min(workers, queue.remaining) - 1)
    ]
    for thread in helpers:
        thread.start()
    queue.serve(call, progress)
    for thread in helpers:
        thread.join()
    if queue.failure:
        raise queue.failure


class _Queue:
    """The state that the threads share."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        self.followers = schedule.followers()
        self.blockers = [len(earlier) for earlier in schedule.waits_for]  # prerequisites not done
        self.ready = [place for place, count in enumerate(self.blockers) if not count]
        self.remaining = len(self.blockers)
        self.cost_done = 0.0
        self.total_cost = sum(schedule.costs)
        self.failure: BaseException | None = None
        self.changed = threading.Condition()

    def serve(self, call: Call, progress: Progress, most: int | None = None) -> None:
        """Make calls until none is left, or `most` are made. A failure stops every thread."""
        try:
            for _ in range(most or self.remaining):
                if (place := self._take()) is None:
                    return
                call(*self.schedule.arguments[place])
                self._finish(place)
                progress(self.cost_done / self.total_cost)
        except BaseException as error:
            with self.changed:
                self.failure = self.failure or error
                self.changed.notify_all()

    def _take(self) -> int | None:
        """Wait for a ready call and return its place, or None once all are done or one failed."""
        with self.changed:
            while self.remaining and not self.failure:
                if self.ready:
                    return heapq.heappop(self.ready)
                self.changed.wait(0.1)  # Keep it short: on Windows, Ctrl-C cannot end a wait.
        return None

    def _finish(self, place: int) -> None:
        with self.changed:
            self.remaining -= 1
            self.cost_done += self.schedule.costs[place]
            for follower in self.followers[place]:
                self.blockers[follower] -= 1
                if not self.blockers[follower]:
                    heapq.heappush(self.ready, follower)
            self.changed.notify_all()
