"""Benchmarks of perceptrons, linear layers, radial basis networks, competitive layers and maps.

The competitive layers include LVQ.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import family_rules
import numpy as np
from harness import Case
from minisom import MiniSom
from scipy.linalg import lstsq
from sklearn.linear_model import LinearRegression, Perceptron, SGDRegressor

import nnclone


def create_problem(input_count: int, sample_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `sample_count` input columns, and targets from a smooth noisy function."""
    generator = np.random.default_rng(0)
    p = generator.uniform(-1, 1, (input_count, sample_count))
    t = np.sin(generator.normal(0, 2 / np.sqrt(input_count), input_count) @ p)
    return p, t + generator.normal(0, 0.2, sample_count)


def format_title(name: str, p: np.ndarray, neuron_count: Any = None) -> str:
    size = "" if neuron_count is None else f"{neuron_count} neurons, "
    return f"{name}, {size}{len(p)} inputs, {p.shape[1]:,} samples"


def create_training_workload(net: Any, epochs: int, *data: Any) -> Callable[[], np.ndarray]:
    net.trainParam.update(epochs=epochs, show=np.nan)

    def run_training() -> np.ndarray:
        nnclone.rng(0)
        trained = nnclone.train(net, *data)
        if trained.tr.num_epochs != epochs:
            raise AssertionError(f"{net.trainFcn} stopped early: {trained.tr.stop}")
        return nnclone.getwb(trained)

    return run_training


def create_sklearn_workload(model: Any, p: np.ndarray, t: np.ndarray) -> Callable[[], np.ndarray]:
    x = np.ascontiguousarray(p.T)
    return lambda: np.append(model.fit(x, t).intercept_, model.coef_)


def create_perceptron_case(input_count: int, sample_count: int, epochs: int) -> Case:
    p, t = create_problem(input_count, sample_count)
    t = 1.0 * ((t > 0) != (t[0] > 0))  # at zero weights the two agree only on a first target of 0
    peer = create_sklearn_workload(Perceptron(max_iter=epochs, tol=None, shuffle=False), p, t)
    run_nnclone = create_training_workload(nnclone.newp(nnclone.minmax(p), 1), epochs, p, t)
    return Case(format_title("`newp`", p), run_nnclone, {"scikit-learn": peer}, unit_count=epochs)


def generate_widrow_hoff_cases(input_count: int, sample_count: int, epochs: int) -> Iterator[Case]:
    p, t = create_problem(input_count, sample_count)
    lr = 0.01 * nnclone.maxlinlr(p, "bias")
    net = nnclone.newlin(nnclone.minmax(p), 1, 0, lr)
    peers = {"NumPy": partial(family_rules.train_widrow_hoff, p, t, lr, epochs)}
    net.trainParam.min_grad = 0
    yield Case(
        format_title("`learnwh` in batch", p),
        create_training_workload(net, epochs, p, t),
        peers,
        unit_count=epochs,
    )
    net = net.copy()
    net.trainFcn = "trainc"
    rate = {"learning_rate": "constant", "eta0": lr}
    peer = create_sklearn_workload(
        SGDRegressor(penalty=None, max_iter=epochs, tol=None, shuffle=False, **rate), p, t
    )
    run_nnclone = create_training_workload(net, epochs, p, t)
    yield Case(
        format_title("`learnwh` by sample", p),
        run_nnclone,
        {"scikit-learn": peer},
        unit_count=epochs,
    )


def create_linear_design_case(input_count: int, sample_count: int) -> Case:
    p, t = create_problem(input_count, sample_count)
    peers = {
        "SciPy": lambda: lstsq(np.c_[np.ones(sample_count), p.T], t, lapack_driver="gelsy")[0],
        "scikit-learn": create_sklearn_workload(LinearRegression(), p, t),
    }
    return Case(
        format_title("`newlind`", p), lambda: nnclone.getwb(nnclone.newlind(p, t)), peers, goal=1
    )


def generate_radial_design_cases(
    input_count: int, sample_count: int, center_count: int, spread: float
) -> Iterator[Case]:
    p, t = create_problem(input_count, sample_count)

    def run_newrb() -> np.ndarray:
        return nnclone.newrb(p, t, 0, spread, center_count, np.nan).LW[2, 1]

    peers = {
        "NumPy": partial(family_rules.fit_orthogonal_least_squares, p, t, spread, center_count)
    }
    yield Case(format_title("`newrb`", p, center_count), run_newrb, peers)

    def run_scipy() -> np.ndarray:  # the weights are not unique, so outputs are compared
        a = np.c_[family_rules.compute_radbas(p, p, spread), np.ones(sample_count)]
        return a @ lstsq(a, t, lapack_driver="gelsy")[0]

    def run_nnclone() -> np.ndarray:
        return nnclone.newrbe(p, t, spread)(p)

    yield Case(format_title("`newrbe` and `sim`", p), run_nnclone, {"SciPy": run_scipy}, goal=1)


