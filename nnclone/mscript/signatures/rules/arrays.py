"""Type rules of the functions that create, measure, convert and rearrange arrays."""

from collections.abc import Sequence
from functools import reduce

from ...typesystem.bounds import (
    ANY_SIZE,
    ONE,
    ZERO,
    Bounds,
    convert_to_size,
    create_constant,
    enclose_values,
    join_bounds,
    multiply_sizes,
)
from ...typesystem.concatenation import infer_concatenation
from ...typesystem.operators import broadcast_shapes
from ...typesystem.subscripts import get_extents, infer_content
from ...typesystem.types import (
    ARRAYS,
    CELL,
    CHAR,
    CHAR_ARRAY,
    DOUBLE,
    LOGICAL,
    MATRIX_SHAPE,
    NULL,
    NUMERIC,
    PROMOTED_TO_DOUBLE,
    SCALAR_SHAPE,
    STRING,
    STRUCT,
    TEXT,
    Shape,
    Type,
    create_class_type,
    create_count_type,
    create_logical_type,
    join_all_types,
    join_shapes,
    limit_nesting,
    pad_shape,
)
from ..traits import Rule

type Types = Sequence[Type]

_SHAPE_PRESERVING_KEYWORDS = (
    "ascend",
    "descend",
    "reverse",
    "omitnan",
    "range",
    "zscore",
    "linear",
)


def are_numbers(arguments: Types) -> bool:
    """Return whether none of `arguments` can be an option name, a container or an object."""
    return all(x.classes <= NUMERIC - CHAR for x in arguments)


def is_scalar_option(argument: Type) -> bool:
    """Return whether `argument` is a keyword or one number, and so no vector of dimensions."""
    return argument.is_scalar or argument.text in _SHAPE_PRESERVING_KEYWORDS


def _get_requested_size(argument: Type) -> Bounds:
    return convert_to_size(argument.bounds) if argument.is_real_scalar else ANY_SIZE


def get_requested_shape(arguments: Types) -> Shape | None:
    """Return the shape that the size `arguments` of a function such as ``zeros`` request.

    The forms are ``zeros(n)``, ``zeros(m, n)`` and ``zeros([m n])``.
    """
    if not are_numbers(arguments):
        return None
    if len(arguments) != 1:
        if any(x.may_be_empty for x in arguments):
            return MATRIX_SHAPE if len(arguments) == 2 else None
        return tuple(map(_get_requested_size, arguments)) or SCALAR_SHAPE
    (size,) = arguments
    if size.is_scalar:
        return (_get_requested_size(size),) * 2
    if size.elements:
        return tuple(map(convert_to_size, size.elements))
    return MATRIX_SHAPE if size.element_count.high <= 2 else None


def fill_with(element: Type) -> Rule:
    """Return the rule of a function like ``zeros``, whose elements have the type `element`."""

    def infer_filled(arguments: Types, _: int) -> Types:
        if arguments and arguments[-1].text == element.class_name == "double":
            arguments = arguments[:-1]
        return (
            [element.with_shape(get_requested_shape(arguments))] if are_numbers(arguments) else []
        )

    return infer_filled


def infer_randi(arguments: Types, _: int) -> Types:
    if not arguments or not are_numbers(arguments):
        return []
    limits = arguments[0]
    low = 1.0 if limits.is_scalar else limits.bounds.low
    bounds = Bounds(min(low, 1.0) if limits.may_be_scalar else low, max(limits.bounds.high, 1.0))
    return [
        create_count_type(bounds.drop_terms(), None).with_shape(get_requested_shape(arguments[1:]))
    ]


def infer_randperm(arguments: Types, _: int) -> Types:
    if not arguments or not all(x.is_real_scalar for x in arguments):
        return []
    limit = convert_to_size(arguments[0].bounds)
    values = Bounds(1.0, max(limit.high, 1.0), at_most=limit.equals)
    return [create_count_type(values, (ONE, convert_to_size(arguments[-1].bounds)))]


def infer_linspace(arguments: Types, _: int) -> Types:
    if not all(x.classes == DOUBLE and x.is_real for x in arguments):
        return []
    count = create_constant(100)
    if len(arguments) > 2:
        count = _get_requested_size(arguments[2]) if arguments[2].is_integer else ANY_SIZE
    return [Type(DOUBLE, (ONE, count), is_real=True)]


