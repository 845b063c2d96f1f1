"""Sums, products, extrema and differences."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nnclone.mscript.semantics.operators import align_dimensions, get_result_dtype, minus
from nnclone.mscript.semantics.options import (
    flatten_array,
    is_provided,
    is_vector,
    resolve_axis,
    split_flags,
    to_float_array,
    to_one_based,
)
from nnclone.mscript.semantics.registry import builtin
from nnclone.mscript.semantics.values import (
    DOUBLE,
    AnyArray,
    Value,
    as_array,
    cast,
    describe_value,
    drop_zero_imaginary,
    get_class,
    is_text,
    to_doubles,
    to_integer,
    to_numeric,
)

from ..math.integers import accumulate_saturating

NAN_FLAGS = ("omitnan", "includenan", "omitmissing", "includemissing")
CLASS_FLAGS = ("default", "double", "native")


def parse_reduction(
    function: str, x: Value, options: Sequence[Value], choices: Sequence[str] = ()
) -> tuple[AnyArray, int, set[str]]:
    """Return `x` as a numeric array, and the axis and flags in `options`, such as (2,
    'omitnan')."""
    array, dim = to_numeric(x, f"The argument of {function}"), None
    flags: set[str] = set()
    if options:
        (dim,), flags = split_flags(function, options, ("all", *NAN_FLAGS, *choices), 1)
        flags = {flag.replace("missing", "nan") for flag in flags}
    if "all" in flags or (dim is None and array.shape == (0, 0)):
        dim = "all"
    return *resolve_axis(array, dim), flags


def _create_reduction(function: str, ufunc: np.ufunc) -> Callable[..., Value]:
    def reduce_array(x: Value, *options: Value) -> Value:
        array, axis, flags = parse_reduction(function, x, options, CLASS_FLAGS)
        if "omitnan" in flags:
            array = np.where(np.isnan(array), ufunc.identity, array)
        if array.dtype is DOUBLE and not flags:
            return ufunc.reduce(array, axis, keepdims=True)
        if "native" in flags and array.dtype.kind in "iu" and array.size:
            return accumulate_saturating(ufunc, array, axis).take([-1], axis)
        result = drop_zero_imaginary(ufunc.reduce(to_doubles(array), axis, keepdims=True))
        if "native" in flags:
            return result != 0 if get_class(x) == "logical" else cast(result, array.real.dtype)
        return result if "double" in flags else cast(result, to_float_array(array).real.dtype)

    return reduce_array


sum_ = builtin(_create_reduction("sum", np.add))
prod = builtin(_create_reduction("prod", np.multiply))


def _create_accumulation(
    function: str, operation: np.ufunc, nan_omitting_operation: np.ufunc | None = None
) -> Any:
    def accumulate_array(x: Value, *options: Value) -> Value:
        array, axis, flags = parse_reduction(function, x, options, ("forward", "reverse"))
        if "all" in flags:
            raise ValueError(f"{function} does not support 'all'. Use {function}(x(:)).")
        if "omitnan" in flags and not nan_omitting_operation:
            array = np.where(np.isnan(array), operation.identity, array)
        ufunc = (
            nan_omitting_operation
            if nan_omitting_operation and "includenan" not in flags
            else operation
        )
        reversed_axes = (axis,) if "reverse" in flags else ()
        operand = np.flip(array, reversed_axes)
        if not array.size:
            result = to_numeric(x)
        elif array.dtype.kind in "iu" and not nan_omitting_operation:
            result = np.flip(accumulate_saturating(operation, operand, axis), reversed_axes)
        else:
            result = np.flip(ufunc.accumulate(operand, axis, operand.dtype), reversed_axes)
        return (
            result != 0
            if nan_omitting_operation and get_class(x) == "logical"
            else drop_zero_imaginary(result)
        )

    return accumulate_array


cumsum = builtin(_create_accumulation("cumsum", np.add))
cumprod = builtin(_create_accumulation("cumprod", np.multiply))
cummax = builtin(_create_accumulation("cummax", np.maximum, np.fmax))
cummin = builtin(_create_accumulation("cummin", np.minimum, np.fmin))


def _parse_logical_reduction(
    function: str, x: Value, options: Sequence[Value]
) -> tuple[AnyArray, int]:
    split_flags(function, options, ["all"], 1)  # rejects the NaN flags, which these do not take
    return parse_reduction(function, x, options)[:2]


@builtin
def any_(x: Value, *dim: Value) -> Value:
    array, axis = _parse_logical_reduction("any", x, dim)
    return ((array != 0) & (array == array)).any(axis, keepdims=True)


@builtin
def all_(x: Value, *dim: Value) -> Value:
    array, axis = _parse_logical_reduction("all", x, dim)
    return array.all(axis, keepdims=True)


@builtin
def nnz(x: Value) -> Value:
    return float(np.count_nonzero(to_numeric(x)))


def _compute_pairwise_extremum(is_max: bool, a: Value, b: Value, includes_nan: bool) -> Value:
    if type(b) is float and type(a) is np.ndarray and a.dtype is DOUBLE and not includes_nan:
        return np.fmax(a, b) if is_max else np.fmin(a, b)
    is_logical = get_class(a) == get_class(b) == "logical"
    a, b = align_dimensions(to_numeric(a), to_numeric(b))
    dtype = get_result_dtype(a, b)
    if "c" in (a.dtype.kind, b.dtype.kind):
        takes_first = np.abs(a) >= np.abs(b) if is_max else np.abs(a) <= np.abs(b)
        takes_first |= np.isnan(a if includes_nan else b)
        return cast(drop_zero_imaginary(np.where(takes_first, a, b)), dtype)
    ufunc = ((np.minimum, np.maximum) if includes_nan else (np.fmin, np.fmax))[is_max]
    if dtype.kind == "f":
        return ufunc(a, b) != 0 if is_logical else cast(ufunc(a, b), dtype)
    x, y = cast(a, dtype), cast(b, dtype)  # a comparison in doubles would round 64-bit integers
    if includes_nan:
        return np.where(np.isnan(a) | np.isnan(b), 0, ufunc(x, y))
    return np.where(np.isnan(a), y, np.where(np.isnan(b), x, ufunc(x, y)))


def _compute_extremum(function: str, x: Value, options: Sequence[Value], nargout: int) -> Value:
    is_max = function == "max"
    if len(options) == 1 or (options and is_provided(options[0])):
        if is_text(options[0]) and options[0] in ("all", *NAN_FLAGS):
            raise ValueError(f"Write {function}(x, [], {options[0]!r}).")
        _, flags = split_flags(function, options[1:], NAN_FLAGS)
        return _compute_pairwise_extremum(
            is_max, x, options[0], any("include" in flag for flag in flags)
        )
    array, axis, flags = parse_reduction(function, x, options[1:], ["linear"])
    if not array.shape[axis]:
        empty_result = array if options else to_numeric(x)
        if get_class(x) == "logical":
            empty_result = empty_result != 0
        return (empty_result, np.empty(empty_result.shape)) if nargout > 1 else empty_result
    key = np.abs(array) if array.dtype.kind == "c" else array
    indices = key.argmax(axis, keepdims=True) if is_max else key.argmin(axis, keepdims=True)
    extrema = (
        array.ravel()[indices] if indices.size == 1 else np.take_along_axis(array, indices, axis)
    )
    if "includenan" not in flags and np.isnan(extrema).any():  # NumPy chose NaN; MATLAB skips it
        extreme_keys = (np.fmax if is_max else np.fmin).reduce(key, axis, keepdims=True)
        indices = (key == extreme_keys).argmax(axis, keepdims=True)
        extrema = np.take_along_axis(array, indices, axis)
    if "linear" in flags:
        indices = np.take_along_axis(
            np.arange(array.size).reshape(array.shape, order="F"), indices, axis
        )
    extrema = extrema != 0 if get_class(x) == "logical" else drop_zero_imaginary(extrema)
    return (extrema, to_one_based(indices)) if nargout > 1 else extrema


@builtin(scalar=lambda a, b: a if a >= b or b != b else b)
def max_(x: Value, *options: Value, nargout: int = 1) -> Value:
    return _compute_extremum("max", x, options, nargout)


@builtin(scalar=lambda a, b: a if a <= b or b != b else b)
def min_(x: Value, *options: Value, nargout: int = 1) -> Value:
    return _compute_extremum("min", x, options, nargout)


@builtin
def bounds(x: Value, *options: Value) -> Value:
    arguments = (None, *options) if options else ()
    return tuple(_compute_extremum(name, x, arguments, 1) for name in ("min", "max"))


@builtin
def diff(x: Value, order: Value = None, dim: Value = None) -> Value:
    array = to_numeric(x)
    for _ in range(to_integer(order, "The order") if is_provided(order) else 1):
        if array.size <= 1 and dim is None:
            return np.empty((0, 0), array.dtype)
        operand, axis = resolve_axis(array, dim)
        leading_slices = (slice(None),) * axis
        array = as_array(minus(operand[*leading_slices, 1:], operand[*leading_slices, :-1]))
    return array


def _compute_trapezoid_areas(x: Value, y: Value, dim: Value) -> tuple[AnyArray, int]:
    """Return the trapezoid areas under `y` at the points `x`, and the axis for `dim`.

    The call forms (y) and (y, dim) use unit spacing.
    """
    if y is None or (dim is None and type(y) is float):
        x, y, dim = 1.0, x, y
    heights, axis, _ = parse_reduction("trapz", to_float_array(y), [] if dim is None else [dim])
    heights, x = np.moveaxis(heights, axis, -1), to_float_array(x)
    if x.size > 1:
        x = flatten_array(x) if is_vector(x) else np.moveaxis(x, axis, -1)
        if x.shape[-1] != heights.shape[-1]:
            raise ValueError(f"X has {x.shape[-1]} points, but Y is a {describe_value(y)}.")
    widths = np.diff(x) if x.size > 1 else x.item()
    return np.moveaxis(widths * (heights[..., 1:] + heights[..., :-1]) / 2, -1, axis), axis


@builtin
def trapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    areas, axis = _compute_trapezoid_areas(x, y, dim)
    return areas.sum(axis, keepdims=True)


@builtin
def cumtrapz(x: Value, y: Value = None, dim: Value = None) -> Value:
    areas, axis = _compute_trapezoid_areas(x, y, dim)
    return np.insert(areas.cumsum(axis), 0, 0, axis)


@builtin
def gradient(f: Value, *spacings: Value, nargout: int = 1) -> Value:
    f = to_float_array(f)
    axes = [resolve_axis(f)[1]] if is_vector(f) else [1, 0, *range(2, f.ndim)][: max(nargout, 1)]
    derivatives = []
    for k, axis in enumerate(axes):
        x = flatten_array(to_doubles(spacings[min(k, len(spacings) - 1)] if spacings else 1.0))
        shape = [-1 if other_axis == axis else 1 for other_axis in range(f.ndim)]
        step = np.gradient(x).reshape(shape) if x.size > 1 else x
        derivatives.append(
            np.gradient(f, axis=axis) / step if f.shape[axis] > 1 else np.zeros_like(f)
        )
    return tuple(derivatives)
