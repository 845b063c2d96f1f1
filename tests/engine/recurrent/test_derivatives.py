"""Tests of derivatives and training in networks with delays, including MATLAB's saved runs."""

import numpy as np
import pytest
from helpers import require_shared_path
from networks import compute_central_differences, disable_progress, inspect_run
from numpy.testing import assert_allclose, assert_array_equal
from sequences import (
    create_random_recurrent_problem,
    simulate_plant,
    simulate_recurrent_reference,
    stack_outputs,
)

import nnclone as nn
from nnclone import cell2mat, con2seq, getwb, setwb
from nnclone.engine.recurrent import forward
from nnclone.training.run import recurrent

BATCH_SUFFIXES = "gd gdm gda gdx rp scg cgf cgp cgb bfg oss lm br b"


def compute_derivatives(run, w):
    run._prefers_dual = False  # one time step is a static problem, whose curvature may be factored
    return *run.gradient(w), run.curvature(w)


@pytest.mark.parametrize("seed", range(24))
def test_derivatives_agree_with_finite_differences(seed, monkeypatch):
    net, X, T, Xi, Ai = create_random_recurrent_problem(seed)
    if seed % 3 == 0:  # force many chunks, as in a long problem
        monkeypatch.setattr(forward, "MAX_CHUNK_WORK", 1)
        monkeypatch.setattr(recurrent, "MAX_JACOBIAN_ELEMENTS", 300)

    def compute_errors(w):
        return (cell2mat(setwb(net, w)(X, Xi, Ai)) - cell2mat(T)).ravel()

    e, J = compute_errors(getwb(net)), compute_central_differences(compute_errors, getwb(net))
    perf, g, h = inspect_run(net, X, T, compute_derivatives, Pi=Xi, Ai=Ai)
    assert perf == pytest.approx(np.mean(e**2), rel=1e-12)
    assert_allclose(g, 2 * J @ e / len(e), rtol=1e-6, atol=1e-8)
    assert_allclose(h, J @ J.T / len(e), rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("seed", [1, 2, 4, 5])
def test_elman_gradient_treats_past_states_as_constants(seed):
    net, X, T, Xi, Ai = create_random_recurrent_problem(seed)
    net.derivFcn, past_states = "staticderiv", simulate_recurrent_reference(net, X, Xi, Ai)

    def compute_errors(w):
        a = simulate_recurrent_reference(setwb(net, w), X, Xi, Ai, frozen_outputs=past_states)
        return (stack_outputs(net, a, T.shape[1]) - cell2mat(T)).ravel()

    e, J = compute_errors(getwb(net)), compute_central_differences(compute_errors, getwb(net))
    _, g, h = inspect_run(net, X, T, compute_derivatives, Pi=Xi, Ai=Ai)
    assert_allclose(g, 2 * J @ e / len(e), rtol=1e-6, atol=1e-8)
    assert_allclose(h, J @ J.T / len(e), rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("performFcn", ["mse", "sse", "mae"])
def test_gradient_supports_scaling_nan_error_weights_and_frozen_bias(performFcn):
    x, y = (cell2mat(series)[0, :30] for series in simulate_plant())
    X = nn.catsamples(con2seq(x), con2seq(x[:20]), "pad")
    T = nn.catsamples(*(con2seq([5 * t + 2, 0 * t + 1]) for t in (y, y[:9:-1])), "pad")
    T[0, 4][0, 0] = np.nan
    net = nn.configure(nn.layrecnet([1, 2], 2), X, T)
    net = setwb(net, 0.3 * getwb(net))
    net.performFcn, net.divideFcn, net.biases[1].learn = performFcn, "divideind", False
    net.performParam.regularization = 0.1
    net.divideParam.update(trainInd=np.arange(0, 30, 2), valInd=np.arange(1, 30, 2), testInd=[])
    EW = con2seq(np.linspace(0.5, 2, 30))

    def compute_perf(w):
        trial_net = setwb(net, w)
        return nn.perform(trial_net, T[:, ::2], trial_net(X)[:, ::2], EW[:, ::2])

    actual, g = inspect_run(net, X, T, lambda run, w: run.gradient(w), EW=EW)
    assert actual == pytest.approx(compute_perf(getwb(net)))
    assert_allclose(
        g, compute_central_differences(compute_perf, getwb(net))[2:], rtol=1e-5, atol=1e-7
    )


@pytest.mark.parametrize("rule", BATCH_SUFFIXES.split())
def test_batch_function_trains_closed_loop(rule):
    x, y = simulate_plant(60)
    net = nn.narxnet(1, [1, 2], 3, "closed", f"train{rule}")
    X, Xi, Ai, T = nn.preparets(net, x, [], y)
    net = nn.configure(net, X, T)
    net, tr = nn.train(disable_progress(setwb(net, 0.2 * getwb(net)), epochs=15), X, T, Xi, Ai)
    assert tr.best_perf < 0.95 * tr.perf[0]
    actual = nn.perform(net, nn.gmultiply(T, tr.trainMask), net(X, Xi, Ai))
    assert tr.best_perf == pytest.approx(actual)


def test_validation_sequence_uses_its_initial_states():
    x, y = simulate_plant(80)
    net = disable_progress(nn.newlrn([-1, 1], [3, 1], ["tansig", "purelin"]), epochs=5)
    VV = {"P": x[:, 50:], "T": y[:, 50:], "Ai": [[0.1], [0.2], [0.3], [0]]}
    net, tr = nn.train(net, x[:, :50], y[:, :50], [], [], VV)
    assert tr.best_vperf == pytest.approx(nn.perform(net, VV["T"], net(VV["P"], [], VV["Ai"])))


def create_elman_network():
    net = nn.newelm([-1, 1], [3, 1], ["tansig", "purelin"])
    return disable_progress(setwb(net, 0.3 * getwb(net)))


def test_adapt_matches_elman_rule():
    (X, T), net = simulate_plant(20), create_elman_network()
    net.adaptParam.passes, (lr, mc) = 2, (net.biases[1].learnParam[k] for k in ("lr", "mc"))
    w, dw, y = getwb(net), None, []
    for _ in range(2):
        past_states = np.zeros(3)
        for p, t in zip(cell2mat(X)[0], cell2mat(T)[0], strict=True):
            z = np.r_[1, p, past_states]
            past_states = np.tanh(z @ w[:15].reshape(5, 3))
            y.append(w[15] + w[16:] @ past_states)
            g = (
                2
                * (y[-1] - t)
                * np.r_[np.outer(z, w[16:] * (1 - past_states**2)).ravel(), 1, past_states]
            )
            dw = -lr * g if dw is None else mc * dw - (1 - mc) * lr * g
            w = w + dw
    adapted, Y, _, _, Af = nn.adapt(net, X, T, nargout=5)
    assert_allclose(getwb(adapted), w, atol=1e-13)
    assert_allclose(cell2mat(Y)[0], y[20:], atol=1e-13)
    assert_allclose(cell2mat(Af)[:, 0], [*past_states, y[-1]], atol=1e-13)
    net.trainFcn = "trains"
    assert_allclose(getwb(nn.train(disable_progress(net, epochs=2), X, T)), w, atol=1e-13)


def test_adapt_with_zero_feedback_matches_static_network():
    net = create_elman_network()
    net.LW[1, 1], net.layerWeights[1, 1].learn = np.zeros((3, 3)), False
    static = net.copy()
    static.layerConnect[1, 1] = False
    X, T = (con2seq(cell2mat(series), 6) for series in simulate_plant(18))
    T[0, 2][0, 1] = np.nan
    assert_allclose(nn.adapt(net, X, T).IW[1, 1], nn.adapt(static, X, T).IW[1, 1], atol=1e-14)


@pytest.mark.parametrize("rule", ["trainc", "trainr", "trainsgd"])
def test_sample_wise_functions_reject_layer_delays(rule):
    with pytest.raises(ValueError, match="layer delays"):
        getattr(nn, rule)(create_elman_network(), *simulate_plant(10))


def test_narnet_training_matches_matlab():
    saved = nn.load(require_shared_path("matlab-truth/workspaces/lm_narnet.mat"))
    net = disable_progress(nn.narnet([1, 2], 10))
    X, Xi, Ai, T = nn.preparets(net, [], [], con2seq(saved["D"]))
    nn.rand(1, 82995)
    net, tr = nn.train(net, X, T, Xi, Ai)
    assert (tr.num_epochs, tr.best_epoch, tr.stop) == (49, 43, "Validation stop.")
    assert_array_equal(tr.valInd, saved["tr"].valInd)
    assert_allclose(tr.perf, saved["tr"].perf, rtol=4e-11)
    actual, expected = nn.removedelay(net), saved["nets"]
    assert_allclose(getwb(actual), getwb(expected), atol=2e-9)
    assert_array_equal(actual.inputWeights[1, 1].delays, expected.inputWeights[1, 1].delays)
    assert_array_equal(actual.input.range, expected.input.range)
    assert actual.output.feedbackDelay == expected.output.feedbackDelay == 1
    assert_allclose(
        cell2mat(nn.closeloop(actual)([1, 5])), cell2mat(nn.closeloop(expected)([1, 5]))
    )


def test_narxnet_initial_weights_match_matlab():
    saved = nn.load(require_shared_path("matlab-truth/workspaces/init_narx.mat"))["netNARX"]
    delays = np.arange(1, 25)
    net = nn.narxnet(delays, delays, 24)
    X = np.vstack([con2seq(port.range) for port in saved.inputs])
    nn.rand(1, 1753)
    assert_allclose(getwb(nn.configure(net, X, X[1:])), getwb(nn.revert(saved)), atol=1e-14)
    for name in ("name", "divideMode", "derivFcn", "trainFcn", "numInputDelays"):
        assert getattr(net, name) == getattr(saved, name)
