"""The types of ``[a, b]``, ``[a; b]`` and ``{a, b}``."""

from collections.abc import Sequence
from functools import reduce

from .bounds import ZERO, add_sizes, create_constant, intersect_sizes, join_bounds
from .types import (
    CELL,
    CHAR,
    DOUBLE,
    LOGICAL,
    MAX_TRACKED_ELEMENTS,
    NULL,
    STRING,
    STRUCT,
    UNKNOWN,
    Shape,
    Type,
    create_class_type,
    create_text_type,
    join_all_types,
    limit_nesting,
)


def _concatenate_shapes(operands: Sequence[Type], axis: int) -> Shape | None:
    shapes = [shape for x in operands if (shape := x.matrix_shape)]
    if len(shapes) < len(operands):
        return None
    widths = [shape[1 - axis] for shape in shapes]
    are_equal = all(width.is_equal_to(widths[0]) for width in widths)
    # An empty operand that does not fit is dropped.
    required = [width for x, width in zip(operands, widths, strict=True) if not x.may_be_empty]
    if are_equal or required:
        width = reduce(intersect_sizes, required or widths)
    else:
        width = reduce(join_bounds, widths, ZERO)
    lengths = (
        shape[axis] if shape[1 - axis].low > 0 else join_bounds(ZERO, shape[axis])
        for shape in shapes
    )
    length = reduce(add_sizes, lengths)
    return (width, length) if axis else (length, width)


def _concatenate_numbers(operands: Sequence[Type], axis: int) -> Type:
    shape = _concatenate_shapes([x for x in operands if x != NULL] or [NULL], axis)
    if axis and all(x.text is not None for x in operands):
        return create_text_type("".join(x.text or "" for x in operands))
    joined = join_all_types(operands)
    if any(x.classes == CHAR for x in operands):
        return create_class_type(CHAR, shape, is_real=True)
    if not joined.classes <= DOUBLE | LOGICAL:
        return create_class_type(joined.classes, shape, joined.is_real)
    result = joined.with_shape(shape)
    if any(x.classes == DOUBLE for x in operands):
        result = result._replace(classes=DOUBLE)
    if axis and len(operands) <= MAX_TRACKED_ELEMENTS and all(x.is_real_scalar for x in operands):
        result = result._replace(elements=tuple(x.bounds for x in operands))
    return result


def infer_concatenation(operands: Sequence[Type], axis: int) -> Type:
    """Return the type of `operands` joined vertically (`axis` 0) or horizontally (1)."""
    if len(operands) < 2:
        return operands[0] if operands else NULL
    if all(x.is_numeric for x in operands):
        return _concatenate_numbers(operands, axis)
    arrays = [x for x in operands if x != NULL]
    if (joined := join_all_types(arrays)).classes in (CELL, STRUCT, STRING):
        shape = _concatenate_shapes(arrays, axis)
        return Type(joined.classes, shape, content=joined.content, fields=joined.fields)
    if any(x.classes == CELL for x in operands) and all(
        "object" not in x.classes for x in operands
    ):
        return Type(CELL)
    return UNKNOWN


def infer_cell_literal(rows: Sequence[Sequence[Type]]) -> Type:
    if not rows:
        return Type(CELL, NULL.shape)
    content = limit_nesting(join_all_types(item for row in rows for item in row))
    shape = create_constant(len(rows)), create_constant(len(rows[0]))
    is_pair = len(rows) == 1 and len(rows[0]) == 2 and content.is_real_scalar  # ``{Q TS}``
    elements = tuple(x.bounds for x in rows[0]) if is_pair else None
    return Type(CELL, shape, elements=elements, content=content)
