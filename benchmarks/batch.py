"""Benchmarks of the batch training functions, and of `sim` on many samples."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import jax
import numpy as np
import peer_libraries
from harness import Case, Workload
from peer_models import BACKENDS, Model
from peer_rules import RULES, train_marquardt

import nnclone
from nnclone.jit.target import get_vector_registers

np.seterr(all="ignore")  # the peers' line search evaluates branches that it does not take


def create_problem(sizes: list[int], sample_count: int) -> tuple[Any, Model]:
    """Return a network and a peer `Model` with layer `sizes`, for a smooth noisy function.

    The sizes 1-6-1 use the data of the coursework report instead.
    """
    nnclone.rng(0)
    if sizes == [1, 6, 1]:
        p = 2 * np.pi * np.arange(1, sample_count + 1)[None] / sample_count
        t, ranges, hidden = 0.5 * (1 + np.cos(p)), [0, 7], "logsig"
    else:
        generator = np.random.default_rng(0)
        p = generator.uniform(-1, 1, (sizes[0], sample_count))
        t = np.sin(generator.normal(0, 2 / np.sqrt(len(p)), (sizes[-1], len(p))) @ p)
        t, ranges, hidden = t + generator.normal(0, 0.05, t.shape), [[-1, 1]] * len(p), "tansig"
    net = nnclone.newff(ranges, sizes[1:], [hidden] * (len(sizes) - 2) + ["purelin"])
    return net, Model(np, sizes, hidden, p, t)


def format_title(model: Model) -> str:
    return f"{'-'.join(map(str, model.sizes))}, {model.p.shape[1]:,} samples"


def create_peer_trainer(name: str, rule: Any, m: Model, epochs: int, lr: float) -> Any:
    """Return a function that trains initial weights with `rule` on the backend `name`."""
    B = BACKENDS[name]
    run = B.jit(lambda w, p, t: rule(B, Model(B.xp, m.sizes, m.hidden, p, t), w, epochs, lr))
    p, t = B.xp.asarray(m.p), B.xp.asarray(m.t)
    return lambda w: np.asarray(run(w, p, t))


def create_training_case(
    function: str, sizes: list[int], sample_count: int, epochs: int, **options: Any
) -> Case:
    net, m = create_problem(sizes, sample_count)
    w, lr = nnclone.getwb(net), 0.1 if sample_count < 100 else 0.01
    net.trainFcn = function
    fields = {"show": np.nan, "epochs": epochs, "min_grad": 0, "lr": lr, "searchFcn": "srchbac"}
    net.trainParam.update({name: fields[name] for name in fields if name in net.trainParam})
    factories = {name: partial(create_peer_trainer, name, RULES[function]) for name in BACKENDS}
    if options.pop("dual", False):
        factories = {
            "NumPy on JJ'": partial(
                create_peer_trainer, "NumPy", partial(train_marquardt, dual=True)
            )
        }
    peers: dict[str, Workload] = {
        name: partial(factory(m, epochs, lr), w) for name, factory in factories.items()
    }
    libraries = (
        {"JAX (autodiff)": peer_libraries.prepare_jax_descent} if function == "traingd" else {}
    )
    for name, factory in (libraries | options.pop("libraries", {})).items():
        peers[name] = factory(m, w, epochs, lr)

    def run_nnclone() -> np.ndarray:
        trained = nnclone.train(net, m.p, m.t)
        if trained.tr.num_epochs != epochs:
            raise AssertionError(f"{function} stopped early: {trained.tr.stop}")
        return nnclone.getwb(trained)

    return Case(f"`{function}` {format_title(m)}", run_nnclone, peers, unit_count=epochs, **options)


def create_simulation_case(sizes: list[int], sample_count: int) -> Case:
    net, m = create_problem(sizes, sample_count)
    layers = m.split_layers(nnclone.getwb(net))
    jitted = jax.jit(
        lambda layers, p: Model(jax.numpy, sizes, m.hidden, p, None).forward(layers)[-1]
    )
    peers = {
        "NumPy": lambda: m.forward(layers)[-1],
        "JAX": partial(lambda *x: np.asarray(jitted(*x)), *jax.device_put((layers, m.p))),
    }
    return Case(f"`sim` {format_title(m)}", lambda: nnclone.sim(net, m.p), peers)


def generate_cases() -> Iterator[Case]:
    registers = get_vector_registers()
    print(
        f"Vector width: {64 * registers.width} bits ({registers.instruction_set})", file=sys.stderr
    )
    libraries = {
        "PyTorch": peer_libraries.prepare_torch_descent,
        "scikit-learn": peer_libraries.prepare_sklearn_descent,
    }
    yield create_training_case("traingd", [1, 6, 1], 20, 10_000, libraries=libraries, goal=3)
    yield create_training_case("traingd", [2, 5, 1], 100, 10_000, goal=3)
    yield create_training_case("traingdm", [1, 6, 1], 20, 10_000)
    for functions, epochs in (
        (["traingda", "traingdx", "trainrp"], 10_000),
        (["trainscg", "traincgf", "traincgp", "traincgb", "trainoss"], 1000),
        (["trainbfg", "trainlm", "trainbr"], 200),
    ):
        for function in functions:
            short_case = create_training_case(function, [1, 6, 1], 20, 15)
            yield create_training_case(function, [1, 6, 1], 20, epochs, agreement_case=short_case)
    short_case = create_training_case("trainlm", [2, 5, 1], 100, 15)
    yield create_training_case("trainlm", [2, 5, 1], 100, 200, agreement_case=short_case)
    for function in RULES:
        epochs = 5 if function in ("trainlm", "trainbr") else 20
        goal = {"traingd": 3, "trainlm": 4}.get(function, 2)
        yield create_training_case(function, [13, 40, 1], 5000, epochs, goal=goal)
    yield create_training_case("traingd", [8, 20, 20, 20, 20, 2], 2000, 20)
    yield create_training_case("traingd", [200, 300, 10], 2000, 5)
    yield create_training_case("traingd", [20, 30, 25], 3000, 20)
    yield create_training_case("traingd", [4, 10, 1], 1_000_000, 5)
    yield create_training_case(
        "trainlm",
        [13, 30, 1],
        10_000,
        5,
        libraries={"PyTorch": peer_libraries.prepare_torch_marquardt},
        goal=4,
    )
    yield create_training_case("trainlm", [16, 20, 4], 5000, 5, goal=8)
    yield create_training_case("trainlm", [21, 15, 3], 7200, 5)
    yield create_training_case("trainlm", [6, 12, 12, 2], 1000, 10)
    yield create_training_case("trainlm", [198, 10, 1], 60, 5, goal=200)  # 2,001 weights
    yield create_training_case("trainlm", [401, 10, 1], 60, 3, goal=10)
    yield create_training_case("trainlm", [401, 10, 1], 60, 3, dual=True, goal=1)
    yield create_simulation_case([13, 40, 1], 100_000)
    yield create_simulation_case([200, 300, 10], 10_000)
