"""Elementary functions."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from nnclone.mscript.semantics.operators import align_dimensions, get_result_dtype
from nnclone.mscript.semantics.options import match_keyword, to_float_array
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DOUBLE,
    AnyArray,
    Value,
    cast,
    drop_zero_imaginary,
    is_text,
    to_doubles,
    to_integer,
    to_numeric,
)

from .integers import correct_large_results, round_fraction

Operation = Callable[..., Any]


def create_elementwise(
    operation: Operation, is_outside_domain: Operation | None = None
) -> Operation:
    """Create an elementwise builtin, complex for inputs that satisfy `is_outside_domain`."""

    def apply_operation(x: Value) -> Value:
        if type(x) is not np.ndarray or x.dtype is not DOUBLE:
            x = to_float_array(x)
        if x.dtype.kind != "c":
            if is_outside_domain is None or not is_outside_domain(x).any():
                return operation(x)
            x = x + 0j
        return drop_zero_imaginary(operation(x))

    return apply_operation


def create_class_preserving(
    operation: Operation, integer_operation: Operation | None = None
) -> Operation:
    """Create an elementwise builtin that preserves integer classes.

    `integer_operation` computes in that class, because doubles would round 64-bit integers.
    """

    def apply_operation(x: Value) -> Value:
        x = to_numeric(x)
        if x.dtype.kind in "fc":
            return drop_zero_imaginary(operation(x))
        return (
            integer_operation(x) if integer_operation else cast(operation(to_doubles(x)), x.dtype)
        )

    return apply_operation


def create_binary(operation: Operation, exact_operation: Operation | None = None) -> Operation:
    """Create a binary builtin that broadcasts its operands and computes in floating point.

    `exact_operation` takes two fractions, and replaces `operation` for integers above 2^53.
    """

    def apply_operation(a: Value, b: Value) -> Value:
        a, b = align_dimensions(to_numeric(a), to_numeric(b))
        dtype = get_result_dtype(a, b)
        if exact_operation is None:
            return cast(operation(to_doubles(a), to_doubles(b)), dtype)
        if dtype.kind == "f":
            return operation(cast(a, dtype), cast(b, dtype))
        result = cast(operation(to_doubles(a), to_doubles(b)), dtype)
        return correct_large_results(result, a, b, exact_operation)

    return apply_operation


def _abs_saturating(x: AnyArray) -> AnyArray:
    limits = np.iinfo(x.dtype)
    return np.abs(np.maximum(x, max(limits.min, -limits.max)))


def _extend_to_complex(operation: Operation) -> Operation:
    return lambda x: (
        operation(x.real) + 1j * operation(x.imag) if x.dtype.kind == "c" else operation(x)
    )


def _is_negative(x: AnyArray) -> AnyArray:
    return x < 0


def _is_magnitude_above_one(x: AnyArray) -> AnyArray:
    return np.abs(x) > 1


def _is_magnitude_below_one(x: AnyArray) -> AnyArray:
    return np.abs(x) < 1


def _select_branch_cut_side(x: AnyArray) -> AnyArray:
    """Move real `x` above 1 to the lower side of the branch cut, as MATLAB's asin and acos do."""
    return np.where((x.imag == 0) & (x.real > 1), x.real.astype(x.dtype).conj(), x)


def _asin(x: AnyArray) -> AnyArray:
    return np.arcsin(_select_branch_cut_side(x))


def _acos(x: AnyArray) -> AnyArray:
    return np.arccos(_select_branch_cut_side(x))


def _sind(x: AnyArray, quarter_turns: int = 0) -> AnyArray:
    """Return the sine of `x` degrees plus `quarter_turns`, exact at multiples of 90."""
    quarters = np.round(x / 90)
    residual_angle, quadrant = np.deg2rad(x - 90 * quarters), (quarters + quarter_turns) % 4
    return (
        np.where(quadrant % 2, np.cos(residual_angle), np.sin(residual_angle))
        * np.where(quadrant > 1, -1, 1)
        + 0.0
    )


