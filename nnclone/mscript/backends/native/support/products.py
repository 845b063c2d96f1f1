"""Matrix products: computed directly for small matrices, and by NumPy's BLAS otherwise."""

from nnclone.jit.llvm.primitives import (
    LANE_COUNT,
    Pointer,
    Vector,
    get_lane,
    load_vector,
    native,
    store_vector,
)

from .construction import transpose
from .layout import DOUBLE, ELEMENTS_PER_STATEMENT, MULTIPLY, Context, Value
from .memory import create_like, create_value, fail, request_python, require_numbers

# Multiplications from which BLAS repays the call to Python.
MIN_BLAS_MATRIX_WORK, MIN_BLAS_VECTOR_WORK = 60_000, 1_000_000
TRANSPOSE_LEFT, TRANSPOSE_RIGHT = 1, 2


@native
def compute_dot(a: Pointer[float], b: Pointer[float], count: int) -> float:
    total, k = 0.0, 0
    if count >= 2 * LANE_COUNT:
        even = odd = Vector(0.0)
        while k + 2 * LANE_COUNT <= count:
            even += load_vector(a + k) * load_vector(b + k)
            odd += load_vector(a + k + LANE_COUNT) * load_vector(b + k + LANE_COUNT)
            k += 2 * LANE_COUNT
        even += odd
        total = (get_lane(even, 0) + get_lane(even, 2)) + (get_lane(even, 1) + get_lane(even, 3))
    while k < count:
        total += a[k] * b[k]
        k += 1
    return total


@native
def combine_columns(
    target: Pointer[float], a: Pointer[float], rows: int, b: Pointer[float], step: int, count: int
) -> None:
    """Set ``target = a * b``, for the `count` elements of `b` that are `step` apart.

    The last vector may overrun `target`, so the columns of a result must be computed in order.
    """
    i = 0
    while rows - i > 3 * LANE_COUNT:
        first = second = third = fourth = Vector(0.0)
        for k in range(count):
            source, factor = a + (k * rows + i), b[k * step]
            first += load_vector(source) * factor
            second += load_vector(source + LANE_COUNT) * factor
            third += load_vector(source + 2 * LANE_COUNT) * factor
            fourth += load_vector(source + 3 * LANE_COUNT) * factor
        store_vector(target + i, first)
        store_vector(target + i + LANE_COUNT, second)
        store_vector(target + i + 2 * LANE_COUNT, third)
        store_vector(target + i + 3 * LANE_COUNT, fourth)
        i += 4 * LANE_COUNT
    while i < rows:
        first = Vector(0.0)
        for k in range(count):
            first += load_vector(a + (k * rows + i)) * b[k * step]
        store_vector(target + i, first)
        i += LANE_COUNT


@native
def multiply_outer(result: Value, column: Pointer[float], row: Pointer[float]) -> None:
    rows = result.rows
    if rows == 1:
        rows, column, row = result.columns, row, column
    target = result.data
    for j in range(result.count // rows):
        factor = row[j]
        for i in range(0, rows, LANE_COUNT):
            store_vector(target + i, load_vector(column + i) * factor + 0.0)  # as a sum from +0
        target += rows


@native
def scale_array(context: Context, value: Value, factor: float, is_transposed: bool) -> Value:
    if is_transposed:
        value = transpose(context, value)
    result = create_like(context, DOUBLE, value)
    for k in range(0, result.count, LANE_COUNT):
        store_vector(result.data + k, load_vector(value.data + k) * factor)
    return result


@native
def multiply_matrices(context: Context, a: Value, b: Value, transposes: int) -> Value:
    """Return ``a * b``, after transposing the operands whose bits are set in `transposes`."""
    a, b = require_numbers(context, a), require_numbers(context, b)
    is_left, is_right = bool(transposes & TRANSPOSE_LEFT), bool(transposes & TRANSPOSE_RIGHT)
    if a.count == 1:
        return scale_array(context, b, a.data[0], is_right)
    if b.count == 1:
        return scale_array(context, a, b.data[0], is_left)
    rows, inner = a.columns if is_left else a.rows, a.rows if is_left else a.columns
    columns = b.rows if is_right else b.columns
    if inner != (b.columns if is_right else b.rows) or a.pages != 1 or b.pages != 1:
        return fail(context)
    result = create_value(context, DOUBLE, rows, columns, 1)
    if not result.count:
        return result
    operation_count = result.count * inner
    context.poll_budget -= operation_count // ELEMENTS_PER_STATEMENT
    if inner == 1:
        multiply_outer(result, a.data, b.data)
    elif operation_count >= (
        MIN_BLAS_VECTOR_WORK if min(rows, columns) == 1 else MIN_BLAS_MATRIX_WORK
    ):
        context.operands[0], context.operands[1], context.operands[2] = a, b, result
        request_python(context, MULTIPLY, transposes)
    elif rows == 1 and is_right and columns > 1:
        combine_columns(result.data, b.data, columns, a.data, 1, inner)
    elif (is_left or rows == 1) and (columns == 1 or not is_right):
        for j in range(columns):
            for i in range(rows):
                product = compute_dot(a.data + i * inner, b.data + j * inner, inner)
                result.data[j * rows + i] = product
    else:
        if is_left:
            a = transpose(context, a)
        step, column_step = columns if is_right else 1, 1 if is_right else inner
        for j in range(0 if context.has_failed else columns):
            column = b.data + j * column_step
            combine_columns(result.data + j * rows, a.data, rows, column, step, inner)
    return result
