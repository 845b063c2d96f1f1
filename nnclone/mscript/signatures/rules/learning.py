"""Type rules of the toolbox's weight, learning, topology and data preparation functions."""

from ...typesystem.bounds import ANY_SIZE, ONE, Bounds
from ...typesystem.types import (
    MATRIX_SHAPE,
    SCALAR_SHAPE,
    STRUCT,
    Shape,
    Type,
    create_count_type,
    is_plain,
)
from .arrays import Types
from .factories import (
    REAL_ARRAY,
    get_count,
    get_matrix_shape,
    map_matrices,
)

_REAL_MATRIX = REAL_ARRAY.with_shape(MATRIX_SHAPE)


def infer_weight_change(arguments: Types, _: int) -> Types:
    """Infer the type of ``dW`` from a learning function such as ``learnk(W, P, ...)``.

    Some learning functions do not read ``W``, which may then be ``[]``.
    """
    if len(arguments) < 2 or not all(is_plain(x) and x.is_real for x in arguments[:2]):
        return []
    return [_REAL_MATRIX]


def infer_projection(arguments: Types, _: int) -> Types:
    """Infer the result types of ``processpca`` and other functions that change the row count."""
    data = arguments[1:] if arguments and arguments[0].text in ("apply", "reverse") else arguments
    if not (data and is_plain(data[0]) and data[0].is_real and data[0].matrix_shape):
        return []
    return [REAL_ARRAY.with_shape((ANY_SIZE, data[0].matrix_shape[1])), Type(STRUCT, SCALAR_SHAPE)]


def infer_divideind(arguments: Types, _: int) -> Types:
    is_count = arguments and arguments[0].is_real_scalar
    indices = create_count_type(Bounds(1.0, ANY_SIZE.high), (ONE, ANY_SIZE))
    return [indices] * 3 if is_count else []


def _get_regression_shapes(outputs: Type, targets: Type, *options: Type) -> list[Shape]:
    is_single = outputs.shape_class == targets.shape_class == "row"
    return [SCALAR_SHAPE if is_single else MATRIX_SHAPE] * 3


infer_weighted_input = map_matrices(
    lambda w, p=None: (
        (get_matrix_shape(w)[0], get_matrix_shape(p)[1]) if p else (get_matrix_shape(w)[1],) * 2
    )
)
infer_topology = map_matrices(lambda *sizes: MATRIX_SHAPE)
infer_concur = map_matrices(lambda b, count: (b.element_count, get_count(count)))
infer_midpoint = map_matrices(lambda count, ranges: (get_count(count), ranges.shape[0]))
infer_random_weights = map_matrices(
    lambda rows, columns=None: (
        (get_count(rows), get_count(columns)) if columns and columns.is_scalar else MATRIX_SHAPE
    )
)
infer_regression = map_matrices(_get_regression_shapes)
infer_prepca = map_matrices(lambda p, *_: [(ANY_SIZE, p.shape[1]), (ANY_SIZE, p.shape[0])])
infer_trapca = map_matrices(lambda p, transform: (transform.shape[0], p.shape[1]))
