"""Type rules of the functions that read files, and of set, grid and table functions."""

from ...typesystem.bounds import (
    ANY_SIZE,
    ONE,
    ZERO_OR_ONE,
    Bounds,
    convert_to_size,
    create_constant,
)
from ...typesystem.operators import broadcast_shapes
from ...typesystem.partitions import create_partition_type, infer_mask
from ...typesystem.tables import create_table_type, infer_table_content, is_table
from ...typesystem.types import (
    CELL,
    CHAR,
    DOUBLE,
    LOGICAL,
    LOGICAL_ARRAY,
    MATRIX_SHAPE,
    REAL_SCALAR,
    SCALAR_SHAPE,
    UNKNOWN,
    Type,
    create_count_type,
    is_plain,
    is_text_type,
)
from ..traits import Rule
from .arrays import Types, are_numbers

REAL_MATRIX = Type(DOUBLE, MATRIX_SHAPE, is_real=True)
CLOCK_VECTOR = Type(DOUBLE, (ONE, create_constant(6)), is_real=True, may_be_nan=False)


def infer_fopen(arguments: Types, _: int) -> Types:
    is_opening = arguments and arguments[0].classes == CHAR and arguments[0].text != "all"
    return [REAL_SCALAR] if is_opening else []


def infer_fread(arguments: Types, _: int) -> Types:
    precision = next((x.text for x in arguments[1:3] if x.classes == CHAR), "uint8")
    if precision is None or "*" in precision or "=>" in precision:
        return []
    if not all(x.classes in (DOUBLE, CHAR) for x in arguments[1:]):
        return []
    is_column = len(arguments) < 2 or arguments[1].is_scalar or arguments[1].classes == CHAR
    shape = (ANY_SIZE, ZERO_OR_ONE) if is_column else MATRIX_SHAPE
    if "int" in precision or "char" in precision:
        return [
            create_count_type(Bounds(0.0 if precision[0] == "u" else -(2.0**63), 2.0**64), shape)
        ]
    return [REAL_MATRIX.with_shape(shape)]


def infer_sub2ind(arguments: Types, _: int) -> Types:
    if len(arguments) != 3 or not are_numbers(arguments):
        return []
    return [
        create_count_type(
            Bounds(1.0, ANY_SIZE.high), broadcast_shapes(arguments[1].shape, arguments[2].shape)
        )
    ]


