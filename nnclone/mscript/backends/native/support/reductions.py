"""Sums, extrema, searches and sorting. A `dimension` of 0 selects the default dimension."""

from nnclone.jit.llvm.primitives import (
    LANE_COUNT,
    Pointer,
    apply_intrinsic,
    get_lane,
    load_vector,
    native,
)

from .indexing import count_nonzero, find_nonzero, get_extent
from .layout import DOUBLE, ELEMENTS_PER_STATEMENT, LOGICAL, Context, Value
from .memory import (
    box_number,
    create_like,
    create_value,
    fail,
    get_integers,
    require_numbers,
)
from .products import compute_dot

SUM, MEAN, PRODUCT, ANY, ALL, MAXIMUM, MINIMUM = range(7)
PAIRWISE_BLOCK_SIZE = 128


@native
def sum_pairwise(x: Pointer[float], count: int) -> float:
    """Sum `count` elements of `x` in NumPy's pairwise order, so that the results are identical."""
    if count > PAIRWISE_BLOCK_SIZE:
        half = count // 16 * 8
        return sum_pairwise(x, half) + sum_pairwise(x + half, count - half)
    total, k = 0.0, 0
    if count >= 8:
        low, high, k = load_vector(x), load_vector(x + LANE_COUNT), 8
        while k + 8 <= count:
            low += load_vector(x + k)
            high += load_vector(x + k + LANE_COUNT)
            k += 8
        total += (get_lane(low, 0) + get_lane(low, 1)) + (get_lane(low, 2) + get_lane(low, 3))
        total += (get_lane(high, 0) + get_lane(high, 1)) + (get_lane(high, 2) + get_lane(high, 3))
    while k < count:
        total += x[k]
        k += 1
    return total


@native
def choose_axis(context: Context, value: Value, dimension: int) -> int:
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    if not 0 <= dimension <= 3:
        fail(context)
    elif dimension:
        return dimension - 1
    return 0 if value.rows != 1 else 1 if value.columns != 1 else 2 if value.pages != 1 else 0


@native
def get_axis_step(value: Value, axis: int) -> int:
    return 1 if axis == 0 else value.rows if axis == 1 else value.rows * value.columns


@native
def create_reduced(context: Context, kind: int, value: Value, axis: int) -> Value:
    rows, columns = 1 if axis == 0 else value.rows, 1 if axis == 1 else value.columns
    return create_value(context, kind, rows, columns, 1 if axis == 2 else value.pages)


@native
def reduce_line(operation: int, x: Pointer[float], step: int, count: int) -> float:
    if operation <= MEAN and step == 1:
        result = sum_pairwise(x, count)
    else:
        result = float((operation == PRODUCT) | (operation == ALL))
        for k in range(count):
            number = x[k * step]
            if operation <= MEAN:
                result += number
            elif operation == PRODUCT:
                result *= number
            elif operation == ANY:
                result = 1.0 if abs(number) > 0 else result
            else:
                result = 0.0 if number == 0 else result
    return result / count if operation == MEAN else result