def infer_size(arguments: Types, result_count: int) -> Types:
    shape = arguments[0].shape if arguments else None
    if len(arguments) == 1 and result_count > 1:
        return list(map(create_count_type, get_extents(shape, result_count)))
    if len(arguments) == 1 and shape and len(shape) == 2:
        row = create_count_type(join_bounds(*shape), (ONE, create_constant(2)))
        return [row._replace(elements=shape)]
    if len(arguments) == 2 and arguments[1].is_real_scalar:
        axis = arguments[1].constant
        if shape is None or axis is None or axis not in range(1, 9):
            return [create_count_type(ANY_SIZE)]
        return [create_count_type(pad_shape(shape, int(axis))[int(axis) - 1])]
    return [create_count_type(ANY_SIZE, (ONE, ANY_SIZE))]


def infer_numel(arguments: Types, _: int) -> Types:
    return [create_count_type(arguments[0].element_count if arguments else ANY_SIZE)]


def infer_length(arguments: Types, _: int) -> Types:
    shape = arguments[0].matrix_shape if arguments else None
    if shape is None:
        return [create_count_type(ANY_SIZE)]
    for length, other in (shape, shape[::-1]):
        if other.constant == 1 or (other.low > 0 and other.is_at_most(length)):
            return [create_count_type(length)]
    low = 0.0 if arguments[0].may_be_empty else max(size.low for size in shape)
    return [create_count_type(Bounds(low, max(size.high for size in shape)))]


def infer_isempty(arguments: Types, _: int) -> Types:
    count = arguments[0].element_count if arguments else ANY_SIZE
    return [create_logical_type(True if count.high == 0 else False if count.low > 0 else None)]


def convert_to(class_name: str) -> Rule:
    """Return the type rule of a conversion to `class_name`, such as ``double`` or ``uint8``."""

    def infer_conversion(arguments: Types, _: int) -> Types:
        if len(arguments) != 1 or not arguments[0].is_numeric:
            return []
        (x,) = arguments
        if class_name == "double":
            return [x._replace(classes=DOUBLE, text=None)]
        return [create_class_type(frozenset({class_name}), x.shape, x.is_real)]

    return infer_conversion


def infer_cast(arguments: Types, result_count: int) -> Types:
    class_name = arguments[1].text if len(arguments) == 2 else None
    if class_name is None or class_name not in NUMERIC - CHAR - LOGICAL:
        return []
    return convert_to(class_name)(arguments[:1], result_count)


def infer_rearranged(arguments: Types, _: int) -> Types:
    """Infer the result type of a function that permutes elements, such as ``fliplr``.

    The result has the shape of the input.
    """
    x = arguments[0] if arguments else None
    is_known = all(map(is_scalar_option, arguments[1:]))
    return [x.with_shape(x.shape if is_known else None)] if x and x.classes <= ARRAYS else []


def infer_circshift(arguments: Types, result_count: int) -> Types:
    return infer_rearranged([*arguments[:1], *arguments[2:]], result_count)


def infer_sort(arguments: Types, result_count: int) -> Types:
    if not arguments or not arguments[0].is_numeric or not all(x.is_numeric for x in arguments):
        return []
    x = arguments[0]
    if not all(map(is_scalar_option, arguments[1:])):
        return []
    count = x.element_count
    indices = create_count_type(Bounds(1.0, max(count.high, 1.0), at_most=count.equals), x.shape)
    return [*infer_rearranged(arguments, result_count), indices]


def infer_reshape(arguments: Types, _: int) -> Types:
    if len(arguments) < 2 or not arguments[0].classes <= ARRAYS:
        return []
    x, *sizes = arguments
    if len(sizes) == 1:
        return [x.with_shape(get_requested_shape(sizes))]
    shape = list(map(_get_requested_size, sizes))
    if len(sizes) == 2 and NULL in sizes and shape[1 - sizes.index(NULL)].constant == 1:
        shape[sizes.index(NULL)] = x.element_count
    return [x.with_shape(shape)]


def infer_repmat(arguments: Types, _: int) -> Types:
    if len(arguments) < 2 or not arguments[0].classes <= ARRAYS:
        return []
    x, *factors = arguments
    counts = (
        get_requested_shape(factors)
        if len(factors) == 1 or all(n.is_scalar for n in factors)
        else None
    )
    if counts is None or x.shape is None:
        return [x.with_shape(None)]
    rank = max(len(counts), len(x.shape))
    return [
        x.with_shape(
            map(multiply_sizes, pad_shape(x.shape, rank), pad_shape(counts, rank), strict=True)
        )
    ]


