import contextlib
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import thousand as th
from thousand.system import cluster as dask_cluster

S = th.Rules(target=100)


@contextlib.contextmanager
def cluster_of(workers):
    options = {"processes": False, "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=workers, host="127.0.0.1", protocol="tcp", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@contextlib.contextmanager
def started(command):
    """Yield a process, and end it afterwards, so that a failing test does not wait for it."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def client():
    with cluster_of(1) as client:
        yield client


@pytest.mark.parametrize("as_executor", [False, True])
def test_a_task_that_failed_is_run_again(client, tmp_path, as_executor):
    file = str(tmp_path / "limit")
    field = [lambda turn: turn >= int(Path(file).read_text()), "threshold:20"]
    executor = client.get_executor() if as_executor else client
    with pytest.raises(th.StrategyError) as failure:
        th.tournament(field, S, executor=executor, seed=1)
    Path(file).write_text("20")
    assert th.tournament(field, S, executor=executor, seed=1).win.iloc[0, 1] == pytest.approx(0.5)
    assert "FileNotFoundError" in str(failure.value)


def test_cancelling_logs_nothing(client, caplog):
    with pytest.raises(th.StrategyError):
        th.simulate(lambda turn, rng: 1 / 0, "easy", S, games=5000, executor=client)
    client.submit(int, pure=False).result()  # The scheduler has now heard of the cancelled tasks.
    assert "InvalidStateError" not in caplog.text


def without_thousand(version_of):
    if version_of() == th.__version__:
        raise ModuleNotFoundError("thousand")
    return version_of()


@pytest.mark.parametrize(
    ("method", "stand_in", "cause"),
    [
        ("run_on_scheduler", without_thousand, "scheduler cannot import Thousand"),
        ("run_on_scheduler", lambda _: "3.9", "scheduler has Python 3.9; install Python 3.1"),
        ("run", lambda _, on_error: {"gone": OSError(), "old": "3.9"}, "at old has Python 3.9"),
    ],
)
def test_versions_are_checked(client, monkeypatch, method, stand_in, cause):
    monkeypatch.setattr(client, method, stand_in)
    with pytest.raises(th.InvalidInputError, match=cause):
        th.simulate("easy", "hard", S, executor=client)


def test_with_no_workers_it_says_so_and_waits(monkeypatch):
    warnings = []
    with cluster_of(0) as client:

        def add_a_worker(warning):
            warnings.append(warning)
            client.cluster.scale(1)

        monkeypatch.setattr(dask_cluster, "_WORKER_CHECK_SECONDS", 0)
        monkeypatch.setattr(dask_cluster, "warn", add_a_worker)
        found = th.simulate("easy", "hard", S, games=64, seed=1, executor=client)
    assert ["has no workers" in warning for warning in warnings] == [True]
    assert found == th.simulate("easy", "hard", S, games=64, seed=1)


def test_a_command_silences_every_log_of_dask(client):
    # Ctrl-C in the middle of a call to the scheduler can make tornado log a traceback.
    code = f"""
        import logging
        from thousand.system.cluster import connected
        with connected({client.scheduler.address!r}):
            for name in ("tornado.application", "distributed.gc", "distributed.comm", "asyncio"):
                logging.getLogger(name).error(name)
            logging.getLogger("a_strategy").error("heard")
    """
    command = [sys.executable, "-c", textwrap.dedent(code)]
    assert subprocess.run(command, capture_output=True, text=True).stderr == "heard\n"


@pytest.mark.slow
@pytest.mark.parametrize("end", ["kill", "terminate", "interrupt"])
def test_a_lost_scheduler_is_one_line(cli, end):
    code = (
        "from distributed import LocalCluster\n"
        "c = LocalCluster(n_workers=0, processes=False, protocol='tcp', host='127.0.0.1',"
        " dashboard_address='127.0.0.1:0')\n"
        "import signal, sys; signal.signal(15, lambda *_: (c.close(), sys.exit()))\n"
        # The scheduler would otherwise import its libraries while the command waits to connect.
        "from distributed.versions import get_versions; get_versions(); import thousand\n"
        "print(c.scheduler_address, flush=True); input()"
    )
    with started([sys.executable, "-c", code]) as scheduler:
        address = scheduler.stdout.readline().strip()
        words = cli.argv("simulate", "easy", "hard", "--target", 100, "--scheduler", address)
        with started(words) as command:
            assert "has no workers" in command.stderr.readline()
            if end == "interrupt":
                command.send_signal(signal.SIGINT)
                expected = 130, ""
            else:
                getattr(scheduler, end)()
                expected = 2, f"Error: the connection to the Dask scheduler at {address} was lost\n"
            assert (command.wait(300), command.stderr.read()) == expected


ON_A_CLUSTER = """
    import json, os, subprocess, sys
    from pathlib import Path
    from unittest import mock
    from distributed import Client, LocalCluster
    from pandas.testing import assert_frame_equal
    import thousand as th

    def careful(turn, dice_left):
        return turn >= 20 and dice_left <= 2

    def fragile(turn, rng):
        if "THE_CLIENT" in os.environ and os.environ["THE_CLIENT"] != str(os.getpid()):
            if rng.random() < 0.01 and not Path("died").exists():
                Path("died").touch()
                os._exit(1)
        else:
            rng.random()
        return turn >= 25

    if __name__ == "__main__":
        os.environ["THE_CLIENT"] = str(os.getpid())
        rules = th.Rules(target=100)
        field = [careful, fragile, "random", "threshold:20"]
        options = dict(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address=None)
        with LocalCluster(**options) as cluster, Client(cluster) as client:
            for work in (
                lambda **how: th.simulate(fragile, careful, rules, games=400, seed=1, **how),
                lambda **how: th.tournament(field, rules, games=100, seed=1, **how),
            ):
                Path("died").unlink(missing_ok=True)
                assert work(executor=client.get_executor()) == work()
                assert Path("died").exists()
            folk = th.Rules(target=100, bolt_fine=10, overtake_fine=15)
            names = [careful, "optimal", "catch-up"]
            with mock.patch.object(client, "submit", wraps=client.submit) as submit:
                exact = th.tournament(names, folk, executor=client)
            assert exact == th.tournament(names, folk) and exact.exact.all(axis=None)
            assert submit.call_count == 3 + 6  # Each is asked, and meets itself and the others.
            rule_sets = {"plain": rules, "folk": folk}
            table = th.compare_rules(rule_sets, executor=client)
            assert_frame_equal(table, th.compare_rules(rule_sets), rtol=1e-12)
            group = dict(strategies=names, rules=folk, games=3000, seed=1)
            assert th.group_match(**group, executor=client) == th.group_match(**group)
            words = "simulate easy random --target 100 --seed 1 --json --scheduler".split()
            command = [sys.executable, "-m", "thousand", *words, cluster.scheduler_address]
            wins = json.loads(subprocess.check_output(command))["wins"]
            assert wins == th.simulate("easy", "random", rules, seed=1).wins
            print("all agree", flush=True)
"""


@pytest.mark.slow
def test_a_dask_cluster_gives_the_local_results_although_a_worker_dies(tmp_path):
    (tmp_path / "study.py").write_text(textwrap.dedent(ON_A_CLUSTER))
    done = subprocess.run(
        [sys.executable, "study.py"], cwd=tmp_path, capture_output=True, text=True, timeout=900
    )
    # The exit code is not used, since Dask may time out in closing its workers on a busy machine.
    assert "all agree" in done.stdout, done.stderr
