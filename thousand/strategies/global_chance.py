"""Noticing that a strategy draws from the global generator of `random` or numpy."""

import functools
import pickle
import random
import threading
import time
from collections.abc import Callable, Iterable

import numpy as np

_QUIET_PAUSES = 12  # An action is blamed after so many pauses in which nothing was drawn.
_PATIENCE_SECONDS = 1.0  # If most pauses have draws, the search for the cause ends after this.


def global_generators() -> object:
    """Return the states of the two generators, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def any_draws(replays: Iterable[Callable[[], object]]) -> bool:
    """Check whether one of these actions draws from a global generator.

    If there are other threads, a change of state may be their doing. So the action is repeated,
    with an equally long pause after each run. It is blamed only if something is drawn during every
    run, and nothing is drawn during enough of the pauses.
    """
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for replay in replays:
        quiet_pauses, busy_pauses, started = 0, 0, time.monotonic()
        while _draws_during(replay):
            if threading.active_count() == 1 or quiet_pauses == _QUIET_PAUSES:
                return True
            if _draws_during(functools.partial(time.sleep, time.monotonic() - started)):
                busy_pauses += 1
            else:
                quiet_pauses += 1
            if busy_pauses > quiet_pauses and time.monotonic() > deadline:
                return False
            started = time.monotonic()
    return False


def _draws_during(action: Callable[[], object]) -> bool:
    before = global_generators()
    action()
    return global_generators() != before
