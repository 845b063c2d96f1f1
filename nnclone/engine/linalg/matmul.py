"""The two matrix products of backpropagation, on row ranges of a block.

In compiled code they are the register tiles of `jit.matmul_lowering`. A large matrix goes to BLAS
instead, unless `gemm_address` is 0. Pass an address only under `limit_blas_threads`.
"""

from numpy import ndarray
from numpy.lib.stride_tricks import as_strided

from nnclone.jit.decorators import inline_kernel
from nnclone.jit.registry import defer_registration
from nnclone.jit.simd import LANES, store

RowRange = tuple[int, int]  # the first row and the row count
Layout = tuple[int, int, int]  # W[i, j] = w[offset + i*row_stride + j*column_stride]
ColumnMajorLayout = tuple[int, int]  # the offset and column_stride; row_stride is 1


@inline_kernel
def fill_rows(block: ndarray, first: int, stop: int, width: int, value: float) -> None:
    for row in range(first, stop):
        for q in range(0, width, LANES):
            store(block, row, q, value)


def add_product(
    y: ndarray,
    y_rows: RowRange,
    w: ndarray,
    layout: Layout,
    x: ndarray,
    x_rows: RowRange,
    width: int,
    gemm_address: int,
    overwrite: bool,
) -> None:
    """Compute y += W x, or y = W x if `overwrite`; `layout` locates W in `w`."""
    y, x = _slice_rows(y, y_rows, width), _slice_rows(x, x_rows, width)
    y[:] = (0 if overwrite else y) + _view_matrix(w, layout, len(y), len(x)) @ x


def add_outer(
    s: ndarray,
    s_rows: RowRange,
    g: ndarray,
    layout: ColumnMajorLayout,
    x: ndarray,
    x_rows: RowRange,
    width: int,
    gemm_address: int,
) -> None:
    """Compute G += s x'; `layout` locates G in `g`."""
    s, x = _slice_rows(s, s_rows, width), _slice_rows(x, x_rows, width)
    _view_matrix(g, (layout[0], 1, layout[1]), len(s), len(x))[:] += s @ x.T


def _slice_rows(block: ndarray, rows: RowRange, width: int) -> ndarray:
    return block[rows[0] : sum(rows), :width]


def _view_matrix(w: ndarray, layout: Layout, *shape: int) -> ndarray:
    offset, row_stride, column_stride = layout
    return as_strided(w[offset:], shape, (row_stride * w.itemsize, column_stride * w.itemsize))


defer_registration("matmul_lowering", "define_products", add_product, add_outer)
