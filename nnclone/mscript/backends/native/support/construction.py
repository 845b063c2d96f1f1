"""Ranges, concatenation and other functions that create or rearrange arrays."""

from nnclone.jit.llvm.primitives import Pointer, apply_intrinsic, native

from ....semantics.operators import EPSILON
from ....semantics.values import MAX_ELEMENTS
from .assignment import have_same_fields, resize
from .layout import CELL, DOUBLE, LOGICAL, MAX_DEPTH, STRUCT, TEXT, Context, Value
from .memory import (
    assign_value,
    compact,
    copy_value,
    copy_words,
    create_value,
    fail,
    get_items,
    require_array,
    require_numbers,
    retain_items,
)

MAX_RANGE_COUNT = 2**53


@native
def is_integer(x: float) -> bool:
    return x == apply_intrinsic("floor", x) and x - x == 0


@native
def count_range(first: float, step: float, last: float) -> int:
    """Return the length of ``first:step:last``; see `operators.count_range_elements`.

    Return -1 if `step` is 0, `first` or `step` is not finite, or `last` is NaN.
    """
    if step == 1 and abs(first) + abs(last) < 1e15 and first == int(first) and last == int(last):
        return max(int(last) - int(first) + 1, 0)
    steps = (last - first) / step
    if first - first != 0 or step - step != 0 or steps != steps or not step:
        return -1
    if abs(steps) >= MAX_RANGE_COUNT:
        return MAX_RANGE_COUNT if steps > 0 else 0
    nearest = apply_intrinsic("rint", steps)
    if abs(first + nearest * step - last) > 2 * EPSILON * max(abs(first), abs(last)):
        nearest = apply_intrinsic("floor", steps)
    return max(int(nearest) + 1, 0)


@native
def get_range_element(first: float, step: float, last: float, count: int, index: int) -> float:
    """Return the element at `index` of ``first:step:last``; see `operators.compute_range`."""
    remaining = count - 1 - index
    if count == 1:
        return first
    if remaining > index or (is_integer(first) and is_integer(step)):
        return first + index * step
    end = first + (count - 1) * step
    if abs(end - last) <= 2 * EPSILON * max(abs(first), abs(last)):
        end = last
    return end - remaining * step if remaining < index else (first + end) / 2


@native
def create_range(context: Context, first: float, step: float, last: float) -> Value:
    count = count_range(first, step, last)
    if count < 0:
        return fail(context)
    result = create_value(context, DOUBLE, 1, count, 1)
    if is_integer(first) and is_integer(step) and count > 1:
        for k in range(result.count):
            result.data[k] = first + k * step
    else:
        for k in range(result.count):
            result.data[k] = get_range_element(first, step, last, count, k)
    return result


@native
def to_size(context: Context, number: float) -> int:
    if not is_integer(number) or number > MAX_ELEMENTS:
        fail(context)
        return 0
    return int(max(number, 0.0))


@native
def get_requested_size(context: Context, sizes: Value, axis: int) -> int:
    """Return the size of ``zeros(sizes)`` along `axis`."""
    sizes = require_numbers(context, sizes)
    if not 1 <= sizes.count <= 3:
        fail(context)
        return 0
    if axis == 2 and sizes.count < 3:
        return 1
    return to_size(context, sizes.data[min(axis, sizes.count - 1)])


@native
def fill_array(value: Value, number: float) -> Value:
    for k in range(value.count):
        value.data[k] = number
    return value


@native
def fill_identity(value: Value) -> Value:
    fill_array(value, 0.0)
    for k in range(min(value.rows, value.columns)):
        value.data[k * value.rows + k] = 1.0
    return value


@native
def create_diagonal(context: Context, vector: Value) -> Value:
    count = vector.linear_limit
    if not count or (vector.rows != count and vector.columns != count):
        return fail(context)
    result = fill_array(create_value(context, DOUBLE, count, count, 1), 0.0)
    for k in range(result.rows):
        result.data[k * count + k] = vector.data[k]
    return result


@native
def create_size(context: Context, value: Value) -> Value:
    value = require_array(context, value)
    result = create_value(context, DOUBLE, 1, 2 + int(value.pages != 1), 1)
    if result.count:
        result.data[0], result.data[1], result.data[2] = value.rows, value.columns, value.pages
    return result


@native
def transpose(context: Context, value: Value) -> Value:
    value = require_array(context, value)
    if value.pages != 1:
        return fail(context)
    rows, columns, stride = value.rows, value.columns, value.stride
    if rows == 1 or columns == 1:
        return copy_value(context, value, columns, rows, 1)
    result = create_value(context, value.kind, columns, rows, 1)
    target, source = result.data, value.data
    for i in range(rows if result.count else 0):
        for j in range(columns):
            target[i * columns + j] = source[j * stride + i]
    return retain_items(context, result, value)


@native
def reshape(context: Context, value: Value, rows: int, columns: int, pages: int) -> Value:
    """Reshape `value` to `rows` x `columns` x `pages`.

    Either `rows` or `columns` may be -1, which represents ``[]``.
    """
    value = require_array(context, value)
    if rows < 0:
        rows = value.count // max(columns * pages, 1)
    elif columns < 0:
        columns = value.count // max(rows * pages, 1)
    if float(rows) * columns * pages != value.count or not value.count:
        return fail(context)
    return copy_value(context, value, rows, columns, pages)


