"""Tests of the online kernel against finite differences and the public learning functions."""

import numpy as np
import pytest
from networks import compute_central_differences, create_random_problem, disable_progress

import nnclone as nn
from nnclone.engine.transfer import TRANSFER


def set_learning_function(net, function, **fields):
    for key in net.weight_slices:
        net.components[key].learnFcn = function
        net.components[key].learnParam.update(fields)
    return net


def train_copy(net, function, p, t=None, epochs=1, *args, **kwargs):
    net = net.copy()
    net.trainFcn = function
    return nn.train(disable_progress(net, epochs=epochs), p, t, *args, **kwargs)


def descend_reference(net, p, t, groups, lr, mc=0.0, decay=0.0, ew=None):
    """Return the weights after a gradient step per group of columns, by finite differences."""
    w, dw = nn.getwb(net), None
    for q in groups:

        def compute_perf(w, q=q):
            trial = nn.setwb(net, w)
            return nn.perform(trial, t[:, q], trial(p[:, q]), None if ew is None else ew[:, q])

        step = -lr * (compute_central_differences(compute_perf, w) + decay * w)
        dw = step if dw is None else mc * dw + (1 - mc) * step
        w = w + dw
    return w


def split_into_singletons(columns):
    return [[q] for q in columns]


def assert_weights(net, expected, tolerance=1e-7):
    np.testing.assert_allclose(nn.getwb(net), expected, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("seed", range(12))
def test_trainc_descends_per_sample_gradient(seed):
    net, p, t = create_random_problem(seed, sample_count=3)
    mc = 0.6 * (seed % 2)
    net = train_copy(
        initial_net := set_learning_function(net, "learngdm", lr=0.1, mc=mc), "trainc", p, t, 2
    )
    assert_weights(
        net, descend_reference(initial_net, p, t, split_into_singletons([0, 1, 2] * 2), 0.1, mc)
    )
    assert net.tr.perf[[0, 2]] == pytest.approx(
        [nn.mse(t, initial_net(p)), nn.mse(t, net(p))], 1e-12
    )


@pytest.mark.parametrize("function", TRANSFER)
def test_trainc_supports_transfer_function(function):
    net = set_learning_function(
        nn.newff([[-1, 1]] * 2, [3, 2], [function, "purelin"]), "learngd", lr=0.01
    )
    net, p, t = nn.setwb(net, nn.rands(17, 1)), nn.rands(2, 3), nn.rands(2, 3)
    assert_weights(
        train_copy(net, "trainc", p, t),
        descend_reference(net, p, t, split_into_singletons(range(3)), 0.01),
        1e-6,
    )


@pytest.mark.parametrize("output", ["logsig", "softmax"])
@pytest.mark.parametrize(
    "function", ["mse", "sse", "mae", "sae", "msereg", "crossentropy", "binarycrossentropy"]
)
def test_trainc_supports_regularized_performance_function(function, output):
    net = nn.newff([[-1, 1]] * 2, [2, 3], ["tansig", output], "trainc", "learngd", function)
    net.performParam["ratio" if function == "msereg" else "regularization"] = 0.3
    p, t = nn.rands(2, 4), nn.rand(3, 4)
    trained_net = train_copy(net, "trainc", p, t)
    assert_weights(trained_net, descend_reference(net, p, t, split_into_singletons(range(4)), 0.01))
    assert trained_net.tr.perf[1] == pytest.approx(
        nn.perform(trained_net, t, trained_net(p)), 1e-12
    )


@pytest.mark.parametrize("hidden", [8, 32, 45, 75])
def test_trainc_supports_wide_layers_and_zero_inputs(hidden):
    net = set_learning_function(
        nn.newff([[0, 1]] * 5, [hidden, 11], ["logsig"] * 2), "learngd", lr=0.5
    )
    p, t = nn.rand(5, 4) * (nn.rand(5, 4) < 0.5), nn.rand(11, 4)
    p[:, 2], expected = 0, net
    for q in range(4):
        expected.trainFcn = "traingd"
        expected = nn.train(disable_progress(expected, epochs=1, lr=0.5), p[:, [q]], t[:, [q]])
    assert_weights(train_copy(net, "trainc", p, t), nn.getwb(expected), 1e-13)


def test_trainc_supports_scaling_nan_targets_and_error_weights():
    p, t, ew = 50 * nn.rand(3, 6), 9 * nn.rand(3, 6), nn.rand(3, 6)
    p[1], t[1], t[0, 2] = 4, 7, np.nan
    net = set_learning_function(nn.newff(p, t, [2]), "learngd", lr=0.01)
    net.divideFcn, net.performParam.normalization = "", "standard"
    trained_net = train_copy(net, "trainc", p, t, EW=ew)
    assert_weights(
        trained_net, descend_reference(net, p, t, split_into_singletons(range(6)), 0.01, ew=ew)
    )
    assert trained_net.tr.perf[1] == pytest.approx(
        nn.perform(trained_net, t, trained_net(p), ew), 1e-12
    )


def test_trainc_skips_sample_with_nan_input():
    net, p, t = create_random_problem(1, sample_count=5)
    expected = train_copy(net, "trainc", p[:, [0, 1, 3, 4]], t[:, [0, 1, 3, 4]], 3)
    p[0, 2] = np.nan
    trained_net = train_copy(net, "trainc", p, t, 3)
    assert_weights(trained_net, nn.getwb(expected), 0)
    assert trained_net.tr.perf == pytest.approx(expected.tr.perf)


def test_trainc_supports_two_inputs_and_outputs():
    net = nn.network(2, 2, [[1], [1]], [[1, 0], [1, 1]], [[0, 0], [1, 0]], [[1, 1]])
    net.inputs[1].size, net.inputs[2].size, net.layers[1].size, net.layers[2].size = 2, 1, 2, 1
    net.layers[1].transferFcn = "tansig"
    net = set_learning_function(
        nn.setwb(net, nn.rands(net.numWeightElements, 1)), "learngd", lr=0.2
    )
    p, t = nn.rands(3, 4), nn.rands(3, 4)
    assert_weights(
        train_copy(net, "trainc", p, t),
        descend_reference(net, p, t, split_into_singletons(range(4)), 0.2),
    )


@pytest.mark.parametrize("function", ["trainb", "trainc", "trainr", "trains"])
def test_train_uses_per_matrix_rate_and_learn_flag(function):
    net = nn.newff([[-1, 1]] * 2, [3, 1], ["tansig", "purelin"], function, "learngd")
    net.biases[1].learn, net.biases[2].learnFcn = False, ""
    net.layerWeights[2, 1].learnParam.lr = 0.3
    p, t = nn.rands(2, 1), nn.rands(1, 1)
    rates = np.repeat([0, 0.01, 0, 0.3], [3, 6, 1, 3])
    assert_weights(train_copy(net, function, p, t), descend_reference(net, p, t, [[0]], rates))


def test_trainb_with_momentum_matches_traingdm():
    net, p, t = create_random_problem(3)
    expected = train_copy(net, "traingdm", p, t, 20)
    for function in ("trainb", "trains"):  # the batch passes, and the per-sample kernel
        trained_net = train_copy(net, function, p, t, 20)
        assert_weights(trained_net, nn.getwb(expected), 1e-13)
        assert trained_net.tr.perf == pytest.approx(expected.tr.perf, 1e-12)


@pytest.mark.parametrize("order", ["trainb", "trainc"])
@pytest.mark.parametrize(
    "function", ["learnp", "learnpn", "learnwh", "learnh", "learnhd", "learnis", "learnos"]
)
def test_kernel_matches_learning_function(function, order):
    net = set_learning_function(nn.newff([[0, 1]] * 4, [3], ["tansig"]), function)
    p, t = nn.rand(4, 5) * (nn.rand(4, 5) < 0.7), nn.rands(3, 5)
    W, b, rule = net.IW[1, 1].copy(), net.b[1].copy(), getattr(nn, function)
    for q in (split_into_singletons(range(5)) if order == "trainc" else [list(range(5))]) * 2:
        a = np.tanh(W @ p[:, q] + b)
        W += rule(W, p[:, q], [], [], a, [], t[:, q] - a, [], [], [], [], [])
        b += rule(b, np.ones((1, len(q))), [], [], a, [], t[:, q] - a)
    assert_weights(train_copy(net, order, p, t, 2), np.append(b, W.T), 1e-12)


@pytest.mark.parametrize("dr", [0.01, 0.9, 1.0])
def test_weight_decay_survives_scale_factor_underflow(dr):
    net = nn.newff([[0, 1]] * 2, [1], ["purelin"], "trainc", "learngd")
    net.inputWeights[1, 1].learnFcn = "learngdd"
    net.inputWeights[1, 1].learnParam.dr = dr
    p, t, W, b = nn.rand(2, 3000), nn.rand(1, 3000), net.IW[1, 1].copy(), net.b[1].copy()
    for x, target in zip(p.T, t.T, strict=True):
        e = target - W @ x - b
        W, b = W + nn.learngdd(W=W, gW=2 * e * x, dr=dr), b + 0.02 * e
    assert_weights(train_copy(net, "trainc", p, t), np.append(b, W), 1e-12)


def test_saturated_cross_entropy_derivative_is_y_minus_t():
    net = nn.newff([[0, 1]], [1], ["logsig"], "trainc", "learngd", "binarycrossentropy")
    assert_weights(train_copy(nn.setwb(net, [0, 100]), "trainc", [1], [0]), [-0.01, 99.99], 1e-14)


@pytest.mark.parametrize("sample_count", [4, 5000])
def test_trainr_samples_with_replacement(sample_count):
    net, p, t = create_random_problem(2, sample_count)
    net = expected = set_learning_function(net, "learngd")
    nn.rng(5)
    for _ in range(3):
        order = np.floor(sample_count * nn.rand(1, sample_count)[0]).astype(int)
        expected = train_copy(expected, "trainc", p[:, order], t[:, order])
    next_random = nn.rand()
    nn.rng(5)
    assert_weights(train_copy(net, "trainr", p, t, 3), nn.getwb(expected), 1e-14)
    assert nn.rand() == next_random


def test_early_stop_consumes_only_used_random_numbers():
    net = disable_progress(nn.newp([[0, 1]] * 2, 1))
    epochs = train_copy(net, "trainr", [[0, 0, 1, 1], [0, 1, 0, 1]], [0, 0, 0, 1], 99).tr.num_epochs
    next_random = nn.rand()
    nn.rng(0)
    assert 0 < epochs < 99
    assert nn.rand(1, 4 * epochs + 1)[0, -1] == next_random


@pytest.mark.parametrize("mc", [0, 0.5])
def test_trainsgd_uses_shuffled_mini_batches(mc):
    net, p, t = create_random_problem(4, sample_count=7)
    is_weight = np.ones(net.numWeightElements)
    for key, weight_slice in net.weight_slices.items():
        is_weight[weight_slice.span] = key[0] != "b"
    nn.rng(0)
    groups = [batch for _ in range(2) for batch in np.split(nn.randperm(7), [3, 6])]
    nn.rng(0)
    net.trainFcn = "trainsgd"
    trained_net = nn.train(
        disable_progress(net, epochs=2, lr=0.2, mc=mc, batch_size=3, decay=0.1), p, t
    )
    assert_weights(trained_net, descend_reference(net, p, t, groups, 0.2, mc, 0.1 * is_weight))


def test_trains_updates_once_per_time_step():
    net, p, t = create_random_problem(5, sample_count=6)
    net = set_learning_function(net, "learngd", lr=0.1)
    P, T = nn.con2seq(p, 3), nn.con2seq(t, 3)
    groups = np.split(np.arange(6), 3) * 2
    expected = descend_reference(net, nn.cell2mat(P), nn.cell2mat(T), groups, 0.1)
    assert_weights(train_copy(net, "trains", P, T, 2), expected)
    net.trainFcn, net.adaptParam.passes = "trains", 2
    assert_weights(nn.train(disable_progress(net, epochs=1, passes=2), P, T), expected)
    assert_weights(nn.adapt(net, P, T), expected)


@pytest.mark.parametrize("sample_count", [30, 30_000])
@pytest.mark.parametrize("function", ["trainb", "trainc", "trainr", "trains", "trainsgd"])
def test_validation_stop_restores_best_weights(function, sample_count):
    net, p = nn.newff([[-1, 1]], [1], ["purelin"]), nn.rands(1, sample_count)
    net, val, test = nn.setwb(net, [0, 0]), {"P": p[:, :9], "T": -p[:, :9]}, {"P": [1], "T": [2]}
    trained_net, tr = train_copy(net, function, p, p, 7, [], [], val, test)
    assert tr.perf[1] < tr.perf[0]
    assert (tr.best_epoch, tr.val_fail[-1]) == (0, 6)
    assert (tr.vperf[0], tr.tperf[0]) == pytest.approx((nn.mse(val["T"]), 4))
    assert nn.getwb(trained_net).any() == (function == "trainc")  # it returns the last epoch


def test_trainc_presents_only_training_set():
    p, t = nn.rands(2, 20), nn.rands(1, 20)
    net = set_learning_function(nn.newff(p, t, [2]), "learngd")
    net.divideParam.valRatio = 0
    trained_net, tr = train_copy(net, "trainc", p, t)
    assert_weights(
        trained_net, descend_reference(net, p, t, split_into_singletons(tr.trainInd), 0.01)
    )
    assert tr.tperf[1] == pytest.approx(nn.mse((t - trained_net(p))[:, tr.testInd]))


def test_hebb_rule_trains_without_targets():
    net = set_learning_function(nn.setwb(nn.newlin([[0, 1]], 1), [0, 1]), "learnh", lr=0.5)
    net.biases[1].learn = False
    trained_net, tr = train_copy(net, "trainc", [1, 1], None, 2)
    assert trained_net.IW[1, 1] == 1.5**4
    assert np.isnan(tr.perf).all()
    assert nn.adapt(net, nn.con2seq([1, 1])).IW[1, 1] == 1.5**2


def test_divergence_keeps_finite_weights():
    net, p = nn.newlin([[0, 9]], 1, 0, 50), np.arange(10.0)
    with pytest.warns(RuntimeWarning, match="diverged"):
        assert np.isfinite(nn.getwb(train_copy(net, "trainc", p, p, 500))).all()
    net.adaptParam.passes = 500
    with pytest.warns(RuntimeWarning, match="adapt diverged"):
        assert not nn.getwb(nn.adapt(net, p, p)).any()


def test_time_limit_stops_infinite_epochs():
    net, p, t = create_random_problem(0)
    net.trainFcn = "trainr"
    net = nn.train(disable_progress(net, epochs=np.inf, time=0.02), p, t)
    assert net.tr.stop == "Maximum time elapsed."


def test_train_rejects_invalid_learning_setup():
    net, p = nn.newff([[0, 1]], [2, 1], [], "trainc"), [0, 0.5, 1]
    with pytest.raises(TypeError, match="learngdm needs targets"):
        nn.train(net, p)
    with pytest.raises(ValueError, match="layer 1 is hidden"):
        nn.train(set_learning_function(net, "learnp"), p, p)
    with pytest.raises(ValueError, match="has a learning function"):
        nn.adapt(set_learning_function(net, ""), p, p)
    with pytest.raises(ValueError, match="Every training sample has NaN"):
        nn.train(set_learning_function(net, "learngd"), p, [np.nan] * 3)
    net.inputWeights[1, 1].weightFcn = "dist"
    with pytest.raises(ValueError, match="'dotprod'"):
        nn.train(net, p, p)


def test_unused_trainparam_lr_produces_hint(capsys):
    net = nn.newff([[0, 1]], [1], [], "trainc")
    nn.train(disable_progress(net, epochs=1, lr=0.5), [0, 1], [0, 1])
    assert "learnParam" in capsys.readouterr().err


def test_learning_functions_accept_matlab_and_keyword_arguments():
    assert nn.learnp([[1, -0.8]], [[1], [2]], [], [], [], [], 1).tolist() == [[1, 2]]
    assert nn.learnp(P=[1, 2], E=1).tolist() == [[1, 2]]
    first, state = nn.learngdm(*[[]] * 7, [[2.0]], [], [], {"lr": 0.5, "mc": 0.8}, [], nargout=2)
    assert first == 1
    assert nn.learngdm(gW=[[4.0]], lr=0.5, mc=0.8, LS=state) == pytest.approx(0.8 + 0.2 * 2)
    assert nn.learngd(gW=[[3.0]]) == pytest.approx(0.03)
    assert dict(nn.learnhd("pdefaults")) == {"lr": 0.1, "dr": 0.01}
    with pytest.raises(TypeError, match="needs E, which is argument 7"):
        nn.learnp([], [[1]])
    with pytest.raises(ValueError, match="P is 2x3, E is 1x2"):
        nn.learnp(P=np.ones((2, 3)), E=np.ones((1, 2)))
