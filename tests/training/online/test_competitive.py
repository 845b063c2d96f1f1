"""Tests of compiled competitive training against the public learning functions and k-means."""

from itertools import product

import numpy as np
import pytest
from networks import disable_progress
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import kmeans2

import nnclone as nn
from nnclone.engine.parallel import thread_pool
from nnclone.training.online import base

RANDOM = np.random.default_rng(0)
P, T = RANDOM.normal(size=(3, 40)), nn.ind2vec(np.arange(40) % 2 + 1)
RULES = ["learnk", "learnsom", "learnlv1", "learnlv2"]
ORDERS = ["trainc", "trainr", "trainb"]


def create_problem(function, neuron_count=6, trainFcn="trainc", epochs=2):
    """Return a randomly initialized network that learns by `function`, and its targets."""
    net = {
        "learnk": lambda: nn.newc(P, neuron_count, 0.03, 0.05),
        "learnsom": lambda: nn.newsom(P, [neuron_count // 2, 2], [], [], 0.05, 50, 0.01, 2),
        "learnsomb": lambda: nn.newsom(P, [neuron_count // 2, 2], [], [], 3, 4),
    }.get(function, lambda: nn.newlvq(P, neuron_count, [0.5, 0.5], 0.03, function))()
    net.IW[1, 1], net.trainFcn = nn.randn(neuron_count, 3), trainFcn
    return disable_progress(net, epochs=epochs), T if "lv" in function else None


def train_reference(net, p, t, groups):
    """Return the weights of `net` after an update per group in `groups`, and the outputs.

    Each output is computed before its group's update.
    """
    net, weight, state, y = net.copy(), net.inputWeights[1, 1], [], []
    for q in groups:
        w, b = net.IW[1, 1], net.b[1] if net.biasConnect[1] else 0
        n = nn.negdist(w, p[:, q]) + b
        a = nn.compet(n)
        y.append(a if t is None else net.LW[2, 1] @ a)
        arguments = {"W": w, "P": p[:, q], "N": n, "A": a, "D": net.layers[1].distances}
        arguments["gA"] = None if t is None else net.LW[2, 1].T @ (t[:, q] - y[-1])
        dw, state = getattr(nn, weight.learnFcn)(
            **arguments, LP=weight.learnParam, LS=state, nargout=2
        )
        net.IW[1, 1] = w + dw * weight.learn
        if net.biasConnect[1]:
            net.b[1] = b + nn.learncon(b, A=a, LP=net.biases[1].learnParam)
    return nn.getwb(net), np.hstack(y)


def split_into_singletons(columns):
    return [[q] for q in columns]


def test_learning_functions_match_closed_form_on_one_sample():
    w, p, a, d = np.array([[0.0], [2], [5]]), 1.1, [[0], [1], [0]], nn.linkdist([0, 1, 2])
    rates = {
        "learnk": [0, 0.01, 0],
        "learnsom": [0.45, 0.9, 0.45],
        "learnsomb": [1, 1, 1],
        "learnlv1": [0, -0.01, 0],
        "learnlv2": [0.01, -0.01, 0],
    }
    arguments = {"N": nn.negdist(w, p), "A": a, "gA": [[1], [-1], [0]], "D": d}
    for name, rate in rates.items():
        assert_allclose(getattr(nn, name)(w, p, **arguments)[:, 0], rate * (p - w[:, 0]))
    assert not nn.learnlv2(w, p, **arguments, window=0.05).any()
    tuning = nn.learnsom(w, p, A=[[1], [0], [0]], D=d, LS={"step": 2000})
    assert_allclose(tuning[:, 0], [0.01 * 1.1, 0.005 * -0.9, 0])
    b = nn.initcon(2)
    assert_allclose(b + nn.learncon(b, A=[[1], [0]], lr=0.5), np.e / np.array([[0.75], [0.25]]))


@pytest.mark.parametrize("neuron_count", [2, 6, 42])
@pytest.mark.parametrize(("function", "order"), list(product(RULES, ORDERS)))
def test_train_matches_learning_function(function, order, neuron_count):
    net, t = create_problem(function, neuron_count, order, epochs=5 if order == "trainb" else 2)
    seed, trained = nn.rng(), nn.train(net, P, t)
    nn.rng(seed)
    groups = []
    for _ in range(trained.tr.num_epochs):
        columns = (40 * nn.rand(1, 40)[0]).astype(int) if order == "trainr" else range(40)
        groups += [list(columns)] if order == "trainb" else split_into_singletons(columns)
    assert_allclose(nn.getwb(trained), train_reference(net, P, t, groups)[0], atol=1e-11)


@pytest.mark.parametrize("neuron_count", [2, 6, 42])
def test_batch_map_matches_learnsomb(neuron_count):
    net, p = create_problem("learnsomb", neuron_count, "trainbu", 6)[0], nn.randn(3, 2000)
    expected = train_reference(net, p, None, [slice(None)] * 6)[0]
    assert_allclose(nn.getwb(nn.train(net, p)), expected, atol=1e-11)


@pytest.mark.parametrize("group_size", [1, 8, 40])
@pytest.mark.parametrize("function", RULES)
def test_adapt_updates_after_each_time_step(function, group_size):
    net, t = create_problem(function)
    steps = [x if x is None else nn.con2seq(x, 40 // group_size) for x in (P, t)]
    adapted, y = nn.adapt(net, *steps, nargout=2)
    weights, outputs = train_reference(net, P, t, np.arange(40).reshape(-1, group_size))
    assert_allclose(nn.getwb(adapted), weights, atol=1e-11)
    assert_array_equal(nn.cell2mat(y), outputs)


def test_batch_map_without_neighbors_matches_k_means():
    net, _ = create_problem("learnsomb", 4, "trainbu", 9)
    net.inputWeights[1, 1].learnParam.steps, net.IW[1, 1] = 0, P[:, :4].T
    assert_allclose(nn.train(net, P).IW[1, 1], kmeans2(P.T, P[:, :4].T, 9, minit="matrix")[0])


@pytest.mark.parametrize("order", ["trainc", "trainb"])
@pytest.mark.parametrize("function", ["learnk", "learnsom", "learnlv1"])
def test_chunked_training_matches_single_chunk(function, order, monkeypatch):
    net, t = create_problem(function, trainFcn=order)
    expected = nn.train(net, P, t)
    monkeypatch.setattr(base, "MIN_CHUNK_WORK", 0)
    monkeypatch.setattr(thread_pool, "MIN_CHUNK_WORK", 100)
    monkeypatch.setattr(base, "MAX_CALL_WORK", 5000)
    actual = nn.train(net, P, t)
    assert_allclose(nn.getwb(actual), nn.getwb(expected), atol=1e-12)
    assert_array_equal(actual.tr.perf, expected.tr.perf)


@pytest.mark.parametrize("order", ["trainc", "trainb"])
@pytest.mark.parametrize("function", ["learnk", "learnsom", "learnlv1"])
def test_train_skips_samples_with_nan(function, order):
    net, t = create_problem(function, trainFcn=order)
    p = np.insert(P, 5, [0, np.nan, 0], axis=1)
    with_nan = nn.train(net, p, t if t is None else np.insert(t, 5, [1, 0], axis=1))
    assert_array_equal(nn.getwb(with_nan), nn.getwb(nn.train(net, P, t)))
    assert np.isnan(nn.adapt(net, p[:, 4:6], t if t is None else t[:, :2], nargout=2)[1][0, 1])


def test_conscience_learns_with_frozen_weights():
    net, _ = create_problem("learnk", epochs=1)
    net.inputWeights[1, 1].learn = False
    assert_allclose(
        nn.getwb(nn.train(net, P)),
        train_reference(net, P, None, split_into_singletons(range(40)))[0],
    )


def test_train_applies_input_processing():
    net, _ = create_problem("learnk")
    scaled = nn.train(net, nn.mapminmax(P, nargout=1))
    net.input.processFcns = ["mapminmax"]
    assert_allclose(nn.getwb(nn.train(net, P)), nn.getwb(scaled))


@pytest.mark.parametrize("performFcn", ["mse", "sse", "mae", "sae"])
def test_lvq_records_performance_of_each_subset(performFcn):
    net, t = create_problem("learnlv1", trainFcn="trainr", epochs=50)
    net.performFcn, net.divideFcn = performFcn, "dividerand"
    net, tr = nn.train(net, P, t)
    for mask, best in zip(("train", "val", "test"), ("perf", "vperf", "tperf"), strict=True):
        assert nn.perform(net, t * tr[f"{mask}Mask"], net(P)) == pytest.approx(tr[f"best_{best}"])
    net, tr = nn.train(net, P[:, :30], t[:, :30], VV={"P": P[:, 30:], "T": t[:, 30:]})
    assert nn.perform(net, t[:, 30:], net(P[:, 30:])) == pytest.approx(tr.best_vperf)


def test_unused_targets_produce_warning(capsys):
    net = nn.train(create_problem("learnk", 5, "trainru")[0], P, T)
    assert "the targets are not used" in capsys.readouterr().err and net.tr.num_epochs == 2


def test_trainbu_applies_hebb_rule():
    net = nn.newlin(P, 2)
    net.inputWeights[1, 1].learnFcn, net.biases[1].learn = "learnh", False
    net.IW[1, 1] = w = nn.rands(2, 3)
    net.trainFcn = "trainbu"
    assert_allclose(nn.train(disable_progress(net, epochs=1), P).IW[1, 1], w + 0.01 * w @ P @ P.T)


def train_modified(function, change):
    net, t = create_problem(function)
    change(net)
    return nn.train(net, P, t)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.train(nn.lvqnet(), P), "sizes yet"),
        (lambda: nn.train(create_problem("learnlv1")[0], P), "needs targets"),
        (lambda: nn.train(nn.lvqnet(), P, nn.vec2ind(T)), "ind2vec"),
        (lambda: nn.train(nn.lvqnet(), P, 0.9 * T), "ind2vec"),
        (lambda: nn.train(nn.lvqnet(), P, T, EW=T), "error weights"),
        (lambda: nn.trainru(nn.lvqnet(), P, T), "Use 'trainr'"),
        (lambda: nn.traingd(nn.lvqnet(), P, T), "dotprod"),
        (lambda: nn.train(create_problem("learnk")[0], np.nan * P), "none is left"),
        (lambda: nn.train(nn.selforgmap(), np.nan * P), "none is left"),
        (lambda: nn.train(nn.selforgmap(), 1e200 * P), "Scale the data"),
        (lambda: nn.train(nn.selforgmap(), np.inf * P), "infinite"),
        (lambda: nn.train(nn.selforgmap(), np.empty((2, 0))), "no samples"),
        (lambda: nn.train(create_problem("learnk")[0], P.T), "transpose"),
        (
            lambda: train_modified("learnsom", lambda n: setattr(n.layers[1], "distanceFcn", "")),
            "linkd",
        ),
        (
            lambda: train_modified("learnk", lambda n: setattr(n.biases[1], "learnFcn", "learnk")),
            "IW",
        ),
        (
            lambda: train_modified("learnk", lambda n: setattr(n.biases[1], "learnFcn", "learnp")),
            "one n",
        ),
        (
            lambda: train_modified(
                "learnk", lambda n: setattr(n.layers[1], "transferFcn", "radbas")
            ),
            "com",
        ),
        (lambda: train_modified("learnlv1", lambda n: setattr(n, "performFcn", "msereg")), "'mse'"),
        (
            lambda: train_modified("learnlv1", lambda n: n.LW.__setitem__((2, 1), T[:, :6] * 2)),
            "one 1",
        ),
        (lambda: nn.learnsom(P.T, P, A=np.eye(40), D=np.eye(3)), "D needs"),
    ],
)
def test_train_rejects_invalid_network_or_data(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_large_batch_map_moves_winners_to_their_samples():
    generator = np.random.default_rng(0)
    p, w = generator.normal(size=(60, 8)), generator.normal(size=(400, 60))
    winners = 50 * np.arange(8)  # too far apart to be neighbors
    w[winners] = p.T + 0.01
    net = nn.configure(nn.selforgmap([20, 20], 1, 1, "gridtop"), p)
    net.IW[1, 1], net.trainParam.epochs = w, 1
    assert_allclose(nn.train(net, p).IW[1, 1][winners], p.T)
