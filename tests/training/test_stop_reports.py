"""Tests of the stop reason, the returned epoch and the performance that a run reports."""

import numpy as np
import pytest
from networks import REPORT_P, REPORT_T, create_report_network, disable_progress
from numpy.testing import assert_array_equal

import nnclone as nn


@pytest.mark.parametrize(
    ("function", "limit", "threshold", "state"),
    [
        ("traingd", "goal", 0.5, "perf"),
        ("traingd", "epochs", 3, "epoch"),
        ("traingd", "min_grad", 1000, "gradient"),
        ("traingd", "time", 0, "time"),
        ("trainlm", "mu_max", 1e-09, "mu"),
        ("trainlm", "max_fail", 2, "val_fail"),
    ],
)
@pytest.mark.parametrize("console", ["classic", "modern"])
def test_stop_report_has_value_and_threshold(function, limit, threshold, state, console, capsys):
    net = create_report_network(function, **{limit: threshold})
    net.console, net.trainParam.show = console, 1000
    validation = {"P": REPORT_P, "T": -REPORT_T} if limit == "max_fail" else None
    net, tr = nn.train(net, REPORT_P, REPORT_T, VV=validation)
    expected = f"{state} = {tr[state][-1]:.7g} (trainParam.{limit} = {threshold})"
    assert tr.stop_detail.startswith(expected) and expected in str(net)
    assert f"{tr.stop[:-1]}: {expected}" in capsys.readouterr().err


@pytest.mark.parametrize("setting", [{"show": np.nan}, {"showWindow": False}])
def test_stop_report_can_be_silenced(setting, capsys):
    net = nn.fitnet(2)
    net.trainParam.update(setting)
    assert nn.train(net, REPORT_P, REPORT_T).tr.stop_detail
    assert "stopped" not in capsys.readouterr().err


def test_newrb_reports_its_stop(capsys):
    nn.newrb(REPORT_P, REPORT_T, 1e-9, 1, 3)
    assert "(goal = 1e-09), neurons = 3 (MN = 3)" in capsys.readouterr().err


def test_trainc_returns_the_last_epoch_despite_a_validation_set():
    net = create_report_network("trainc", epochs=4)
    validation = {"P": REPORT_P, "T": net(REPORT_P)}  # best at epoch 0
    actual, tr = nn.train(net, REPORT_P, REPORT_T, VV=validation)
    assert_array_equal(nn.getwb(actual), nn.getwb(nn.train(net, REPORT_P, REPORT_T)))
    assert (tr.num_epochs, tr.best_epoch) == (4, 0)


def create_incomplete_data():
    p = np.random.default_rng(0).random((2, 20))
    t = np.vstack([p.sum(axis=0), np.full(20, 3.0)])
    p[0, [2, 9, 15]], t[1, 9] = np.nan, np.nan
    return p, t


@pytest.mark.parametrize("function", ["trainlm", "traingd", "trainb", "trainc"])
@pytest.mark.parametrize("performFcn", ["mse", "sse"])
def test_perform_equals_record_with_nan_input_and_constant_target(function, performFcn):
    p, t = create_incomplete_data()
    net = disable_progress(nn.feedforwardnet(3, function), epochs=2)
    net.performFcn = performFcn
    net, tr = nn.train(net, p, t)
    for mask, perf in (("train", "perf"), ("val", "vperf"), ("test", "tperf")):
        assert nn.perform(net, t * tr[f"{mask}Mask"], net(p)) == pytest.approx(tr[f"best_{perf}"])


@pytest.mark.parametrize("function", ["traingd", "trains"])
def test_perform_equals_record_of_a_recurrent_network(function):
    p, t = create_incomplete_data()
    p[0, [2, 9]] = 0.5
    p, t = nn.con2seq(p), nn.con2seq(t)
    net = disable_progress(nn.layrecnet(1, 2, function), epochs=2)
    net.divideFcn = ""
    net, tr = nn.train(net, p, t)
    assert nn.perform(net, t, net(p)) == pytest.approx(tr.perf[-1])


def test_nan_input_excludes_only_the_outputs_that_read_it():
    p, t = create_incomplete_data()
    net = nn.network(2, 2, [1, 1], np.eye(2), np.zeros((2, 2)), [1, 1])
    for component in (*net.inputs, *net.layers):
        component.size = 1
    net.trainFcn = "traingd"
    net, tr = nn.train(disable_progress(net, epochs=2), p, t)
    assert nn.perform(net, t, net(p)) == pytest.approx(tr.perf[-1])
