"""Indexed assignment, in place where possible; see `semantics.assignment`.

Each function validates its arguments before it changes the value in `slot`.
"""

from nnclone.jit.llvm.primitives import Pointer, native

from ....semantics.values import MAX_ELEMENTS
from .indexing import count_nonzero, get_extent, resolve_subscript
from .layout import (
    CELL,
    COLON,
    DOUBLE,
    ELEMENTS_PER_STATEMENT,
    LOGICAL,
    RECORD,
    STRUCT,
    UNSET,
    Context,
    Value,
)
from .memory import (
    assign_value,
    box_number,
    compact,
    copy_words,
    create_value,
    fail,
    get_integers,
    get_items,
    is_unique,
    is_valid_shape,
    pop_temporaries,
    require_array,
    retain_items,
    set_shape,
)

MIN_PADDED_ROWS = 32  # from which a matrix that gains rows gets spare ones


@native
def create_record(context: Context, model: Value, field_count: int) -> Value:
    """Return a RECORD of `field_count` empty fields, starting with the field names of `model`."""
    record = create_value(context, RECORD, 1, field_count, 1)
    if record.count:
        copy_words(record.data + field_count, model.data + model.count, model.count)
    return record


@native
def have_same_fields(a: Value, b: Value) -> bool:
    """Return whether the non-empty STRUCTs `a` and `b` have identical, equally ordered fields."""
    first, second = get_items(a)[0], get_items(b)[0]
    if first.count != second.count:
        return False
    for k in range(first.count, 2 * first.count):  # noqa: SIM110
        if get_integers(first)[k] != get_integers(second)[k]:
            return False
    return True


@native
def fill_padding(value: Value, start: int, stop: int, blank: Value) -> None:
    for k in range(start, stop):
        if value.kind < CELL:
            value.data[k] = 0.0
        else:
            blank.references += 1
            get_items(value)[k] = blank


