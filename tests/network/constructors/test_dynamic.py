"""Tests of networks with delays: simulation, feedback loops, data preparation and saving."""

import runpy

import numpy as np
import pytest
from networks import disable_progress
from numpy.testing import assert_allclose, assert_array_equal
from sequences import (
    create_random_recurrent_problem,
    simulate_plant,
    simulate_recurrent_reference,
    stack_outputs,
)

import nnclone as nn
from nnclone import cell2mat, closeloop, con2seq, getwb, preparets
from nnclone.engine.parallel import thread_pool

PATTERNS = np.array([[-1.0, 1], [-1, -1], [1, 1]])
TF = ["tansig", "purelin"]


def assert_sequences_close(actual, expected, atol=1e-12):
    assert_allclose(cell2mat(actual), cell2mat(expected), rtol=0, atol=atol)


def train_narx_network():
    x, y = simulate_plant()
    net = disable_progress(nn.narxnet([0, 1], [1, 2], 4), epochs=15)
    X, Xi, Ai, T = preparets(net, x, [], y)
    return nn.train(net, X, T, Xi, Ai), x, y


@pytest.mark.parametrize("seed", range(30))
def test_sim_matches_reference_and_resumes_from_final_states(seed, monkeypatch):
    net, X, _, Xi, Ai = create_random_recurrent_problem(seed)
    if seed % 2:
        monkeypatch.setattr(thread_pool, "MIN_CHUNK_WORK", X.shape[1] * 1e3)
    expected = stack_outputs(net, simulate_recurrent_reference(net, X, Xi, Ai), X.shape[1])
    assert_sequences_close(net(X, Xi, Ai), expected)
    if half := X.shape[1] // 2:
        first, Xf, Af = net(X[:, :half], Xi, Ai, nargout=3)
        assert_sequences_close(np.hstack([first, net(X[:, half:], Xf, Af)]), expected)


def test_sim_accepts_empty_sequence():
    Y, _, Af = nn.newelm([0, 1], [2, 1])(con2seq([1.0])[:, :0], nargout=3)
    assert (Y.shape, Af.shape) == ((1, 0), (2, 1))


def test_sim_supports_recurrent_netprod_layer():
    net = nn.Network(1, 1, [0], [1], [1], [1])
    net.input.size = net.layers[1].size = net.layerWeights[1, 1].delays = 1
    net.layers[1].netInputFcn = "netprod"
    assert_sequences_close(
        nn.setwb(net, [1, 1])(con2seq([1, 2, 3, 4]), [], 1), np.array([[1.0, 2, 6, 24]])
    )


def test_delay_lines_match_manual():
    net = nn.setwb(nn.newfftd([0, 9], [0, 1, 2], [1], ["purelin"]), [0, 7, 8, 9])
    Y, Pf = net(con2seq([3, 4, 5, 6]), con2seq([1, 2]), nargout=2)
    assert (cell2mat(Y).tolist(), cell2mat(Pf).tolist()) == ([[46, 70, 94, 118]], [[5, 6]])
    net = nn.setwb(nn.newfftd([0, 9], [0, 1], [1], ["purelin"]), [0, 1, 2])
    assert net([1, 2, 3, 4]).tolist() == [1, 2, 3, 4]  # a matrix holds separate samples
    Y = net(con2seq([1, 4, 2, 3, 3, 2, 4, 1], 4))
    assert cell2mat(Y).tolist() == [[1, 4, 4, 11, 7, 8, 10, 5]]


@pytest.mark.parametrize(
    ("build_network", "weight_count", "delays"),
    [
        (lambda x, y: nn.timedelaynet([1, 3], 4), 17, (3, 0)),
        (lambda x, y: nn.distdelaynet([[1, 2], [0, 1]], 4), 21, (2, 1)),
        (lambda x, y: nn.layrecnet([1, 2], 4), 45, (0, 2)),
        (lambda x, y: nn.elmannet(1, [3, 2]), 30, (0, 1)),
        (lambda x, y: nn.newelm([-1, 1], [4, 1], TF), 29, (0, 1)),
        (lambda x, y: nn.newlrn(x, y, 4), 29, (0, 1)),
        (lambda x, y: nn.newfftd(x, y, [0, 1], 4), 17, (1, 0)),
        (lambda x, y: nn.newnarx(x, y, [0, 1], [1, 2], 4), 25, (1, 2)),
        (lambda x, y: nn.newnarxsp(x, y, [0, 1], [1, 2], 4), 25, (2, 0)),
        (lambda x, y: nn.newnarxsp([[-1, 1], [-2, 2]], 1, 1, [4, 1], TF), 17, (1, 0)),
        (lambda x, y: nn.narxnet(1, 1, 4, "closed"), 17, (1, 1)),
    ],
)
def test_network_trains_saves_and_exports(build_network, weight_count, delays):
    x, y = simulate_plant(40)
    net = disable_progress(build_network(x, y), epochs=4)
    X, Xi, Ai, T = preparets(net, x, *([y] if net.output.feedbackMode == "none" else [[], y]))
    net, tr = nn.train(net, X, T, Xi, Ai)
    assert (len(getwb(net)), net.numInputDelays, net.numLayerDelays) == (weight_count, *delays)
    assert tr.perf[-1] < tr.perf[0]
    nn.save("net.mat", net=net)
    loaded = nn.load("net.mat")["net"]
    assert (repr(loaded), loaded.derivFcn) == (repr(net), net.derivFcn)
    exported = runpy.run_path(str(nn.genFunction(net, "predict.py")))["predict"]
    assert_sequences_close(loaded(X, Xi, Ai), net(X, Xi, Ai), atol=0)
    assert_sequences_close(exported(X, Xi, Ai)[0], net(X, Xi, Ai))


