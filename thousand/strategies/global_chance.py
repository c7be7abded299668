"""Noticing that a strategy draws from the global generator of `random` or numpy.

A draw changes the generator's state. But another thread may have made it, so the strategy's work is
run again, as *replays*, to see whether the draws come and go with it.
"""

import pickle
import random
import threading
import time
from collections.abc import Callable, Iterable

import numpy as np

_QUIET_PAUSES_TO_BLAME = 12
_PATIENCE_SECONDS = 1.0


def global_generators() -> object:
    """Return the states of the two generators, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def any_draws(replays: Iterable[Callable[[], object]]) -> bool:
    """Check whether one of these replays draws from a global generator.

    One run without a draw clears a replay. If there are other threads, each run with a draw is
    followed by an equally long pause, which is *busy* if they draw during it, and otherwise
    *quiet*. The replay is blamed once enough pauses have been quiet.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for replay in replays:
        quiet_pauses = busy_pauses = 0
        started = time.monotonic()
        while _draws_during(replay):
            if threading.active_count() == 1 or quiet_pauses == _QUIET_PAUSES_TO_BLAME:
                return True
            run_seconds = time.monotonic() - started
            if _draws_during(time.sleep, run_seconds):
                busy_pauses += 1
            else:
                quiet_pauses += 1
            if busy_pauses > quiet_pauses and time.monotonic() > deadline:
                return False  # Another thread draws so often that no replay can be judged.
            started = time.monotonic()
    return False


def _draws_during(action: Callable[..., object], *arguments: object) -> bool:
    before = global_generators()
    action(*arguments)
    return global_generators() != before
