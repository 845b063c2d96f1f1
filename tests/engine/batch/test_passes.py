"""Tests of the compiled passes against NumPy and finite differences."""

import numpy as np
import pytest
from networks import (
    compute_central_differences,
    create_random_problem,
    disable_progress,
    inspect_run,
    simulate_reference,
)

import nnclone as nn
from nnclone.engine.batch.dual import DualSystem
from nnclone.engine.batch.jacobian_factors import JacobianFactorizer
from nnclone.engine.transfer import TRANSFER

pytestmark = pytest.mark.filterwarnings("ignore:The targets span")


@pytest.mark.parametrize("seed", range(40))
def test_sim_matches_reference_for_random_architectures(seed):
    net, p, _ = create_random_problem(seed, sample_count=[1, 7, 8, 57, 600][seed % 5])
    np.testing.assert_allclose(nn.sim(net, p), simulate_reference(net, p), rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("name", TRANSFER)
def test_transfer_function_matches_numpy_over_full_range(name):
    net = nn.newff([[-1, 1]] * 3, [3], [name])
    net.IW[1, 1], net.b[1] = np.eye(3), np.zeros(3)
    magnitudes = np.r_[0, 1, 1e-300, np.geomspace(1e-9, 800, 500), 1e5, 1e100]
    p = np.random.default_rng(0).choice(np.r_[magnitudes, -magnitudes[1:]], (3, 3000))
    np.testing.assert_allclose(nn.sim(net, p), getattr(nn, name)(p), rtol=2e-13, atol=5e-16)


def test_logsig_preserves_relative_accuracy():
    net = nn.newff([-1, 1], [1], ["logsig"])
    net.IW[1, 1], net.b[1] = 1, 0
    p = np.linspace(-700, 40, 20001)
    np.testing.assert_allclose(nn.sim(net, p), 1 / (1 + np.exp(-p)), rtol=1e-15)


@pytest.mark.parametrize("seed", range(40))
def test_gradient_matches_finite_differences(seed):
    net, p, t = create_random_problem(seed)
    net.performFcn = ["mse", "sse", "mae", "msereg", "crossentropy", "binarycrossentropy"][seed % 6]
    if "entropy" in net.performFcn:
        net.layers[net.numLayers].transferFcn = "softmax" if seed % 4 and len(t) > 1 else "logsig"
    if seed % 2 and net.performFcn != "msereg":
        net.performParam.regularization = 0.2
    t.flat[1::5] = np.nan
    ew = np.random.default_rng(seed).uniform(0.5, 2, t.shape)

    def compute_perf(w):
        trial_net = nn.setwb(net, w)
        return nn.perform(trial_net, t, simulate_reference(trial_net, p), ew)

    value, g = inspect_run(net, p, t, lambda run, w: run.gradient(w), EW=ew)
    assert value == pytest.approx(compute_perf(nn.getwb(net)), rel=1e-12)
    np.testing.assert_allclose(
        g, compute_central_differences(compute_perf, nn.getwb(net)), rtol=1e-5, atol=1e-7
    )


def estimate_jacobian(net, p):
    return compute_central_differences(lambda w: nn.sim(nn.setwb(net, w), p).ravel(), nn.getwb(net))


@pytest.mark.parametrize("seed", range(25))
def test_curvature_matches_finite_differences(seed):
    net, p, t = create_random_problem(seed, sample_count=300)
    J = estimate_jacobian(net, p)
    h = inspect_run(net, p, t, lambda run, w: run.curvature(w))
    np.testing.assert_allclose(h, J @ J.T / t.size, atol=1e-8 * max(1, np.abs(h).max()))


def test_curvature_supports_many_tiles_and_scaled_outputs():
    random = np.random.default_rng(0)
    p, t = random.normal(size=(17, 700)), 50 * random.normal(size=(2, 700))
    net = nn.newff(p, t, 33)
    net.divideFcn = ""
    J = estimate_jacobian(net, p)
    h = inspect_run(net, p, t, lambda run, w: run.curvature(w))
    np.testing.assert_allclose(h, J @ J.T / t.size, atol=1e-8 * np.abs(h).max())


@pytest.mark.parametrize("seed", range(12))
def test_dual_system_matches_primal_step(seed):
    net, p, t = create_random_problem(seed, sample_count=5)
    net.performParam.regularization = 0.1 * (seed % 2)
    damping, decay = 0.01, 0.003 * (seed % 3)

    def compute_step(run, w):
        g = run.gradient(w)[1]
        return DualSystem(JacobianFactorizer(run.setup.problem), w).solve_step(damping, decay), g

    w, J = nn.getwb(net), estimate_jacobian(net, p)
    step, g = inspect_run(net, p, t, compute_step)
    r = net.performParam.regularization
    h = (1 - r) * J @ J.T / t.size + (r / len(w) + damping + decay) * np.eye(len(w))
    np.testing.assert_allclose(step, np.linalg.solve(h, -g / 2 - decay * w), atol=1e-6)


def test_chunked_pass_matches_numpy():
    random = np.random.default_rng(1)
    p, t = random.normal(size=(9, 60_001)), random.normal(size=(1, 60_001))
    net = disable_progress(nn.newff(nn.minmax(p), [30, 1], ["tansig", "purelin"]))
    a = np.tanh(net.IW[1, 1] @ p + net.b[1])
    e = net.LW[2, 1] @ a + net.b[2] - t
    np.testing.assert_allclose(nn.sim(net, p), e + t, atol=1e-12)
    compute_perf, g = inspect_run(net, p, t, lambda run, w: run.gradient(w))
    s = net.LW[2, 1].T @ e * (1 - a * a)
    expected = np.r_[s.sum(1), (p @ s.T).ravel(), e.sum(), (a @ e.T).ravel()] * 2 / e.size
    assert compute_perf == pytest.approx(np.mean(e**2), rel=1e-12)
    np.testing.assert_allclose(g, expected, atol=1e-12)
