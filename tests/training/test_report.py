"""Tests against the coursework report, and against MATLAB's values in manuals and logs."""

import json
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT, require_shared_path
from networks import REPORT_P, REPORT_T, create_report_network, disable_progress

import nnclone as nn


@pytest.mark.parametrize(
    ("function", "epochs", "mse", "stop"),
    [
        ("traingd", 10000, pytest.approx(7.778915e-4, rel=1e-6), "Maximum epoch reached."),
        ("traingdm", 10000, pytest.approx(7.913575e-4, rel=1e-6), "Maximum epoch reached."),
        ("traingdx", 10000, pytest.approx(3e-4, rel=0.3), "Maximum epoch reached."),
        ("trainlm", 7, pytest.approx(8.294554e-5, rel=1e-6), "Performance goal met."),
    ],
)
def test_report_table_matches_expected_values(function, epochs, mse, stop):
    net = create_report_network(function, epochs=10000, goal=1e-4, lr=0.1, mc=0.6)
    _, tr = nn.train(net, REPORT_P, REPORT_T)
    assert tr.perf[0] == pytest.approx(1.311714864, rel=1e-9)
    assert (tr.num_epochs, tr.perf[-1], tr.stop) == (epochs, mse, stop)


def test_example_runs_in_new_process(tmp_path):
    command = [sys.executable, ROOT / "examples/report.py"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines[0] == "minmax = 0.3142 6.2832"
    assert lines[1] == "TRAINGD, Epoch 0/10000, MSE 1.31171/0.0001, Gradient 3.32622/1e-05"
    assert lines[51].startswith("TRAINGD, Epoch 10000/10000, MSE 0.000777891/0.0001")
    assert lines[52] == "TRAINGD, Maximum epoch reached, performance goal was not met."
    assert len(list(tmp_path.glob("*.png"))) == 4


def test_traingdx_log_matches_textbook(capsys):
    with nn.release("classic"):
        p, val_p = np.linspace(-1, 1, 41), np.linspace(-0.975, 0.975, 40)
        nn.randn("seed", 78341223)
        t = np.sin(2 * np.pi * p) + 0.1 * nn.randn(1, 41)
        val = {"P": val_p, "T": np.sin(2 * np.pi * val_p) + 0.1 * nn.randn(1, 40)}
        nn.rand("state", 0)
        nn.rand(1, 220)
        net = nn.newff(nn.minmax(p), [5, 1], ["tansig", "purelin"], "traingdx")
        net.trainParam.epochs = 500
        nn.train(net, p, t, [], [], val)
    expected_rows = [
        (0, 0.504647, 2.1201),
        (25, 0.163593, 0.384793),
        (50, 0.130259, 0.158209),
        (75, 0.086869, 0.0883479),
        (100, 0.0492511, 0.0387894),
        (125, 0.0110016, 0.017242),
        (136, 0.0102565, 0.01203),
    ]
    lines = [f"TRAINGDX, Epoch {k}/500, MSE {e}/0, Gradient {g}/1e-06" for k, e, g in expected_rows]
    assert capsys.readouterr().out.splitlines() == [*lines, "TRAINGDX, Validation stop.", ""]


@pytest.mark.parametrize("index", range(5))
def test_classic_trainlm_matches_2006_log(index):
    case = json.loads(require_shared_path("matlab-truth/printed/trainlm_2006.json").read_text())[
        "cases"
    ][index]
    data = np.loadtxt(
        require_shared_path("matlab-truth/printed/trainlm_2006_data.csv"), delimiter=","
    ).T
    training = data[:9, 45:]
    p = (data[:9] - training.mean(1, keepdims=True)) / training.std(1, ddof=1, keepdims=True)
    t = np.outer(case["target_multipliers"], data[9])
    with nn.release("classic"):
        net = nn.newff(nn.minmax(p), [len(case["b1"]), len(t)], case["transfer"])
        net.IW[1, 1] = np.outer(case["IW_row_values"], np.ones(9))
        net.LW[2, 1] = np.outer(case["LW_row_values"], np.ones(len(case["b1"])))
        net.b[1], net.b[2] = case["b1"], case["b2"]
        net, tr = nn.train(net, p[:, 45:], t[:, 45:], VV=nn.Struct(P=p[:, :15], T=t[:, :15]))
    # Reordering the samples moves the fifth run's last mse by 6e-5, and its gradient by 2e-3.
    final_tolerances = (2e-4, 5e-3) if index == 4 else (2e-5, 2e-3)
    for line, tolerances in zip(case["printed"][:2], [(2e-5, 1e-5), final_tolerances], strict=True):
        epoch, mse, gradient = (float(x.split()[1].split("/")[0]) for x in line.split(", ")[1:])
        assert tr.perf[int(epoch)] == pytest.approx(mse, rel=tolerances[0])
        assert tr.gradient[int(epoch)] == pytest.approx(gradient, rel=tolerances[1])
    assert (tr.num_epochs, tr.stop) == (epoch, "Validation stop.")
    np.testing.assert_allclose(nn.sim(net, p[:, 15:45]), case["sim_test"], atol=1e-4)


@pytest.fixture
def bodyfat():
    from scipy.io import loadmat

    data = loadmat(require_shared_path("matlab-truth/workspaces/scg_bodyfat.mat"))
    return data["bodyfatInputs"], data["bodyfatTargets"]


def test_bodyfat_10_neurons_matches_manual(bodyfat):
    _, tr = nn.train(nn.feedforwardnet(10), *bodyfat)
    assert (round(tr.best_vperf, 4), tr.best_epoch, tr.num_epochs) == (26.6393, 9, 15)
    # Changing the first weights in their last place moves this gradient by 1e-5.
    assert (tr.gradient[-1], tr.mu[-1]) == pytest.approx((62.2481, 0.001), rel=5e-5)


def test_bodyfat_20_neurons_matches_manual(bodyfat):
    x, t = bodyfat
    net, tr = nn.train(nn.feedforwardnet(20), x, t)
    assert [len(tr.trainInd), len(tr.valInd), len(tr.testInd)] == [176, 38, 38]
    assert (tr.stop, tr.best_epoch) == ("Validation stop.", 3)
    assert tr.val_fail.tolist() == [0, 0, 0, 0, 1, 2, 3, 4, 5, 6]
    actual = [tr.best_perf, tr.best_vperf, tr.best_tperf, tr.perf[-1], net(x[:, 4]).item()]
    assert np.round(actual, 4).tolist() == [12.3078, 16.6857, 24.1796, 6.3064, 27.3740]
    assert np.corrcoef(t[0, tr.valInd], net(x)[0, tr.valInd])[0, 1] == pytest.approx(
        0.8456, abs=1e-5
    )
    assert nn.perform(net, t * tr.testMask, net(x)) == pytest.approx(tr.best_tperf)


def test_bodyfat_regularized_matches_manual(bodyfat):
    x, t = bodyfat
    net = nn.feedforwardnet(10)
    net.performParam.regularization = 0.01
    net = nn.train(net, x, t)
    assert round(nn.perform(net, t, net(x)), 4) == 20.7769


def test_patternnet_iris_matches_manual():
    from sklearn.datasets import load_iris

    x, classes = load_iris(return_X_y=True)
    x[34], x[37] = [4.9, 3.1, 1.5, 0.1], [4.9, 3.1, 1.5, 0.1]  # as the UCI copy has them
    t = nn.ind2vec(classes + 1)
    net = nn.train(nn.patternnet(10), x.T, t)
    assert round(nn.perform(net, t, net(x.T)), 4) == 0.0181


def test_parity_listing_stops_at_min_grad():
    p = np.array([[k >> bit & 1 for k in range(16)] for bit in (3, 2, 1, 0)])
    with nn.release("classic"):
        net = disable_progress(nn.newff([[0, 1]] * 4, [6, 1], ["logsig", "logsig"]))
        net.IW[1, 1] = [
            [-9.5620, 9.4191, 6.5063, -11.2360],
            [8.7636, 10.0589, -10.4526, -8.9109],
            [9.8375, -11.4056, 14.3788, -5.5974],
            [7.4334, 10.0157, -13.7152, 5.9788],
            [-10.6286, 14.6436, 10.6738, -15.2093],
            [8.7772, -6.0128, -6.6699, 9.0275],
        ]
        net.b[1] = [-11.8265, -5.8238, 4.2346, -7.7644, -5.0030, -6.0732]
        net.LW[2, 1] = [-28.4686, 17.7464, -10.1867, -26.2315, 28.9088, 27.1797]
        net.b[2] = -4.4138
        _, tr = nn.train(net, p, p.sum(axis=0) % 2)
    assert (tr.num_epochs, tr.stop) == (0, "Minimum gradient reached.")
    assert (tr.perf[0], tr.gradient[0]) == pytest.approx(
        (1.67761e-12, 2.89689e-11), rel=1e-4, abs=0
    )


def test_traingd_step_matches_hagan_example():
    net = disable_progress(
        nn.newff([-2, 2], [2, 1], ["logsig", "purelin"], "traingd"), epochs=1, lr=0.1
    )
    net = nn.setwb(net, [-0.48, -0.13, -0.27, -0.41, 0.48, 0.09, -0.17])
    net, tr = nn.train(net, 1, 1 + np.sin(np.pi / 4))
    assert (tr.perf[0], tr.gradient[0]) == pytest.approx((1.58968, 2.81069), abs=1e-5)
    expected = [-0.47505, -0.13997, -0.26505, -0.41997, 0.73216, 0.17090, -0.07716]
    np.testing.assert_allclose(nn.getwb(net), expected, atol=1e-5)
