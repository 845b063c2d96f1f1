"""Reading ``x(i, j)``, ``c{i}`` and ``s.name``; see `semantics.indexing`."""

from typing import cast

from nnclone.jit.llvm.primitives import WORD_SIZE, Pointer, native

from ....semantics.values import MAX_ELEMENTS
from .layout import CELL, COLON, INDICES, LOGICAL, STRUCT, TEXT, Context, Value
from .libc import memmove
from .memory import (
    compact,
    copy_value,
    copy_words,
    create_value,
    fail,
    get_integers,
    get_items,
    require_array,
    require_numbers,
    retain_items,
)

COLON_CHARACTER = ord(":")


@native
def count_nonzero(value: Value) -> int:
    count = 0
    for k in range(value.count):
        count += int(value.data[k] != 0)
    return count


@native
def find_nonzero(context: Context, mask: Value) -> Value:
    """Return the INDICES that the logical subscript `mask` selects."""
    count = count_nonzero(mask)
    rows, columns = count, 1
    if not count and mask.rows == mask.columns and mask.rows <= 1 and mask.pages == 1:
        columns = 0
    elif mask.rows == 1 and mask.pages == 1:
        rows, columns = 1, count
    result = create_value(context, INDICES, rows, columns, 1)
    if context.has_failed:
        return result
    indices, found = get_integers(result), 0
    for k in range(mask.count):
        indices[found] = k
        found += int(mask.data[k] != 0)
    result.tag = indices[count - 1] + 1 if count else 0
    return result


@native
def resolve_subscript(context: Context, subscript: Value, extent: int) -> Value:
    """Return the INDICES of `subscript`, in a dimension of size `extent`."""
    if subscript.kind == LOGICAL:
        return find_nonzero(context, subscript)
    if subscript.kind == COLON:
        result = create_value(context, INDICES, extent, 1, 1)
        for k in range(result.count):
            get_integers(result)[k] = k
        required = extent
    else:
        numbers, required = require_numbers(context, subscript), 0
        result = create_value(context, INDICES, numbers.rows, numbers.columns, numbers.pages)
        for k in range(result.count):
            number = numbers.data[k]
            if not (1 <= number <= MAX_ELEMENTS and number == int(number)):
                return fail(context)
            get_integers(result)[k] = int(number) - 1
            required = max(required, int(number))
    if not context.has_failed:
        result.tag = required
    return result


@native
def is_vector(value: Value) -> bool:
    return int(value.rows == 1) + int(value.columns == 1) + int(value.pages == 1) >= 2


@native
def get_extent(context: Context, value: Value, position: int, count: int) -> int:
    """Return ``end`` of `value` for the zero-based subscript `position` of `count` subscripts."""
    value = require_array(context, value)
    if count == 1:
        return value.count
    if position == 1:
        return value.columns * value.pages if count == 2 else value.columns
    return value.rows if position == 0 else value.pages if position == 2 else 1


@native
def select_linear(context: Context, source: Value, subscript: Value) -> Value:
    source = compact(require_array(context, source))
    if subscript.kind == COLON:
        return copy_value(context, source, source.count, 1, 1)
    indices = resolve_subscript(context, subscript, 0)
    if indices.tag > source.count:
        return fail(context)
    rows, columns, pages = indices.rows, indices.columns, indices.pages
    if source.count != 1 and is_vector(source) and is_vector(indices):
        rows = 1 if source.rows == 1 else indices.count
        columns = 1 if source.columns == 1 else indices.count
        pages = 1 if source.pages == 1 else indices.count
    result = create_value(context, source.kind, rows, columns, pages)
    for k in range(result.count):
        result.data[k] = source.data[get_integers(indices)[k]]
    return retain_items(context, result, source)