def infer_grid(is_transposed: bool) -> Rule:
    """Return the type rule of ``meshgrid`` if `is_transposed`, and otherwise of ``ndgrid``."""

    def infer_coordinates(arguments: Types, result_count: int) -> Types:
        if (
            len(arguments) not in (1, result_count)
            or result_count not in (2, 3)
            or not all(x.classes == DOUBLE and not x.may_be_empty for x in arguments)
        ):
            return []
        vectors = [*arguments] * (result_count // len(arguments))
        shape = [x.element_count for x in vectors]
        shape[:2] = shape[1::-1] if is_transposed else shape[:2]
        return [x.with_shape(shape)._replace(bounds=x.bounds.drop_terms()) for x in vectors]

    return infer_coordinates


def _is_by_rows(arguments: Types, array_count: int) -> bool:
    options = [x.text for x in arguments[array_count:]]
    return options == ["rows"] and all(map(is_plain, arguments[:array_count]))


def infer_unique(arguments: Types, _: int) -> Types:
    if (
        _is_by_rows(arguments, 1)
        and not arguments[0].may_be_empty
        and (sizes := arguments[0].matrix_shape)
    ):
        return [arguments[0].with_shape((Bounds(1.0, sizes[0].high), sizes[1]))]
    if len(arguments) != 1 or not (x := arguments[0]).matrix_shape:
        return []
    if not (is_plain(x) or (x.classes == CELL and x.content and is_text_type(x.content))):
        return []
    count = Bounds(min(x.element_count.low, 1.0), x.element_count.high)
    rows = x.matrix_shape[0]
    shape = (ONE, count) if rows.constant == 1 else (count, ONE)
    is_certain = (rows.constant == 1 or not rows.contains(1)) and not x.may_be_empty
    lengths = count, x.element_count
    indices = create_count_type(Bounds(1.0, max(count.high, 1.0)))
    columns = [indices.with_shape(MATRIX_SHAPE if x.may_be_empty else (n, ONE)) for n in lengths]
    return [x.with_shape(shape if is_certain else MATRIX_SHAPE), *columns]


def infer_ismember(arguments: Types, _: int) -> Types:
    if _is_by_rows(arguments, 2) and (shape := arguments[0].matrix_shape):
        return [LOGICAL_ARRAY.with_shape((shape[0], ONE))]
    if len(arguments) != 2 or not are_numbers(arguments):
        return []
    return [
        LOGICAL_ARRAY.with_shape(arguments[0].shape),
        create_count_type(ANY_SIZE, arguments[0].shape),
    ]


def infer_same_array(arguments: Types, _: int) -> Types:
    return arguments if len(arguments) == 1 and is_plain(arguments[0]) else []


def infer_num2cell(arguments: Types, _: int) -> Types:
    if len(arguments) != 1 or not is_plain(x := arguments[0]):
        return []
    content = x.with_shape(SCALAR_SHAPE)._replace(bounds=x.bounds.drop_terms())
    return [Type(CELL, x.shape, content=content)]


def infer_table2array(arguments: Types, _: int) -> Types:
    return (
        [infer_table_content(arguments[0])]
        if len(arguments) == 1 and is_table(arguments[0])
        else []
    )


def _count_labels(x: Type) -> Bounds:
    """Return the number of group labels in `x`, a numeric vector or a cell array."""
    is_vector = x.shape_class in ("row", "column") and x.classes <= DOUBLE | LOGICAL | CELL
    return x.element_count if is_vector else ANY_SIZE


def infer_grp2idx(arguments: Types, _: int) -> Types:
    count = _count_labels(arguments[0]) if arguments else ANY_SIZE
    return [Type(DOUBLE, (count, ONE), True, True, bounds=Bounds(1.0, ANY_SIZE.high))]


def infer_cvpartition(arguments: Types, _: int) -> Types:
    """Infer the result type of ``cvpartition``, from a sample count or from labels."""
    x = arguments[0] if arguments else UNKNOWN
    count = (
        convert_to_size(x.bounds)
        if x.is_real_scalar
        else ANY_SIZE
        if x.may_be_scalar
        else _count_labels(x)
    )
    return [create_partition_type(count)]


def infer_crossvalind(arguments: Types, _: int) -> Types:
    """Infer the result types of ``crossvalind``: a column of fold numbers, or two masks."""
    if len(arguments) < 2 or arguments[0].text is None:
        return []
    samples = arguments[1]
    is_count = samples.classes == DOUBLE and samples.is_real_scalar and samples.bounds.low > 1
    shape = convert_to_size(samples.bounds) if is_count else ANY_SIZE._replace(low=1.0), ONE
    if "kfold".startswith(arguments[0].text.lower()):
        return [Type(DOUBLE, shape, is_real=True, is_integer=True)]
    return [LOGICAL_ARRAY.with_shape(shape)] * 2


def infer_partition_mask(arguments: Types, _: int) -> Types:
    """Infer the result type of ``training(partition)`` and ``test(partition, fold)``."""
    return [infer_mask(arguments[0], arguments[1:])] if arguments else []


def infer_rmmissing(arguments: Types, _: int) -> Types:
    if len(arguments) != 1 or not (shape := (x := arguments[0]).matrix_shape):
        return []
    rows, columns = (Bounds(0.0, size.high) for size in shape)
    if is_table(x) and x.fields:
        return [create_table_type(x.fields, rows)]
    if not is_plain(x):
        return []
    if shape[0].constant == 1:
        return [x.with_shape((ONE, columns))]
    return [x.with_shape((rows, columns if shape[0].contains(1) else shape[1]))]


def infer_table_size(axis: int) -> Rule:
    """Return the rule of ``height`` (`axis` 0) or ``width`` (1)."""
    return lambda arguments, _: [
        create_count_type(x.shape[axis] if x.shape else ANY_SIZE) for x in arguments[:1]
    ]


def infer_confusionmat(*_: object) -> Types:
    return [create_count_type(ANY_SIZE, MATRIX_SHAPE)]
