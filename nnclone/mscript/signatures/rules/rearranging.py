"""Type rules of the functions that move, select and compare the elements of arrays."""

from functools import reduce

from ...typesystem.bounds import ANY_SIZE, ONE, add_sizes
from ...typesystem.concatenation import infer_concatenation
from ...typesystem.types import (
    ARRAYS,
    DOUBLE,
    MATRIX_SHAPE,
    create_count_type,
    join_all_types,
    join_shapes,
    pad_shape,
)
from .arrays import Types
from .factories import POSITIVE_SIZE


def infer_cat(arguments: Types, _: int) -> Types:
    dimension, operands = arguments[0].constant if arguments else None, arguments[1:]
    if not operands or not all(x.is_numeric for x in operands):
        return []
    joined = infer_concatenation(operands, 1 if dimension == 2 else 0)
    if dimension in (1, 2) and not any(x.may_be_empty for x in operands):
        return [joined]
    shapes = [pad_shape(x.shape, 3) for x in operands if x.shape and not x.may_be_empty]
    if dimension != 3 or len(shapes) < len(operands) or any(len(x) > 3 for x in shapes):
        return [joined.with_shape(None)]
    return [joined.with_shape((*shapes[0][:2], reduce(add_sizes, (x[2] for x in shapes))))]


def infer_permute(arguments: Types, _: int) -> Types:
    if len(arguments) != 2 or not (x := arguments[0]).classes <= ARRAYS:
        return []
    order = [bounds.constant or 0 for bounds in arguments[1].elements or ()]
    if not x.shape or len(order) < len(x.shape) or sorted(order) != [*range(1, len(order) + 1)]:
        return [x.with_shape(None)]
    return [x.with_shape(pad_shape(x.shape, len(order))[int(axis) - 1] for axis in order)]


def infer_squeeze(arguments: Types, _: int) -> Types:
    if len(arguments) != 1 or not (x := arguments[0]).classes <= ARRAYS:
        return []
    if x.shape is None or x.matrix_shape:
        return [x.with_shape(x.shape)]
    sizes = tuple(size for size in x.shape if size.constant != 1)
    if not any(size.contains(1) for size in sizes):
        return [x.with_shape(pad_shape(sizes, 2))]
    return [x.with_shape(MATRIX_SHAPE if len(sizes) <= 2 else None)]


def infer_rot90(arguments: Types, _: int) -> Types:
    if not (arguments and (x := arguments[0]).classes <= ARRAYS and x.matrix_shape):
        return []
    turn_count = arguments[1].constant if len(arguments) > 1 else 1
    shapes = x.matrix_shape, x.matrix_shape[::-1]
    return [
        x.with_shape(join_shapes(*shapes) if turn_count is None else shapes[int(turn_count % 2)])
    ]


def infer_selected(arguments: Types, _: int) -> Types:
    """Infer a result whose elements come from the first of `arguments`, as for ``repelem``."""
    is_known = arguments and arguments[0].classes == DOUBLE and len(arguments) <= 2
    return [x.with_shape(x.matrix_shape and MATRIX_SHAPE) for x in arguments[:1] if is_known]


def infer_nonzeros(arguments: Types, _: int) -> Types:
    return [x.with_shape((ANY_SIZE, ONE)) for x in arguments[:1] if x.classes == DOUBLE]


def infer_sortrows(arguments: Types, _: int) -> Types:
    if not (arguments and (x := arguments[0]).is_numeric and x.matrix_shape):
        return []
    return [x.with_shape(x.shape), create_count_type(POSITIVE_SIZE, (x.matrix_shape[0], ONE))]


def infer_ind2sub(arguments: Types, result_count: int) -> Types:
    if len(arguments) != 2 or not all(x.classes == DOUBLE for x in arguments):
        return []
    return [create_count_type(POSITIVE_SIZE, arguments[1].shape)] * max(result_count, 1)


def infer_set_operation(arguments: Types, _: int) -> Types:
    """Infer the first result type of ``union``, ``intersect``, ``setdiff`` and ``setxor``."""
    sets = arguments[:2]
    if len(sets) < 2 or not all(x.classes == DOUBLE and x.matrix_shape for x in sets):
        return []
    are_rows = len(arguments) == 2 and all(x.shape_class in ("scalar", "row") for x in sets)
    elements = join_all_types(sets)
    result = elements._replace(bounds=elements.bounds.drop_terms())
    return [result.with_shape((ONE, ANY_SIZE) if are_rows else MATRIX_SHAPE)]


def infer_deal(arguments: Types, result_count: int) -> Types:
    return [*arguments] * max(result_count, 1) if len(arguments) == 1 else arguments
