"""Tests of stop criteria, validation, progress output and error handling in `train`."""

import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from networks import REPORT_P as P
from networks import REPORT_T as T
from networks import create_report_network, disable_progress

import nnclone as nn
from nnclone.training.driver import clock


def test_train_does_not_modify_arguments():
    net, p = create_report_network(epochs=5), P.copy()
    initial_weights = nn.getwb(net)
    trained = nn.train(net, p, T)
    assert (
        np.array_equal(nn.getwb(net), initial_weights) and np.array_equal(p, P) and net.tr is None
    )
    assert trained.tr.epoch.tolist() == [0, 1, 2, 3, 4, 5]
    assert np.array_equal(nn.getwb(nn.revert(trained)), initial_weights)


def test_train_returns_outputs_and_errors():
    net, tr, y, e = nn.train(create_report_network(epochs=5), P, T, nargout=4)
    assert np.array_equal(y, net(P)) and np.array_equal(e, T - y) and tr is net.tr


@pytest.mark.parametrize(
    ("function", "fields", "stop"),
    [
        ("traingd", {"goal": 0.5}, "Performance goal met."),
        ("traingd", {"epochs": 0}, "Maximum epoch reached."),
        ("traingd", {"min_grad": 0.5}, "Minimum gradient reached."),
        ("traingd", {"epochs": np.inf, "time": 0.05, "min_grad": 0}, "Maximum time elapsed."),
        ("trainlm", {"mu": 1e-9, "mu_max": 1e-8}, "Maximum MU reached."),
    ],
)
def test_each_criterion_stops_training(function, fields, stop):
    assert nn.train(create_report_network(function, **fields), P, T).tr.stop == stop


def test_long_record_is_complete():
    _, tr = nn.train(create_report_network(epochs=25_000, min_grad=0), P, T)
    assert len(tr.perf) == 25_001 and np.all(np.diff(tr.perf) < 0) and np.all(np.diff(tr.time) >= 0)


@pytest.mark.parametrize(("name", "fail_count"), [("modern", 6), ("classic", 6)])
def test_validation_stop_restores_best_weights(name, fail_count):
    with nn.release(name):
        net = create_report_network("traingd", lr=0.1, epochs=5000)
        assert net.trainParam.max_fail == {"modern": 6, "classic": 5}[name]
        sets = {"P": P, "T": 0.5 * T}, {"P": P + 0.1, "T": T}
        net, tr = nn.train(net, P, T, [], [], *sets)
    assert (tr.stop, tr.val_fail[-1]) == ("Validation stop.", fail_count)
    assert tr.best_epoch == tr.vperf.argmin()
    assert nn.mse(0.5 * T - net(P)) == pytest.approx(tr.best_vperf)
    assert nn.mse(T - net(P + 0.1)) == pytest.approx(tr.best_tperf)


def test_nan_samples_are_excluded():
    p, t = np.r_[P, 1, np.nan], np.r_[T, np.nan, 1]
    net = create_report_network("trainlm", epochs=5)
    np.testing.assert_allclose(nn.getwb(nn.train(net, p, t)), nn.getwb(nn.train(net, P, T)), 1e-8)


def test_error_weight_of_two_equals_repeated_sample():
    net = create_report_network(epochs=20, lr=0.001)
    net.performFcn = "sse"
    weighted = nn.train(net, P, T, [], [], np.r_[2, np.ones(19)])
    repeated = nn.train(net, np.r_[P, P[0]], np.r_[T, T[0]])
    np.testing.assert_allclose(nn.getwb(weighted), nn.getwb(repeated), rtol=1e-12)


def test_normalization_weights_outputs_equally():
    t = np.array([T, 1000 * T])
    net = disable_progress(nn.newff(P, t, 3), epochs=0)
    net.divideFcn, net.performParam.normalization = "", "standard"
    net, tr = nn.train(net, P, t)
    expected = np.mean(((t - net(P)) * 2 / np.ptp(t, axis=1, keepdims=True)) ** 2)
    assert tr.perf[0] == pytest.approx(expected) == nn.perform(net, t, net(P))


def test_train_handles_constant_inputs_and_targets():
    p, t = np.array([P, 0 * P + 3]), np.array([0 * T + 7, T])
    net = nn.train(disable_progress(nn.feedforwardnet(5)), p, t)
    assert net.IW[1, 1].shape == (5, 1) and np.all(net(p)[0] == 7)
    classic = nn.train(
        disable_progress(nn.newff(nn.minmax(p), [5, 1], ["tansig", "purelin"])), p, T
    )
    assert classic.tr.perf[-1] < 1e-4


