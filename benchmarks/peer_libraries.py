"""Idiomatic training code for JAX's automatic differentiation, PyTorch and scikit-learn."""

import warnings
from typing import Any

import jax
import numpy as np
from harness import Workload
from peer_models import BACKENDS, Model
from peer_rules import train_marquardt


def _flatten_layers(layers: Any) -> np.ndarray:
    return np.concatenate([np.ravel(x, order="F") for W, b in layers for x in (b, W)])


def prepare_jax_descent(m: Model, w: np.ndarray, epoch_count: int, lr: float) -> Workload:
    @jax.jit
    def run(layers: Any, p: Any, t: Any) -> Any:
        compute_gradient = jax.grad(
            Model(jax.numpy, m.sizes, m.hidden, p, t).compute_layers_performance
        )
        return jax.lax.fori_loop(
            0,
            epoch_count,
            lambda _, x: jax.tree.map(lambda v, g: v - lr * g, x, compute_gradient(x)),
            layers,
        )

    arguments = jax.device_put((m.split_layers(w), m.p, m.t))
    return lambda: _flatten_layers(jax.device_get(run(*arguments)))


def prepare_torch_descent(m: Model, w: np.ndarray, epoch_count: int, lr: float) -> Workload:
    import torch

    model = Model(torch, m.sizes, m.hidden, torch.tensor(m.p), torch.tensor(m.t))

    def run() -> np.ndarray:
        layers = [[torch.tensor(x, requires_grad=True) for x in pair] for pair in m.split_layers(w)]
        optimizer = torch.optim.SGD([x for pair in layers for x in pair], lr)
        for _ in range(epoch_count):
            optimizer.zero_grad()
            model.compute_layers_performance(layers).backward()
            optimizer.step()
        return _flatten_layers([[x.detach().numpy() for x in pair] for pair in layers])

    return run


def prepare_torch_marquardt(m: Model, w: np.ndarray, epoch_count: int, lr: float) -> Workload:
    from types import SimpleNamespace

    import torch

    torch.set_default_dtype(torch.float64)
    linalg = SimpleNamespace(
        cho_factor=lambda H, **_: torch.linalg.cholesky(H),
        cho_solve=lambda L, v, **_: torch.cholesky_solve(v[:, None], L)[:, 0],
    )
    backend = BACKENDS["NumPy"]._replace(xp=torch, linalg=linalg)
    model = Model(torch, m.sizes, m.hidden, torch.tensor(m.p), torch.tensor(m.t))
    return lambda: train_marquardt(backend, model, torch.tensor(w), epoch_count, lr).numpy()


def prepare_sklearn_descent(m: Model, w: np.ndarray, epoch_count: int, lr: float) -> Workload:
    from sklearn.neural_network import MLPRegressor

    warnings.filterwarnings("ignore", module="sklearn")
    x, y = m.p.T.copy(), m.t.T.squeeze().copy()
    model = MLPRegressor(
        hidden_layer_sizes=m.sizes[1:-1],
        activation="tanh" if m.hidden == "tansig" else "logistic",
        solver="sgd",
        alpha=0,
        batch_size=len(x),
        learning_rate_init=2 * lr / len(m.t),  # it halves the squared error, and sums outputs
        momentum=0,
        shuffle=False,
        max_iter=epoch_count,
        n_iter_no_change=10**9,
        warm_start=True,
    ).fit(x, y)

    def run() -> np.ndarray:
        model.coefs_ = [W.T.copy() for W, _ in m.split_layers(w)]
        model.intercepts_ = [b.flatten() for _, b in m.split_layers(w)]
        model.fit(x, y)
        return _flatten_layers(
            (W.T, b) for W, b in zip(model.coefs_, model.intercepts_, strict=True)
        )

    return run
