import threading
from concurrent.futures import CancelledError

import pytest

from thousand.system import work


@pytest.mark.parametrize("workers", [1, 3])
def test_results_come_in_order_with_the_share_that_is_done(workers):
    shares = []
    results = work.run_each(abs, range(0, -10, -1), workers=workers, report=shares.append)
    assert list(results) == list(range(10))
    assert list(dict.fromkeys(shares)) == [done / 10 for done in range(10)]


def test_a_thread_stops_once_nobody_waits_for_it():
    started, stopped = threading.Event(), threading.Event()

    def endless(_):
        started.set()
        try:
            while not stopped.wait(0.001):
                work.unless_abandoned(0.0)
        except CancelledError:
            stopped.set()

    def press_ctrl_c(_):
        started.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(work.run_each(endless, [0], workers=2, report=press_ctrl_c))
    has_stopped = stopped.wait(60)
    stopped.set()
    assert has_stopped
