"""NumPy implementations of the rules in `families`. Each returns its weights in getwb order."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

Array = np.ndarray


def generate_sample_order(count: int, epochs: int) -> Iterator[int]:
    """Yield sample indices in the order of `trainr` after ``rng(0)``."""
    generator = np.random.RandomState(5489)
    for _ in range(epochs):
        yield from (count * generator.random_sample(count)).astype(int).tolist()


def train_widrow_hoff(p: Array, t: Array, lr: float, epochs: int) -> Array:
    w, b = np.zeros(len(p)), 0.0
    for _ in range(epochs):
        e = lr * (t - w @ p - b)
        w, b = w + p @ e, b + e.sum()
    return np.append(b, w)


def compute_radbas(centers: Array, p: Array, spread: float) -> Array:
    a = cdist(centers.T, p.T, "sqeuclidean")
    a *= -np.log(2) / spread**2
    return np.exp(a, out=a)


def compute_radbas_by_matmul(centers: Array, p: Array, spread: float) -> Array:
    gain = np.log(2) / spread**2
    a = (2 * gain * centers.T) @ p
    a -= gain * (p * p).sum(axis=0)
    a -= gain * (centers * centers).sum(axis=0)[:, None]
    return np.exp(a, out=a)


def fit_orthogonal_least_squares(p: Array, t: Array, spread: float, count: int) -> Array:
    """Select `count` centers, and return the second layer's weights."""
    a, selected_indices = compute_radbas(p, p, spread), []
    residuals = a.copy()
    for _ in range(count):
        squared_norms = np.einsum("ij,ij->i", residuals, residuals)
        squared_norms[selected_indices] = np.inf
        selected_indices.append(best := ((residuals @ t) ** 2 / squared_norms).argmax())
        unit = residuals[best] / np.sqrt(squared_norms[best])
        residuals -= np.outer(residuals @ unit, unit)
    return np.linalg.lstsq(np.c_[a[selected_indices].T, np.ones(len(t))], t)[0][:-1]


def train_kohonen(w: Array, p: Array, epochs: int) -> Array:
    w, x, win_rates = w.copy(), p.T.copy(), np.full(len(w), 1 / len(w))
    for q in generate_sample_order(len(x), epochs):
        d = x[q] - w
        winner = (np.e / win_rates - np.sqrt(np.einsum("ij,ij->i", d, d))).argmax()
        w[winner] += 0.01 * d[winner]
        win_rates *= 0.999
        win_rates[winner] += 0.001
    return np.append(np.e / win_rates, w.T)


def train_lvq(w: Array, class_matrix: Array, p: Array, labels: Array, epochs: int) -> Array:
    w, x, classes = w.copy(), p.T.copy(), class_matrix.argmax(axis=0)
    for q in generate_sample_order(len(x), epochs):
        d = x[q] - w
        winner = np.einsum("ij,ij->i", d, d).argmin()
        w[winner] += (0.01 if classes[winner] == labels[q] else -0.01) * d[winner]
    return np.append(w.T, class_matrix.T)


def train_sequential_som(w: Array, distances: Array, p: Array, epochs: int) -> Array:
    w, x, max_distance = w.copy(), p.T.copy(), distances.max()
    for step, q in enumerate(generate_sample_order(len(x), epochs)):
        remaining_fraction = max(1 - step / 1000, 0)
        lr = 0.02 + 0.88 * remaining_fraction if remaining_fraction else 20 / step
        d = x[q] - w
        winner = np.einsum("ij,ij->i", d, d).argmin()
        neighbors = np.flatnonzero(
            distances[winner] <= 1.00001 + (max_distance - 1) * remaining_fraction
        )
        w[neighbors] += lr / 2 * d[neighbors]
        w[winner] += lr / 2 * d[winner]
    return w.T


def train_batch_som(w: Array, distances: Array, p: Array, radius: float, step_count: int) -> Array:
    w, x = w.copy(), np.c_[p.T, np.ones(p.shape[1])]
    for step in range(step_count):
        winners = (x @ np.c_[w, -0.5 * (w * w).sum(axis=1)].T).argmax(axis=1)
        assignments = csr_array((x[:, -1], winners, np.arange(len(x) + 1)), (len(x), len(w)))
        sums = assignments.T @ x
        sums += (distances <= radius + 1e-5 - (radius - 1) * step / step_count) @ sums
        np.divide(sums[:, :-1], sums[:, -1:], out=w, where=sums[:, -1:] > 0)
    return w.T