def generate_kernel_estimate_cases(
    input_count: int, center_count: int, sample_count: int
) -> Iterator[Case]:
    """Benchmark `sim` of newgrnn and newpnn, whose design only stores the data."""
    (p, t), x = (
        create_problem(input_count, center_count),
        0.9 * create_problem(input_count, sample_count)[0],
    )
    classes, spread = nnclone.ind2vec(np.digitize(t, [-0.3, 0.3]) + 1), 0.2 * np.sqrt(input_count)

    def compute_weighted_mean(compute_activations: Any) -> np.ndarray:
        a = compute_activations(p, x, spread)
        return t @ a / a.sum(axis=0)

    def classify_by_vote(compute_activations: Any) -> np.ndarray:
        return np.eye(3)[:, (classes @ compute_activations(p, x, spread)).argmax(axis=0)]

    implementations = {
        "SciPy": family_rules.compute_radbas,
        "NumPy": family_rules.compute_radbas_by_matmul,
    }
    for design, targets, peer in (
        (nnclone.newgrnn, t, compute_weighted_mean),
        (nnclone.newpnn, classes, classify_by_vote),
    ):
        peers: dict[str, Any] = {
            name: partial(peer, implementation) for name, implementation in implementations.items()
        }
        run_nnclone = partial(nnclone.sim, design(p, targets, spread), x)
        yield Case(
            format_title(f"`sim` of `{design.__name__}`", x, center_count), run_nnclone, peers
        )


def initialize_from_samples(net: Any, p: np.ndarray) -> np.ndarray:
    """Set the weights of `net` from the samples `p`.

    With equal weights, rounding errors would select the winners.
    """
    net.IW[1, 1] = w = 0.5 * p[:, : net.layers[1].size].T
    return w


def generate_competitive_cases(
    input_count: int, neuron_count: int, sample_count: int, epochs: int
) -> Iterator[Case]:
    p, t = create_problem(input_count, sample_count)
    net = nnclone.newc(p, neuron_count)
    peers = {
        "NumPy": partial(family_rules.train_kohonen, initialize_from_samples(net, p), p, epochs)
    }
    yield Case(
        format_title("`newc`", p, neuron_count),
        create_training_workload(net, epochs, p),
        peers,
        unit_count=epochs,
    )
    net, labels = nnclone.newlvq(p, neuron_count, [0.5, 0.5]), 1 * (t > 0)
    peers = {
        "NumPy": partial(
            family_rules.train_lvq, initialize_from_samples(net, p), net.LW[2, 1], p, labels, epochs
        )
    }
    run_nnclone = create_training_workload(net, epochs, p, nnclone.ind2vec(labels + 1))
    yield Case(format_title("`newlvq`", p, neuron_count), run_nnclone, peers, unit_count=epochs)


def generate_som_cases(
    input_count: int, side: int, sample_count: int, epochs: int
) -> Iterator[Case]:
    p, _ = create_problem(input_count, sample_count)
    x, size = np.ascontiguousarray(p.T), f"{side}x{side}"

    def create_minisom() -> MiniSom:
        return MiniSom(side, side, input_count, 2, neighborhood_function="bubble", random_seed=0)

    net = nnclone.newsom(nnclone.minmax(p), [side, side], "gridtop")
    start = initialize_from_samples(net, p), net.layers[1].distances
    yield Case(
        format_title("`newsom` by sample", p, size),
        create_training_workload(net, epochs, p),
        {"NumPy": partial(family_rules.train_sequential_som, *start, p, epochs)},
        {"MiniSom": lambda: create_minisom().train(x, epochs * sample_count, random_order=True)},
        # A large map's neurons coincide early on, so that rounding errors select the winners.
        agreement_case=next(generate_som_cases(4, 6, 300, 50)) if side > 6 else None,
        unit_count=epochs,
    )
    net = nnclone.configure(nnclone.selforgmap([side, side], epochs, 2, "gridtop"), p)
    yield Case(
        format_title("`selforgmap` in batch", p, size),
        create_training_workload(net, epochs, p),
        {
            "NumPy": partial(
                family_rules.train_batch_som,
                initialize_from_samples(net, p),
                start[1],
                p,
                2,
                epochs,
            )
        },
        {"MiniSom": lambda: create_minisom().train_batch_offline(x, epochs)},
        unit_count=epochs,
    )


def generate_cases() -> Iterator[Case]:
    yield create_perceptron_case(2, 50, 1000)
    yield create_perceptron_case(100, 20_000, 20)
    yield from generate_widrow_hoff_cases(2, 50, 1000)
    yield from generate_widrow_hoff_cases(100, 20_000, 20)
    yield create_linear_design_case(2, 50)
    yield create_linear_design_case(100, 20_000)
    yield from generate_radial_design_cases(2, 50, 15, 0.2)
    yield from generate_radial_design_cases(8, 1500, 100, 0.8)
    yield from generate_kernel_estimate_cases(2, 100, 200)
    yield from generate_kernel_estimate_cases(10, 5000, 5000)
    yield from generate_competitive_cases(2, 8, 150, 100)
    yield from generate_competitive_cases(50, 100, 10_000, 3)
    yield from generate_som_cases(4, 6, 300, 50)
    yield from generate_som_cases(50, 20, 10_000, 3)