@native
def select_block(context: Context, source: Value, subscript_count: int) -> Value:
    """Return ``source(i, j)`` or ``source(i, j, k)``, for the subscripts in the operands."""
    source = require_array(context, source)
    extent = get_extent(context, source, 1, subscript_count)
    page_extent = source.pages if subscript_count == 3 else 1
    rows = resolve_subscript(context, context.operands[0], source.rows)
    columns = resolve_subscript(context, context.operands[1], extent)
    third = context.operands[2] if subscript_count == 3 else context.colon
    pages = resolve_subscript(context, third, page_extent)
    if rows.tag > source.rows or columns.tag > extent or pages.tag > page_extent:
        return fail(context)
    result = create_value(context, source.kind, rows.count, columns.count, pages.count)
    if context.has_failed:
        return result
    target, row_indices = result.data, get_integers(rows)
    for k in range(pages.count):
        for j in range(columns.count):
            index = get_integers(pages)[k] * extent + get_integers(columns)[j]
            column = source.data + index * source.stride
            for i in range(rows.count):
                target[i] = column[row_indices[i]]
            target += rows.count
    return retain_items(context, result, source)


@native
def select_with_list(context: Context, source: Value, cell: Value, index: int, count: int) -> Value:
    """Index `source` with `select_block`, after expanding `cell` into the subscripts.

    The items of `cell` are inserted at `index` among the `count` operands.
    """
    if context.has_failed or not 2 <= count + cell.count <= 3:
        return fail(context)
    memmove(
        cast(Pointer[float], context.operands + (index + cell.count)),
        cast(Pointer[float], context.operands + index),
        (count - index) * WORD_SIZE,
    )
    for k in range(cell.count):
        item = get_items(cell)[k]
        is_colon = item.kind == TEXT and item.count == 1 and item.data[0] == COLON_CHARACTER
        context.operands[index + k] = context.colon if is_colon else item
    return select_block(context, source, count + cell.count)


@native
def select_column(context: Context, source: Value, index: int) -> Value:
    source = require_array(context, source)
    if not 0 <= index < source.columns * source.pages:
        return fail(context)
    result = create_value(context, source.kind, source.rows, 1, 1)
    copy_words(result.data, source.data + index * source.stride, result.count)
    return retain_items(context, result, source)


@native
def select_row(context: Context, source: Value, index: int) -> Value:
    source = require_array(context, source)
    if not 0 <= index < source.rows:
        return fail(context)
    result = create_value(context, source.kind, 1, source.columns * source.pages, 1)
    target, row, stride = result.data, source.data + index, source.stride
    for j in range(result.count):
        target[j] = row[j * stride]
    return retain_items(context, result, source)


@native
def get_offset(value: Value, row: int, column: int) -> int:
    """Return the linear index of `row` and `column` in `value`, or -1 if it is out of range."""
    if 0 <= row < value.rows and 0 <= column < value.columns * value.pages:
        return column * value.rows + row
    return -1


@native
def get_item(context: Context, container: Value, kind: int, index: int) -> Value:
    """Return the item at `index` of `container`, a CELL or a STRUCT. An `index` of -1 fails."""
    if container.kind != kind or not 0 <= index < container.count:
        return fail(context)
    return get_items(container)[index]


@native
def find_field(record: Value, name_code: int) -> Pointer[Value]:
    """Return the address of the field `name_code` in `record`, a RECORD or HANDLE, or null."""
    if record.kind > STRUCT:
        codes = get_integers(record) + record.count
        for k in range(record.count):
            if codes[k] == name_code:
                return get_items(record) + k
    return 0  # type: ignore[return-value]


@native
def get_record_field(context: Context, record: Value, name_code: int) -> Value:
    slot = find_field(record, name_code)
    return slot[0] if slot else fail(context)


@native
def get_field(context: Context, struct: Value, name_code: int) -> Value:
    if struct.kind != STRUCT or struct.count != 1:
        return fail(context)
    return get_record_field(context, get_items(struct)[0], name_code)


@native
def collect_items(context: Context, container: Value, name_code: int) -> Value:
    """Return the comma-separated list ``container.name`` for `name_code` as a CELL.

    If `name_code` is -1, the list is ``container{:}``.
    """
    if container.kind != (CELL if name_code < 0 else STRUCT):
        return fail(context)
    result = create_value(context, CELL, 1, container.count, 1)
    for k in range(result.count):
        item = get_items(container)[k]
        get_items(result)[k] = item if name_code < 0 else get_record_field(context, item, name_code)
    return retain_items(context, result, container)
