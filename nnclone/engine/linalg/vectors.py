"""Vector operations for the optimizers' loops."""

import numpy as np

from nnclone.jit.decorators import inline_kernel, internal_kernel
from nnclone.jit.registry import defer_registration
from nnclone.jit.simd import LANES, broadcast, load, reduce_sum


def dot(x: np.ndarray, y: np.ndarray) -> float:
    return (x * y).sum()


@internal_kernel
def _dot_without_temporary(x: np.ndarray, y: np.ndarray) -> float:
    """Return the dot product. In compiled code the temporary ``x * y`` would dominate its cost."""
    sums, remainder_sum, vectorized_count = broadcast(0.0), 0.0, len(x) - len(x) % LANES
    for i in range(0, vectorized_count, LANES):
        sums += load(x, i) * load(y, i)
    for i in range(vectorized_count, len(x)):
        remainder_sum += x[i] * y[i]
    return reduce_sum(sums) + remainder_sum


defer_registration("lowering", "define_kernel", _dot_without_temporary, dot)


@inline_kernel
def norm(x: np.ndarray) -> float:
    return np.sqrt(dot(x, x))
