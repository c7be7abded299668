"""Noticing that a strategy draws from the global generator of `random` or numpy."""

import functools
import pickle
import random
import threading
import time
from collections.abc import Callable, Iterable

import numpy as np

# `any_draws` blames an action after `_RESTS` rests. If most pauses are not rests, it gives up after
# `_PATIENCE` seconds.
_RESTS, _PATIENCE = 12, 1.0


def global_generators() -> object:
    """The states of the two generators, in a form that `==` compares."""
    return random.getstate(), pickle.dumps(np.random.get_state(legacy=False))


def any_draws(replays: Iterable[Callable[[], object]]) -> bool:
    """Whether one of these actions draws from a global generator, which other threads may use too.

    If there are other threads, a change of state may be their doing. So the action is repeated,
    with an equally long pause after each run. A *rest* is a pause in which nothing is drawn. The
    action is blamed only if something is drawn during every run, and there are enough rests.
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