def test_closeloop_feeds_back_predictions():
    net, x, y = train_narx_network()
    (W, V, U), (b1, b2) = (net.IW[1, 1], net.IW[1, 2], net.LW[2, 1]), net.b
    p, a = net.input.apply_processing(cell2mat(x))[0], net.output.apply_processing(cell2mat(y))[0]
    for k in range(2, len(p)):
        a[k] = (U @ np.tanh(W @ p[[k, k - 1]] + V @ a[[k - 1, k - 2]] + b1[:, 0]) + b2).item()
    closed_net = closeloop(net)
    X, Xi, Ai, T = preparets(closed_net, x, [], y)
    assert_sequences_close(closed_net(X, Xi, Ai), net.output.reverse_processing(a[None, 2:]))
    assert nn.perform(closed_net, T, closed_net(X, Xi, Ai)) < 1e-2
    assert repr(nn.openloop(closed_net)) == repr(net)
    assert_array_equal(getwb(nn.openloop(closed_net)), getwb(net))


def test_closeloop_converts_delay_states():
    net, x, y = train_narx_network()
    X, Xi, Ai, _ = preparets(net, x[:, :100], [], y[:, :100])
    _, Xf, Af = net(X, Xi, Ai, nargout=3)
    closed_net, Xic, Aic = closeloop(net, Xf, Af)
    assert_sequences_close(
        closed_net(x[:, 100:], Xic, Aic),
        closed_net(*preparets(closed_net, x[:, 98:], [], y[:, 98:])[:3]),
    )
    assert_sequences_close(nn.openloop(closed_net, Xic, Aic)[1][1:], Xf[1:])


def test_removedelay_predicts_one_step_earlier():
    net, (_, y) = disable_progress(nn.narnet([1, 2], 3), epochs=3), simulate_plant(30)
    X, Xi, Ai, T = preparets(net, [], [], y)
    net = nn.train(net, X, T, Xi, Ai)
    shifted_net = nn.removedelay(net)
    *data, Ts = preparets(shifted_net, [], [], y)
    assert_sequences_close(shifted_net(*data)[:, :-1], net(X, Xi, Ai))
    assert_array_equal(cell2mat(Ts), np.c_[cell2mat(T), np.nan])
    assert repr(nn.adddelay(shifted_net)) == repr(net)
    with pytest.raises(ValueError, match="read future inputs"):
        nn.removedelay(shifted_net)


def test_preparets_splits_off_initial_states():
    x, y = con2seq([1, 2, 3, 4, 5]), con2seq([10, 20, 30, 40, 50])
    X, Xi, Ai, T, EW, shift = preparets(nn.narxnet(1, [1, 2]), x, [], y, x, nargout=6)
    assert cell2mat(X).tolist() == [[3, 4, 5], [30, 40, 50]]
    assert (cell2mat(Xi).tolist(), Ai.shape, shift) == ([[1, 2], [10, 20]], (2, 0), 2)
    assert (cell2mat(T).tolist(), cell2mat(EW).tolist()) == ([[30, 40, 50]], [[3, 4, 5]])


def test_open_loop_ports_share_processing():
    net, y = nn.removedelay(nn.narnet([1, 2], 2)), con2seq(np.arange(12.0) ** 2)
    net.input.processFcns = ["mapstd"]
    X, Xi, Ai, T = preparets(net, [], [], y)
    net = nn.train(disable_progress(net, epochs=1), X, T, Xi, Ai)
    assert net.output.processFcns == ["mapstd"]
    assert closeloop(net).numInputs == 0
    assert_array_equal(
        net.input.apply_processing(cell2mat(y)), net.output.apply_processing(cell2mat(y))
    )


def test_newhop_matches_manual():
    net = nn.newhop([[1, -1], [-1, 1]])
    assert_allclose(net.LW[1, 1], [[0.6925, -0.4694], [-0.4694, 0.6925]], atol=5e-5)
    assert_allclose(net.b[1], 0, atol=1e-14)
    net, start = nn.newhop(PATTERNS), con2seq([[-0.9], [-0.8], [0.7]])
    for steps in ([1, 5], con2seq([1, 5]), con2seq([5]), np.empty((0, 5), object)):
        Y = nn.sim(net, steps, [], start)
        assert (Y.shape, Y[0, -1].ravel().tolist()) == ((1, 5), [-1, -1, 1])
    for samples in (2, []):
        assert_array_equal(nn.sim(net, samples, [], PATTERNS), PATTERNS)


