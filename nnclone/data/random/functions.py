"""MATLAB's random array functions. They fill in column-major order from the stream of `rng`."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnclone.core.arrays import Array, to_float_array
from nnclone.core.nargout import select_results
from nnclone.core.validation import Indices, require_integer

from .streams import (
    control_legacy_generator,
    draw_normal,
    draw_uniform,
)


def parse_size_arguments(size: Sequence[Any]) -> tuple[int, ...]:
    """Convert MATLAB's size arguments `size` to a shape.

    ``3`` means 3x3, and ``2, 3`` or ``[2, 3]`` means 2x3.
    """
    if len(size) == 1 and not isinstance(size[0], int | float):
        size = to_float_array(size[0], "The size").ravel().tolist() or [0]
    shape = [n if type(n) is int else require_integer(n, "A size", minimum=None) for n in size]
    if len(shape) == 1:
        shape *= 2
    while len(shape) > 2 and shape[-1] == 1:
        shape.pop()
    return tuple(shape) if min(shape) >= 0 else tuple(max(n, 0) for n in shape)


def _draw_array(draw: Callable[[int], Array], dimensions: Sequence[Any], size: Any) -> Any:
    if size is not None:
        if dimensions:
            raise TypeError(f"Got the dimensions {dimensions} and size={size}; expected one only.")
        return draw(parse_size_arguments((size, 1))[0])
    if not dimensions:
        return draw(1).item()
    shape = parse_size_arguments(dimensions)
    return draw(math.prod(shape)).reshape(shape, order="F")


def rand(*dimensions: Any, size: Any = None) -> Any:
    """Draw uniform random numbers in (0, 1).

    ``rand('state', n)``, ``rand('seed', n)`` and ``rand('twister', n)`` seed MATLAB's legacy
    generators.

    Parameters
    ----------
    *dimensions : int or sequence of int
        None for a scalar, ``n`` for n x n, and ``m, n`` or ``[m, n]`` for m x n.
    size : int, optional
        The length of a 1-D result, instead of `dimensions`.

    Returns
    -------
    float or ndarray
        The values, in column-major order.
    """
    if dimensions and isinstance(dimensions[0], str):
        return control_legacy_generator("uniforms", *dimensions)
    return _draw_array(draw_uniform, dimensions, size)


def randn(*dimensions: Any, size: Any = None) -> Any:
    """Draw standard normal random numbers.

    ``randn('seed', n)`` seeds as MATLAB 4 did. ``randn('state', n)`` seeds reproducibly, but the
    numbers that follow are not MATLAB's.

    Parameters
    ----------
    *dimensions : int or sequence of int
        None for a scalar, ``n`` for n x n, and ``m, n`` or ``[m, n]`` for m x n.
    size : int, optional
        The length of a 1-D result, instead of `dimensions`.

    Returns
    -------
    float or ndarray
        The values, in column-major order.
    """
    if dimensions and isinstance(dimensions[0], str):
        return control_legacy_generator("normals", *dimensions)
    return _draw_array(draw_normal, dimensions, size)


def randi(limits: Any, *dimensions: Any, size: Any = None) -> Any:
    """Draw uniform random integers.

    Parameters
    ----------
    limits : int or (int, int)
        The maximum, with a minimum of 1, or ``[low, high]``. Both bounds are inclusive.
    *dimensions : int or sequence of int
        None for a scalar, ``n`` for n x n, and ``m, n`` or ``[m, n]`` for m x n.
    size : int, optional
        The length of a 1-D result, instead of `dimensions`.

    Returns
    -------
    int or ndarray of int
        The values, in column-major order.
    """
    bounds = (
        [limits] if type(limits) is int else to_float_array(limits, "The limit").ravel().tolist()
    )
    bounds = [require_integer(bound, "randi's limit", minimum=None) for bound in bounds]
    low, high = [1, 0, *bounds][-2:] if len(bounds) != 1 else (1, bounds[0])
    if len(bounds) > 2 or low > high:
        raise ValueError(f"randi got {limits!r:.60}; expected 1 or more, or [low, high].")
    if not dimensions and size is None:
        return low + int(rand() * (high - low + 1))
    return low + (_draw_array(draw_uniform, dimensions, size) * (high - low + 1)).astype(np.int64)


def randperm(n: Any, k: Any = None) -> Indices:
    """Draw a random permutation of the indices 0 to n - 1.

    Parameters
    ----------
    n : int
        Number of indices.
    k : int, optional
        Number of indices to select, at most `n`. Default: all.

    Returns
    -------
    ndarray of int, shape (k,)
        MATLAB's result minus 1.
    """
    n = require_integer(n, "randperm's n")
    if k is None:
        return draw_uniform(n).argsort()  # ties are negligible; stable sort is slow
    k = require_integer(k, "randperm's k")
    if k > n:
        raise ValueError(f"randperm cannot choose {k} of {n} indices; k must be at most n.")
    permutation = [0] * k
    if k == n:  # an inside-out shuffle, which takes no draw for the first index
        for i, u in enumerate(draw_uniform(max(n - 1, 0)).tolist(), 1):
            j = int(u * (i + 1))
            permutation[i], permutation[j] = permutation[j], i
        return np.array(permutation, dtype=np.intp)
    # Each pair of draws selects the next higher index, then swaps it with a random earlier one.
    index = -1
    for i, (u, v) in enumerate(draw_uniform(2 * k).reshape(-1, 2).tolist()):
        index += 1 + _draw_skip_count(n - index - 1, k - i, 1 - u)
        j = int(v * (i + 1))
        permutation[i], permutation[j] = permutation[j], index
    return np.array(permutation, dtype=np.intp)


def _draw_skip_count(remaining_count: int, selection_count: int, threshold: float) -> int:
    """Return the number of indices to skip before the next selected index (Vitter's method A)."""
    max_skip_count = remaining_count - selection_count
    if max_skip_count > 1000 * selection_count:  # a linear search would be too slow

        def is_below_threshold(skip_count: int) -> bool:
            return np.log1p(
                -(skip_count + 1) / np.arange(max_skip_count + 1, remaining_count + 1)
            ).sum() <= math.log(threshold)

        return bisect_left(range(max_skip_count), True, key=is_below_threshold)
    skip_count, tail_probability = 0, max_skip_count / remaining_count
    while tail_probability > threshold:
        skip_count += 1
        tail_probability *= (max_skip_count - skip_count) / (remaining_count - skip_count)
    return skip_count


def rands(rows: Any, columns: Any = 1, *, nargout: int | None = None) -> Any:
    """Draw weights, and optionally biases, uniformly from (-1, 1).

    Parameters
    ----------
    rows : int
        Number of neurons, S.
    columns : int or array_like of shape (R, 2), default 1
        Number of inputs R, or their ranges.
    nargout : int, optional
        Number of results to return. Default: 1.

    Returns
    -------
    W : ndarray, shape (S, R)
        The weights.
    b : ndarray, shape (S, 1)
        The biases, with ``nargout=2``.
    """
    ranges = to_float_array(columns, "The number of columns")
    weights = 2 * rand(rows, columns if ranges.size == 1 else len(np.atleast_2d(ranges))) - 1
    if nargout == 2:
        return weights, 2 * rand(rows, 1) - 1
    return select_results([weights], nargout)


def randnr(rows: Any, columns: Any = 1) -> Array:
    """Draw random weights with normalized rows.

    Parameters
    ----------
    rows : int
        Number of neurons, S.
    columns : int or array_like of shape (R, 2), default 1
        Number of inputs R, or their ranges.

    Returns
    -------
    ndarray, shape (S, R)
        Weights in which each row has length 1.
    """
    weights = rands(rows, columns)
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


def randnc(rows: Any, columns: Any = 1) -> Array:
    """Draw random weights with normalized columns.

    Parameters
    ----------
    rows : int
        Number of neurons, S.
    columns : int or array_like of shape (R, 2), default 1
        Number of inputs R, or their ranges.

    Returns
    -------
    ndarray, shape (S, R)
        Weights in which each column has length 1.
    """
    weights = rands(rows, columns)
    return weights / np.linalg.norm(weights, axis=0, keepdims=True)
