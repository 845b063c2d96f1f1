"""The types that reading and assigning subscripts, cell contents and fields produce."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from .bounds import (
    ANY_SIZE,
    ONE,
    ZERO,
    ZERO_OR_ONE,
    Bounds,
    convert_to_size,
    grow_size,
    join_bounds,
    multiply_sizes,
    shift_bounds,
)
from .networks import RECORD_FIELDS, infer_property, infer_property_assignment, is_record_series
from .tables import infer_table_selection, is_table
from .types import (
    ARRAYS,
    CELL,
    DOUBLE,
    INTEGERS,
    LOGICAL,
    MATRIX_SHAPE,
    NETWORK,
    NULL,
    PROMOTED_TO_DOUBLE,
    SCALAR_SHAPE,
    STRUCT,
    UNKNOWN,
    Shape,
    Type,
    create_class_type,
    join_all_types,
    join_shapes,
    join_types,
    limit_nesting,
    pad_shape,
)


class Index(NamedTuple):
    """One subscript. `value` is None for a lone colon."""

    value: Type | None
    is_range: bool = False  # so that no element repeats
    is_prefix: bool = False  # ``1:n``, so that assigning leaves no gap
    is_adjacent: bool = False  # at most 1 past the end, so that assigning leaves no gap

    @property
    def is_numeric(self) -> bool:
        return self.value is not None and self.value.classes <= DOUBLE | INTEGERS | {"single"}

    @property
    def is_scalar(self) -> bool:
        return self.value is not None and self.is_numeric and self.value.is_scalar

    def count_elements(self, extent: Bounds) -> Bounds:
        if self.value is None:
            return extent
        if self.is_numeric:
            return self.value.element_count
        return (
            Bounds(0.0, self.value.element_count.high)
            if self.value.classes == LOGICAL
            else ANY_SIZE
        )

    def get_maximum(self) -> Bounds:
        """Return the bounds of the largest selected index, which is 0 for an empty selection."""
        assert self.value is not None
        if self.value.classes == LOGICAL:
            return join_bounds(ZERO, self.value.element_count)
        if not self.is_numeric:
            return ANY_SIZE
        maximum = convert_to_size(self.value.bounds)
        if self.value.may_be_empty:
            return join_bounds(ZERO, maximum)
        minimum = self.value.element_count.low if self.is_range else 1.0  # n distinct subscripts
        return maximum._replace(low=max(maximum.low, minimum), high=max(maximum.high, minimum))


type Indices = Sequence[Index] | None  # None where a list such as ``c{:}`` hides their number
type PathStep = tuple[str, Indices | str]  # ("()", indices), ("{}", indices), (".", name or None)


def get_extents(shape: Shape | None, count: int) -> Shape:
    """Return the extents of `shape` for `count` subscripts.

    The last extent spans the remaining dimensions.
    """
    if shape is None:
        return (ANY_SIZE,) * count
    return (*pad_shape(shape, count)[: count - 1], reduce(multiply_sizes, shape[count - 1 :], ONE))


def _get_index_shapes(index: Index, count: Bounds) -> list[Shape | None]:
    assert index.value is not None
    if index.is_numeric:
        return [index.value.shape]
    if index.value.classes != LOGICAL or index.value.matrix_shape is None:
        return [None]
    rows, columns = index.value.matrix_shape
    shapes: list[Shape | None] = [(ONE, count)] if rows.contains(1) else []
    if rows.constant != 1:
        shapes.append((count, ONE))
    if index.value.may_be_scalar or rows.low == columns.low == 0:
        shapes.append((ZERO, ZERO))
    return shapes


def _get_linear_shape(base: Type, index: Index) -> Shape | None:
    """Return the shape of ``base(index)``: the shape of `index`, unless both are vectors."""
    count = index.count_elements(base.element_count)
    if index.value is None:
        return count, ONE
    if index.is_scalar or base.matrix_shape is None:
        return SCALAR_SHAPE if index.is_scalar else None
    rows, columns = base.matrix_shape
    shapes: list[Shape | None] = []
    for shape in _get_index_shapes(index, count):
        if shape is None or len(shape) > 2:
            return None
        if (
            ONE not in (shape[0].drop_terms(), shape[1].drop_terms())
            or rows.constant != 1 != columns.constant
            or base.may_be_scalar
            and not (index.is_range and count.low >= 1 and not base.is_scalar)
        ):
            shapes.append(shape)
        if not base.is_scalar and (shape[0].contains(1) or shape[1].contains(1)):
            if rows.contains(1) and columns.constant != 1:
                shapes.append((ONE, count))
            if columns.contains(1) and rows.constant != 1:
                shapes.append((count, ONE))
    return reduce(join_shapes, shapes)


def infer_selection(base: Type, indices: Indices) -> Type:
    """Return the type of ``base(indices)`` for an array `base`."""
    if is_table(base) and base.shape and indices and len(indices) == 2:
        return infer_table_selection(
            base, indices[0].count_elements(base.shape[0]), indices[1].value
        )
    if not base.classes <= ARRAYS:
        return UNKNOWN
    if indices is None:
        return base.with_shape(None)
    if not indices:
        return base
    if len(indices) > 1:
        extents = get_extents(base.shape, len(indices))
        return base.with_shape(map(Index.count_elements, indices, extents, strict=True))
    result = base.with_shape(_get_linear_shape(base, indices[0]))
    position = indices[0].value.constant if indices[0].value and indices[0].is_scalar else None
    if (
        base.is_numeric
        and base.elements
        and position
        and position in range(1, len(base.elements) + 1)
    ):
        return result._replace(bounds=base.elements[int(position) - 1])
    return result


def infer_content(base: Type) -> Type:
    """Return the type of each value of ``base{...}``."""
    return base.content if base.classes == CELL and base.content else UNKNOWN


def infer_field(base: Type, name: str | None) -> Type:
    """Return the type of each value of ``base.name``."""
    if is_table(base) and base.fields:
        return base.fields.get(name or "", UNKNOWN)
    if base.is_training_record:
        return RECORD_FIELDS.get(name or "", UNKNOWN)
    if base.classes == NETWORK and name:
        return infer_property(name)
    if base.classes != STRUCT or not base.fields:
        return UNKNOWN
    field = join_all_types(base.fields.values()) if name is None else base.fields.get(name, UNKNOWN)
    return field._replace(may_be_unset=False)


def _grow_linearly(base: Type, index: Index) -> Shape | None:
    if index.value is None:
        return base.shape
    maximum = index.get_maximum()
    if base.matrix_shape is None:
        return base.shape if maximum.is_at_most(base.element_count) else None
    rows, columns = base.matrix_shape
    if columns.constant == 1 and rows.constant != 1 and maximum.is_at_most(rows):
        return grow_size(rows, maximum), columns
    if rows.constant != 1 and maximum.is_at_most(base.element_count):
        return base.shape
    shapes: list[Shape | None] = [base.shape] if maximum.low == 0 else []
    if rows.low <= 1:
        length = columns if rows.low == 1 else join_bounds(ZERO, columns)
        shapes.append((ONE, grow_size(length, maximum)))
    if rows.high > 1:
        shapes.append((grow_size(rows, maximum), ONE) if columns.contains(1) else base.shape)
        if columns.constant != 1:
            shapes.append(base.shape)
    return reduce(join_shapes, shapes)


def _is_page(indices: Sequence[Index]) -> bool:
    """Return whether `indices` have the form ``(:, :, k)``."""
    has_colons = len(indices) > 2 and indices[0].value is None and indices[1].value is None
    return has_colons and _is_scalar_position(indices[2:])


def _grow_shape(base: Type, indices: Indices, value: Type) -> Shape | None:
    if not indices or base.shape is None:
        return None
    if len(indices) == 1:
        return _grow_linearly(base, indices[0])
    if len(indices) < len(base.shape):
        return (
            base.shape
            if len(base.shape) > 2
            and not base.may_be_scalar
            and all(size.low > 1 for size in base.shape[2:])
            else None
        )
    may_be_null = all(size.low == 0 for size in base.shape)
    is_only_vector = sum(not index.is_scalar for index in indices) == 1
    block = value.matrix_shape if len(indices) == 2 else None
    is_first_page = base.shape == NULL.shape and _is_page(indices)
    if is_first_page and value.matrix_shape and not value.may_be_empty:
        return (*value.matrix_shape, *(index.get_maximum() for index in indices[2:]))
    sizes = []
    for axis, index in enumerate(indices):
        extent = pad_shape(base.shape, len(indices))[axis]
        if index.value is not None:
            size = grow_size(extent, index.get_maximum())
            is_certain = index.is_numeric or index.value.classes == LOGICAL
            sizes.append(size if is_certain else ANY_SIZE)  # it may be the text ':'
        elif not may_be_null:
            sizes.append(extent)
        elif block and all(size.low > 1 for size in block):  # ``[]`` takes the value's sizes
            sizes.append(block[axis])
        elif not is_only_vector:
            sizes.append(ANY_SIZE)
        elif base.shape == NULL.shape or not (value.may_be_scalar or value.may_be_empty):
            sizes.append(value.element_count)
        else:
            sizes.append(join_bounds(extent, value.element_count))
    # Assigning an empty value to no elements may leave the array as it is.
    return join_shapes(base.shape, tuple(sizes)) if value.may_be_empty else tuple(sizes)


def _may_add_padding(base: Type, indices: Indices) -> bool:
    """Return whether an assignment to `indices` may pad `base` with zeros or ``[]``."""
    if not indices or len(indices) > 1 or not indices[0].is_scalar:
        return True
    maximum, count = indices[0].get_maximum(), base.element_count
    return not (
        indices[0].is_adjacent or maximum.high <= count.low + 1 or maximum.is_at_most(count)
    )


def _may_grow(base: Type, indices: Indices) -> bool:
    """Return whether an assignment to `indices` may add elements to `base`."""
    if not indices or base.may_be_empty:
        return True
    extents = get_extents(base.shape, len(indices))
    return not all(
        index.value is None or (index.is_numeric and index.get_maximum().is_at_most(extent))
        for index, extent in zip(indices, extents, strict=True)
    )


def _assign_containers(base: Type, indices: Indices, value: Type, shape: Shape | None) -> Type:
    """Return the type of `base` after the cells or structs `value` are assigned to `indices`."""
    result = (value if base == NULL else join_types(base, value)).with_shape(shape)
    index = indices[0] if indices and len(indices) == 1 else Index(None)
    is_prefix = index.is_prefix and not value.may_be_empty
    if is_prefix or not (_may_grow(base, indices) and _may_add_padding(base, indices)):
        return result
    return result._replace(
        content=result.content and join_types(result.content, NULL),
        fields=result.fields and {name: _pad_field(x) for name, x in result.fields.items()},
    )


def _pad_field(field: Type) -> Type:
    """Return the type of `field` in a struct array whose new elements hold ``[]`` in it."""
    return join_types(field, NULL)


def _assign_elements(base: Type, indices: Indices, value: Type, is_unset: bool) -> Type:
    if not (base.classes <= ARRAYS and value.classes <= ARRAYS):
        return UNKNOWN
    shape = _grow_shape(base, indices, value)
    if value.classes == STRUCT and base.classes == STRUCT | DOUBLE:  # only ``[]`` accepts it
        base = base._replace(classes=STRUCT)
    if value.classes in (CELL, STRUCT) and (base == NULL or base.classes == value.classes):
        return _assign_containers(base, indices, value, shape)
    if not (base.is_numeric and value.is_numeric):
        stored_shape = shape if value.classes <= base.classes or base == NULL else None
        return Type(base.classes | value.classes if base != NULL else value.classes, stored_shape)
    classes = value.classes if is_unset else base.classes
    if not value.classes <= PROMOTED_TO_DOUBLE:
        classes |= value.classes
    if classes != DOUBLE or not value.classes <= PROMOTED_TO_DOUBLE:
        return create_class_type(classes, shape, base.is_real and value.is_real)
    result = join_types(base, value)
    if _may_add_padding(base, indices):
        result = join_types(result, NULL)
    return result.with_shape(shape)._replace(classes=classes, bounds=result.bounds.drop_terms())


def _is_scalar_position(indices: Indices) -> bool:
    return indices is not None and all(index.is_scalar for index in indices)


def _assign_content(base: Type, indices: Indices, rest: Sequence[PathStep], value: Type) -> Type:
    if not base.classes <= CELL | DOUBLE or not _is_scalar_position(indices):
        return Type(CELL) if base.classes == CELL else UNKNOWN
    if "cell" not in base.classes:
        base = NULL
    elif base.classes != CELL:  # an empty array of doubles is replaced by an empty cell
        base = base._replace(shape=join_shapes(base.shape, NULL.shape))
    is_empty = base == NULL or base.element_count.high == 0
    previous = None if is_empty else (base.content or UNKNOWN)._replace(may_be_unset=True)
    contents = [infer_assignment(previous, rest, value)]
    if previous:
        contents.append(previous._replace(may_be_unset=False))
    if _may_grow(base, indices) and _may_add_padding(base, indices):
        contents.append(NULL)
    shape = _grow_shape(base, indices, Type(CELL, SCALAR_SHAPE))
    return Type(CELL, shape, content=limit_nesting(join_all_types(contents)))


def _assign_field(
    base: Type, indices: Indices, name: str | None, rest: Sequence[PathStep], value: Type
) -> Type:
    """Return the type of `base` after `value` is assigned to the field `name` of ``base(indices)``.

    Empty `indices` represent ``base.name``.
    """
    if base.classes == NETWORK and indices == ():
        detail = rest[-1][1] if rest else None
        return infer_property_assignment(
            base, name or "", detail if isinstance(detail, str) else ""
        )
    if base.is_training_record and indices == () and not rest and is_record_series(name, value):
        return base
    if not base.classes <= STRUCT | DOUBLE or not _is_scalar_position(indices):
        return Type(STRUCT) if base.classes == STRUCT else UNKNOWN
    shape: Shape | None = SCALAR_SHAPE
    if indices:
        start = base.shape if base.classes == STRUCT else join_shapes(base.shape, NULL.shape)
        shape = _grow_shape(base._replace(shape=start), indices, Type(STRUCT, SCALAR_SHAPE))
    fields = base.fields if "struct" in base.classes else {}
    if fields is None or name is None:
        return Type(STRUCT, shape)
    is_new = name not in fields or fields[name].may_be_unset
    if base.classes != STRUCT:
        fields = {key: x._replace(may_be_unset=True) for key, x in fields.items()}
    previous = fields.get(name)
    may_grow = bool(indices) and _may_grow(base, indices)
    if may_grow:
        fields = {key: _pad_field(x) for key, x in fields.items()}
    variants = [infer_assignment(previous, rest, value)]
    if may_grow:
        variants.append(infer_assignment(None, rest, value))
    if indices:  # the other elements keep their values, or hold ``[]`` in a new field
        variants += [previous] if previous else []
        if (is_new and base != NULL) or (may_grow and _may_add_padding(base, indices)):
            variants.append(NULL)
    assigned = join_all_types(variants)._replace(may_be_unset=False)
    return Type(STRUCT, shape, fields={**fields, name: limit_nesting(assigned)})


def infer_assignment(base: Type | None, path: Sequence[PathStep], value: Type) -> Type:
    """Return the type of `base` after ``base<path> = value``; `base` is None if it is unset."""
    if not path:
        return value
    if base is not None and base.may_be_unset:
        variants = None, base._replace(may_be_unset=False)
        return join_all_types(infer_assignment(variant, path, value) for variant in variants)
    (kind, key), rest, current = path[0], path[1:], base or NULL
    if isinstance(key, str) or kind == ".":
        return _assign_field(current, (), key if isinstance(key, str) else None, rest, value)
    if kind == "{}":
        return _assign_content(current, key, rest, value)
    if not rest:
        return _assign_elements(current, key, value, is_unset=base is None)
    if rest[0][0] != "." or not key:
        return UNKNOWN
    name = rest[0][1]
    return _assign_field(current, key, name if isinstance(name, str) else None, rest[1:], value)


def _shrink_size(size: Bounds, index: Index) -> Bounds:
    """Return the bounds of `size` after the deletion of the elements that `index` selects."""
    if index.is_scalar and size.low >= 1:
        return shift_bounds(size, -1)
    return Bounds(max(size.low - index.count_elements(size).high, 0.0), size.high)


def infer_deletion(base: Type, indices: Indices) -> Type:
    """Return the type of `base` after ``base(indices) = []``."""
    if not base.classes <= ARRAYS:
        return UNKNOWN
    if not indices or base.matrix_shape is None or len(indices) > 2:
        return base.with_shape(None)
    rows, columns = (Bounds(0.0, size.high) for size in base.matrix_shape)
    if len(indices) == 2:
        # A colon keeps its dimension, unless the other subscript is a colon too.
        is_partial = [
            index.is_numeric or index.value is not None and index.value.classes == LOGICAL
            for index in indices
        ]
        if indices[0].value is None and is_partial[1]:
            return base.with_shape(
                (base.matrix_shape[0], _shrink_size(base.matrix_shape[1], indices[1]))
            )
        if indices[1].value is None and is_partial[0]:
            return base.with_shape(
                (_shrink_size(base.matrix_shape[0], indices[0]), base.matrix_shape[1])
            )
        return base.with_shape((rows, columns))
    if indices[0].value is None or not indices[0].value.classes <= DOUBLE | LOGICAL:
        return base.with_shape(MATRIX_SHAPE)
    if base.matrix_shape[0].constant == 1:
        return base.with_shape((ONE, _shrink_size(base.matrix_shape[1], indices[0])))
    if base.matrix_shape[1].constant == 1 and base.matrix_shape[0].low > 1:
        return base.with_shape((_shrink_size(base.matrix_shape[0], indices[0]), ONE))
    return base.with_shape((ZERO_OR_ONE, ANY_SIZE) if rows.high <= 1 else MATRIX_SHAPE)
