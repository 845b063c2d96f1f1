"""Benchmarks of each specialized pass against the general implementation that could replace it.

A specialized pass stays in the engine only while it is at least twice as fast.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from harness import Case, Workload

import nnclone
from nnclone.engine.batch.passes import evaluate_chunk
from nnclone.engine.graph import TRAINING, allocate_buffers
from nnclone.jit.decorators import kernel
from nnclone.jit.simd import LANES
from nnclone.network.simulation.plan import get_plan
from nnclone.training.setup import Dataset, TrainingSetup


def create_samples(input_count: int, sample_count: int) -> tuple[np.ndarray, np.ndarray]:
    nnclone.rng(0)
    p = np.random.default_rng(0).uniform(-1, 1, (input_count, sample_count))
    return p, np.sin(2 * p.sum(axis=0, keepdims=True))


def create_workload(net: Any, epoch_count: int, *data: Any) -> Workload:
    net.trainParam.update(epochs=epoch_count, show=np.nan)
    return lambda: nnclone.getwb(nnclone.train(net, *data))


def run_without(predicates: list[str], workload: Workload) -> Any:
    """Run `workload` while the functions named in `predicates` return False."""
    with ExitStack() as stack:
        for predicate in predicates:
            stack.enter_context(patch(f"nnclone.training.{predicate}", return_value=False))
        return workload()


def create_batch_case() -> Case:
    p, t = create_samples(13, 500)
    net = nnclone.newff(nnclone.minmax(p), [10, 1], ["tansig", "purelin"], "traingd")
    workload = create_workload(net, 100, p, t)
    predicates = ["train.is_static_dense", "run.compiled.is_static_dense"]
    peers = {"NumPy passes": partial(run_without, predicates, workload)}
    return Case("Batch passes: `traingd` 13-10-1, 500 samples", workload, peers, unit_count=100)


def create_distance_case() -> Case:
    p, t = create_samples(10, 2000)
    net = nnclone.newgrnn(p, t)

    def simulate_by_numpy() -> np.ndarray:
        with patch.object(get_plan(net), "distance_plan", None):
            return net(p)

    name = "Distance pass: `sim` of `newgrnn`, 2,000 neurons and samples"
    return Case(name, partial(net, p), {"NumPy pass": simulate_by_numpy})


def create_single_sequence_case() -> Case:
    """Benchmark the single-sequence pass against the batch pass on two copies of the sequence.

    The batch pass needs two or more sequences, and its cost is constant up to `LANES` sequences.
    """
    random = np.random.default_rng(0)
    net = nnclone.newhop(random.choice([-1.0, 1.0], (256, 10)))
    probe = random.normal(0, 0.1, (256, 1))

    def recall(copy_count: int) -> np.ndarray:
        return net([copy_count, 50], [], np.tile(probe, copy_count))[0, -1][:, 0]

    name = "Single-sequence pass: `newhop` recall, 256 neurons, 50 steps"
    return Case(name, partial(recall, 1), {"batch pass": partial(recall, 2)})


@kernel
def descend_by_sample(problem: Any, buffers: Any, lr: float, w: np.ndarray, g: np.ndarray) -> None:
    """Update `w` after each sample of `problem`, which repeats every sample `LANES` times."""
    sample_count = problem.samples.shape[1] // LANES
    for q in range(sample_count):
        evaluate_chunk(problem, buffers, TRAINING, q, sample_count, w, g)
        for i in range(len(w)):
            w[i] -= lr * sample_count * g[i]


def create_online_case() -> Case:
    random = np.random.default_rng(0)
    p = random.random((784, 500)) * (random.random((784, 500)) < 0.19)  # as sparse as MNIST
    t, epoch_count = np.eye(10)[:, random.integers(0, 10, 500)], 10
    net = nnclone.newff([[0, 1]] * 784, [30, 10], ["logsig", "logsig"], "trainc", "learngd")
    dataset = Dataset(net, np.repeat(p, LANES, axis=1), np.repeat(t, LANES, axis=1))
    problem = TrainingSetup(net, dataset).problem
    buffers, lr = allocate_buffers(problem.graph, LANES), net.biases[1].learnParam.lr

    def train_by_batch_passes() -> np.ndarray:
        w = net.weights.copy()
        for _ in range(epoch_count):
            descend_by_sample.call_unchecked(problem, buffers, lr, w, np.empty(len(w)))
        return w

    name = "Online passes: `trainc` 784-30-10, 500 samples"
    peers = {"batch passes": train_by_batch_passes}
    return Case(name, create_workload(net, epoch_count, p, t), peers, unit_count=epoch_count)


def create_single_layer_case() -> Case:
    p, t = create_samples(2, 50)
    workload = create_workload(nnclone.newp(nnclone.minmax(p), 1), 1000, p, 1.0 * (t > 0))
    peers = {"online passes": partial(run_without, ["online.single_layer.is_supported"], workload)}
    return Case("Single-layer pass: `newp`, 2 inputs, 50 samples", workload, peers, unit_count=1000)


def create_competitive_case() -> Case:
    p, epoch_count = create_samples(2, 150)[0], 10
    net = nnclone.newc(p, 8)
    net.biasConnect[1], net.trainFcn, net.IW[1, 1] = False, "trainc", p[:, :8].T

    def train_by_learning_function() -> np.ndarray:
        w = net.IW[1, 1].copy()
        for x in np.tile(p, epoch_count).T[:, :, None]:
            w += nnclone.learnk(w, x, A=nnclone.compet(nnclone.negdist(w, x)))
        return w.T

    name = "Competitive pass and rule: `newc`, 8 neurons, 150 samples"
    peers = {"`negdist`, `compet` and `learnk`": train_by_learning_function}
    return Case(name, create_workload(net, epoch_count, p), peers, unit_count=epoch_count)


def create_learning_rule_case() -> Case:
    (p, t), epoch_count = create_samples(10, 150), 10
    net, t = nnclone.newlin(nnclone.minmax(p), 8), np.tile(t, (8, 1))
    net.biasConnect[1], net.trainFcn = False, "trainc"
    lr = net.inputWeights[1, 1].learnParam.lr

    def train_by_learning_function() -> np.ndarray:
        w = net.IW[1, 1].copy()
        for q in np.tile(np.arange(150), epoch_count)[:, None]:
            w += nnclone.learnwh(P=p[:, q], E=t[:, q] - w @ p[:, q], lr=lr)
        return w.T

    name = "Compiled rule: `trainc` of `newlin` 10-8, 150 samples"
    peers = {"`learnwh`": train_by_learning_function}
    return Case(name, create_workload(net, epoch_count, p, t), peers, unit_count=epoch_count)


def generate_cases() -> Iterator[Case]:
    yield create_batch_case()
    yield create_distance_case()
    yield create_single_sequence_case()
    yield create_online_case()
    yield create_single_layer_case()
    yield create_competitive_case()
    yield create_learning_rule_case()
