"""The weight functions and initializers that are available to weight matrices and biases."""

import warnings
from collections.abc import Callable

import numpy as np

from nnclone.core.arrays import Array
from nnclone.data.random.functions import randnc, randnr
from nnclone.data.random.streams import draw_uniform
from nnclone.data.vectors import boxdist, dist, mandist, negdist

# z = f(W, p)
WEIGHT_FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "dotprod": np.matmul,
    "normprod": lambda w, p: w @ p / p.sum(axis=0),
    "dist": dist,
    "negdist": negdist,
    "mandist": mandist,
    "boxdist": boxdist,
}

# n = f(z, b): these combine a layer's weighted inputs and its bias.
NET_INPUT_FUNCTIONS = {"netsum": np.add, "netprod": np.multiply}


def draw_symmetric_uniform(row_count: int, column_count: int) -> Array:
    """Return a `row_count` x `column_count` matrix, uniform in (-1, 1), drawn by columns."""
    return (2.0 * draw_uniform(row_count * column_count) - 1.0).reshape(column_count, row_count).T


# W = f(S, the range of each column's source)
WEIGHT_INITIALIZERS: dict[str, Callable[[int, Array], Array] | None] = {
    "": None,
    "initzero": lambda S, ranges: np.zeros((S, len(ranges))),
    "rands": lambda S, ranges: draw_symmetric_uniform(S, len(ranges)),
    "randsmall": lambda S, ranges: draw_symmetric_uniform(S, len(ranges)) / 1000,
    "randnr": lambda S, ranges: randnr(S, len(ranges)),
    "randnc": lambda S, ranges: randnc(S, len(ranges)),
    "midpoint": lambda S, ranges: np.tile(ranges.mean(axis=1), (S, 1)),
    "initcon": lambda S, ranges: np.full((S, len(ranges)), np.e * S),
}


def map_to_principal_components(positions: Array, x: Array) -> Array:
    """Return weights that map the lattice `positions` onto the principal components of `x`.

    The longest lattice dimension follows the first component. The weights extend two standard
    deviations from the mean.
    """
    x = x[:, np.isfinite(x).all(axis=0)]
    if not x.size:
        return np.zeros((positions.shape[1], len(x)))
    mean = x.mean(axis=1)
    centered, is_wide = x - mean[:, None], len(x) <= x.shape[1]
    centered /= (scale := abs(centered).max() or 1.0)  # so that its squares stay finite
    eigenvalues, eigenvectors = np.linalg.eigh(
        centered @ centered.T if is_wide else centered.T @ centered
    )
    component_indices = np.argsort(-eigenvalues)[: len(positions)]
    axes = (
        eigenvectors[:, component_indices] * np.sqrt(abs(eigenvalues[component_indices]))
        if is_wide
        else centered @ eigenvectors[:, component_indices]
    )
    # An eigenvector's sign is arbitrary, so make its largest element positive.
    axes *= np.sign(axes[abs(axes).argmax(axis=0), np.arange(len(component_indices))])
    extents = np.ptp(positions, axis=1)
    dimension_order = np.argsort(-extents, kind="stable")[: len(component_indices)]
    offsets = positions[dimension_order].T - (positions.min(axis=1) + extents / 2)[dimension_order]
    coordinates = offsets / np.where(extents[dimension_order] > 0, extents[dimension_order] / 2, 1)
    return mean + 2 * scale * coordinates @ axes.T / np.sqrt(x.shape[1])


def build_class_matrix(neuron_count: int, class_fractions: Array) -> Array:
    """Return LVQ's second-layer weights: a row for each class, with 1 for each of its neurons."""
    if not class_fractions.sum() > 0:
        class_fractions = np.ones(len(class_fractions))
    boundaries = np.floor(neuron_count * np.cumsum(class_fractions) / class_fractions.sum() + 1e-9)
    membership = (
        np.searchsorted(boundaries, np.arange(neuron_count), "right")
        == np.arange(len(class_fractions))[:, None]
    )
    if (empty_classes := np.flatnonzero((class_fractions > 0) & ~membership.any(axis=1)) + 1).size:
        warnings.warn(
            f"The classes {empty_classes.tolist()!s:.60} get none of the {neuron_count} neurons, "
            "so no sample can be assigned to them. Use more neurons.",
            stacklevel=2,
        )
    return 1.0 * membership


# These read the data that configured the network: its inputs, or else its targets.
DATA_INITIALIZERS = {"initsompc": "inputs", "initlvq": "outputs"}
