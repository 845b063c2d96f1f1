"""Tests of each training function with each performance function, architecture and line search."""

import numpy as np
import pytest
from networks import REPORT_P, REPORT_T, create_report_network, disable_progress

import nnclone as nn
from nnclone.network.model.parameters import LINE_SEARCHES, PERFORMANCE_FIELDS
from nnclone.training import train as loop
from nnclone.training.algorithm import BUILTIN_MODULES

BATCH_FUNCTIONS = [
    name for name, module in BUILTIN_MODULES.items() if module.startswith("optimizers.")
]
P = np.random.default_rng(0).uniform(-1, 1, (2, 60))
T = np.array([P[0] * P[1] > 0, P[0] + P[1] > 0.3], float)
RANGES, LAYERS = [[-1, 1]] * 2, ["tansig", "logsig"]


def create_frozen_problem(function):
    net = nn.newff(RANGES, [5, 2], LAYERS, function)
    net.inputWeights[1, 1].learn = net.biases[2].learn = False
    return net, P, T


def create_two_input_problem(function):
    net = nn.network(2, 2, [1, 1], [[1, 1], [0, 1]], [[0, 0], [1, 0]], [0, 1])
    net.inputs[1].range = net.inputs[2].range = [-1, 1]
    for i, (size, name) in enumerate(zip([5, 2], LAYERS, strict=True), 1):
        net.layers[i].size, net.layers[i].transferFcn, net.layers[i].initFcn = size, name, "initnw"
    for component in [*net.biases, *net.inputWeights, *net.layerWeights]:
        if component:
            component.learnFcn = "learngd"
    net.trainFcn = function
    return nn.init(net), P, T


def create_delayed_problem(function):
    net = nn.newff(RANGES, [5, 2], LAYERS, function)
    net.inputWeights[1, 1].delays = [0, 1]
    return nn.init(net), nn.con2seq(P), nn.con2seq(T)


ARCHITECTURES = {
    "one layer": lambda f: (nn.newff(RANGES, [2], ["logsig"], f), P, T),
    "deep": lambda f: (nn.newff(RANGES, [5, 4, 2], ["tansig", "poslin", "logsig"], f), P, T),
    "cascade": lambda f: (nn.newcf(RANGES, [5, 2], LAYERS, f), P, T),
    "scaled and divided": lambda f: (nn.newpr(10 * P + 3, T, 5, [], f), 10 * P + 3, T),
    "patternnet": lambda f: (nn.patternnet(5, f), P, np.array([T[1], 1 - T[1]])),
    "more weights than errors": lambda f: (
        nn.newff(RANGES, [40, 2], LAYERS, f),
        P[:, :9],
        T[:, :9],
    ),
    "frozen": create_frozen_problem,
    "two inputs": create_two_input_problem,
    "delayed": create_delayed_problem,
}
UNSUPERVISED = ("trainru", "trainbu")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("function", BUILTIN_MODULES)
def test_training_function_learns_or_raises(function, architecture):
    for performFcn in filter(None, PERFORMANCE_FIELDS):
        nn.rng(1)
        net, p, t = ARCHITECTURES[architecture](function)
        net.performFcn = performFcn
        disable_progress(net, epochs=30)
        if "lr" in net.trainParam and performFcn in ("sse", "sae"):
            net.trainParam.lr = 0.001
        if function in UNSUPERVISED:
            with pytest.raises(ValueError, match=function):
                nn.train(net, p, t)
            continue
        trained, tr = nn.train(net, p, t)
        assert tr.perf.min() < tr.perf[0], performFcn
        assert np.isfinite(nn.getwb(trained)).all()
        assert {len(tr[name]) for name in tr.states} == {tr.num_epochs + 1}
        if architecture == "frozen":
            assert np.array_equal(trained.IW[1, 1], net.IW[1, 1])
            assert np.array_equal(trained.b[2], net.b[2])


@pytest.mark.parametrize("function", BATCH_FUNCTIONS)
def test_record_matches_returned_network(function):
    net, tr = nn.train(disable_progress(nn.feedforwardnet(4, function), epochs=40), P, T)
    for mask, best in ((tr.trainMask, tr.best_perf), (tr.valMask, tr.best_vperf)):
        assert len(tr.valInd) or function == "trainbr"
        assert nn.perform(net, T * mask, net(P)) == pytest.approx(best, nan_ok=True)


@pytest.mark.parametrize("function", BATCH_FUNCTIONS)
def test_compiled_loop_matches_python_loop(function, monkeypatch):
    net = create_report_network(function, epochs=12)
    compiled = nn.train(net, REPORT_P, REPORT_T)
    monkeypatch.setattr(loop, "estimate_compiled_work", lambda *_: 0)
    interpreted = nn.train(net, REPORT_P, REPORT_T)
    np.testing.assert_allclose(interpreted.tr.perf, compiled.tr.perf, rtol=1e-5)


@pytest.mark.parametrize("search", LINE_SEARCHES)
@pytest.mark.parametrize("function", ["traincgf", "traincgp", "traincgb", "trainbfg", "trainoss"])
def test_line_searches_find_the_least_squares_solution(function, search):
    t = np.array([[2.0, -3.0]]) @ P + 1 + 0.1 * T[0]
    net = disable_progress(
        nn.newff(RANGES, [1], ["purelin"], function), searchFcn=search, epochs=300
    )
    net, tr = nn.train(net, P, t)
    solution = np.linalg.lstsq(np.c_[np.ones(60), P.T], t[0])[0]
    np.testing.assert_allclose(nn.getwb(net), solution, atol=1e-5)
    assert np.all(np.diff(tr.perf) <= 0)


@pytest.mark.parametrize("function", ["traincgf", "traincgp", "traincgb", "trainbfg", "trainoss"])
def test_exact_search_solves_quadratic_in_n_steps(function):
    net = disable_progress(
        nn.newff(RANGES, [1], ["purelin"], function), searchFcn="srchhyb", epochs=3
    )
    net.trainParam.update(gama=0, scale_tol=1e9)
    _, tr = nn.train(net, P, 2 * P[0] - 3 * P[1] + 1)
    assert tr.perf[-1] < 1e-7 * tr.perf[0]


@pytest.mark.parametrize("function", BATCH_FUNCTIONS)
def test_training_converges_with_zero_min_grad(function):
    net = disable_progress(nn.newff(RANGES, [1], ["purelin"], function), min_grad=0, epochs=3000)
    net, tr = nn.train(net, P, T[0] + 5 * P[0])
    assert tr.stop != "Training diverged."
    assert tr.gradient.min() < 0.01


def test_traingda_matches_closed_form():
    net = disable_progress(nn.newff([-1, 1], [1], ["purelin"], "traingda"), lr=1.5, epochs=3)
    net.biasConnect[1], net.IW[1, 1] = False, 1
    net, tr = nn.train(net, 1, 0)  # perf = w^2, so a step multiplies w by 1 - 2 lr
    np.testing.assert_allclose(tr.lr, [1.5, 1.05, 0.735, 0.735 * 1.05])
    np.testing.assert_allclose(tr.perf, [1, 1, 1, 0.47**2])


def test_trainbr_counts_effective_parameters():
    net = disable_progress(nn.newff(RANGES, [1], ["purelin"], "trainbr"))
    _, tr = nn.train(net, P, 2 * P[0] - 3 * P[1] + 1 + 0.01 * T[0])
    assert tr.gamk[-1] == pytest.approx(3, abs=0.01)
