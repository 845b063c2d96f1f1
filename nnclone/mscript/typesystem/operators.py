"""The result types of operators and ranges. Each rule assumes that its operation succeeds."""

import math
from collections.abc import Callable

from .bounds import (
    ANY_SIZE,
    MAX_SIZE,
    NON_NEGATIVE,
    ONE,
    UNBOUNDED,
    Bounds,
    convert_to_size,
    enclose_values,
    intersect_sizes,
    join_bounds,
    shift_bounds,
)
from .types import (
    ARRAYS,
    CHAR,
    DOUBLE,
    INTEGERS,
    LOGICAL_ARRAY,
    LOGICAL_SCALAR,
    NUMERIC,
    PROMOTED_TO_DOUBLE,
    SCALAR_SHAPE,
    STRING,
    UNKNOWN,
    Shape,
    Type,
    create_class_type,
    create_logical_type,
    create_number_type,
    get_truth_value,
    is_text_type,
    join_all_types,
    pad_shape,
)

COMPARISONS = ("<", "<=", ">", ">=", "==", "~=")
type ElementRule = Callable[[Type, Type], Type]


def _broadcast_size(a: Bounds, b: Bounds) -> Bounds:
    if a.constant == 1 or b.constant == 1:
        return b if a.constant == 1 else a
    if a.is_equal_to(b) or not (a.contains(1) or b.contains(1)):
        return intersect_sizes(a, b)
    if a.contains(1) and b.contains(1):
        return join_bounds(a, b)
    return b if a.contains(1) else a


def broadcast_shapes(a: Shape | None, b: Shape | None) -> Shape | None:
    """Return the result shape of the implicit expansion of `a` and `b`."""
    if a is None or b is None:
        return None
    rank = max(len(a), len(b))
    return tuple(map(_broadcast_size, pad_shape(a, rank), pad_shape(b, rank), strict=True))


def promote_classes(*operands: Type) -> frozenset[str]:
    """Return the result classes of arithmetic on the numeric `operands`.

    Integer classes take precedence over single, and single over double.
    """
    if certain := [x.classes for x in operands if x.classes <= INTEGERS]:
        return certain[0]
    classes = frozenset().union(*(x.classes for x in operands)) - PROMOTED_TO_DOUBLE
    return classes | DOUBLE if all(x.classes & PROMOTED_TO_DOUBLE for x in operands) else classes


def apply_element_rule(rule: ElementRule, a: Type, b: Type) -> Type:
    """Return the type of an element-wise operation on `a` and `b`; `rule` handles real doubles."""
    if not (a.is_numeric and b.is_numeric):
        return UNKNOWN
    shape, classes = broadcast_shapes(a.shape, b.shape), promote_classes(a, b)
    if not (a.is_real and b.is_real):
        return create_class_type(classes, shape, is_real=False)
    result = rule(a, b)
    if classes == DOUBLE:
        return result._replace(shape=shape)
    return create_class_type(classes, shape, result.is_real)


def create_real_type(bounds: Bounds, is_integer: bool, may_be_nan: bool) -> Type:
    return Type(DOUBLE, None, True, is_integer, may_be_nan, bounds)


def _negate(a: Type) -> Type:
    return create_real_type(Bounds(-a.bounds.high, -a.bounds.low), a.is_integer, a.may_be_nan)


def _add(a: Type, b: Type) -> Type:
    for value, offset in ((a, b.bounds), (b, a.bounds)):
        if (a.is_integer and b.is_integer and not (a.may_be_nan or b.may_be_nan)) and (
            offset.constant is not None and abs(offset.low) < MAX_SIZE
        ):
            return create_real_type(shift_bounds(value.bounds, int(offset.low)), True, False)
    x, y = a.bounds, b.bounds
    may_cancel = math.isnan(x.low + y.high) or math.isnan(x.high + y.low)
    bounds = enclose_values(x.low + y.low, x.high + y.high)
    return create_real_type(
        bounds, a.is_integer and b.is_integer, a.may_be_nan or b.may_be_nan or may_cancel
    )


def _subtract(a: Type, b: Type) -> Type:
    return _add(a, _negate(b))


def _multiply(a: Type, b: Type) -> Type:
    corners = (x * y if x and y else 0.0 for x in a.bounds[:2] for y in b.bounds[:2])
    may_be_nan = any(
        x.may_be_nan or (x.bounds.contains(0) and not y.is_finite) for x, y in ((a, b), (b, a))
    )
    return create_real_type(enclose_values(*corners), a.is_integer and b.is_integer, may_be_nan)


