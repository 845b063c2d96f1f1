"""In-place operations on a symmetric matrix, for BFGS."""

from nnclone.core.arrays import Array
from nnclone.jit.decorators import allocating_kernel, kernel

from ..graph import allocate_aligned


@kernel
def set_identity(H: Array) -> None:
    for i in range(len(H)):
        for j in range(len(H)):
            H[i, j] = i == j


@allocating_kernel
def update_and_multiply(H: Array, s: Array, u: Array, v: Array) -> Array:
    """Apply H += s u' + u s' and return H v, in one pass over the symmetric matrix `H`."""
    product = allocate_aligned(len(v))
    for i in range(len(v)):
        product[i] = 0.0
    for i in range(len(v)):
        row, s_i, u_i, v_i = H[i], s[i], u[i], v[i]
        for j in range(len(v)):
            row[j] += s_i * u[j] + u_i * s[j]
            product[j] += row[j] * v_i
    return product
