import contextlib
import subprocess
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import thousand as th

S = th.Rules(target=100)


@contextlib.contextmanager
def cluster_of(workers):
    options = {"processes": False, "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=workers, host="127.0.0.1", protocol="tcp", **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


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
    time.sleep(0.5)
    assert "InvalidStateError" not in caplog.text


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"thousand": None}, "cannot import Thousand"), ({"python": "3.9.1"}, "runs Python 3.9")],
)
def test_the_scheduler_s_versions_are_checked(client, monkeypatch, change, cause):
    found = client.get_versions(packages=["thousand"])
    found["scheduler"]["packages"] |= change
    monkeypatch.setattr(client, "get_versions", lambda **_: found)
    monkeypatch.setattr(client, "run_on_scheduler", lambda function: 1 / 0)
    with pytest.raises(th.InvalidInputError, match=f"scheduler {cause}"):
        th.simulate("easy", "hard", S, executor=client)


def test_with_no_workers_it_says_so_and_waits():
    local = th.simulate("easy", "hard", S, games=64, seed=1)  # This compiles before the wait.
    with cluster_of(0) as client:
        threading.Timer(3, client.cluster.scale, [1]).start()
        with pytest.warns(UserWarning, match="has no workers"):
            found = th.simulate("easy", "hard", S, games=64, seed=1, executor=client)
    assert found == local


@pytest.mark.slow
@pytest.mark.parametrize("end", ["kill", "terminate", "interrupt"])
def test_a_lost_scheduler_is_one_line(cli, end):
    code = (
        "from distributed import LocalCluster\n"
        "c = LocalCluster(n_workers=0, processes=False, protocol='tcp', host='127.0.0.1',"
        " dashboard_address='127.0.0.1:0')\n"
        "import signal, sys; signal.signal(15, lambda *_: (c.close(), sys.exit()))\n"
        "print(c.scheduler_address, flush=True); input()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"text": True}
    with subprocess.Popen([cli.argv()[0], "-c", code], **pipes) as scheduler:
        address = scheduler.stdout.readline().strip()
        words = cli.argv("simulate", "easy", "hard", "--target", 100, "--scheduler", address)
        with subprocess.Popen(words, **pipes) as command:
            assert "has no workers" in command.stderr.readline()
            if end == "interrupt":
                command.send_signal(2)
                expected = 130, ""
            else:
                getattr(scheduler, end)()
                expected = 2, f"Error: the connection to the Dask scheduler at {address} was lost\n"
            assert (command.wait(60), command.stderr.read()) == expected
