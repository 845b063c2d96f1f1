"""Tests of perceptrons and linear layers against the manuals' examples and closed forms."""

import numpy as np
import pytest
from networks import disable_progress

import nnclone as nn
from nnclone import cell2mat, con2seq
from nnclone.training.online import single_layer

P, T = [[2, 1, -2, -1], [2, -2, 2, 1]], [0, 1, 0, 1]
SUMS_P, SUMS_T = [[1, 2, 2, 3], [2, 1, 3, 1]], [4, 5, 7, 7]


def assert_close(actual, expected, tolerance=5e-5):
    actual = cell2mat(actual) if np.asarray(actual).dtype == object else actual
    np.testing.assert_allclose(np.ravel(actual), expected, rtol=0, atol=tolerance)


def create_filter_without_bias(lr):
    net = nn.newlin([-1, 1], 1, [0, 1], lr)
    net.biasConnect = 0
    return disable_progress(net)


def test_filter_accepts_sequences_and_matrices():
    net = nn.setwb(create_filter_without_bias(0), [1, 2])
    assert_close(net(con2seq([1, 2, 3, 4])), [1, 4, 7, 10])
    assert_close(net([1, 2, 3, 4]), [1, 2, 3, 4])
    assert_close(net(con2seq([1, 4, 2, 3, 3, 2, 4, 1], 4)), [1, 4, 4, 11, 7, 8, 10, 5])


def test_adapt_updates_after_each_step_of_a_sequence():
    initial_net = nn.newlin([[-1, 1]] * 2, 1, 0, 0.1)
    net, a, e = nn.adapt(initial_net, con2seq(SUMS_P), con2seq(SUMS_T), nargout=3)
    assert_close(a, [0, 2, 6, 5.8])
    assert_close(e, [4, 3, 1, 1.2])
    assert_close(nn.getwb(net), [0.92, 1.56, 1.52])
    assert not nn.getwb(initial_net).any()


def test_adapt_updates_once_for_matrix():
    initial_net = disable_progress(nn.linearlayer(0, 0.1), epochs=1)
    net, a = nn.adapt(initial_net, SUMS_P, SUMS_T, nargout=2)
    assert_close(a, [0] * 4)
    assert_close(nn.getwb(net), [2.3, 4.9, 4.1])
    assert_close(nn.getwb(nn.train(initial_net, SUMS_P, SUMS_T)), [2.3, 4.9, 4.1])


def test_adapt_and_train_use_delay_states():
    p, states = con2seq([2, 3, 4]), con2seq([1])
    _, a, e, final_states = nn.adapt(
        create_filter_without_bias(0.1), p, con2seq([3, 5, 7]), states, nargout=4
    )
    assert_close(a, [0, 2.4, 7.98])
    assert_close(e, [3, 2.6, -0.98])
    assert_close(final_states, [4])
    net = nn.train(
        disable_progress(create_filter_without_bias(0.02), epochs=1), p, con2seq([3, 5, 6]), states
    )
    assert_close(net.IW[1, 1], [0.9, 0.62])


def test_adapt_resets_states_for_each_pass():
    net = nn.setwb(nn.newlin([0, 10], 1, [0, 1, 2]), [0, 7, 8, 9])
    p, t, states = con2seq([3, 4, 5, 6]), con2seq([10, 20, 30, 40]), con2seq([1, 2])
    assert_close(net(p, states), [46, 70, 94, 118])
    net.adaptParam.passes = 10
    net, y, e, final_states, _, record = nn.adapt(net, p, t, states, nargout=6)
    assert_close(nn.getwb(net), [-1.5993, 0.5059, 3.1053, 5.7046])
    assert_close(y, [11.8558, 20.7735, 29.6679, 39.0036])
    assert_close(final_states, [5, 6])
    assert_close(record.perf, cell2mat(e).ravel() ** 2)


def test_trainb_output_matches_manual(capsys):
    net = nn.newlin([[-2, 2]] * 2, 1)
    net.trainParam.update(goal=0.1, epochs=100)
    net = nn.train(net, P, T)
    assert_close(nn.getwb(net), [0.5899, -0.0615, -0.2194])
    assert_close(net(P), [0.0282, 0.9672, 0.2741, 0.4320])
    assert capsys.readouterr().out.strip().splitlines() == [
        "TRAINB, Epoch 0/100, MSE 0.5/0.1.",
        "TRAINB, Epoch 25/100, MSE 0.181122/0.1.",
        "TRAINB, Epoch 50/100, MSE 0.111233/0.1.",
        "TRAINB, Epoch 64/100, MSE 0.0999066/0.1.",
        "TRAINB, Performance goal met.",
    ]


