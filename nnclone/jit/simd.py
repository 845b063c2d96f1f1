"""SIMD vectors of `LANES` doubles, the unit in which the engine computes.

Under ``NUMBA_DISABLE_JIT=1`` a vector is a NumPy array, as written here. In compiled code it is
a vector register (see `simd_lowering`), and no index is checked.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from .registry import defer_registration

LANES = 8


def load(array: np.ndarray, *index: int) -> Any:
    """Return `LANES` elements of a vector or of a matrix row, starting at ``array[*index]``."""
    *row, column = index
    return array[tuple(row)][column : column + LANES].copy()


def store(array: np.ndarray, row: int, column: int, lanes: Any) -> None:
    array[row, column : column + LANES] = lanes


def broadcast(value: float) -> Any:
    """Return a vector with `value` in every lane."""
    return np.full(LANES, float(value))


def broadcast_item(vector: np.ndarray, index: int) -> Any:
    """Return ``broadcast(vector[index])``, without the cost of supporting a negative `index`."""
    return broadcast(vector[index])


def reduce_sum(lanes: Any) -> float:
    return lanes.sum()


def pad_to_lanes(count: int) -> int:
    """Return `count` rounded up to a multiple of `LANES`."""
    return -(-count // LANES) * LANES


def vectorize_formula(function: Callable[..., Any]) -> Callable[..., Any]:
    """Register the elementwise NumPy `function` for SIMD vectors in compiled code."""
    defer_registration("simd_lowering", "define_formula", function)
    return function


sqrt = vectorize_formula(lambda x: np.sqrt(x))


def create_dispatch(formulas: Iterable[Callable[..., Any]]) -> Callable[..., Any]:
    """Return ``f(index, *lanes)``, which applies the elementwise ``formulas[index]``."""
    choices = list(formulas)

    def apply(index: int, *lanes: Any) -> Any:
        with np.errstate(all="ignore"):
            return choices[index](*lanes)

    defer_registration("simd_lowering", "define_choice", apply, choices)
    return apply


def create_row_dispatch(formulas: Iterable[Callable[..., Any]]) -> Callable[..., None]:
    """Return ``f(index, first, stop, width, out, *arrays)``, which applies ``formulas[index]``.

    It reads ``[first:stop, :width]`` of each of `arrays`, and writes that slice of `out`.
    """
    choices = list(formulas)

    def apply(index: int, first: int, stop: int, width: int, out: np.ndarray, *arrays: Any) -> None:
        with np.errstate(all="ignore"):
            out[first:stop, :width] = choices[index](*(x[first:stop, :width] for x in arrays))

    defer_registration("simd_lowering", "define_row_choice", apply, choices)
    return apply
