"""Vectorized ``exp`` and ``tanh``, accurate to a few ULPs.

`count` is the size of the whole array: a scalar gets the C library's result, as in Python.
"""

import math
from typing import cast

from nnclone.jit.llvm.primitives import (
    IntegerVector,
    Vector,
    apply_intrinsic,
    get_lane,
    native,
    select,
)

from .libc import exp, tanh

LOG2_E = math.log2(math.e)
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to an integer k, and leaves k plus the exponent bias in the low bits.
ROUNDING_OFFSET = 1.5 * 2**52 + 1023
# mypy: disable-error-code="assignment, return-value, arg-type"


@native
def compute_power_of_two(shifted: Vector) -> Vector:
    return cast(Vector, cast(IntegerVector, shifted) << 52)


@native
def compute_even_part(r: Vector) -> Vector:
    """Return the even part of the degree-6 Pade approximant of exp(`r`).

    The approximant is (even + odd) / (even - odd).
    """
    square = r * r
    return (square * (1 / 665280) + 1 / 792) * (square * square) + (square * (5 / 44) + 1)


@native
def compute_odd_part(r: Vector) -> Vector:
    square = r * r
    return ((square * (1 / 15840) + 1 / 66) * square + 1 / 2) * r


@native
def compute_exp(x: Vector, count: int) -> Vector:
    if count == 1:
        return Vector(exp(get_lane(x, 0)))
    x = select(x < -750, -750.0, select(x > 710, 710.0, x))
    k = (x * LOG2_E + ROUNDING_OFFSET) - ROUNDING_OFFSET
    r = x - k * LN2_HIGH - k * LN2_LOW
    odd = compute_odd_part(r)
    half = k * 0.5 + ROUNDING_OFFSET  # 2^k in two factors, which reach the subnormal numbers
    rest = compute_power_of_two(k - (half - ROUNDING_OFFSET) + ROUNDING_OFFSET)
    return (1 + 2 * odd / (compute_even_part(r) - odd)) * compute_power_of_two(half) * rest


@native
def compute_tanh(x: Vector, count: int) -> Vector:
    if count == 1:
        return Vector(tanh(get_lane(x, 0)))
    doubled = select(abs(x) > 20, 40.0, 2 * abs(x))
    shifted = doubled * LOG2_E + ROUNDING_OFFSET
    k, power = shifted - ROUNDING_OFFSET, compute_power_of_two(shifted)
    r = doubled - k * LN2_HIGH - k * LN2_LOW
    odd = compute_odd_part(r)
    denominator = compute_even_part(r) - odd
    numerator = 2 * power * odd + (power - 1) * denominator  # over that, exp(2|x|) - 1
    return apply_intrinsic("copysign", numerator / (numerator + 2 * denominator), x)