def test_lms_matches_hagan_example():
    net = nn.newlin([[-1, 1]] * 3, 1, 0, 0.4)
    net.biasConnect = 0
    p, t = con2seq([[1, 1], [-1, 1], [-1, -1]]), con2seq([-1, 1])
    assert_close(nn.adapt(net, p[:, :1], t[:, :1]).IW[1, 1], [-0.4, 0.4, 0.4])
    assert_close(nn.adapt(net, p, t).IW[1, 1], [0.16, 0.96, -0.16])
    net.adaptParam.passes = 100
    assert_close(nn.adapt(net, p, t).IW[1, 1], [0, 1, 0])


@pytest.mark.parametrize(
    "constructor", [lambda: nn.newp([[-2, 2]] * 2, 1), lambda: nn.newp(P, T), nn.perceptron]
)
def test_perceptron_converges_in_two_epochs(constructor):
    assert_close(
        nn.getwb(nn.train(disable_progress(constructor(), epochs=1), P, T)), [0, -3, -1], 0
    )
    net, tr = nn.train(disable_progress(constructor()), P, T)
    assert_close(nn.getwb(net), [1, -2, -3], 0)
    assert (tr.num_epochs, tr.stop, tr.performFcn) == (2, "Performance goal met.", "mae")
    assert not nn.getwb(nn.init(net)).any()


@pytest.mark.parametrize(("function", "low"), [("hardlim", 0), ("hardlims", -1)])
@pytest.mark.parametrize("rule", ["learnp", "learnpn"])
@pytest.mark.parametrize("order", ["trainb", "trainc", "trainr"])
def test_perceptron_learns_only_separable_classes(function, low, rule, order):
    p, net = [[0, 0, 1, 1], [0, 1, 0, 1]], nn.perceptron(function, rule)
    net.trainFcn = order
    t = np.where([[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]], 1, low)
    y = nn.train(disable_progress(net, epochs=100), p, t)(p)
    assert (y == t).all(axis=1).tolist() == [True, True, False]


def test_learnpn_converges_faster_with_outlier():
    p, t = [[-0.5, -0.5, 0.3, -0.1, -40], [-0.5, 0.5, -0.5, 1, 50]], [1, 1, 0, 0, 1]
    learnp_record, learnpn_record = (
        nn.train(nn.perceptron([], x), p, t).tr for x in ("learnp", "learnpn")
    )
    assert 5 * learnpn_record.num_epochs < learnp_record.num_epochs < 1000


def test_learnp_step_matches_manual():
    net = nn.setwb(nn.newp([[-2, 2]] * 2, 1), [0, 1, -0.8])
    e = 1 - net([1, 2])
    assert_close(net.IW[1, 1] + nn.learnp(net.IW[1, 1], [[1], [2]], E=e), [2, 1.2], 1e-15)


def test_linear_neuron_output_matches_manual():
    assert_close(nn.setwb(nn.newlin([[-1, 1]] * 2, 1), [-4, 2, 3])([5, 6]), [24], 0)
    assert_close(nn.setwb(nn.newlin([[1, 3]] * 2, 1), [0, 1, 2])(SUMS_P), [5, 4, 8, 5], 0)


@pytest.mark.parametrize("seed", range(24))
def test_single_layer_kernel_matches_dense_kernel(seed, monkeypatch):
    generator = np.random.default_rng(seed)
    input_count, neuron_count = generator.integers(1, 20), generator.integers(1, 5)
    p, t = (
        generator.normal(size=(input_count, 60)),
        1.0 * (generator.random((neuron_count, 60)) < 0.5),
    )
    p[0, 7] = t[0, 11] = np.nan
    net = nn.newlin([[-1, 1]] * input_count, neuron_count, range(1 + seed % 2), 0.002)
    net.layers[1].transferFcn = generator.choice(["purelin", "hardlim", "hardlims"])
    net.biases[1].learnFcn, net.biases[1].learn = "learnp" if seed % 3 else "learnwh", seed % 4
    net.biasConnect[1], net.divideFcn, net.divideMode = seed % 5, "dividerand", "sampletime"
    net.trainFcn = generator.choice(["trainb", "trainc", "trainr", "trains"])
    net.performFcn = generator.choice(["mse", "sse", "mae", "sae"])
    net = disable_progress(nn.setwb(net, generator.normal(size=net.numWeightElements)), epochs=3)

    def train_and_adapt():
        nn.rng(0)
        data = con2seq(p, 20), con2seq(t, 20)
        (trained, tr), (adapted, y) = nn.train(net, *data), nn.adapt(net, *data, nargout=2)
        return np.r_[trained.weights, tr.perf, tr.vperf, adapted.weights, cell2mat(y).ravel()]

    actual = train_and_adapt()
    monkeypatch.setattr(single_layer, "MAX_NEURON_COUNT", 0)
    np.testing.assert_allclose(actual, train_and_adapt(), rtol=1e-9)