def test_classic_console_prints_every_show_epochs(capsys):
    net = create_report_network(epochs=5, goal=1e-4)
    net.trainParam.show = 2
    nn.train(net, P, T)
    lines = capsys.readouterr().out.splitlines()
    assert [line.split(", ")[1] for line in lines[:4]] == [f"Epoch {k}/5" for k in (0, 2, 4, 5)]
    assert lines[4] == "TRAINGD, Maximum epoch reached, performance goal was not met."


def test_modern_console_requires_show_command_line(capsys):
    net = nn.feedforwardnet(3)
    nn.train(net, P, T)
    assert capsys.readouterr().out == ""
    net.trainParam.update(showCommandLine=True, epochs=1)
    nn.train(net, P, T)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Training Feed-Forward Neural Network with TRAINLM."
    assert lines[1].endswith("/1e-07, Mu 0.001/10000000000, Validation Checks 0/6")
    assert lines[3] == "Training with TRAINLM completed: Maximum epoch reached."


def test_terminal_shows_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    net = nn.feedforwardnet(3, "traingd")
    net.divideFcn = ""
    net.trainParam.update(epochs=10**9, time=0.4, min_grad=0)
    nn.train(net, P, T)
    assert "Maximum time elapsed." in capsys.readouterr().err


def test_unused_fields_are_reported_once(capsys):
    net = create_report_network(epochs=1, epoch=5, mc=0.6)
    for _ in range(3):
        assert nn.train(net, P, T).tr.num_epochs == 1
    [line] = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert "trainParam.epoch (did you mean epochs?)" in line and "trainParam.mc" in line


def test_unreachable_targets_warn_once():
    with pytest.warns(UserWarning, match=r"\[0, 50\].*tansig.*\[-1, 1\]") as warning_records:
        nn.train(disable_progress(nn.newff([0, 7], [3, 1]), epochs=2), P, np.round(50 * T))
    assert len(warning_records) == 1


@pytest.mark.parametrize("function", ["traingd", "traingdm"])
def test_divergence_keeps_finite_weights(function):
    with pytest.warns(RuntimeWarning, match=r"diverged at epoch \d+.*smaller lr than 500"):
        net, tr = nn.train(create_report_network(function, lr=500, epochs=10**9), P, T)
    assert tr.stop == "Training diverged." and np.isfinite(tr.perf).all()
    assert nn.mse(T - net(P)) == pytest.approx(tr.perf[-1])


def measure_peak_bytes(function):
    function()
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_is_independent_of_epoch_limit():
    assert (
        measure_peak_bytes(lambda: nn.train(create_report_network(epochs=10**9, goal=0.1), P, T))
        < 1e6
    )


def test_trainlm_does_not_allocate_jacobian():
    p = np.random.default_rng(0).normal(size=(13, 20_000))
    net = disable_progress(nn.newff(nn.minmax(p), [30, 1], ["tansig", "purelin"]), epochs=1)
    jacobian = 8 * 20_000 * net.numWeightElements
    assert measure_peak_bytes(lambda: nn.train(net, p, p[0])) < jacobian / 4


@pytest.mark.parametrize("function", ["trainlm", "trainbr", "trainbfg"])
def test_train_rejects_oversized_matrix(function):
    p = np.random.default_rng(0).random((100, 3000))
    net = disable_progress(nn.newff(nn.minmax(p), [400, 10], ["tansig", "purelin"], function))
    with pytest.raises(MemoryError, match=r"GiB.*44,410 weights.*trainscg.*trainrp"):
        nn.train(net, p, p[:10])


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT to itself")
@pytest.mark.parametrize("sample_count", [20, 100_000])
def test_interrupt_preserves_network(sample_count):
    p = np.linspace(0, 7, sample_count)
    net = create_report_network(epochs=1, min_grad=0)
    nn.train(net, p, np.cos(p))
    net.trainParam.update(epochs=np.inf, time=30)
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt, match=r"nnclone.interrupted\(\)"):
        nn.train(net, p, np.cos(p))
    interrupted_net, tr = nn.interrupted()
    assert tr.stop == "User stop." and tr.num_epochs > 0
    assert nn.mse(np.cos(p) - interrupted_net(p)) == pytest.approx(tr.perf[-1])


@pytest.mark.parametrize("held_out", ["VV", "TV"])
def test_large_held_out_set_does_not_delay_time_limit(held_out):
    p = np.linspace(0, 7, 200_000)
    net = create_report_network(epochs=1000, time=0.2, max_fail=np.inf)
    token = clock.set(itertools.count().__next__)  # each reading takes a second
    try:
        tr = nn.train(net, P, T, **{held_out: {"P": p, "T": np.cos(p)}}).tr
    finally:
        clock.reset(token)
    assert tr.stop == "Maximum time elapsed." and tr.num_epochs < 10