def _divide(a: Type, b: Type) -> Type:
    if b.bounds.contains(0):
        return create_real_type(UNBOUNDED, False, True)  # 1 / -0 is -Inf, so no sign is known
    corners = [x / y for x in a.bounds[:2] for y in b.bounds[:2]]
    bounds = enclose_values(*corners)
    if bounds == UNBOUNDED and min(a.bounds.low, b.bounds.low) >= 0:
        bounds = NON_NEGATIVE
    may_be_nan = a.may_be_nan or b.may_be_nan or any(map(math.isnan, corners))
    is_integer = bounds.constant is not None and bounds.low.is_integer()
    return create_real_type(bounds, is_integer, may_be_nan)


def _raise_to_power(a: Type, b: Type) -> Type:
    if not b.is_integer and a.bounds.low < 0:
        return Type(DOUBLE)
    exponent, may_be_nan = b.bounds.constant, a.may_be_nan or b.may_be_nan
    is_integer = a.is_integer and b.is_integer and b.bounds.low >= 0
    if exponent == 2:
        low, high = a.bounds[:2]
        magnitude = a._replace(bounds=Bounds(max(low, -high, 0.0), max(high, -low)))
        return _multiply(magnitude, magnitude)._replace(may_be_nan=may_be_nan)
    if is_integer and a.bounds.low >= 1 and b.bounds.high * math.log2(a.bounds.high) <= 53:
        bounds = Bounds(a.bounds.low**b.bounds.low, a.bounds.high**b.bounds.high)
    elif a.bounds.low > 0 or (a.bounds.low == 0 and b.bounds.low >= 0):
        bounds = NON_NEGATIVE
    else:
        bounds = NON_NEGATIVE if exponent is not None and exponent % 2 == 0 else UNBOUNDED
    return create_real_type(bounds, is_integer, may_be_nan)


ELEMENT_RULES: dict[str, ElementRule] = {
    "+": _add,
    "-": _subtract,
    ".*": _multiply,
    "./": _divide,
    ".\\": lambda a, b: _divide(b, a),
    ".^": _raise_to_power,
}


def _compare(operator: str, a: Type, b: Type) -> Type:
    if not (a.is_numeric and b.is_numeric):
        return LOGICAL_ARRAY  # strings, categories and dates compare text as one element
    is_exact = a.classes | b.classes <= PROMOTED_TO_DOUBLE and not (a.may_be_nan or b.may_be_nan)
    if not (is_exact and a.is_real_scalar and b.is_real_scalar):
        return LOGICAL_ARRAY.with_shape(broadcast_shapes(a.shape, b.shape))
    x, y = a.bounds, b.bounds
    is_possible = {
        "<": x.low < y.high,
        ">": x.high > y.low,
        "=": x.low <= y.high and y.low <= x.high,
    }
    accepted = "<>" if operator == "~=" else operator
    outcomes = {relation in accepted for relation, possible in is_possible.items() if possible}
    return create_logical_type(outcomes.pop() if len(outcomes) == 1 else None)


def _infer_matrix_result(a: Type, b: Type, shape: Shape | None, is_integer: bool = False) -> Type:
    result = create_class_type(promote_classes(a, b), shape, a.is_real and b.is_real)
    return result._replace(is_integer=True) if is_integer and result.is_real else result


def _infer_matrix_operation(operator: str, a: Type, b: Type) -> Type:
    """Return the type of the matrix product or division `operator` applied to `a` and `b`.

    The operation is element-wise for a scalar operand.
    """
    rule = ELEMENT_RULES[f".{operator}"]
    scaling_operands = {"*": (a, b), "/": (b,), "\\": (a,)}[operator]
    if any(x.is_scalar for x in scaling_operands) or not (a.is_numeric and b.is_numeric):
        return apply_element_rule(rule, a, b)
    is_integer = operator == "*" and a.is_integer and b.is_integer
    if a.matrix_shape is None or b.matrix_shape is None:
        return _infer_matrix_result(a, b, None, is_integer)
    row_count, left_inner = a.matrix_shape[:: -1 if operator == "\\" else 1]
    right_inner, column_count = b.matrix_shape[:: -1 if operator == "/" else 1]
    shapes: list[Shape | None] = [(row_count, column_count)]
    if not left_inner.is_equal_to(right_inner):  # otherwise scaling gives the same shape
        if operator != "/" and a.may_be_scalar:
            shapes.append(b.shape)
        if operator != "\\" and b.may_be_scalar:
            shapes.append(a.shape)
    return join_all_types(_infer_matrix_result(a, b, shape, is_integer) for shape in shapes)


