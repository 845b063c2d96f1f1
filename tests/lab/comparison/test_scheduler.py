"""Tests that threads, processes and a cluster give equal runs, and failures keep finished runs."""

import os
import signal
import subprocess
import sys
import threading
import time

import joblib
import numpy as np
import pytest
from networks import REPORT_P as P
from networks import REPORT_T as T
from networks import create_report_network

import nnclone as nn
from nnclone.lab.comparison import scheduler


def run_classic_sweep(**options):
    """Run a sweep that depends on the release, a user-defined function and a random division."""

    @nn.training_function
    def trainjitter(run, w, lr=0.05):
        perf, g = run.gradient(w)
        while run.continues(w, perf, g):
            w = w - lr * nn.rand() * g
            perf, g = run.gradient(w)

    with nn.release("classic"):
        net = nn.fitnet(3)
        net.trainParam.epochs = 15
        vary = {"trainFcn": ["trainlm", "trainjitter"], "hidden": [2, 3]}
        runs = nn.compare(net, P, T, vary, 3, **options).runs
    assert [run.stop for run in runs if run.outcome == "failed"] == []
    return runs


@pytest.fixture
def force_process_backend(monkeypatch):
    monkeypatch.setattr(scheduler, "SAMPLING_SECONDS", 0)
    monkeypatch.setattr(scheduler, "PROCESS_STARTUP_SECONDS", 0)


@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_backend_matches_serial_runs(backend):
    with joblib.parallel_config(backend, n_jobs=2):
        runs = run_classic_sweep()
    assert runs == run_classic_sweep(workers=1)
    assert nn.release().name == "modern"


def test_threads_match_serial_runs():
    net, vary = create_report_network(epochs=300), {"trainFcn": ["traingdx", "trainlm"]}
    serial_runs, threaded_runs = (
        nn.compare(net, P, T, vary, 8, workers=worker_count).runs for worker_count in (1, 3)
    )
    assert serial_runs == threaded_runs


def test_dask_cluster_matches_serial_runs():
    distributed = pytest.importorskip("distributed")
    cluster_options = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **cluster_options) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config("dask"):
            runs = run_classic_sweep()
        assert all(client.run(lambda: "nnclone.lab.comparison.runs" in sys.modules).values())
    assert runs == run_classic_sweep(workers=1)


def get_in_process_flags(**options):
    @nn.training_function
    def trainpid(run, w):
        raise RuntimeError(os.getpid())

    runs = nn.compare(create_report_network("trainpid"), P, T, seeds=8, **options).runs
    return {run.stop == f"RuntimeError: {os.getpid()}" for run in runs}


def test_small_sweep_starts_no_process():
    assert get_in_process_flags(workers=2) == {True}


def test_python_bound_runs_move_to_processes(force_process_backend):
    assert get_in_process_flags(workers=2) == {True, False}
    assert run_classic_sweep(workers=2) == run_classic_sweep(workers=1)


def test_unpicklable_function_runs_in_process(force_process_backend):
    lock = threading.Lock()

    @nn.training_function
    def trainlocked(run, w):
        with lock:
            run.continues(w, *run.gradient(w))

    runs = nn.compare(create_report_network("trainlocked"), P, T, seeds=6, workers=2).runs
    assert [run.outcome for run in runs] == ["finished"] * 6


def test_failed_run_preserves_other_runs(capsys):
    @nn.training_function
    def trainraising(run, w):
        run.continues(w, *run.gradient(w))
        if nn.rand() > 0.8:  # the first draw is 0.81 from seed 0, and below 0.6 from seeds 1 to 3
            raise ZeroDivisionError("injected")

    result = nn.compare(create_report_network("trainraising"), P, T, seeds=4)
    assert [run.outcome for run in result.runs] == ["failed", "finished", "finished", "finished"]
    assert (
        "1 of 4 runs failed, the first with ZeroDivisionError: injected" in capsys.readouterr().err
    )
    assert "Failed" in result.table().header
    with pytest.raises(ZeroDivisionError):
        result.runs[0].reproduce()


def test_worker_exit_preserves_other_runs():
    @nn.training_function
    def trainfatal(run, w):
        run.continues(w, *run.gradient(w))
        if 0.5 < nn.rand() < 0.6:  # seed 3
            os._exit(1)

    with joblib.parallel_config("loky", n_jobs=2):
        runs = nn.compare(create_report_network("trainfatal"), P, T, seeds=[1, 3, 2]).runs
    assert [run.outcome for run in runs] == ["finished", "failed", "finished"]


def test_run_time_excludes_warm_up():
    delays = iter([0.3])

    @nn.training_function
    def traindelayed(run, w):
        time.sleep(next(delays, 0))
        run.continues(w, *run.gradient(w))

    assert nn.compare(create_report_network("traindelayed"), P, T, seeds=1).runs[0].time < 0.3


INTERRUPT_PROGRAM = """
import os, signal, sys, threading, time
import numpy as np, nnclone as nn
signal.signal(signal.SIGINT, signal.default_int_handler)
p = np.linspace(0, 6, 20)
net = nn.newff([0, 7], [6, 1], ['logsig', 'purelin'], 'traingd')
net.trainParam.min_grad = 0
nn.compare(net, p, np.cos(p), {'epochs': [5]}, 1)
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    nn.compare(net, p, np.cos(p), {'epochs': [5, 7, np.inf]}, 9, workers=int(sys.argv[1]))
except KeyboardInterrupt as interrupt:
    print(interrupt)
print([run.epochs for run in nn.interrupted().runs])
time.sleep(0.3)
before = time.process_time()
time.sleep(0.3)
print('idle' if time.process_time() - before < 0.05 else 'busy')
"""


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("worker_count", [1, 2])
def test_interrupt_keeps_finished_runs_and_cancels_others(worker_count):
    command = [sys.executable, "-c", INTERRUPT_PROGRAM, str(worker_count)]
    lines = subprocess.run(command, capture_output=True, text=True, timeout=200).stdout.splitlines()
    assert lines == [
        f"Stopped after {2 * worker_count} of 27 runs. "
        "nnclone.interrupted() gives their comparison.",
        str(np.repeat([5, 7], worker_count).tolist()),
        "idle",
    ]
