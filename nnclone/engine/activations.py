"""The forward and backward steps of a layer's transfer function on a block of samples."""

from typing import Any

import numpy as np

from ..jit.decorators import inline_kernel
from ..jit.simd import (
    LANES,
    broadcast,
    create_dispatch,
    create_row_dispatch,
    load,
    store,
    vectorize_formula,
)
from .transfer import TRANSFER, Normalization

apply_transfer_formula = create_dispatch(function.formula for function in TRANSFER.values())
apply_transfer_derivative = create_dispatch(function.derivative for function in TRANSFER.values())
apply_transfer_to_rows = create_row_dispatch(function.formula for function in TRANSFER.values())
multiply_by_derivative = create_row_dispatch(
    lambda s, n, a, derivative=function.derivative: s * derivative(n, a)
    for function in TRANSFER.values()
)
maximum = vectorize_formula(lambda x, y: np.where(x > y, x, y))
exp = vectorize_formula(lambda x: np.exp(x))
is_equal = vectorize_formula(lambda x, y: np.where(x == y, 1.0, 0.0))
SOFTMAX, NO_NORMALIZATION = int(Normalization.SOFT), int(Normalization.NONE)


@inline_kernel
def apply_activation(layer: Any, n: np.ndarray, a: np.ndarray, width: int) -> None:
    """Compute a = f(n) in the rows of `layer`, for the first `width` columns."""
    first, stop, function = layer.first, layer.first + layer.count, layer.transfer
    apply_transfer_to_rows(function, first, stop, width, a, n)
    if layer.normalization == NO_NORMALIZATION:
        return
    for q in range(0, width, LANES):
        largest, total = load(a, first, q), broadcast(0.0)
        for row in range(first, stop):
            largest = maximum(largest, load(a, row, q))
        for row in range(first, stop):
            entry = load(a, row, q)
            weight = (
                exp(entry - largest)
                if layer.normalization == SOFTMAX
                else is_equal(entry, largest) * (1.0 - total)
            )
            store(a, row, q, weight)
            total += weight
        for row in range(first, stop):
            store(a, row, q, load(a, row, q) / total)


@inline_kernel
def backpropagate_activation(
    layer: Any, n: np.ndarray, a: np.ndarray, s: np.ndarray, width: int
) -> None:
    """Convert `s` from derivatives with respect to `a` to derivatives with respect to `n`.

    The formula is s = F'(n) s.
    """
    first, stop, function = layer.first, layer.first + layer.count, layer.transfer
    if layer.normalization == SOFTMAX:
        for q in range(0, width, LANES):
            mean = broadcast(0.0)
            for row in range(first, stop):
                mean += load(a, row, q) * load(s, row, q)
            for row in range(first, stop):
                store(s, row, q, load(a, row, q) * (load(s, row, q) - mean))
    multiply_by_derivative(function, first, stop, width, s, s, n, a)