@native
def squeeze(context: Context, value: Value) -> Value:
    value = require_array(context, value)
    if value.pages == 1 or (value.rows != 1 and value.columns != 1):
        return copy_value(context, value, value.rows, value.columns, value.pages)
    if value.rows == 1 and value.columns == 1:
        return copy_value(context, value, value.pages, 1, 1)
    return copy_value(context, value, value.rows * value.columns, value.pages, 1)


@native
def repeat_matrix(context: Context, value: Value, down: int, across: int, pages: int) -> Value:
    value = require_array(context, value)
    if value.pages != 1 or pages != 1:
        return fail(context)
    result = create_value(context, value.kind, value.rows * down, value.columns * across, 1)
    target = result.data
    for j in range(result.columns if result.count else 0):
        for _ in range(down):
            copy_words(target, value.data + j % value.columns * value.stride, value.rows)
            target += value.rows
    return retain_items(context, result, value)


@native
def concatenate_values(context: Context, parts: Pointer[Value], count: int, axis: int) -> Value:
    """Concatenate `count` `parts`, vertically if `axis` is 0 and horizontally if it is 1."""
    model, length, has_double = context.empty, 0, False
    for k in range(count):
        part = require_array(context, parts[k])
        has_double = has_double or part.kind == DOUBLE
        if part.pages != 1 or (not part.count and part.kind > LOGICAL):
            return fail(context)
        if part.count:
            if not model.count:
                model = part
            if (
                (part.rows != model.rows if axis else part.columns != model.columns)
                or (part.kind != model.kind and max(part.kind, model.kind) > LOGICAL)
                or (part.kind == STRUCT and not have_same_fields(part, model))
            ):
                return fail(context)
            length += part.columns if axis else part.rows
    for k in range(count):  # an empty part that is not 0x0 can add to the length
        part = parts[k]
        is_blank = part.kind == DOUBLE and not (part.rows | part.columns)
        if not (part.count or is_blank) and (not length or model.kind > LOGICAL):
            return fail(context)
    kind = DOUBLE if has_double and model.kind == LOGICAL else model.kind
    rows, columns = model.rows if axis else length, length if axis else model.columns
    result = create_value(context, kind, rows, columns, 1)
    target = result.data
    for k in range(count if result.count else 0):
        part = parts[k]
        if part.count:
            for j in range(part.columns):
                copy_words(target + j * rows, part.data + j * part.stride, part.rows)
            target += part.count if axis else part.rows
            result.depth = max(result.depth, part.depth)
    return retain_items(context, result, model)


@native
def concatenate_cell(context: Context, cell: Value, axis: int) -> Value:
    return concatenate_values(context, get_items(cell), cell.count, axis)


@native
def append(context: Context, slot: Pointer[Value], addition: Value, axis: int) -> None:
    """Execute ``x = [x; addition]`` or ``x = [x, addition]``, in amortized constant time."""
    old = slot[0]
    rows, columns = old.rows, old.columns
    if (
        old.kind == DOUBLE
        and old.count
        and addition.linear_limit
        and old.pages * addition.pages == 1
        and (addition.rows == rows if axis else addition.columns == columns)
    ):
        if axis:
            value = resize(context, slot, old, rows, columns + addition.columns, 1)
        else:
            value = resize(context, slot, old, rows + addition.rows, columns, 1)
        target = value.data + (columns * value.stride if axis else rows)
        for j in range(0 if context.has_failed else addition.columns):
            copy_words(target + j * value.stride, addition.data + j * addition.rows, addition.rows)
    elif addition.count or old.kind != DOUBLE or not old.count or addition.kind != DOUBLE:
        context.operands[0], context.operands[1] = old, addition
        assign_value(context, slot, concatenate_values(context, context.operands, 2, axis))
    elif addition.pages != 1:
        fail(context)


@native
def create_cell(context: Context, rows: int, columns: int) -> Value:
    """Return a `rows` x `columns` CELL of the operands, which are in row-major order."""
    result = create_value(context, CELL, rows, columns, 1)
    for k in range(result.count):
        item = context.operands[k]
        if item.depth >= MAX_DEPTH:
            return fail(context)
        assign_value(context, get_items(result) + (k % columns * rows + k // columns), item)
        result.depth = max(result.depth, item.depth + 1)
    return result


@native
def compare_text(context: Context, a: Value, b: Value) -> bool:
    """Return ``strcmp(a, b)``, or fail unless both are non-empty text."""
    if a.kind != TEXT or b.kind != TEXT or a.rows * a.pages != 1 or b.rows * b.pages != 1:
        fail(context)
        return False
    return are_equal(context, a, b)


@native
def are_equal(context: Context, a: Value, b: Value) -> bool:
    if max(a.kind, b.kind) > TEXT:
        fail(context)
    if context.has_failed or a.rows != b.rows or a.columns != b.columns or a.pages != b.pages:
        return False
    first, second = compact(a).data, compact(b).data
    for k in range(a.count):  # noqa: SIM110
        if first[k] != second[k]:
            return False
    return True