def infer_binary(operator: str, a: Type, b: Type) -> Type:
    if (
        operator == "+"
        and STRING in (a.classes, b.classes)
        and all((x.is_scalar and x.classes <= STRING | DOUBLE) or is_text_type(x) for x in (a, b))
    ):
        return Type(STRING, SCALAR_SHAPE)
    if operator in ELEMENT_RULES:
        return apply_element_rule(ELEMENT_RULES[operator], a, b)
    if operator in COMPARISONS:
        return _compare(operator, a, b)
    if operator in ("&", "|"):
        return LOGICAL_ARRAY.with_shape(broadcast_shapes(a.shape, b.shape))
    if operator != "^":
        return _infer_matrix_operation(operator, a, b)
    # A vector is square only if it is a scalar.
    a, b = (x.with_shape(SCALAR_SHAPE) if x.shape_class in ("row", "column") else x for x in (a, b))
    if (a.is_scalar and b.is_scalar) or not (a.is_numeric and b.is_numeric):
        return apply_element_rule(_raise_to_power, a, b)
    is_real = a.is_real and b.is_real_scalar and b.is_integer and b.is_finite
    return create_class_type(promote_classes(a, b), broadcast_shapes(a.shape, b.shape), is_real)


def infer_unary(operator: str, a: Type) -> Type:
    if operator == "~":
        truth = get_truth_value(a)
        return (
            LOGICAL_ARRAY.with_shape(a.shape) if truth is None else create_logical_type(not truth)
        )
    if operator == "-":
        return apply_element_rule(lambda x, _: _negate(x), a, create_number_type(0))
    if operator == "+":
        return infer_binary("+", a, create_number_type(0))
    if not a.classes <= ARRAYS:
        return UNKNOWN
    row_count, column_count = a.shape[:2] if a.shape else (ANY_SIZE, ANY_SIZE)
    return a.with_shape((column_count, row_count))


def infer_short_circuit(operator: str, a: Type, b: Type | None) -> Type:
    """Return the type of ``a && b`` or ``a || b``; `b` is None if it cannot be evaluated."""
    decisive = operator == "||"
    if b is None or decisive in (get_truth_value(a), get_truth_value(b)):
        return create_logical_type(decisive)
    is_known = None not in (get_truth_value(a), get_truth_value(b))
    return create_logical_type(not decisive) if is_known else LOGICAL_SCALAR


def _count_range(first: Type, step: Type, last: Type) -> Bounds:
    if not all(x.is_real_scalar and not x.may_be_nan for x in (first, step, last)):
        return ANY_SIZE
    if step.constant == 1 and first.is_finite and first.is_integer:
        if first.constant == 1 or (first.constant is not None and last.is_integer):
            return convert_to_size(shift_bounds(last.bounds, 1 - int(first.constant)))
        start, stop = first.bounds.equals, last.bounds.equals
        if (
            start
            and stop
            and start.symbol == stop.symbol
            and last.is_integer
            and min(first.bounds.low, last.bounds.low) >= 1
        ):
            count = float(max(stop.offset - start.offset + 1, 0))
            return Bounds(count, count)
    steps = _divide(_subtract(last, first), step).bounds
    # One element of slack each way allows for rounding in the last step.
    is_exact = first.is_integer and step.is_integer and last.is_integer
    low = steps.low + 1 if is_exact or 0 < steps.low < 1 else steps.low
    high = steps.high + 1
    if is_exact and math.isfinite(high):
        high = float(math.floor(high))
    return convert_to_size(Bounds(low, high))


def infer_range(first: Type, step: Type, last: Type) -> Type:
    """Return the type of ``first:step:last``."""
    limits = first, step, last
    if not all(x.is_numeric for x in limits):
        return UNKNOWN  # dates form ranges too
    shape = ONE, _count_range(*limits)
    classes = promote_classes(*limits)
    if "char" in first.classes & last.classes:
        classes |= CHAR
    if classes != DOUBLE or not all(x.is_real for x in limits):
        return create_class_type(classes & NUMERIC, shape, is_real=True)
    is_integer = first.is_integer and step.is_integer
    bounds = join_bounds(first.bounds, last.bounds).drop_terms()
    high = last.bounds.high
    if is_integer and not last.is_integer and math.isfinite(high):
        high = float(math.ceil(high))
    if step.bounds.low > 0:
        upper = (last.bounds.equals or last.bounds.at_most) if is_integer else None
        bounds = Bounds(first.bounds.low, max(high, first.bounds.low), at_most=upper)
    elif step.bounds.high < 0 and (last.is_integer or not is_integer):
        upper = (first.bounds.equals or first.bounds.at_most) if is_integer else None
        bounds = Bounds(min(last.bounds.low, first.bounds.high), first.bounds.high, at_most=upper)
    elif is_integer:
        bounds = UNBOUNDED
    may_be_nan = step.may_be_nan or last.may_be_nan or not (first.is_finite and step.is_finite)
    return Type(DOUBLE, shape, True, is_integer, may_be_nan, bounds)
