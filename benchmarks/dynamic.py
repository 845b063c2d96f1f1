"""Benchmarks of networks with delays. nnclone uses cells of time steps; the peers use arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from harness import Case
from peer_models import BACKENDS, Model
from peer_rules import train_marquardt

import nnclone
from nnclone import con2seq, getwb


def simulate_plant(step_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the input and noisy output of a nonlinear system over `step_count` steps."""
    nnclone.rng(0)
    generator = np.random.default_rng(0)
    x, y = generator.uniform(-1, 1, step_count), generator.normal(0, 0.05, step_count)
    for k in range(2, step_count):
        y[k] += 0.5 * np.sin(y[k - 1]) - 0.2 * y[k - 2] + x[k - 1] ** 3
    return x, y


def create_narx(delay_count: int, hidden: int, x: np.ndarray, y: np.ndarray) -> Any:
    """Create an open-loop NARX network without data processing or division."""
    net = nnclone.narxnet(range(1, delay_count + 1), range(1, delay_count + 1), hidden)
    net.input.processFcns = net.output.processFcns = []
    net.divideFcn = ""
    return nnclone.configure(net, np.vstack([con2seq(x), con2seq(y)]), con2seq(y))


def train_weights(net: Any, *data: Any) -> np.ndarray:
    net = nnclone.train(net, *data)
    if net.tr.num_epochs != net.trainParam.epochs:
        raise AssertionError(f"{net.trainFcn} stopped early: {net.tr.stop}")
    return getwb(net)


def create_narx_case(delay_count: int, hidden: int, step_count: int, epochs: int) -> Case:
    x, y = simulate_plant(step_count)
    net = create_narx(delay_count, hidden, x, y)
    net.trainParam.update(show=np.nan, epochs=epochs, min_grad=0)
    X, Xi, Ai, T = nnclone.preparets(net, con2seq(x), [], con2seq(y))

    def run_numpy() -> np.ndarray:
        p = np.array([s[delay_count - d : -d] for s in (x, y) for d in range(1, delay_count + 1)])
        model = Model(np, [2 * delay_count, hidden, 1], "tansig", p, y[None, delay_count:])
        return train_marquardt(BACKENDS["NumPy"], model, getwb(net), epochs, 0)

    name = f"`narxnet` training, {delay_count} delays, {hidden} hidden, {step_count:,} steps"
    return Case(
        name, lambda: train_weights(net, X, T, Xi, Ai), {"NumPy": run_numpy}, unit_count=epochs
    )


def create_closed_loop_case(delay_count: int, hidden: int, step_count: int) -> Case:
    x, y = simulate_plant(step_count)
    net = nnclone.closeloop(create_narx(delay_count, hidden, x, y))
    net.LW[1, 2] *= 0.1  # a chaotic loop would amplify rounding errors
    X, Xi, Ai, _ = nnclone.preparets(net, con2seq(x), [], con2seq(y))
    W, V = net.IW[1, 1][:, ::-1].copy(), net.LW[1, 2][:, ::-1].copy()
    u, b1, b2 = net.LW[2, 1][0], net.b[1][:, 0], net.b[2].item()

    def run_numpy() -> np.ndarray:
        a = y.copy()
        for k in range(delay_count, step_count):
            a[k] = u @ np.tanh(W @ x[k - delay_count : k] + V @ a[k - delay_count : k] + b1) + b2
        return a[-1]

    name = f"Closed-loop `sim`, {delay_count} delays, {hidden} hidden, {step_count:,} steps"
    return Case(name, lambda: net(X, Xi, Ai)[0, -1], {"NumPy": run_numpy}, tolerance=1e-10)


def create_elman_case(hidden: int, step_count: int, epochs: int) -> Case:
    x, y = simulate_plant(step_count)
    net = nnclone.newelm([-1, 1], [hidden, 1], ["tansig", "purelin"], "traingd")
    net = nnclone.setwb(net, 0.3 * getwb(net))
    net.trainParam.update(show=np.nan, epochs=epochs, min_grad=0, lr=0.01)
    X, T = con2seq(x), con2seq(y)

    def run_numpy() -> np.ndarray:
        w, split = getwb(net), hidden * (hidden + 2)
        # One row per step: 1, the input, the previous outputs.
        z = np.zeros((step_count + 1, hidden + 2))
        z[:-1, 0], z[:-1, 1], a = 1, x, z[1:, 2:]
        for _ in range(epochs):
            W, u = w[:split].reshape(-1, hidden), w[split + 1 :]
            for k in range(step_count):
                a[k] = np.tanh(z[k] @ W)
            e = 2 / step_count * (a @ u + w[split] - y)
            s = np.outer(e, u) * (1 - a * a)
            w = w - 0.01 * np.r_[(z[:-1].T @ s).ravel(), e.sum(), e @ a]
        return w

    name = f"`newelm` training, {hidden} hidden, {step_count:,} steps"
    return Case(name, lambda: train_weights(net, X, T), {"NumPy": run_numpy}, unit_count=epochs)


def create_hopfield_case(
    neuron_count: int, pattern_count: int, probe_count: int, step_count: int
) -> Case:
    """Benchmark recall, storing every step. After convergence, nnclone only copies the states."""
    generator = np.random.default_rng(0)
    stored = generator.choice([-1.0, 1.0], (neuron_count, pattern_count))
    start = stored[:, np.arange(probe_count) % pattern_count] + generator.normal(
        0, 0.8, (neuron_count, probe_count)
    )
    net = nnclone.newhop(stored)
    W, b = net.LW[1, 1], net.b[1]

    def run_numpy() -> np.ndarray:
        states = [start]
        for _ in range(step_count):
            states.append(np.minimum(np.maximum(W @ states[-1] + b, -1), 1))
        return states[-1]

    name = f"`newhop` recall, {neuron_count} neurons, {probe_count} probes, {step_count} steps"
    return Case(
        name, lambda: net([probe_count, step_count], [], start)[0, -1], {"NumPy": run_numpy}
    )


def generate_cases() -> Iterator[Case]:
    yield create_narx_case(2, 5, 200, 50)
    yield create_narx_case(6, 25, 10_000, 10)
    yield create_closed_loop_case(2, 10, 200)
    yield create_closed_loop_case(10, 30, 100_000)
    yield create_elman_case(10, 100, 100)
    yield create_elman_case(40, 10_000, 5)
    yield create_hopfield_case(35, 4, 4, 50)
    yield create_hopfield_case(256, 10, 100, 100)
