"""Type rules of reductions."""

import math
from collections.abc import Callable
from functools import reduce

from ...typesystem.bounds import (
    NON_NEGATIVE,
    ONE,
    UNBOUNDED,
    ZERO,
    Bounds,
    enclose_values,
    join_bounds,
    shift_bounds,
)
from ...typesystem.operators import apply_element_rule, create_real_type
from ...typesystem.types import (
    CHAR,
    DOUBLE,
    LOGICAL,
    LOGICAL_ARRAY,
    MATRIX_SHAPE,
    NULL,
    NUMERIC,
    SCALAR_SHAPE,
    UNKNOWN,
    Shape,
    Type,
    create_count_type,
    join_shapes,
    join_types,
)
from ..traits import Rule
from .arrays import Types, is_scalar_option
from .factories import is_vector


def _is_plain(arguments: Types) -> bool:
    return bool(arguments) and arguments[0].classes <= DOUBLE | LOGICAL


def _remove_flags(options: Types) -> Types:
    """Return `options` without the flags for NaN, which do not affect the result's shape."""
    return [x for x in options if x.text not in ("omitnan", "includenan")]


def get_reduced_shape(x: Type, options: Types, keeps_empty: bool = False) -> Shape | None:
    """Return the shape of ``sum(x, *options)``; `keeps_empty` is for ``max`` and ``min``."""

    def reduce_size(size: Bounds) -> Bounds:
        return join_bounds(ZERO, ONE) if keeps_empty and size.low == 0 else ONE

    def reduce_axis(shape: Shape, axis: int) -> Shape:
        sizes = [reduce_size(size) if k == axis else size for k, size in enumerate(shape)]
        return x.with_shape(sizes).shape or shape

    options = _remove_flags(options)
    if [option.text for option in options] == ["all"]:
        return (reduce_size(x.element_count),) * 2
    if x.shape is None or len(options) > 1:
        return None
    if options and options[0].constant in range(1, 9):
        return reduce_axis(x.shape, int(options[0].constant or 0) - 1)
    if options and not options[0].is_real_scalar:
        return None
    shapes: list[Shape | None] = [x.shape] if options else []
    for axis, size in enumerate(x.shape):
        if size.constant != 1:
            leading = x.shape[:axis] if options else (ONE,) * axis
            shapes.append(reduce_axis((*leading, *x.shape[axis:]), axis))
        if not (options or size.contains(1)):  # the first dimension that is not 1 is reduced
            break
    may_be_null = all(size.low == 0 for size in x.shape[:2])
    if x.may_be_scalar or (may_be_null and not keeps_empty and not options):
        shapes.append(SCALAR_SHAPE)
    return reduce(join_shapes, shapes)


def _are_shape_options(options: Types) -> bool:
    return all(x.classes == DOUBLE or x.text == "all" for x in _remove_flags(options))


def reduce_with(infer_real: Callable[[Type], Type], option_offset: int = 1) -> Rule:
    """Return the type rule of a reduction, ``f(x)`` or ``f(x, dim)``.

    `infer_real` handles real arrays, and `option_offset` is the argument index of ``dim``.
    """

    def infer_reduced(arguments: Types, _: int) -> Types:
        if not _is_plain(arguments) or not _are_shape_options(arguments[1:]):
            return []
        x = arguments[0]
        result = infer_real(x) if x.is_real else Type(DOUBLE)
        return [result._replace(shape=get_reduced_shape(x, arguments[option_offset:]))]

    return infer_reduced


def _infer_real_sum(x: Type) -> Type:
    low, high = x.bounds[:2]
    count = x.element_count.high
    if x.is_integer and not x.may_be_nan and low >= 0 and high <= 1:
        return create_count_type(Bounds(0.0, count))
    bounds = Bounds(0.0 if low >= 0 else -math.inf, 0.0 if high <= 0 else math.inf)
    return create_real_type(bounds, x.is_integer, x.may_be_nan or bounds == UNBOUNDED)


def _infer_real_average(x: Type) -> Type:
    return create_real_type(NON_NEGATIVE if x.bounds.low >= 0 else UNBOUNDED, False, True)


def infer_any(arguments: Types, _: int) -> Types:
    if not arguments or not arguments[0].is_numeric:
        return []
    return [LOGICAL_ARRAY.with_shape(get_reduced_shape(arguments[0], arguments[1:]))]


