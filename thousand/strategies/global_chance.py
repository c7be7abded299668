"""Noticing that a strategy draws from the global generator of `random` or numpy."""

import functools
import pickle
import random
import threading
import time
from collections.abc import Callable, Iterable

import numpy as np

_RESTS, _PATIENCE = 12, 1.0  # `any_draws` waits for so many rests, for so many seconds.


def global_generators() -> object:
    """The states of the two generators, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def any_draws(replays: Iterable[Callable[[], object]]) -> bool:
    """Whether one of these actions draws from a global generator, which other threads may use too.

    Beside other threads, the generators must move every time that the action is repeated, and must
    be seen to rest in several pauses of the same length. If they seldom rest, nothing is blamed.
    """
    deadline = time.monotonic() + _PATIENCE
    for replay in replays:
        rests, restless, begun = 0, 0, time.monotonic()
        while _draws_during(replay):
            if threading.active_count() == 1 or rests == _RESTS:
                return True
            if not _draws_during(functools.partial(time.sleep, time.monotonic() - begun)):
                rests += 1
            else:
                restless += 1
            if restless > rests and time.monotonic() > deadline:
                return False
            begun = time.monotonic()
    return False


def _draws_during(action: Callable[[], object]) -> bool:
    before = global_generators()
    action()
    return global_generators() != before