def test_train_is_thread_safe():
    p = np.random.default_rng(0).normal(size=(8, 1500))
    nets = [
        disable_progress(
            nn.newff(nn.minmax(p), [size, 1], ["tansig", "purelin"], function), epochs=4
        )
        for function in ("trainlm", "trainscg", "traingd")
        for size in (2, 90)
    ]
    with ThreadPoolExecutor(6) as pool:
        threaded_results = list(pool.map(lambda net: nn.train(net, p, p[0]), nets))
    for net, trained in zip(nets, threaded_results, strict=True):
        assert np.array_equal(nn.getwb(nn.train(net, p, p[0])), nn.getwb(trained))


def run_in_new_process(code, **environment):
    command = [sys.executable, "-c", "import numpy as np, nnclone as nn\n" + code]
    process = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert process.returncode == 0, process.stderr
    return process.stdout


def test_concurrent_first_calls_succeed():
    code = """
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
barrier = Barrier(8)
def count_epochs(function):
    p = np.linspace(0, 1, 30)
    net = nn.newff([0, 1], [40, 1], ['tansig', 'purelin'], function)
    net.trainParam.update(epochs=2, show=np.nan)
    barrier.wait()
    return nn.train(net, p, p * p).tr.num_epochs
with ThreadPoolExecutor(8) as pool:
    print(sum(pool.map(count_epochs, ['trainlm', 'traingd', 'trainbr', 'trainc'] * 2)))
"""
    assert [run_in_new_process(code) for _ in range(3)] == ["16\n"] * 3


LARGE_RUN_SOURCE = """
p = nn.rand(10, 4000)
for function in ('trainlm', 'traingdx'):
    net = nn.feedforwardnet(40, function)
    net.trainParam.epochs = 2
    print(nn.getwb(nn.train(net, p, np.sin(p.sum(axis=0)))).tobytes().hex())
"""


def test_results_do_not_depend_on_the_number_of_threads():
    assert (
        len({run_in_new_process(LARGE_RUN_SOURCE, NUMBA_NUM_THREADS=count) for count in "13"}) == 1
    )


@pytest.mark.parametrize("function", ["traingdx", "trainscg", "trainlm"])
def test_spin_worker_does_not_change_results(function):
    p = np.random.default_rng(0).uniform(-1, 1, (4, 3000))
    net = nn.configure(nn.feedforwardnet(10, function), p, p[0])
    net.divideFcn = "divideblock"
    run_training = partial(nn.train, disable_progress(net, epochs=60), p, np.sin(p.sum(axis=0)))
    with ThreadPoolExecutor(1) as pool:  # only the main thread gets a spin worker
        single_threaded = pool.submit(run_training).result()
    for _ in range(10):
        assert np.array_equal(run_training().tr.vperf, single_threaded.tr.vperf)
    t = np.sin(p.sum(axis=0))[single_threaded.tr.trainInd]
    assert nn.mse(t - single_threaded(p[:, single_threaded.tr.trainInd])) == pytest.approx(
        single_threaded.tr.best_perf
    )


def test_engine_runs_with_jit_disabled():
    code = """
p = 2 * 3.1415926 * np.arange(1, 21) / 20
net = nn.newff([0, 7], [6, 1], ['logsig', 'purelin'])
net.trainParam.update(goal=1e-4, show=np.nan)
print(nn.mse(nn.train(net, p, (1 + np.cos(p)) / 2)(p) - (1 + np.cos(p)) / 2))
"""
    assert float(run_in_new_process(code, NUMBA_DISABLE_JIT="1")) == pytest.approx(8.294554e-5)


def test_user_defined_function_matches_traingd():
    @nn.training_function
    def trainmine(run, w, lr=0.02):
        perf, g = run.gradient(w)
        while run.continues(w, perf, g):
            w -= lr * g
            perf, g = run.gradient(w)

    net = create_report_network("trainmine", epochs=50)
    assert net.trainParam.lr == 0.02
    actual = nn.train(net, P, T)
    net.trainFcn = "traingd"
    expected = nn.train(disable_progress(net, epochs=50, lr=0.02), P, T)
    np.testing.assert_allclose(actual.tr.perf, expected.tr.perf, rtol=1e-12)


def test_training_functions_are_callable_and_documented():
    net = nn.trainrp(create_report_network(), P, T)
    assert net.trainFcn == net.tr.trainFcn == "trainrp"
    assert "delt_inc = 1.2" in nn.trainrp.__doc__
    assert pickle.loads(pickle.dumps(nn.trainrp)) is nn.trainrp
