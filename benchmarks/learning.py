"""Benchmarks of per-sample and mini-batch backpropagation, on MNIST-like sparse images."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from harness import Case

import nnclone

jax.config.update("jax_enable_x64", True)


def generate_images(sample_count: int) -> tuple[np.ndarray, np.ndarray]:
    generator = np.random.default_rng(0)
    labels, shapes = generator.integers(0, 10, sample_count), generator.random((10, 784)) < 0.19
    return (shapes[labels] * generator.random((sample_count, 784))).T, np.eye(10)[labels].T


def update_weights(
    xp: Any, rate: float, decay_factor: float, weights: Any, sample: Any
) -> tuple[Any, None]:
    """Return `weights` after one cross-entropy gradient step on the batch `sample`.

    Each row of the batch is one sample.
    """
    (b1, w1, b2, w2), (x, t) = weights, sample
    hidden = 1 / (1 + xp.exp(-(x @ w1 + b1)))
    output_delta = rate * (t - 1 / (1 + xp.exp(-(hidden @ w2 + b2))))
    hidden_delta = output_delta @ w2.T * hidden * (1 - hidden)
    w1, w2 = decay_factor * w1 + x.T @ hidden_delta, decay_factor * w2 + hidden.T @ output_delta
    return (b1 + hidden_delta.sum(axis=0), w1, b2 + output_delta.sum(axis=0), w2), None


def create_peers(
    net: Any, p: Any, t: Any, batch_size: int, epoch_count: int, rate: float, decay_factor: float
) -> Any:
    start = [x.T.copy() for x in (net.b[1][:, 0], net.IW[1, 1], net.b[2][:, 0], net.LW[2, 1])]
    batches = [np.ascontiguousarray(x.T).reshape(-1, batch_size, len(x)) for x in (p, t)]
    scan = jax.jit(
        lambda w, data: jax.lax.scan(partial(update_weights, jnp, rate, decay_factor), w, data)[0]
    )
    on_device = jax.device_put(batches)

    def run_numpy_epoch(weights: Any) -> Any:
        for sample in zip(*batches, strict=True):
            weights, _ = update_weights(np, rate, decay_factor, weights, sample)
        return weights

    def run_epochs(epoch: Any) -> np.ndarray:
        weights = tuple(start)
        for _ in range(epoch_count):
            weights = epoch(weights)
        return np.concatenate([np.ravel(x) for x in weights])

    return {
        "JAX": partial(run_epochs, lambda w: scan(w, on_device)),
        "NumPy": partial(run_epochs, run_numpy_epoch),
    }


def train_weights(net: Any, p: Any, t: Any) -> np.ndarray:
    return nnclone.getwb(nnclone.train(net, p, t))


def generate_cases() -> Iterator[Case]:
    sample_count, epoch_count = 20_000, 5
    p, t = generate_images(sample_count)
    net = nnclone.recipe_network("bpback2", p, t)
    net.trainParam.epochs = epoch_count
    peer_workloads = create_peers(net, p, t, 1, epoch_count, 0.005, 1 - 0.005 / sample_count)
    work = partial(train_weights, net, p, t)
    yield Case(
        "`bpback2` 784-30-10, a sample", work, peer_workloads, unit_count=sample_count * epoch_count
    )

    net = nnclone.recipe_network("bpback2", p, t, hidden=100)
    net.trainFcn = "trainsgd"
    net.trainParam.update(epochs=epoch_count, lr=2, show=np.nan)
    peer_workloads = create_peers(net, p, t, 10, epoch_count, 0.02, 1.0)  # they do not shuffle
    work, name = (
        partial(train_weights, net, p, t),
        "`trainsgd` 784-100-10, batches of 10, a sample",
    )
    yield Case(
        name, work, {}, unchecked_peers=peer_workloads, unit_count=sample_count * epoch_count
    )