def concatenate_along(axis: int) -> Rule:
    return lambda arguments, _: [infer_concatenation(arguments, axis)]


def infer_find(arguments: Types, result_count: int) -> Types:
    if not arguments:
        return []
    x = arguments[0]
    count, rows, columns = Bounds(0.0, x.element_count.high), *(x.matrix_shape or MATRIX_SHAPE)
    if len(arguments) > 1 and arguments[1].is_real_scalar:
        count = Bounds(0.0, min(count.high, _get_requested_size(arguments[1]).high))
    shape: Shape | None = (ONE, count) if rows.constant == 1 else (count, ONE)
    if rows.constant != 1 and rows.contains(1):
        shape = join_shapes(shape, (ONE, count))
    if x.may_be_scalar or rows.low == columns.low == 0:
        shape = join_shapes(shape, (ZERO, ZERO))
    indices = Bounds(1.0, max(x.element_count.high, 1.0), at_most=x.element_count.equals)
    if result_count > 1 and x.matrix_shape:
        limits = (Bounds(1.0, max(size.high, 1.0), at_most=size.equals) for size in x.matrix_shape)
        return [create_count_type(limit, shape) for limit in limits]
    return [create_count_type(indices, shape)] * min(max(result_count, 1), 2)


def infer_diag(arguments: Types, _: int) -> Types:
    if not arguments or arguments[0].classes != DOUBLE or not arguments[0].matrix_shape:
        return []
    if len(arguments) > 1:
        return [join_all_types([arguments[0], NULL]).with_shape(MATRIX_SHAPE)]
    x, (rows, columns) = join_all_types([arguments[0], NULL]), arguments[0].matrix_shape
    if 1 in (rows.constant, columns.constant):
        return [x.with_shape((arguments[0].element_count,) * 2)]
    if min(rows.low, columns.low) < 2:
        return [x.with_shape(MATRIX_SHAPE)]
    length = enclose_values(min(rows.low, columns.low), min(rows.high, columns.high))
    return [x.with_shape((rows if rows.is_equal_to(columns) else length, ONE))]


def infer_cell(arguments: Types, _: int) -> Types:
    shape = get_requested_shape(arguments) if arguments else NULL.shape
    return [Type(CELL, content=NULL).with_shape(shape)]


def _get_field_value(argument: Type) -> Type:
    if argument.classes != CELL:
        return argument
    return NULL if argument.element_count.high == 0 else infer_content(argument)


def infer_struct(arguments: Types, _: int) -> Types:
    if list(arguments) == [NULL]:
        return [Type(STRUCT, NULL.shape, fields={})]
    names, values = arguments[::2], arguments[1::2]
    if len(names) != len(values) or any(
        x.classes != CELL and x.classes & {"cell", "object"} for x in values
    ):
        return [Type(STRUCT)]
    # A cell array holds one value for each element of the struct array.
    shapes = (x.shape for x in values if x.classes == CELL and not x.is_scalar)
    fields = {
        name.text or "": limit_nesting(_get_field_value(x))
        for name, x in zip(names, values, strict=True)
    }
    shape = reduce(broadcast_shapes, [SCALAR_SHAPE, *shapes])
    return [Type(STRUCT, shape, fields=None if "" in fields else fields)]


def infer_strcmp(arguments: Types, _: int) -> Types:
    is_single = all(x.classes <= PROMOTED_TO_DOUBLE for x in arguments[:2])
    return [create_logical_type(None).with_shape(SCALAR_SHAPE if is_single else None)]


def infer_isfield(arguments: Types, _: int) -> Types:
    return infer_strcmp(arguments[1:], 1)


def infer_num2str(arguments: Types, _: int) -> Types:
    is_row = (
        bool(arguments)
        and arguments[0].is_numeric
        and arguments[0].shape_class in ("scalar", "row")
    )
    return [TEXT if is_row else CHAR_ARRAY.with_shape(MATRIX_SHAPE)]


def infer_sprintf(arguments: Types, _: int) -> Types:
    if arguments and arguments[0].classes == STRING:
        return [Type(STRING, SCALAR_SHAPE)]
    return [TEXT] if arguments and arguments[0].classes == CHAR else []