def _infer_real_extremum(a: Type, b: Type, choose: Callable[[float, float], float]) -> Type:
    joined = join_types(a, b)
    if joined.may_be_nan:  # NaN loses to any number
        return create_real_type(
            joined.bounds.drop_terms(), joined.is_integer, a.may_be_nan and b.may_be_nan
        )
    return create_real_type(
        enclose_values(*map(choose, a.bounds[:2], b.bounds[:2], strict=True)),
        joined.is_integer,
        False,
    )


def choose_extremum(choose: Callable[[float, float], float]) -> Rule:
    """Return the type rule of ``max`` or ``min``; `choose` selects one of two bounds."""

    def infer_extremum(arguments: Types, _: int) -> Types:
        if len(arguments) == 2 and any(x.classes == DOUBLE for x in arguments):
            return [apply_element_rule(lambda a, b: _infer_real_extremum(a, b, choose), *arguments)]
        x = arguments[0] if arguments else UNKNOWN
        if not x.classes <= NUMERIC - CHAR or list(arguments[1:2]) not in ([], [NULL]):
            return []
        shape, count = get_reduced_shape(x, arguments[2:], keeps_empty=True), x.element_count
        index = create_count_type(Bounds(1.0, max(count.high, 1.0), at_most=count.equals), shape)
        classes = x.classes | DOUBLE if "logical" in x.classes else x.classes
        return [x.with_shape(shape)._replace(classes=classes), index]

    return infer_extremum


def infer_cumulative(arguments: Types, _: int) -> Types:
    if not _is_plain(arguments) or not all(map(is_scalar_option, arguments[1:])):
        return []
    x = arguments[0]
    return [Type(DOUBLE, x.shape, x.is_real, x.is_real and x.is_integer)]


def infer_diff(arguments: Types, _: int) -> Types:
    if not _is_plain(arguments) or not (x := arguments[0]).matrix_shape:
        return []
    rows, columns = x.matrix_shape
    order = arguments[1].constant if len(arguments) > 1 else 1
    dimension = arguments[2].constant if len(arguments) > 2 else 2 if rows.constant == 1 else 1
    shape: Shape | None = MATRIX_SHAPE if dimension in (1, 2) else None
    order = max(order or 0, 0)
    if order and dimension == 1 and rows.low > order and columns.low > 0:
        shape = shift_bounds(rows, -int(order)), columns
    elif order and dimension == 2 and columns.low > order and rows.low > 0:
        shape = rows, shift_bounds(columns, -int(order))
    return [Type(DOUBLE, shape, x.is_real, x.is_real and x.is_integer)]


def infer_trapz(arguments: Types, result_count: int) -> Types:
    """Infer the result type of ``trapz(y)`` and ``trapz(x, y)``, where ``y`` is no dimension."""
    is_known = len(arguments) == 1 or (
        len(arguments) == 2 and is_vector(arguments[0]) and not arguments[1].may_be_scalar
    )
    is_real = all(x.classes == DOUBLE and x.is_real for x in arguments)
    return infer_statistic(arguments[-1:], result_count) if is_known and is_real else []


def infer_statistic(arguments: Types, _: int) -> Types:
    """Infer the result type of a statistic of each column, such as ``mode(x)`` or ``rms(x)``."""
    if len(arguments) != 1 or not (x := arguments[0]).is_real or x.classes != DOUBLE:
        return []
    shape = get_reduced_shape(x, [])
    if x.may_be_empty:
        shape = join_shapes(shape, get_reduced_shape(x, [], keeps_empty=True))
    return [Type(DOUBLE, shape, is_real=True)]


def infer_median(arguments: Types, result_count: int) -> Types:
    return [
        x._replace(classes=arguments[0].classes | DOUBLE)
        for x in infer_mean(arguments, result_count)
    ]


def infer_overall_statistic(arguments: Types, _: int) -> Types:
    is_known = all(x.is_real and "single" not in x.classes for x in arguments)
    return [Type(DOUBLE, SCALAR_SHAPE, is_real=True)] if is_known else []


infer_sum = reduce_with(_infer_real_sum)
infer_prod = reduce_with(lambda x: create_real_type(UNBOUNDED, x.is_integer, True))
infer_mean = reduce_with(_infer_real_average)
infer_deviation = reduce_with(
    lambda _: create_real_type(NON_NEGATIVE, False, True), option_offset=2
)
