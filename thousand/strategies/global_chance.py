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
_PATIENCE_SECONDS = 1.0  # After this long, we give up if another thread seems to keep drawing.


def global_generators() -> object:
    """Return the states of the two generators, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def any_draws(replays: Iterable[Callable[[], object]]) -> bool:
    """Check whether one of these replays draws from a global generator.

    If there are other threads, a replay is repeated, with an equally long pause after each run. A
    pause is *quiet* if nothing is drawn during it, and *busy* otherwise. The replay is blamed if
    something is drawn during every run, while enough of the pauses are quiet.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for replay in replays:
        quiet_pauses = busy_pauses = 0
        started = time.monotonic()
        while _draws_during(replay):
            if threading.active_count() == 1 or quiet_pauses == _QUIET_PAUSES_TO_BLAME:
                return True
            if _draws_during(time.sleep, time.monotonic() - started):
                busy_pauses += 1
            else:
                quiet_pauses += 1
            if busy_pauses > quiet_pauses and time.monotonic() > deadline:
                return False
            started = time.monotonic()
    return False


def _draws_during(action: Callable[..., object], *arguments: object) -> bool:
    before = global_generators()
    action(*arguments)
    return global_generators() != before