exp = builtin(create_elementwise(np.exp), scalar=math.exp)
expm1 = builtin(create_elementwise(np.expm1), scalar=math.expm1)
log = builtin(create_elementwise(np.log, _is_negative), scalar=math.log)
log10 = builtin(create_elementwise(np.log10, _is_negative), scalar=math.log10)
log1p = builtin(create_elementwise(np.log1p, lambda x: x < -1), scalar=math.log1p)
sqrt = builtin(create_elementwise(np.sqrt, _is_negative), scalar=math.sqrt)
sin = builtin(create_elementwise(np.sin), scalar=math.sin)
cos = builtin(create_elementwise(np.cos), scalar=math.cos)
tan = builtin(create_elementwise(np.tan), scalar=math.tan)
sec = builtin(create_elementwise(lambda x: 1 / np.cos(x)))
csc = builtin(create_elementwise(lambda x: 1 / np.sin(x)))
cot = builtin(create_elementwise(lambda x: 1 / np.tan(x)))
asin = builtin(create_elementwise(_asin, _is_magnitude_above_one), scalar=math.asin)
acos = builtin(create_elementwise(_acos, _is_magnitude_above_one), scalar=math.acos)
atan = builtin(create_elementwise(np.arctan), scalar=math.atan)
asec = builtin(create_elementwise(lambda x: _acos(1 / x), _is_magnitude_below_one))
acsc = builtin(create_elementwise(lambda x: _asin(1 / x), _is_magnitude_below_one))
acot = builtin(create_elementwise(lambda x: np.arctan(1 / x)))
sinh = builtin(create_elementwise(np.sinh), scalar=math.sinh)
cosh = builtin(create_elementwise(np.cosh), scalar=math.cosh)
tanh = builtin(create_elementwise(np.tanh), scalar=math.tanh)
sech = builtin(create_elementwise(lambda x: 1 / np.cosh(x)))
csch = builtin(create_elementwise(lambda x: 1 / np.sinh(x)))
coth = builtin(create_elementwise(lambda x: 1 / np.tanh(x)))
asinh = builtin(create_elementwise(np.arcsinh))
acosh = builtin(create_elementwise(np.arccosh, lambda x: x < 1))
atanh = builtin(create_elementwise(np.arctanh, _is_magnitude_above_one))
asech = builtin(lambda x: acosh(1 / to_float_array(x)))
acsch = builtin(lambda x: asinh(1 / to_float_array(x)))
acoth = builtin(lambda x: atanh(1 / to_float_array(x)))
sinpi = builtin(create_elementwise(lambda x: _sind(180 * x)))
cospi = builtin(create_elementwise(lambda x: _sind(180 * x, 1)))
secd = builtin(create_elementwise(lambda x: 1 / _sind(x, 1)))
cscd = builtin(create_elementwise(lambda x: 1 / _sind(x)))
sind = builtin(create_elementwise(_sind))
cosd = builtin(create_elementwise(lambda x: _sind(x, 1)))
tand = builtin(create_elementwise(lambda x: _sind(x) / _sind(x, 1)))
cotd = builtin(create_elementwise(lambda x: _sind(x, 1) / _sind(x)))
asind = builtin(create_elementwise(lambda x: _asin(x) * (180 / np.pi), _is_magnitude_above_one))
acosd = builtin(create_elementwise(lambda x: _acos(x) * (180 / np.pi), _is_magnitude_above_one))
atand = builtin(create_elementwise(lambda x: np.arctan(x) * (180 / np.pi)))
asecd = builtin(lambda x: acosd(1 / to_float_array(x)))
acscd = builtin(lambda x: asind(1 / to_float_array(x)))
acotd = builtin(lambda x: atand(1 / to_float_array(x)))
atan2 = builtin(create_binary(np.arctan2), scalar=math.atan2)
atan2d = builtin(create_binary(lambda y, x: np.rad2deg(np.arctan2(y, x))))
hypot = builtin(create_binary(lambda a, b: np.hypot(np.abs(a), np.abs(b))))
deg2rad = builtin(create_elementwise(np.deg2rad))
rad2deg = builtin(create_elementwise(np.rad2deg))
sinc = builtin(create_elementwise(np.sinc))
angle = builtin(create_elementwise(np.angle))
real = builtin(create_class_preserving(np.real, np.copy))
imag = builtin(create_class_preserving(lambda x: x.imag.copy()))
conj = builtin(create_class_preserving(np.conj, np.copy))
abs_ = builtin(create_class_preserving(np.abs, _abs_saturating), scalar=abs)
sign = builtin(create_class_preserving(np.sign), scalar=lambda x: float(np.sign(x)))
floor = builtin(
    create_class_preserving(_extend_to_complex(np.floor), np.copy),
    scalar=lambda x: math.copysign(math.floor(x), x),
)
ceil = builtin(
    create_class_preserving(_extend_to_complex(np.ceil), np.copy),
    scalar=lambda x: math.copysign(math.ceil(x), x),
)
fix = builtin(
    create_class_preserving(_extend_to_complex(np.trunc), np.copy),
    scalar=lambda x: math.copysign(math.trunc(x), x),
)
nextpow2 = builtin(create_class_preserving(lambda x: np.ceil(np.log2(np.abs(x) + (x == 0)))))
isnan = builtin(create_elementwise(np.isnan), scalar=math.isnan)
isinf = builtin(create_elementwise(np.isinf), scalar=math.isinf)
isfinite = builtin(create_elementwise(np.isfinite), scalar=math.isfinite)
allfinite = builtin(lambda x: isfinite(x).all())


