"""Tests of user-defined transfer and performance functions in Python."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from networks import compute_central_differences, create_random_problem, disable_progress

import nnclone as nn
from nnclone.network.functions.performance import PERFORMANCE_FUNCTIONS
from nnclone.network.model.function_tables import PYTHON_FUNCTIONS
from nnclone.network.model.parameters import PERFORMANCE_FIELDS
from nnclone.network.model.user_transfer import TRANSFER_FUNCTIONS

P = np.linspace(-1, 1, 30)
T = np.sin(3 * P)


def unregister_functions():
    for _, name in PYTHON_FUNCTIONS:
        for table in (TRANSFER_FUNCTIONS, PERFORMANCE_FUNCTIONS, PERFORMANCE_FIELDS):
            table.pop(name, None)
    PYTHON_FUNCTIONS.clear()


@pytest.fixture(autouse=True)
def restore_registry():
    yield
    unregister_functions()


def usertanh(n):
    return np.tanh(n)


def usersquare(t, y):
    return (t - y) ** 2


def logcosh(t, y, width=1.0):
    return np.log(np.cosh((t - y) / width))


def train_fit_network(trainFcn, transferFcn="tansig", performFcn="mse"):
    nn.rng(1)
    net = disable_progress(nn.fitnet(4, trainFcn), epochs=6)
    net.layers[1].transferFcn, net.performFcn = transferFcn, performFcn
    net.performParam.update(regularization=0.01, normalization="standard")
    return nn.train(net, P, np.where(P[3] == P, np.nan, 50 * T), EW=1 + P**2)


def assert_gradient_matches_differences(net, p, t, *states):
    def compute_performance(w):
        trial = nn.setwb(net, w)
        return nn.perform(trial, t, trial(p, *states))

    expected = compute_central_differences(compute_performance, nn.getwb(net))
    actual = nn.defaultderiv("dperf_dwb", net, p, t, *states)
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("trainFcn", ["traingdx", "trainrp", "trainbfg", "trainlm", "trainb"])
@pytest.mark.parametrize("has_derivative", [True, False])
def test_user_copies_of_builtins_reproduce_training(trainFcn, has_derivative):
    derivatives = [lambda n, a: 1 - a * a, lambda t, y: 2 * (y - t)]
    derivatives = derivatives if has_derivative else [None, None]
    nn.transfer_function(usertanh, derivative=derivatives[0], output=(-1, 1), active=(-2, 2))
    nn.performance_function(usersquare, derivative=derivatives[1])
    expected = train_fit_network(trainFcn)
    for functions in [(usertanh, "mse"), ("tansig", usersquare), ("usertanh", "usersquare")]:
        actual = train_fit_network(trainFcn, *functions)
        np.testing.assert_allclose(actual.weights, expected.weights, rtol=1e-4, atol=1e-6)
        np.testing.assert_allclose(actual.tr.vperf, expected.tr.vperf, rtol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_coupled_transfer_gradient_matches_finite_differences(seed):
    @nn.transfer_function
    def normalize(n):
        n /= np.sqrt(1 + (n * n).sum(axis=0))
        return n

    net, p, t = create_random_problem(seed)
    net.layers[1].transferFcn, net.performFcn = normalize, nn.performance_function(logcosh)
    net.performParam.width = 0.3
    assert_gradient_matches_differences(net, p, t)


def test_recurrent_user_performance_gradient_matches_finite_differences():
    p, t = nn.con2seq(P[None]), nn.con2seq(T[None])
    net = nn.configure(nn.layrecnet([1, 2], 3), p, t)
    net.performFcn = nn.performance_function(logcosh)
    assert_gradient_matches_differences(net, p, t)
    tr = nn.train(disable_progress(net, epochs=8), p, t).tr
    assert tr.perf[-1] < tr.perf[0] / 10


def test_trainlm_minimizes_user_performance():
    @nn.performance_function
    def pinball(t, y, quantile=0.5):
        return np.maximum(quantile * (t - y), (quantile - 1) * (t - y))

    net = disable_progress(nn.newff([-1, 1], [1], ["purelin"], "trainlm", "learngdm", pinball))
    net.performParam.quantile = 0.9
    net = nn.train(net, np.zeros(101), np.arange(101.0))
    assert net(0.0) == pytest.approx(90, abs=0.5)


def test_loaded_network_resolves_user_functions_lazily():
    nn.transfer_function(usertanh), nn.performance_function(logcosh)
    net = nn.newff([-1, 1], [3, 1], [usertanh, "purelin"], "trainrp", "learngdm", logcosh)
    net.performParam.width = 2
    expected = nn.perform(net, T, net(P))
    nn.save("net.mat", net=net)
    unregister_functions()
    nn.save("copy.mat", nn.load("net.mat"))
    loaded = nn.load("copy.mat")["net"]
    with pytest.raises(ValueError, match="'usertanh' is not defined.*@transfer_function"):
        loaded(P)
    with pytest.raises(ValueError, match="'logcosh' is not defined"):
        nn.perform(loaded, T, T)
    nn.transfer_function(usertanh), nn.performance_function(logcosh)
    assert nn.perform(loaded, T, loaded(P)) == expected


def test_network_sent_to_worker_registers_its_functions():
    import cloudpickle

    @nn.transfer_function
    def double(n):
        return 2 * n

    @nn.performance_function(derivative=lambda t, y, power: power * (y - t) ** (power - 1))
    def powered(t, y, power=4.0):
        return (y - t) ** power

    net = nn.setwb(nn.newff([0, 1], [1], [double], "traingd", "learngd", powered), [0, 1])
    code = "import pickle, sys, nnclone; n = pickle.load(sys.stdin.buffer); "
    code += "print(nnclone.perform(n, 0, n(1.0)))"
    output = subprocess.check_output([sys.executable, "-c", code], input=cloudpickle.dumps(net))
    assert float(output) == 16


def test_network_with_module_level_function_pickles():
    net = nn.newff(
        [-1, 1], [2], [nn.transfer_function(usertanh, derivative=lambda n, a: 1 - a * a)]
    )
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(net))(P), net(P))


def test_onnx_export_traces_user_transfer_function():
    evaluator_class = pytest.importorskip("onnx.reference").ReferenceEvaluator

    @nn.transfer_function
    def elu(n):
        return np.where(n > 0, n, np.expm1(n)) + np.logaddexp(0, n) * (n < 1) + np.cos(n) ** 2

    net = nn.newff([-1, 1], [5, 1], [elu, "purelin"])
    actual = evaluator_class(str(nn.genFunction(net, "net.onnx"))).run(None, {"x": P[None]})[0]
    np.testing.assert_allclose(actual[0], net(P), rtol=0, atol=1e-13)


def test_scalar_loss_is_rejected():
    @nn.performance_function
    def total(t, y):
        return abs(t - y).sum()

    with pytest.raises(ValueError, match="total returned 1x1 values.*one for each element"):
        train_fit_network("trainrp", performFcn=total)


@pytest.mark.parametrize("functions", [(usertanh, "mse"), ("tansig", usersquare)])
def test_per_sample_rule_rejects_user_function(functions):
    nn.transfer_function(usertanh), nn.performance_function(usersquare)
    with pytest.raises(ValueError, match="batch function such as 'traingd'"):
        train_fit_network("trainc", *functions)


def test_registration_rejects_builtin_name_and_lambda():
    with pytest.raises(ValueError, match="built-in"):
        nn.transfer_function(nn.tansig)
    with pytest.raises(TypeError, match="from def"):
        nn.performance_function(lambda t, y: t - y)
