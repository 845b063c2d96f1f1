"""Ranges, as `range`, `numpy.arange` or `numpy.linspace` where these give the same values."""

import math
from dataclasses import replace

import numpy as np

from ....analysis import ir
from ....semantics.registry import get_builtin
from ..code import VECTORS, Code, DType, Form, add_constant, create_integer, format_call
from ..context import Context
from ..conversion import convert, to_argument, to_int
from ..names import mark_matlab

MAX_CHECKED_COUNT = 10**6


def _emit_limit(cx: Context, node: ir.Expression) -> Code:
    """Return the limit `node`; ``n - 1`` becomes ``int(n) - 1``, so that constants fold."""
    code, (base, offset) = cx.emit(node), ir.split_offset(node)
    if base and offset and code.dtype != DType.INT and code.type.is_integer:
        operand = cx.emit(base)
        if operand.form is Form.SCALAR and operand.is_number and operand.type.is_integer:
            return replace(add_constant(to_int(operand), offset), type=code.type)
    return code


def _floor_last(cx: Context, node: ir.Range, last: Code) -> Code | None:
    """Return `last` as the int at which the ascending range `node` ends."""
    if last.form in VECTORS and cx.prove(lambda x: not x.may_be_empty, node.last):
        last = convert(last, Form.SCALAR)  # MATLAB reads the first element
    if last.form is Form.SCALAR and (last.dtype == DType.INT or last.type.is_integer):
        return to_int(last)
    # The tolerance depends on a negative `first`, and an empty `last` gives 0.
    if last.form is not Form.SCALAR and cx.types[node.first].bounds.low < 1:
        return None
    if not cx.prove(lambda x: x.bounds.low >= 0, node.first):
        return None
    text = format_call(mark_matlab("floor_limit"), last)
    return Code(text, Form.SCALAR, DType.INT, type=last.type, is_pure=last.is_pure)


def emit_integer_limits(
    cx: Context, node: ir.Range, is_index: bool = False
) -> tuple[Code, Code, Code] | None:
    """Return the first, step and last values of the range `node` as ints, if its elements are.

    If `is_index` is true, the last value may be a call that floors a fractional limit.
    """
    first, last = _emit_limit(cx, node.first), _emit_limit(cx, node.last)
    step = cx.emit(node.step) if node.step else create_integer(1)
    if not all(x.is_number for x in (first, step, last)) or last.text == "np.inf":
        return None
    if step.type.bounds.contains(0) or not all(
        x.form is Form.SCALAR and (x.dtype == DType.INT or x.type.is_integer) for x in (first, step)
    ):
        return None
    is_ascending = step.type.bounds.low > 0
    # MATLAB allows for rounding in the last step, which a quotient of ints does not need.
    is_ratio = not last.dtype & ~(DType.INT | DType.RATIO)
    is_floored = last.quotient or first.type.bounds.low >= 1  # `int` rounds a negative up
    is_integer = last.dtype == DType.INT or last.type.is_integer
    if last.form is Form.SCALAR and (is_integer or (is_ratio and is_floored and is_ascending)):
        return to_int(first), to_int(step), to_int(last)
    floor = _floor_last(cx, node, last) if is_index and is_ascending else None
    return (to_int(first), to_int(step), floor) if floor else None


def format_range_arguments(first: Code, step: Code, last: Code) -> list[Code]:
    """Return the arguments of ``range`` from `first` to `last` inclusive, by `step`."""
    stop = add_constant(last, 1 if step.type.bounds.low > 0 else -1)
    if step.integer != 1:
        return [first, stop, step]
    return [stop] if first.integer == 0 else [first, stop]


def format_arange(first: Code, step: Code, last: Code) -> Code:
    text = format_call("np.arange", *format_range_arguments(first, step, last))
    is_pure = all(x.is_pure for x in (first, step, last))
    return Code(text, Form.ROW, DType.INT, is_numpy=True, is_pure=is_pure)


def format_exact_linspace(name: str, arguments: list[Code], first: Code, last: Code) -> Code | None:
    """Return a `numpy.linspace` call, if it is bit-identical to the builtin `name` on `arguments`.

    All `arguments` must be constants.
    """
    values = [value for x in arguments if (value := x.type.constant) is not None]
    if len(values) < len(arguments) or not all(map(math.isfinite, values)):
        return None
    count = values[-1] if name == "linspace" else values[-1] - values[0]
    if name == "colon" and len(values) == 3:
        count /= values[1] or math.inf
    if not 1 < count < MAX_CHECKED_COUNT:
        return None
    expected = np.ravel(get_builtin(name)(*values))
    if not np.array_equal(
        np.linspace(first.type.constant or 0, last.type.constant or 0, len(expected)), expected
    ):
        return None
    return Code(
        format_call("np.linspace", first, last, len(expected)), Form.ROW, DType.FLOAT, is_numpy=True
    )


def emit_range(cx: Context, node: ir.Range) -> Code:
    if limits := emit_integer_limits(cx, node):
        if limits[0].integer is not None and limits[0].integer == limits[2].integer:
            return limits[0]
        return format_arange(*limits)
    codes = list(map(cx.emit, node.limits))
    if spacing := format_exact_linspace("colon", codes, codes[0], codes[-1]):
        return spacing
    if all(x.is_number for x in codes):
        text = format_call(mark_matlab("colon"), *map(to_argument, codes))
        is_pure = all(x.is_pure for x in codes)
        return Code(text, Form.ROW, DType.FLOAT, is_numpy=True, is_pure=is_pure)
    arguments = map(to_argument, codes)
    return Code(format_call(mark_matlab("simplify"), format_call(mark_matlab("colon"), *arguments)))
