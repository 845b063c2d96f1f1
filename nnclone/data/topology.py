"""Neuron positions and link distances of self-organizing maps."""

import math
from typing import Any

import numpy as np

from ..core.arrays import Array, to_float_array, to_matrix
from .random.streams import draw_uniform
from .vectors import boxdist, dist, mandist

MAX_POSITION_COUNT = 10_000_000
MAX_NEURON_COUNT = 10_000  # the distance matrix of this many neurons takes 0.75 GiB
LINK_TOLERANCE = 1e-5  # neighbors on an oblique lattice are 1 apart only within rounding


def parse_dimensions(*dimensions: Any) -> tuple[int, ...]:
    """Return the neuron count along each axis. `dimensions` is ``2, 3`` or ``[2, 3]``."""
    layer_shape = [
        length for part in dimensions for length in to_float_array(part, "The dimensions").ravel()
    ]
    if not 0 < len(layer_shape) <= 32 or not all(
        length >= 0 and length.is_integer() for length in layer_shape
    ):
        raise ValueError(
            f"The dimensions are {list(map(float, layer_shape))!s:.60}; expected the "
            "neuron count along each axis, such as [8, 8]."
        )
    return tuple(map(int, layer_shape))


def gridtop(*dimensions: Any) -> Array:
    """Compute neuron positions on a rectangular grid.

    Parameters
    ----------
    *dimensions : int or sequence of int
        Number of neurons along each of N axes: ``2, 3`` or ``[2, 3]``.

    Returns
    -------
    ndarray, shape (N, S)
        The coordinates of the S neurons, as columns. The first axis varies fastest.
    """
    layer_shape = parse_dimensions(*dimensions)
    if math.prod(layer_shape) > MAX_POSITION_COUNT:
        raise MemoryError(
            f"The dimensions {list(layer_shape)} exceed {MAX_POSITION_COUNT:,} positions."
        )
    return np.indices(layer_shape[::-1], float)[::-1].reshape(len(layer_shape), -1)


def hextop(*dimensions: Any) -> Array:
    """Compute neuron positions on a hexagonal grid, with six neighbors each in a plane.

    Parameters
    ----------
    *dimensions : int or sequence of int
        Number of neurons along each of N axes: ``2, 3`` or ``[2, 3]``.

    Returns
    -------
    ndarray, shape (N, S)
        The coordinates of the S neurons, as columns. The first axis varies fastest.
    """
    positions = gridtop(*dimensions)
    row_offset = np.array([0.5])
    for k in range(1, len(positions)):
        height = math.sqrt(1 - row_offset @ row_offset)
        positions[:k] += row_offset[:, None] * (positions[k] % 2)
        positions[k] *= height
        row_offset = np.append(row_offset, height / (k + 2))
    return positions


def tritop(*dimensions: Any) -> Array:
    """Compute neuron positions at the centers of triangles, with three neighbors each in a plane.

    Parameters
    ----------
    *dimensions : int or sequence of int
        Number of neurons along each of N axes: ``2, 3`` or ``[2, 3]``.

    Returns
    -------
    ndarray, shape (N, S)
        The coordinates of the S neurons, as columns. The first axis varies fastest.
    """
    positions = gridtop(*dimensions)
    if len(positions) > 1:
        x, y = positions[:2]
        positions[:2] = x * math.sqrt(0.75), 1.5 * y + 0.5 * ((x + y) % 2)
    return positions


def randtop(*dimensions: Any) -> Array:
    """Compute neuron positions on a contracted hexagonal grid with random offsets.

    Parameters
    ----------
    *dimensions : int or sequence of int
        Number of neurons along each of N axes: ``2, 3`` or ``[2, 3]``.

    Returns
    -------
    ndarray, shape (N, S)
        The coordinates of the S neurons, as columns. The first axis varies fastest.
    """
    positions = 0.75 * hextop(*dimensions)
    positions += 0.48 * draw_uniform(positions.size).reshape(positions.shape, order="F")
    return positions - positions.min(axis=1, keepdims=True, initial=np.inf)


def validate_neuron_count(neuron_count: int) -> None:
    if neuron_count > MAX_NEURON_COUNT:
        raise MemoryError(
            f"The map has {neuron_count:,} neurons; the limit for its distance matrix is "
            f"{MAX_NEURON_COUNT:,}. Use smaller dimensions."
        )


def linkdist(positions: Any) -> Array:
    """Count the links on the shortest path between each pair of neurons.

    Parameters
    ----------
    positions : array_like, shape (N, S)
        Neuron coordinates, as columns. Neurons at most 1 apart are linked.

    Returns
    -------
    ndarray, shape (S, S)
        The link counts; S for neurons that no path connects.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    points = to_matrix(positions, "The positions")
    neuron_count = points.shape[1]
    validate_neuron_count(neuron_count)
    distances = dist(points)
    adjacency = csr_array(distances <= 1 + LINK_TOLERANCE, dtype=float)
    for chunk_start in range(0, neuron_count, 200):  # chunks allow Ctrl-C
        source_indices = np.arange(chunk_start, min(chunk_start + 200, neuron_count))
        distances[source_indices] = dijkstra(adjacency, indices=source_indices)
    return np.minimum(distances, neuron_count, out=distances)


TOPOLOGIES: dict[str, Any] = {f.__name__: f for f in (gridtop, hextop, randtop, tritop)}
DISTANCES: dict[str, Any] = {f.__name__: f for f in (linkdist, dist, mandist, boxdist)}
