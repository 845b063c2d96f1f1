"""Type rules of the element-wise functions."""

import math
from collections.abc import Callable

from ...typesystem.bounds import NON_NEGATIVE, UNBOUNDED, Bounds, enclose_values
from ...typesystem.operators import (
    ElementRule,
    apply_element_rule,
    create_real_type,
    infer_binary,
    infer_range,
    infer_unary,
)
from ...typesystem.types import (
    DOUBLE,
    LOGICAL_ARRAY,
    PROMOTED_TO_DOUBLE,
    Type,
    create_class_type,
    create_number_type,
)
from ..traits import Rule
from .arrays import Types
from .factories import map_elements

SIGNED_UNIT = Bounds(-1.0, 1.0)


def map_reals(infer_real: Callable[[Type], Type], is_always_real: bool = False) -> Rule:
    """Return the type rule of a unary element-wise function; `infer_real` handles real doubles."""

    def infer_mapped(arguments: Types, result_count: int) -> Types:
        if len(arguments) != 1 or not arguments[0].is_numeric or result_count > 1:
            return []
        (x,) = arguments
        result = infer_real(x) if x.is_real else Type(DOUBLE, is_real=is_always_real)
        if x.classes <= PROMOTED_TO_DOUBLE:
            return [result._replace(shape=x.shape)]
        return [create_class_type(x.classes | DOUBLE, x.shape, result.is_real)]

    return infer_mapped


def map_onto(
    image: Bounds = UNBOUNDED, domain: Bounds = UNBOUNDED, *, is_periodic: bool = False
) -> Rule:
    """Return the rule of a function that maps `domain` into `image`, and is complex elsewhere."""

    def infer_real(x: Type) -> Type:
        if x.bounds.low < domain.low or x.bounds.high > domain.high:
            return Type(DOUBLE)
        return create_real_type(image, False, not x.is_finite if is_periodic else x.may_be_nan)

    return map_reals(infer_real)


def round_between(round_low: Callable[[float], int], round_high: Callable[[float], int]) -> Rule:
    def infer_real(x: Type) -> Type:
        if x.is_integer:
            return create_real_type(x.bounds, True, x.may_be_nan)
        limits = zip((round_low, round_high), x.bounds[:2], strict=True)
        low, high = (float(convert(v)) if math.isfinite(v) else v for convert, v in limits)
        return create_real_type(Bounds(low, high), True, x.may_be_nan)

    return map_reals(infer_real)


def _infer_real_abs(x: Type) -> Type:
    low, high = x.bounds[:2]
    return create_real_type(
        Bounds(max(low, -high, 0.0), max(high, -low)), x.is_integer, x.may_be_nan
    )


def infer_abs(arguments: Types, result_count: int) -> Types:
    results = map_reals(_infer_real_abs, is_always_real=True)(arguments, result_count)
    return [x._replace(bounds=NON_NEGATIVE) if x.bounds.low < 0 else x for x in results]


def _infer_real_sqrt(x: Type) -> Type:
    if x.bounds.low < 0:
        return Type(DOUBLE)
    return create_real_type(enclose_values(*map(math.sqrt, x.bounds[:2])), False, x.may_be_nan)


def map_pairs(rule: ElementRule) -> Rule:
    return lambda arguments, _: (
        [apply_element_rule(rule, *arguments)] if len(arguments) == 2 else []
    )


def _infer_real_remainder(a: Type, b: Type, is_modulus: bool) -> Type:
    is_integer, is_defined = a.is_integer and b.is_integer, a.is_finite and b.is_finite
    if b.bounds.low <= 0 or not (is_modulus or a.bounds.low >= 0):
        return create_real_type(UNBOUNDED, is_integer, True)
    bounds = Bounds(0.0, b.bounds.high - 1 if is_integer else b.bounds.high)
    return create_real_type(bounds, is_integer, not is_defined)


def infer_element_test(arguments: Types, _: int) -> Types:
    is_known = len(arguments) == 1 and arguments[0].is_numeric
    return [LOGICAL_ARRAY.with_shape(arguments[0].shape)] if is_known else []


def apply_operator(operator: str, operand_count: int = 2) -> Rule:
    """Return the type rule of the function form of `operator`, such as ``plus``."""
    infer: Callable[..., Type] = infer_binary if operand_count == 2 else infer_unary
    return lambda arguments, _: (
        [infer(operator, *arguments)] if len(arguments) == operand_count else []
    )


_infer_nearest = round_between(
    lambda v: math.ceil(v - 0.5) - (abs(v) > 2**51), lambda v: math.floor(v + 0.5)
)
infer_floor, infer_ceil = round_between(math.floor, math.floor), round_between(math.ceil, math.ceil)
infer_fix = round_between(math.trunc, math.trunc)
infer_sqrt = map_reals(_infer_real_sqrt)
infer_sign = map_reals(lambda x: create_real_type(SIGNED_UNIT, True, x.may_be_nan))
infer_real_part = map_reals(lambda _: create_real_type(UNBOUNDED, False, True), is_always_real=True)
infer_mod = map_pairs(lambda a, b: _infer_real_remainder(a, b, is_modulus=True))
infer_rem = map_pairs(lambda a, b: _infer_real_remainder(a, b, is_modulus=False))
infer_real_pair = map_pairs(lambda a, b: create_real_type(UNBOUNDED, False, True))


def infer_eps(arguments: Types, _: int) -> Types:
    if not arguments or arguments[0].text == "double":
        return [create_number_type(math.ulp(1.0))]
    return map_elements(max_count=1)(arguments, 1)


def infer_conj(arguments: Types, _: int) -> Types:
    return [Type(DOUBLE, x.shape, x.is_real) for x in arguments[:1] if x.classes == DOUBLE]


def infer_colon(arguments: Types, _: int) -> Types:
    if len(arguments) == 2:
        return [infer_range(arguments[0], create_number_type(1), arguments[1])]
    return [infer_range(*arguments)] if len(arguments) == 3 else []


def infer_round(arguments: Types, result_count: int) -> Types:
    """Infer the result type of ``round(x)`` and ``round(x, digit_count)``."""
    if len(arguments) == 2 and arguments[1].is_real_scalar:
        return map_elements()(arguments, result_count)
    return _infer_nearest(arguments, result_count)


def infer_log(arguments: Types, result_count: int) -> Types:
    """Infer the result type of a logarithm, which is not negative from 1 upward."""
    is_positive = arguments and arguments[0].bounds.low >= 1
    return map_onto(NON_NEGATIVE if is_positive else UNBOUNDED, NON_NEGATIVE)(
        arguments, result_count
    )
