"""Damped systems (H + shift I), solved by the Cholesky factorization U'U.

Small systems use these kernels, which avoid LAPACK's call overhead and the time to load it.
Right-hand sides B are extra columns, so that factorizing turns [H + shift I, B] into [U, U'^-1 B].
"""

import numpy as np

from nnclone.core.arrays import Array
from nnclone.jit.decorators import allocating_inline_kernel, allocating_kernel, internal_kernel
from nnclone.jit.lapack import LOWER, NOT_TRANSPOSED, TRANSPOSED, dpotrf, dtrsv, dtrtri
from nnclone.jit.simd import LANES, broadcast, broadcast_item, load, reduce_sum, store

from ..graph import allocate_aligned
from .matmul import fill_rows

PANEL_HEIGHT = 4  # rows of U that are computed together, in registers
MIN_LAPACK_SIZE = 400  # unknowns


@allocating_inline_kernel
def _allocate_augmented(size: int, right_side_count: int) -> Array:
    """Allocate the augmented matrix for `size` equations and `right_side_count` right-hand sides.

    The row count is a multiple of PANEL_HEIGHT. Each row has an odd number of SIMD vectors, to
    avoid cache conflicts.
    """
    row_count = (size + PANEL_HEIGHT - 1) // PANEL_HEIGHT * PANEL_HEIGHT
    vector_count = (row_count + right_side_count + LANES - 1) // LANES
    return allocate_aligned(row_count, (vector_count | 1) * LANES)


@internal_kernel
def _factorize(h: Array, shift: float, b: Array, u: Array) -> bool:
    """Fill `u` with [U, U'^-1 B]; return whether h + shift I is positive definite.

    B is the column `b`, or the identity if `b` is empty. Rows of the identity pad the matrix to
    ``len(u)``. The elements below the diagonal of U are undefined.
    """
    size = len(u)
    fill_rows(u, 0, size, u.shape[1], 0.0)
    for i in range(len(h)):
        for j in range(np.uintp(i), np.uintp(len(h))):
            u[i, j] = h[i, j]
        u[i, i] += shift
        u[i, size if len(b) else size + i] = b[i] if len(b) else 1.0
    for i in range(len(h), size):
        u[i, i] = 1.0

    for i in range(0, size, PANEL_HEIGHT):
        start, stop = i // LANES * LANES, size + (1 if len(b) else i + PANEL_HEIGHT)
        for q in range(start, stop, LANES):
            r0, r1, r2, r3 = load(u, i, q), load(u, i + 1, q), load(u, i + 2, q), load(u, i + 3, q)
            for k in range(q - size if q > size else 0, i):  # the inverse of U' is triangular
                row, above = u[k], load(u, k, q)
                r0 -= above * broadcast_item(row, i)
                r1 -= above * broadcast_item(row, i + 1)
                r2 -= above * broadcast_item(row, i + 2)
                r3 -= above * broadcast_item(row, i + 3)
            store(u, i, q, r0)
            store(u, i + 1, q, r1)
            store(u, i + 2, q, r2)
            store(u, i + 3, q, r3)
        # The diagonal block is L D L', with pivots d and multipliers m.
        d0, a01, a02, a03 = u[i, i], u[i, i + 1], u[i, i + 2], u[i, i + 3]
        m01, m02, m03 = a01 / d0, a02 / d0, a03 / d0
        d1 = u[i + 1, i + 1] - m01 * a01
        a12, a13 = u[i + 1, i + 2] - m01 * a02, u[i + 1, i + 3] - m01 * a03
        m12, m13 = a12 / d1, a13 / d1
        d2, a23 = u[i + 2, i + 2] - m02 * a02 - m12 * a12, u[i + 2, i + 3] - m02 * a03 - m12 * a13
        m23 = a23 / d2
        d3 = u[i + 3, i + 3] - m03 * a03 - m13 * a13 - m23 * a23
        if not (d0 > 0 and d1 > 0 and d2 > 0 and d3 > 0):
            return False
        s0, s1, s2, s3 = 1 / np.sqrt(d0), 1 / np.sqrt(d1), 1 / np.sqrt(d2), 1 / np.sqrt(d3)
        for q in range(start, stop, LANES):
            r0 = load(u, i, q)
            r1 = load(u, i + 1, q) - m01 * r0
            r2 = load(u, i + 2, q) - m02 * r0 - m12 * r1
            r3 = load(u, i + 3, q) - m03 * r0 - m13 * r1 - m23 * r2
            store(u, i, q, s0 * r0)
            store(u, i + 1, q, s1 * r1)
            store(u, i + 2, q, s2 * r2)
            store(u, i + 3, q, s3 * r3)
    return True


@allocating_kernel
def solve_small_system(h: Array, shift: float, x: Array) -> None:
    """Run `solve_shifted` without LAPACK."""
    u = _allocate_augmented(len(h), 1)
    is_definite = _factorize(h, shift, x, u)
    for i in range(len(h) - 1, -1, -1):
        remainder = u[i, len(u)] if is_definite else np.nan
        for j in range(len(h) - 1, i, -1):  # the latest unknown comes last, so that rows overlap
            remainder -= u[np.uintp(i), np.uintp(j)] * x[np.uintp(j)]
        x[i] = remainder / u[i, i]


@allocating_kernel
def count_small_system_parameters(h: Array, shift: float) -> float:
    """Run `count_effective_parameters` without LAPACK."""
    u, squares = _allocate_augmented(len(h), len(h) + LANES), broadcast(0.0)
    if not _factorize(h, shift, h[0, :0], u):
        return np.nan
    for i in range(len(h)):
        for q in range(len(u), len(u) + i + 1, LANES):
            squares += load(u, i, q) * load(u, i, q)
    return len(h) - shift * reduce_sum(squares)


def _factorize_with_lapack(h: Array, shift: float) -> Array | None:
    """Return the Cholesky factor of `h` + `shift` I in an upper triangle, or None on failure."""
    factor, info = h.copy(), np.zeros(1, np.int64)
    factor.flat[:: len(h) + 1] += shift
    dpotrf(LOWER, len(h), factor, len(h), info)
    return None if info[0] else factor


def solve_shifted(h: Array, shift: float, x: Array) -> None:
    """Replace `x` by (h + shift I)^-1 x, or by NaN if the matrix is numerically singular."""
    if (size := len(h)) < MIN_LAPACK_SIZE:
        solve_small_system(h, shift, x)
    elif (factor := _factorize_with_lapack(h, shift)) is None:
        x[:] = np.nan
    else:
        dtrsv(LOWER, NOT_TRANSPOSED, NOT_TRANSPOSED, size, factor, size, x, 1)
        dtrsv(LOWER, TRANSPOSED, NOT_TRANSPOSED, size, factor, size, x, 1)


def count_effective_parameters(h: Array, shift: float) -> float:
    """Return the sum of l/(l + `shift`) over the eigenvalues l of `h`.

    It is computed as size - shift tr((h + shift I)^-1).
    """
    if (size := len(h)) < MIN_LAPACK_SIZE:
        return count_small_system_parameters(h, shift)
    if (factor := _factorize_with_lapack(h, shift)) is None:
        return np.nan
    dtrtri(LOWER, NOT_TRANSPOSED, size, factor, size, np.zeros(1, np.int64))
    return size - shift * sum(row[i:] @ row[i:] for i, row in enumerate(factor))
