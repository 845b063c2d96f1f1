"""Broadcasting for fused element-wise loops, and scalar functions with several cases."""

from typing import cast

from nnclone.jit.llvm.primitives import apply_intrinsic, native

from ....semantics.operators import EPSILON
from .construction import fill_array, is_integer
from .layout import ELEMENTS_PER_STATEMENT, LOGICAL, Context, Value
from .libc import fmod
from .memory import (
    copy_words,
    create_value,
    fail,
    is_unique,
    require_numbers,
    set_shape,
)


@native
def broadcast_size(context: Context, a: int, b: int) -> int:
    if a != b and a != 1 and b != 1:
        fail(context)
    return b if a == 1 else a


@native
def expand(context: Context, value: Value, rows: int, columns: int, pages: int) -> Value:
    result = create_value(context, value.kind, rows, columns, pages)
    if value.count == 1:
        return fill_array(result, value.data[0])
    target = result.data
    for k in range(pages if result.count else 0):
        for j in range(columns):
            index = min(k, value.pages - 1) * value.columns + min(j, value.columns - 1)
            if value.rows == rows:
                copy_words(target, value.data + index * rows, rows)
            else:
                number = value.data[index]
                for i in range(rows):
                    target[i] = number
            target += rows
    return result


@native
def prepare_elementwise(context: Context, count: int, kind: int, disposable: Value) -> Value:
    """Prepare `count` operands for an element-wise loop, and return the result array of `kind`.

    Each operand is broadcast to the common shape and replaced by the address of its data.
    `disposable` is reused as the result if it is unshared and has a compatible size.
    """
    operands = context.operands
    first = require_numbers(context, operands[0])
    rows, columns, pages = first.rows, first.columns, first.pages
    needs_expansion = False
    for k in range(1, count):
        value = require_numbers(context, operands[k])
        if (value.rows ^ rows) | (value.columns ^ columns) | (value.pages ^ pages):
            rows = broadcast_size(context, rows, value.rows)
            columns = broadcast_size(context, columns, value.columns)
            pages = broadcast_size(context, pages, value.pages)
            needs_expansion = True
    size = rows * columns * pages
    for k in range(count):
        value = operands[k]
        if needs_expansion and value.count != size:
            value = expand(context, value, rows, columns, pages)
        operands[k] = cast(Value, value.data)
    is_reusable = is_unique(disposable) and disposable.kind <= LOGICAL
    if is_reusable and 0 < size == disposable.count and not context.has_failed:
        set_shape(disposable, kind, rows, columns, pages)
        context.poll_budget -= size // ELEMENTS_PER_STATEMENT
        return disposable
    return create_value(context, kind, rows, columns, pages)


@native
def is_true(context: Context, value: Value) -> bool:
    """Return the truth value of `value` as the condition of an ``if`` statement."""
    value = require_numbers(context, value)
    result = value.count > 0
    for k in range(value.count):
        if value.data[k] != value.data[k]:
            fail(context)
        result &= value.data[k] != 0
    context.poll_budget -= value.count // ELEMENTS_PER_STATEMENT
    return result


@native
def unbox_number(context: Context, value: Value) -> float:
    """Return the only element of the double or logical array `value`, or fail."""
    if value.kind > LOGICAL or value.count != 1:
        fail(context)
        return 0.0
    return value.data[0]


@native
def compute_remainder(a: float, b: float) -> float:
    """Return ``rem(a, b)``."""
    if abs(a) < 2.0**53 and 1 <= abs(b) < 2.0**53 and a == int(a) and b == int(b):
        return apply_intrinsic("copysign", float(int(abs(a)) % int(abs(b))), a)
    return 0.0 if is_near_multiple(a, b) else fmod(a, b)


@native
def is_near_multiple(a: float, b: float) -> bool:
    quotient = a / b
    distance = abs(quotient - apply_intrinsic("rint", quotient))
    return not is_integer(b) and distance < EPSILON * abs(quotient)


@native
def compute_modulus(a: float, b: float) -> float:
    """Return ``mod(a, b)``."""
    if not b:
        return a
    result = compute_remainder(a, b)
    if not result:
        return 0.0 if b > 0 or is_near_multiple(a, b) else -0.0
    return result + b if (result < 0) != (b < 0) else result
