"""Benchmarks of short calls whose fixed overhead dominates, as in swarm or genetic searches."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from batch import create_peer_trainer, create_problem, format_title
from harness import Case
from peer_models import BACKENDS
from peer_rules import RULES

import nnclone


def create_short_calls_case(function: str, sample_count: int, epochs: int) -> Case:
    """Benchmark a genetic search: create a network, set its weights, train briefly and simulate."""
    net, m = create_problem([2, 5, 1], sample_count)
    initial_weights = np.random.default_rng(0).uniform(-1, 1, (200, net.numWeightElements))

    def run_nnclone() -> list[Any]:
        outputs = []
        for w in initial_weights:
            net = nnclone.newff([[-1, 1], [-1, 1]], [5, 1], ["tansig", "purelin"], function)
            net.trainParam.epochs, net.trainParam.show = epochs, np.nan
            outputs.append(nnclone.sim(nnclone.train(nnclone.setwb(net, w), m.p, m.t), m.p))
        return outputs

    def run_peer(train_weights: Any) -> list[Any]:
        return [m.forward(m.split_layers(train_weights(w)))[-1] for w in initial_weights]

    peers = {
        name: partial(run_peer, create_peer_trainer(name, RULES[function], m, epochs, 0.01))
        for name in BACKENDS
    }
    name = f"`newff`, `setwb`, {epochs} epochs of `{function}` and `sim`, {format_title(m)}"
    return Case(name, run_nnclone, peers, unit_count=len(initial_weights), tolerance=1e-5)


def generate_swarm_cases(sizes: list[int], sample_count: int) -> Iterator[Case]:
    """Benchmark a swarm's fitness function: set the weights, then simulate."""
    net, m = create_problem(sizes, sample_count)
    particles = np.random.default_rng(0).uniform(-1, 1, (200, net.numWeightElements))
    R, S, K = sizes

    def split_blocks(w: np.ndarray) -> tuple[np.ndarray, ...]:
        b1, W1, b2, W2 = w[:S], w[S : S + S * R], w[-K * S - K : -K * S], w[-K * S :]
        return b1.reshape(S, 1), W1.reshape(R, S).T, b2.reshape(K, 1), W2.reshape(S, K).T

    def simulate_in_numpy(w: np.ndarray) -> np.ndarray:
        b1, W1, b2, W2 = split_blocks(w)
        return W2 @ np.tanh(W1 @ m.p + b1) + b2

    def simulate_after_assignment(w: np.ndarray) -> np.ndarray:
        net.b[1], net.IW[1, 1], net.b[2], net.LW[2, 1] = split_blocks(w)
        return nnclone.sim(net, m.p)

    def simulate_after_setwb(w: np.ndarray) -> np.ndarray:
        return nnclone.sim(nnclone.setwb(net, w), m.p)

    def run_swarm(simulate: Any) -> list[np.ndarray]:
        return [simulate(w) for w in particles]

    for label, simulate in (
        ("Four weight blocks", simulate_after_assignment),
        ("`setwb`", simulate_after_setwb),
    ):
        yield Case(
            f"{label}, then `sim`, {format_title(m)}",
            partial(run_swarm, simulate),
            {"NumPy": partial(run_swarm, simulate_in_numpy)},
            unit_count=len(particles),
            goal=1,
        )


def generate_restart_cases(sample_count: int, epochs: int) -> Iterator[Case]:
    """Benchmark 100 restarts of `trainlm` from new initial weights, with each constructor.

    The peer is given its initial weights, and neither scales nor divides the data.
    """
    _, m = create_problem([2, 5, 1], sample_count)
    train_weights = create_peer_trainer("JAX", RULES["trainlm"], m, epochs, 0)
    constructors = {
        "`newff(PR, ...)`": partial(nnclone.newff, [[-1, 1]] * 2, [5, 1], ["tansig", "purelin"]),
        "`newff(P, T, ...)`": partial(nnclone.newff, m.p, m.t, 5),
        "`feedforwardnet`": partial(nnclone.feedforwardnet, 5),
    }
    initial_weights = [nnclone.getwb(constructors["`newff(PR, ...)`"]()) for _ in range(100)]

    def run_nnclone(create_network: Any) -> list[float]:
        performances = []
        for _ in initial_weights:
            net = create_network()
            net.trainParam.epochs = net.trainParam.max_fail = epochs
            net.trainParam.show = np.nan
            performances.append(nnclone.train(net, m.p, m.t).tr.best_perf)
        return performances

    for label, create_network in constructors.items():
        yield Case(
            f"{label} and {epochs} epochs of `trainlm`, {format_title(m)}",
            partial(run_nnclone, create_network),
            {},
            {"JAX": lambda: [train_weights(w) for w in initial_weights]},
            unit_count=len(initial_weights),
        )


def create_static_recurrent_case(function: str, sample_count: int, epochs: int) -> Case:
    """Benchmark `layrecnet` on static data against the equivalent feed-forward network."""
    _, m = create_problem([4, 10, 1], sample_count)
    recurrent = nnclone.configure(nnclone.layrecnet([1, 2], 10, function), m.p, m.t)
    static = nnclone.configure(nnclone.feedforwardnet(10, function), m.p, m.t)
    static.IW, static.b, static.LW[2, 1] = recurrent.IW, recurrent.b, recurrent.LW[2, 1]
    for net in (recurrent, static):
        net.divideFcn, net.trainParam.epochs, net.trainParam.show = "", epochs, np.nan
    return Case(
        f"`layrecnet` on static data, {epochs} epochs of `{function}`, {format_title(m)}",
        lambda: nnclone.train(recurrent, m.p, m.t).tr.perf,
        {"`feedforwardnet`": lambda: nnclone.train(static, m.p, m.t).tr.perf},
        goal=0.5,
    )


def create_single_sample_case() -> Case:
    net, m = create_problem([13, 10, 1], 1000)
    samples, sim = list(m.p.T.copy()), nnclone.sim
    W1, b1, W2, b2 = net.IW[1, 1].copy(), net.b[1].ravel(), net.LW[2, 1].copy(), net.b[2].ravel()
    peers = {"NumPy": lambda: [W2 @ np.tanh(W1 @ x + b1) + b2 for x in samples]}
    name = "`sim` 13-10-1, one sample at a time"
    return Case(
        name,
        lambda: [sim(net, x) for x in samples],
        peers,
        unit_count=len(samples),
        goal=1,
    )


def generate_cases() -> Iterator[Case]:
    yield from generate_swarm_cases([2, 5, 1], 100)
    yield from generate_swarm_cases([4, 10, 1], 100)
    yield from generate_restart_cases(100, 10)
    yield create_short_calls_case("trainlm", 100, 20)
    yield create_short_calls_case("trainlm", 1900, 20)
    yield create_short_calls_case("traingdx", 100, 100)
    yield create_single_sample_case()
    yield create_static_recurrent_case("trainlm", 300, 20)
    yield create_static_recurrent_case("trainscg", 300, 50)