def test_diverging_linear_layer_keeps_finite_weights():
    net = disable_progress(nn.newlin([[-1, 1]], 1, 0, 10))
    net.trainFcn = "trainc"
    with pytest.warns(RuntimeWarning, match="diverged"):
        assert np.isfinite(nn.getwb(nn.train(net, [1, 2, 3], [1, 0, 1]))).all()
    with pytest.raises(ValueError, match="none is left"):
        nn.train(net, [np.nan, 2], [1, np.nan])


def test_newlind_matches_manual():
    assert_close(nn.newlind([1, 2, 3], [2.0, 4.1, 5.9])([1, 2, 3]), [2.05, 4, 5.95], 1e-12)
    p, states = con2seq([1, 2, 1, 3, 3, 2]), con2seq([1, 3])
    net = nn.newlind(p, con2seq([5, 6, 4, 20, 7, 8]), states)
    assert_close(net(p, states), [2.7297, 10.5405, 5.0090, 14.9550, 10.7838, 5.9820])


def test_newlind_residuals_are_orthogonal_to_inputs():
    p, t = nn.rands(4, 30), nn.rands(3, 30)
    t[1, 5] = p[2, 7] = np.nan
    e = np.nan_to_num(t - nn.newlind(p, t)(p))
    assert_close(e @ np.vstack([np.nan_to_num(p), np.ones(30)]).T, 0, 1e-12)


def test_newlind_gives_dependent_input_zero_weight():
    net = nn.newlind([[1, 2, 3], [2, 4, 6]], [3, 5, 7])
    assert_close(nn.getwb(net), [1, 0, 1], 1e-12)


def test_newlind_supports_multiple_inputs_and_outputs():
    p, t = nn.rands(2, 9), nn.rands(2, 9)
    P, T = (np.vstack([con2seq(row) for row in x]) for x in (p, t))
    y = nn.newlind(P, T)(P)
    assert y.shape == (2, 9)
    assert_close(y, nn.newlind(p, t)(p).ravel(), 1e-12)


def test_maxlinlr_converges_to_least_squares_solution():
    p, t = [[1, 2, -4, 7], [0.1, 3, 10, 6]], [1, 0, 2, 5]
    assert_close(nn.maxlinlr(p, "bias"), 0.0067)
    assert nn.maxlinlr([3, 4]) == pytest.approx(0.9999 / 25)
    net = nn.newlin(nn.minmax(p), 1, 0, p)
    assert net.biases[1].learnParam.lr == nn.maxlinlr(p, "bias")
    net = nn.train(disable_progress(net, epochs=10_000), p, t)
    assert_close(nn.getwb(net), nn.getwb(nn.newlind(p, t)))
    assert net.tr.stop == "Minimum gradient reached."


def test_errsurf_has_a_row_for_each_bias():
    p, t, ws, bs = np.array([-6, 4.1]), np.array([0, 0.9]), [-1, 0, 1], [-2, 2]
    expected = [[nn.sse(t - nn.logsig(w * p + b)) for w in ws] for b in bs]
    np.testing.assert_allclose(nn.errsurf(p, t, ws, bs, "logsig"), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.newp([[0, 1]], 0), "integers above 0"),
        (lambda: nn.newp([[0, 1]], 1, "hardlimit"), "hardlim"),
        (lambda: nn.newp(np.ones((4, 2)), np.ones((4, 1))), "samples are columns"),
        (lambda: nn.newlin([[0, 1]], 1, 0, -1), "lr is -1"),
        (lambda: nn.newlind([1, 2], [1, 2, 3]), "1x2 and T is 1x3"),
        (lambda: nn.newlind([1, 2], [np.nan] * 2), "none is left"),
        (lambda: nn.newlind([1, 2], [1, np.inf]), "infinite"),
        (lambda: nn.maxlinlr([1, 2], "bais"), "bias"),
        (lambda: nn.errsurf(P, T, [0], [0], "logsig"), "one input"),
        (lambda: nn.adapt(nn.newp([[0, 1]], 1), P, T), "has 1 input"),
    ],
)
def test_invalid_argument_raises(call, message):
    with pytest.raises(ValueError, match=message):
        call()