@builtin
def clip(x: Value, low: Value, high: Value) -> Value:
    array = to_numeric(x)
    for bound, ufunc in ((low, np.maximum), (high, np.minimum)):
        array = ufunc(*align_dimensions(array, cast(to_numeric(bound), array.dtype)))
    return array


def round_half_away(x: AnyArray) -> AnyArray:
    """Round `x` to the nearest integer, with ties away from zero."""
    fraction, integer = np.modf(x)
    return integer + np.trunc(2 * fraction)


@builtin(scalar=lambda x: math.copysign(math.trunc(x) + math.trunc(2 * math.fmod(x, 1)), x))
def round_(x: Value, digits: Value = 0.0, digit_type: Value = "decimals") -> Value:
    digit_count = to_integer(digits, "The number of digits")
    is_significant = (
        match_keyword("round", digit_type, ["decimals", "significant"]) == "significant"
    )

    def round_array(x: AnyArray) -> AnyArray:
        if not digit_count and not is_significant:
            return round_half_away(x)
        shift = (
            digit_count - 1 - np.floor(np.log10(np.abs(x) + (x == 0)))
            if is_significant
            else digit_count
        )
        scale = 10.0 ** np.abs(shift)
        y = np.where(
            shift < 0, round_half_away(x / scale) * scale, round_half_away(x * scale) / scale
        )
        return np.where(np.isfinite(y), y, x).astype(x.dtype)

    return create_class_preserving(
        _extend_to_complex(round_array), None if is_significant or digit_count < 0 else np.copy
    )(x)


def _compute_remainder(operation: Operation, a: AnyArray, b: AnyArray) -> AnyArray:
    """Apply `operation`, but return 0 where a / b is an integer within rounding error.

    For example, ``mod(0.3, 0.1)`` is 0.
    """
    quotient = a / b
    is_near_integer = np.abs(quotient - np.round(quotient)) < np.finfo(a.dtype).eps * np.abs(
        quotient
    )
    return np.where(is_near_integer & (b != np.round(b)), 0.0, operation(a, b))


def _create_scalar_remainder(operation: Operation) -> Operation:
    def compute_remainder(a: float, b: float) -> float:
        if not b.is_integer():
            raise ValueError
        return operation(a, b)

    return compute_remainder


