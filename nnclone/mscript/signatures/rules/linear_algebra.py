"""Type rules of matrix factorizations, linear solvers and special matrices."""

from functools import reduce

from ...typesystem.bounds import (
    ANY_SIZE,
    NON_NEGATIVE,
    ONE,
    add_sizes,
    join_bounds,
    multiply_sizes,
)
from ...typesystem.types import (
    DOUBLE,
    MATRIX_SHAPE,
    NULL,
    SCALAR_SHAPE,
    Shape,
    Type,
    is_plain,
    join_types,
)
from .arrays import Types
from .factories import (
    get_count,
    get_matrix_shape,
    get_smaller_size,
    is_vector,
    map_matrices,
)


def infer_norm(arguments: Types, _: int) -> Types:
    is_known = arguments and is_plain(arguments[0])
    return [Type(DOUBLE, SCALAR_SHAPE, True, bounds=NON_NEGATIVE)] if is_known else []


def infer_determinant(arguments: Types, _: int) -> Types:
    return [Type(DOUBLE, SCALAR_SHAPE, x.is_real) for x in arguments[:1] if is_plain(x)]


def infer_inverse(arguments: Types, _: int) -> Types:
    matrices = filter(is_plain, arguments[:1])
    return [Type(DOUBLE, get_matrix_shape(x)[::-1], x.is_real) for x in matrices]


def infer_dot(arguments: Types, _: int) -> Types:
    if len(arguments) != 2 or not all(x.classes == DOUBLE and x.matrix_shape for x in arguments):
        return []
    shape = SCALAR_SHAPE if all(map(is_vector, arguments)) else MATRIX_SHAPE
    return [Type(DOUBLE, shape, all(x.is_real for x in arguments))]


def infer_triangle(arguments: Types, _: int) -> Types:
    """Infer the result type of ``tril`` and ``triu``, which replace some elements by 0."""
    return [
        join_types(x, NULL)._replace(classes=x.classes).with_shape(x.matrix_shape)
        for x in arguments[:1]
        if is_plain(x)
    ]


def _get_eig_shapes(a: Type, b: Type = NULL, *, result_count: int = 1) -> list[Shape] | None:
    order = get_matrix_shape(a)[0]
    if b.text is not None:
        return None
    return [(order, order)] * 2 if result_count > 1 else [(order, ONE)]


def infer_eig(arguments: Types, result_count: int) -> Types:
    is_real = len(arguments) == 1 and arguments[0].is_symmetric
    return map_matrices(_get_eig_shapes, may_be_complex=not is_real)(arguments, result_count)


def _get_svd_shapes(a: Type, economy: Type | None = None, *, result_count: int = 1) -> list[Shape]:
    rows, columns = get_matrix_shape(a)
    rank = get_smaller_size(rows, columns)
    if result_count < 2:
        return [(rank, ONE)]
    left, right = (join_bounds(size, rank) if economy else size for size in (rows, columns))
    return [(rows, left), (left, right), (columns, right)]


def _get_qr_shapes(a: Type) -> list[Shape]:
    rows, columns = get_matrix_shape(a)
    return [(rows, rows), (rows, columns), (columns, columns)]


def _get_lu_shapes(a: Type, *, result_count: int = 1) -> list[Shape] | None:
    rows, columns = get_matrix_shape(a)
    rank = get_smaller_size(rows, columns)
    return [(rows, rank), (rank, columns), (rows, rows)] if result_count > 1 else None


def _get_block_shape(first: Type, *others: Type) -> Shape:
    shapes = map(get_matrix_shape, (first, *others))
    return tuple(reduce(add_sizes, sizes) for sizes in zip(*shapes, strict=True))


infer_svd = map_matrices(_get_svd_shapes)
infer_lu = map_matrices(_get_lu_shapes)
infer_qr = map_matrices(
    lambda a, *, result_count=1: _get_qr_shapes(a) if result_count > 1 else a.shape
)
infer_chol = map_matrices(
    lambda a, *_, result_count=1: [MATRIX_SHAPE, SCALAR_SHAPE] if result_count > 1 else a.shape
)
infer_matrix_root = map_matrices(lambda a: a.shape, may_be_complex=True)
infer_null = map_matrices(lambda a: (a.shape[1], ANY_SIZE))
infer_orth = map_matrices(lambda a: (a.shape[0], ANY_SIZE))
infer_solution = map_matrices(
    lambda a, b: MATRIX_SHAPE if a.may_be_scalar or b.text else (a.shape[1], b.shape[1])
)
infer_cross = map_matrices(
    lambda a, b: a.shape if a.shape_class == b.shape_class != "matrix" else MATRIX_SHAPE
)
infer_kron = map_matrices(lambda a, b: tuple(map(multiply_sizes, a.shape, b.shape, strict=True)))
infer_blkdiag = map_matrices(_get_block_shape)
infer_square_matrix = map_matrices(
    lambda order: (get_count(order),) * 2 if order.is_scalar else None
)
infer_toeplitz = map_matrices(lambda c, r=None: (c.element_count, (r or c).element_count))