@native
def resize(
    context: Context, slot: Pointer[Value], model: Value, rows: int, columns: int, pages: int
) -> Value:
    """Grow the value in `slot` to `rows` x `columns` x `pages`, and return it.

    The result is unshared and has the kind of `model`.
    """
    old, kind = slot[0], model.kind
    if context.has_failed or not is_valid_shape(rows, columns, pages):
        return fail(context)
    is_reusable = is_unique(old) and old.kind == kind
    if is_reusable and old.rows == rows and old.columns == columns and old.pages == pages:
        return old
    blank = context.empty
    if kind == STRUCT:
        blank = create_record(context, get_items(model)[0], get_items(model)[0].count)
    column_count, old_column_count = columns * pages, old.columns * old.pages
    stride = rows if column_count == 1 or not old.count else old.stride
    if (
        is_reusable
        and rows <= stride
        and stride * column_count <= 1 << old.size_class
        and (old.pages == 1 or old.columns == columns)
        and (pages == 1 or old.columns == columns)
        and not context.has_failed
    ):
        value = old
        first = old_column_count if rows == old.rows and old.count else 0
        for j in range(first, column_count):
            start = old.rows if j < old_column_count and old.count else 0
            fill_padding(value, j * stride + start, j * stride + rows, blank)
    else:
        stride = rows
        if kind == DOUBLE and column_count > 1 and MIN_PADDED_ROWS <= old.rows < rows:
            stride += rows // 2
        value = create_value(context, kind, stride, columns, pages)
        if context.has_failed:
            return value
        for j in range(column_count):
            start = 0
            if old.count and j % columns < old.columns and j // columns < old.pages:
                source = old.data + (j // columns * old.columns + j % columns) * old.stride
                copy_words(value.data + j * stride, source, old.rows)
                start = old.rows
            fill_padding(value, j * stride + start, j * stride + rows, blank)
        if kind >= CELL:
            value.depth = old.depth
            for k in range(old.count):
                get_items(old)[k].references += 1
        assign_value(context, slot, value)
        value.references, context.temporary_count = 1, context.temporary_count - 1  # a move
    set_shape(value, kind, rows, columns, pages)
    if stride != rows:
        value.stride, value.linear_limit = stride, 0
    return value


@native
def unshare(context: Context, slot: Pointer[Value]) -> None:
    value = slot[0]
    if value.kind == DOUBLE:  # the caller guards against any other kind
        resize(context, slot, value, value.rows, value.columns, value.pages)


@native
def select_template(context: Context, target: Value, new: Value) -> Value:
    """Return `target` or `new`, whichever has the kind that results from assigning `new`."""
    compact(require_array(context, new))
    if target.kind == UNSET or (
        new.kind >= CELL and target.kind == DOUBLE and not (target.rows | target.columns)
    ):
        return new
    require_array(context, target)
    if target.kind == new.kind:
        return target if new.kind != STRUCT or have_same_fields(target, new) else fail(context)
    if target.kind == LOGICAL and new.kind == DOUBLE:
        for k in range(new.count):
            if new.data[k] != 0 and new.data[k] != 1:
                return fail(context)
    return target if max(target.kind, new.kind) == LOGICAL else fail(context)


@native
def store_element(context: Context, target: Value, offset: int, new: Value, index: int) -> None:
    if target.kind >= CELL:
        assign_value(context, get_items(target) + offset, get_items(new)[index])
        target.depth = max(target.depth, new.depth)
    elif target.kind == LOGICAL:
        target.data[offset] = float(new.data[index] != 0)  # not -0
    else:
        target.data[offset] = new.data[index]


@native
def resize_linear(context: Context, slot: Pointer[Value], model: Value, count: int) -> Value:
    """Call `resize` so that the value in `slot` is contiguous with at least `count` elements."""
    old = slot[0]
    if count <= old.count:
        return compact(resize(context, slot, model, old.rows, old.columns, old.pages))
    if old.pages != 1 or (old.rows > 1 and old.columns != 1) or (not old.rows and old.columns):
        return fail(context)
    if old.rows <= 1:
        return compact(resize(context, slot, model, 1, count, 1))
    return resize(context, slot, model, count, 1, 1)


@native
def store_linear(context: Context, slot: Pointer[Value], subscript: Value, new: Value) -> None:
    model = select_template(context, slot[0], new)
    indices = resolve_subscript(context, subscript, slot[0].count)
    if (
        (new.count != 1 and new.count != indices.count)
        or model.kind != slot[0].kind
        and (not indices.count)
    ):
        fail(context)
    if indices.count:
        target = resize_linear(context, slot, model, indices.tag)
        if not context.has_failed:
            step = int(new.count != 1)
            for k in range(indices.count):
                store_element(context, target, get_integers(indices)[k], new, k * step)


@native
def get_nonsingleton(rows: int, columns: int, pages: int, position: int) -> int:
    """Return the non-singleton size number `position` (zero-based), or 1 if there is none."""
    for axis in range(3):
        size = rows if axis == 0 else columns if axis == 1 else pages
        if size != 1:
            if not position:
                return size
            position -= 1
    return 1


@native
def resolve_target_subscripts(context: Context, old: Value, new: Value, count: int) -> None:
    """Replace the `count` subscripts in the operands by three INDICES values.

    If `old` is empty, each colon takes its extent from `new`.
    """
    operands, spread_count = context.operands, 0
    is_fitted = not (old.rows | old.columns) and old.pages == 1
    for k in range(count):
        if operands[k].kind != COLON:
            operands[k] = resolve_subscript(context, operands[k], 0)
        spread_count += int(operands[k].kind == COLON or operands[k].count != 1)
    position = 0
    for k in range(count):
        if operands[k].kind == COLON:
            if not is_fitted:
                extent = get_extent(context, old, k, count)
            elif spread_count >= 2 + int(new.pages != 1):
                extent = get_extent(context, new, position, 3)
            else:
                extent = get_nonsingleton(new.rows, new.columns, new.pages, position)
            operands[k] = resolve_subscript(context, operands[k], extent)
            position += 1
        elif operands[k].count != 1:
            position += 1
    if count == 2:
        operands[2] = resolve_subscript(context, context.colon, 1)


@native
def store_block(context: Context, slot: Pointer[Value], subscript_count: int, new: Value) -> None:
    """Execute ``x(i, j) = new`` or ``x(i, j, k) = new``, for the subscripts in the operands."""
    old = slot[0]
    model = select_template(context, old, new)
    resolve_target_subscripts(context, old, new, subscript_count)
    rows, columns, pages = context.operands[0], context.operands[1], context.operands[2]
    if (subscript_count == 2 and old.pages != 1) or not rows.count * columns.count * pages.count:
        fail(context)
    for k in range(3 if new.count != 1 else 0):
        size = get_nonsingleton(rows.count, columns.count, pages.count, k)
        if size != get_nonsingleton(new.rows, new.columns, new.pages, k):
            fail(context)
    row_count, column_count = max(old.rows, rows.tag), max(old.columns, columns.tag)
    target = resize(context, slot, model, row_count, column_count, max(old.pages, pages.tag))
    if context.has_failed:
        return
    context.poll_budget -= rows.count * columns.count * pages.count // ELEMENTS_PER_STATEMENT
    index, step = 0, int(new.count != 1)
    for k in range(pages.count):
        for j in range(columns.count):
            column = get_integers(pages)[k] * column_count + get_integers(columns)[j]
            for i in range(rows.count):
                offset = column * target.stride + get_integers(rows)[i]
                store_element(context, target, offset, new, index)
                index += step


@native
def store_line(context: Context, slot: Pointer[Value], axis: int, index: int, new: Value) -> None:
    """Execute ``x(:, index + 1) = new`` for `axis` 0, or ``x(index + 1, :) = new`` for 1."""
    target = slot[0]
    length = target.columns if axis else target.rows
    if (
        target.kind == DOUBLE
        and target.pages == 1
        and 0 <= index < MAX_ELEMENTS
        and 0 < length == new.linear_limit
        and (new.rows == length or new.columns == length)
    ):
        rows = max(target.rows, index + 1) if axis else length
        columns = length if axis else max(target.columns, index + 1)
        if not is_unique(target) or rows != target.rows or columns != target.columns:
            target = resize(context, slot, target, rows, columns, 1)
        if context.has_failed:
            return
        if axis:
            row, source, stride = target.data + index, new.data, target.stride
            for j in range(length):
                row[j * stride] = source[j]
        else:
            copy_words(target.data + index * target.stride, new.data, length)
        context.poll_budget -= length // ELEMENTS_PER_STATEMENT
    else:
        context.operands[axis] = context.colon
        context.operands[1 - axis] = box_number(context, DOUBLE, index + 1.0)
        store_block(context, slot, 2, new)


@native
def store_number(
    context: Context,
    slot: Pointer[Value],
    subscript_count: int,
    row: int,
    column: int,
    page: int,
    kind: int,
    number: float,
) -> bool:
    """Assign `number` to one element of the array in `slot`, and return whether it succeeded.

    This is the slow path, for an array that grows, is shared or is not DOUBLE.
    """
    if max(row, column) >= MAX_ELEMENTS:
        return False
    target, temporary_count = slot[0], context.temporary_count
    is_vector = target.rows == target.count or target.columns == target.count
    if subscript_count == 1 and is_vector and 1 < target.linear_limit == row:
        if is_unique(target) and row < 1 << target.size_class:
            rows = 1 if target.rows == 1 else row + 1
            set_shape(target, DOUBLE, rows, row + 1 if rows == 1 else 1, 1)
        else:
            target = resize_linear(context, slot, target, row + 1)
        if not context.has_failed:
            target.data[row] = number
    elif subscript_count == 2 and target.kind == DOUBLE and target.pages == 1 and row | column >= 0:
        rows, columns = max(target.rows, row + 1), max(target.columns, column + 1)
        target = resize(context, slot, target, rows, columns, 1)
        if not context.has_failed:
            target.data[column * target.stride + row] = number
    else:
        for k in range(subscript_count):
            index = row if k == 0 else column if k == 1 else page
            context.operands[k] = box_number(context, DOUBLE, index + 1.0)
        new = box_number(context, kind, number)
        if subscript_count == 1:
            store_linear(context, slot, context.operands[0], new)
        else:
            store_block(context, slot, subscript_count, new)
    pop_temporaries(context, temporary_count)
    return not context.has_failed


@native
def delete_elements(context: Context, slot: Pointer[Value], subscript: Value, axis: int) -> None:
    """Delete the elements that `subscript` selects from the array in `slot`.

    `axis` is 0 for rows, 1 for columns, or -1 for linear indices.
    """
    old = compact(require_array(context, slot[0]))
    extent = old.count if axis < 0 else old.columns if axis else old.rows
    removed = resolve_subscript(context, subscript, extent)
    if subscript.kind == COLON or removed.tag > extent or old.pages != 1:
        fail(context)
    retention_mask = create_value(context, LOGICAL, extent, 1, 1)
    if context.has_failed or not removed.count:
        return
    for k in range(extent):
        retention_mask.data[k] = 1.0
    for k in range(removed.count):
        retention_mask.data[get_integers(removed)[k]] = 0.0
    count = count_nonzero(retention_mask)
    if axis < 0:
        is_column = old.columns == 1 and old.count > 1
        rows, columns = count if is_column else 1, 1 if is_column else count
    else:
        rows, columns = old.rows if axis else count, count if axis else old.columns
    result = create_value(context, old.kind, rows, columns, 1)
    target = result.data
    for k in range(old.count if result.count else 0):
        if retention_mask.data[k if axis < 0 else k // old.rows if axis else k % old.rows] != 0:
            target[0] = old.data[k]
            target += 1
    assign_value(context, slot, retain_items(context, result, old))
