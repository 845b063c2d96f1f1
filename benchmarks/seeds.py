"""Benchmark `compare` over 100 seeds of a small network, against `jax.vmap` of a jitted loop.

The peer is given the initial weights, and returns only each seed's training error.
"""

import jax
import numpy as np
from batch import create_problem, format_title
from harness import Case
from peer_models import BACKENDS, Model
from peer_rules import RULES

import nnclone

SEED_COUNT, LEARNING_RATE = 100, 0.1


def create_seeds_case(function, sizes, sample_count, epochs):
    net, m = create_problem(sizes, sample_count)
    net.trainFcn = function
    fields = {"show": np.nan, "epochs": epochs, "min_grad": 0, "lr": LEARNING_RATE}
    net.trainParam.update({name: fields[name] for name in fields if name in net.trainParam})
    initial_weights = []
    for seed in range(SEED_COUNT):
        nnclone.rng(seed)
        initial_weights.append(nnclone.getwb(nnclone.init(net)))

    def train_one_seed(w, p, t):
        model = Model(jax.numpy, sizes, m.hidden, p, t)
        w = RULES[function](BACKENDS["JAX"], model, w, epochs, LEARNING_RATE)
        return model.compute_performance(w)

    train_all_seeds = jax.jit(jax.vmap(train_one_seed, in_axes=(0, None, None)))
    arguments = [jax.numpy.asarray(x) for x in (np.array(initial_weights), m.p, m.t)]

    def run_nnclone():
        runs = nnclone.compare(net, m.p, m.t, seeds=SEED_COUNT, progress=False).runs
        if any(run.epochs != epochs for run in runs):
            raise AssertionError(f"A run of {function} stopped early.")
        return [run.train_error for run in runs]

    return Case(
        f"`compare`, {SEED_COUNT} seeds, {epochs:,} epochs of `{function}`, {format_title(m)}",
        run_nnclone,
        {"JAX (vmap)": lambda: np.asarray(train_all_seeds(*arguments))},
        tolerance=1e-4,
    )


def generate_cases():
    yield create_seeds_case("traingd", [1, 6, 1], 20, 3000)
    yield create_seeds_case("trainlm", [1, 6, 1], 20, 30)
    yield create_seeds_case("trainlm", [2, 5, 1], 100, 30)