mod = builtin(
    create_binary(
        lambda a, b: np.where(b == 0, a, _compute_remainder(np.mod, a, b)),
        lambda a, b: a % b if b else a,
    ),
    scalar=_create_scalar_remainder(operator.mod),
)
rem = builtin(
    create_binary(
        lambda a, b: _compute_remainder(np.fmod, a, b),
        lambda a, b: a - b * math.trunc(a / b) if b else 0,
    ),
    scalar=_create_scalar_remainder(math.fmod),
)


@builtin
def idivide(a: Value, b: Value, rounding: Value = "fix") -> Value:
    operations: dict[str, tuple[Operation, Operation]] = {
        "fix": (np.trunc, math.trunc),
        "floor": (np.floor, math.floor),
        "ceil": (np.ceil, math.ceil),
        "round": (round_half_away, round_fraction),
    }
    operation, exact_operation = operations[match_keyword("idivide", rounding, operations)]
    # Division by zero saturates, as does any nonzero dividend times 2^64.
    return create_binary(
        lambda a, b: operation(a / b), lambda a, b: exact_operation(a / b) if b else a * 2**64
    )(a, b)


@builtin
def log2(x: Value, *, nargout: int) -> Value:
    if nargout > 1:
        fraction, exponent = np.frexp(to_float_array(x))
        return fraction, exponent.astype(float)
    return create_elementwise(np.log2, _is_negative)(x)


@builtin
def pow2(x: Value, exponent: Value = None) -> Value:
    if exponent is None:
        return np.exp2(to_float_array(x))
    return create_binary(lambda f, e: f * np.exp2(np.trunc(e)))(x, exponent)


@builtin
def nthroot(x: Value, n: Value) -> Value:
    x, n = align_dimensions(to_float_array(x), to_float_array(n))
    if np.any((x < 0) & (n % 2 != 1)):
        raise ValueError("nthroot of a negative number needs an odd integer n.")
    root = np.sign(x) * np.abs(x) ** (1 / n)
    return np.where(np.round(root) ** n == x, np.round(root), root)


def _create_real_only(function: Operation) -> Operation:
    def apply_real(x: Value) -> Value:
        if np.iscomplexobj(result := function(x)):
            raise ValueError("The result would be complex; expected numbers of 0 or more.")
        return result

    return apply_real


realsqrt = builtin(_create_real_only(sqrt))
reallog = builtin(_create_real_only(log))


@builtin
def complex_(a: Value, b: Value = 0.0) -> Value:
    a, b = np.broadcast_arrays(*align_dimensions(to_float_array(a), to_float_array(b)))
    z = a.astype(np.result_type(get_result_dtype(a, b), np.complex64))
    z.imag += b
    return z


@builtin
def xor(a: Value, b: Value) -> Value:
    return np.logical_xor(*align_dimensions(to_numeric(a), to_numeric(b)))


@builtin
def eps(x: Value = 1.0) -> Value:
    if is_text(x):
        x = np.ones((1, 1), match_keyword("eps", x, ["double", "single"]))
    return np.spacing(np.abs(to_float_array(x)))


@builtin
def cart2pol(x: Value, y: Value, *z: Value) -> Value:
    return atan2(y, x), hypot(x, y), *z


@builtin
def pol2cart(theta: Value, radius: Value, *z: Value) -> Value:
    theta, radius = align_dimensions(to_float_array(theta), to_float_array(radius))
    return radius * np.cos(theta), radius * np.sin(theta), *z


@builtin
def cart2sph(x: Value, y: Value, z: Value) -> Value:
    return atan2(y, x), atan2(z, hypot(x, y)), hypot(hypot(x, y), z)


@builtin
def sph2cart(azimuth: Value, elevation: Value, radius: Value) -> Value:
    planar_radius, z = pol2cart(elevation, radius)
    return *pol2cart(azimuth, planar_radius), z


roundn = builtin(lambda x, power=-2.0: round_(x, -power))
