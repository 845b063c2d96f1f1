"""Tests of the gradient functions, and of training networks with distance layers."""

import numpy as np
import pytest

import nnclone as nn
from nnclone.training.run import numpy_run

GENERATOR = np.random.default_rng(5)
P, T = GENERATOR.normal(size=(2, 2, 13))


def estimate_jacobian(f, net):
    w = nn.getwb(net)
    perturbations = 1e-6 * np.eye(len(w))
    return (
        np.array([f(nn.setwb(net, w + d)) - f(nn.setwb(net, w - d)) for d in perturbations]) / 2e-6
    )


def estimate_gradient(net, p=P, t=T, ew=None):
    return estimate_jacobian(
        lambda perturbed_net: nn.perform(perturbed_net, t, perturbed_net(p), ew), net
    )


def create_mixed_network(weightFcn, netInputFcn, transferFcn):
    """Create a scaled cascade network whose second layer the engine does not support."""
    net = nn.newcf(P, T, [3, 4], ["logsig", transferFcn])
    net.layerWeights[2, 1].weightFcn, net.layers[2].netInputFcn = weightFcn, netInputFcn
    net.divideFcn, net.performParam.regularization = "", 0.1
    return nn.setwb(net, np.random.default_rng(1).uniform(-1, 1, net.numWeightElements))


@pytest.mark.parametrize(
    "name", ["defaultderiv", "staticderiv", "bttderiv", "fpderiv", "num2deriv", "num5deriv"]
)
def test_derivative_functions_give_the_gradient_over_all_samples_and_weights(name):
    net, ew = nn.newff(P, T, 3), np.array([[1.0], [3.0]])
    net.biases[1].learn = False
    nn.rng(1)
    actual = getattr(nn, name)("dperf_dwb", net, P, T, [], [], ew)
    assert actual == pytest.approx(estimate_gradient(net, ew=ew), abs=1e-5)
    assert nn.rand() == np.random.RandomState(1).rand() and not net.biases[1].learn
    with pytest.raises(ValueError, match="expected .dperf_dwb"):
        getattr(nn, name)("gradient", net, P, T)


@pytest.mark.parametrize(
    "layer",
    [
        ("dist", "netprod", "radbas"),
        ("negdist", "netsum", "softmax"),
        ("normprod", "netsum", "tansig"),
        ("dotprod", "netprod", "radbasn"),
    ],
)
def test_gradient_and_step_support_distance_and_product_layers(layer, monkeypatch):
    monkeypatch.setattr(numpy_run, "MAX_BLOCK_ELEMENTS", 200)  # several blocks
    net = create_mixed_network(*layer)
    w, g = nn.getwb(net), estimate_gradient(net)
    assert nn.defaultderiv("dperf_dwb", net, P, T) == pytest.approx(g, abs=1e-7)
    net.trainParam.update(epochs=1, mu=10)
    J = estimate_jacobian(lambda perturbed_net: perturbed_net(P).ravel(), net)
    h = 0.9 * J @ J.T / T.size + (0.1 / len(w) + 10) * np.eye(len(w))
    assert nn.getwb(nn.train(net, P, T)) == pytest.approx(w - np.linalg.solve(h, g / 2), abs=1e-7)


@pytest.mark.parametrize("trainFcn", ["traingdx", "trainscg", "trainbfg", "trainlm", "trainbr"])
def test_training_improves_a_designed_radial_network(trainFcn):
    p = np.linspace(-1, 1, 31)
    t = np.sin(4 * p)
    net = nn.newrb(p, t, 0, 0.3, 3, np.nan)
    net.trainFcn = trainFcn
    net.trainParam.epochs = 100
    net.biases[2].learn = False
    trained = nn.train(net, p, t)
    assert trained.tr.perf[-1] == pytest.approx(nn.mse(t - trained(p)))
    assert trained.tr.perf[-1] < 0.7 * nn.mse(t - net(p)) and trained.b[2] == net.b[2]


@pytest.mark.parametrize("layer", [("mandist", "netsum", "tansig"), ("dist", "netsum", "compet")])
def test_train_rejects_nondifferentiable_layer(layer):
    with pytest.raises(ValueError, match="'mandist'|'compet'"):
        nn.train(create_mixed_network(*layer), P, T)
