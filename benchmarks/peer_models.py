"""A layered network in idiomatic array code, shared by the NumPy and JAX peers.

Gradients and Jacobians are analytic, which is faster than JAX's automatic ones. Nothing is recorded
and no stop condition is tested, so the peers do less work than nnclone does.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.scipy.linalg
import numpy as np
import scipy.linalg

jax.config.update("jax_enable_x64", True)


class Backend(NamedTuple):
    xp: Any
    linalg: Any
    jit: Callable[..., Any]
    fori_loop: Callable[..., Any]  # (0, count, body, state)
    while_loop: Callable[..., Any]  # (condition, body, state)
    select: Callable[..., Any]  # (condition, one, other), on tuples too


def _run_for_loop(start: int, stop: int, body: Any, state: Any) -> Any:
    for i in range(start, stop):
        state = body(i, state)
    return state


def _run_while_loop(condition: Any, body: Any, state: Any) -> Any:
    while condition(state):
        state = body(state)
    return state


def _select_tree(condition: Any, if_true: Any, if_false: Any) -> Any:
    return jax.tree.map(lambda x, y: jax.numpy.where(condition, x, y), if_true, if_false)


BACKENDS = {
    "NumPy": Backend(
        np, scipy.linalg, lambda f: f, _run_for_loop, _run_while_loop, lambda c, x, y: x if c else y
    ),
    "JAX": Backend(
        jax.numpy, jax.scipy.linalg, jax.jit, jax.lax.fori_loop, jax.lax.while_loop, _select_tree
    ),
}


class Model:
    """A network of sigmoid hidden layers and a linear output, with weights in getwb order."""

    def __init__(self, xp: Any, sizes: list[int], hidden: str, p: Any, t: Any) -> None:
        self.xp, self.sizes, self.hidden, self.p, self.t = xp, sizes, hidden, p, t
        self.tanh = hidden == "tansig"

    def split_layers(self, w: Any) -> list[tuple[Any, Any]]:
        layers, offset = [], 0
        for R, S in zip(self.sizes, self.sizes[1:], strict=False):
            layers.append(
                (w[offset + S : offset + S + S * R].reshape(R, S).T, w[offset : offset + S, None])
            )
            offset += S + S * R
        return layers

    def forward(self, layers: Any) -> list[Any]:
        a = [self.p]
        for W, b in layers[:-1]:
            n = W @ a[-1] + b
            a.append(self.xp.tanh(n) if self.tanh else 1 / (1 + self.xp.exp(-n)))
        return [*a, layers[-1][0] @ a[-1] + layers[-1][1]]

    def compute_derivative(self, a: Any) -> Any:
        return 1 - a * a if self.tanh else a * (1 - a)

    def compute_layers_performance(self, layers: Any) -> Any:
        e = self.forward(layers)[-1] - self.t
        return (e * e).mean()

    def compute_performance(self, w: Any) -> Any:
        return self.compute_layers_performance(self.split_layers(w))

    def compute_gradient(self, w: Any) -> tuple[Any, Any]:
        layers = self.split_layers(w)
        a = self.forward(layers)
        e = a[-1] - self.t
        s, blocks = 2 / e.size * e, []
        for i in reversed(range(len(layers))):
            blocks = [s.sum(axis=1), (a[i] @ s.T).ravel(), *blocks]
            if i:
                s = layers[i][0].T @ s * self.compute_derivative(a[i])
        return (e * e).mean(), self.xp.concatenate(blocks)

    def compute_jacobian(self, w: Any) -> tuple[Any, Any]:
        """Return the errors at `w`, and their Jacobian with a row for each weight."""
        layers, xp = self.split_layers(w), self.xp
        a = self.forward(layers)
        K, Q = a[-1].shape
        s, blocks = xp.broadcast_to(xp.eye(K)[:, :, None], (K, K, Q)), []
        for i in reversed(range(len(layers))):
            blocks = [s.reshape(-1, K * Q), (a[i][:, None, None] * s).reshape(-1, K * Q), *blocks]
            if i:
                s = (layers[i][0].T @ s.reshape(len(s), -1)).reshape(-1, K, Q)
                s = s * self.compute_derivative(a[i])[:, None]
        return (a[-1] - self.t).ravel(), xp.concatenate(blocks)