@native
def reduce_array(context: Context, operation: int, value: Value, dimension: int) -> Value:
    value = require_numbers(context, value)
    kind = LOGICAL if operation >= ANY else DOUBLE
    if not dimension and not (value.rows | value.columns) and value.pages == 1:
        return box_number(context, kind, reduce_line(operation, value.data, 1, 0))
    axis = choose_axis(context, value, dimension)
    step, length = get_axis_step(value, axis), get_extent(context, value, axis, 3)
    result = create_reduced(context, kind, value, axis)
    target, source = result.data, value.data
    for j in range(result.count // max(step, 1)):
        if operation == SUM and step > 1:  # whole columns at a time, for locality
            for i in range(step):
                target[i] = 0.0
            for k in range(length):
                for i in range(step):
                    target[i] += source[(j * length + k) * step + i]
        else:
            for i in range(step):
                target[i] = reduce_line(operation, source + (j * length * step + i), step, length)
        target += step
    return result


@native
def find_extremes(context: Context, operation: int, value: Value, dimension: int) -> Value:
    """Return the maximum or minimum of `value` along `dimension`, as `operation` selects.

    The indices are stored in the first operand.
    """
    value = require_numbers(context, value)
    if not value.count:
        fail(context)
    axis = choose_axis(context, value, dimension)
    step, length = get_axis_step(value, axis), get_extent(context, value, axis, 3)
    result = create_reduced(context, value.kind, value, axis)
    indices = context.operands[0] = create_like(context, DOUBLE, result)
    sign = 1.0 if operation == MAXIMUM else -1.0
    for j in range(indices.count // max(step, 1)):
        for i in range(step):
            x, index = value.data + (j * length * step + i), 0
            while index < length and x[index * step] != x[index * step]:
                index += 1
            index = index if index < length else 0
            best = x[index * step] * sign
            for k in range(index + 1, length):
                if x[k * step] * sign > best:
                    best, index = x[k * step] * sign, k
            result.data[j * step + i], indices.data[j * step + i] = x[index * step], index + 1.0
    return result


@native
def accumulate_sum(context: Context, value: Value, dimension: int) -> Value:
    value = require_numbers(context, value)
    axis = choose_axis(context, value, dimension)
    step, length = get_axis_step(value, axis), get_extent(context, value, axis, 3)
    result = create_like(context, DOUBLE, value)
    for k in range(result.count):
        is_first = k // step % length == 0
        result.data[k] = value.data[k] if is_first else result.data[k - step] + value.data[k]
    return result


@native
def require_vector(context: Context, value: Value) -> Value:
    value = require_numbers(context, value)
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    is_vector = value.pages == 1 and (value.rows == 1 or value.columns == 1)
    return value if is_vector and value.count else fail(context)


@native
def compute_norm(context: Context, vector: Value) -> float:
    vector = require_vector(context, vector)
    return apply_intrinsic("sqrt", compute_dot(vector.data, vector.data, vector.count))


@native
def sum_products(context: Context, a: Value, b: Value) -> float:
    a, b = require_vector(context, a), require_vector(context, b)
    if a.count != b.count:
        fail(context)
        return 0.0
    return compute_dot(a.data, b.data, a.count)


@native
def sum_finite_squares(context: Context, value: Value) -> float:
    value = require_numbers(context, value)
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    total = compute_dot(value.data, value.data, value.count)
    if total - total != 0:
        fail(context)
    return total


@native
def count_true(context: Context, value: Value) -> int:
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    return count_nonzero(require_numbers(context, value))


@native
def find_indices(context: Context, value: Value, max_count: int, is_last: bool) -> Value:
    value = require_numbers(context, value)
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    indices = find_nonzero(context, value)
    if max_count < 1:
        return fail(context)
    count = min(indices.count, max_count)
    rows, columns = min(indices.rows, max_count), min(indices.columns, max_count)
    result = create_value(context, DOUBLE, rows, columns, 1)
    source = get_integers(indices) + (indices.count - count if is_last else 0)
    for k in range(result.count):
        result.data[k] = source[k] + 1.0
    return result


@native
def sort_vector(context: Context, vector: Value, is_descending: bool) -> Value:
    """Return `vector` sorted stably, and leave the indices in the first operand."""
    vector = require_vector(context, vector)
    result = create_like(context, vector.kind, vector)
    indices = context.operands[0] = create_like(context, DOUBLE, vector)
    count = indices.count
    x, source, target = vector.data, get_integers(result), get_integers(indices)
    for k in range(count):
        source[k] = k
    width = 1
    while width < count:
        start = 0
        while start < count:
            middle, stop = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for k in range(start, stop):
                takes_right = left == middle
                if left < middle and right < stop:
                    a, b = x[source[left]], x[source[right]]
                    if is_descending:
                        a, b = b, a
                    takes_right = (b < a) | ((a != a) & (b == b))  # NaN is the largest
                target[k] = source[right if takes_right else left]
                right += int(takes_right)
                left += int(not takes_right)
            start = stop
        source, target, width = target, source, 2 * width
        context.poll_budget -= count // ELEMENTS_PER_STATEMENT
    for k in range(count):
        index = source[k]
        result.data[k], indices.data[k] = x[index], index + 1.0
    return result