def test_hopfield_recall_lowers_energy_and_restores_patterns():
    generator = np.random.default_rng(0)
    patterns = generator.choice([-1.0, 1], (60, 5))
    net, expected = nn.newhop(patterns), np.tile(patterns, 8)
    W, b, a = (
        net.LW[1, 1],
        net.b[1],
        expected * generator.choice([1, -1], expected.shape, p=[0.9, 0.1]),
    )
    assert_allclose(W, W.T, atol=1e-15)
    energies = []
    for actual_values in nn.sim(net, [40, 60], [], a)[0]:
        a = np.clip(W @ a + b, -1, 1)
        assert_allclose(actual_values, a, atol=1e-12)
        energies.append((a * (0.5 * (a - W @ a) - b)).sum(axis=0))
    assert np.diff(energies, axis=0).max() < 1e-10
    assert_array_equal(a, expected)


X, Y = simulate_plant(10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.newffd([0, 1], [3, 1]), "newfftd"),
        (lambda: nn.newfftd([0, 1]), r"newfftd\(PR, ID"),
        (lambda: nn.narnet([0, 1]), "1 or more"),
        (lambda: nn.timedelaynet([1, -2]), "integers"),
        (lambda: nn.narnet(1, 3, "trainlm"), "feedback mode"),
        (lambda: nn.distdelaynet([[1, 2]]), "output layer too"),
        (lambda: nn.newhop([[1, np.nan]]), "finite"),
        (lambda: nn.newhop([]), "at least one"),
        (lambda: nn.newhop(PATTERNS)(PATTERNS), "no inputs"),
        (lambda: nn.newhop(PATTERNS)([3, 5], [], PATTERNS), "Ai has 1 time step.* of 2 sample"),
        (lambda: nn.newhop(PATTERNS)(3, [], PATTERNS.T), "Ai must be"),
        (lambda: nn.newhop(PATTERNS)([2, 10**12], [], PATTERNS), "the limit"),
        (lambda: nn.newhop(PATTERNS)(2, [], PATTERNS * np.inf), "Ai is infinite"),
        (lambda: preparets(nn.narxnet(), X, Y), r"x, \[\], y"),
        (lambda: preparets(nn.narxnet(), X, [], Y[:, 1:]), "equal sizes"),
        (lambda: preparets(nn.narnet([1, 20]), [], [], Y), "need 20"),
        (lambda: preparets(nn.timedelaynet(), cell2mat(X), Y), "con2seq"),
        (lambda: nn.train(nn.narxnet(), X, Y), "2 row"),
        (lambda: nn.train(nn.narnet(), nn.catelements(X, Y), Y), "fed-back output"),
        (lambda: nn.train(nn.layrecnet(), X, Y, [], X), "Ai must be"),
        (lambda: nn.layrecnet()(X), "no input and output sizes"),
        (lambda: setattr(nn.layrecnet(), "derivFcn", "staticderv"), "staticderiv"),
        (lambda: closeloop(X), "takes a network"),
    ],
)
def test_invalid_argument_raises(call, message):
    with pytest.raises((ValueError, TypeError, MemoryError), match=message):
        call()


def test_script_runs_narnet_and_newhop(tmp_path):
    (tmp_path / "series.m").write_text("""
        T = num2cell(sin((1:60) / 3));
        net = narnet(1:2, 3); net.trainParam.epochs = 40;
        [Xs, Xi, Ai, Ts] = preparets(net, {}, {}, T);
        net = train(net, Xs, Ts, Xi, Ai);
        [Y, Xf, Af] = net(Xs, Xi, Ai);
        [netc, Xic, Aic] = closeloop(net, Xf, Af);
        forecast = cell2mat(netc(cell(0, 5), Xic, Aic));
        [Y, Pf, Af] = sim(newhop([-1 1; -1 -1; 1 1]), {1 5}, {}, {[-0.9; -0.8; 0.7]});
        recalled = Y{end};
    """)
    actual_values = nn.run("series.m")
    assert_allclose(actual_values["forecast"].ravel(), np.sin(np.arange(61, 66) / 3), atol=1e-2)
    assert actual_values["recalled"].ravel().tolist() == [-1, -1, 1]


def test_compare_accepts_sequences():
    x, y = simulate_plant(40)
    T = np.hstack([con2seq([np.nan] * 2), y[:, 2:]])
    open_net, vary = disable_progress(nn.narxnet(), epochs=5), {"hidden": [2, 3]}
    for net, X in ((open_net, np.vstack([x, y])), (closeloop(open_net), x)):
        runs = nn.compare(net, X, T, vary, seeds=1, workers=1).runs
        assert [len(getwb(run.reproduce())) for run in runs] == [13, 19]
        assert all(run.test_error < 10 for run in runs)
